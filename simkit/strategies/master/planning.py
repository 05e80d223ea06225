"""The quick planner: a start, and then steps while the value rises."""

from typing import Annotated

from simkit.engine.capturing import cards_to_keep_in_capture
from simkit.engine.cards_and_sides import rank_of
from simkit.engine.going_out import canastas_lacking, cards_to_keep
from simkit.engine.opening import points_to_open
from simkit.engine.pack.cardsets import (
    CARD_LIMIT,
    NATURALS,
    at_least,
    ranks_in,
    whole_rank,
    wild_count,
)
from simkit.engine.pack.rng import branch
from simkit.engine.plans.captures import capture_and_stay, go_out
from simkit.engine.plans.first_plays import (
    FirstPlays,
    cards_used,
    list_first_plays,
    make_first_play,
)
from simkit.engine.plans.goals import complete_opening, make_opening, might_go_out, might_open
from simkit.engine.plans.steps import (
    ONE_WILD,
    PAIR_WITH_WILD,
    STEP_KINDS,
    Steps,
    list_steps,
    make_step,
)
from simkit.engine.plans.tabling import can_table_any, spare_cards, table_everything
from simkit.engine.plans.wild_melds import build_wild_meld
from simkit.engine.scoring import going_out_score
from simkit.engine.state import MAX_SEATS, NO_LIMIT, Position, copy_for_plays, own_side, their_side
from simkit.native.bit_sets import members
from simkit.native.bits import contains, either
from simkit.native.jit import inline, routine
from simkit.native.records import Array, Record, clear, copy, scratch
from simkit.native.structs import record_at
from simkit.strategies.master.decision import Decision, with_noise
from simkit.strategies.master.describing import read_afresh, value_tabled
from simkit.strategies.master.endings import SURE, ending_value
from simkit.strategies.master.features import TABLED
from simkit.strategies.master.network import Accumulator, Network, evaluate
from simkit.strategies.rollouts import table_naturals
from simkit.view import NO_CARD
from simkit.view.lowering import view_of

NO_PLAN = -2 * SURE
SMALL_HAND = 8


class TurnPlan(Record):
    """A turn's plays so far."""

    position: Position
    accumulator: Accumulator
    noisy_value: int
    goes_out: bool
    discard: int  # the best after it, once the wide planner has weighed them


class _Gains(Record):
    by_step: Annotated[Array[int], STEP_KINDS * CARD_LIMIT]


@inline
def copy_plan(target: TurnPlan, source: TurnPlan) -> None:
    copy_for_plays(target.position, source.position)
    copy(target.accumulator, source.accumulator)
    target.noisy_value = source.noisy_value


@routine
def weigh_plan(decision: Decision, trial: TurnPlan, before: TurnPlan) -> int:
    """The noisy value of a trial that was played on from `before`."""
    after, old = trial.position, before.position
    suits = after.hand.once ^ old.hand.once | after.hand.twice ^ old.hand.twice
    suits |= after.hand.thrice ^ old.hand.thrice
    suits |= own_side(after).has.run_cards ^ own_side(old).has.run_cards
    suits |= either(after.pile.size != old.pile.size, NATURALS, 0)
    network = record_at(Network, decision.context.network)
    value = value_tabled(
        network, after, decision.fixed, suits, before.accumulator, trial.accumulator
    )
    trial.noisy_value = with_noise(decision, value)
    return trial.noisy_value


@routine
def _try_captures(decision: Decision, start: TurnPlan, plan: TurnPlan) -> None:
    """Make the plan the best of the first plays, each with the least opening that it needs."""
    position, found, trial = start.position, scratch(FirstPlays), scratch(TurnPlan)
    keep = cards_to_keep_in_capture(position)
    found.every_suit = False
    list_first_plays(position, found)
    for place in range(found.size):
        if position.hand.size - 1 - cards_used(found.plays[place]) >= keep:
            copy_for_plays(trial.position, position)
            make_first_play(trial.position, found.plays[place])
            is_legal = complete_opening(trial.position, keep)
            if is_legal and weigh_plan(decision, trial, start) > plan.noisy_value:
                copy_plan(plan, trial)
    if plan.noisy_value == NO_PLAN:
        copy_for_plays(trial.position, position)
        if capture_and_stay(trial.position, NO_LIMIT):
            weigh_plan(decision, trial, start)
            copy_plan(plan, trial)


