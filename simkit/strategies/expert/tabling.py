"""What `expert` tables, and when it goes out."""

from simkit.native.jit import inline
from simkit.strategies.expert.judging import (
    Weight,
    exposed_threes,
    is_last_turn,
    is_ready,
    kept_for_samba,
    nearness,
    prospects,
)
from simkit.strategies.melding import WILDS_FOR_A_MELD
from simkit.view import ACE, THEM, US, View, card_of, is_natural

CARD_IN_HAND = 10  # points: what an unseen card is taken to cost its holder


@inline
def _other_cards(view: View, side: int) -> int:
    """The cards in a side's hands, but for the mover's own."""
    cards = 0
    for seat in range((view.seat + side) % 2, view.rules.players, 2):
        cards += view.cards_held(seat) if seat != view.seat else 0
    return cards


@inline
def _match_verdict(view: View) -> int:
    """1 if going out now wins the match, -1 if it loses it, and otherwise 0."""
    ours = view.total(US) + view.table_score(US) + view.hand_points + view.rules.going_out_bonus
    if not is_ready(view):
        ours += view.rules.dirty_bonus + 2 * view.rules.red_three_points * exposed_threes(view, US)
    ours -= CARD_IN_HAND * _other_cards(view, US)
    theirs = view.total(THEM) + view.table_score(THEM) - CARD_IN_HAND * _other_cards(view, THEM)
    if max(ours, theirs) < view.rules.target:
        return 0
    return 1 if ours > theirs else -1


@inline
def _build_sambas(view: View, reach: float) -> None:
    """Table the cards that are within `reach` of a samba, as far as they make runs."""
    for _ in range(2):  # an extension upwards is met in the first pass, one downwards in the second
        for card in view.cards:
            if not view.copies(card) or not is_natural(card):
                continue
            fits = view.run_gap(US, card) == 0
            starts = card < card_of(ACE - 1, 0) and view.copies(card + 4) and view.copies(card + 8)
            if (fits or starts) and view.samba_gap(card) <= reach:
                if fits:
                    view.extend_run(card)
                elif view.spare_cards >= 3 and view.samba_gap(card + 8) <= reach:
                    for step in range(3):
                        view.pick(card + 4 * step)
                    view.lay()
                view.join_melds()


@inline
def _longest_unfinished(view: View, rank: int) -> tuple[int, int, int]:
    """The number, length and wilds of the best group of a rank to build on: -1 for none."""
    best, length, wilds = -1, 0, 0
    for meld in view.open_groups(US, rank):
        if length < view.meld_length(US, meld) < view.rules.canasta_size:
            best, length, wilds = meld, view.meld_length(US, meld), view.meld_wilds(US, meld)
    return best, length, wilds


@inline
def _lay_pairs(view: View, base: float, per_wild: float, per_live: float) -> None:
    while view.wilds_to_spare() and view.wild_limit(2) and view.spare_cards >= 3:
        best, best_gain = 0, 0.0
        for rank in view.ranks_with(2):
            live = view.unseen(rank) / (2 * view.rules.decks)
            gain = base + per_wild * view.wilds + per_live * live
            new = view.can_start_group(rank) and not view.has_group(US, rank)
            if gain > best_gain and view.held(rank) == 2 and new:
                best, best_gain = rank, gain
        if not best:
            return
        view.lay_group(best, 2, 1)


@inline
def _shed_wilds(view: View, base: float, per_wild: float, per_card: float) -> None:
    while view.wilds and view.spare_cards > 0:
        best, longest = -1, 0
        for meld in view.melds(US):
            length = view.meld_length(US, meld)
            has_room = view.wild_room(meld) > 0 and view.wilds_to_spare(meld) > 0
            if longest < length < view.rules.canasta_size and has_room:
                best, longest = meld, length
        if best < 0 or base + per_wild * view.wilds + per_card * longest <= 0:
            return
        view.add_to_group(best, 0, 1)


