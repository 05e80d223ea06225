"""What a built-in strategy may declare that it needs of the engine."""

from typing import Any, TypeVar

Strategy = TypeVar("Strategy")

_remembering: list[Any] = []
_reading: list[Any] = []


def remembers(strategy: Strategy) -> Strategy:
    """Marks one that asks its view about past turns, or about cards that it does not hold.

    The engine keeps no record of those in a long run in which no strategy needs it.
    """
    _remembering.append(strategy)
    return strategy


def reads(strategy: Strategy) -> Strategy:
    """Marks one that asks for `read_risk`, for which a network's opponent model must be loaded."""
    _reading.append(strategy)
    return remembers(strategy)


def needs_opponent_model(strategy: object) -> bool:
    return strategy in _reading


def needs_memory(strategy: object) -> bool:
    return strategy in _remembering
