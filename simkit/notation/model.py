"""What is written down: the orders that make a turn, plays, turns and whole deals."""

from collections.abc import Collection
from typing import Literal, NamedTuple

import msgspec
from msgspec.structs import replace

from simkit.notation.cards import as_given
from simkit.rules.ruleset import Rules

LOG_FORMAT = 1
UPCARD = -1


class MeldName(NamedTuple):
    """Which of a side's melds is meant, by the first of these that is set. With none, any."""

    words: str = ""
    """As it is written."""
    number: int | None = None
    suit: int | None = None
    """Of a run."""
    rank: int | None = None
    """Of a group."""
    cards: tuple[int, ...] = ()
    """Some that a run holds."""


class Order(NamedTuple):
    """One step of a turn as a person means it, whether that was typed or clicked.

    `kind` is one of `TAKES`, a kind of `Play`, `discard` or `done`. Or it is `with`, which plays
    the card that was just taken from the pile together with `cards`. Cards may lack their suits.
    """

    kind: str
    cards: tuple[int, ...] = ()
    to: MeldName = MeldName()
    source: MeldName = MeldName()


DONE = Order("done")


class Play(msgspec.Struct, frozen=True):
    """A new meld of `cards`, `cards` added to meld `to`, or meld `source` joined into `to`."""

    kind: Literal["meld", "add", "join"]
    cards: tuple[int, ...] = ()
    to: int = -1
    source: int = -1


class Turn(msgspec.Struct, frozen=True):
    """One seat's take, plays and discard. The take is one of `TAKES`, or empty if it is past."""

    seat: int
    take: str
    plays: tuple[Play, ...] = ()
    discard: int | None = None
    drew: tuple[int, ...] = ()
    """In a seat's log: what that seat saw drawn."""
    suitless: tuple[int, ...] = ()
    """In a seat's log: those of its cards that were given without suits."""

    @property
    def orders(self) -> list[Order | Play]:
        """The orders that make the turn, as far as it goes."""
        take = [Order(self.take)] if self.take else []
        discard = [] if self.discard is None else [Order("discard", (self.discard,))]
        return [*take, *self.plays, *discard]

    def as_given(self, stand_ins: Collection[int] = ()) -> "Turn":
        """The turn without made-up suits: those of its own `suitless` cards, and of `stand_ins`."""
        bare = {*self.suitless, *stand_ins}
        plays = tuple(replace(play, cards=as_given(play.cards, bare)) for play in self.plays)
        discard = None if self.discard is None else as_given([self.discard], bare)[0]
        return replace(self, plays=plays, discard=discard, drew=as_given(self.drew, bare))


class DealLog(msgspec.Struct, frozen=True):
    """One deal as its log tells it. The pile is bottom first; both stocks are top first."""

    rules: Rules
    first: int
    totals: tuple[int, int]
    hands: tuple[tuple[int, ...], ...]
    pile: tuple[int, ...]
    stock: tuple[int, ...] = ()
    reshuffled: tuple[int, ...] | None = None
    turns: tuple[Turn, ...] = ()
    end: str | None = None
    scores: tuple[int, int] | None = None
    seat: int | None = None
    """Set in a seat's log, whose other hands and stock are empty."""
    red_threes: tuple[tuple[int, ...], ...] = ()
    """In a seat's log: those that each seat laid out before the first turn."""
    replacements: tuple[int, ...] = ()
    """And the cards that the seat drew for its own."""
    forgotten: tuple[int, ...] = ()
    """In a seat's log: the turns whose discards are made up. `UPCARD` stands for the first pile."""
    suitless: tuple[int, ...] = ()
    """In a seat's log: those of the cards dealt that were given without suits."""


class StandIns(NamedTuple):
    """The cards of a position whose suits are made up, and so are never to be shown."""

    hand: frozenset[int] = frozenset()
    pile: frozenset[int] = frozenset()
    melds: frozenset[int] = frozenset()
    elsewhere: frozenset[int] = frozenset()
    """Among the known cards of the other hands and of the stock."""

    @property
    def playable(self) -> frozenset[int]:
        return self.hand | self.pile
