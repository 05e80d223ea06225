"""What setting up a position and recording a deal share: saving every step, and undoing it."""

from collections import deque
from pathlib import Path
from typing import ClassVar, Generic, TypeVar

from simkit.errors import InputError
from simkit.store.folder import created, reopened
from simkit_analysis.sitting.position_draft import PositionDraft
from simkit_analysis.sitting.record_draft import RecordDraft
from simkit_analysis.sitting.saved_drafts import SavedDraft
from simkit_analysis.tables.subjects import game_title
from simkit_cli.table.session import Session

UNDONE_STEPS = 200

D = TypeVar("D", PositionDraft, RecordDraft)


class DraftSession(Session, Generic[D]):
    SAVED: ClassVar[type[SavedDraft]]

    def __init__(self, draft: D, folder: Path | None = None) -> None:
        """Open a draft, which is saved in a new folder unless one is given."""
        if not folder:
            draft.read(draft.text)  # before there is a folder to leave behind
            with created(None, self.SAVED(draft.text, draft.rules.game)) as made:
                folder = made.path
        self.draft: D = draft
        self._earlier: deque[D] = deque(maxlen=UNDONE_STEPS)
        self.path, self._stored = folder / self.SAVED.FILE, self.SAVED.read(folder).text
        super().__init__(f"A {self.SAVED.NOUN} of {game_title(draft.rules)}", folder)

    def is_current(self) -> bool:
        return self.SAVED.read(self.path.parent).text == self._stored

    def _save(self, draft: D) -> None:
        with reopened(self.path.parent, self.SAVED, False) as (folder, saved):
            if saved.text != self._stored:
                raise InputError(
                    f"{self.path} was changed by another program. To go on from there, "
                    "choose it on the first page"
                )
            self.SAVED(draft.text, saved.game).save(folder)
            self.draft, self._stored = draft, self.SAVED.read(folder).text
        self.drop_answers()

    def become(self, draft: D) -> None:
        """Save a step, unless its file could not be loaded again."""
        if draft.text != (before := self.draft).text:
            draft.read(draft.text)
            self._save(draft)
            self._earlier.append(before)

    def undo(self) -> None:
        if not self._earlier:
            raise InputError("there is nothing to take back")
        self._save(self._earlier[-1])
        self._earlier.pop()

    def file(self) -> tuple[str, str]:
        return self.SAVED.FILE, self.draft.text
