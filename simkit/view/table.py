"""What everybody knows of the table: the rules, the seats, the melds and the turns so far."""

from simkit.cards import NO_CARD
from simkit.engine.going_out import canastas_lacking, kind_lacking
from simkit.engine.melds import canastas_of_kind, is_meld, is_run, length_of
from simkit.engine.pack.cardsets import count, flag, neighbours
from simkit.engine.pack.rng import below, fraction
from simkit.engine.scoring import Score, score_table
from simkit.engine.state import (
    HISTORY,
    PLAIN_OPTIONS,
    Meld,
    PastTurn,
    PlainOptions,
    Position,
    own_stream,
    past_turn,
    seat_after,
)
from simkit.native.bits import bit_at, bit_count, lowest_bit
from simkit.native.jit import inline
from simkit.native.records import scratch
from simkit.view.arguments import checked_card, checked_kind, checked_rank, side_for, side_number
from simkit.view.lowering import Field, Handle, Numbers, Sight, Subview, numbers_of, position_of


class RulesInForce(Handle, PlainOptions, name="View.rules"):  # type: ignore[misc]
    """Every option that is a number or a switch, and these."""

    largest_group = Field[int]("largest_group")
    lay_down = Field[bool]("lay_down")
    joins_groups = Field[bool]("joins_groups")
    joins_runs = Field[bool]("joins_runs")


for _name in PLAIN_OPTIONS:
    setattr(RulesInForce, _name, Field(_name))


@inline
def _meld(position: Position, side: int, number: int) -> Meld:
    if not is_meld(side_for(position, side), number):
        raise IndexError("the side has no meld with that number")
    return side_for(position, side).melds[number]


@inline
def _past(position: Position, turns_ago: int) -> PastTurn:
    if not 1 <= turns_ago <= min(position.turns, HISTORY):
        raise IndexError("no such turn: they go back from 1 to view.turn, and 512 at most")
    return past_turn(position, position.turns - turns_ago)


class Seats(Sight):
    """The game and its history"""

    rules = Subview[RulesInForce](RulesInForce)  # type: ignore[arg-type]

    @property
    @inline
    def seat(self) -> int:
        """Your seat."""
        return position_of(self).seat

    @property
    @inline
    def next_seat(self) -> int:
        """The seat that plays after you."""
        position = position_of(self)
        return seat_after(position, position.seat)

    @property
    @inline
    def turn(self) -> int:
        """How many turns have been played in this deal."""
        return position_of(self).turns

    @property
    @inline
    def idle_turns(self) -> int:
        """How many turns in a row have taken the top card and made no play."""
        return position_of(self).idle_turns

    @inline
    def past_seat(self, turns_ago: int) -> int:
        """Who played a turn. 1 is the last turn."""
        return _past(position_of(self), turns_ago).seat

    @inline
    def past_take(self, turns_ago: int) -> int:
        """What was taken in it: `STOCK`, `PILE`, `TOP` or `NONE`."""
        return _past(position_of(self), turns_ago).take

    @inline
    def past_tabled(self, turns_ago: int) -> bool:
        """Whether any play was made in it."""
        return _past(position_of(self), turns_ago).tabled

    @inline
    def past_discard(self, turns_ago: int) -> int:
        """What was discarded in it, or `NO_CARD`."""
        return _past(position_of(self), turns_ago).discard

    @inline
    def random(self) -> float:
        """A number from 0 up to 1, from your seat's own seeded stream."""
        return fraction(own_stream(position_of(self)))

    @inline
    def random_below(self, limit: int) -> int:
        """A whole number from 0 to `limit` - 1, from the same stream."""
        if limit < 1:
            raise ValueError("the limit must be 1 or more")
        return below(own_stream(position_of(self)), limit)


