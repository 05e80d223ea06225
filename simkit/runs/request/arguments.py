"""From a caller's arguments to rules and policies."""

import os
from collections.abc import Mapping

from simkit.policies import load_policy
from simkit.policies.policy import Policy
from simkit.rules.ruleset import Rules, load_rules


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
