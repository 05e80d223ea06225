"""One reading of a typed deal: each line becomes a turn of a seat's log, which is made at once."""

import re
from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from simkit.cards import DIAMONDS, HEARTS, RED_THREE, TAKES, all_cards, rank_of, side_of
from simkit.engine.convert import cards_of, counted_in, listed, members
from simkit.engine.pack.cardsets import put
from simkit.engine.state import AFTER_TAKE, OVER, Position
from simkit.engine.stock import stock_is_public
from simkit.engine.turn import make_take
from simkit.errors import InputError
from simkit.inputs.messages import counted, listed as in_words, naming, quoted
from simkit.inputs.values import parse_integer
from simkit.logs.checking import IllegalDealError, reason_for
from simkit.logs.reading import UPCARD, DealLog, Play, Turn
from simkit.logs.recording import make_plays
from simkit.logs.seat_logs import Follower
from simkit.positions.card_words import ANY_SUIT, UNKNOWN, plain_words, read_cards
from simkit.positions.suits import suits_of
from simkit.positions.typed_turns import Order, cards_named, discard_meant, play_meant, read_orders
from simkit.records.guesses import PILE, TABLE, Guess, Guesses, Lessons
from simkit.records.lines import ME, Line, TypedDeal, seat_word
from simkit.rules.ruleset import Rules, parse_totals

_RED_THREES = (4 * RED_THREE + DIAMONDS, 4 * RED_THREE + HEARTS)
_A_RED_THREE = re.compile(r"\b(?:a )?red (?:three|3)\b")


