"""The choices at a node of the search. Those that are offered last are tried first.

Where a canasta takes no wilds, the order of the plays that make one group of several matters:
wilds may have to go on the parts before they are joined.
"""

from simkit.cards import BLACK_THREE
from simkit.engine.melds import (
    CLEAN_CANASTA,
    DIRTY_CANASTA,
    canastas_of_kind,
    is_canasta,
    length_of,
    wild_limit,
)
from simkit.engine.pack.cardsets import (
    count,
    counts_of,
    flag,
    points_of,
    rank_points,
    remove_naturals,
    run_starts,
    span,
    whole_rank,
    whole_suit,
)
from simkit.engine.plans.laying import build_group
from simkit.engine.plans.nodes import Node, PlanSearch, child, take_step
from simkit.engine.plays import join
from simkit.engine.state import Options, Position, Side, own_side
from simkit.native.bit_sets import members
from simkit.native.bits import bit_count, contains, highest_bit, lowest_bit, without_lowest
from simkit.native.jit import inline, routine
from simkit.native.records import Record, scratch


class Shares(Record):
    """The cards that the last group gets before the last join, and those that the rest get."""

    naturals: int
    wilds: int
    rest_naturals: int
    rest_wilds: int


@inline
def _can_join(rules: Options, rank: int, one: tuple[int, int], other: tuple[int, int]) -> bool:
    """Whether two groups, each given as its naturals and its wilds, can be joined."""
    for (naturals, wilds), other_wilds in ((one, other[1]), (other, one[1])):
        if wilds > wild_limit(rules, rank, naturals):
            return False
        if other_wilds and naturals + wilds >= rules.canasta_size:
            return False
    return one[1] + other[1] <= wild_limit(rules, rank, one[0] + other[0])


@routine
def find_shares(
    rules: Options, side: Side, groups: int, naturals: int, wilds: int, shares: Shares
) -> bool:
    """Share out the cards so that unfinished groups can be joined. False if no order is legal."""
    last, rest = side.melds[highest_bit(groups)], groups & ~(1 << highest_bit(groups))
    tabled = tabled_wilds = 0
    for number in members(rest):
        tabled += side.melds[number].naturals
        tabled_wilds += side.melds[number].wilds
    length = tabled + tabled_wilds
    if length >= rules.canasta_size:
        return False  # a canasta gains nothing by another join
    for before in range(naturals + 1):
        # The wilds can wait only if the join makes no canasta.
        can_wait = length + length_of(last) + before < rules.canasta_size
        for own in range(before + 1):
            for own_wilds in range(-int(can_wait), wilds + 1):
                shares.naturals, shares.rest_naturals = own, before - own
                shares.wilds = max(own_wilds, 0)
                shares.rest_wilds = wilds - own_wilds if own_wilds >= 0 else 0
                one = last.naturals + own, last.wilds + shares.wilds
                other = tabled + shares.rest_naturals, tabled_wilds + shares.rest_wilds
                if _can_join(rules, last.rank, one, other):
                    return True
    return False


@inline
def _add(position: Position, number: int, naturals: int, wilds: int) -> None:
    if naturals + wilds:
        build_group(position, number, own_side(position).melds[number].rank, naturals, wilds)


@routine
def join_with_wilds(position: Position, groups: int, naturals: int, wilds: int) -> None:
    """Make one group of these and the cards, where `find_shares` is true or there is only one."""
    target, last, shares = lowest_bit(groups), highest_bit(groups), scratch(Shares)
    if target != last:
        find_shares(position.rules, own_side(position), groups, naturals, wilds, shares)
        for number in members(without_lowest(groups) & ~(1 << last)):
            join(position, number, target)
        _add(position, target, shares.rest_naturals, shares.rest_wilds)
        _add(position, last, shares.naturals, shares.wilds)
        join(position, last, target)
        naturals -= shares.naturals + shares.rest_naturals
        wilds -= shares.wilds + shares.rest_wilds
    _add(position, target, naturals, wilds)


