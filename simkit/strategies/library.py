"""The built-in strategies and policies, by name."""

from collections.abc import Callable
from importlib import import_module
from typing import Any, Literal, NamedTuple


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
    "blitz": Named(
        "blitz", "blitz", "blitz", "Good and very quick: it adds up entries of learnt tables."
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
DEFAULT = "blitz"
"""It plays where no policy is named."""
FALLBACK = "club"
"""Its parts stand in for those that a policy file leaves out."""

_MODULES = {"take": "takes", "play": "melding", "discard": "discards"}
MASTER, GRANDMASTER, BLITZ = "master", "grandmaster", "blitz"


class Traits(NamedTuple):
    """What a player that decides a whole turn needs, beside its parameters."""

    package: str
    """It has a function for every role, and `discard_points` if it can score one card."""
    learns: Literal["", "network", "tables"] = ""
    is_tuned: bool = False
    """Whether it rests on weights that were tuned for each table."""
    advisor: str = ""
    """The policy that plays its rollouts. It reads that one's moves, so they must be kept."""


WHOLE = {
    "expert": Traits("expert", is_tuned=True),
    MASTER: Traits(MASTER, learns="network"),
    GRANDMASTER: Traits(GRANDMASTER, learns="network"),
    "search": Traits("search", is_tuned=True, advisor="expert"),
    BLITZ: Traits(BLITZ, learns="tables"),
}
CARD = "card"
"""The strategy of a part that is the lines of a strategy card. It can't be named without them."""
LEARNERS = tuple(name for name, traits in WHOLE.items() if traits.learns)


def traits_of(name: str) -> Traits:
    """The traits of a built-in strategy. One that decides only its own part has none."""
    return WHOLE.get(name, Traits(BLITZ if name == CARD else ""))


def strategies(role: str) -> dict[str, Any]:
    """The compiled functions for a role, but for those of the `WHOLE` players."""
    module = import_module(f"{__package__}.{_MODULES[role]}")
    return {strategy.__name__: strategy for strategy in module.STRATEGIES}


def names(role: str) -> list[str]:
    return [*strategies(role), *WHOLE]


def strategy(role: str, name: str) -> Any:
    if package := traits_of(name).package:
        return getattr(import_module(f"{__package__}.{package}"), role)
    return strategies(role)[name]


def card_scorer(name: str) -> Any:
    """The compiled function by which a whole player scores one discard, if it has one."""
    package = traits_of(name).package
    return package and getattr(import_module(f"{__package__}.{package}"), "discard_points", None)


def sentence(function: Callable[..., Any]) -> str:
    return " ".join((function.__doc__ or "").partition("\n\n")[0].split())
