"""A turn in words that can be followed one by one at the table, and typed back in."""

from collections.abc import Collection, Iterator, Sequence

import msgspec

from simkit.cards import TWO, rank_of, side_of
from simkit.engine.convert import members
from simkit.engine.state import Position
from simkit.logs.reading import Play, Turn
from simkit.logs.transcript import cards_text, meld_name

TAKE_WORDS = {
    "stock": "draw from the stock",
    "pile": "capture the pile",
    "top": "take the top card",
    "none": "take nothing",
}


class Melds:
    """A side's melds as a turn changes them, each as its naturals and its length."""

    def __init__(self, position: Position) -> None:
        side = position.sides[side_of(position.seat)]
        self._largest = position.rules.largest_group, position.rules.canasta_size
        self._laid = side.has.laid
        self._melds = {
            number: (members(meld.cards), meld.naturals + meld.wilds)
            for number in members(side.has.live)
            for meld in [side.melds[number]]
        }

    def make(self, play: Play) -> None:
        cards, length = [card for card in play.cards if rank_of(card) > TWO], len(play.cards)
        if play.kind == "meld":
            self._melds[self._laid] = cards, length
            self._laid += 1
            return
        if play.kind == "join":
            cards, length = self._melds.pop(play.source)
        old = self._melds[play.to]
        self._melds[play.to] = old[0] + cards, old[1] + length

    @property
    def newest(self) -> int:
        return self._laid - 1

    @property
    def open_names(self) -> dict[int, str]:
        """Those that can take another card, under names that twins may share."""
        return {
            number: meld_name(cards)
            for number, (cards, length) in self._melds.items()
            if length < self._largest[rank_of(min(cards)) != rank_of(max(cards))]
        }

    def name(self, number: int) -> str:
        """`the Qs` or `5H-9H`, with its number from 1 if another has the same name."""
        name = meld_name(self._melds[number][0])
        twins = sum(other == name for other in self.open_names.values())
        return f"{name} #{number + 1}" if twins > 1 else name


def _merged(plays: Sequence[Play], position: Position, capturing: bool) -> Iterator[Play]:
    """Plays on one meld that follow each other are told as one, where a capture allows that."""
    melds, waiting, target = Melds(position), None, -1
    opening = position.turn.opening
    for place, play in enumerate(plays):
        is_bound = capturing and (opening or place == 1)
        if (
            waiting
            and waiting.kind != "join"
            and (play.kind, play.to) == ("add", target)
            and not is_bound
        ):
            waiting = msgspec.structs.replace(waiting, cards=waiting.cards + play.cards)
        else:
            yield from filter(None, [waiting])
            waiting = play
        melds.make(play)
        target = melds.newest if play.kind == "meld" else play.to
    yield from filter(None, [waiting])


def turn_words(
    position: Position,
    take: str | None,
    plays: Sequence[Play],
    discard: int | None,
    bare: Collection[int] = (),
) -> list[str]:
    """`position` is the one before the plays. A `take` of None is left untold."""
    words, melds = [TAKE_WORDS[take]] if take else [], Melds(position)
    for play in _merged(plays, position, take == "pile" or position.turn.buried):
        cards = cards_text(play.cards, bare)
        if play.kind == "meld":
            words.append(f"meld {cards}")
        elif play.kind == "add":
            words.append(f"add {cards} to {melds.name(play.to)}")
        else:
            words.append(f"join {melds.name(play.source)} to {melds.name(play.to)}")
        melds.make(play)
    return words if discard is None else [*words, f"discard {cards_text([discard], bare)}"]


def turn_text(position: Position, turn: Turn, *, with_take: bool = True) -> str:
    words = turn_words(position, turn.take if with_take else None, turn.plays, turn.discard)
    return "; ".join(words) or "table nothing"
