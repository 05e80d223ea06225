"""Turns in words: as orders that can be followed and typed back in, and as a story."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from simkit.cards import NO_CARD, side_of
from simkit.engine.capturing import top_is_for_a_run
from simkit.engine.state import Position
from simkit.inputs.messages import counted
from simkit.notation.cards import as_given, cards_line, cards_text, in_hand_order, is_red_three
from simkit.notation.melds import (
    Melds,
    after_plays,
    canasta_kind,
    distinct_name,
    meld_name,
    melds_of_mover,
)
from simkit.notation.model import MeldName, Order, Play, Turn

TAKE_WORDS = {
    "stock": "draw from the stock",
    "pile": "capture the pile",
    "top": "take the top card",
    "none": "take nothing",
}
TAKE_VERBS = {"stock": "draw", "pile": "capture", "top": "top", "none": "pass"}
"""The word by which each take is ordered."""

YOU = "You"
_OTHER_SEATS = {
    2: ("Your opponent",),
    4: ("Left opponent", "Partner", "Right opponent"),
    6: ("Left opponent", "Left partner", "Far opponent", "Right partner", "Right opponent"),
}


def seat_titles(players: int, own: int) -> tuple[str, ...]:
    """What the person in seat `own` calls each seat."""
    return tuple((YOU, *_OTHER_SEATS[players])[seat - own] for seat in range(players))


class Step(NamedTuple):
    """One part of a turn as advice words it. Its `kind` is that of an `Order`."""

    kind: str
    words: str


def steps_text(steps: Iterable[Step], short_draw: bool = False) -> str:
    """The steps on one line. With `short_draw`, a draw is told in one word."""
    return "; ".join(
        TAKE_VERBS[kind] if short_draw and kind == "stock" else words for kind, words in steps
    )


def _order_text(order: Order, s: str = "") -> str:
    """An order in words. `s` ends its verb, to tell of somebody else."""
    verb = TAKE_VERBS.get(order.kind, order.kind) + s
    target = order.to.words and f"to {order.to.words}"
    return " ".join(filter(None, (verb, cards_line(order.cards), order.source.words, target)))


def orders_text(orders: Iterable[Order]) -> str:
    """The words that read back as these orders."""
    told = ((" " if order.kind == "with" else "; ") + _order_text(order) for order in orders)
    return "".join(told).removeprefix("; ")


def _order_for(play: Play, to: str, source: str) -> Order:
    """The order for a play whose melds have these names."""
    return Order(
        play.kind,
        in_hand_order(play.cards),
        MeldName("" if play.kind == "meld" else to),
        MeldName(source if play.kind == "join" else ""),
    )


def play_text(play: Play) -> str:
    """A play with its melds' numbers, for a message about a log or a policy."""
    return _order_text(_order_for(play, f"meld {play.to}", f"meld {play.source}"))


def turn_orders(position: Position, turn: Turn, stand_ins: Collection[int] = ()) -> list[Order]:
    """The orders for a turn's plays and discard in `position`, whose melds may hold `stand_ins`."""
    melds, orders = tuple(as_given(meld, stand_ins) for meld in melds_of_mover(position)), []
    for play in _merged(position, turn):
        to, source = (
            distinct_name(melds, number, position.rules, play.cards) if number >= 0 else ""
            for number in (play.to, play.source)
        )
        orders.append(_order_for(play, to, source))
        melds = after_plays(melds, play)
    return orders if turn.discard is None else [*orders, Order("discard", (turn.discard,))]


def turn_steps(position: Position, turn: Turn, stand_ins: Collection[int] = ()) -> list[Step]:
    """A turn's take, plays and discard, as advice words them."""
    take = [Step(turn.take, TAKE_WORDS[turn.take])] if turn.take else []
    rest = [Step(each.kind, _order_text(each)) for each in turn_orders(position, turn, stand_ins)]
    return [*take, *rest] or [Step("done", "table nothing")]


def turn_text(position: Position, turn: Turn) -> str:
    """A turn as advice words it: `capture the pile; meld 9 9 9; discard 5`."""
    return steps_text(turn_steps(position, turn))


def _merged(position: Position, turn: Turn) -> list[Play]:
    """The turn's plays, with those on one meld made one where a capture allows that."""
    takes_top = turn.take == "pile" or (turn.take == "top" and top_is_for_a_run(position))
    capturing = takes_top or position.turn.top != NO_CARD or position.turn.buried
    laid, told = position.sides[side_of(position.seat)].has.laid, list[Play]()
    latest: dict[int, int] = {}  # by meld, the place of a play that may take more cards
    for place, play in enumerate(turn.plays):
        if play.kind == "add" and play.to in latest:
            earlier = told[latest[play.to]]
            told[latest[play.to]] = replace(earlier, cards=earlier.cards + play.cards)
            continue
        latest[laid if play.kind == "meld" else play.to] = len(told)
        told.append(play)
        laid += play.kind == "meld"
        # Buried cards come only after the first play, or after the opening.
        if play.kind == "join" or (capturing and (position.turn.opening or not place)):
            latest.clear()
    return told


def story(
    position: Position, turn: Turn, melds: Melds, pile: Sequence[int], shows_draw: bool, s: str
) -> Iterator[str]:
    """Each step of a turn as an onlooker tells it. `turn.drew` must hold all that was drawn."""
    if turn.take == "pile":
        yield f"capture{s} {counted(len(pile), 'card')} ({cards_line(pile[::-1])})"
    elif turn.take == "stock":
        yield _draw_told(position, turn.drew, shows_draw, s)
    else:
        yield f"take{s} " + (
            "nothing" if turn.take == "none" else f"the top card, {cards_line(pile[-1:])}"
        )
    for play in turn.plays:
        grown, joined = (melds[number] if number >= 0 else () for number in (play.to, play.source))
        told = _order_text(_order_for(play, meld_name(grown, play.cards), cards_text(joined)), s)
        melds = after_plays(melds, play)
        was, now = (canasta_kind(meld, position.rules) for meld in (grown, melds[play.to]))
        yield told if now == was else f"{told} ({now})"
    if turn.discard is not None:
        yield _order_text(Order("discard", (turn.discard,)), s)


def _draw_told(position: Position, drew: Sequence[int], is_seen: bool, s: str) -> str:
    kept = [card for card in drew if not is_red_three(card)]
    told = f"draw{s} {cards_text(kept) or 'no card'}" if is_seen else f"draw{s}"
    if threes := len(drew) - len(kept):
        told += f" and lay{s} out {'a red three' if threes == 1 else f'{threes} red threes'}"
    if len(drew) > position.stock_size:
        told = f"make{s} the pile of {position.pile.size} a new stock, {told}"
    return told
