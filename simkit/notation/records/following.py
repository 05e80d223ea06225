"""One reading of a typed deal: each line becomes a turn of a seat's log, which is made at once."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from simkit.cards import JOKER_CARD, rank_of, side_of, suit_of
from simkit.engine.convert import cards_of, counted_in, listed
from simkit.engine.pack.cardsets import put
from simkit.engine.state import AFTER_TAKE, OVER, Position, Table
from simkit.engine.stock import stock_is_public
from simkit.errors import InputError
from simkit.native.bit_sets import members
from simkit.notation.cards import ANY_SUIT, UNKNOWN, is_run, suits_of
from simkit.notation.logs.checking import IllegalDealError
from simkit.notation.logs.seat_logs import SeatFollower
from simkit.notation.model import UPCARD, DealLog, Order, Play, Turn
from simkit.notation.orders import read_orders
from simkit.notation.records.guesses import PILE, TABLE, Deductions, Guess, Guesses
from simkit.notation.records.lines import ME, RecordLine, TypedDeal
from simkit.notation.records.start import RED_THREES, first_seen, seat_called, start_of
from simkit.notation.turn import TurnInProgress, discard_meant, play_meant
from simkit.rules.ruleset import Rules


class Begun(NamedTuple):
    """A turn that is still being made. Another seat's hand in `position` is made up."""

    turn: Turn
    position: Position
    hand_size: int
    has_ended: bool
    """Whether it lacks only the engine's verdict."""


class _SeenTurn(TurnInProgress):
    """A turn whose hand is not all known, so a reading says which cards each order means."""

    def __init__(self, reading: "RecordFollower") -> None:
        super().__init__(reading.table)
        self._reading = reading

    def _play_meant(self, order: Order) -> Play:
        return self._reading.play_meant(self.position, order)

    def _discard_meant(self, order: Order) -> int:
        return self._reading.discard_meant(self.position, order)

    def _judge(self, order: Order | Play, turn: Turn) -> str:
        return ""


