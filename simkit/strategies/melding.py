"""What to table, and when to go out."""

from typing import Annotated

from simkit.engine.plans.tabling import is_likely_to_play
from simkit.native.jit import inline
from simkit.view import (
    ACE,
    NO_CARD,
    SAMBA,
    THEM,
    US,
    Between,
    View,
    card_of,
    is_natural,
    is_wild,
    rank_of,
)
from simkit.view.lowering import position_of

LEAD = 20_000  # as a limit on the lead, this means none
WORTH_A_PAIR = 3  # cards in the pile, from which a pair is kept back to capture it
WILDS_FOR_A_MELD = 3  # in the hand, from which a wild canasta is worth trying for


@inline
def _random_member(view: View, size: int, so_far: int, number: int) -> int:
    return number if view.random_below(size) == 0 else so_far


@inline
def _play_at_random(view: View, card: int, meld: int) -> None:
    """Try one kind of play with this card and this meld, which may be -1."""
    kind, rank = view.random_below(4), rank_of(card)
    start = view.run_start(US, meld) if meld >= 0 else NO_CARD
    if kind == 0:
        for other in view.melds(US):
            if view.can_join(other, meld):
                view.join(other, meld)
                return
    elif is_wild(card):
        if kind == 1 and view.rules.wild_melds:
            view.lay_wilds()
        elif view.wild_room(meld) > 0:
            view.pick(card)
            view.add(meld)
    elif not is_natural(card):
        return
    elif kind == 1:
        naturals = 1 + view.random_below(view.held(rank))
        wilds = view.random_below(1 + min(view.wilds, view.rules.max_wilds))
        most = min(view.spare_cards, view.rules.largest_group)
        fits = (
            naturals >= 2 and 3 <= naturals + wilds <= most and wilds <= view.wild_limit(naturals)
        )
        if fits and view.can_start_group(rank):
            view.lay_group(rank, naturals, wilds)
    elif kind == 2 and view.rules.runs and view.spare_cards >= 3 and rank <= ACE - 2:
        if view.copies(card + 4) and view.copies(card + 8):
            for step in range(3):
                view.pick(card + 4 * step)
            view.lay()
    elif start != NO_CARD and meld in view.open_runs(US):
        if card in (start - 4, start + 4 * view.meld_length(US, meld)):
            view.pick(card)
            view.add(meld)
    else:
        view.table_rank(rank, 1)


@inline
def random(view: View) -> None:
    """Tosses a coin for going out and for opening, then tries random plays with random cards."""
    if view.random_below(2) and view.go_out():
        return
    if not (view.capturing or view.opened(US) or view.random_below(2)) or not view.open():
        return
    while view.spare_cards > 0 and view.random_below(6):
        card = meld = NO_CARD
        for seen, held in enumerate(view.cards):
            card = _random_member(view, seen + 1, card, held)
        for seen, number in enumerate(view.melds(US)):
            meld = _random_member(view, seen + 1, meld, number)
        _play_at_random(view, card, meld)


@inline
def everything(view: View) -> None:
    """Goes out when it can, and otherwise tables whatever it can."""
    if is_likely_to_play(position_of(view)) and not view.go_out() and view.open():
        view.table_everything(True)


@inline
def _is_last_round(view: View) -> bool:
    short = view.stock_size < view.rules.draw * view.rules.players
    return view.in_lay_down or (short and not view.rules.lay_down)


@inline
def _is_ending(view: View) -> bool:
    """Whether this turn may well be the last."""
    if _is_last_round(view):
        return True
    if view.rules.players > 2:
        return not (view.canastas_lacking(US) and view.canastas_lacking(THEM))
    return not view.canastas_lacking(THEM) and view.cards_held(view.next_seat) <= 2


@inline
def _kept_for_runs(view: View, rank: int, reach: int) -> int:
    kept = 0
    for suit in range(4 * int(view.rules.runs)):
        card = card_of(rank, suit)
        kept += (view.copies(card) > 0) & (view.run_gap(US, card) <= reach)
    return kept


@inline
def sound(
    view: View,
    open_turn: Annotated[int, Between(1, 30, "its first turn in which it opens unforced")] = 1,
    open_wilds: Annotated[int, Between(0, 21, "the most wilds that it opens with")] = 21,
    min_group: Annotated[int, Between(3, 8, "the fewest naturals that it lays as a group")] = 3,
    min_run: Annotated[int, Between(3, 8, "the fewest cards that it lays as a run")] = 3,
    runs_first: Annotated[bool, "whether runs get a card that would also fit a group"] = True,
    keep_pairs: Annotated[bool, "whether it keeps a pair back from a group, to capture"] = True,
    canasta_wilds: Annotated[int, Between(0, 6, "the most wilds that finish a canasta")] = 2,
    out_lead: Annotated[
        int, Between(-LEAD, LEAD, "the least lead on the table with which it goes out")
    ] = -LEAD,
    play_on_lead: Annotated[
        int, Between(-LEAD, LEAD, "the lead on the table from which it plays on instead")
    ] = LEAD,
) -> None:
    """Builds runs and groups, keeps pairs and run material, and saves wilds for canastas."""
    if not is_likely_to_play(position_of(view)):
        return
    ending = _is_ending(view)
    wants_out = out_lead == -LEAD and play_on_lead == LEAD
    if not wants_out and view.can_go_out():
        lead = view.table_score(US) - view.table_score(THEM)
        wants_out = out_lead <= lead < play_on_lead or _is_last_round(view)
    if wants_out and view.go_out():
        return
    waits = view.turn // view.rules.players + 1 < open_turn and not view.opened(US)
    if (waits and not ending and not view.capturing) or not view.open(21 if ending else open_wilds):
        return
    view.table_for_kinds()
    view.lay_wilds(WILDS_FOR_A_MELD)
    if runs_first:
        view.extend_runs()
        view.lay_runs(min_run)
    reach = 2 if view.lacks(US, SAMBA) else 1
    for rank in view.playable_ranks:
        naturals = view.held(rank) - (_kept_for_runs(view, rank, reach) if runs_first else 0)
        tabled = view.tabled(US, rank)
        finishes = tabled + naturals + min(view.wilds, canasta_wilds) >= view.rules.canasta_size
        if finishes:
            view.table_rank(rank, naturals)
        elif not view.has_group(US, rank):
            view.table_rank(rank, naturals if naturals >= min_group else 0)
        else:
            keeps = (
                keep_pairs
                and view.frozen
                and tabled > 0
                and naturals >= 2
                and view.pile_size >= WORTH_A_PAIR
            )
            view.table_rank(rank, naturals - 2 * keeps)
    if not runs_first:
        view.extend_runs()
        view.lay_runs(min_run)
    view.join_melds()
    view.finish_canastas(canasta_wilds)
    if ending:
        view.table_everything()


STRATEGIES = (random, everything, sound)
