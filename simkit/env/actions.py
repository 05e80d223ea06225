"""The actions. Agents are trained on these numbers, so they never change.

Those for wild melds come last, and only rules that have wild melds offer them.
"""

import functools
from itertools import combinations, combinations_with_replacement, product
from typing import Annotated, Any, NamedTuple

from simkit.cards import (
    ACE,
    BLACK_THREE,
    FOUR,
    JOKER_CARD,
    NO_CARD,
    PACK,
    QUEEN,
    RANK_NAMES,
    SUIT_NAMES,
    TAKES,
    TWO,
    WILD_RANK,
    card_name,
    rank_of,
)
from simkit.engine.pack.cardsets import CARD_LIMIT
from simkit.engine.plans.steps import EXTEND_RUN, STEP_KINDS
from simkit.native.records import Array, Int8, Int16, Record
from simkit.rules.ruleset import Rules

(
    TAKE,
    END_TURN,
    OPEN,
    GO_OUT,
    DISCARD,
    STEP,
    NEW,
    TO_GROUP,
    TO_RUN,
    JOIN_GROUPS,
    JOIN_RUNS,
    PAIR_AND_TOP,
    GAP_AND_TOP,
) = range(13)
SLOTS = 3  # among the melds that a play could go on, in the order in which they were laid
ANY_TWO = 4 * TWO
BLOCK_CARDS = 6  # the four suits of a rank, a joker and a two
_STEP_WORDS = (
    "table all the {}s", "table all the {}s but one", "table all the {}s but a pair",
    "make a canasta of {}s", "meld two {}s with a wild", "add a wild to the {}s",
    "extend the longest run with {}", "meld a run from {}", "make a samba from {}",
)  # fmt: skip


class Action(NamedTuple):
    kind: int
    target: int = 0  # a take, a rank or a card
    slot: int = 0  # or a step's kind
    cards: tuple[int, ...] = ()


_RANKS, _NATURALS = range(BLACK_THREE, ACE + 1), range(4 * FOUR, CARD_LIMIT)
_WILDS = (JOKER_CARD, ANY_TWO)


def _cards_of(rank: int) -> list[int]:
    return [card for card in PACK if rank_of(card) == rank]


def _new_groups(rank: int) -> list[Action]:
    melds = list(combinations_with_replacement(_cards_of(rank), 3))
    pairs = combinations_with_replacement(_cards_of(rank), 2) if rank >= FOUR else ()
    melds += [(*pair, wild) for pair in pairs for wild in _WILDS]
    return [Action(NEW, cards=cards) for cards in melds]


def _on_groups(rank: int) -> list[Action]:
    cards = [] if rank == WILD_RANK else _cards_of(rank)
    if rank != BLACK_THREE:
        cards += _WILDS
    adds = [Action(TO_GROUP, rank, slot, (card,)) for card in cards for slot in range(SLOTS)]
    pairs = combinations(range(SLOTS), 2)
    return adds + [Action(JOIN_GROUPS, rank, low * SLOTS + high) for low, high in pairs]


def _on_runs(card: int) -> list[Action]:
    actions = [Action(TO_RUN, card, slot, (card,)) for slot in range(SLOTS)]
    if rank_of(card) <= QUEEN:
        actions.append(Action(NEW, cards=(card, card + 4, card + 8)))
    if FOUR + 3 <= rank_of(card) <= QUEEN:
        actions += [
            Action(JOIN_RUNS, card, low * SLOTS + high) for low, high in product((0, 1), repeat=2)
        ]
    return actions


def _steps(kind: int) -> list[Action]:
    return [Action(STEP, card, kind) for card in _NATURALS[:: 4 if kind < EXTEND_RUN else 1]]


_SUIT_PAIRS = list(combinations_with_replacement(range(4), 2))
_CAPTURES = [
    Action(PAIR_AND_TOP, one * 4 + two, slot) for one, two in _SUIT_PAIRS for slot in range(SLOTS)
]
_CAPTURES += [Action(GAP_AND_TOP, slot=slot) for slot in range(SLOTS)]
_FIRST = [
    *(Action(TAKE, take) for take in range(len(TAKES))),
    *map(Action, (END_TURN, OPEN, GO_OUT)),
]
_FIRST += [Action(DISCARD, card) for card in (JOKER_CARD, *PACK) if card >= JOKER_CARD]
_FIRST += [step for kind in range(STEP_KINDS) for step in _steps(kind)]
# Blocks of single plays, so that a mask need try only those of some ranks and cards.
NEW_GROUPS, ON_GROUPS, ON_RUNS, CAPTURES = 0, 16, 32, 32 + CARD_LIMIT
_BLOCKS = {NEW_GROUPS + rank: _new_groups(rank) for rank in _RANKS}
_BLOCKS |= {ON_GROUPS + rank: _on_groups(rank) for rank in _RANKS}
_BLOCKS |= {ON_RUNS + card: _on_runs(card) for card in _NATURALS} | {CAPTURES: _CAPTURES}
USUAL_COUNT = len(_FIRST) + sum(map(len, _BLOCKS.values()))
_BLOCKS[NEW_GROUPS + WILD_RANK] = [
    Action(NEW, cards=cards) for cards in combinations_with_replacement(_WILDS, 3)
]
_BLOCKS[ON_GROUPS + WILD_RANK] = _on_groups(WILD_RANK)
ALL = [*_FIRST, *(action for block in _BLOCKS.values() for action in block)]
NUMBERS = {action: number for number, action in enumerate(ALL)}
ACTION_COUNT = len(ALL)
END_ACTION, OPEN_ACTION, OUT_ACTION = (NUMBERS[Action(kind)] for kind in (END_TURN, OPEN, GO_OUT))


