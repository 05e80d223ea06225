"""A turn in words that can be followed one by one at the table, and typed back in."""

from collections.abc import Collection, Iterator, Sequence

import msgspec

from simkit.cards import NO_CARD
from simkit.engine.capturing import top_is_for_a_run
from simkit.engine.state import Position
from simkit.logs.reading import Play, Turn
from simkit.logs.tabled import TabledMelds
from simkit.logs.transcript import cards_text

TAKE_WORDS = {
    "stock": "draw from the stock",
    "pile": "capture the pile",
    "top": "take the top card",
    "none": "take nothing",
}


def _merged(plays: Sequence[Play], position: Position, capturing: bool) -> Iterator[Play]:
    """Plays on one meld that follow each other are told as one, where a capture allows that."""
    melds, waiting, target = TabledMelds.of_mover(position), None, -1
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
        target = melds.make(play)
    yield from filter(None, [waiting])


def turn_words(
    position: Position,
    take: str | None,
    plays: Sequence[Play],
    discard: int | None,
    bare: Collection[int] = (),
) -> list[str]:
    """`position` is the one before the plays. A `take` of None is left untold."""
    words, melds = [TAKE_WORDS[take]] if take else [], TabledMelds.of_mover(position)
    rules = position.rules
    takes_top = take == "pile" or (take == "top" and top_is_for_a_run(position))
    capturing = takes_top or position.turn.top != NO_CARD or position.turn.buried
    for play in _merged(plays, position, capturing):
        cards = cards_text(play.cards, bare)
        if play.kind == "meld":
            words.append(f"meld {cards}")
        elif play.kind == "add":
            words.append(f"add {cards} to {melds.name(play.to, rules)}")
        else:
            words.append(f"join {melds.name(play.source, rules)} to {melds.name(play.to, rules)}")
        melds.make(play)
    return words if discard is None else [*words, f"discard {cards_text([discard], bare)}"]


def turn_text(position: Position, turn: Turn, *, with_take: bool = True) -> str:
    words = turn_words(position, turn.take if with_take else None, turn.plays, turn.discard)
    return "; ".join(words) or "table nothing"
