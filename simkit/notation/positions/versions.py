"""The exact positions that a half-remembered one may stand for."""

import math
import random
from collections.abc import Mapping, Sequence
from itertools import chain, product
from typing import NamedTuple

from simkit.cards import side_of
from simkit.engine.plans.captures import legal_takes
from simkit.engine.state import AFTER_TAKE, Position
from simkit.errors import InputError
from simkit.inputs.messages import Problems
from simkit.notation.cards import ANY_SUIT, UNKNOWN
from simkit.notation.model import StandIns
from simkit.notation.positions.building import (
    build_position,
    check_cards,
    check_sizes,
    recall_discards,
)
from simkit.notation.positions.hand_sizes import doubts_on_hand_sizes, fit_each_other
from simkit.notation.positions.position_file import TypedPosition
from simkit.notation.positions.sizes import hand_names, size_text
from simkit.rules.ruleset import Rules

VERSIONS = 128
MOST_TRIED = 20_000  # combinations of sizes
GUESS_REACH = 3  # cards, to either side of the likeliest size of a hand

Sizes = tuple[int, ...]  # the other hands', and then the pile's


class KnownPosition(NamedTuple):
    """What the mover knows. If that is not exact, it stands for several `versions`."""

    position: Position
    """The one that is shown, and in which the turns are listed."""
    rules: Rules
    stand_ins: StandIns = StandIns()
    notes: Sequence[str] = ()
    versions: Sequence[Position] = ()
    """World number n is dealt from version n, counted round and round."""
    sizes: Mapping[str, Sequence[int]] = {}
    """For each thing whose size varies, that size in each version."""


def known_position(typed: TypedPosition, problems: Problems) -> KnownPosition:
    """Make a typed position exact. Its faults are told together with the `problems` of its form."""
    is_whole = not problems.found
    zones = [typed.hand], [typed.pile], [*chain(*typed.melds)], [*typed.known, typed.stock]
    suitless = [
        [(cards, at) for cards in zone for at, card in enumerate(cards) if card >= ANY_SUIT]
        for zone in zones
    ]
    check_cards(typed, problems)
    stand_ins = StandIns(*(frozenset(cards[at] for cards, at in zone) for zone in suitless))
    fitting: list[Sizes] = []
    with problems.noting():
        fitting = _fitting_sizes(typed) if is_whole else []
    problems.raise_any()
    dice = random.Random(0)
    chosen = dice.sample(fitting, min(len(fitting), VERSIONS))
    middle = min(chosen, key=lambda sizes: (sizes[-1], _distance(sizes, fitting)))
    built = {sizes: build_position(_settled(typed, sizes)) for sizes in chosen}
    # A turn that is listed must be legal in every version, as it may not be if the stock is gone.
    chosen = [sizes for sizes in chosen if _takes(built[sizes]) == _takes(built[middle])]
    for position in built.values():
        recall_discards(position)
    cycle = [chosen[number % len(chosen)] for number in range(VERSIONS if chosen[1:] else 1)]
    notes, varied = [*typed.assumed, *doubts_on_hand_sizes(_settled(typed, middle))], {}
    given = (*typed.hand_sizes, typed.pile_sizes)
    names = [*hand_names(typed.rules.players), "the pile"]
    for name, sizes, said in zip(names, zip(*cycle, strict=True), given, strict=True):
        if said is None or len(said) > 1:
            span = size_text(range(min(sizes), max(sizes) + 1))
            notes.append(f"{name.capitalize()} is taken to have {span} cards.")
        if len(set(sizes)) > 1:
            varied[name] = list(sizes)
    return KnownPosition(
        built[middle], typed.rules, stand_ins, notes, [built[sizes] for sizes in cycle], varied
    )


def _takes(position: Position) -> tuple[int, bool]:
    takes = 0 if position.phase == AFTER_TAKE else legal_takes(position)
    return takes | position.turn.take << 8, position.stock_size > 0


def _distance(sizes: Sizes, fitting: list[Sizes]) -> int:
    sample = fitting[:: len(fitting) // 50 + 1]
    return sum(abs(own - other) for each in sample for own, other in zip(sizes, each, strict=True))


def _settled(typed: TypedPosition, sizes: Sizes) -> TypedPosition:
    pile = [UNKNOWN] * (sizes[-1] - len(typed.pile)) + typed.pile
    return typed._replace(other_hands=sizes[:-1], pile=pile)


def _fitting_sizes(typed: TypedPosition) -> list[Sizes]:
    """The sizes that the rules allow. If none are, the fault of the middle ones is raised."""
    ranges = [sizes or _guess(typed, seat) for seat, sizes in enumerate(typed.hand_sizes, 1)]
    ranges.append(typed.pile_sizes)
    is_few = math.prod(map(len, ranges)) <= MOST_TRIED
    every = list(product(*ranges)) if is_few else _some_sizes(typed, ranges)
    allowed = [sizes for sizes in every if _is_allowed(_settled(typed, sizes))]
    if not allowed:
        check_sizes(_settled(typed, tuple(each[len(each) // 2] for each in ranges)))
        raise InputError("no sizes within these ranges fit each other")
    return [s for s in allowed if not doubts_on_hand_sizes(_settled(typed, s))] or allowed


def _some_sizes(typed: TypedPosition, ranges: list[range]) -> list[Sizes]:
    """A sample of the sizes. Few fit each other before a side opens, so it goes seat by seat."""
    dice, fitting = random.Random(0), list[Sizes]([()])
    for sizes in ranges:
        fitting = [s for s in fitting if fit_each_other(typed._replace(other_hands=s))]
        kept = dice.sample(fitting, min(len(fitting), MOST_TRIED // len(sizes)))
        fitting = [(*begun, size) for begun in kept for size in sizes]
    drawn = {tuple(map(dice.choice, ranges)) for _ in range(MOST_TRIED)}
    return sorted(drawn.union(fitting))


def _is_allowed(typed: TypedPosition) -> bool:
    try:
        check_sizes(typed)
    except InputError:
        return False
    return True


def _guess(typed: TypedPosition, seat: int) -> range:
    """The likely sizes of a hand that is not remembered.

    It grows with each round, which the pile counts, and shrinks by its share of the melds.
    """
    rules, growth = typed.rules, typed.rules.draw - 1
    grown = growth * typed.pile_sizes[len(typed.pile_sizes) // 2] // rules.players
    if not typed.melds[0]:
        grown = len(typed.hand) - rules.hand_size - (rules.draw if typed.drawn else 0)
    tabled = sum(map(len, typed.melds[side_of(seat)])) // (rules.players // 2)
    known = len(typed.known[seat - 1]) if seat <= len(typed.known) else 0
    likeliest = max(rules.hand_size + max(grown, 0) - tabled, known, 2)
    return range(max(likeliest - GUESS_REACH, 1), likeliest + GUESS_REACH + 1)
