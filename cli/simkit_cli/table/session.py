"""A session holds one thing that is open on the table: a game, a position, a record or a review."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, ClassVar, TypeAlias

from werkzeug.datastructures import MultiDict

from simkit_analysis.report.position import card_symbols
from simkit_cli.table.jobs import BackgroundJob, SerialWorker

Form: TypeAlias = "MultiDict[str, str]"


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