@inline
def _list_hopeful(position: Position, is_late: bool, steps: Steps) -> None:
    """List the steps, less those with a wild that so seldom pay that they aren't worth the time."""
    rules, has = position.rules, own_side(position).has
    list_steps(position, steps)
    nearly = max(rules.canasta_size - rules.max_wilds - 1, 1)
    steps.targets[ONE_WILD] &= at_least(has.unfinished, nearly) | ~ranks_in(has.unfinished)
    if rules.runs and position.hand.size > SMALL_HAND and not is_late:
        steps.targets[PAIR_WITH_WILD] = 0


@inline
def _is_short(position: Position) -> bool:
    """Whether the table is so large that a seat has only two or three turns, and tables a lot."""
    return position.rules.players == MAX_SEATS


@inline
def is_late_in_deal(position: Position) -> bool:
    """Whether the deal may well end before this seat has many more turns."""
    rules, theirs = position.rules, their_side(position).has
    is_spent = position.stock_size < 3 * rules.players * rules.draw
    return (
        is_spent
        or _is_short(position)
        or canastas_lacking(rules, theirs) <= int(rules.players == 2)
    )


@routine
def has_choice(position: Position) -> bool:
    """Whether a plan may have anything to weigh. Only False is certain, as it is in most turns."""
    if position.turn.top != NO_CARD or might_go_out(position):
        return True
    if position.rules.wild_melds and wild_count(position.hand.ranks):
        return True
    if points_to_open(position):
        return might_open(position, wild_count(position.hand.ranks))
    steps, targets = scratch(Steps), 0
    _list_hopeful(position, False, steps)
    for kind in range(STEP_KINDS):
        targets |= steps.targets[kind]
    return targets != 0 or is_late_in_deal(position)


@inline
def outcome_of(position: Position) -> int:
    """A hash that tells apart the positions that the steps of one turn lead to."""
    has = own_side(position).has
    return branch(position.hand.once ^ has.unfinished, position.hand.ranks ^ has.run_cards)


@routine
def climb(decision: Decision, plan: TurnPlan, is_late: bool, enough: int) -> None:
    """Make the best step again and again, until none helps or the noisy value is above `enough`.

    A step is tried again only if what it gained before would make it the best.
    """
    position, trial, best = plan.position, scratch(TurnPlan), scratch(TurnPlan)
    steps, tried, keep = scratch(Steps), scratch(Steps), cards_to_keep(position)
    gains = scratch(_Gains).by_step
    clear(tried)
    while spare_cards(position) > 0 and plan.noisy_value <= enough:
        best.noisy_value, best_target, opens = plan.noisy_value, 0, points_to_open(position) > 0
        plainest = latest = 0
        if opens:
            copy_for_plays(trial.position, position)
            wilds = wild_count(position.hand.ranks)
            if not (might_open(position, wilds) and make_opening(trial.position, keep, wilds)):
                return
            plainest = outcome_of(trial.position)
            if weigh_plan(decision, trial, plan) > best.noisy_value:
                trial, best = best, trial
        _list_hopeful(position, is_late, steps)
        for kind in range(STEP_KINDS):
            for target in members(steps.targets[kind]):
                step = kind * CARD_LIMIT + target
                if (
                    contains(tried.targets[kind], target)
                    and plan.noisy_value + gains[step] <= best.noisy_value
                ):
                    continue
                copy_for_plays(trial.position, position)
                made = make_step(trial.position, kind, target)
                if not (made and complete_opening(trial.position, keep)):
                    continue
                if outcome_of(trial.position) in (plainest, latest):
                    continue
                latest = outcome_of(trial.position)
                tried.targets[kind] |= 1 << target
                gains[step] = weigh_plan(decision, trial, plan) - plan.noisy_value
                if trial.noisy_value > best.noisy_value:
                    trial, best, best_target = best, trial, target
        if best.noisy_value == plan.noisy_value:
            return
        copy_plan(plan, best)
        for kind in range(STEP_KINDS):
            tried.targets[kind] &= 0 if opens else ~whole_rank(rank_of(best_target))


@routine
def _try_everything(decision: Decision, plan: TurnPlan) -> None:
    """Try tabling all, which may pay near the end where no one step towards that does."""
    position, trial = plan.position, scratch(TurnPlan)
    if points_to_open(position) or not can_table_any(position):
        return
    copy_for_plays(trial.position, position)
    table_everything(trial.position, False)
    if (
        trial.position.hand.size < position.hand.size
        and weigh_plan(decision, trial, plan) > plan.noisy_value
    ):
        copy_plan(plan, trial)


