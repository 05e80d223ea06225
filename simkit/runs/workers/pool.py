"""Spreading work over threads with a bounded amount of it in hand."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, wait
from typing import TypeVar

import loky

from simkit.errors import InputError
from simkit.runs.request.limits import MAX_THREADS

T = TypeVar("T")


def count_threads(threads: int | None) -> int:
    """The number given, or one for each core that this process may use."""
    if threads is not None and not 1 <= threads <= MAX_THREADS:
        raise InputError(f"The number of threads must be from 1 to {MAX_THREADS:,}, not {threads}.")
    return threads or min(int(loky.cpu_count()), MAX_THREADS)  # it knows a container's quota


def in_order(futures: Iterable[Future[T]], window: Callable[[], int]) -> Iterator[T]:
    """The futures' results in order, drawing no more than `window()` of them ahead."""
    waiting: deque[Future[T]] = deque()
    for future in futures:
        waiting.append(future)
        while len(waiting) >= window():
            yield result_of(waiting.popleft())
    while waiting:
        yield result_of(waiting.popleft())


def result_of(future: Future[T]) -> T:
    # Ctrl-C doesn't break an endless wait on Windows, or if another thread takes the signal.
    while wait([future], timeout=0.1).not_done:
        pass
    return future.result()
