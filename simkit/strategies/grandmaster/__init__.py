"""`master`'s parts with the wide planner, and a look ahead that may overrule them."""

from simkit.strategies.grandmaster.parts import discard, play, take
from simkit.strategies.master.parts import discard_points

__all__ = ["discard", "discard_points", "play", "take"]
