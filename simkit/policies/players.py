"""From a policy, which is data, to a player: the record of addresses that the engine calls."""

import functools
import threading
from typing import Any

from simkit.engine.turn_loop import Player, Strategy
from simkit.policies.adapters import adapt
from simkit.policies.built_in import built_in_policy
from simkit.policies.functions import declared, function_of
from simkit.policies.policy import Part, Policy
from simkit.rules.ruleset import Rules, load_rules
from simkit.strategies import library

_parts: dict[tuple[Any, ...], Any] = {}
_lock = threading.RLock()


def _machine_code(role: str, part: Part, compiled: bool) -> Any:
    function = function_of(role, part)
    if not part.sources:
        return adapt(role, function, library.strategy(role, part.name), f"{role}_{part.name}")
    from simkit.policies.user.compiling import Uncompiled, compile_part

    return compile_part(role, function, part) if compiled else Uncompiled(role, function)


def _fill(strategy: Strategy, role: str, part: Part, compiled: bool) -> None:
    key = (role, part.name, part.folder, compiled or not part.sources, *part.sources.items())
    with _lock:
        if key not in _parts:
            _parts[key] = _machine_code(role, part, compiled), declared(role, part)
        code, parameters = _parts[key]
        strategy.address = code.address
    for place, (name, parameter) in enumerate(parameters.items()):
        strategy.values[place] = part.parameters.get(name, parameter.default)


@functools.cache
def _advisor(game: str, players: int) -> Player:
    """Cached for good, since other records hold its address."""

    rules = load_rules(game, players)
    return player_of(built_in_policy("expert", rules), rules)


def player_of(policy: Policy, rules: Rules) -> Player:
    """Compiles, or loads from the cache, whatever this process has not yet used."""
    player = Player.new()
    for role, part in policy.parts.items():
        _fill(getattr(player, role), role, part, policy.compiled)
        if part.name == "search":
            with _lock:
                getattr(player, role).aid = _advisor(rules.game, rules.players).pointer
    return player
