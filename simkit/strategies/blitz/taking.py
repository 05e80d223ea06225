"""The take: whether the pile, or its top card, has points above 0."""

from simkit.cards import RED_THREE
from simkit.engine.capturing import take_from_pile, top_card, top_is_for_a_run
from simkit.engine.cards_and_sides import rank_of
from simkit.engine.pack.cardsets import (
    NATURALS,
    at_least,
    count,
    flag,
    total,
    whole_ranks,
    wild_count,
)
from simkit.engine.plans.captures import (
    can_capture_with,
    capture_and_go_out,
    capture_and_stay,
    takes_from_pile,
)
from simkit.engine.scoring import going_out_score, refusing_score
from simkit.engine.state import NO_LIMIT, NONE, PILE, STOCK, TOP, Position, copy_for_plays, own_side
from simkit.engine.stock import takes_on_offer
from simkit.native.bit_sets import members
from simkit.native.bits import bit_count
from simkit.native.jit import inline, routine
from simkit.native.records import scratch
from simkit.strategies.blitz import facts as f
from simkit.strategies.blitz.choosing import (
    PASS,
    Choice,
    Scorer,
    begin_choice,
    blank_option,
    offer,
    start_choices,
)
from simkit.strategies.blitz.endings import LOST, OPEN, WON, likely_end
from simkit.strategies.blitz.looking import (
    Sambas,
    find_sambas,
    note_kind,
    note_rank,
    samba_gap,
    within_limits,
)
from simkit.strategies.blitz.tables import TAKING
from simkit.view import View
from simkit.view.lowering import position_of


@routine
def _loses_by_going_out(position: Position, take: int) -> bool:
    """Whether a take can only end in going out, and that would lose the match."""
    trial = scratch(Position)
    copy_for_plays(trial, position)
    take_from_pile(trial, take)
    if capture_and_stay(trial, NO_LIMIT) or not capture_and_go_out(trial):
        return False
    return likely_end(position, going_out_score(trial))[1] == LOST


@inline
def _may_force_an_end(position: Position, take: int) -> bool:
    """Whether a take may leave no way to stay in, as with few cards to come or an opening due."""
    if take == TOP:
        return top_is_for_a_run(position) and position.hand.size < 2
    in_a_match = position.sides[0].has.total | position.sides[1].has.total != 0
    buried = position.pile.size - 1 - count(position.pile_ranks, RED_THREE)
    return buried < 2 or (in_a_match and position.turn.opening)


@inline
def _note_take(choice: Choice, position: Position, take: int) -> None:
    rules, hand, has = position.rules, position.hand, own_side(position).has
    facts, top, pile = blank_option(choice, position), top_card(position), position.pile
    note_rank(position, rank_of(top), facts)
    note_kind(rank_of(top), facts)
    coming = flag(rank_of(top)) if take == TOP else position.pile_ranks
    together = hand.ranks + coming & NATURALS
    fitting = whole_ranks(at_least(together, 3) | has.open_ranks) & NATURALS
    facts[f.TOP_ONLY] = take == TOP
    facts[f.USEFUL] = total(coming & fitting) + wild_count(coming)
    facts[f.JUNK] = total(coming & NATURALS & ~(fitting | whole_ranks(at_least(together, 2))))
    wilds = min(wild_count(hand.ranks + coming), rules.max_wilds)
    canastas = bit_count(
        at_least(together + (has.unfinished & NATURALS), rules.canasta_size - wilds)
    )
    if rules.runs:
        cards, sambas = 0, scratch(Sambas)
        for place in range(pile.size - 1 if take == TOP else 0, pile.size):
            cards |= 1 << pile.cards[place]
        find_sambas(position, hand.once | cards, sambas)
        facts[f.SAMBA_GAP] = samba_gap(sambas, cards & ~(hand.once | has.run_cards), 0)
    facts[f.CANASTAS] = canastas + int(facts[f.SAMBA_GAP] == 0)
    if position.turn.opening and take == PILE:
        wilds = 0
        while wilds < min(wild_count(hand.ranks), 3) and not can_capture_with(position, wilds):
            wilds += 1
        facts[f.OPENING_WILDS] = wilds


@inline
def take(view: View, scorer: Scorer) -> int:
    """Takes the pile if its tables give that points above 0."""
    position, choice = position_of(view), scratch(Choice)
    takes, or_end = takes_from_pile(position), takes_on_offer(position)[1] == NONE
    margin, match = likely_end(position, refusing_score(position)) if or_end else (0, OPEN)
    if match == WON:
        return STOCK
    start_choices(choice, scorer)
    begin_choice(choice, position, TAKING, match != LOST)
    for each in members(takes):
        if or_end or not (
            _may_force_an_end(position, each) and _loses_by_going_out(position, each)
        ):
            _note_take(choice, position, each)
            choice.facts[f.OR_END], choice.facts[f.FINAL_LEAD] = or_end, within_limits(margin)
            offer(choice, position, TAKING, each)
    return STOCK if choice.best == PASS else choice.best
