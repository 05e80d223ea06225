"""A turn in progress, which is made order by order, and what each order means in it."""

import copy
from collections.abc import Iterator, Sequence
from typing import Self

from msgspec.structs import replace

from simkit.cards import BLACK_THREE, FOUR, NO_CARD, TAKES, card_name, rank_of, side_of, suit_of
from simkit.engine import faults
from simkit.engine.capturing import is_frozen
from simkit.engine.convert import cards_of
from simkit.engine.pack.cardsets import remove
from simkit.engine.plans.captures import can_capture, legal_takes
from simkit.engine.plans.goals import make_way_out
from simkit.engine.plans.laying import loosest_card
from simkit.engine.state import AFTER_TAKE, TOP, Position, Table
from simkit.engine.stock import in_lay_down
from simkit.engine.turn import make_take
from simkit.errors import InputError
from simkit.inputs.messages import listed, quoted
from simkit.native.bit_sets import members
from simkit.notation.cards import ANY_SUIT, UNKNOWN, is_run, name_of, rank_in, without_suit
from simkit.notation.melds import distinct_name, melds_of_mover
from simkit.notation.model import MeldName, Order, Play, Turn
from simkit.notation.moves import make_plays, reason_for, why_not_end


class TurnInProgress:
    """The mover's turn on a copy of a table. Its `position` stops short of the discard."""

    def __init__(self, table: Table) -> None:
        self._start, self._table, position = table, table.copied(), table.position
        self.so_far = Turn(position.seat, "") if position.phase == AFTER_TAKE else None
        self.is_over = False

    @property
    def position(self) -> Position:
        return self._table.position

    def after(self, *orders: Order | Play) -> Self:
        """A copy in which the orders are carried out, so that a refusal changes nothing."""
        turn = copy.copy(self)
        turn._table = self._table.copied()
        for order in orders:
            turn.apply(order)
        return turn

    def undone(self) -> Self | None:
        """A copy without the last play or capture. A draw stands, since its cards were seen."""
        if not self.so_far or not (self.so_far.plays or self.so_far.take in ("pile", "top")):
            return None
        undone = type(self)(self._start).after(*self.so_far.orders[:-1])
        # A capture and its first play are one move.
        return undone if undone.position.turn.top == NO_CARD else type(self)(self._start)

    def apply(self, order: Order | Play) -> None:
        """Carry out an order, or raise an `InputError` with the rule that it breaks."""
        position, turn = self.position, self.so_far
        if self.is_over and order.kind == "done":
            return
        if self.is_over:
            raise InputError("the turn is over before its line is")
        if not turn:
            if order.kind not in TAKES:
                raise InputError("a turn begins with its take: draw, or capture")
            make_take(self._table, TAKES.index(order.kind))
            turn, self.is_over = Turn(position.seat, order.kind), position.phase != AFTER_TAKE
        elif order.kind in TAKES:
            raise InputError("the take of this turn has been made")
        elif isinstance(order, Order) and order.kind in ("discard", "done"):
            card = None if order.kind == "done" else self._discard_meant(order)
            turn, self.is_over = replace(turn, discard=card), True
        else:
            play = order if isinstance(order, Play) else self._play_meant(order)
            make_plays(position, [play])
            turn = replace(turn, plays=(*turn.plays, play))
        self.so_far = turn
        if reason := reason_for(position) or self._judge(order, turn):
            raise InputError(reason)

    def _play_meant(self, order: Order) -> Play:
        position, play = self.position, play_meant(self.position, order)
        is_early = BLACK_THREE in map(rank_of, play.cards) and not position.turn.buried
        if is_early and (in_lay_down(position) or not make_way_out(position.copied())):
            raise InputError(f"{faults.REASONS[faults.EARLY_BLACK_THREES]}, and this hand can't")
        return play

    def _discard_meant(self, order: Order) -> int:
        return discard_meant(self.position, order)

    def _judge(self, order: Order | Play, turn: Turn) -> str:
        """Why the hand can't make a legal turn of the latest order. An empty hand ends the turn."""
        start, position = self._start.position, self.position
        if order.kind == "pile" and not can_capture(start):
            return _why_no_capture(start)
        if order.kind == "top" and TOP not in members(legal_takes(start)):
            return "a hand of one card would have to go out, and this one can't"
        self.is_over |= not position.hand.size
        is_ending = self.is_over and position.phase == AFTER_TAKE
        return why_not_end(self._table, position, turn.discard) if is_ending else ""


