"""Lies to a player that reads hands: it throws and refuses ranks of which it holds a pair.

simkit compare manzana grandmaster:take=examples/baiter.py,discard=examples/baiter.py grandmaster
"""

from simkit.policies import built_in
from simkit.view import is_natural, rank_of

wants_the_pile = built_in("take", "grandmaster")
value_after = built_in("discard", "grandmaster")


def take(view, min_pile=1):
    return view.pile_size >= min_pile and wants_the_pile(view)


def discard(view, card, bait=20.0):
    return value_after(view, card) + bait * (is_natural(card) and view.held(rank_of(card)) >= 3)