@routine
def _try_all_but_sambas(decision: Decision, plan: TurnPlan) -> None:
    """Table the naturals that no samba is likely to need, and then perhaps finish canastas."""
    trial, start = scratch(TurnPlan), scratch(TurnPlan)
    copy_plan(start, plan)
    copy_for_plays(trial.position, plan.position)
    if not complete_opening(trial.position, cards_to_keep(plan.position)):
        return
    view = view_of(trial.position)
    table_naturals(view, view.rules.canasta_size / 2)
    if weigh_plan(decision, trial, start) > plan.noisy_value:
        copy_plan(plan, trial)
    view.finish_canastas()
    if weigh_plan(decision, trial, start) > plan.noisy_value:
        copy_plan(plan, trial)


@routine
def _climb_twice(decision: Decision, plan: TurnPlan, enough: int) -> None:
    """Climb, and again from further on, since the steps often stop short where much is tabled."""
    other = scratch(TurnPlan)
    copy_plan(other, plan)
    climb(decision, plan, True, enough)
    _try_all_but_sambas(decision, plan)
    climb(decision, plan, True, enough)
    other.noisy_value = NO_PLAN
    _try_all_but_sambas(decision, other)
    if other.noisy_value != NO_PLAN:
        climb(decision, other, True, enough)
        if other.noisy_value > plan.noisy_value:
            copy_plan(plan, other)


@routine
def try_going_out(decision: Decision, whole: Position, start: Position, out: TurnPlan) -> None:
    trial = scratch(Position)
    copy_for_plays(trial, start)
    if go_out(trial):
        value, sure = ending_value(whole, decision.fixed, going_out_score(trial))
        if with_noise(decision, value) + sure > out.noisy_value:
            copy_for_plays(out.position, trial)
            out.noisy_value, out.accumulator.value = value + sure, value


@routine
def _try_wild_meld(decision: Decision, plan: TurnPlan) -> None:
    """Try a wild meld with all the wilds in the hand, or all but one or two."""
    start, trial = scratch(TurnPlan), scratch(TurnPlan)
    copy_plan(start, plan)
    wilds = min(wild_count(start.position.hand.ranks), spare_cards(start.position))
    for spared in range(wilds, max(wilds - 3, 0), -1):
        copy_for_plays(trial.position, start.position)
        build_wild_meld(trial.position, 3, spared)
        if trial.position.hand.size == start.position.hand.size:
            return
        is_legal = complete_opening(trial.position, cards_to_keep(start.position))
        if is_legal and weigh_plan(decision, trial, start) > plan.noisy_value:
            copy_plan(plan, trial)


@routine
def begin_plan(
    decision: Decision, whole: Position, taken: Position, plan: TurnPlan, out: TurnPlan
) -> None:
    """Plan the least that must be played after a take, and the plainest way out.

    Either may be `NO_PLAN`. `taken` may be a copy for plays, but `whole` is not.
    """
    network, start = record_at(Network, decision.context.network), scratch(TurnPlan)
    plan.noisy_value = out.noisy_value = NO_PLAN
    if taken.turn.top != NO_CARD:
        copy_for_plays(start.position, taken)
        read_afresh(network, taken, decision.fixed, TABLED, start.accumulator)
        _try_captures(decision, start, plan)
    else:
        copy_for_plays(plan.position, taken)
        read_afresh(network, taken, decision.fixed, TABLED, plan.accumulator)
        plan.noisy_value = with_noise(decision, evaluate(network, plan.accumulator))
    if taken.turn.top != NO_CARD or might_go_out(taken):
        try_going_out(decision, whole, taken, out)


@routine
def plan_on(decision: Decision, whole: Position, plan: TurnPlan, enough: int) -> None:
    """Improve a plan by the quick planner, which may stop at a noisy value above `enough`."""
    if whole.rules.wild_melds:
        _try_wild_meld(decision, plan)
    if _is_short(whole):
        _climb_twice(decision, plan, enough)
    else:
        climb(decision, plan, is_late_in_deal(whole), enough)
    if is_late_in_deal(whole):
        _try_everything(decision, plan)
