"""The words by which turns are sorted: the stage of the deal, and the kind of a discard."""

from simkit.cards import BLACK_THREE, NO_CARD
from simkit.engine.cards_and_sides import is_wild, rank_of, side_of
from simkit.engine.pack.cardsets import count, in_runs
from simkit.engine.state import Position, Table, past_turn
from simkit.native.bits import contains
from simkit.native.jit import inline

STAGES = ("early", "middle", "late", "stock spent")
SPENT = STAGES.index("stock spent")
EARLY_ROUNDS, MIDDLE_ROUNDS = 3, 7

DISCARD_KINDS = (
    "wild",
    "black three",
    "from a pair",
    "run card",
    "thrown rank",
    "single",
    "nothing",
)
WILD, STOPPER, FROM_PAIR, RUN_CARD, THROWN_RANK, SINGLE, NOTHING = map(
    DISCARD_KINDS.index,
    ("wild", "black three", "from a pair", "run card", "thrown rank", "single", "nothing"),
)


@inline
def stage_of(position: Position) -> int:
    if position.renewed or not position.stock_size:
        return SPENT
    rounds = position.turns // position.rules.players
    return int(rounds >= EARLY_ROUNDS) + int(rounds >= MIDDLE_ROUNDS)


@inline
def last_discard_kind(table: Table) -> int:
    """The first of the `DISCARD_KINDS` that fits the card thrown in the turn just played."""
    position = table.position
    past = past_turn(position, position.turns - 1)
    card, hand = past.discard, table.hands[past.seat]
    if card == NO_CARD:
        return NOTHING
    rank = rank_of(card)
    if is_wild(card) or rank == BLACK_THREE:
        return STOPPER if rank == BLACK_THREE else WILD
    if count(hand.ranks, rank):
        return FROM_PAIR
    run_cards = position.sides[side_of(past.seat)].has.run_cards
    if position.rules.runs and contains(in_runs(hand.once | run_cards | 1 << card), card):
        return RUN_CARD
    thrown = 0
    for seat in range(position.rules.players):
        thrown += position.seats[seat].thrown[rank]
    return THROWN_RANK if thrown > 1 else SINGLE
