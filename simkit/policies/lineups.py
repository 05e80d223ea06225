"""Two policies made ready for the kernel, with as much left out of the engine as they allow."""

import functools
from collections.abc import Sequence

from simkit.engine.branching import Tree, play_cells, poll
from simkit.engine.convert import tailor_for
from simkit.engine.kernel import Lineup, play_units
from simkit.engine.turn_loop import play_on
from simkit.native.jit import Compiled
from simkit.native.tailoring import Tailor, address_of
from simkit.policies.players import code_of, fill
from simkit.policies.policy import ROLES, Part, Policy
from simkit.rules.ruleset import Rules
from simkit.strategies import library
from simkit.view import View
from simkit.view.knowledge import Counting

Pair = tuple[Policy, Policy]

RECOLLECTIONS = {
    *(name for name in dir(View) if name.startswith("past_")),
    *(name for name in vars(Counting) if not name.startswith("_") and name != "cards_held"),
}
"""What a view can tell only if the engine counts cards and keeps the past turns."""


def lineup_of(pair: Pair, rules: Rules, tailored: bool) -> Lineup:
    """Compiles, or loads from the cache, whatever this process has not yet used."""
    lineup = Lineup.new()
    tailor = _tailor([pair], rules) if tailored else None
    lineup.play_units = address_of(play_units, tailor)
    _seat(lineup, pair, rules, tailor, ROLES)
    return lineup


def can_branch(pair: Pair, other: Pair) -> bool:
    """Whether a `Tree` can play both pairs, and has much to gain by it."""
    places = list(zip(pair, other, strict=True))
    return (
        all(_is_small(part) for policy in (*pair, *other) for part in policy.parts.values())
        and all((one.take, one.play) == (two.take, two.play) for one, two in places)
        and any(one.discard == two.discard for one, two in places)
    )


def tree_of(pairs: Sequence[Pair], rules: Rules) -> Tree:
    """For pairs that can branch. It is tailored, since only a long run repays its compile."""
    tree, tailor = Tree.new(), _tailor(pairs, rules)
    tree.play_cells, tree.size = tailor.address(play_cells), len(pairs)
    _seat(tree.lineup, pairs[0], rules, tailor, ("take", "play"))
    for place, policies in enumerate(zip(*pairs, strict=True)):
        polling = tree.lineup.players[place].discard
        polling.address, polling.aid = tailor.address(poll), tree.pointer
        for number, policy in enumerate(policies):
            discarder = tree.members[number].discarders[place]
            fill(discarder.strategy, "discard", policy.discard, rules, True, tailor=tailor)
            discarder.alike = sum(
                (p.discard == policy.discard) << n for n, p in enumerate(policies)
            )
    return tree


def _tailor(pairs: Sequence[Pair], rules: Rules) -> Tailor:
    parts = (item for pair in pairs for policy in pair for item in policy.parts.items())
    return tailor_for(rules, all(_is_forgetful(role, part) for role, part in parts))


def _seat(
    lineup: Lineup, pair: Pair, rules: Rules, tailor: Tailor | None, roles: Sequence[str]
) -> None:
    """A tailor melts into the turn loop the small parts that both policies have in these roles."""
    shared = {
        role: code_of(role, pair[0].parts[role])[0]
        for role in roles
        if all(
            _is_small(p.parts[role]) and p.parts[role].name == pair[0].parts[role].name
            for p in pair
        )
    }
    lineup.play_on = tailor.address(play_on, shared) if tailor else address_of(play_on, None)
    vars(lineup)["aids"] = [
        fill(
            getattr(lineup.players[place], role),
            role,
            policy.parts[role],
            rules,
            policy.compiled,
            tailor=None if role in shared else tailor,
        )
        for place, policy in enumerate(pair)
        for role in roles
    ]


def _is_small(part: Part) -> bool:
    return not part.sources and part.name not in library.WHOLE


def _is_forgetful(role: str, part: Part) -> bool:
    return _is_small(part) and not _recollects(library.strategy(role, part.name))


@functools.cache
def _recollects(strategy: Compiled) -> bool:
    """Whether it names any of the `RECOLLECTIONS`, itself or in a helper."""
    names, around = strategy.function.__code__.co_names, strategy.function.__globals__
    found = (around[name] for name in names if isinstance(around.get(name), Compiled))
    helpers = [
        each for each in found if each.function.__globals__ is around and each is not strategy
    ]
    return not RECOLLECTIONS.isdisjoint(names) or any(map(_recollects, helpers))
