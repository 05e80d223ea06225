"""The play: whether to go out, whether to open, the single plays, and whether to table all."""

from simkit.cards import NO_CARD
from simkit.engine.capturing import cards_to_keep_in_capture
from simkit.engine.going_out import canastas_lacking, cards_to_keep
from simkit.engine.melds import fitting_cards
from simkit.engine.opening import points_to_open
from simkit.engine.pack.cardsets import (
    NATURALS,
    at_least,
    in_runs,
    run_starts,
    total,
    whole_ranks,
    wild_count,
)
from simkit.engine.plans.captures import capture_and_stay, go_out
from simkit.engine.plans.goals import complete_opening, make_way_out, might_go_out, might_open
from simkit.engine.plans.steps import SAMBA, make_step
from simkit.engine.plans.tabling import (
    can_table_any,
    is_likely_to_play,
    join_melds,
    table_everything,
    table_for_kinds,
)
from simkit.engine.scoring import going_out_score
from simkit.engine.state import NO_LIMIT, Position, copy_for_plays, own_side, their_side
from simkit.engine.stock import in_lay_down
from simkit.native.bits import bit_count, lowest_bit
from simkit.native.jit import inline, routine
from simkit.native.records import scratch
from simkit.strategies.blitz import facts as f
from simkit.strategies.blitz.choosing import (
    Choice,
    Scorer,
    agrees,
    begin_choice,
    blank_option,
    start_choices,
)
from simkit.strategies.blitz.endings import OPEN, WON, likely_end
from simkit.strategies.blitz.looking import within_limits
from simkit.strategies.blitz.steps import make_best_first_play, play_naturals, play_runs, play_wilds
from simkit.strategies.blitz.tables import WHOLE_TURN
from simkit.view import View
from simkit.view.lowering import position_of


@inline
def _find_richer_way_out(position: Position, out: Position) -> None:
    """Replace `out` by a way out that scores more, if a samba or a canasta gives one.

    The search stops at its first way out, which may pass those over.
    """
    other, size = scratch(Position), position.rules.canasta_size
    copy_for_plays(other, position)
    if position.rules.runs:
        starts = run_starts(other.hand.once | own_side(other).has.run_cards, size)
        if starts and not make_step(other, SAMBA, lowest_bit(starts)):
            return
    table_everything(other, False)
    if points_to_open(position) or not make_way_out(other):
        return
    if going_out_score(other) > going_out_score(out):
        copy_for_plays(out, other)


@routine
def _goes_out(choice: Choice, position: Position) -> bool:
    """Go out if that can be done and is wanted. Where it would end the match, that decides."""
    out, hand = scratch(Position), position.hand
    copy_for_plays(out, position)
    if not make_way_out(out):
        return False
    _find_richer_way_out(position, out)
    margin, match = likely_end(position, going_out_score(out))
    is_wanted = match == WON
    if match == OPEN:
        begin_choice(choice, position, WHOLE_TURN, True)
        facts = blank_option(choice, position)
        facts[f.GOES_OUT], facts[f.FINAL_LEAD] = True, within_limits(margin)
        facts[f.CARDS] = hand.size - out.hand.size
        facts[f.WILDS_USED] = wild_count(hand.ranks) - wild_count(out.hand.ranks)
        facts[f.CANASTAS] = max(own_side(out).has.canastas - own_side(position).has.canastas, 0)
        is_wanted = agrees(choice, position, WHOLE_TURN)
    if is_wanted:
        copy_for_plays(position, out)
    return is_wanted


@inline
def _ready_naturals(position: Position) -> int:
    """About how many naturals could be tabled with no wild."""
    hand, has = position.hand, own_side(position).has
    in_groups = whole_ranks(at_least(hand.ranks, 3) | has.open_ranks) & NATURALS
    of_runs = in_runs(hand.once) | hand.once & fitting_cards(has) if position.rules.runs else 0
    return total(hand.ranks & in_groups) + bit_count(of_runs & ~in_groups)


