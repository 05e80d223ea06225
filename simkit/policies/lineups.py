"""Two policies made ready for the kernel, with as much left out of the engine as they allow."""

from simkit.engine.convert import tailor_for
from simkit.engine.kernel import Lineup, play_units
from simkit.engine.turn_loop import play_on
from simkit.native.tailoring import address_of
from simkit.policies.players import code_of, player_of
from simkit.policies.policy import Part, Policy
from simkit.rules.ruleset import Rules
from simkit.strategies import library
from simkit.strategies.needs import needs_memory


def lineup_of(one: Policy, other: Policy, rules: Rules, tailored: bool) -> Lineup:
    """Compiles, or loads from the cache, whatever this process has not yet used."""
    lineup, tailor = Lineup.new(), None
    if tailored:
        parts = [*one.parts.items(), *other.parts.items()]
        tailor = tailor_for(rules, all(_is_forgetful(role, part) for role, part in parts))
        shared = {
            role: code_of(role, part)[0]
            for role, part in one.parts.items()
            if _is_small(part)
            and part.name == other.parts[role].name
            and _is_small(other.parts[role])
        }
        lineup.play_on = tailor.address(play_on, shared)
    else:
        lineup.play_on = address_of(play_on, None)
    lineup.play_units = address_of(play_units, tailor)
    players = vars(lineup)["kept_alive"] = [
        player_of(policy, rules, tailor) for policy in (one, other)
    ]
    for place, player in enumerate(players):
        lineup.players[place].memory[:] = player.memory
    return lineup


def _is_small(part: Part) -> bool:
    return not part.sources and not library.traits_of(part.name).package


def _is_forgetful(role: str, part: Part) -> bool:
    return _is_small(part) and not needs_memory(library.strategy(role, part.name))
