"""The strongest fast policy. Each choice is a weighted sum, and `simkit tune` sets the weights.

The defaults are only a starting point: the tuned values for each table are in `policies/tuned`.
"""

from simkit.policies.expert.discarding import discard
from simkit.policies.expert.tabling import play
from simkit.policies.expert.taking import take

__all__ = ["discard", "play", "take"]
