"""The built-in strategies and policies, by name."""

from collections.abc import Callable
from importlib import import_module
from typing import Any, NamedTuple


class Named(NamedTuple):
    take: str
    play: str
    discard: str
    sentence: str


POLICIES = {
    "random": Named("random", "random", "random", "Makes random legal turns."),
    "greedy": Named(
        "always",
        "everything",
        "rarest",
        "The fixed baseline: captures, tables and goes out whenever it can.",
    ),
    "club": Named("worthwhile", "sound", "careful", "Plays like a sound club player."),
    "expert": Named(
        "expert",
        "expert",
        "expert",
        "Weighs each choice by a formula that was tuned for the table.",
    ),
    "master": Named(
        "master", "master", "master", "Strong and quick: it learnt the game by playing."
    ),
    "grandmaster": Named(
        "grandmaster",
        "grandmaster",
        "grandmaster",
        "The strongest: it reads the other hands and plans whole turns.",
    ),
    "search": Named(
        "search", "search", "search", "Improves on expert by playing out its choices. Slow."
    ),
}
DEFAULT = "club"

_MODULES = {"take": "takes", "play": "melding", "discard": "discards"}
MASTER, GRANDMASTER = LEARNERS = "master", "grandmaster"  # those that play with a network
WHOLE = ("expert", *LEARNERS, "search")  # each has a module with a function for every role


def strategies(role: str) -> dict[str, Any]:
    """The compiled functions for a role, but for those of the `WHOLE` players."""
    module = import_module(f"{__package__}.{_MODULES[role]}")
    return {strategy.__name__: strategy for strategy in module.STRATEGIES}


def names(role: str) -> list[str]:
    return [*strategies(role), *WHOLE]


def strategy(role: str, name: str) -> Any:
    if name in WHOLE:
        return getattr(import_module(f"{__package__}.{name}"), role)
    return strategies(role)[name]


def sentence(function: Callable[..., Any]) -> str:
    return " ".join((function.__doc__ or "").partition("\n\n")[0].split())
