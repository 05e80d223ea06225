"""The state of a deal. A `Position` is what the seat to move may know; a `Table` adds the rest."""

from typing import TYPE_CHECKING, Annotated

from simkit.cards import CAPTURE_WAYS, ENDS, TAKES
from simkit.engine.cards_and_sides import other_side, side_of
from simkit.engine.pack.card_counts import CardCounts
from simkit.engine.pack.cardsets import Cards, Stack
from simkit.engine.pack.rng import Stream
from simkit.native.bits import rarely
from simkit.native.jit import inline, routine
from simkit.native.records import Array, Int8, Int16, Record, copy, copy_until
from simkit.rules.ruleset import OPTIONS, Rules

MAX_SEATS = 6
MAX_MELDS = 56  # every meld that is laid uses up three cards
MAX_MOVES = 672  # every card added alone, and every meld joined
HISTORY = 512  # only a long stall has more turns
NO_LIMIT = 999

NO_UPCARD, ANY_UPCARD, COVERED_UPCARD = map(
    OPTIONS["upcard"].choices.index, ("none", "any", "covered")
)
TURN_PILE, SHUFFLE_PILE, SINGLE_DRAWS, CAPTURES = map(
    OPTIONS["stock_end"].choices.index, ("turn_pile", "shuffle_pile", "single_draws", "captures")
)
STOCK, PILE, TOP, NONE = map(TAKES.index, ("stock", "pile", "top", "none"))
WENT_OUT, STOCK_ENDED, STALLED = map(ENDS.index, ("out", "stock", "stalled"))
BY_PAIR, BY_RUN, BY_WILD, BY_ADD = map(CAPTURE_WAYS.index, ("pair", "run", "wild", "add"))

BEFORE_TAKE, AFTER_TAKE, OVER = range(3)

# A turn's moves are its cards, each play's followed by one of these and its meld numbers.
MELD, ADD, JOIN = -1, -2, -3


PLAIN_OPTIONS = {"players": int} | {
    name: kind for kind in (int, bool) for name, option in OPTIONS.items() if option.kind is kind
}
"""The numbers and switches of `Rules`, which compiled code reads under the same names."""

if TYPE_CHECKING:
    PlainOptions = Rules
else:
    PlainOptions = object


class DerivedOptions:
    """What `game_of` works out from the rules, and the plain options that compiled code sets."""

    players: int
    target: int
    lay_down: bool
    joins_groups: bool  # wild melds are groups here
    joins_runs: bool
    pair_takes_wild: bool  # whether two naturals and a wild are a meld
    asks_for_kinds: bool  # whether going out needs canastas of certain kinds
    plans_every_wild: bool  # whether a way out may fail if its spare wilds are handed round last
    upcard: int
    stock_end: int
    largest_group: int
    naturals_for_any_wilds: int


class Options(  # type: ignore[metaclass, misc]
    Record, DerivedOptions, PlainOptions, fields=PLAIN_OPTIONS | DerivedOptions.__annotations__
):
    """The rules as compiled code reads them."""


class Meld(Record):
    cards: int  # the mask of its naturals
    rank: Int8  # a run's lowest, or `WILD_RANK`
    naturals: Int16
    wilds: Int16
    joins: Int8


class Holdings(Record):
    """A side's melds in brief. Sets of melds have a bit for each meld's number."""

    laid: int
    live: int  # the melds that were not joined away
    open: int  # those that can take another card
    runs: int
    finished: int  # canastas and sambas
    with_wilds: int  # those with a wild
    open_ranks: int  # flags of the ranks with an open group
    unfinished: int  # counts of the naturals in groups that are not yet canastas
    run_cards: int  # the mask of the cards in open runs
    run_ends: int  # the mask of the cards that would extend one
    canastas: int
    points: int
    red_threes: int
    captures: int
    captured_points: int
    total: int
    minimum: int
    opened_turn: int  # -1 until it opens
    groups: Annotated[Array[int], 15]  # by rank, with the wild melds at `WILD_RANK`


class Side(Record):
    has: Holdings
    melds: Annotated[Array[Meld], MAX_MELDS]


class Seat(Record):
    """What everybody knows of a seat."""

    known: CardCounts  # seen going into the hand, and not seen leaving
    hand_size: Int16
    has_played: bool
    thrown: Annotated[Array[Int16], 15]  # by rank


