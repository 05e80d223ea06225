"""Between Python and the records that compiled code reads: rules, and lists of cards."""

import functools
from typing import Any, cast

from simkit.cards import JOKER, JOKER_CARD, all_cards
from simkit.engine.pack.card_counts import CardCounts, enter
from simkit.engine.pack.cardsets import CARD_LIMIT, Cards, Stack, count
from simkit.engine.state import (
    NO_LIMIT,
    Game,
    Holdings,
    Options,
    PastTurn,
    Position,
    Seat,
    TurnState,
)
from simkit.native.bit_sets import members
from simkit.native.specializing import Specializer
from simkit.rules.ruleset import OPTIONS, Rules


def fill(stack: Stack, cards: list[int]) -> None:
    stack.size = len(cards)
    cast(Any, stack.cards)[: len(cards)] = cards


def listed(stack: Stack) -> list[int]:
    return list(cast(Any, stack.cards)[: stack.size].tolist())


@functools.lru_cache(maxsize=512)
def game_of(rules: Rules) -> Game:
    """The rules as a record. An option that is a choice of words becomes its word's place."""
    any_wilds = rules.after_canasta == "any"
    by_wilds = rules.clean_to_go_out + rules.dirty_to_go_out > 0
    derived = {
        "largest_group": rules.canasta_size if rules.after_canasta == "closed" else NO_LIMIT,
        "naturals_for_any_wilds": rules.canasta_size - rules.max_wilds if any_wilds else NO_LIMIT,
        "capture_with_run": rules.capture_with_run and rules.runs,
        "top_onto_run": rules.top_onto_run and rules.runs,
        "joins_groups": rules.joins != "none",
        "joins_runs": rules.joins == "all",
        "pair_takes_wild": rules.max_wilds > 0 and rules.naturals_per_wild <= 2,
        "asks_for_kinds": by_wilds or rules.sambas_to_go_out + rules.wild_to_go_out > 0,
        "plans_every_wild": by_wilds or not rules.wilds_on_canasta,
    }
    game = Game.new()
    for name in Options.__annotations__:
        value = derived[name] if name in derived else getattr(rules, name)
        code = OPTIONS[name].choices.index(value) if isinstance(value, str) else value
        setattr(game.rules, name, code)
    pack = all_cards(rules.decks, rules.jokers)
    fill(game.pack, pack)
    for card in pack:
        enter(game.cards, card)
    game.opening_limits = len(rules.opening_from)
    for place, total in enumerate(rules.opening_from):
        game.opening_from[place] = total
    for place, points in enumerate(rules.opening_points):
        game.opening_points[place] = points
    return game


def cards_of(hand: Cards) -> list[int]:
    """A hand's cards in rising order."""
    masks = (hand.once, hand.twice, hand.thrice)
    cards = [card for mask in masks for card in members(mask) if card != JOKER_CARD]
    return sorted(cards + [JOKER_CARD] * count(hand.ranks, JOKER))


def counted_in(counted: CardCounts) -> list[int]:
    """The counted cards, in rising order."""
    return [card for card in range(CARD_LIMIT) for _ in range(counted.copies[card])]


def _fields(record: Any, *names: str) -> list[str]:
    return [record.layout.label(name) for name in names or record.__annotations__]


@functools.cache  # never dropped, since players hold the addresses of its code
def specializer_for(rules: Rules, forgetful: bool) -> Specializer:
    """A specializer whose code plays only these rules, and keeps no moves for a log.

    If `forgetful` it counts no cards and keeps no past turns either.
    """
    options = game_of(rules).rules
    values = (int(getattr(options, name)) for name in Options.__annotations__)
    facts: dict[str, int | None] = dict(zip(_fields(Options), values, strict=True))
    zeros = _fields(Position, "recording") + _fields(TurnState, "moves")
    zeros += [] if rules.runs else _fields(Holdings, "runs", "run_cards", "run_ends")
    zeros += [] if max(rules.decks, rules.jokers) > 2 else _fields(Cards, "thrice")
    unread = _fields(Position, "last_moves")
    unread += _fields(Seat, "thrown") + _fields(CardCounts) + _fields(PastTurn) if forgetful else []
    return Specializer(facts | dict.fromkeys(zeros, 0) | dict.fromkeys(unread))