class Reading:
    """It is made from the headings, and then follows the turns one by one."""

    def __init__(
        self, deal: TypedDeal, rules: Rules, names: Sequence[str], lessons: Lessons
    ) -> None:
        self._rules, self._names, self.guesses = rules, names, Guesses(lessons)
        self.seat = names.index(ME) if ME in names else 0
        self.turns: list[Turn] = []
        self.discarded: dict[int, Guess] = {}
        """By turn, the discards that were typed as `?`."""
        self.blind: list[tuple[int, Guess]] = []
        """The turns in which the seat had a card that was typed as `?`, and had to choose."""
        self._line, self._left = 0, Counter(all_cards(rules.decks, rules.jokers))
        self._head = self._read_head(deal)
        self._follower = Follower(self._head, self.seat)

    @property
    def log(self) -> DealLog:
        forgotten = [turn for turn, guess in self.discarded.items() if self.guesses.is_open(guess)]
        return replace(self._head, turns=tuple(self.turns), forgotten=tuple(forgotten))

    @property
    def is_over(self) -> bool:
        return self._follower.table.position.phase == OVER

    def _read_head(self, deal: TypedDeal) -> DealLog:
        rules, threes = self._rules, [list[int]() for _ in self._names]
        if not (hand := deal.one("hand")):
            raise InputError("a typed record needs the `hand` that you were dealt")
        for line in deal.all("red threes"):
            with naming(f"line {line.number}"):
                name, _, words = line.words.replace(":", " ").rpartition(" ")
                while name and seat_word(name) not in (*self._names, ME):
                    name, _, more = name.rpartition(" ")
                    words = f"{more} {words}"
                threes[self._seat_called(seat_word(name))] += self._red_threes(words)
        with naming(f"line {hand.number}"):
            own = [*threes[self.seat], *self._cards(hand, self.seat, [])]
            own.sort(key=lambda card: rank_of(card) != RED_THREE)
            threes[self.seat] = [card for card in own if rank_of(card) == RED_THREE]
            if (size := len(own) - len(threes[self.seat])) != rules.hand_size:
                raise InputError(
                    f"the hand has {counted(size, 'card')} beside any red threes, "
                    f"where {rules.hand_size} are dealt"
                )
        line = deal.one("pile") or Line(0, "pile", "" if rules.upcard == "none" else "?")
        with naming(f"line {line.number}"):
            pile = self._cards(line, PILE, own)
        if forgotten := self.guesses.forgotten(PILE):
            self.discarded[UPCARD] = forgotten[-1]
        first = next(
            (self._names.index(t.key) for t in deal.turns[:1] if t.key in self._names), self.seat
        )
        hands = [
            tuple(own[: rules.hand_size]) if s == self.seat else () for s in range(rules.players)
        ]
        return DealLog(
            rules, first, self._pair(deal, "totals") or (0, 0), tuple(hands), tuple(pile), (), None,
            (), None, self._pair(deal, "scores"), self.seat, tuple(map(tuple, threes)),
            tuple(own[rules.hand_size :]),
        )  # fmt: skip

    def _pair(self, deal: TypedDeal, key: str) -> tuple[int, int] | None:
        """By side, from a line that has ours first."""
        if not (line := deal.one(key)):
            return None
        with naming(f"line {line.number}"):
            ours, theirs = parse_totals(line.words)
        return (theirs, ours) if side_of(self.seat) else (ours, theirs)

    def _seat_called(self, name: str) -> int:
        if name not in (*self._names, ME):
            raise InputError(
                f"no seat is called {quoted(name)}: they are {in_words(self._names, 'and')}"
            )
        return self.seat if name == ME else self._names.index(name)

    def _red_threes(self, words: str) -> list[int]:
        """From a number, or from the cards."""
        if words.isdecimal():
            cards = [-1] * min(parse_integer(words), 2 * self._rules.decks + 1)
        elif set(cards := read_cards(words)) - set(_RED_THREES):
            raise InputError("give the number of red threes, or 3D and 3H")
        for place, card in enumerate(cards):
            cards[place] = max(_RED_THREES, key=self._left.__getitem__) if card < 0 else card
            self._left[cards[place]] -= 1
        return cards

    def _cards(self, line: Line, holder: int, near: Sequence[int]) -> list[int]:
        """Cards that are seen for the first time."""
        words, threes = _A_RED_THREE.subn("", plain_words(line.words))
        typed, self._line = read_cards(words), line.number
        if len(typed) > 2 * self._rules.hand_size + 10:
            raise InputError("there are too many cards here")
        cards, turn = list(typed), len(self.turns)
        for place in sorted(
            range(len(typed)), key=lambda at: (typed[at] < 0, typed[at] >= ANY_SUIT)
        ):
            beside = [*near, *cards] if self._rules.runs else []
            cards[place] = self.guesses.settle(
                typed[place], line.number, holder, turn, self._left, beside
            )
        return [*self._red_threes(str(threes)), *cards]

    def follow(self, line: Line) -> None:
        """Raises an `InputError` for a slip, or where a guess has turned out wrong."""
        try:
            self._follow(line)
        except IllegalDealError as error:
            reason = re.sub(r"seat (\d)", lambda seat: self._names[int(seat[1])], error.reason)
            raise InputError(reason.replace("`drew`", "the draw")) from None

    def _follow(self, line: Line) -> None:
        follower, seat, number = self._follower, self._seat_called(line.key), len(self.turns)
        table, self._left, self._line = follower.table, follower.unseen(), line.number
        if table.position.phase != OVER and seat != table.position.seat:
            raise InputError(f"it is the turn of {self._names[table.position.seat]}")
        take, *orders = read_orders(line.words, after_the_fact=True)
        if take.verb not in TAKES:
            raise InputError("a turn begins with its take: draw, or capture")
        turn, pile = (
            Turn(seat, take.verb, drew=self._drawn(take, seat)),
            listed(table.position.pile),
        )
        follower.prepare(turn)
        after = table.copied()
        make_take(after, TAKES.index(take.verb))
        taken = {"pile": pile, "top": pile[-1:]}.get(take.verb, [])
        try:
            if after.position.fault:
                raise InputError(reason_for(after.position))
            for card in taken:
                self.guesses.move(card, PILE, seat, number)
            if take.verb == "pile" and take.words:
                orders.insert(0, take)
            turn = self._finished(turn, orders, after.position)
        except InputError:
            if taken and not after.position.turn.plays:
                self.guesses.doubt(PILE if after.position.turn.top < 0 else seat, pile[-1])
            raise
        follower.play(turn)
        self.turns.append(turn)
        is_turned = table.position.renewed and self.guesses.forgotten(PILE)
        unknown = self.guesses.forgotten(self.seat) or (
            self.guesses.forgotten(PILE) if is_turned else []
        )
        self.blind += [(number, guess) for guess in unknown[:1]]

    def _drawn(self, take: Order, seat: int) -> tuple[int, ...]:
        position = self._follower.table.position
        if take.verb != "stock" or stock_is_public(position):
            return ()
        renews = (
            not position.renewed and position.stock_size < self._rules.draw + self._hidden_threes()
        )
        if renews and self._rules.stock_end == "turn_pile":
            self._left.update(listed(position.pile)[: self._rules.draw + 2 * self._rules.decks])
        near = self._near() if seat == self.seat else []
        cards = self._cards(Line(self._line, "", take.words), seat, near)
        if seat == self.seat and not cards and position.stock_size:
            raise InputError("say what you drew, as in: draw 7. Write ? for a card that you forget")
        return tuple(sorted(cards, key=lambda card: rank_of(card) != RED_THREE))

    def _hidden_threes(self) -> int:
        return sum(self._left[card] for card in _RED_THREES)

    def _near(self) -> list[int]:
        """The cards with which a guess should make no run."""
        table = self._follower.table
        runs = members(table.position.sides[side_of(self.seat)].has.run_cards)
        return [*cards_of(table.hands[self.seat]), *runs]

    def _finished(self, turn: Turn, orders: Sequence[Order], position: Position) -> Turn:
        plays, discard = list[Play](), None
        for order in orders:
            if order.verb == "done":
                continue
            if discard is not None or position.phase != AFTER_TAKE:
                raise InputError("the turn is over before its line is")
            if order.verb in TAKES and (plays or not order.words):
                raise InputError("a turn has one take")
            if order.verb == "discard":
                discard = self._discard(position, order)
            else:
                plays.append(self._play(position, order))
        return replace(turn, plays=tuple(plays), discard=discard)

    def _held(self, position: Position) -> list[int]:
        if position.seat == self.seat:
            return cards_of(position.hand)
        return counted_in(position.seats[position.seat].known)

    def _play(self, position: Position, order: Order) -> Play:
        held, typed = self._held(position), cards_named(order)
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
                raise error from None
            lacking = list((Counter(play.cards) - Counter(held)).elements())
            if position.seat == self.seat:
                self.guesses.learn(self.seat, lacking)
                raise error from None
        self._show(position, play.cards, held, TABLE)
        position.hand.memory[:] = _holding(position, hand).hand.memory
        make_plays(position, [play])
        return play

    def _with_stand_ins(self, position: Position, held: list[int], typed: list[int]) -> list[int]:
        """Another seat's known cards, and a secret one for each that it names beyond them."""
        spare, hand = Counter(held), list(held)
        for card in sorted(typed):
            if same := [
                each for each in (suits_of(card) if card >= ANY_SUIT else [card]) if spare[each]
            ]:
                spare[same[0]] -= 1
            else:
                turn = len(self.turns)
                left = self._left.copy()
                left.subtract(hand[len(held) :])
                hand.append(self.guesses.settle(card, self._line, position.seat, turn, left, []))
        return hand

    def _candidates(self, typed: list[int]) -> list[int]:
        """Every card that may be meant, if it could be anywhere that is not seen for sure."""
        free = self._left + Counter(g.card for g in self.guesses.made if self.guesses.is_open(g))
        cards = (
            each for card in typed for each in (suits_of(card) if card >= ANY_SUIT else [card])
        )
        return list((Counter(cards) & free).elements())

    def _show(self, position: Position, cards: Sequence[int], held: list[int], to: int) -> None:
        """Note that a seat has let these cards go."""
        seat, spare = position.seat, Counter(held)
        secret = list((Counter(cards) - spare).elements())
        room = self._follower.table.position.seats[seat].hand_size - len(held) + self._rules.draw
        if seat != self.seat and len(secret) > room and self.guesses.learn(seat, secret[room:]):
            raise InputError("it can't hold all these cards")
        for card in cards:
            if spare[card] <= 0:
                if self._left[card] <= 0:
                    self.guesses.settle(card, self._line, seat, 0, self._left, [])
                else:
                    self._left[card] -= 1
            guess = self.guesses.move(card, seat, to, len(self.turns), spare[card])
            if (
                guess
                and guess.typed == UNKNOWN
                and seat == self.seat
                and self.guesses.is_open(guess)
            ):
                # If the record needs it to be this card, the next reading will learn so.
                self.guesses.doubt(to, card)
                raise InputError("a forgotten card is played")
            spare[card] -= 1

    def _discard(self, position: Position, order: Order) -> int:
        seat, held, number = position.seat, self._held(position), len(self.turns)
        if read_cards(order.words) == [UNKNOWN]:
            if seat != self.seat:
                self.guesses.settle(UNKNOWN, self._line, seat, number, self._left, [])
            if not (forgotten := self.guesses.forgotten(seat)):
                raise InputError("say what you discarded, since your hand isn't known without it")
            guess = self.discarded[number] = forgotten[-1]
            guess.holder = PILE
            return guess.card
        typed = cards_named(order)
        hand = held if seat == self.seat else self._with_stand_ins(position, held, typed)
        try:
            card = discard_meant(_holding(position, hand), order.words)
        except InputError:
            any(self.guesses.learn(seat, [each]) for each in self._candidates(typed))
            raise
        self._show(position, [card], held, PILE)
        return card


def _holding(position: Position, cards: Sequence[int]) -> Position:
    """A copy in which the mover has these cards."""
    trial = position.copied()
    trial.hand.memory[:] = 0
    for card, copies in Counter(cards).items():
        for _ in range(
            min(copies, position.rules.decks if rank_of(card) else position.rules.jokers)
        ):
            put(trial.hand, card)
    return trial
