"""From a policy, which is data, to a player: the record of addresses that the engine calls."""

import functools
import threading
from typing import Any

from msgspec.structs import replace

from simkit.engine.turn_loop import Player, Strategy
from simkit.native.tailoring import Tailor, address_of
from simkit.policies.adapters import adapt, adapt_scorer
from simkit.policies.functions import declared, function_of
from simkit.policies.lending import BuiltIns, scorer_of, slot_of
from simkit.policies.policy import Part, Policy
from simkit.policies.shipped import built_in_part, built_in_policy
from simkit.policies.user.files import borrowed_by
from simkit.rules.ruleset import Rules, load_rules
from simkit.strategies import library

_parts: dict[tuple[Any, ...], Any] = {}
_lock = threading.RLock()


def _machine_code(role: str, part: Part, compiled: bool, lent: bool) -> Any:
    function = function_of(role, part)
    if part.sources:
        from simkit.policies.user.compiling import Uncompiled, compile_part

        return compile_part(role, function, part) if compiled else Uncompiled(role, function)
    if lent and (scorer := scorer_of(role, part.name)):
        return adapt_scorer(scorer, f"score_{part.name}")
    return adapt(role, function, library.strategy(role, part.name), f"{role}_{part.name}")


def code_of(role: str, part: Part, compiled: bool = True, lent: bool = False) -> Any:
    """A part's code and the parameters that it declares."""
    key = (role, part.name, part.folder, compiled or not part.sources, lent, *part.sources.items())
    with _lock:
        if key not in _parts:
            _parts[key] = _machine_code(role, part, compiled, lent), declared(role, part)
        return _parts[key]


def _fill(
    strategy: Strategy,
    role: str,
    part: Part,
    rules: Rules,
    compiled: bool,
    *,
    lent: bool = False,
    tailor: Tailor | None = None,
) -> list[Any]:
    """Returns the records whose addresses it now holds, which must live as long as it does."""
    code, parameters = code_of(role, part, compiled, lent)
    if part.name == "search":  # it reads the moves that its advisor makes
        tailor = None
    with _lock:
        strategy.address = address_of(code, tailor)
        records = _context_of(part, rules)
    for place, (name, parameter) in enumerate(parameters.items()):
        strategy.values[place] = part.parameters.get(name, parameter.default)
    strategy.context = records[0].pointer if records else 0
    return records


def _context_of(part: Part, rules: Rules) -> list[Any]:
    """The record that a part works with, if any, and then all that this one points to."""
    if part.sources:
        built_ins = BuiltIns.new()
        records = [built_ins]
        for role, name in borrowed_by(part):
            lent = replace(built_in_part(role, name, rules), network=part.network)
            records += _fill(
                built_ins.strategies[slot_of(role, name)], role, lent, rules, True, lent=True
            )
        return records
    if part.name == "search":
        return [_advisor(rules.game, rules.players)]
    if part.name == "master":
        from simkit.policies.networks import mind_of

        return mind_of(part.network)
    return []


@functools.cache
def _advisor(game: str, players: int) -> Player:
    rules = load_rules(game, players)
    return player_of(built_in_policy("expert", rules), rules)


def player_of(policy: Policy, rules: Rules, tailor: Tailor | None = None) -> Player:
    """Compiles or loads whatever this process has not yet used."""
    player = Player.new()
    vars(player)["kept_alive"] = [
        _fill(getattr(player, role), role, part, rules, policy.compiled, tailor=tailor)
        for role, part in policy.parts.items()
    ]
    return player
