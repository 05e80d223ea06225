"""What the three parts of `expert` all need to judge."""

import math
from typing import Annotated

from simkit.native.jit import inline
from simkit.view import NO_CARD, RED_THREE, THEM, US, Between, View, card_of

Weight = Annotated[float, Between(-4, 4)]
Factor = Annotated[float, Between(0, 2)]


@inline
def nearness(view: View, side: int, base: float, per_canasta: float, per_card: float) -> float:
    """From 0 to 1: how likely another player of a side is to go out soon."""
    fewest = 99
    for step in range(2 - int(side == THEM), view.rules.players, 2):
        seat = view.seat + step
        fewest = min(
            fewest, view.cards_held(seat - view.rules.players * (seat >= view.rules.players))
        )
    if fewest == 99:
        return 0.0
    lacking = view.canastas_lacking(side)
    odds = base - per_canasta * lacking - per_card * fewest / (1 + view.rules.draw)
    return 0.5 + 0.5 * odds / math.sqrt(4 + odds * odds)


@inline
def is_last_turn(view: View) -> bool:
    to_draw = view.stock_size - view.unseen(RED_THREE)
    last_round = to_draw < view.rules.draw * view.rules.players
    return view.in_lay_down or (last_round and not view.rules.lay_down)


@inline
def prospects(view: View, side: int) -> tuple[float, float]:
    """How much of a canasta, and of a samba, a side's unfinished melds amount to."""
    groups = runs = 0.0
    for meld in view.melds(side):
        share = view.meld_length(side, meld) / view.rules.canasta_size
        worth = share**3 if share < 1 else 0.0
        if view.run_start(side, meld) == NO_CARD:
            groups += worth
        else:
            runs += worth
    return groups, runs


@inline
def exposed_threes(view: View, side: int) -> int:
    """A side's red threes, if they would now count against it."""
    cover = view.rules.red_three_cover
    covered = view.canastas(side) >= cover if cover else view.opened(side)
    return 0 if covered else view.red_threes(side)


@inline
def kept_for_samba(view: View, rank: int, reach: float) -> int:
    """How many cards of a rank are within `reach` cards of a samba."""
    cards = 0
    for suit in range(4 * int(view.rules.runs)):
        card = card_of(rank, suit)
        cards += int(view.copies(card) > 0 and view.samba_gap(card) <= reach)
    return cards


@inline
def is_ready(view: View) -> bool:
    return not view.canastas_lacking(US)
