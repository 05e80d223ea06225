"""A fast policy. Each choice is a weighted sum, and `simkit tune` sets the weights.

The defaults are only a starting point: the tuned values for each table are in `tuned/`.
"""

from simkit.strategies.expert.discarding import discard
from simkit.strategies.expert.tabling import play
from simkit.strategies.expert.taking import take

__all__ = ["discard", "play", "take"]