@inline
def play(
    view: View,
    threat_base: Weight = 2.0,
    threat_canasta: Weight = 2.0,
    threat_card: Weight = 1.0,
    partner_hurry: Weight = 0.5,
    dump_base: Weight = -1.5,
    dump_ready: Weight = 0.0,
    stay_base: Weight = -1.0,
    stay_threat: Weight = -2.0,
    stay_groups: Weight = 0.5,
    stay_runs: Weight = 1.5,
    stay_their_groups: Weight = -0.5,
    stay_their_runs: Weight = -1.5,
    stay_their_threes: Weight = -0.5,
    stay_their_hand: Weight = 0.0,
    stay_partner_hand: Weight = 0.5,
    stay_hand: Weight = 0.3,
    stay_stock: Weight = 0.3,
    stay_pile: Weight = 0.0,
    open_base: Weight = 1.0,
    open_threat: Weight = 2.0,
    open_pile: Weight = 0.0,
    open_wilds_base: Weight = 0.8,
    open_wilds_minimum: Weight = 0.7,
    open_wilds_plenty: Weight = 0.5,
    samba_reach: Weight = 0.0,
    samba_reserve: Weight = -0.5,
    samba_hurry: Weight = -1.0,
    run_base: Weight = 0.0,
    run_threat: Weight = 1.0,
    run_ready: Weight = 1.0,
    hold_base: Weight = 0.0,
    hold_new: Weight = 0.0,
    hold_single: Weight = -1.0,
    hold_pile: Weight = 0.5,
    hold_live: Weight = 1.0,
    hold_near: Weight = -0.5,
    hold_threat: Weight = -2.0,
    hold_ready: Weight = -0.5,
    hold_hand: Weight = 0.0,
    wild_base: Weight = 0.5,
    wild_each: Weight = -0.5,
    wild_threat: Weight = 2.0,
    wild_needed: Weight = 0.5,
    wild_threes: Weight = 0.3,
    wild_live: Weight = -1.0,
    wild_dirty: Weight = 1.0,
    wild_plenty: Weight = 0.3,
    pair_base: Weight = -1.5,
    pair_plenty: Weight = 0.6,
    pair_live: Weight = 0.5,
    pair_threat: Weight = 0.5,
    pair_pile: Weight = -0.5,
    pair_ready: Weight = 0.5,
    shed_base: Weight = -2.5,
    shed_plenty: Weight = 0.5,
    shed_near: Weight = 0.5,
    shed_threat: Weight = 0.5,
) -> None:
    """Holds melds back while that pays, builds sambas, and goes out or plays on by the score."""
    if not view.might_play:
        return
    rules = view.rules
    threat = nearness(view, THEM, threat_base, threat_canasta, threat_card)
    stock = min(view.stock_size / (rules.draw * rules.players), 8) / 4
    last = is_last_turn(view)
    if view.can_go_out():
        our_groups, our_runs = prospects(view, US)
        their_groups, their_runs = prospects(view, THEM)
        stay = (
            stay_base
            + stay_threat * threat
            + stay_groups * our_groups
            + stay_runs * our_runs
            + stay_their_groups * their_groups
            + stay_their_runs * their_runs
            + stay_their_threes * exposed_threes(view, THEM)
            + stay_their_hand * _other_cards(view, THEM) / (4 * rules.players)
            + stay_partner_hand * _other_cards(view, US) / 8
            + stay_hand * view.hand_size / 8
            + stay_stock * (stock - 2)
            + stay_pile * min(view.pile_size, 16) / 8
        )
        verdict = _match_verdict(view)
        if (last or verdict > 0 or (verdict == 0 and stay <= 0)) and view.go_out():
            return

    hurry = threat + partner_hurry * nearness(view, US, threat_base, threat_canasta, threat_card)
    dump = last or dump_base + 2 * hurry + dump_ready * is_ready(view) > 0
    pile = min(view.pile_size, 16) / 8
    wilds = open_wilds_base + open_wilds_minimum * view.minimum(US) / 50 + 2 * hurry
    wilds += open_wilds_plenty * view.wilds
    waits = open_base + open_threat * hurry + open_pile * pile < 0 and not view.opened(US)
    if waits and not dump and not view.capturing and not view.ranks_with(rules.canasta_size):
        return
    if not view.open(99 if dump else max(int(wilds), 0)):
        return

    half = rules.canasta_size / 2
    if rules.runs:
        _build_sambas(view, half + samba_reach)
    view.table_for_kinds()
    view.lay_wilds(WILDS_FOR_A_MELD)
    ready = is_ready(view)
    for rank in range(ACE, 3, -1):
        if view.held(rank) < 3 and not view.has_group(US, rank):
            continue
        meld, length, meld_wilds = _longest_unfinished(view, rank)
        free = view.held(rank) - kept_for_samba(
            view, rank, half + samba_reserve + samba_hurry * hurry
        )
        short = rules.canasta_size - length - free
        live = view.unseen(rank) / (2 * rules.decks)
        finish = short <= 0
        if 0 < short <= min(view.wilds, rules.max_wilds - meld_wilds):
            finish = (
                wild_base
                + wild_each * short
                + wild_threat * hurry
                + wild_needed * (not ready)
                + wild_threes * exposed_threes(view, US)
                + wild_live * live
                + wild_dirty * (meld_wilds > 0)
                + wild_plenty * view.wilds
            ) > 0
        hold = (
            hold_base
            + hold_new * (meld < 0)
            + hold_single * (free == 1)
            + hold_pile * pile
            + hold_live * live
            + hold_near * (length + free) / half
            + hold_threat * hurry
            + hold_ready * ready
            + hold_hand * view.hand_size / 8
        )
        view.table_rank(rank, free if finish or hold <= 0 else free - 2)
        if finish and short > 0:
            meld, length, _ = _longest_unfinished(view, rank)
            short = rules.canasta_size - length
            if meld >= 0 and short <= min(
                view.wilds_to_spare(meld), view.wild_room(meld), view.spare_cards
            ):
                view.add_to_group(meld, 0, short)
    if rules.runs and run_base + run_threat * hurry + run_ready * ready > 0:
        view.extend_runs()
        view.lay_runs()
    view.join_melds()

    # Spare wilds start groups for a partner to build on, or bring long ones nearer a canasta.
    pair = pair_base + pair_threat * hurry + pair_pile * pile + pair_ready * ready
    _lay_pairs(view, pair, pair_plenty, pair_live)
    _shed_wilds(view, shed_base + shed_threat * hurry, shed_plenty, shed_near / half)
    if dump:
        view.table_everything()
