"""A desk holds one thing that is open on the table: a game, a position, a record or a review."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, ClassVar, TypeAlias

from werkzeug.datastructures import MultiDict

from simkit_cli.table.jobs import Job

Form: TypeAlias = "MultiDict[str, str]"


class Desk(ABC):
    TEMPLATE: ClassVar[str]

    def __init__(self, title: str, folder: Path | None) -> None:
        self.title, self.folder = title, folder
        self.step = 0
        """A page sends back the one that it was made at, so that an old page can't give orders."""
        self.job: Job[Any] | None = None
        self._lock = threading.Lock()

    @contextmanager
    def in_hand(self) -> Iterator[None]:
        """All else is done within this."""
        with self._lock:
            yield

    @abstractmethod
    def obey(self, order: str, form: Form) -> "Desk | None":
        """Returns any new desk to go to. An `InputError` leaves all as it was."""

    @abstractmethod
    def page(self) -> dict[str, Any]:
        """What the template needs."""

    def file(self) -> tuple[str, str] | None:
        """The name and the text of what can be downloaded."""
        return None
