"""The folders in which the table keeps a position or a record that is being built."""

import re
from pathlib import Path
from typing import Self

from simkit.inputs.text import read_text
from simkit.store.saved import MAX_SAVED_BYTES, Extent, FolderRecord


class SavedDraft(FolderRecord):
    """A draft's text, which is an ordinary position file or typed record."""

    text: str
    game: str

    @classmethod
    def read(cls, folder: Path) -> Self:
        text = read_text(folder / cls.FILE, MAX_SAVED_BYTES)
        game = re.search(r"^game\W+([\w -]*)", text, re.MULTILINE | re.IGNORECASE)
        return cls(text, game[1].strip() if game else "")

    def encode(self) -> bytes:
        return self.text.encode()

    @property
    def game_name(self) -> str:
        return self.game

    def extent(self, folder: Path) -> Extent:
        """The draft's lines. It is never complete, since it can always be taken further."""
        return Extent(len(self.text.splitlines()), "lines", complete=False)

    def way_on(self, folder: Path) -> str:
        return ""


class SavedPositionDraft(SavedDraft):
    FILE, KIND, NOUN = "position.toml", "position", "position"


class SavedRecordDraft(SavedDraft):
    FILE, KIND, NOUN = "record.txt", "record", "record"
