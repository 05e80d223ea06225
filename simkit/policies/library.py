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
}
DEFAULT = "club"

_MODULES = {"take": "takes", "play": "plays", "discard": "discards"}


def strategies(role: str) -> dict[str, Any]:
    """The compiled functions for a role."""
    module = import_module(f"simkit.policies.{_MODULES[role]}")
    return {strategy.__name__: strategy for strategy in module.STRATEGIES}


def sentence(function: Callable[..., Any]) -> str:
    return " ".join((function.__doc__ or "").partition("\n\n")[0].split())
