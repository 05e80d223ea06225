"""What `expert` discards."""

from simkit.native.jit import inline
from simkit.strategies.expert.judging import Factor, Weight, is_ready
from simkit.view import JOKER, SAMBA, THEM, TWO, US, View, is_black_three, is_wild, points, rank_of


@inline
def discard(
    view: View,
    card: int,
    keep_wild: Weight = 2.0,
    keep_three: Weight = -0.3,
    keep_three_small_pile: Weight = 0.2,
    keep_three_ready: Weight = 0.0,
    keep_single_live: Weight = 0.3,
    keep_pair: Weight = 0.5,
    keep_pair_live: Weight = 0.5,
    keep_pair_pile: Weight = 0.2,
    keep_triple: Weight = 1.0,
    keep_triple_live: Weight = 0.3,
    keep_many: Weight = 0.5,
    keep_for_group: Weight = 0.8,
    keep_near_canasta: Weight = 1.0,
    keep_in_pile: Weight = 0.1,
    keep_ready: Weight = 0.0,
    keep_samba: Weight = 1.5,
    keep_link: Weight = 0.3,
    keep_far_link: Weight = 0.1,
    keep_run_end: Weight = 0.4,
    keep_copy: Factor = 0.2,
    keep_points: Weight = 0.0,
    keep_points_unopened: Weight = 0.2,
    keep_points_threat: Weight = -0.3,
    risk_base: Weight = 1.0,
    risk_pile: Weight = 1.5,
    risk_wilds: Weight = 0.5,
    risk_their_canasta: Weight = 1.0,
    risk_their_run: Weight = 0.5,
    risk_thrown: Factor = 0.6,
    risk_in_pile: Factor = 0.6,
    risk_tabled: Factor = 0.6,
    risk_unopened: Factor = 0.7,
    risk_doubt: Factor = 1.0,
    feed_group: Weight = 0.2,
    feed_known: Weight = 0.1,
    feed_pile: Weight = 0.0,
) -> float:
    """Counts cards to weigh what a discard gives up against what a capture of it would cost."""
    pile = min(view.pile_size + 1, 24) / 8
    if is_wild(card):
        return -4 - 2 * keep_wild - points(card) / 100
    if is_black_three(card):
        keep = keep_three + keep_three_small_pile * (1 - pile) + keep_three_ready * is_ready(view)
        return (view.rules.black_three_penalty - points(card)) / 100 - keep

    rules, rank, seat = view.rules, rank_of(card), view.next_seat
    held, tabled, in_pile = view.held(rank), view.tabled(US, rank), view.in_pile(rank)
    live = view.unseen(rank) / (2 * rules.decks)
    if held == 1:
        keep = keep_single_live * live
    elif held == 2:
        keep = keep_pair + keep_pair_live * live + keep_pair_pile * pile * min(live, 1.0)
    else:
        keep = keep_triple + keep_triple_live * live + keep_many * (held > 3)
    playable = view.has_group(US, rank)
    keep += keep_for_group * playable + keep_in_pile * min(in_pile, 2)
    keep += keep_near_canasta * min((held + tabled) / rules.canasta_size, 1.0) ** 3
    keep += keep_ready * (is_ready(view) and (playable or held > 1))
    if rules.runs:
        share = 1 - view.samba_gap(card) / rules.canasta_size
        in_run = 4 * keep_samba * share**4 + keep_link * view.links(card)
        in_run += keep_far_link * view.links(card, 2) + keep_run_end * (view.run_gap(US, card) == 0)
        if view.lacks(US, SAMBA):
            in_run *= 2
        keep += in_run * (1.0 if view.copies(card) == 1 else keep_copy)
    threatened = not view.canastas_lacking(THEM)
    keep += (points(card) / 20) * (
        keep_points + keep_points_unopened * (not view.opened(US)) + keep_points_threat * threatened
    )

    theirs, known = view.tabled(THEM, rank), view.known(seat, rank)
    risk = view.capture_risk(card)
    if risk < 1:
        # Counting alone overlooks what the next player's habits say about the hand.
        risk *= risk_doubt
        risk *= risk_thrown if view.thrown(seat, rank) else 1.0
        risk *= risk_in_pile if in_pile else 1.0
        risk *= risk_tabled if theirs else 1.0
    risk *= 1.0 if view.opened(THEM) else risk_unopened
    cost = risk_base + 2 * risk_pile * pile + risk_wilds * (view.in_pile(JOKER) + view.in_pile(TWO))
    cost += risk_their_canasta * (theirs + in_pile + max(known, 2) + 1 >= rules.canasta_size)
    cost += risk_their_run * (3 - view.run_gap(THEM, card)) / 3
    feeds = feed_group * theirs / rules.canasta_size + feed_known * known + feed_pile * in_pile
    return -keep - risk * cost - feeds * (1 + pile)
