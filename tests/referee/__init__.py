"""A second, slow implementation of the rules, for the tests to hold the engine against.

It works on card strings and shares no code with simkit, not even the presets. Keep it so:
its agreement means something only while it is independent.
"""

from .deal import Deal, Ruling, judge, replay
from .table import Illegal

__all__ = ["Deal", "Illegal", "Ruling", "judge", "replay"]
