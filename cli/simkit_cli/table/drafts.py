"""What setting up a position and recording a deal share: saving every step, and undoing it."""

from collections import deque
from pathlib import Path
from typing import Generic, TypeVar

from simkit.errors import InputError
from simkit.runs.store.stopping import explaining
from simkit.runs.store.writer import DEFAULT_PARENT, make_folder
from simkit.store.files import locked, write_whole
from simkit_analysis.sitting.position_draft import PositionDraft
from simkit_analysis.sitting.record_draft import RecordDraft
from simkit_analysis.tables.subjects import game_title
from simkit_cli.table.desk import Desk

UNDONE_STEPS = 200

D = TypeVar("D", PositionDraft, RecordDraft)


class DraftDesk(Desk, Generic[D]):
    def __init__(self, draft: D, folder: Path | None = None) -> None:
        """With no `folder`, it is saved in a new one."""
        if not folder:
            draft.read(draft.text)  # before there is a folder to leave behind
        self.draft: D = draft
        self._earlier: deque[D] = deque(maxlen=UNDONE_STEPS)
        kind = Path(draft.FILE).stem
        with explaining(DEFAULT_PARENT):
            self.path = (folder or make_folder(None, kind, draft.rules.game)) / draft.FILE
        super().__init__(f"A {kind} of {game_title(draft.rules)}", self.path.parent)
        self._stored = self.path.read_bytes() if folder else None
        if not folder:
            self._save(draft)

    def _save(self, draft: D) -> None:
        folder, data = self.path.parent, draft.text.encode()
        with explaining(folder), locked(folder):
            if self._stored is not None and self._stored != self.path.read_bytes():
                raise InputError(
                    f"{self.path} was changed by another program. To go on from there, load it anew"
                )
            write_whole(folder, draft.FILE, data, sync=True)
        self.draft, self._stored = draft, data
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
        return self.draft.FILE, self.draft.text
