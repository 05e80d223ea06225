"""Saying where and why a policy failed: the line, the deal, the rule and the position."""

from bdb import BdbQuit
from contextlib import suppress

from msgspec.structs import replace

from simkit.cards import TAKES, side_of
from simkit.engine import faults
from simkit.engine.hands import receive_openly
from simkit.engine.matches import Schedule
from simkit.engine.state import BEFORE_TAKE, Position, Table
from simkit.engine.turn_loop import Player, play_on
from simkit.errors import PolicyError
from simkit.notation.logs.writing import Dealer
from simkit.notation.moves import moves_of, plays_of
from simkit.notation.positions.writing import position_text
from simkit.notation.telling import play_text
from simkit.policies.players import player_of
from simkit.policies.policy import Policy
from simkit.policies.user.files import describe, place_of
from simkit.rules.ruleset import Rules
from simkit.runs.request.spec import Cell

_HINTS = {
    faults.TOP_NOT_PLAYED: " After a capture, `view.open()` makes that play.",
    faults.TOP_NOT_ONTO_RUN: " `view.open()` makes that play. A take that should only ever capture "
    "can ask `view.can_capture()`.",
    faults.KIND_LACKING: " `view.canastas_lacking(US)` counts the kinds too.",
    faults.WILDS_OUTWEIGH: " `view.wild_limit` and `view.wild_room` allow for that.",
    faults.WILD_ON_CANASTA: " `view.wild_room` allows for that.",
    faults.NOT_IN_HAND: " Note that `discard(view)` returns a card, `discard(view, card)` a score.",
}


def _raised_uncompiled(dealer: Dealer, policy: Policy, rules: Rules) -> BaseException | None:
    """Compiled exceptions carry no line, so make the same turn again in plain Python."""
    from simkit.policies.user.compiling import raised

    raised.error = None
    player = player_of(replace(policy, compiled=False), rules)
    play_on(dealer.table, player, player, dealer.table.position.turns + 1)
    error: BaseException | None = raised.error
    return error


def _after_the_turn(table: Table, one: Player, other: Player) -> Position:
    """Where a copy of the table stands once its next turn has failed."""
    twin = table.copied()
    with suppress(Exception):  # whatever a user's compiled code raises
        play_on(twin, one, other, twin.position.turns + 1)
    return twin.position


def _with_picks_returned(position: Position) -> Position:
    """Cards that were picked for a play that failed are still the hand's."""
    twin, picked = position.copied(), position.turn.picked_naturals + position.turn.picked_wilds
    for card in moves_of(position)[::-1][:picked]:
        receive_openly(twin, card)
    return twin


def _cause(policy: Policy, fault: int, error: BaseException | None) -> str:
    parts = [part for part in policy.parts.values() if part.sources]
    if fault and fault != faults.POLICY_RAISED:
        places = [place_of(error, part) for part in parts if error]
        place = max(places, key=len) + "\n" if places else ""
        in_a_play = fault == faults.NOT_IN_HAND and error is not None
        hint = "" if in_a_play else _HINTS.get(fault, "")
        return f"{place}The turn is illegal: {faults.REASONS[fault]}.{hint}"
    if not parts or error is None:
        return f"{type(error).__name__}: {error}"
    return max((describe(error, part) for part in parts), key=len)


def diagnose(
    cell: Cell, schedule: Schedule, table: Table, error: BaseException | None
) -> PolicyError:
    """The error for a deal that stopped at `table`, with a fault or with `error`."""
    from simkit.policies.user.compiling import raised

    position = table.position
    policies = cell.policies[::-1] if schedule.leg else cell.policies
    policy = policies[side_of(position.seat)]
    error = error or (None if policy.compiled else getattr(raised, "error", None))
    if isinstance(error, BdbQuit):
        return PolicyError("the debugger was quit")

    shown, failed, when = _with_picks_returned(position), position, "when it failed"
    if cell.compiled:
        dealer = Dealer(cell.rules, schedule)
        one, other = (player_of(each, cell.rules) for each in policies)
        for before in dealer.turns((one, other)):
            if before.turns == position.turns:
                shown, when = before, "before that turn"
                failed = _after_the_turn(dealer.table, one, other)
                break
    so_far = [f"take {TAKES[failed.turn.take]}"] if failed.phase != BEFORE_TAKE else []
    so_far += [play_text(play) for play in plays_of(moves_of(failed))]
    text = position_text(shown, cell.rules)
    if error and failed is not position and policy.runs_user_code:
        error = _raised_uncompiled(dealer, policy, cell.rules) or error

    deal = (
        f"deal {schedule.index} of match {schedule.unit}"
        if cell.matches
        else f"deal {schedule.unit}"
    )
    return PolicyError(
        f"the policy {policy.name} failed in {deal} of seed {cell.seed}, "
        f"at seat {position.seat}, turn {position.turns}.\n"
        f"{_cause(policy, position.fault, error)}\n"
        + (f"The turn so far: {'; '.join(so_far)}.\n" if so_far else "")
        + f"\nThe position {when}, as a file for `simkit advise`:\n\n{text}\n"
        f"To use print or pdb there, run again with --seed {cell.seed} --uncompiled."
    )
