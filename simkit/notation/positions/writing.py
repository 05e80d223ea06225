"""Writing what the seat to move knows as a position file."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping

from simkit.cards import (
    JOKER,
    JOKER_CARD,
    RANK_POINTS,
    TWO,
    all_cards,
    rank_of,
    side_of,
)
from simkit.engine.convert import cards_of, counted_in, listed
from simkit.engine.state import AFTER_TAKE, NONE, Meld, Position
from simkit.native.bit_sets import members
from simkit.notation.cards import as_given, cards_line, in_hand_order
from simkit.notation.model import StandIns
from simkit.rules.ruleset import Rules


def _melds(position: Position, rules: Rules) -> list[list[list[int]]]:
    """The cards of our melds and of theirs.

    A meld keeps no suits or kinds of wild, so they are told from which cards are nowhere else.
    """
    tabled = Counter(all_cards(rules.decks, rules.jokers))
    tabled.subtract([*counted_in(position.hidden), *listed(position.pile)])
    tabled.subtract(_known_stock(position, rules))
    for seat in range(rules.players):
        tabled.subtract(counted_in(position.seats[seat].known))
    sides = [position.sides[side_of(position.seat + step)] for step in (0, 1)]
    melds = [[s.melds[n] for n in members(s.has.live)] for s in sides]
    cards = [[_marked(meld, tabled) for meld in side] for side in melds]
    for side, side_melds, side_cards in zip(sides, melds, cards, strict=True):
        for meld, found in zip(side_melds, side_cards, strict=True):
            if found:
                found += _taken(list(found), meld.naturals - len(found), tabled)
        naturals = sum(RANK_POINTS[rank_of(card)] for found in side_cards for card in found)
        wilds = sum(meld.wilds for meld in side_melds)
        extra = side.has.points - naturals - wilds * RANK_POINTS[TWO]
        jokers = extra // (RANK_POINTS[JOKER] - RANK_POINTS[TWO])
        for meld, found in zip(side_melds, side_cards, strict=True):
            here = min(jokers, meld.wilds)
            jokers -= here
            found += [JOKER_CARD] * here + _taken(
                range(4 * TWO, 4 * TWO + 4), meld.wilds - here, tabled
            )
    return cards


def _marked(meld: Meld, tabled: dict[int, int]) -> list[int]:
    cards = members(meld.cards)
    for card in cards:
        tabled[card] -= 1
    return cards


def _taken(choices: Iterable[int], number: int, tabled: dict[int, int]) -> list[int]:
    rank = rank_of(next(iter(choices)))
    cards = []
    for _ in range(number):
        cards.append(max(range(4 * rank, 4 * rank + 4), key=tabled.__getitem__))
        tabled[cards[-1]] -= 1
    return cards


def _known_stock(position: Position, rules: Rules) -> list[int]:
    """The cards of a stock that is the turned pile, top first."""
    turned = position.renewed and rules.stock_end == "turn_pile"
    return listed(position.turned)[: position.stock_size][::-1] if turned else []


def position_text(position: Position, rules: Rules, stand_ins: StandIns | None = None) -> str:
    """What the mover knows as a position file, without the suits of any `stand_ins`."""

    def line(cards: Iterable[int], made_up: frozenset[int]) -> str:
        return cards_line(as_given(cards, made_up))

    bare = stand_ins or StandIns()
    seat = position.seat
    ours, theirs = (position.sides[side_of(seat + step)].has for step in (0, 1))
    others = [position.seats[(seat + step) % rules.players] for step in range(1, rules.players)]
    known = [counted_in(other.known) for other in others]
    our_melds, their_melds = (
        [line(in_hand_order(meld), bare.melds) for meld in side] for side in _melds(position, rules)
    )
    hand, pile = cards_of(position.hand), listed(position.pile)
    drawn = position.phase == AFTER_TAKE and position.turn.take != NONE
    if position.turn.top in hand:  # a file can't hold a capture just begun, so it is taken back
        hand.remove(position.turn.top)
        pile, drawn = [*pile, position.turn.top], False
    always = {
        "game": rules.game,
        "hand": line(hand, bare.hand),
        "drawn": drawn,
        "pile": line(pile, bare.pile),
        "other_hands": [other.hand_size for other in others],
    }
    shuffled = position.renewed and rules.stock_end == "shuffle_pile"
    if_any = {
        "our_melds": our_melds,
        "their_melds": their_melds,
        "our_red_threes": ours.red_threes,
        "their_red_threes": theirs.red_threes,
        "known": [line(cards, bare.elsewhere) for cards in known] if any(known) else [],
        "totals": [ours.total, theirs.total] if ours.total or theirs.total else [],
        "pile_turned": position.renewed,
        "stock": line(_known_stock(position, rules), bare.elsewhere),
        "shuffled": line(listed(position.turned), bare.elsewhere) if shuffled else "",
        "idle_turns": position.idle_turns,
        "lay_down_turns": position.lay_down_turns,
        "concealed": bool(
            our_melds and rules.concealed_bonus and not position.seats[seat].has_played
        ),
    }
    settings = always | {key: value for key, value in if_any.items() if value}
    return settings_text(settings, rules)


def settings_text(settings: Mapping[str, object], rules: Rules) -> str:
    """A position file with these keys, and under them any house rules."""
    lines = [f"{key} = {json.dumps(value)}" for key, value in settings.items()]
    if changes := rules.changes():
        lines += ["", "[rules]", *(f"{key} = {json.dumps(v)}" for key, v in changes.items())]
    return "\n".join(lines) + "\n"
