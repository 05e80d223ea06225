"""`simkit compare`: who is better, by how much, and why."""

from simkit.store.kinds import MANIFEST, FolderKind

KINDS = [FolderKind("compare", MANIFEST, f"{__name__}.compare:finish")]
