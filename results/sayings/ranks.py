"""A discard that has no favourite rank, unless a parameter gives it one.

A favour is worth half as much as a partner in a group, so it never breaks up a pair for a single.
"""

from simkit.policies.discards import connections
from simkit.view import THEM, View, is_natural, rank_of


def discard(view: View, card: int, throw_low: bool = False, keep_middle: bool = False) -> float:
    rank = rank_of(card)
    low = throw_low and is_natural(card) and rank <= 7 and not view.opened(THEM)
    middle = keep_middle and 8 <= rank <= 10
    return int(low) - int(middle) - connections(view, card) + view.random() / 10
