"""Saving charts on several cores. Matplotlib holds Python's lock, so that takes processes.

This process draws each figure, and a helper lays it out and saves it. A helper that can't start,
or that dies, only costs time, since its charts are then saved here.
"""

import gc
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from queue import SimpleQueue
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Images = dict[str, bytes]
Saver = Callable[[Iterable["Figure"]], list[Images]]
Helper = subprocess.Popen[bytes]

_MOST_HELPERS = 3  # this process draws no faster than so many save
_WAITING = 2  # figures for each helper, so that none is idle while this process saves one
_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"


def saved_here(figures: Iterable["Figure"]) -> list[Images]:
    """The images of each figure, made by this process alone."""
    return _saved(SimpleQueue(), 0, figures)


@contextmanager
def saver(cores: int) -> Iterator[Saver]:
    """Start helpers, which load Matplotlib while the caller works out what to draw."""
    idle, pipe, nowhere = SimpleQueue[Helper](), subprocess.PIPE, subprocess.DEVNULL
    with ExitStack() as helpers:
        with suppress(OSError):
            for _ in range(min(cores - 1, _MOST_HELPERS) if sys.executable else 0):
                command = [sys.executable, "-P", "-c", _START, *map(str, sys.path)]
                helper = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=nowhere)
                helpers.callback(_end, helper)
                idle.put(helper)
        yield partial(_saved, idle, idle.qsize())


def serve() -> None:
    """Be a helper: answer each pickled figure with its images, until the input ends."""
    gc.disable()
    from simkit_analysis.document.files import images

    while True:
        pickle.dump(images(pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
        sys.stdout.flush()
        gc.collect(0)


def _saved(idle: SimpleQueue[Helper], helpers: int, figures: Iterable["Figure"]) -> list[Images]:
    from simkit_analysis.document.files import images

    found: list[Images | Future[Images | bytes]] = []
    threads = ThreadPoolExecutor(max(helpers, 1))
    try:
        for figure in figures:
            gc.collect(0)  # the figures before it, which are large and refer to themselves
            waiting = sum(isinstance(each, Future) and not each.done() for each in found)
            sent = _pickled(figure) if waiting < _WAITING * helpers else None
            found.append(threads.submit(_ask, idle, sent) if sent else images(figure))
        answers = [each.result() if isinstance(each, Future) else each for each in found]
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
    return [images(pickle.loads(each)) if isinstance(each, bytes) else each for each in answers]


def _pickled(figure: "Figure") -> bytes | None:
    """A pickled figure, or None if it holds a local function, as one with `bar_label` does."""
    try:
        return pickle.dumps(figure)
    except (AttributeError, pickle.PicklingError):
        return None


def _ask(idle: SimpleQueue[Helper], figure: bytes) -> Images | bytes:
    """A helper's images of a pickled figure, or the figure again if that helper has failed."""
    helper = idle.get()
    assert helper.stdin
    assert helper.stdout
    try:
        helper.stdin.write(figure)
        helper.stdin.flush()
        answer: Images = pickle.load(helper.stdout)
    except Exception:  # a pipe that is closed, or that holds what is no pickle
        helper.kill()
        return figure
    finally:
        idle.put(helper)
    return answer


def _end(helper: Helper) -> None:
    helper.kill()
    with suppress(OSError, ValueError):
        helper.communicate()
