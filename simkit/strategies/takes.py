"""What to take. Each is asked only when it has the choice.

True takes from the pile: all of it if that can be done. `TOP` asks for its top card alone.
"""

from typing import Annotated

from simkit.native.jit import inline
from simkit.view import STOCK, TOP, US, Between, View, is_natural, is_wild, rank_of

NEAR_A_SAMBA = 2  # cards


@inline
def is_worth_a_draw(view: View) -> bool:
    """Whether the top card, on its run, does more than cards from the stock would."""
    top = view.top_card
    return not view.can_draw or (not view.copies(top) and view.samba_gap(top) <= NEAR_A_SAMBA)


@inline
def can_use_top(view: View) -> bool:
    """Whether the pile's top card is wild, fits a meld or makes three of a kind."""
    top = view.top_card
    fits = view.has_group(US, rank_of(top)) or view.run_gap(US, top) == 0
    return is_wild(top) or (is_natural(top) and (fits or view.held(rank_of(top)) >= 2))


@inline
def random(view: View) -> int:
    """Tosses a coin."""
    if view.can_take_top_onto_run() and view.can_capture():
        return view.random_below(3)
    return view.random_below(2)


@inline
def always(view: View) -> bool:
    """Captures whenever it can, and never ends a deal by refusing the top card."""
    return True


@inline
def worthwhile(
    view: View,
    min_pile: Annotated[int, Between(1, 60, "the smallest pile worth capturing")] = 3,
    capture_wilds: Annotated[
        int, Between(0, 21, "the most wilds that it spends on opening in order to capture")
    ] = 21,
) -> int:
    """Captures a pile that is big enough, and takes a lone top card only if it can use it."""
    if not view.can_draw and not view.can_capture():
        return can_use_top(view)
    if view.can_take_top_onto_run() and not (view.pile_size >= min_pile and view.can_capture()):
        return TOP if is_worth_a_draw(view) else STOCK
    if view.pile_size < min_pile:
        return False
    return view.opened(US) or view.wilds <= capture_wilds or view.can_capture(capture_wilds)


STRATEGIES = (random, always, worthwhile)
