"""The plays that a policy can make through its view."""

from simkit.cards import FOUR, NO_CARD
from simkit.engine import faults, melds, plays
from simkit.engine.going_out import cards_to_keep
from simkit.engine.opening import points_to_open
from simkit.engine.pack.cardsets import NATURALS, at_least, ranks_in, wild_count
from simkit.engine.plans import bounds, captures, goals, laying, tabling, wild_melds
from simkit.engine.state import (
    AFTER_TAKE,
    BEFORE_TAKE,
    NO_LIMIT,
    Position,
    copy_for_plays,
    own_side,
    refuse,
)
from simkit.engine.stock import in_lay_down
from simkit.native.bits import contains, rarely
from simkit.native.jit import inline, routine
from simkit.native.records import scratch
from simkit.view.arguments import checked_card, checked_rank
from simkit.view.lowering import Ranks, Sight, position_of, ranks_of


class IllegalPlayError(Exception):
    """Ends a policy's part. The position's fault names the rule."""


@inline
def _playing(view: Sight) -> Position:
    position = position_of(view)
    if position.phase != AFTER_TAKE:
        refuse(position, faults.PLAY_BEFORE_TAKE)
        raise IllegalPlayError
    return position


@inline
def _check(position: Position) -> None:
    if position.fault:
        rarely()
        raise IllegalPlayError


@inline
def _meld_number(number: int) -> int:
    """Keep a wrong -1 from being read as a new meld."""
    return number if number >= 0 else NO_LIMIT


@routine
def _can_go_out(position: Position) -> bool:
    trial = scratch(Position)
    copy_for_plays(trial, position)
    return captures.go_out(trial)


class Goals(Sight):
    """Captures, openings and going out. These search all the possibilities."""

    @inline
    def can_capture(self, max_wilds: int = NO_LIMIT) -> bool:
        """Before the take: whether you can capture, with so many wilds for an opening."""
        position = position_of(self)
        return position.phase == BEFORE_TAKE and captures.can_capture_with(position, max_wilds)

    @inline
    def can_take_top_onto_run(self) -> bool:
        """Before the take: whether you can take the top card alone onto one of your runs."""
        position = position_of(self)
        return position.phase == BEFORE_TAKE and captures.can_take_top_onto_run(position)

    @property
    @inline
    def capturing(self) -> bool:
        """Whether you took the pile, or its top card for a run, and have yet to play that card,
        which is in your hand."""
        return position_of(self).turn.top != NO_CARD

    @property
    @inline
    def captured_card(self) -> int:
        """That top card while you are capturing, and otherwise `NO_CARD`."""
        return position_of(self).turn.top

    @property
    @inline
    def in_lay_down(self) -> bool:
        """Whether this is your turn of the lay-down, which has no discard."""
        return in_lay_down(position_of(self))

    @property
    @inline
    def might_play(self) -> bool:
        """False only if you have no meld, add or join to make: a quick way past most turns."""
        return tabling.might_play(position_of(self))

    @inline
    def open(self, max_wilds: int = NO_LIMIT) -> bool:
        """Complete a capture, or put a top card on its run. Otherwise, if your side has yet to
        open, do so with the fewest wilds unless that is more than `max_wilds`. Says whether you
        may now make other plays."""
        position = _playing(self)
        if position.turn.top != NO_CARD:
            return captures.capture_and_stay(position, NO_LIMIT) or captures.go_out(position)
        if not points_to_open(position):
            return True
        wilds = min(max_wilds, wild_count(position.hand.ranks))
        keep = cards_to_keep(position)
        return goals.might_open(position, wilds) and goals.make_opening(position, keep, wilds)

    @inline
    def can_go_out(self) -> bool:
        """After the take: whether you can go out in this turn."""
        position = _playing(self)
        return (self.capturing or goals.might_go_out(position)) and _can_go_out(position)

    @inline
    def go_out(self) -> bool:
        """Go out if you can, with any capture and opening that it takes, and say so."""
        return captures.go_out(_playing(self))