def play_meant(position: Position, order: Order, any_suit: bool = False) -> Play:
    """The legal play that an order asks for, or an `InputError` that says what is wrong.

    With `any_suit`, a run whose suit is in doubt gets the first that will do.
    """
    meanings = _meanings(position, order)
    if not (legal := _legal(position, meanings)):
        failed = _tried(position, meanings[0])
        is_vague = not order.to.words and len({play.to for play in meanings}) > 1
        if is_vague and failed.fault != faults.NOT_IN_HAND:
            raise InputError("that fits none of your side's melds")
        raise InputError(reason_for(failed))
    if any_suit and len({frozenset(play.cards) for play in legal}) > 1:
        legal = [play for play in legal if play.cards == legal[0].cards]
    places = {frozenset((play.to, play.source)): play.to for play in legal}
    if len(places) > 1:
        melds = melds_of_mover(position)
        names = dict.fromkeys(distinct_name(melds, to, position.rules) for to in places.values())
        raise InputError(f"say which meld you mean: {listed(names)}")
    if is_run(legal[0].cards) and len({frozenset(play.cards) for play in legal}) > 1:
        raise InputError("say which suit you mean")
    return legal[0]


def discard_meant(position: Position, order: Order) -> int:
    """The card of the hand that an order discards."""
    if len(order.cards) > 1 or UNKNOWN in order.cards:
        raise InputError("a turn has one discard" if order.cards[1:] else "say which card")
    (card,) = _from_hand(position, order.cards)
    if card not in cards_of(position.hand):
        raise InputError(f"{card_name(card)} is not in the hand")
    return card


def _meanings(position: Position, order: Order) -> list[Play]:
    """The plays that an order may mean. If none is legal, the first shows best why."""
    if order.kind == "join":
        sources, targets = (_melds_named(position, name) for name in (order.source, order.to))
        return [Play("join", (), to, source) for source in sources for to in targets]
    if order.kind == "with" and position.turn.top == NO_CARD:
        raise InputError("the top card can't be taken onto a run now")
    typed = [*order.cards, position.turn.top] if order.kind == "with" else order.cards
    readings = list(_readings(position, typed))
    live = members(position.sides[side_of(position.seat)].has.live)
    if order.kind == "add" or order.to.words or (len(typed) < 3 and live):
        return [Play("add", c, to) for c in readings for to in _melds_named(position, order.to)]
    melds = [Play("meld", cards) for cards in readings]
    if order.kind == "meld" and _legal(position, melds):
        return melds
    return _legal(position, [Play("add", c, to) for c in readings for to in live])[:1] or melds


def _tried(position: Position, play: Play) -> Position:
    make_plays(trial := position.copied(), [play])
    return trial


def _legal(position: Position, plays: list[Play]) -> list[Play]:
    return [play for play in plays if not _tried(position, play).fault]


def _from_hand(position: Position, typed: Sequence[int]) -> list[int]:
    """The cards with suits: the captured one's, or else those that runs would miss least."""
    hand, cards = position.hand.copied(), []
    for named in sorted(typed):
        card, top = named, position.turn.top
        if named >= ANY_SUIT:
            is_top = top != NO_CARD and rank_of(top) == rank_in(named) and top not in cards
            card = top if is_top else loosest_card(position, hand, rank_in(named))
        if card == NO_CARD:
            raise InputError(f"the hand has too few {name_of(named)}s for that")
        if card in cards_of(hand):
            remove(hand, card)
        cards.append(card)
    return cards


def _readings(position: Position, typed: Sequence[int]) -> Iterator[tuple[int, ...]]:
    """The cards that may be meant: those for a group, and then those for a run in each suit."""
    yield tuple(_from_hand(position, typed))
    bare = [card - ANY_SUIT for card in typed if card >= ANY_SUIT]
    if position.rules.runs and bare and rank_of(min(bare)) >= FOUR:
        for suit in range(4):
            yield (*(card for card in typed if card < ANY_SUIT), *(card + suit for card in bare))


def _melds_named(position: Position, name: MeldName) -> list[int]:
    """The numbers of the side's melds that a name may mean."""
    side = position.sides[side_of(position.seat)]
    found, cards = members(side.has.live), set(name.cards)
    runs = {number: members(side.melds[number].cards) for number in members(side.has.runs)}
    if name.number is not None:
        found = [number for number in found if number == name.number]
    elif name.suit is not None:
        found = [number for number, run in runs.items() if suit_of(run[0]) == name.suit]
    elif name.words:
        groups = [n for n in found if n not in runs and side.melds[n].rank == name.rank]
        holding = [
            n for n, run in runs.items() if cards and cards <= {*run, *map(without_suit, run)}
        ]
        found = groups or [n for n in holding if len(runs[n]) == len(cards)] or holding
    if not found:
        called = f" called {quoted(name.words)}" if name.words else ""
        raise InputError(f"your side has no meld{called}")
    return found


def _why_no_capture(position: Position) -> str:
    needs = [
        "a natural pair of the top card" if is_frozen(position) else "a play with the top card"
    ]
    if position.rules.unfrozen_needs_pair and not is_frozen(position):
        needs[0] = "a natural pair of the top card or a meld that takes it alone"
    if is_frozen(position) and position.rules.capture_with_run:
        needs[0] += " or a new run"
    if position.turn.opening:
        minimum = position.sides[side_of(position.seat)].has.minimum
        needs.append(f"an opening of {minimum} without the buried cards")
    return f"this hand can't capture. That needs {listed([*needs, 'a way to end the turn'], 'and')}"
