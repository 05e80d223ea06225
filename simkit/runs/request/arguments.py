"""From a caller's arguments to rules and policies, and back to the words of a command."""

import os
from collections.abc import Mapping

from simkit.errors import InputError
from simkit.inputs.values import parse_integer
from simkit.policies import load_policy
from simkit.policies.policy import Policy
from simkit.rules.ruleset import Rules, load_rules


def units_asked(deals: int | None, matches: int | None, usual: int) -> int:
    if deals is not None and matches is not None:
        raise InputError("Give a number of deals or of matches, not both.")
    return next(parse_integer(count) for count in (matches, deals, usual) if count is not None)


def rules_in_force(
    game: str | os.PathLike[str] | Rules, players: int | None, changes: Mapping[str, object] | None
) -> Rules:
    if isinstance(game, Rules):
        return load_rules(game.game, players or game.players, {**game.changes(), **(changes or {})})
    return load_rules(game, players, changes)


def as_policy(policy: str | Policy, rules: Rules, compiled: bool = True) -> Policy:
    if isinstance(policy, Policy):
        return policy
    return load_policy(policy, compiled=compiled, rules=rules)


def game_words(rules: Rules, totals: tuple[int, int]) -> list[str]:
    """The arguments that name these rules and totals on a command line."""
    words = [rules.game, "--players", str(rules.players)]
    for name, value in rules.changes().items():
        text = ",".join(map(str, value)) if isinstance(value, tuple) else str(value).lower()
        words += ["--rule", f"{name}={text}"]
    return [*words, "--totals", "{},{}".format(*totals)] if any(totals) else words
