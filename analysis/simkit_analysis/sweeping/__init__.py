"""`simkit sweep`: what a rule or a parameter does to the game."""

from simkit.store.kinds import MANIFEST, FolderKind

KINDS = [FolderKind("sweep", MANIFEST, f"{__name__}.sweep:finish")]
