"""Work that outlasts a request: a hint, an advice, a review, or the first compile."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import CancelledError
from typing import Generic, TypeVar

from simkit.errors import SimkitError

T = TypeVar("T")


class Job(Generic[T]):
    """It begins at once. When it `is_done`, it has a `result` or an `error`, or was stopped."""

    def __init__(self, work: Callable[["Job[T]"], T]) -> None:
        self.result: T | None = None
        self.error, self.doing, self.share, self.is_stopped = "", "", 0.0, False
        self._thread = threading.Thread(target=self._run, args=(work,), daemon=True)
        self._thread.start()

    def _run(self, work: Callable[["Job[T]"], T]) -> None:
        try:
            self.result = work(self)
        except CancelledError:
            pass
        except (SimkitError, OSError) as error:
            self.error = str(error)
        except Exception:
            if not self.is_stopped:  # closing the table takes its threads away
                self.error = "something went wrong. The terminal shows what"
                logging.getLogger(__name__).exception("A job of the table failed.")

    @property
    def is_done(self) -> bool:
        return not self._thread.is_alive()

    def wait(self, seconds: float) -> None:
        self._thread.join(seconds)

    def report(self, doing: str, share: float) -> None:
        """For the work to call now and then. This is where it stops, if it is told to."""
        if self.is_stopped:
            raise CancelledError
        self.doing, self.share = doing, share