class Sides(Sight):
    """The sides, `US` and `THEM`. A meld is *open* while it can take another card."""

    @inline
    def total(self, side: int) -> int:
        """A side's total before this deal."""
        return side_for(position_of(self), side).has.total

    @inline
    def table_score(self, side: int) -> int:
        """What it would score if the deal ended now, leaving its hands aside."""
        position, parts = position_of(self), scratch(Score)
        score_table(position, side_number(position, side), parts)
        return parts.score

    @inline
    def opened(self, side: int) -> bool:
        """Whether it has made a play."""
        return side_for(position_of(self), side).has.laid > 0

    @inline
    def minimum(self, side: int) -> int:
        """Its opening minimum."""
        return side_for(position_of(self), side).has.minimum

    @inline
    def canastas(self, side: int) -> int:
        """Its canastas, sambas and wild canastas included."""
        return side_for(position_of(self), side).has.canastas

    @inline
    def canastas_of(self, side: int, kind: int) -> int:
        """Those of one kind: `CLEAN_CANASTA`, `DIRTY_CANASTA`, `SAMBA` or `WILD_CANASTA`."""
        position = position_of(self)
        has = side_for(position, side).has
        return bit_count(canastas_of_kind(position.rules, has, checked_kind(kind)))

    @inline
    def lacks(self, side: int, kind: int) -> int:
        """How many more canastas of that kind it needs before it may go out."""
        position, kind = position_of(self), checked_kind(kind)
        has = side_for(position, side).has
        return kind_lacking(position.rules, has, kind) if position.rules.asks_for_kinds else 0

    @inline
    def canastas_lacking(self, side: int) -> int:
        """How many more it needs in all. With 0 it may go out."""
        position = position_of(self)
        return canastas_lacking(position.rules, side_for(position, side).has)

    @inline
    def red_threes(self, side: int) -> int:
        """Its red threes."""
        return side_for(position_of(self), side).has.red_threes

    @inline
    def has_group(self, side: int, rank: int) -> bool:
        """Whether it has an open group of a rank. `TWO` stands for a wild meld."""
        return side_for(position_of(self), side).has.open_ranks & flag(checked_rank(rank)) != 0

    @inline
    def tabled(self, side: int, rank: int) -> int:
        """How many naturals of a rank are in its groups that are not yet canastas."""
        return count(side_for(position_of(self), side).has.unfinished, checked_rank(rank))

    @inline
    def run_gap(self, side: int, card: int) -> int:
        """How many cards are missing between a card and the nearest of its open runs: 0 if the
        card extends one, 1, 2, or 3 for any more."""
        has = side_for(position_of(self), side).has
        one_off = neighbours(has.run_ends) & ~has.run_cards
        two_off = neighbours(one_off) & ~has.run_cards
        within = bit_at(has.run_ends, checked_card(card))
        gap = 3 - within
        within |= bit_at(one_off, card)
        return gap - within - (within | bit_at(two_off, card))

    @inline
    def melds(self, side: int) -> Numbers:
        """The numbers of its melds."""
        return numbers_of(side_for(position_of(self), side).has.live)

    @inline
    def open_groups(self, side: int, rank: int) -> Numbers:
        """The numbers of its open groups of a rank."""
        has = side_for(position_of(self), side).has
        return numbers_of(has.groups[checked_rank(rank)] & has.open)

    @inline
    def open_runs(self, side: int) -> Numbers:
        """The numbers of its open runs."""
        has = side_for(position_of(self), side).has
        return numbers_of(has.runs & has.open)

    @inline
    def meld_length(self, side: int, meld: int) -> int:
        """How many cards a meld has."""
        return length_of(_meld(position_of(self), side, meld))

    @inline
    def meld_wilds(self, side: int, meld: int) -> int:
        """How many of them are wild."""
        return _meld(position_of(self), side, meld).wilds

    @inline
    def meld_rank(self, side: int, meld: int) -> int:
        """A group's rank, a run's lowest, or `TWO` for a wild meld."""
        return _meld(position_of(self), side, meld).rank

    @inline
    def run_start(self, side: int, meld: int) -> int:
        """A run's lowest card, or `NO_CARD` for a group. The card above a card is `card + 4`."""
        position = position_of(self)
        cards = _meld(position, side, meld).cards
        return lowest_bit(cards) if is_run(side_for(position, side), meld) else NO_CARD
