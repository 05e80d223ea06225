"""Where compiled code is kept between runs.

Numba checks only the file of the function that it loads, so it would go on playing old
rules after an edit to a callee. Here the folder is named by a hash of all compiled sources.
"""

import contextlib
import functools
import hashlib
import os
import shutil
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
import platformdirs
from numba.core import caching
from numba.core.runtime import rtsys

BOUNDSCHECK = os.environ.get("SIMKIT_BOUNDSCHECK", "0") not in ("", "0")
KEEP_FOLDERS = 8
KEEP_SECONDS = 24 * 3600

COMPILED = (("native", "engine"), ("view", "strategies", "policies"))
"""The packages with compiled code, in tiers. An edit to one costs no compile of those before it."""

_PACKAGE = Path(__file__).parent.parent


@functools.cache
def source_hash(*folders: str) -> str:
    """A hash of the card vocabulary, of these subpackages, and of what compiles them."""
    digest = hashlib.sha256(repr((numba.__version__, sys.version_info[:2], BOUNDSCHECK)).encode())
    for path in [_PACKAGE / "cards.py", *(p for f in folders for p in _sources(f))]:
        digest.update(path.name.encode() + path.read_bytes())
    return digest.hexdigest()[:16]


def _sources(folder: str) -> list[Path]:
    return sorted((_PACKAGE / folder).rglob("*.py"))


@functools.cache
def _folder(name: str) -> Path | None:
    root = Path(os.environ.get("SIMKIT_CACHE") or platformdirs.user_cache_dir("canasta-simkit"))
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


class _Locator(caching._CacheLocator):
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def get_cache_path(self) -> str:
        return str(self.folder)

    def get_source_stamp(self) -> str:
        return self.folder.name

    def get_disambiguator(self) -> str:
        return "0"


class _Cache(caching.FunctionCache):
    """A cache that is only ever a help: a damaged or full one costs a compile."""

    def __init__(self, function: Callable[..., Any], folder: Path) -> None:
        class Impl(caching.CompileResultCacheImpl):
            def __init__(self, py_func: Callable[..., Any]) -> None:
                self._locator = _Locator(folder)
                self._lineno = 0
                self._filename_base = f"{py_func.__module__}.{py_func.__qualname__}"

        self._impl_class = Impl
        super().__init__(function)

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        # Numba's own method first imports all that it could compile, which takes half a second.
        rtsys.initialize(target_context)
        try:
            return self._load_overload(sig, target_context)
        except Exception:  # unpickling a torn file can raise anything
            with contextlib.suppress(OSError):
                self.flush()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with contextlib.suppress(OSError):
            super().save_overload(sig, data)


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


def cache_for(function: Callable[..., Any]) -> Any:
    """The cache of one function, or a cache of nothing where no folder can be made."""
    folder = _folder(source_hash(*_packages_under(function.__module__)))
    return _Cache(function, folder) if folder else caching.NullCache()
