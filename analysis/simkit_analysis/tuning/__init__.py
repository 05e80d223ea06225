"""`simkit tune`: searching for a policy's best parameters."""

from simkit.store.kinds import FolderKind

KINDS = [FolderKind("tune", f"{__name__}.plan:SavedTuning", f"{__name__}.tune:finish")]
