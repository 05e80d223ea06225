"""Opening and going out, once the take is complete: by a quick first try, or else by the search.

The first try has no bounds and no way back: each rank goes whole into one group, or is left out.
It finds most plans, and the search would have found the same ones.
"""

from simkit.cards import BLACK_THREE, JOKER
from simkit.engine.going_out import kind_lacking
from simkit.engine.melds import WILD_CANASTA, is_canasta, wild_limit
from simkit.engine.opening import points_to_open
from simkit.engine.pack.cardsets import count, points_of, whole_rank, wild_count
from simkit.engine.plans.bounds import most_points, reaches_canastas, stranded
from simkit.engine.plans.branches import may_lay_group, may_leave_out, settle_group
from simkit.engine.plans.nodes import Node, PlanSearch
from simkit.engine.plans.order import is_done, next_rank
from simkit.engine.plans.search import advance, begin, carry_out, root
from simkit.engine.plans.tabling import finish_canastas, shed_wilds
from simkit.engine.plans.wild_melds import finish_wild_canasta, meld_wilds
from simkit.engine.state import NO_LIMIT, STOCK, Options, Position, Side, copy_for_plays, own_side
from simkit.engine.stock import in_lay_down
from simkit.native.bits import either, lowest_bit, without_lowest
from simkit.native.jit import inline, routine
from simkit.native.records import copy, scratch


@inline
def _settle(rules: Options, side: Side, search: PlanSearch, node: Node, rank: int) -> bool:
    """Settle a rank as the search's first choice would. False if that is not the plain one."""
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
    """Try for a plan with no search, after `begin`.

    If this finds no plan, the search can still go ahead.
    """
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


@inline
def might_open(position: Position, wilds: int) -> bool:
    node = scratch(Node)
    root(position, node, False)
    jokers = count(position.hand.ranks, JOKER)
    best = most_points(position.rules, own_side(position), node, jokers, wilds)
    return best >= points_to_open(position)


@inline
def begin_opening(position: Position, search: PlanSearch, keep: int, black_threes: bool) -> None:
    begin(position, search, False, black_threes)
    search.points = points_to_open(position)
    search.most_cards = position.hand.size - keep


@routine
def _open_with_wild_meld(position: Position, keep: int, wilds: int) -> bool:
    """Open with so many wilds in all, of which some are melded on their own, if possible."""
    trial, search = scratch(Position), scratch(PlanSearch)
    for alone in range(min(wilds, position.hand.size - keep), 0, -1):
        copy_for_plays(trial, position)
        if meld_wilds(trial, alone):
            begin_opening(trial, search, keep, False)
            search.wilds = wilds - alone
            if advance(trial, search):
                carry_out(trial, search)
                copy_for_plays(position, trial)
                return True
    return False


@routine
def make_opening(position: Position, keep: int, most_wilds: int) -> bool:
    """Open with the fewest wilds, among the openings that leave `keep` cards in the hand."""
    search, most_wilds = scratch(PlanSearch), min(most_wilds, wild_count(position.hand.ranks))
    for wilds in range(most_wilds + 1):
        if wilds < most_wilds and not might_open(position, wilds):
            continue
        begin_opening(position, search, keep, False)
        search.wilds = wilds
        if go_straight(position, search) or advance(position, search):
            carry_out(position, search)
            return True
        if position.rules.wild_melds and _open_with_wild_meld(position, keep, wilds):
            return True
    return False


@inline
def might_go_out(position: Position) -> bool:
    rules, side, hand = position.rules, own_side(position), position.hand
    wilds = wild_count(hand.ranks)
    if stranded(rules, side, hand, side.has.run_cards, wilds) > 1 or in_lay_down(position):
        return False
    node = scratch(Node)
    root(position, node, True)
    return reaches_canastas(rules, side, node, wilds)


@inline
def _dearest_discard(position: Position) -> int:
    """The most that a last discard may be worth if the rest is to reach the opening minimum."""
    waived = position.rules.concealed_bonus > 0 and position.turn.take == STOCK
    if waived or not position.turn.opening:
        return NO_LIMIT
    return points_of(position.hand.ranks) - points_to_open(position)


@routine
def _search_way_out(position: Position) -> bool:
    search = scratch(PlanSearch)
    begin(position, search, True, True)
    search.points = _dearest_discard(position)
    if search.points < 0 or not (go_straight(position, search) or advance(position, search)):
        return False
    carry_out(position, search)
    if wild_count(position.hand.ranks):
        finish_canastas(position, NO_LIMIT, NO_LIMIT)
        shed_wilds(position, NO_LIMIT, False)
    if wild_count(position.hand.ranks):
        # A last wild is better discarded than put on a clean canasta.
        shed_wilds(position, position.hand.size - 1, True)
        shed_wilds(position, int(points_of(position.hand.ranks) > search.points), True)
    return True


@routine
def _go_out_with_wild_melds(position: Position) -> bool:
    """Try each number of wild canastas from the most down, and of other wilds melded alone."""
    begun, trial, most = scratch(Position), scratch(Position), 0
    copy_for_plays(begun, position)
    while finish_wild_canasta(begun, NO_LIMIT):
        most += 1
    fewest = kind_lacking(position.rules, own_side(position).has, WILD_CANASTA)
    for canastas in range(most, fewest - 1, -1):
        copy_for_plays(begun, position)
        for _ in range(canastas):
            finish_wild_canasta(begun, NO_LIMIT)
        for alone in range(wild_count(begun.hand.ranks) + 1):
            copy_for_plays(trial, begun)
            if meld_wilds(trial, alone) and _search_way_out(trial):
                copy_for_plays(position, trial)
                return True
    return False


@inline
def make_way_out(position: Position) -> bool:
    """Table all the hand, or all but a last discard, if that can be done."""
    if position.rules.wild_melds:
        return _go_out_with_wild_melds(position)
    return _search_way_out(position)


@inline
def complete_opening(position: Position, keep: int) -> bool:
    """Table whatever the opening minimum still needs, and say whether it is reached."""
    return not points_to_open(position) or make_opening(position, keep, NO_LIMIT)
