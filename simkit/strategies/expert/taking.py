"""What `expert` takes."""

from simkit.native.jit import inline
from simkit.strategies.expert.judging import Weight, is_ready
from simkit.strategies.takes import can_use_top, is_worth_a_draw
from simkit.view import JOKER, PILE, STOCK, THEM, TOP, TWO, US, View, rank_of


@inline
def take(
    view: View,
    take_base: Weight = 0.5,
    take_single: Weight = -0.5,
    take_size: Weight = 0.5,
    take_wilds: Weight = 1.0,
    take_partners: Weight = 0.5,
    take_canasta: Weight = 1.0,
    take_by_run: Weight = 0.0,
    take_samba: Weight = 0.5,
    take_opening_wilds: Weight = -0.5,
    take_ready: Weight = 0.0,
    take_threat: Weight = -0.3,
    take_small_hand: Weight = 0.0,
) -> int:
    """Weighs what a capture gains against what it spends and what it leaves in the hand."""
    top, size = view.top_card, view.pile_size
    rank = rank_of(top)
    if not view.can_draw and not view.can_capture():
        return can_use_top(view)

    without_capture = TOP if view.can_take_top_onto_run() and is_worth_a_draw(view) else STOCK
    if view.rules.top_onto_run and not view.can_capture():
        return without_capture

    partners = 0
    for depth in range(1, min(size, 12)):
        buried = rank_of(view.pile_card(depth))
        partners += min(view.held(buried) + view.in_pile(buried) - 1 + view.tabled(US, buried), 3)
    cards = view.held(rank) + view.in_pile(rank) + view.tabled(US, rank)
    they_are_ready = not view.canastas_lacking(THEM)
    gain = (
        take_base
        + take_single * (size == 1)
        + take_size * size / 4
        + take_wilds * (view.in_pile(JOKER) + view.in_pile(TWO))
        + take_partners * partners / 6
        + take_canasta * (cards >= view.rules.canasta_size)
        + take_by_run * (view.held(rank) < 2)
        + take_samba * max(4 - view.samba_gap(top), 0)
        + take_ready * is_ready(view) * size / 4
        + take_threat * they_are_ready * size / 4
        + take_small_hand * (view.hand_size <= 4)
    )
    if not view.opened(US) and view.wilds and not view.can_capture(0):
        gain += take_opening_wilds
    return PILE if gain > 0 else without_capture