class RecordFollower:
    """One reading of a typed deal, which starts from its headings and follows its turns."""

    def __init__(
        self, deal: TypedDeal, rules: Rules, names: Sequence[str], deductions: Deductions
    ) -> None:
        self._rules, self.names, self.guesses = rules, names, Guesses(deductions)
        self._deductions, self.seat = deductions, seat_called(ME, names)
        self.turns: list[Turn] = []
        self.discarded: dict[int, Guess] = {}
        """By turn, the discards that were typed as `?`."""
        self.blind: list[tuple[int, Guess]] = []
        """The turns in which the seat had a card that was typed as `?`, and had to choose."""
        self.begun: Begun | None = None
        self._line, self._left = 0, Counter[int]()
        self._secrets = 0  # the most cards that the mover may still show for the first time
        self._head = start_of(deal, rules, names, self.guesses)
        if forgotten := self.guesses.forgotten(PILE):
            self.discarded[UPCARD] = forgotten[-1]
        self._suitless: set[int] = set()  # of the turn that is being read
        self._suitless_pile = set(self._head.suitless) & set(self._head.pile)
        self._open_runs: dict[tuple[int, int], int] = {}  # by side and meld: the line that laid it
        self._follower = SeatFollower(self._head, self.seat, names)

    @property
    def log(self) -> DealLog:
        forgotten = [turn for turn, guess in self.discarded.items() if guess.is_open]
        return replace(self._head, turns=tuple(self.turns), forgotten=tuple(forgotten))

    @property
    def table(self) -> Table:
        """The table after the whole turns. It holds made-up cards."""
        return self._follower.table

    @property
    def is_over(self) -> bool:
        return self._follower.table.position.phase == OVER

    def as_typed(self, cards: Sequence[int], *holders: int) -> list[int]:
        """Some cards of these holders, without what was made up for them."""
        found, has_runs = list(cards), self._rules.runs
        for guess in self.guesses.made:
            is_made_up = guess.is_open or not (has_runs or guess.typed == UNKNOWN)
            if is_made_up and guess.holder in holders and guess.card in found:
                found[found.index(guess.card)] = guess.typed
        return found

    def follow(self, line: RecordLine, is_whole: bool = True) -> None:
        """Make a line's turn, or raise an `InputError` for a slip or for a guess that was wrong."""
        try:
            self._follow(line, is_whole)
        except IllegalDealError as error:
            raise InputError(error.reason) from None

    def _follow(self, line: RecordLine, is_whole: bool) -> None:
        follower, seat, number = self._follower, seat_called(line.key, self.names), len(self.turns)
        table, self._left, self._line = follower.table, follower.unseen(), line.number
        if table.position.phase != OVER and seat != table.position.seat:
            raise InputError(f"it is the turn of {self.names[table.position.seat]}")
        if not (is_whole or line.words.strip()):
            return
        self._suitless = set()
        take, *orders = read_orders(line.words, self._rules.draw)
        drew, pile = self._drawn(take, seat), listed(table.position.pile)
        follower.prepare(Turn(seat, take.kind, drew=drew))
        public = table.position.seats[seat]
        self._secrets = public.hand_size - len(counted_in(public.known))
        self._secrets += self._rules.draw if take.kind == "stock" else 0
        making, learnt = _SeenTurn(self), self._deductions.count()
        position, taken = making.position, {"pile": pile, "top": pile[-1:]}.get(take.kind, [])
        try:
            making.apply(take)
            in_reach = position.hand.size + position.pile.size
            for card in taken:
                self.guesses.move(card, PILE, seat)
            for order in orders:
                making.apply(order)
        except InputError:
            if take.kind == "top" and position.phase != AFTER_TAKE:
                self._doubt_runs(position, taken, 1)
            if taken and not position.turn.plays and self._deductions.count() == learnt:
                self.guesses.doubt(PILE if position.turn.top < 0 else seat, pile[-1])
            raise
        assert making.so_far
        turn = replace(making.so_far, drew=drew, suitless=tuple(sorted(self._suitless)))
        if turn.take == "pile":
            self._suitless_pile.clear()
        self._suitless_pile |= self._suitless.intersection([turn.discard])
        if not is_whole:
            held = in_reach - position.pile.size - sum(len(play.cards) for play in turn.plays)
            self.begun = Begun(turn, position, held, making.is_over)
            return
        follower.play(turn)
        self.turns.append(turn)
        is_turned = table.position.renewed and self.guesses.forgotten(PILE)
        unknown = self.guesses.forgotten(self.seat) or (
            self.guesses.forgotten(PILE) if is_turned else []
        )
        self.blind += [(number, guess) for guess in unknown[:1]]

    def _drawn(self, take: Order, seat: int) -> tuple[int, ...]:
        table, rules = self._follower.table, self._rules
        position = table.position
        if take.kind != "stock" or stock_is_public(position):
            return ()
        reach = rules.draw + sum(self._left[card] for card in RED_THREES)
        if rules.stock_end == "turn_pile" and position.stock_size < reach:
            self._left.update(listed(position.pile)[:reach])
        runs = members(position.sides[side_of(seat)].has.run_cards)
        near = [*cards_of(position.hand), *runs] if rules.runs and seat == self.seat else None
        typed = take.cards
        cards = first_seen(typed, self._line, seat, near, self.guesses, self._left)
        self._suitless |= {card for card, t in zip(cards, typed, strict=True) if t >= ANY_SUIT}
        if seat == self.seat and not cards and position.stock_size:
            raise InputError("say what you drew, as in: draw 7. Write ? for a card that you forget")
        return tuple(sorted(cards, key=lambda card: card not in RED_THREES))

    def _held(self, position: Position) -> list[int]:
        if position.seat == self.seat:
            return cards_of(position.hand)
        return counted_in(position.seats[position.seat].known)

    def play_meant(self, position: Position, order: Order) -> Play:
        """The play that an order means. The hand in `position` is given the cards for it."""
        held, given, side = self._held(position), list(order.cards), side_of(position.seat)
        pointed_at = [c for name in (order.source, order.to) if not name.rank for c in name.cards]
        number, typed = position.sides[side].has.laid, given
        suit = self.guesses.run_suit((self._line, number))
        if suit is not None and order.kind != "add" and is_run(given):
            typed = [card - ANY_SUIT + suit if card >= ANY_SUIT else card for card in given]
            order = order._replace(cards=tuple(typed))
        try:
            hand = (
                held if position.seat == self.seat else self._with_stand_ins(position, held, typed)
            )
            play = play_meant(_holding(position, hand), order, any_suit=True)
        except InputError as error:
            try:
                hand = [*held, *self._candidates(typed)]
                play = play_meant(_holding(position, hand), order, any_suit=True)
            except InputError:
                named = [*pointed_at, *typed, position.turn.top]
                if order.kind == "join":  # two runs must be of one suit
                    named += members(position.sides[side].has.run_cards)
                self._doubt_runs(position, named, len(typed))
                raise error from None
            lacking = list((Counter(play.cards) - Counter(held)).elements())
            if position.seat == self.seat:
                if not self.guesses.learn(self.seat, lacking, play.cards):
                    ranks = set(map(rank_of, lacking))
                    self._doubt_runs(position, [c for c in held if rank_of(c) in ranks], len(typed))
                raise error from None
            # As in a group, a card that the seat was seen to pick up goes before a secret one.
            bare = [card for card in lacking if card not in given]
            if sum(self.guesses.learn(position.seat, [card], play.cards) for card in bare):
                raise error from None
        if not any(0 <= card < ANY_SUIT for card in pointed_at):  # which tell the suit
            self._note_suitless(play.cards, given, position.turn.top)
        if play.kind == "meld" and is_run(play.cards) and self._suitless >= set(play.cards):
            self._open_runs[side, number] = self._line
        self._show(position, play.cards, held, TABLE)
        position.hand.memory[:] = _holding(position, hand).hand.memory
        return play

    def _note_suitless(self, cards: Sequence[int], given: list[int], top: int) -> None:
        """Note the cards whose suits were not given. A captured one is as it was in the pile."""
        unnamed = Counter(cards) - Counter(given)
        if top not in self._suitless_pile and len(cards) > len(given):
            unnamed -= Counter([top])
        self._suitless.update(unnamed)

    def _doubt_runs(self, position: Position, cards: list[int], reach: int) -> None:
        """After a failed play, try a card's suit for a run near it that was given none.

        If one of its cards is near a run with no suit, try that card's.
        """
        for (side, number), line in self._open_runs.items():
            run = members(position.sides[side].melds[number].cards)
            if side != side_of(position.seat) or not run:
                continue
            near = range(rank_of(run[0]) - max(reach, 1), rank_of(run[-1]) + max(reach, 1) + 1)
            suits = [suit_of(card) for card in cards if rank_of(card) in near and card < ANY_SUIT]
            for suit in (suit for suit in suits if suit != suit_of(run[0])):
                if self.guesses.change_run((line, number), run, suit):
                    return

    def _with_stand_ins(self, position: Position, held: list[int], typed: list[int]) -> list[int]:
        """Another seat's known cards, and a secret one for each that it names beyond them."""
        spare, hand = Counter(held), list(held)
        for card in sorted(typed):
            if same := [each for each in suits_of(card) if spare[each]]:
                spare[same[0]] -= 1
            else:
                left = self._left.copy()
                left.subtract(hand[len(held) :])
                hand.append(self.guesses.settle(card, self._line, position.seat, left, []))
        return hand

    def _candidates(self, typed: list[int]) -> list[int]:
        """Every card that may be meant, if it could be anywhere that is not seen for sure."""
        free = self._left + Counter(g.card for g in self.guesses.made if g.is_open)
        cards = (each for card in typed for each in suits_of(card))
        return list((Counter(cards) & free).elements())

    def _show(self, position: Position, cards: Sequence[int], held: list[int], to: int) -> None:
        """Note that a seat has let these cards go."""
        seat, spare = position.seat, Counter(held)
        secret = list((Counter(cards) - spare).elements())
        room, self._secrets = max(self._secrets, 0), self._secrets - len(secret)
        if seat != self.seat and self._secrets < 0:
            if not self.guesses.learn(seat, secret[room:]):
                thrown = [
                    g
                    for t, g in self.discarded.items()
                    if 0 <= t < len(self.turns) and self.turns[t].seat == seat
                ]
                self.guesses.suspect_known(thrown)
            raise InputError(f"{self.names[seat]} can't have held all the cards shown so far")
        for card in cards:
            if spare[card] <= 0:
                if self._left[card] <= 0:
                    self.guesses.settle(card, self._line, seat, self._left, [])
                else:
                    self._left[card] -= 1
            guess = self.guesses.move(card, seat, to, spare[card])
            if guess and guess.typed == UNKNOWN and seat == self.seat:
                self._doubt_unless_captured(guess, position)
            spare[card] -= 1

    def _doubt_unless_captured(self, guess: Guess, position: Position) -> None:
        """Refuse the seat's play of a card typed as `?`, unless it is sure to be this card."""
        if guess.card == position.turn.top:
            self.guesses.confirm(guess)
        elif guess.is_open:
            self.guesses.doubt(guess.holder, guess.card)
            raise InputError("a forgotten card is played")

    def discard_meant(self, position: Position, order: Order) -> int:
        seat, held, number = position.seat, self._held(position), len(self.turns)
        if order.cards == (UNKNOWN,):
            if seat != self.seat:
                is_known = self._secrets <= 0 or self.guesses.is_suspected(self._line)
                left = Counter(held) if is_known else self._left
                self.guesses.settle(UNKNOWN, self._line, seat, left, [])
            forgotten = [g for g in self.guesses.made if (g.holder, g.typed) == (seat, UNKNOWN)]
            if not forgotten:
                raise InputError("say what you discarded, since your hand isn't known without it")
            guess = self.discarded[number] = forgotten[-1]
            guess.holder = PILE
            return guess.card
        typed = list(order.cards)
        hand = held if seat == self.seat else self._with_stand_ins(position, held, typed)
        try:
            card = discard_meant(_holding(position, hand), order)
        except InputError:
            for each in self._candidates(typed):
                if self.guesses.learn(seat, [each]):
                    break
            raise
        self._note_suitless([card], typed, position.turn.top)
        self._show(position, [card], held, PILE)
        return card


def _holding(position: Position, cards: Sequence[int]) -> Position:
    """A copy in which the mover has these cards."""
    trial = position.copied()
    trial.hand.memory[:] = 0
    for card, copies in Counter(cards).items():
        for _ in range(
            min(copies, position.rules.jokers if card == JOKER_CARD else position.rules.decks)
        ):
            put(trial.hand, card)
    return trial
