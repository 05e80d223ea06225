"""`simkit compare`: who is better, by how much, and why."""

from simkit.store.kinds import MANIFEST, Kind

KINDS = [Kind("compare", MANIFEST, f"{__name__}.compare:finish")]
