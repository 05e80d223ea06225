"""`simkit discover`: the search for a strategy card that a person can remember."""

from simkit.store.kinds import FolderKind

KINDS = [FolderKind("discover", f"{__name__}.plan:SavedDiscovery", f"{__name__}.discover:finish")]
