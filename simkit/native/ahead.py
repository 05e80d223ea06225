"""Compiling all that some functions need before it is asked for, on several cores.

Numba compiles one function at a time in a process, so the work goes to helper processes. They
only fill the cache. Whatever they miss or fail at is compiled in the usual way when it is called.
Processes that share a cache take turns, so that the work is done once.
"""

import contextlib
import functools
import graphlib
import logging
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import filelock
import loky

from simkit.native import cache, sources

FEWEST_FUNCTIONS = 20  # fewer are compiled sooner than a helper starts
MOST_HELPERS = 4  # each takes about 250 MB, and more would mostly wait for each other
NOTICE_SECONDS = 5
PATIENCE_SECONDS = 180  # with another process's compile, since that may have been suspended
HELPER = (sys.executable, "-P", "-m", "simkit.native.helper")


class Code(Protocol):
    symbol: str
    inlined: bool
    recipe: str
    """How a helper finds it: `module:name`, and any words to call that with. It may be empty."""

    @property
    def is_built(self) -> bool: ...
    @property
    def size(self) -> int: ...
    def callees(self) -> Sequence["Code"]: ...
    def build(self) -> None: ...


@dataclass
class Status:
    has_compiled: bool = False
    """Whether this process has had to wait for any of our code to be compiled."""
    share: float = 0.0
    """How much of the latest compile is done."""


status = Status()
_offered: set[Code] = set()
_limits: list[int] = []
_log = logging.getLogger("simkit")


def announce(is_engine: bool) -> None:
    if not status.has_compiled:
        status.has_compiled = True
        what = "the engine" if is_engine else "a part not used before"
        kept = "This is done once and then cached."
        if not cache.writable_folder():
            kept = "To keep it for the next time, set SIMKIT_CACHE to a folder that you can write."
        _log.info("Compiling %s to machine code. %s", what, kept)


@contextlib.contextmanager
def limited_to(cores: int | None) -> Iterator[None]:
    """Compile on no more than so many cores meanwhile."""
    _limits.append(limit := cores or MOST_HELPERS)
    try:
        yield
    finally:
        _limits.remove(limit)


def compile_ahead(roots: Iterable[Code]) -> None:
    """Compile what the roots need, if that is much. The caller holds Numba's compiler lock."""
    roots = list(roots)
    if len(_unbuilt(roots)) < FEWEST_FUNCTIONS:
        return
    with _turn() as is_alone, contextlib.ExitStack() as stack:
        if len(needs := _unbuilt(roots)) < FEWEST_FUNCTIONS:
            return
        _offered.update(needs)
        announce(any(code.symbol.endswith(".play_on") for code in needs))
        count = min(int(loky.cpu_count()), MOST_HELPERS, *_limits)
        helpers = []
        if is_alone and count > 1 and sys.executable and not sources.changed():
            with contextlib.suppress(OSError):  # the system may refuse another process
                for _ in range(count):
                    helpers.append(stack.enter_context(_helper()))
        _follow(_by_helpers(needs, helpers) if helpers else _here(needs), needs)


@functools.cache
def _lock(folder: Path) -> filelock.BaseFileLock:
    return filelock.FileLock(folder / "compiling.lock")


@contextlib.contextmanager
def _turn() -> Iterator[bool]:
    """Wait while another process fills the cache. Gives whether this one now has it alone."""
    with contextlib.ExitStack() as stack:
        is_alone = False
        if folder := cache.writable_folder():
            with contextlib.suppress(OSError, NotImplementedError):  # a timeout is the first
                try:
                    stack.enter_context(_lock(folder).acquire(blocking=False))
                except filelock.Timeout:
                    status.has_compiled = True
                    _log.info("Waiting for another process, which is compiling the same code.")
                    stack.enter_context(_lock(folder).acquire(timeout=PATIENCE_SECONDS))
                is_alone = True
        yield is_alone


def _follow(steps: Iterator[Code], needs: Iterable[Code]) -> None:
    """Take the steps, and tell how far they have come."""
    total, told_at = sum(code.size for code in needs), time.monotonic()
    status.share = 0
    for code in steps:
        status.share += code.size / total
        if time.monotonic() - told_at > NOTICE_SECONDS:
            _log.info("%d%% is compiled.", 100 * status.share)
            told_at = time.monotonic()


def _unbuilt(roots: Iterable[Code]) -> dict[Code, list[Code]]:
    """Callees first, each with the functions that must be built before it can be."""
    needs: dict[Code, list[Code]] = {}
    seen: set[Code] = set()

    def visit(code: Code) -> None:
        if code in seen or code in _offered or code.is_built:
            return
        seen.add(code)
        for callee in (callees := code.callees()):
            visit(callee)
        if code.recipe:
            needs[code] = [callee for callee in callees if callee.inlined and callee in needs]

    for root in roots:
        visit(root)
    return needs


def _here(needs: dict[Code, list[Code]]) -> Iterator[Code]:
    for code in needs:
        code.build()
        yield code


def _by_helpers(needs: dict[Code, list[Code]], idle: list[subprocess.Popen[str]]) -> Iterator[Code]:
    order, ready = graphlib.TopologicalSorter(needs), list[Code]()
    order.prepare()
    busy: dict[Future[None], tuple[Code, subprocess.Popen[str]]] = {}
    threads = ThreadPoolExecutor(len(idle))
    try:
        while order.is_active():
            # Routines take longest, and nothing waits for one, so they are kept to fill gaps.
            ready = sorted([*ready, *order.get_ready()], key=lambda each: (each.inlined, each.size))
            while idle and ready:
                code, helper = ready.pop(), idle.pop()
                busy[threads.submit(_ask, helper, code.recipe)] = code, helper
            for future in wait(busy, return_when=FIRST_COMPLETED).done:
                code, helper = busy.pop(future)
                idle.append(helper)
                order.done(code)
                yield code
    finally:
        threads.shutdown(wait=False)  # after Ctrl-C they wait until their helpers are ended


@contextlib.contextmanager
def _helper() -> Iterator[subprocess.Popen[str]]:
    pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
    helper = subprocess.Popen(HELPER, stdin=pipe, stdout=pipe, stderr=nowhere, text=True)
    try:
        yield helper
    finally:
        helper.kill()
        with contextlib.suppress(OSError):
            helper.communicate()


def _ask(helper: subprocess.Popen[str], recipe: str) -> None:
    assert helper.stdin
    assert helper.stdout
    with contextlib.suppress(OSError):
        print(recipe, file=helper.stdin, flush=True)
        helper.stdout.readline()
