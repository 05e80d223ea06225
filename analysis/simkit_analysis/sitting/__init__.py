"""`simkit play`: a game with a person in it."""

from simkit.store.kinds import Kind

KINDS = [
    Kind("play", "simkit_analysis.coaching.saved_game:SavedGame"),
    Kind("record", f"{__name__}.saved_drafts:SavedRecordDraft"),
    Kind("position", f"{__name__}.saved_drafts:SavedPositionDraft"),
]
