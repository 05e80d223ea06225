"""A session, which is one thing that is open on the table, and its work that outlasts a request."""

import logging
import threading
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from pathlib import Path
from typing import Any, ClassVar, Generic, TypeAlias, TypeVar

from werkzeug.datastructures import MultiDict

from simkit.errors import SimkitError
from simkit_analysis.report.position import card_symbols

T = TypeVar("T")

Form: TypeAlias = "MultiDict[str, str]"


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


def sentence(text: str) -> str:
    """A message as a page shows it."""
    text = card_symbols(text)
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "?")) else ".")


class Session(ABC):
    TEMPLATE: ClassVar[str]

    def __init__(self, title: str, folder: Path | None) -> None:
        self.title, self.folder = title, folder
        self.step = 0
        """A page sends back the one that it was made at, so that an old page can't give orders."""
        self.job: BackgroundJob[Any] | None = None
        self.review: Session | None = None
        """Like `job`, it is of the session as it is now."""
        self._lock, self._worker = threading.Lock(), SerialWorker()

    def ask(self, answer: Callable[[], object]) -> None:
        """Have a hint or an advice worked out, unless it is there or on its way."""
        if not self.job or self.job.error:
            self.job = BackgroundJob(lambda _: answer(), self._worker)

    def drop_answers(self) -> None:
        """Forget any hint or review, since the session has changed. A review's work goes on."""
        if self.job:
            self.job.is_stopped = True
        self.job = self.review = None

    def is_current(self) -> bool:
        """Whether it can go on from what its folder now holds."""
        return True

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Hold the session's lock, within which all else is done."""
        with self._lock:
            yield

    @abstractmethod
    def apply(self, order: str, form: Form) -> "Session | None":
        """Carry out an order, and return any session to go to.

        An `InputError` leaves all as it was.
        """

    @abstractmethod
    def page(self) -> dict[str, Any]:
        """What the template needs."""

    def file(self) -> tuple[str, str] | None:
        """The name and the text of what can be downloaded."""
        return None
