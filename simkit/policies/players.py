"""From a policy, which is data, to a player and a lineup: the addresses that the engine calls."""

import functools
import threading
from typing import Any

from msgspec.structs import replace

from simkit.engine.convert import specializer_for
from simkit.engine.kernel import Lineup, play_units
from simkit.engine.turn_loop import Player, Strategy, play_on
from simkit.native.specializing import Specializer, address_of
from simkit.policies.adapters import adapt, adapt_scorer
from simkit.policies.built_in_calls import BuiltIns, scorer_of, slot_of
from simkit.policies.functions import declared, function_of
from simkit.policies.policy import NetworkFile, Part, Policy
from simkit.policies.shipped import (
    built_in_part,
    built_in_policy,
    learner_of,
    what_is_learnt,
    with_network,
)
from simkit.policies.strategy_cards import is_card, scorer_of_card
from simkit.policies.user.files import borrowed_by, names_used
from simkit.rules.ruleset import Rules, load_rules
from simkit.strategies import library
from simkit.strategies.needs import needs_memory, needs_opponent_model

_parts: dict[tuple[Any, ...], Any] = {}
_lock = threading.RLock()


def _machine_code(role: str, part: Part, compiled: bool, lent: bool) -> Any:
    function = function_of(role, part)
    if part.sources:
        from simkit.policies.user.compiling import Uncompiled, compile_part

        return compile_part(role, function, part) if compiled else Uncompiled(role, function)
    if lent and (scorer := scorer_of(role, part.name)):
        return adapt_scorer(scorer, f"score_{part.name}")
    return built_in_code(role, part.name)


def built_in_code(role: str, name: str) -> Any:
    strategy = library.strategy(role, name)
    code = adapt(role, strategy.function, strategy, f"{role}_{name}")
    code.recipe = f"{__name__}:built_in_code {role} {name}"
    return code


def code_of(role: str, part: Part, compiled: bool = True, lent: bool = False) -> Any:
    """A part's code and the parameters that it declares."""
    if is_card(part):
        part = Part(library.BLITZ)  # the same code, which is given lines in place of tables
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
    network: NetworkFile | None,
    *,
    lent: bool = False,
    specializer: Specializer | None = None,
) -> list[Any]:
    """Fill in a strategy, and return the records that it points to, which must outlive it.

    `network` is the whole policy's, by whose opponent model any part of it reads hands.
    """
    code, parameters = code_of(role, part, compiled, lent)
    if not part.sources and library.traits_of(part.name).advisor:
        specializer = None
    with _lock:
        strategy.address = address_of(code, specializer)
        records = _context_of(role, part, rules, network)
    for place, (name, parameter) in enumerate(parameters.items()):
        strategy.values[place] = part.parameters.get(name, parameter.default)
    strategy.context = records[0].pointer if records else 0
    if _reads_hands(role, part):
        from simkit.policies.networks import opponent_model_for

        records.append(opponent_model_for(network, rules))
        strategy.opponent_model = records[-1].pointer
    return records


def _reads_hands(role: str, part: Part) -> bool:
    if part.sources:
        return "read_risk" in names_used(part)
    return needs_opponent_model(library.strategy(role, part.name))


def _context_of(role: str, part: Part, rules: Rules, network: NetworkFile | None) -> list[Any]:
    """The record that a part works with, if any, and then all that this one points to."""
    if part.sources:
        built_ins = BuiltIns.new()
        records: list[Any] = [built_ins]
        for role, name in borrowed_by(part):
            lent = replace(
                built_in_part(role, name, rules), network=_lent_network(part, name, rules)
            )
            slot = built_ins.strategies[slot_of(role, name)]
            records += _fill(slot, role, lent, rules, True, network, lent=True)
        return records
    if is_card(part):
        return scorer_of_card(role, part)
    traits = library.traits_of(part.name)
    if traits.advisor:
        return [_advisor(traits.advisor, rules.game, rules.players)]
    if not traits.learns:
        return []
    from simkit.policies.networks import context_of, scorer_for

    if traits.learns == "tables":
        return scorer_for(part.network)
    records = context_of(part.network)
    if part.parameters.get("worlds"):
        quick = with_network(built_in_policy(library.MASTER, rules), part.network)
        records.append(player_of(quick, rules))
        records[0].player = records[-1].pointer
    return records


def _lent_network(part: Part, name: str, rules: Rules) -> NetworkFile | None:
    """The network for a built-in strategy that a user's part calls.

    The part's own network is that of the first learnt player which it asks. Others use shipped
    ones.
    """
    if name not in library.LEARNERS or name == learner_of(part):
        return part.network
    from simkit.policies.networks import shipped_network

    return shipped_network(rules, name)


@functools.cache
def _advisor(name: str, game: str, players: int) -> Player:
    rules = load_rules(game, players)
    return player_of(built_in_policy(name, rules), rules)


def player_of(policy: Policy, rules: Rules, specializer: Specializer | None = None) -> Player:
    """The player of a policy. It compiles or loads whatever this process has not yet used."""
    player = Player.new()
    reading = (p.network for p in policy.parts.values() if what_is_learnt(p) == "network")
    network = next(reading, None)
    vars(player)["kept_alive"] = [
        _fill(
            getattr(player, role),
            role,
            part,
            rules,
            policy.compiled,
            network,
            specializer=specializer,
        )
        for role, part in policy.parts.items()
    ]
    return player


def lineup_of(one: Policy, other: Policy, rules: Rules, specialized: bool) -> Lineup:
    """The lineup of two policies. It compiles or loads whatever this process has not yet used."""
    lineup, specializer = Lineup.new(), None
    if specialized:
        parts = [*one.parts.items(), *other.parts.items()]
        specializer = specializer_for(rules, all(_is_forgetful(role, part) for role, part in parts))
        shared = {
            role: code_of(role, part)[0]
            for role, part in one.parts.items()
            if _is_small(part)
            and part.name == other.parts[role].name
            and _is_small(other.parts[role])
        }
        lineup.play_on = specializer.address(play_on, shared)
    else:
        lineup.play_on = address_of(play_on, None)
    lineup.play_units = address_of(play_units, specializer)
    players = vars(lineup)["kept_alive"] = [
        player_of(policy, rules, specializer) for policy in (one, other)
    ]
    for place, player in enumerate(players):
        lineup.players[place].memory[:] = player.memory
    return lineup


def _is_small(part: Part) -> bool:
    return not part.sources and not library.traits_of(part.name).package


def _is_forgetful(role: str, part: Part) -> bool:
    return _is_small(part) and not needs_memory(library.strategy(role, part.name))