def _name(action: Action) -> str:
    kind, target, slot, _ = action
    cards = " ".join("2" if card == ANY_TWO else card_name(card) for card in action.cards)
    low, high = (place + 1 for place in divmod(slot, SLOTS))
    if kind == TAKE:
        return f"take {TAKES[target]}"
    if kind == STEP:
        what = RANK_NAMES[rank_of(target)] if slot < EXTEND_RUN else card_name(target)
        return _STEP_WORDS[slot].format(what)
    if kind in (TO_GROUP, JOIN_GROUPS) and target == WILD_RANK:
        return f"add {cards} to wild meld {high}" if cards else f"join wild melds {low} and {high}"
    if kind in (TO_GROUP, JOIN_GROUPS):
        play = f"add {cards} to group {high}" if cards else f"join groups {low} and {high}"
        return f"{play} of {RANK_NAMES[target]}s"
    return {
        END_TURN: "end the turn",
        OPEN: "open",
        GO_OUT: "go out",
        DISCARD: f"discard {card_name(target)}",
        NEW: f"meld {cards}",
        TO_RUN: f"add {cards} to run {high}",
        JOIN_RUNS: f"join run {high} from {card_name(target)} to run {low} below it",
        PAIR_AND_TOP: f"add the top card and its {SUIT_NAMES[target >> 2 & 3]} and "
        f"{SUIT_NAMES[target & 3]} to group {high}",
        GAP_AND_TOP: f"add the top card and those between to run {high}",
    }[kind]


_NAMES = tuple(map(_name, ALL))
ACTIONS = _NAMES[:USUAL_COUNT]
"""Each action in words, by its number, under rules without wild melds."""


def actions_for(rules: Rules) -> tuple[str, ...]:
    return _NAMES if rules.wild_melds else ACTIONS


class ActionEntry(Record):
    once: int  # a mask of the cards that it needs
    kind: Int8
    target: Int8
    slot: Int8
    cards: Annotated[Array[Int8], 3]
    wilds: Int8
    naturals: Int8  # both are 0 unless it melds or adds its cards, and `_is_plain`


class Need(Record):
    card: int
    lacking: Annotated[Array[int], 4]  # by the copies in the hand: the actions that need more


class ActionBlock(Record):
    """Single plays that are tried together. A set of them has a bit for each, from `start`."""

    start: int
    every: int
    lone: int  # those that need no second meld of their rank or suit
    needs: Annotated[Array[Need], BLOCK_CARDS]


class ActionList(Record):
    entries: Annotated[Array[ActionEntry], ACTION_COUNT]
    blocks: Annotated[Array[ActionBlock], CAPTURES + 1]
    discards: Annotated[Array[Int16], CARD_LIMIT]
    steps: Annotated[Array[Int16], STEP_KINDS * CARD_LIMIT]


def _is_plain(cards: tuple[int, ...]) -> bool:
    """Whether they have no black three, which binds a turn to go out, and at most one wild."""
    return sum(card in _WILDS for card in cards) <= 1 and BLACK_THREE not in map(rank_of, cards)


@functools.cache
def action_list() -> ActionList:
    table: Any = ActionList.new()
    entries = table.memory["entries"][0]
    for number, (kind, target, slot, cards) in enumerate(ALL):
        wilds = sum(card in _WILDS for card in cards)
        counts = (wilds, len(cards) - wilds) if _is_plain(cards) else (0, 0)
        once = sum(1 << card for card in set(cards))
        entries[number] = (once, kind, target, slot, (*cards, *[NO_CARD] * 3)[:3], *counts)
        if kind in (DISCARD, STEP):
            (table.steps if kind == STEP else table.discards)[slot * CARD_LIMIT + target] = number
    for block, actions in _BLOCKS.items():
        _describe(table.blocks[block], actions)
    made: ActionList = table
    return made


def _describe(block: ActionBlock, actions: list[Action]) -> None:
    block.start, block.every = NUMBERS[actions[0]], (1 << len(actions)) - 1
    cards = sorted({card for action in actions for card in action.cards})
    for place, (kind, _, slot, own) in enumerate(actions):
        block.lone |= (not slot and kind not in (JOIN_GROUPS, JOIN_RUNS)) << place
        for card in own:
            need = block.needs[cards.index(card)]
            need.card = card
            # Twos may be of several suits, so only one is asked for.
            for held in range(1 if card == ANY_TWO else own.count(card)):
                need.lacking[held] |= 1 << place
