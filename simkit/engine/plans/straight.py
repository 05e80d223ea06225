"""The search's first try, made with no bounds and no way back: most plans are found by it.

Each rank goes whole into one group, or is left out. Where this finds a plan, the search would
have found the same one.
"""

from simkit.cards import BLACK_THREE
from simkit.engine.melds import is_canasta, wild_limit
from simkit.engine.pack.cardsets import count, whole_rank
from simkit.engine.plans.branches import may_lay_group, may_leave_out, settle_group
from simkit.engine.plans.nodes import Node, PlanSearch
from simkit.engine.plans.order import is_done, next_rank
from simkit.engine.state import Options, Position, Side, own_side
from simkit.native.bits import either, lowest_bit, without_lowest
from simkit.native.jit import inline
from simkit.native.records import copy, scratch


@inline
def _settle(rules: Options, side: Side, search: PlanSearch, node: Node, rank: int) -> bool:
    """False if the search's first choice for this rank is any other, or if there is none."""
    groups, held = side.has.groups[rank] & node.melds, count(node.hand.ranks, rank)
    if without_lowest(groups):
        return False
    naturals, length, canastas = held, held, 0
    if groups:
        meld = side.melds[lowest_bit(groups)]
        naturals, length = held + meld.naturals, held + meld.naturals + meld.wilds
        canastas = int(is_canasta(rules, meld))
    room = wild_limit(rules, rank, naturals) - (length - naturals)
    room = min(min(room, rules.largest_group - length), search.wilds)
    if room < 0:
        return False

    owed, most = max(3 - length, 0), min(room, search.wilds - node.wilds)
    if naturals < 2 or owed > most or not (groups or may_lay_group(rules, side, node, rank)):
        may = may_leave_out(search, node, rank)
        node.hand.ranks &= ~whole_rank(rank)
        node.discards = 0
        return may
    short = either(rank != BLACK_THREE, rules.canasta_size - length, room + 1)
    wilds = most
    if search.going_out:
        for_canasta = (owed <= short) & (short <= most) & (node.canastas < rules.canastas_to_go_out)
        wilds = either(for_canasta, short, owed)
    settle_group(node, groups, rank, held, wilds, room, int(wilds >= short) - canastas)
    step = search.path[node.steps - 1]
    step.melds, step.is_run, step.rank, step.naturals, step.wilds = groups, False, rank, held, wilds
    return True


@inline
def go_straight(position: Position, search: PlanSearch) -> bool:
    """After `begin`. If this finds no plan, the search can still go ahead."""
    rules, side, node = position.rules, own_side(position), scratch(Node)
    if rules.plans_every_wild:
        return False
    copy(node, search.stack[0])
    node.hand.once = 0  # no runs
    while not is_done(rules, search, node):
        rank = next_rank(rules, side, search, node)
        if not rank or not _settle(rules, side, search, node, rank):
            return False
    search.node.steps = node.steps
    return search.going_out or node.tabled + node.wilds <= search.most_cards
