"""Work that outlasts a request: a hint, an advice, a review, or the first compile."""

import logging
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import CancelledError
from typing import Generic, TypeVar

from simkit.errors import SimkitError

T = TypeVar("T")


class SerialWorker:
    """Does its tasks one after another, on a thread that lasts only while there are any."""

    def __init__(self) -> None:
        self._tasks, self._lock = deque[Callable[[], None]](), threading.Lock()

    def take(self, task: Callable[[], None]) -> None:
        with self._lock:
            self._tasks.append(task)
            if len(self._tasks) == 1:
                # An executor's thread would keep a closed table's process alive.
                threading.Thread(target=self._work, daemon=True).start()

    def _work(self) -> None:
        has_more = True
        while has_more:
            self._tasks[0]()
            with self._lock:
                self._tasks.popleft()
                has_more = bool(self._tasks)


class BackgroundJob(Generic[T]):
    """Work that waits for its worker, and then gives a `result` or an `error`, or is stopped."""

    def __init__(
        self, work: Callable[["BackgroundJob[T]"], T], worker: SerialWorker | None = None
    ) -> None:
        self.result: T | None = None
        self.error, self.doing, self.share, self.is_stopped = "", "", 0.0, False
        self._done = threading.Event()
        (worker or SerialWorker()).take(lambda: self._run(work))

    def _run(self, work: Callable[["BackgroundJob[T]"], T]) -> None:
        try:
            self.result = None if self.is_stopped else work(self)
        except CancelledError:
            pass
        except (SimkitError, OSError) as error:
            self.error = str(error)
        except Exception:
            if not self.is_stopped:  # closing the table takes its threads away
                self.error = "something went wrong. The terminal shows what"
                logging.getLogger(__name__).exception("A job of the table failed.")
        finally:
            self._done.set()

    @property
    def is_done(self) -> bool:
        return self._done.is_set()

    def wait(self, seconds: float) -> None:
        self._done.wait(seconds)

    def report(self, doing: str, share: float) -> None:
        """Note the progress. This is where it stops, if it is told to."""
        if self.is_stopped:
            raise CancelledError
        self.doing, self.share = doing, share
