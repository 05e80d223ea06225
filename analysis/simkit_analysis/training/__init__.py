"""`simkit train`: teaching a network to play."""

from simkit.store.kinds import FolderKind

KINDS = [FolderKind("train", f"{__name__}.plan:SavedTraining", f"{__name__}.train:finish")]
