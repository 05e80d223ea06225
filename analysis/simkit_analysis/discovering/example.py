"""A discard from real play that shows how a card is used."""

from typing import NamedTuple

import numpy as np

from simkit.cards import FOUR, RANK_NAMES, SUIT_SYMBOLS, rank_of, suit_of
from simkit.inputs.messages import listed
from simkit.strategies.blitz.facts import FACTS, HELD
from simkit_analysis.discovering.choices import Decisions
from simkit_analysis.discovering.plan import Card
from simkit_analysis.discovering.terms import COUNTS, SITUATIONS, terms_of

MOST_CARDS = 8


class ExampleCard(NamedTuple):
    rank: str
    suit: str
    """Its symbol, or nothing where it doesn't matter."""
    copies: int
    """How many cards of the hand it stands for, where suits don't matter."""
    lines: tuple[int, ...]
    """The numbers of those that hold for it, from 1."""
    points: int
    is_thrown: bool


class Example(NamedTuple):
    situation: str
    cards: list[ExampleCard]


def signed(points: int) -> str:
    return f"{points:+}".replace("-", "−") if points else "0"


def example_of(choices: Decisions, card: Card, has_runs: bool) -> Example | None:
    """Of the small hands with one best card, the first in which most lines come into it."""
    numbered = [(n, line) for n, line in enumerate(card, 1) if line.part == "discard"]
    if not (numbered and len(choices.options)):
        return None
    starts, scores, chosen = choices.starts[:-1], choices.scores(card), choices.chosen(card)
    sizes = np.diff(choices.starts)
    is_best = scores == np.repeat(scores[chosen], sizes)
    used = sum(
        np.logical_or.reduceat(choices.holds(line.condition), starts) for _, line in numbered
    )
    is_clear = (np.add.reduceat(is_best, starts) == 1) & (sizes <= MOST_CARDS)
    at = int(np.argmax(is_clear * (100 + 10 * used + np.minimum(sizes, 6)) - sizes // 9))
    cards = []
    for option in range(starts[at], starts[at] + sizes[at]):
        number = int(choices.options[option])
        has_suit = has_runs and rank_of(number) >= FOUR
        cards.append(
            ExampleCard(
                RANK_NAMES[rank_of(number)].replace("JK", "Joker"),
                SUIT_SYMBOLS[suit_of(number)] if has_suit else "",
                1 if has_suit else int(choices.facts[HELD, option]),
                tuple(n for n, line in numbered if choices.holds(line.condition)[option]),
                int(scores[option]),
                option == chosen[at],
            )
        )
    true = []
    for term in (term for _, line in numbered for term in terms_of(line.condition)):
        if term in SITUATIONS and (fact := term.split()[0]) in COUNTS:
            count = choices.facts[FACTS[fact].place, starts[at]]
            true.append(COUNTS[fact].format(count).removesuffix("s" * int(count == 1)))
        elif term in SITUATIONS and choices.holds(term)[starts[at]]:
            true.append(SITUATIONS[term])
    return Example(f"Here {listed(dict.fromkeys(true), 'and')}." if true else "", cards)
