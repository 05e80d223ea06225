"""The order in which a search settles the ranks, and when it has a plan."""

from simkit.engine.pack.cardsets import (
    JOKER_POINTS,
    NATURAL_RANKS,
    TWO_POINTS,
    at_least,
    flag,
    highest_rank,
    ranks_in,
)
from simkit.engine.plans.bounds import run_material, wild_points
from simkit.engine.plans.nodes import Node, PlanSearch
from simkit.engine.state import Options, Side
from simkit.native.bits import either, lowest_bit
from simkit.native.jit import inline


@inline
def is_done(rules: Options, search: PlanSearch, node: Node) -> bool:
    if not search.going_out:
        return node.points + wild_points(search.jokers, node.wilds) >= search.points
    cheapest_wild = TWO_POINTS if search.wilds > search.jokers else JOKER_POINTS
    left_over = node.discards * int(cheapest_wild <= search.points)
    if rules.asks_for_kinds and (
        node.clean < rules.clean_to_go_out
        or node.dirty < rules.dirty_to_go_out
        or node.sambas < rules.sambas_to_go_out
    ):
        return False
    return (
        (node.hand.ranks == 0)
        & (node.canastas >= rules.canastas_to_go_out)
        & (node.wild_room + left_over >= search.wilds)
    )


@inline
def next_rank(rules: Options, side: Side, search: PlanSearch, node: Node) -> int:
    """The rank to settle next: one in the hand that is worth it, or else a group's, or 0."""
    held = ranks_in(node.hand.ranks)
    rank = node.step.rank
    if held & flag(rank) or side.has.groups[rank] & node.melds:
        return rank
    triples = at_least(node.hand.ranks, 3)
    if search.going_out:
        # The hardest cards first, so that a bad plan fails early.
        singles = held & ~at_least(node.hand.ranks, 2)
        ranks = either(held & ~triples != 0, held & ~triples, held)
        ranks = either(singles != 0, singles, ranks)
    else:
        ranks = triples | held & side.has.open_ranks
        ranks |= ranks_in(run_material(rules, node.hand.once, node.run_cards))
        ranks |= either(search.wilds > node.wilds, at_least(node.hand.ranks, 2) & NATURAL_RANKS, 0)
    if ranks:
        return highest_rank(ranks)
    groups = node.melds & ~side.has.runs
    return side.melds[lowest_bit(groups)].rank if groups else 0
