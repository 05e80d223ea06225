"""Drawing charts on several cores. Matplotlib holds Python's lock, so that takes processes.

The charts are put into a folder as files, and whoever renames one draws it. A helper that can't
start, or that dies, only costs time, since its charts are then drawn here.
"""

import gc
import logging
import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from dataclasses import replace
from importlib import import_module
from pathlib import Path

import cloudpickle

from simkit.runs.workers.pool import count_threads
from simkit_analysis.document.blocks import Chart

Drawn = tuple[dict[str, bytes], float]
Helper = subprocess.Popen[bytes]

_MOST_HELPERS = 3  # each takes its own memory, and a report has only a dozen charts or so
_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
_NEEDED = ("polars", "simkit_analysis.document.images", "matplotlib.backends.backend_svg")
_ON_ONE_CORE = {"OPENBLAS_NUM_THREADS": "1", "POLARS_MAX_THREADS": "1"}

_helpers: ContextVar[list[Helper] | None] = ContextVar("helpers", default=None)


@contextmanager
def chart_helpers(threads: int | None = None) -> Iterator[None]:
    """Get other cores ready to draw the charts of the reports that this `with` block writes.

    They load Matplotlib meanwhile, so a report is done sooner if the block holds its play too.
    """
    with ExitStack() as stack:
        if _helpers.get() is None:
            wanted = min(count_threads(threads) - 1, _MOST_HELPERS) if sys.executable else 0
            helpers: list[Helper] = []
            stack.callback(_helpers.reset, _helpers.set(helpers))
            with suppress(OSError):
                helpers += (stack.enter_context(_helper()) for _ in range(wanted))
        yield


def draw_all(charts: Sequence[Chart], caption: str) -> list[Drawn]:
    """What `drawn` gives for each chart, made here and by any helpers."""
    found: dict[int, Drawn] = {}
    if helpers := _helpers.get():
        with suppress(OSError), _offered(charts, caption) as folder:
            for helper in helpers:
                _ask(helper, folder, len(charts))
            # From the far end, so that neither end's slow charts are left to the last.
            for number in _claimed(folder, reversed(range(len(charts)))):
                found[number] = _drawn(charts[number], caption)
            for helper in helpers:
                found |= _answer(helper, folder) if len(found) < len(charts) else {}
    return [found.get(number) or _drawn(chart, caption) for number, chart in enumerate(charts)]


def serve() -> None:
    """Be a helper: draw what is left in each folder that is named, until the input ends."""
    gc.disable()
    for module in _NEEDED:
        import_module(module)
    gc.freeze()
    logging.getLogger("simkit").addFilter(_refuse)
    while True:
        (folder, count), found = pickle.load(sys.stdin.buffer), {}
        for number in _claimed(folder, range(count)):
            with suppress(Exception):  # it is then drawn where its error or its warning is heard
                found[number] = _drawn(*pickle.loads((folder / f"{number}.taken").read_bytes()))
        pickle.dump((folder, found), sys.stdout.buffer)
        sys.stdout.flush()


@contextmanager
def _helper() -> Iterator[Helper]:
    helper = subprocess.Popen(
        [sys.executable, "-P", "-c", _START, *map(str, sys.path)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | _ON_ONE_CORE,
    )
    try:
        yield helper
    finally:
        helper.kill()
        with suppress(OSError, ValueError):
            helper.communicate()


@contextmanager
def _offered(charts: Sequence[Chart], caption: str) -> Iterator[Path]:
    """A private folder with a file for each chart."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        for number, chart in enumerate(charts):
            job = cloudpickle.dumps((replace(chart, table=None), caption))
            Path(folder, str(number)).write_bytes(job)
        yield Path(folder)


def _claimed(folder: Path, numbers: Iterable[int]) -> Iterator[int]:
    """The numbers of those charts that no other process has taken first."""
    for number in numbers:
        try:
            (folder / str(number)).rename(folder / f"{number}.taken")
        except OSError:
            continue
        yield number


def _drawn(chart: Chart, caption: str) -> Drawn:
    from simkit_analysis.document.images import drawn

    gc.collect(0)  # the figure before it, which is large and refers to itself
    return drawn(chart, caption)


def _refuse(record: logging.LogRecord) -> bool:
    raise RuntimeError(record.getMessage())


def _ask(helper: Helper, folder: Path, count: int) -> None:
    assert helper.stdin
    with suppress(OSError):
        pickle.dump((folder, count), helper.stdin)
        helper.stdin.flush()


def _answer(helper: Helper, folder: Path) -> dict[int, Drawn]:
    """What a helper drew of a folder. Its answer on an earlier one may not have been waited for."""
    assert helper.stdout
    about, found = None, {}
    try:
        while about != folder:
            about, found = pickle.load(helper.stdout)
    except Exception:  # a pipe that is closed, or that holds what is no pickle
        helper.kill()
        return {}
    return found
