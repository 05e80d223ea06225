"""The records of a depth-first search over the melds that a turn could end with."""

from typing import Annotated

from simkit.engine.pack.cardsets import Cards, total
from simkit.engine.pack.rng import branch
from simkit.native.jit import inline, routine
from simkit.native.records import Array, Int8, Record, clear, copy

MAX_NODES = 50_000  # a search gives up here, so that no house rule can stall a run
MAX_WAITING = 400
MAX_STEPS = 128
MEMO = 4096
MEMO_FROM = 64  # most searches are over sooner than the memo could be cleared


class Step(Record):
    """One meld as the turn will leave it."""

    melds: int  # the side's melds that it is built on
    cards: int  # a run's cards from the hand
    is_run: bool
    rank: Int8  # a group's, or 0
    naturals: Int8  # a group's, from the hand
    wilds: Int8


class Node(Record):
    """A plan so far, and the cards and melds that it has yet to settle."""

    hand: Cards  # no wilds. The masks hold only the cards that runs may still take
    melds: int
    run_cards: int
    unfinished: int
    wilds: int  # how many the plan needs
    wild_room: int  # how many it could hold
    canastas: int
    points: int  # of its naturals
    tabled: int  # its naturals
    discards: int  # whether one card may still be left over
    run_rank: int  # if not 0, only plans that put a card of this rank in a run follow
    steps: int
    clean: Int8  # its canastas by kind, where going out asks for kinds
    dirty: Int8
    sambas: Int8
    stepped: bool  # whether `step` is new in this node
    step: Step  # the latest


class PlanSearch(Record):
    going_out: bool  # otherwise the goal is an opening
    jokers: int
    wilds: int  # how many may be used
    points: int  # an opening needs these; a way out may discard a card worth these
    most_cards: int  # that an opening may table
    visited: int
    waiting: int
    node: Node
    path: Annotated[Array[Step], MAX_STEPS]
    stack: Annotated[Array[Node], MAX_WAITING + 1]
    memo: Annotated[Array[int], MEMO]  # a node's hash, with its points in the low bits
    remembers: bool


@routine
def was_tried(search: PlanSearch) -> bool:
    """Whether the same cards were left to settle before, by a plan with as many points."""
    if not search.remembers:
        search.remembers = True
        clear(search.memo)
    node, hand = search.node, search.node.hand
    if search.going_out:
        points, rest = (
            0,
            node.canastas << 8 | min(node.wild_room, search.wilds) << 1 | node.discards,
        )
        rest |= (node.clean << 12 | node.dirty << 6 | node.sambas) << 16
    else:
        points = node.points
        rest = max(node.tabled + total(hand.ranks) + search.wilds - search.most_cards, 0)
    key = branch(node.melds, rest << 16 | node.wilds << 8 | node.run_rank << 4 | node.step.rank)
    key = branch(branch(branch(branch(key, hand.once), hand.twice), hand.thrice), hand.ranks)
    slot = key & MEMO - 1
    if search.memo[slot] >> 12 == key >> 12 and search.memo[slot] & MEMO - 1 >= points:
        return True
    search.memo[slot] = key - slot + points
    return False


@inline
def child(search: PlanSearch) -> Node:
    """A copy of the current node, which will be visited before all that wait."""
    node = search.stack[search.waiting]
    search.waiting = min(search.waiting + 1, MAX_WAITING)
    copy(node, search.node)
    node.stepped = False
    node.run_rank = 0
    return node


@inline
def take_step(node: Node, melds: int) -> None:
    node.stepped = True
    node.steps += 1
    node.step.melds = melds
    node.melds &= ~melds
