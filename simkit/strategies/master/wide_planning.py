"""A whole turn's plays, by the quick planner or the wide one.

Steps stop in valleys: seven cards tabled at once may pay where no single one does. So the wide
planner also tries fixed ways of tabling and climbs on from the better ones. Plans that come near
each other are then told apart by the best discard that each leaves.
"""

from typing import Annotated

from simkit.cards import NO_CARD
from simkit.engine.going_out import cards_to_keep
from simkit.engine.opening import points_to_open
from simkit.engine.pack.cardsets import wild_count
from simkit.engine.plans.goals import complete_opening, might_go_out, might_open
from simkit.engine.plans.tabling import can_table_any, table_everything
from simkit.engine.state import BEFORE_TAKE, Position, copy_for_plays
from simkit.engine.stock import in_lay_down
from simkit.native.jit import inline, routine
from simkit.native.records import Array, Record, scratch
from simkit.strategies.master.decision import Decision
from simkit.strategies.master.discarding import Discards, weigh_discards, worth_trying
from simkit.strategies.master.network import POINT
from simkit.strategies.master.planning import (
    NO_PLAN,
    TurnPlan,
    begin_plan,
    climb,
    copy_plan,
    is_late_in_deal,
    outcome_of,
    plan_on,
    try_going_out,
    weigh_plan,
)
from simkit.strategies.rollouts import table_naturals
from simkit.view.lowering import view_of

MAX_PLANS = 13
BREADTH = 40  # points, within which the wide planner looks further into a plan
CLOSE_TAKE = 5  # times that: how far a capture may seem to lose, and yet be planned widely


class Plans(Record):
    """Plans of which each leads to another position."""

    size: int
    plans: Annotated[Array[TurnPlan], MAX_PLANS]


@inline
def _is_new(found: Plans, position: Position) -> bool:
    outcome, twins = outcome_of(position), 0
    for number in range(found.size):
        twins += int(outcome_of(found.plans[number].position) == outcome)
    return twins == 0


@inline
def _next_plan(found: Plans) -> TurnPlan:
    plan = found.plans[found.size]
    plan.goes_out, plan.discard = False, NO_CARD
    found.size += 1
    return plan


@inline
def _best(found: Plans) -> TurnPlan:
    best = 0
    for number in range(1, found.size):
        best = number if found.plans[number].noisy_value > found.plans[best].noisy_value else best
    return found.plans[best]


@routine
def _add_plan(decision: Decision, found: Plans, position: Position, start: TurnPlan) -> None:
    if _is_new(found, position):
        plan = _next_plan(found)
        copy_for_plays(plan.position, position)
        weigh_plan(decision, plan, start)


@routine
def _add_fixed_plans(decision: Decision, found: Plans, start: TurnPlan) -> None:
    """Add the plans that table the naturals that no samba needs, all naturals, and everything.

    The first two are also tried with their canastas finished.
    """
    position, finished = scratch(Position), scratch(Position)
    copy_for_plays(position, start.position)
    if not complete_opening(position, cards_to_keep(position)):
        return
    for spares_sambas in range(int(position.rules.runs), -1, -1):
        table_naturals(
            view_of(position), position.rules.canasta_size / 2 if spares_sambas else -1.0
        )
        _add_plan(decision, found, position, start)
        copy_for_plays(finished, position)
        view_of(finished).finish_canastas()
        _add_plan(decision, found, finished, start)
    table_everything(finished, False)
    _add_plan(decision, found, finished, start)


@inline
def _could_table(position: Position) -> bool:
    if points_to_open(position):
        return might_open(position, wild_count(position.hand.ranks))
    return can_table_any(position)


@routine
def _widen(decision: Decision, whole: Position, found: Plans, start: TurnPlan, enough: int) -> None:
    if _is_new(found, start.position):
        copy_plan(_next_plan(found), start)
    first = found.size
    if _could_table(start.position):
        _add_fixed_plans(decision, found, start)
    least, further = _best(found).noisy_value - decision.context.breadth * POINT, scratch(TurnPlan)
    for number in range(first, found.size):
        if found.plans[number].noisy_value >= least:
            copy_plan(further, found.plans[number])
            climb(decision, further, is_late_in_deal(whole), enough)
            if _is_new(found, further.position):
                copy_plan(_next_plan(found), further)


@routine
def _look_to_discards(decision: Decision, found: Plans) -> None:
    """Give the plans near the best the noisy value that they have after their best discards."""
    journal, noise, discards = decision.context.journal, decision.noise, scratch(Discards)
    least, near = _best(found).noisy_value - decision.context.breadth * POINT, 0
    for number in range(found.size):
        near += int(found.plans[number].noisy_value >= least)
    if near < 2:
        return
    decision.context.journal = decision.noise = 0
    best = chosen = best_noisy = NO_PLAN
    for number in range(found.size):
        plan = found.plans[number]
        if plan.noisy_value < least:
            plan.noisy_value = NO_PLAN
            continue
        value = plan.accumulator.value
        if plan.position.hand.size > 1:
            value = weigh_discards(decision, plan.position, worth_trying(plan.position), discards)
            plan.discard = discards.best
        plan.noisy_value += value - plan.accumulator.value
        best = max(best, value)
        if plan.noisy_value > best_noisy:
            best_noisy, chosen = plan.noisy_value, value
    decision.context.journal, decision.noise = journal, noise
    # Only what noise cost is a shortfall, whatever the values before the discard said.
    decision.best = _best(found).accumulator.value + best - chosen


@routine
def best_plan(
    decision: Decision, whole: Position, taken: Position, enough: int, found: Plans
) -> TurnPlan:
    """The best plays after a take, or any whose noisy value is above `enough`.

    `taken` may be a copy for plays, but `whole` is not.
    """
    start, out, is_wide = scratch(TurnPlan), scratch(TurnPlan), decision.context.breadth > 0
    found.size = 0
    plan = _next_plan(found)
    begin_plan(decision, whole, taken, plan, out)
    if plan.noisy_value != NO_PLAN:
        if is_wide:
            copy_plan(start, plan)
        plan_on(decision, whole, plan, enough)
        is_taking = whole.phase == BEFORE_TAKE
        is_close = (
            not is_taking
            or 0 <= enough - plan.noisy_value < CLOSE_TAKE * decision.context.breadth * POINT
        )
        if is_wide and is_close:
            _widen(decision, whole, found, start, enough)
            if not (is_taking or in_lay_down(whole)):
                _look_to_discards(decision, found)
            plan = _best(found)
        if out.noisy_value != NO_PLAN:
            decision.best = max(decision.best, out.accumulator.value)
        # The steps may have made canastas and sambas that the plainest way out passes over.
        if plan.position.turn.plays and might_go_out(plan.position):
            try_going_out(decision, whole, plan.position, out)
    if out.noisy_value != NO_PLAN:
        way_out = _next_plan(found)
        copy_plan(way_out, out)
        way_out.goes_out = True
    return _best(found)
