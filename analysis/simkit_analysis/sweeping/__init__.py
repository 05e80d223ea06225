"""`simkit sweep`: what a rule or a parameter does to the game."""

from simkit.store.kinds import MANIFEST, Kind

KINDS = [Kind("sweep", MANIFEST, f"{__name__}.sweep:finish")]
