"""What to discard. Most score each card: the highest goes, and on a tie the lowest card."""

from typing import Annotated

from simkit.native.jit import inline
from simkit.strategies.needs import reads, remembers
from simkit.view import (
    SAMBA,
    US,
    Between,
    View,
    is_black_three,
    is_natural,
    is_wild,
    points,
    rank_of,
)

WILD = 20.0  # as connections: a wild is worth more than any natural
GIFT = 10.0  # the danger of a card that the next player can simply add to a meld
_Fear = Annotated[float, Between(0, 30, "the cost of a capture, for each card over five")]
_WildWorth = Annotated[float, Between(0, 200, "what a wild is worth kept")]


@inline
def connections(view: View, card: int) -> float:
    """How much the hand and the table would miss a card: 2 for each partner in a group."""
    if not is_natural(card):
        return WILD if is_wild(card) else -1.0
    rank = rank_of(card)
    halves = 4 * (view.held(rank) - 1) + 6 * view.has_group(US, rank)
    if view.rules.runs:
        in_runs = 3 * view.links(card) + view.links(card, 2) + 6 - 2 * view.run_gap(US, card)
        if view.lacks(US, SAMBA):
            in_runs *= 2
        halves += in_runs * (view.copies(card) == 1)
    return halves / 2


@inline
def _plain(view: View, card: int) -> float:
    """A card's usual score, which is highest for the least connected card and then the cheapest."""
    return -connections(view, card) - points(card) / 100


@inline
def random(view: View) -> int:
    """Throws any card in the hand, each as likely as the next."""
    place = view.random_below(view.hand_size)
    for card in view.cards:
        place -= view.copies(card)
        if place < 0:
            return card
    return -1


@inline
def lowest(view: View, card: int) -> float:
    """Throws the card with the fewest points."""
    return -points(card)


@inline
def highest(view: View, card: int) -> float:
    """Throws the card with the most points, but wilds last."""
    return -points(card) if is_wild(card) else points(card)


@inline
def rarest(view: View) -> int:
    """Throws the cheapest card of its least-held rank, and wilds last."""
    return view.rarest_card


@inline
def loneliest(view: View, card: int) -> float:
    """Throws the card that is least connected to its pairs, runs and melds."""
    return _plain(view, card)


@remembers
@inline
def copycat(
    view: View,
    card: int,
    trust: Annotated[float, Between(0, 20, "the connections that it gives up to copy")] = 5.0,
) -> float:
    """Throws a rank that the next player has thrown, or else its loneliest card."""
    copied = is_natural(card) and view.thrown(view.next_seat, rank_of(card)) > 0
    return _plain(view, card) + trust * copied


@remembers
@inline
def safest(view: View, card: int) -> float:
    """Counts cards, and throws the one that the next player is least likely to capture with."""
    return -2.0 if is_wild(card) else -view.capture_risk(card) + _plain(view, card) / 10_000


@inline
def bait(
    view: View,
    card: int,
    bait_pile: Annotated[int, Between(0, 60, "the smallest pile that it baits for")] = 0,
) -> float:
    """Throws one of three of a kind to lure out the fourth, or else its loneliest card."""
    baits = is_natural(card) and view.held(rank_of(card)) == 3 and view.pile_size >= bait_pile
    return _plain(view, card) + WILD * baits


@inline
def blocker(
    view: View,
    card: int,
    big_pile: Annotated[int, Between(0, 60, "the smallest pile that gets a black three")] = 5,
    huge_pile: Annotated[int, Between(0, 160, "the smallest pile that gets a wild")] = 16,
) -> float:
    """Saves black threes, and then wilds, to block a big pile; else throws its loneliest card."""
    if is_black_three(card):
        return WILD if view.pile_size >= big_pile else -1.5
    if is_wild(card) and view.pile_size >= huge_pile:
        return WILD - points(card) / 10
    return _plain(view, card)


@remembers
@inline
def blend(
    view: View,
    card: int,
    risk_weight: Annotated[float, Between(0, 10, "the cost of a capture, for each card")] = 0.6,
    points_weight: Annotated[float, Between(-1, 1, "the gain for each point thrown")] = 0.0,
    block_worth: Annotated[float, Between(-5, 20, "what a black three is worth kept")] = 0.5,
) -> float:
    """Weighs a card's connections and points against its risk, times the size of the pile."""
    kept = block_worth if is_black_three(card) else connections(view, card)
    risk = risk_weight * view.capture_risk(card) * (view.pile_size + 1)
    return (points_weight - 0.01) * points(card) - kept - risk


@remembers
@inline
def careful(
    view: View,
    card: int,
    caution: Annotated[float, Between(0, 5, "how much it fears for each card in the pile")] = 0.3,
) -> float:
    """Throws a lonely card, but on a big pile a rank that is mostly seen or was just refused."""
    if not is_natural(card):
        return _plain(view, card)
    rank, seat = rank_of(card), view.next_seat
    danger = view.unseen(rank) / (4 * view.rules.decks) + view.known(seat, rank)
    danger -= 0.5 * min(view.thrown(seat, rank), 1)
    gained = max(view.pile_size + 1 - view.rules.draw, 0)  # what a capture gains over a draw
    if gained and not view.rules.always_frozen:
        danger += GIFT * view.sure_capture(card)
    return _plain(view, card) - caution * gained * max(danger, 0.0)


@inline
def _stopper_score(card: int, wild_worth: float) -> float:
    """Score a stopper: a black three goes before nearly all, and a wild only to save a big pile."""
    return -wild_worth - points(card) / 100 if is_wild(card) else 9.0


@inline
def _worth_kept(view: View, card: int) -> float:
    rank = rank_of(card)
    worth = 10 * (view.held(rank) > 1) + 15 * view.has_group(US, rank) + points(card) / 10
    worth += 15 * view.unseen(rank) / (4 * view.rules.decks)
    if view.rules.runs and view.copies(card) == 1:
        worth += 1.5 * view.links(card) + 4 * (3 - view.run_gap(US, card))
    return worth


@remembers
@inline
def shrewd(view: View, card: int, fear: _Fear = 7.0, wild_worth: _WildWorth = 22.0) -> float:
    """Keeps pairs and live ranks, sheds risky cards early, and blocks a big pile with a wild."""
    if not is_natural(card):
        return _stopper_score(card, wild_worth)
    risk = view.capture_risk(card)
    if risk < 1 and view.thrown(view.next_seat, rank_of(card)):
        risk /= 2
    return -_worth_kept(view, card) - fear * risk * (view.pile_size - 5)


@reads
@inline
def wary(view: View, card: int, fear: _Fear = 7.0, wild_worth: _WildWorth = 22.0) -> float:
    """Plays as shrewd does, but reads the risk of each card from how the next player has played."""
    if not is_natural(card):
        return _stopper_score(card, wild_worth)
    return -_worth_kept(view, card) - fear * view.read_risk(card) * (view.pile_size - 5)


STRATEGIES = (
    random, lowest, highest, rarest, loneliest, copycat, safest, bait, blocker, blend, careful,
    shrewd, wary,
)  # fmt: skip
