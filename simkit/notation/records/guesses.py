"""The cards that stand in for those which a record names without a suit, or not at all.

A later line may show a guess to be wrong. The record is then read again with what was learnt.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from simkit.cards import FOUR, RED_THREE, rank_of
from simkit.errors import InputError
from simkit.notation.cards import ANY_SUIT, UNKNOWN, name_of, suits_of
from simkit.notation.positions.suits import least_connected

PILE = -1  # as the holder of a card
TABLE = -2


@dataclass
class Guess:
    place: tuple[int, int]
    """The line's number, and the guess's among those of the line."""
    typed: int
    card: int
    holder: int
    is_open: bool = True
    """False once the record has shown that it must be this card."""

    def may_be(self, card: int) -> bool:
        return rank_of(card) != RED_THREE if self.typed == UNKNOWN else card in suits_of(self.typed)


@dataclass
class Deductions:
    """What outlasts one reading of the record."""

    known: dict[tuple[int, int], int] = field(default_factory=dict)
    ruled_out: set[tuple[tuple[int, int], int]] = field(default_factory=set)
    run_suits: dict[tuple[int, int], list[int]] = field(default_factory=dict)
    """By line and meld: the suits that were tried for a run that has none, the latest last."""

    def count(self) -> tuple[int, int, int]:
        """A count that changes whenever something is learnt."""
        return len(self.known), len(self.ruled_out), sum(map(len, self.run_suits.values()))


class Guesses:
    def __init__(self, deductions: Deductions) -> None:
        self.made: list[Guess] = []
        self._deductions, self._on_line = deductions, Counter[int]()

    def settle(
        self, typed: int, line: int, holder: int, left: Counter[int], near: Sequence[int]
    ) -> int:
        """Take a typed card from those `left`. A guess makes no run with the cards `near`."""
        card = typed
        if typed == UNKNOWN or typed >= ANY_SUIT:
            guess = Guess((line, self._on_line[line]), typed, UNKNOWN, holder)
            self._on_line[line] += 1
            card = guess.card = self._deductions.known.get(guess.place) or self._pick(
                guess, left, near
            )
            guess.is_open = guess.place not in self._deductions.known
            self.made.append(guess)
        if left[card] <= 0:
            self._rule_out([guess for guess in self._open() if guess.card == card][-1:])
        left[card] -= 1
        return card

    def _pick(self, guess: Guess, left: Counter[int], near: Sequence[int]) -> int:
        options = [card for card in sorted(+left) if guess.may_be(card)]
        options = [c for c in options if (guess.place, c) not in self._deductions.ruled_out]
        if guess.typed == UNKNOWN:  # nobody forgets a wild, and a black three would block the pile
            options = [card for card in options if rank_of(card) >= FOUR] or options
        if options:
            return least_connected(options, near, left)
        self._rule_out(
            [g for g in self._open() if g.typed == UNKNOWN and guess.may_be(g.card)][-1:]
        )
        what = "card" if guess.typed == UNKNOWN else name_of(guess.typed)
        raise InputError(f"there is no {what} left that this could be")

    def _open(self) -> list[Guess]:
        return [guess for guess in self.made if guess.is_open]

    def _rule_out(self, guesses: list[Guess]) -> None:
        self._deductions.ruled_out |= {(guess.place, guess.card) for guess in guesses}

    def doubt(self, holder: int, card: int) -> None:
        """If that card is a guess, try another next time."""
        self._rule_out([g for g in self._open() if (g.holder, g.card) == (holder, card)][-1:])

    def learn(self, holder: int, cards: Sequence[int], needed: Sequence[int] = ()) -> bool:
        """Make guesses of a holder's be these cards next time, if there are enough that fit.

        Those that are already one of the cards `needed` are changed last.
        """
        held = sorted((g for g in self._open() if g.holder == holder), key=lambda g: -g.typed)
        held.sort(key=lambda guess: guess.card in needed)
        learnt = {}
        for card in cards:
            fitting = [guess for guess in held if guess.may_be(card) and guess.card != card]
            if not fitting:
                return False
            held.remove(fitting[0])
            learnt[fitting[0].place] = card
        self._deductions.known |= learnt
        return bool(learnt)

    def move(self, card: int, holder: int, to: int, copies: int = 1) -> Guess | None:
        """Pass a card on, and return any guess that it is. Of the `copies`, a guess goes last."""
        held = [guess for guess in self.made if (guess.holder, guess.card) == (holder, card)]
        if len(held) < max(copies, 1):
            return None
        guess = max(held, key=lambda each: each.typed)
        guess.holder = to
        return guess

    def run_suit(self, place: tuple[int, int]) -> int | None:
        """The suit that a later line has asked of a run which was laid without one."""
        return next(reversed(self._deductions.run_suits.get(place, [])), None)

    def change_run(self, place: tuple[int, int], cards: Sequence[int], suit: int) -> bool:
        """Give a run this suit next time, unless that has been tried."""
        if suit in (tried := self._deductions.run_suits.setdefault(place, [])):
            return False
        tried.append(suit)
        for guess in self.made:
            if guess.holder == TABLE and guess.card in cards and guess.typed != UNKNOWN:
                self._deductions.known.pop(guess.place, None)
        return True

    def suspect_known(self, discards: Sequence[Guess]) -> None:
        """Take a forgotten discard for a known card next time, as its seat shows too many new."""
        for guess in [each for each in discards if each.is_open][-1:]:
            line = guess.place[0]
            self._deductions.ruled_out.add(
                (guess.place, guess.card) if self.is_suspected(line) else ((line, 0), UNKNOWN)
            )

    def is_suspected(self, line: int) -> bool:
        return ((line, 0), UNKNOWN) in self._deductions.ruled_out

    def confirm(self, guess: Guess) -> None:
        self._deductions.known[guess.place], guess.is_open = guess.card, False

    def forgotten(self, holder: int) -> list[Guess]:
        return [g for g in self._open() if (g.holder, g.typed) == (holder, UNKNOWN)]