@inline
def _runs_within(side: Side, runs: int, cards: int) -> int:
    found = 0
    while runs:
        found |= (runs & -runs) * int(side.melds[lowest_bit(runs)].cards & ~cards == 0)
        runs = without_lowest(runs)
    return found


@inline
def _cards_of(side: Side, runs: int) -> tuple[int, int]:
    """The mask of the cards in some runs, and their number, which is larger if they overlap."""
    cards = length = 0
    for number in members(runs):
        cards |= side.melds[number].cards
        length += side.melds[number].naturals
    return cards, length


@inline
def _starts_through(cards: int, card: int, length: int) -> int:
    """Where the runs of a length begin that lie within a mask and pass through `card`."""
    below = (2 << card) - (1 << max(card - 4 * (length - 1), 0))
    return run_starts(cards, length) & whole_suit(card) & below


@routine
def offer_runs(rules: Options, side: Side, search: PlanSearch, card: int, base: int) -> None:
    """Offer every run through `card`: from the hand if `base` is 0, else from the run in `base`."""
    node = search.node
    reach = node.hand.once | node.run_cards
    longest = 3
    while longest <= rules.canasta_size and _starts_through(reach, card, longest):
        longest += 1
    for length in range(longest - 1, 2, -1):
        for low in members(_starts_through(reach, card, length)):
            whole = span(low, length)
            within = _runs_within(side, node.melds & side.has.runs, whole)
            runs = 0
            while True:
                tabled, tabled_length = _cards_of(side, runs)
                cards = whole & ~tabled
                wanted = runs & base != 0 and runs != base if base else contains(cards, card)
                wanted &= rules.joins_runs or not without_lowest(runs)
                if wanted and bit_count(tabled) == tabled_length and not cards & ~node.hand.once:
                    plan = child(search)
                    take_step(plan, runs)
                    plan.step.is_run, plan.step.cards, plan.step.rank = True, cards, 0
                    remove_naturals(plan.hand, cards)
                    plan.run_cards = _cards_of(side, plan.melds & side.has.runs)[0]
                    plan.canastas += int(length == rules.canasta_size)
                    plan.sambas += int(rules.asks_for_kinds and length == rules.canasta_size)
                    plan.points += points_of(counts_of(cards))
                    plan.tabled += bit_count(cards)
                if runs == within:
                    break
                runs = runs - within & within


@inline
def settle_group(
    plan: Node, groups: int, rank: int, naturals: int, wilds: int, room: int, canastas: int
) -> None:
    take_step(plan, groups)
    step = plan.step
    step.is_run, step.rank, step.naturals, step.wilds = False, rank, naturals, wilds
    plan.hand.ranks -= naturals * flag(rank)
    plan.wilds += wilds
    plan.wild_room += room
    plan.canastas += canastas
    plan.points += naturals * rank_points(rank)
    plan.tabled += naturals


@routine
def _offer_wilds(
    rules: Options,
    side: Side,
    search: PlanSearch,
    group: tuple[int, int, int],
    fewest: int,
    most: int,
    short: int,
) -> None:
    """Offer every number of wilds for a group, which is its melds, its rank and its naturals."""
    (groups, rank, naturals), has, shares = group, side.has, scratch(Shares)
    is_clean, needs_order = not groups & has.with_wilds, not rules.wilds_on_canasta
    for step in range(most + 1 - fewest):
        wilds = most - step if is_clean and short <= 0 else fewest + step  # clean is tried first
        is_join = needs_order and without_lowest(groups) != 0
        if is_join and not find_shares(rules, side, groups, naturals, wilds, shares):
            continue
        plan, finishes = child(search), rank != BLACK_THREE and wilds >= short
        gain = int(finishes) - bit_count(groups & has.finished)
        settle_group(plan, groups, rank, naturals, wilds, wilds, gain)
        if rules.asks_for_kinds:
            stays_clean = is_clean and not wilds
            plan.clean += int(finishes and stays_clean)
            plan.dirty += int(finishes and not stays_clean)
            plan.clean -= bit_count(groups & canastas_of_kind(rules, has, CLEAN_CANASTA))
            plan.dirty -= bit_count(groups & canastas_of_kind(rules, has, DIRTY_CANASTA))


