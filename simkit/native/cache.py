"""Where compiled code is kept between runs.

Numba checks only the file of the function that it loads, so it would go on playing old
rules after an edit to a callee. Here the folder is named by the processor and a hash of all
compiled sources. The cache is only ever a help: a damaged or full one costs a compile.
"""

import contextlib
import functools
import hashlib
import os
import pickle
import re
import secrets
import shutil
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
import platformdirs
from numba.core import compiler, serialize
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys

from simkit.native import sources
from simkit.native.sources import COMPILED

BOUNDSCHECK = os.environ.get("SIMKIT_BOUNDSCHECK", "0") not in ("", "0")
CHECKSUM_BYTES = 32
KEEP_FOLDERS = 8
KEEP_SECONDS = 24 * 3600


@functools.cache
def source_hash(*folders: str) -> str:
    """A hash of the card vocabulary, of these subpackages, and of what compiles them."""
    variables = sorted(item for item in os.environ.items() if item[0].startswith("NUMBA_"))
    tools = numba.__version__, sys.version_info[:2], BOUNDSCHECK, variables
    digest = hashlib.sha256(repr(tools).encode())
    for folder in ("cards", *folders):
        for name, text in sorted(sources.AT_IMPORT[folder].items()):
            digest.update(name.encode() + text)
    return digest.hexdigest()[:16]


@functools.cache
def _processor() -> str:
    """A name for this kind of processor, whose machine code can crash another kind."""
    system, name, features = cpu_target.target_context.codegen().magic_tuple()
    return f"{name or 'any'}-{hashlib.sha256(f'{system} {features}'.encode()).hexdigest()[:8]}"


@functools.cache
def _folder(name: str) -> Path | None:
    try:
        root = Path(os.environ.get("SIMKIT_CACHE") or platformdirs.user_cache_dir("canasta-simkit"))
    except RuntimeError:  # the user has no home folder
        return None
    folder = root / f"compiled-{name}"
    try:
        if not folder.is_dir():
            folder.mkdir(parents=True, exist_ok=True)
            _prune(root)
        os.utime(folder)
    except OSError:
        return folder if os.access(folder, os.R_OK) else None
    return folder


def _prune(root: Path) -> None:
    """Drop folders that are neither among the newest nor likely to be in use."""
    with contextlib.suppress(OSError):
        folders = sorted(root.glob("compiled-*"), key=lambda folder: -folder.stat().st_mtime)
        for folder in folders[KEEP_FOLDERS:]:
            if time.time() - folder.stat().st_mtime > KEEP_SECONDS:
                shutil.rmtree(folder, ignore_errors=True)


def _packages_under(module: str) -> list[str]:
    """The packages whose code may be compiled into a function of this module."""
    top, package, *_ = f"{module}.".split(".")
    packages: list[str] = []
    for tier in COMPILED:
        packages += tier
        if top == "simkit" and package in (*packages, "cards"):
            return packages
    if top == "simkit":
        raise TypeError(f"{module} has compiled code, so its package belongs in `COMPILED`")
    return packages


def _file_of(function: Callable[..., Any], kind: str) -> Path | None:
    folder = _folder(f"{_processor()}-{source_hash(*_packages_under(function.__module__))}")
    code = function.__code__
    own = hashlib.sha256(code.co_code + repr(code.co_names).encode()).hexdigest()[:8]
    name = re.sub(r"[^\w.]", "", f"{function.__module__}.{function.__qualname__}")
    return folder and folder / f"{name}-{own}.{kind}"


def writable_folder() -> Path | None:
    """The engine's folder, if code can be kept there."""
    folder = _folder(f"{_processor()}-{source_hash(*COMPILED[0])}")
    return folder if folder and os.access(folder, os.W_OK) else None


def has(function: Callable[..., Any], kind: str) -> bool:
    file = _file_of(function, kind)
    return file is not None and os.path.isfile(file)


def read(function: Callable[..., Any], kind: str) -> Any:
    """What was kept of this kind for a function, or None."""
    file = _file_of(function, kind)
    try:
        data = file.read_bytes() if file else b""
        checksum, payload = data[:CHECKSUM_BYTES], data[CHECKSUM_BYTES:]
        return pickle.loads(payload) if hashlib.sha256(payload).digest() == checksum else None
    except Exception:  # it may name a module of the user's that this process lacks
        return None


def write(function: Callable[..., Any], kind: str, value: Any) -> None:
    file = _file_of(function, kind)
    if not file or sources.changed() & {"cards", *_packages_under(function.__module__)}:
        return
    payload = serialize.dumps(value)
    scratch = file.with_suffix(f".{secrets.token_hex(8)}")
    with contextlib.suppress(OSError):
        try:
            scratch.write_bytes(hashlib.sha256(payload).digest() + payload)
            scratch.replace(file)
        finally:
            scratch.unlink(missing_ok=True)


def load(function: Callable[..., Any], context: Any, load_callee: Callable[[str], None]) -> Any:
    """What was compiled for a function, or None.

    Numba's own cache first imports all that it could compile, which takes half a second.
    """
    if not (kept := read(function, "nbc")):
        return None
    callees, reduced = kept
    rtsys.initialize(context)
    try:
        for symbol in callees:
            load_callee(symbol)
        return compiler.CompileResult._rebuild(context, *reduced)
    except Exception:  # as in `read`
        return None


def save(function: Callable[..., Any], result: Any, callees: list[str]) -> None:
    if not (result.lifted or result.library.has_dynamic_globals):
        write(function, "nbc", (callees, result._reduce()))
