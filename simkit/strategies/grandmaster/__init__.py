"""`master`'s parts with the wide planner, and a look ahead that may overrule them."""

from simkit.strategies.grandmaster.parts import discard, play, take

__all__ = ["discard", "play", "take"]
