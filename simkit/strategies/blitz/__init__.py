"""`blitz`, which makes each choice by adding up table entries, and strategy cards.

Both look at the same facts and are offered the same choices. Only the points differ.
"""

from simkit.strategies.blitz.discarding import discard, discard_points
from simkit.strategies.blitz.tabling import play
from simkit.strategies.blitz.taking import take

__all__ = ["discard", "discard_points", "play", "take"]
