"""What each action does. The engine's own checks judge every play."""

from simkit.cards import NO_CARD, TWO
from simkit.engine.capturing import buried_to_come
from simkit.engine.cards_and_sides import rank_of, suit_of
from simkit.engine.going_out import cards_to_keep
from simkit.engine.melds import NEW_MELD
from simkit.engine.pack.cardsets import neighbours, span, whole_rank, whole_suit
from simkit.engine.plans.captures import capture_and_stay, go_out
from simkit.engine.plans.goals import make_opening
from simkit.engine.plans.laying import play_cards
from simkit.engine.plans.steps import make_step
from simkit.engine.plays import join, pick, put_down
from simkit.engine.state import NO_LIMIT, Position, Side, Table, own_side
from simkit.engine.turn import end_turn, take_cards
from simkit.env import actions
from simkit.env.actions import ANY_TWO, SLOTS, ActionEntry
from simkit.native.bit_sets import members
from simkit.native.bits import contains, highest_bit, lowest_bit, without_lowest
from simkit.native.jit import inline, routine


@inline
def _from_slot(melds: int, slot: int) -> int:
    for _ in range(slot):
        melds = without_lowest(melds)
    return melds


@inline
def open_runs(side: Side, with_any: int, without: int) -> int:
    """The open runs with a card of one mask, and none of another."""
    found = 0
    for run in members(side.has.runs & side.has.open):
        cards = side.melds[run].cards
        found |= 1 << run if cards & with_any and not cards & without else 0
    return found


@inline
def melds_for(position: Position, kind: int, target: int) -> int:
    """The melds among which an action's slot chooses. For a join of runs, the upper ones."""
    side, top = own_side(position), position.turn.top
    if kind == actions.TO_RUN:
        return open_runs(side, neighbours(1 << target), 1 << target)
    if kind == actions.JOIN_RUNS:
        return open_runs(side, 1 << target, 1 << target - 4)
    if kind == actions.GAP_AND_TOP:
        return open_runs(side, whole_suit(top), 1 << top)
    return side.has.groups[rank_of(top) if kind == actions.PAIR_AND_TOP else target] & side.has.open


@inline
def lower_melds(position: Position, kind: int, target: int) -> int:
    """What a join goes into."""
    if kind == actions.JOIN_RUNS:
        return melds_for(position, actions.TO_RUN, target) & open_runs(
            own_side(position), 1 << target - 4, 0
        )
    return melds_for(position, kind, target)


@inline
def melds_from_slot(position: Position, entry: ActionEntry) -> int:
    """The lowest of these is the meld that an action plays on. With none, it can't be made."""
    return _from_slot(melds_for(position, entry.kind, entry.target), entry.slot % SLOTS)


@inline
def open_as_planned(position: Position) -> bool:
    if position.turn.top != NO_CARD:
        return capture_and_stay(position, NO_LIMIT)
    keep = max(cards_to_keep(position) - buried_to_come(position), 0)
    return make_opening(position, keep, NO_LIMIT)


@inline
def _pick_cards(position: Position, entry: ActionEntry) -> None:
    for place in range(3):
        card = entry.cards[place]
        if card == ANY_TWO:
            twos = position.hand.once & whole_rank(TWO)
            pick(position, lowest_bit(twos) if twos else ANY_TWO)
        elif card != NO_CARD:
            pick(position, card)


@inline
def _play_on_meld(position: Position, entry: ActionEntry) -> bool:
    kind, target, top = entry.kind, entry.target, position.turn.top
    number = lowest_bit(melds_from_slot(position, entry))
    if kind in (actions.JOIN_GROUPS, actions.JOIN_RUNS):
        lower = _from_slot(lower_melds(position, kind, target), entry.slot // SLOTS)
        return lower != 0 and join(position, number, lowest_bit(lower))
    if kind == actions.GAP_AND_TOP:
        run = own_side(position).melds[number].cards
        low, high = min(lowest_bit(run), top), max(highest_bit(run), top)
        gap = span(low, min(rank_of(high) - rank_of(low) + 1, 8)) & ~run
        return contains(gap, top) and gap != 1 << top and play_cards(position, number, gap)
    if kind == actions.PAIR_AND_TOP:
        pick(position, top)
        pick(position, top - suit_of(top) + target // 4)
        pick(position, top - suit_of(top) + target % 4)
    _pick_cards(position, entry)
    return put_down(position, number)


@routine
def make_plays_of(position: Position, entry: ActionEntry) -> bool:
    """Make an action's plays. False if it can't be done, which spoils the position."""
    plays = position.turn.plays
    if entry.kind == actions.OPEN:
        made = open_as_planned(position)
    elif entry.kind == actions.GO_OUT:
        made = go_out(position)
    elif entry.kind == actions.STEP:
        made = make_step(position, entry.slot, entry.target)
    elif entry.kind == actions.NEW:
        _pick_cards(position, entry)
        made = put_down(position, NEW_MELD)
    else:
        made = _play_on_meld(position, entry)
    return made and position.turn.plays > plays and not position.fault


@routine
def act(table: Table, entry: ActionEntry) -> None:
    """Carry out an action that the mask allows."""
    if entry.kind == actions.TAKE:
        take_cards(table, entry.target)
    elif entry.kind == actions.DISCARD:
        end_turn(table, entry.target)
    else:
        if entry.kind != actions.END_TURN:
            make_plays_of(table.position, entry)
        if entry.kind == actions.END_TURN or not table.position.hand.size:
            end_turn(table, NO_CARD)