class Tabling(Sight):
    """Tabling, once `open()` is true. These do what they can, and always leave you two cards."""

    @property
    @inline
    def spare_cards(self) -> int:
        """How many cards you can table without going out."""
        return tabling.spare_cards(position_of(self))

    @property
    @inline
    def playable_ranks(self) -> Ranks:
        """The ranks that you could add to a group, or lay as three naturals."""
        position = position_of(self)
        ranks = position.hand.ranks & NATURALS
        return ranks_of(at_least(ranks, 3) | ranks_in(ranks) & own_side(position).has.open_ranks)

    @inline
    def table_rank(self, rank: int, most: int = NO_LIMIT) -> None:
        """Table up to `most` naturals of a rank, on its groups first and then as new ones."""
        position = _playing(self)
        if checked_rank(rank) >= FOUR and most > 0:
            tabling.table_rank(position, rank, most)
            _check(position_of(self))

    @inline
    def extend_run(self, card: int) -> bool:
        """Add a card to the longest run that it fits, if there is one, and say so."""
        position = _playing(self)
        fits = contains(own_side(position).has.run_ends & position.hand.once, checked_card(card))
        return fits and self.spare_cards > 0 and tabling.extend_run_with(position, card)

    @inline
    def extend_runs(self) -> None:
        """Add every card that fits a run."""
        tabling.extend_runs(_playing(self))
        _check(position_of(self))

    @inline
    def lay_runs(self, least: int = 3) -> None:
        """Lay every run of `least` cards or more."""
        position = _playing(self)
        tabling.lay_runs(position, min(max(least, 3), position.rules.canasta_size))
        _check(position)

    @inline
    def lay_wilds(self, least: int = 3) -> None:
        """Put your wilds on your wild meld, or lay one if you hold `least` wilds or more."""
        position = _playing(self)
        if position.rules.wild_melds:
            wild_melds.build_wild_meld(position, least, tabling.spare_cards(position))
            _check(position)

    @inline
    def table_for_kinds(self) -> None:
        """Table what helps towards the kinds of canasta that your side lacks for going out."""
        position = _playing(self)
        if position.rules.asks_for_kinds:
            tabling.table_for_kinds(position)
            _check(position)

    @inline
    def wilds_to_spare(self, meld: int = -1) -> int:
        """How many of your wilds could go on a group, or on a new one, with no harm to the kinds
        of canasta that going out needs. The helpers here spend no others."""
        position = position_of(self)
        side = own_side(position)
        kept = tabling.kept_clean(position.rules, side)
        is_kept = kept != 0 and melds.is_meld(side, meld) and contains(kept, meld)
        return 0 if is_kept else tabling.wilds_for_groups(position)

    @inline
    def join_melds(self) -> None:
        """Join unfinished melds wherever the rules allow."""
        tabling.join_melds(_playing(self))
        _check(position_of(self))

    @inline
    def finish_canastas(self, max_wilds: int = NO_LIMIT) -> None:
        """Complete canastas with wilds, the nearest first, and with `max_wilds` at most on each."""
        position = _playing(self)
        near = bounds.canasta_ranks(position.rules, own_side(position).has.unfinished)
        if near and wild_count(position.hand.ranks):
            tabling.finish_canastas(position, max_wilds, tabling.spare_cards(position))
            _check(position)

    @inline
    def table_everything(self, soil_canastas: bool = False) -> None:
        """Table all that can be tabled, but put no wild on a clean canasta unless told to."""
        position = _playing(self)
        if tabling.can_table_any(position):
            tabling.table_everything(position, soil_canastas)
            _check(position)


class Plays(Sight):
    """Single plays. An illegal one, or a turn that can't be ended, stops the run."""

    @inline
    def lay_group(self, rank: int, naturals: int, wilds: int = 0) -> None:
        """Lay a new group, of jokers before twos and of the suits that runs would miss least."""
        laying.play_group(_playing(self), melds.NEW_MELD, checked_rank(rank), naturals, wilds)
        _check(position_of(self))

    @inline
    def add_to_group(self, meld: int, naturals: int, wilds: int = 0) -> None:
        """Add cards, chosen in the same way, to one of your groups or wild melds."""
        position = _playing(self)
        side = own_side(position)
        rank = side.melds[meld].rank if melds.is_meld(side, meld) else 0
        laying.play_group(position, _meld_number(meld), rank, naturals * int(rank > 0), wilds)
        _check(position)

    @inline
    def pick(self, card: int) -> None:
        """Take a card from your hand for the next `lay()` or `add()`."""
        plays.pick(_playing(self), checked_card(card))
        _check(position_of(self))

    @inline
    def lay(self) -> None:
        """Lay the picked cards as a new meld."""
        plays.put_down(_playing(self), melds.NEW_MELD)
        _check(position_of(self))

    @inline
    def add(self, meld: int) -> None:
        """Add the picked cards to one of your melds."""
        plays.put_down(_playing(self), _meld_number(meld))
        _check(position_of(self))

    @inline
    def join(self, source: int, target: int) -> None:
        """Move one of your melds into another."""
        plays.join(_playing(self), source, target)
        _check(position_of(self))

    @inline
    def can_join(self, source: int, target: int) -> bool:
        """Whether that would be legal."""
        position = position_of(self)
        side = own_side(position)
        if source == target or not (melds.is_meld(side, source) and melds.is_meld(side, target)):
            return False
        return not melds.join_fault(position.rules, side.melds[source], side.melds[target])

    @inline
    def wild_room(self, meld: int) -> int:
        """How many more wilds one of your melds can take."""
        position = position_of(self)
        side = own_side(position)
        if not melds.is_meld(side, meld) or melds.is_run(side, meld):
            return 0
        return tabling.wild_room(position.rules, side.melds[meld])

    @inline
    def wild_limit(self, naturals: int) -> int:
        """The most wilds that a group of so many naturals may hold."""
        return melds.wild_limit(position_of(self).rules, FOUR, naturals)

    @inline
    def can_start_group(self, rank: int) -> bool:
        """Whether the rules let your side have another group of a rank."""
        position = position_of(self)
        return melds.may_start_group(position.rules, own_side(position), checked_rank(rank))
