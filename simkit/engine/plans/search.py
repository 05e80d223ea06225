"""An exhaustive search for an opening or a way out, and the playing of what it finds.

It settles one rank at a time: first which of its cards go into runs, then how the rest go
into groups. `advance` stops at each plan that reaches the goal, and can be called again.
"""

from simkit.cards import JOKER
from simkit.engine.melds import (
    CLEAN_CANASTA,
    DIRTY_CANASTA,
    NEW_MELD,
    SAMBA,
    canastas_of_kind,
    wild_melds_of,
)
from simkit.engine.pack.cardsets import BLACK_THREES, NATURALS, count, whole_rank, wild_count
from simkit.engine.plans.bounds import most_points, reaches_canastas, run_material, stranded
from simkit.engine.plans.branches import join_with_wilds, offer_groups, offer_runs
from simkit.engine.plans.laying import build_group, play_cards
from simkit.engine.plans.nodes import MAX_NODES, MEMO_FROM, Node, PlanSearch, child, was_tried
from simkit.engine.plans.order import is_done, next_rank
from simkit.engine.plays import join
from simkit.engine.state import Options, Position, Side, own_side
from simkit.native.bit_sets import members
from simkit.native.bits import bit_count, lowest_bit, without_lowest
from simkit.native.jit import inline, routine
from simkit.native.records import clear, copy


@inline
def root(position: Position, node: Node, black_threes: bool) -> None:
    has, hand = own_side(position).has, position.hand
    clear(node)
    node.hand.ranks = hand.ranks & (NATURALS | BLACK_THREES * int(black_threes))
    node.hand.once = hand.once & NATURALS
    node.hand.twice = hand.twice & NATURALS
    node.hand.thrice = hand.thrice & NATURALS
    node.melds, node.run_cards, node.unfinished = has.open, has.run_cards, has.unfinished
    node.canastas = has.canastas
    node.discards = 1
    rules = position.rules
    node.melds &= ~wild_melds_of(rules, has)  # they are settled before a search begins
    if rules.asks_for_kinds:
        node.clean = bit_count(canastas_of_kind(rules, has, CLEAN_CANASTA))
        node.dirty = bit_count(canastas_of_kind(rules, has, DIRTY_CANASTA))
        node.sambas = bit_count(canastas_of_kind(rules, has, SAMBA))


@inline
def begin(position: Position, search: PlanSearch, going_out: bool, black_threes: bool) -> None:
    """Set a search at its root. The caller then sets `points`, and for an opening `most_cards`."""
    search.going_out = going_out
    search.jokers = count(position.hand.ranks, JOKER)
    search.wilds = wild_count(position.hand.ranks)
    search.visited = 0
    search.remembers = False
    search.waiting = 1
    root(position, search.stack[0], black_threes)


@inline
def _is_hopeless(rules: Options, side: Side, search: PlanSearch) -> bool:
    node = search.node
    if not search.going_out:
        if node.tabled + node.wilds > search.most_cards:
            return True
        return most_points(rules, side, node, search.jokers, search.wilds) < search.points
    wilds = search.wilds - node.wilds
    if stranded(rules, side, node.hand, node.run_cards, wilds) > node.discards:
        return True
    return not reaches_canastas(rules, side, node, wilds)


@inline
def _branch(rules: Options, side: Side, search: PlanSearch) -> None:
    node = search.node
    material = run_material(rules, node.hand.once, node.run_cards)
    if node.run_rank:
        cards = material & whole_rank(node.run_rank)
        while cards:
            card = cards & -cards
            offer_runs(rules, side, search, lowest_bit(card), 0)
            node.hand.once &= ~card
            node.hand.twice &= ~card
            node.hand.thrice &= ~card
            cards -= card
        return
    rank = next_rank(rules, side, search, node)
    if rank:
        if material & whole_rank(rank):
            child(search).run_rank = rank
        offer_groups(rules, side, search, rank)
    elif node.melds and search.going_out:
        # Runs that the hand has nothing for may still be joined into a samba.
        run = node.melds & -node.melds
        child(search).melds -= run
        offer_runs(rules, side, search, lowest_bit(side.melds[lowest_bit(run)].cards), run)


@routine
def advance(position: Position, search: PlanSearch) -> bool:
    """Find the next plan: `search.path`, as far as `search.node.steps`."""
    rules, side, node = position.rules, own_side(position), search.node
    while search.waiting and search.visited < MAX_NODES:
        search.waiting -= 1
        search.visited += 1
        copy(node, search.stack[search.waiting])
        if node.stepped:
            copy(search.path[node.steps - 1], node.step)
        if _is_hopeless(rules, side, search):
            continue
        if is_done(rules, search, node):
            return True
        if search.visited < MEMO_FROM or not was_tried(search):
            _branch(rules, side, search)
    return False


@inline
def play_run(position: Position, runs: int, cards: int) -> None:
    """Make one run of some runs and cards, from the bottom up, joining each as it is reached."""
    side = own_side(position)
    target = NEW_MELD
    while runs:
        lowest = lowest_bit(runs)
        for number in members(runs):
            if side.melds[number].rank < side.melds[lowest].rank:
                lowest = number
        runs &= ~(1 << lowest)
        if target == NEW_MELD:
            target = lowest
            continue
        gap = cards & (1 << lowest_bit(side.melds[lowest].cards)) - 1
        if gap:
            play_cards(position, target, gap)
        cards -= gap
        join(position, lowest, target)
    if cards:
        play_cards(position, target, cards)


@inline
def carry_out(position: Position, search: PlanSearch) -> None:
    """Make the plays of the plan that was found. Runs go first, since they need certain suits."""
    for place in range(search.node.steps if search.visited else 0):  # else it went straight
        if search.path[place].is_run:
            play_run(position, search.path[place].melds, search.path[place].cards)
    for place in range(search.node.steps):
        step = search.path[place]
        if step.is_run:
            continue
        if not step.melds:
            build_group(position, NEW_MELD, step.rank, step.naturals, step.wilds)
            continue
        if not position.rules.wilds_on_canasta:
            join_with_wilds(position, step.melds, step.naturals, step.wilds)
            continue
        target, others = lowest_bit(step.melds), without_lowest(step.melds)
        if step.naturals:
            build_group(position, target, step.rank, step.naturals, 0)
        for number in members(others):
            join(position, number, target)
        if step.wilds:
            build_group(position, target, step.rank, 0, step.wilds)