@inline
def _offer_sizes(rules: Options, side: Side, search: PlanSearch, rank: int, groups: int) -> None:
    """Offer every way to make one group of `groups` (none: a new one) and cards from the hand."""
    node = search.node
    tabled = tabled_wilds = canastas = 0
    for number in members(groups):
        meld = side.melds[number]
        tabled += meld.naturals
        tabled_wilds += meld.wilds
        canastas += int(is_canasta(rules, meld))
    if tabled_wilds > rules.max_wilds and bit_count(groups) > 2:
        return  # the groups might not join two at a time
    if canastas and without_lowest(groups) and not rules.wilds_on_canasta:
        return  # such a join neither makes a canasta nor gives room for a wild

    held, spare_wilds = count(node.hand.ranks, rank), search.wilds - node.wilds
    fewest = held - node.discards if search.going_out and not rules.twin_groups else 0
    for naturals in range(max(fewest, max(2 - tabled, 0)), held + 1):
        length = tabled + tabled_wilds + naturals
        room = wild_limit(rules, rank, tabled + naturals) - tabled_wilds
        room = min(min(room, rules.largest_group - length), search.wilds)
        short = rules.canasta_size - length if rank != BLACK_THREE else room + 1
        owed = max(3 - length, 0)
        if rules.plans_every_wild:
            most = 0 if canastas and not rules.wilds_on_canasta else spare_wilds
            _offer_wilds(
                rules, side, search, (groups, rank, naturals), owed, min(room, most), short
            )
            continue
        for wilds in range(owed, min(room, spare_wilds) + 1):
            # A way out hands round its surplus wilds afterwards, so it needs only these two.
            for_canasta = wilds == short and node.canastas < rules.canastas_to_go_out
            if wilds == owed or for_canasta or not search.going_out:
                gain = int(wilds >= short) - canastas
                settle_group(child(search), groups, rank, naturals, wilds, room, gain)


@inline
def may_leave_out(search: PlanSearch, node: Node, rank: int) -> bool:
    """Whether a rank may stay in the hand: any in an opening, and only the discard in a way out."""
    if not search.going_out:
        return True
    is_single = count(node.hand.ranks, rank) == 1
    return is_single and node.discards > 0 and rank_points(rank) <= search.points


@inline
def may_lay_group(rules: Options, side: Side, node: Node, rank: int) -> bool:
    has_group = side.has.groups[rank] != 0 or node.step.rank == rank
    return (rules.twin_groups or not has_group) and (rank != BLACK_THREE or rules.meld_black_threes)


@routine
def offer_groups(rules: Options, side: Side, search: PlanSearch, rank: int) -> None:
    """Offer every way to settle one more group of a rank, and to leave its cards out of any."""
    node = search.node
    others = ~whole_rank(rank)
    node.hand.once &= others
    node.hand.twice &= others
    node.hand.thrice &= others
    groups = side.has.groups[rank] & node.melds
    if groups:
        first = groups & -groups
        rest, joined = groups - first if rules.joins_groups else 0, 0
        while True:
            _offer_sizes(rules, side, search, rank, first | joined)
            if joined == rest:
                return
            joined = joined - rest & rest

    node.unfinished &= others
    if may_leave_out(search, node, rank):
        plan = child(search)
        plan.hand.ranks &= others
        plan.discards = 0
    if may_lay_group(rules, side, node, rank):
        _offer_sizes(rules, side, search, rank, 0)