@inline
def _wants_to_open(choice: Choice, position: Position) -> bool:
    rules, hand, wilds = position.rules, position.hand, 0
    if not might_open(position, wild_count(hand.ranks)):
        return False
    while wilds < min(wild_count(hand.ranks), 3) and not might_open(position, wilds):
        wilds += 1
    begin_choice(choice, position, WHOLE_TURN, True)
    facts, naturals = blank_option(choice, position), hand.ranks & NATURALS
    fewest = rules.canasta_size - min(wild_count(hand.ranks), rules.max_wilds)
    samba = int(rules.runs and run_starts(hand.once, rules.canasta_size) != 0)
    facts[f.OPENS], facts[f.OPENING_WILDS], facts[f.CARDS] = True, wilds, _ready_naturals(position)
    facts[f.CANASTAS] = bit_count(at_least(naturals, fewest)) + samba
    facts[f.CLEAN] = at_least(naturals, rules.canasta_size) | samba != 0
    return agrees(choice, position, WHOLE_TURN)


@inline
def _is_late(position: Position) -> bool:
    """Whether the deal may end before the seat's next turn."""
    rules, theirs = position.rules, their_side(position).has
    if position.stock_size < rules.players * rules.draw or canastas_lacking(rules, theirs) <= 1:
        return True
    return not canastas_lacking(rules, own_side(position).has)


@inline
def _wants_everything(choice: Choice, position: Position) -> bool:
    begin_choice(choice, position, WHOLE_TURN, True)
    facts, wilds = blank_option(choice, position), wild_count(position.hand.ranks)
    facts[f.EVERYTHING], facts[f.WILDS_USED] = True, wilds
    facts[f.CARDS] = _ready_naturals(position) + wilds
    return agrees(choice, position, WHOLE_TURN)


@routine
def _make_plays(choice: Choice, position: Position) -> None:
    rules = position.rules
    if rules.dirty_to_go_out or rules.wild_to_go_out:
        table_for_kinds(position)
    if rules.runs:
        play_runs(choice, position)
    play_naturals(choice, position)
    play_wilds(choice, position)
    join_melds(position)


@routine
def _open(choice: Choice, position: Position) -> None:
    """Make the plays that are wanted, and whatever else the minimum then needs."""
    before, keep = scratch(Position), cards_to_keep(position)
    copy_for_plays(before, position)
    _make_plays(choice, position)
    if not complete_opening(position, keep):
        copy_for_plays(position, before)
        complete_opening(position, keep)
        choice.seen_after = -1


@routine
def _captures(choice: Choice, position: Position) -> bool:
    """Complete a capture, with any opening, so that the turn can end with a discard."""
    rules, keep = position.rules, cards_to_keep_in_capture(position)
    if not position.turn.opening:
        if rules.runs or not rules.always_frozen:
            return make_best_first_play(choice, position, keep)
        return capture_and_stay(position, NO_LIMIT)
    before = scratch(Position)
    copy_for_plays(before, position)
    if make_best_first_play(choice, position, keep):
        if points_to_open(position):
            _make_plays(choice, position)
        if complete_opening(position, keep):
            return True
    copy_for_plays(position, before)
    choice.seen_after = -1
    return capture_and_stay(position, NO_LIMIT)


@inline
def play(view: View, scorer: Scorer) -> None:
    """Makes each play to which its tables give points above 0, going out among them."""
    position, choice = position_of(view), scratch(Choice)
    start_choices(choice, scorer)
    if position.turn.top != NO_CARD:
        if not _captures(choice, position):
            go_out(position)
            return
    elif not is_likely_to_play(position):
        return
    if in_lay_down(position):
        if complete_opening(position, 0):
            table_everything(position, False)
        return
    if might_go_out(position) and _goes_out(choice, position):
        return
    if not points_to_open(position):
        _make_plays(choice, position)
    elif _wants_to_open(choice, position):
        _open(choice, position)
    may_add = not points_to_open(position) and can_table_any(position) and _is_late(position)
    if may_add and _wants_everything(choice, position):
        table_everything(position, False)