class TurnState(Record):
    """The turn in progress."""

    take: Int8
    top: Int8  # a top card that was captured or taken for a run, until the first play
    buried: bool  # whether captured cards wait in the pile
    opening: bool  # whether the side had not opened before this turn
    first_new_meld: Int16
    plays: Int16
    touched: int  # the melds that were played on
    picked: int  # the mask of the cards picked for the next play
    picked_naturals: Int16
    picked_wilds: Int16
    picked_points: Int16
    moves: Int16


class PastTurn(Record):
    seat: Int8
    take: Int8
    discard: Int8
    tabled: bool


class Capture(Record):
    size: Int16
    side: Int8
    by: Int8


class Odds(Record):
    """A memo for counting cards. See `view.odds`."""

    key: int
    all_absent: Annotated[Array[float], 48]


class Evidence(Record):
    """What a seat's play has shown of its hand. See `inference.evidence`."""

    key: int  # of the moment at which they were read, where they are a memo
    thrown: int  # a grade for each rank
    refused: int
    passed_cards: int  # the mask of the cards that it has lately thrown or refused
    known_ranks: int
    known_cards: int
    groups: int  # flags of the ranks with an open group on its side
    is_stale: bool  # whether its side has tabled since its last turn
    moved: int  # a grade of the turns that it has had
    opening: int  # 0 once its side has opened, or else a grade of the minimum
    secret: int  # cards that were not seen going in


class Position(Record):
    """What every turn touches comes first, where an instruction reaches it in fewer bytes."""

    seat: int
    phase: int
    fault: int
    hand: Cards
    turn: TurnState
    rules: Options
    turns: int
    stock_size: int
    pile_ranks: int
    renewed: bool
    lay_down_turns: int
    idle_turns: int
    end: int
    lacking: int  # after the fault `NOT_IN_HAND`: the card
    concealed: bool
    recording: bool  # whether `moves` is kept
    capture: Capture  # the latest
    pile: Stack
    hidden: CardCounts  # the cards whose place is not public
    sides: Annotated[Array[Side], 2]
    seats: Annotated[Array[Seat], MAX_SEATS]
    streams: Annotated[Array[Stream], MAX_SEATS]
    turned: Stack  # the pile as it lay once it was turned over, before any shuffle
    odds: Odds
    built_ins: int  # while a user's part runs: the address of the built-in parts that it may ask
    opponent_model: int  # while a part that reads hands runs: the address of its `OpponentModel`
    evidence: Evidence  # of the next seat
    last_moves: int  # how many of `moves` the last turn left there
    moves: Annotated[Array[Int8], MAX_MOVES]
    history: Annotated[Array[PastTurn], HISTORY]


class Table(Record):
    position: Position
    hands: Annotated[Array[Cards], MAX_SEATS]  # the moving seat's is `position.hand`
    stock: Stack
    unshuffled: int  # cards at the bottom of the stock that are shuffled only if play gets there
    shuffler: Stream
    scripted: bool  # whether a shuffled pile must come out as `reshuffled`
    reshuffled: Stack
    captures: Annotated[Array[Capture], 168]
    halted: bool


@inline
def own_side(position: Position) -> Side:
    return position.sides[side_of(position.seat)]


@inline
def their_side(position: Position) -> Side:
    return position.sides[other_side(position.seat)]


@inline
def past_turn(position: Position, turn: int) -> PastTurn:
    """One of the last `HISTORY` turns, by its number."""
    return position.history[turn & HISTORY - 1]


@inline
def own_stream(position: Position) -> Stream:
    return position.streams[position.seat]


@routine
def copy_for_plays(target: Position, source: Position) -> None:
    """Copy as much of a position as the mover's plays read or change."""
    copy_until(target, source, "sides")
    copy(target.seats[source.seat], source.seats[source.seat])
    to, side = own_side(target), own_side(source)
    copy(to.has, side.has)
    for number in range(side.has.laid):
        copy(to.melds[number], side.melds[number])
    for place in range(source.turn.moves):
        target.moves[place] = source.moves[place]


@inline
def refuse(position: Position, fault: int) -> bool:
    """Note the first rule that is broken. Always false, so that checks can return it."""
    rarely()
    if not position.fault:
        position.fault = fault
    return False


class Game(Record):
    """All that is the same in every deal."""

    rules: Options
    pack: Stack
    cards: CardCounts
    opening_limits: int
    opening_from: Annotated[Array[int], 7]
    opening_points: Annotated[Array[int], 8]


@inline
def seat_after(position: Position, seat: int) -> int:
    return 0 if seat + 1 == position.rules.players else seat + 1


@inline
def end_deal(position: Position, end: int) -> None:
    position.phase = OVER
    position.end = end
