"""The learned player. A network values the position after each choice, and the best is made."""

from simkit.strategies.master.parts import discard, discard_points, play, take

__all__ = ["discard", "discard_points", "play", "take"]
