"""A log turn by turn, as it was given: no card or suit that was made up for it shows."""

from collections.abc import Iterator
from dataclasses import dataclass

from msgspec.structs import replace

from simkit.cards import TAKES, rank_of, side_of
from simkit.engine.convert import cards_of, fill, listed
from simkit.engine.pack.card_counts import enter, strike
from simkit.engine.scoring import final_score
from simkit.engine.state import HISTORY, OVER, Position, Table
from simkit.engine.turn import make_take
from simkit.engine.worlds import FORGOTTEN
from simkit.notation.cards import UNKNOWN, as_given
from simkit.notation.logs.seat_logs import tables_seen
from simkit.notation.melds import NO_MELDS, BothMelds, after_turn
from simkit.notation.model import UPCARD, DealLog, StandIns, Turn
from simkit.notation.moves import drawn_from
from simkit.notation.telling import YOU, story


@dataclass(frozen=True)
class Scene:
    """A deal before one of its turns, or after the last. Only `table` holds made-up cards."""

    log: DealLog
    table: Table
    melds: BothMelds
    stand_ins: StandIns
    """Those of the hand include what the turn draws."""

    @property
    def number(self) -> int:
        return self.table.position.turns

    @property
    def is_over(self) -> bool:
        return self.table.position.phase == OVER

    @property
    def scores(self) -> tuple[int, int] | None:
        """The sides' scores, if the deal is over. A seat's log has only those that it gives."""
        if not self.is_over:
            return None
        if self.log.seat is not None:
            return self.log.scores
        return final_score(self.table, 0), final_score(self.table, 1)

    @property
    def turn(self) -> Turn:
        """The turn to come, as the log has it."""
        return self.log.turns[self.number]

    @property
    def given(self) -> Turn:
        """The turn to come, as it was given."""
        turn = self.turn.as_given()
        return replace(turn, discard=UNKNOWN) if self.number in self.log.forgotten else turn

    @property
    def drawn(self) -> tuple[int, ...]:
        """The cards that the turn draws. Of a draw that was not seen, only red threes are true."""
        cards = drawn_from(self.table) if self.turn.take == "stock" else ()
        return as_given(cards, self.turn.suitless if self.turn.drew else self.stand_ins.hand)

    @property
    def pile(self) -> tuple[int, ...]:
        return as_given(listed(self.known().pile), self.stand_ins.pile)

    def hand(self, seat: int) -> tuple[int, ...]:
        return as_given(cards_of(self.table.hands[seat]), self.stand_ins.hand)

    def known(self, after_take: bool = False) -> Position:
        """What the mover knows, before the turn's take or after it."""
        table = self.table.copied()
        if after_take:
            make_take(table, TAKES.index(self.turn.take))
        position, pile = table.position, listed(table.position.pile)
        for seat, place, card in _whereabouts(self.log, position.turns):
            if seat is None and not position.renewed and pile[place : place + 1] == [card]:
                pile[place] = FORGOTTEN
                position.pile_ranks -= 1 << 4 * rank_of(card)
                enter(position.hidden, card)
            elif seat not in (None, self.log.seat) and position.seats[seat].known.copies[card]:
                strike(position.seats[seat].known, card)
                enter(position.hidden, card)
        fill(position.pile, pile)
        for turn in self.log.forgotten:
            if 0 <= turn < min(position.turns, HISTORY):
                position.history[turn].discard = FORGOTTEN
        return position

    def told(self, shows_draw: bool = True, mover: str = "") -> str:
        """The turn to come as a story, whose verbs agree with the `mover`'s title."""
        turn, position = replace(self.given, drew=self.drawn), self.table.position
        shows_draw &= self.log.seat in (None, turn.seat) and turn.discard != UNKNOWN
        pile = self.pile if turn.take in ("pile", "top") else ()
        melds, s = self.melds[side_of(turn.seat)], "" if mover == YOU else "s"
        return "; ".join(story(position, turn, melds, pile, shows_draw, s))


def scenes_of(log: DealLog) -> Iterator[Scene]:
    """The scene before each turn and after the last. Raises `IllegalDealError`."""
    dealt, melds, tabled = frozenset(log.suitless), NO_MELDS, frozenset[int]()
    hand = dealt & {card for cards in (*log.hands, log.replacements) for card in cards}
    pile = thrown = dealt & set(log.pile)
    for table, turn in zip(tables_seen(log), [*log.turns, None], strict=True):
        if turn and (turn.seat, turn.take) == (log.seat, "stock"):
            # A draw from a turned pile names no cards.
            hand |= set(turn.suitless) & set(turn.drew) if turn.drew else thrown
        yield Scene(log, table.copied(), melds, StandIns(hand, pile, tabled, thrown))
        if turn:
            bare, melds = frozenset(turn.suitless), after_turn(melds, turn.as_given())
            hand |= pile if turn.seat == log.seat and turn.take in ("pile", "top") else set()
            tabled |= bare & {card for play in turn.plays for card in play.cards}
            pile = bare & {turn.discard} | (set() if turn.take == "pile" else pile)
            thrown |= pile


def _whereabouts(log: DealLog, turns: int) -> list[tuple[int | None, int, int]]:
    """Where each made-up card is after so many turns: with a seat, or at a place in the pile."""
    pile = [(card, UPCARD in log.forgotten) for card in log.pile]
    taken: list[tuple[int | None, int, int]] = []
    for number, turn in enumerate(log.turns[:turns] if log.forgotten else ()):
        kept = {"pile": 0, "top": len(pile) - 1}.get(turn.take, len(pile))
        taken += [(turn.seat, 0, card) for card, is_made_up in pile[kept:] if is_made_up]
        del pile[kept:]
        if turn.discard is not None:
            pile.append((turn.discard, number in log.forgotten))
    return taken + [(None, at, card) for at, (card, is_made_up) in enumerate(pile) if is_made_up]
