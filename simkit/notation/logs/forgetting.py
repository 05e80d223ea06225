"""Taking the made-up cards of a seat's log out of what that seat knows."""

from typing import NamedTuple

from simkit.cards import rank_of, side_of
from simkit.engine.convert import fill, listed
from simkit.engine.pack.card_counts import enter, strike
from simkit.engine.state import HISTORY, Table
from simkit.engine.worlds import FORGOTTEN
from simkit.notation.logs.reading import UPCARD, DealLog


def forget(log: DealLog, table: Table) -> Table:
    """A copy of one of the log's tables. Only sampled worlds of it can be played on."""
    table = table.copied()
    position, pile, is_turned = table.position, listed(table.position.pile), table.position.renewed
    for seat, place, card in _whereabouts(log, position.turns):
        if seat is None and not is_turned and pile[place : place + 1] == [card]:
            pile[place] = FORGOTTEN
            position.pile_ranks -= 1 << 4 * rank_of(card)
            enter(position.hidden, card)
        elif seat not in (None, log.seat) and position.seats[seat].known.copies[card]:
            strike(position.seats[seat].known, card)
            enter(position.hidden, card)
    fill(position.pile, pile)
    for turn in log.forgotten:
        if 0 <= turn < min(position.turns, HISTORY):
            position.history[turn].discard = FORGOTTEN
    return table


class Suitless(NamedTuple):
    """The cards whose suits are made up: in the seat's hand, the pile and each side's melds."""

    hand: set[int]
    pile: set[int]
    melds: tuple[set[int], set[int]]


def suitless_after(log: DealLog, turns: int) -> Suitless:
    """Where the cards that were given without suits may be after so many turns."""
    dealt, melds = set(log.suitless), (set[int](), set[int]())
    hand = dealt & {card for cards in (*log.hands, log.replacements) for card in cards}
    pile = dealt & set(log.pile)
    thrown = set(pile)
    for turn in log.turns[:turns]:
        bare = set(turn.suitless)
        if turn.seat == log.seat and turn.take == "stock":
            hand |= bare & set(turn.drew) if turn.drew else thrown  # a turned pile names no draw
        elif turn.seat == log.seat and turn.take != "none":
            hand |= pile
        if turn.take == "pile":
            pile.clear()
        melds[side_of(turn.seat)].update(bare & {c for play in turn.plays for c in play.cards})
        pile |= bare.intersection([turn.discard])
        thrown |= pile
    return Suitless(hand, pile, melds)


def suitless_draw(log: DealLog, turn: int) -> set[int]:
    """Among these are the cards that a turn draws, if their suits are made up."""
    drawing = log.turns[turn]
    return set(drawing.suitless) if drawing.drew else suitless_after(log, turn + 1).hand


def _whereabouts(log: DealLog, turns: int) -> list[tuple[int | None, int, int]]:
    """After so many turns: the seat that took each made-up card, or else its place in the pile."""
    pile = [(card, UPCARD in log.forgotten) for card in log.pile]
    taken: list[tuple[int | None, int, int]] = []
    for number, turn in enumerate(log.turns[:turns]):
        kept = {"pile": 0, "top": len(pile) - 1}.get(turn.take, len(pile))
        taken += [(turn.seat, 0, card) for card, is_made_up in pile[kept:] if is_made_up]
        del pile[kept:]
        if turn.discard is not None:
            pile.append((turn.discard, number in log.forgotten))
    return taken + [(None, at, card) for at, (card, is_made_up) in enumerate(pile) if is_made_up]
