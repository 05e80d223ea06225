"""A turn in words that can be followed one by one at the table, and typed back in."""

from collections.abc import Collection, Sequence
from functools import partial

import msgspec

from simkit.cards import NO_CARD
from simkit.engine.capturing import top_is_for_a_run
from simkit.engine.state import Position
from simkit.notation.logs.reading import Play, Turn
from simkit.notation.logs.tabled import TabledMelds
from simkit.notation.logs.transcript import cards_text

TAKE_WORDS = {
    "stock": "draw from the stock",
    "pile": "capture the pile",
    "top": "take the top card",
    "none": "take nothing",
}


def _merged(plays: Sequence[Play], position: Position, capturing: bool) -> list[Play]:
    """The plays on one meld are told as one, where a capture allows that."""
    melds, told = TabledMelds.of_mover(position), list[Play]()
    latest: dict[int, int] = {}  # by meld, the place of a play that may take more cards
    for place, play in enumerate(plays):
        if play.kind == "add" and play.to in latest:
            earlier = told[latest[play.to]]
            told[latest[play.to]] = msgspec.structs.replace(
                earlier, cards=earlier.cards + play.cards
            )
            melds.make(play)
            continue
        told.append(play)
        latest[melds.make(play)] = len(told) - 1
        # Buried cards come only after the first play, or after the opening.
        if play.kind == "join" or (capturing and (position.turn.opening or not place)):
            latest.clear()
    return told


def turn_words(
    position: Position,
    take: str | None,
    plays: Sequence[Play],
    discard: int | None,
    bare: Collection[int] = (),
    bare_melds: Collection[int] | None = None,
) -> list[str]:
    """`position` is the one before the plays. A `take` of None is left untold.

    The `bare` cards are named without their suits, and so are runs of them or of `bare_melds`.
    """
    words, melds = [TAKE_WORDS[take]] if take else [], TabledMelds.of_mover(position)
    name = partial(
        melds.name, rules=position.rules, bare=bare if bare_melds is None else bare_melds
    )
    takes_top = take == "pile" or (take == "top" and top_is_for_a_run(position))
    capturing = takes_top or position.turn.top != NO_CARD or position.turn.buried
    for play in _merged(plays, position, capturing):
        cards = cards_text(play.cards, bare)
        if play.kind == "meld":
            words.append(f"meld {cards}")
        elif play.kind == "add":
            shows_suit = any(card not in bare for card in play.cards)
            words.append(
                f"add {cards} to {name(play.to, bare=()) if shows_suit else name(play.to)}"
            )
        else:
            words.append(f"join {name(play.source)} to {name(play.to)}")
        melds.make(play)
    return words if discard is None else [*words, f"discard {cards_text([discard], bare)}"]


def turn_text(position: Position, turn: Turn, *, with_take: bool = True) -> str:
    words = turn_words(position, turn.take if with_take else None, turn.plays, turn.discard)
    return "; ".join(words) or "table nothing"
