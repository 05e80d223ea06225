"""`simkit play`: a game with a person in it."""

from simkit.store.kinds import FolderKind

KINDS = [
    FolderKind("play", "simkit_analysis.coaching.saved_game:SavedGame"),
    FolderKind("record", f"{__name__}.saved_drafts:SavedRecordDraft"),
    FolderKind("position", f"{__name__}.saved_drafts:SavedPositionDraft"),
]
