"""Playing a range of a cell's units in the compiled engine, and saying where a policy failed."""

import hashlib
import threading
from bdb import BdbQuit
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import polars as pl
from msgspec.structs import replace

from simkit.cards import TAKES, side_of
from simkit.counting.walk import count_batch
from simkit.engine import faults
from simkit.engine.convert import game_of
from simkit.engine.hands import receive_openly
from simkit.engine.kernel import Batch, Lineup, fill_batch, play_units
from simkit.engine.matches import Schedule
from simkit.engine.pack.rng import as_signed
from simkit.engine.state import BEFORE_TAKE, Position, Table
from simkit.engine.turn_loop import Player, play_on
from simkit.errors import PolicyError
from simkit.native.jit import compile_together
from simkit.notation.logs.writing import Dealer
from simkit.notation.moves import moves_of, plays_of
from simkit.notation.positions.writing import position_text
from simkit.notation.telling import play_text
from simkit.policies.loading import load_policy, with_settings
from simkit.policies.players import code_of, lineup_of, player_of
from simkit.policies.policy import Policy
from simkit.policies.user.files import describe, place_of
from simkit.rules.ruleset import MAX_MATCH_DEALS, Rules
from simkit.runs.request.spec import Cell
from simkit.runs.rows.frames import frames
from simkit.store.columns import TABLES
from simkit.tracing.hands import count_hands

_HINTS = {
    faults.TOP_NOT_PLAYED: " After a capture, `view.open()` makes that play.",
    faults.TOP_NOT_ONTO_RUN: " `view.open()` makes that play. A take that should only ever capture "
    "can ask `view.can_capture()`.",
    faults.KIND_LACKING: " `view.canastas_lacking(US)` counts the kinds too.",
    faults.WILDS_OUTWEIGH: " `view.wild_limit` and `view.wild_room` allow for that.",
    faults.WILD_ON_CANASTA: " `view.wild_room` allows for that.",
    faults.NOT_IN_HAND: " Note that `discard(view)` returns a card, `discard(view, card)` a score.",
}

SIGNATURE_DEALS = 300
SIGNATURE_WORLDS = 16
OWN_SIGNATURE_DEALS = 50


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


class Halted(Exception):
    """Play was stopped on request."""


class Halt:
    """Stops the chunks that were given it, within a turn."""

    def __init__(self) -> None:
        self._tables: dict[int, Table] = {}
        self._lock = threading.Lock()
        self._is_set = False

    def set(self) -> None:
        with self._lock:
            self._is_set = True
            for table in self._tables.values():
                table.halted = True

    @contextmanager
    def table(self) -> Iterator[Table]:
        table = Table.new()
        with self._lock:
            table.halted = self._is_set
            self._tables[id(table)] = table
        try:
            yield table
        finally:
            with self._lock:
                del self._tables[id(table)]


def compile_for(cells: Iterable[Cell]) -> None:
    """Compile together the built-in code that playing and counting these cells will need."""
    parts = [each for cell in cells for policy in cell.policies for each in policy.parts.items()]
    strategies = [code_of(role, part)[0] for role, part in parts if not part.sources]
    compile_together([play_on, play_units, fill_batch, *strategies, count_batch, count_hands])


def prepare(cell: Cell, specialized: bool = False) -> Lineup:
    """Compile or load all that the cell needs."""
    fill_batch.dispatcher  # type: ignore[attr-defined]  # noqa: B018
    return lineup_of(*cell.policies, cell.rules, specialized and cell.compiled)


def schedule_of(cell: Cell, unit: int, totals: tuple[int, int]) -> Schedule:
    schedule = Schedule.new()
    schedule.seed, schedule.legs, schedule.unit = as_signed(cell.seed), cell.legs, unit
    schedule.most_deals = MAX_MATCH_DEALS if cell.matches else 1
    schedule.handicap = cell.handicap
    for side in (0, 1):
        schedule.starting_totals[side], schedule.totals[side] = cell.totals[side], totals[side]
    return schedule


def play_batches(
    batch: Batch, cell: Cell, start: int, stop: int, first_deal: int, halt: Halt, specialized: bool
) -> Iterator[float]:
    """Play the units into the batch, and yield the share that is done each time it is full."""
    game, schedule = game_of(cell.rules), schedule_of(cell, start, cell.totals)
    lineup = prepare(cell, specialized)
    schedule.stop, schedule.deal = stop, first_deal
    with halt.table() as table:
        # `diagnose` plays a failed turn again to see its moves, unless that would repeat prints.
        table.position.recording = not cell.compiled
        while True:
            try:
                played = fill_batch(table, game, schedule, lineup, batch)
            except Exception as error:  # whatever a user's compiled code raises
                raise diagnose(cell, schedule, table, error) from None
            if table.position.fault == faults.HALTED:
                raise Halted
            if not played:
                raise diagnose(cell, schedule, table, None)
            if schedule.unit >= stop:
                break
            yield (schedule.unit - start) / (stop - start)
    yield 1


def play_chunk(
    cell: Cell,
    start: int,
    stop: int,
    *,
    cell_number: int = 0,
    first_deal: int = 0,
    halt: Halt | None = None,
    specialized: bool = False,
    tables: Iterable[str] = TABLES,
) -> dict[str, pl.DataFrame]:
    """The tables of units `start` to `stop - 1`, with `deal` counted from `first_deal`."""
    batch = Batch.new()
    shares = play_batches(batch, cell, start, stop, first_deal, halt or Halt(), specialized)
    return frames(batch, shares, cell_number, tables)


def _for_signature(policy: Policy) -> Policy:
    """The policy with `club`'s parts in place of a user's, which are known by their source."""
    if policy.runs_user_code:
        default = load_policy("club").parts
        policy = replace(policy, **{r: default[r] for r, p in policy.parts.items() if p.sources})
    return with_settings(policy, {"worlds": SIGNATURE_WORLDS}) if _searches(policy) else policy


def _searches(policy: Policy) -> bool:
    return any(not part.sources and part.parameters.get("worlds") for part in policy.parts.values())


def signature(cell: Cell, deals: int = SIGNATURE_DEALS) -> str:
    """A hash of how the engine and the cell's built-in strategies play some fixed deals."""
    one, other = map(_for_signature, cell.policies)
    if _searches(one) or _searches(other):
        deals //= 50
    fixed = replace(cell, policies=(one, other), seed=0, matches=False)
    return _digest(play_chunk(fixed, 0, deals)["deals"])


def own_signature(cell: Cell, halt: Halt) -> str:
    """A signature with the users' parts in it, whose play may rest on more than their text."""
    single = replace(cell, matches=False)
    try:
        return _digest(play_chunk(single, 0, OWN_SIGNATURE_DEALS, halt=halt)["deals"])
    except PolicyError:  # its real play will say where, if it comes that far
        return "fails"


def _digest(rows: pl.DataFrame) -> str:
    facts = [
        rows[name].to_numpy().astype("<i8").tobytes() for name in ("turns", "score_0", "score_1")
    ]
    return hashlib.sha256(b"".join(facts)).hexdigest()[:16]


def log_deal(
    cell: Cell, unit: int, leg: int, index: int, totals: tuple[int, int]
) -> dict[str, Any]:
    """One deal played again, as a deal log."""
    schedule = schedule_of(cell, unit, totals)
    players = [player_of(policy, cell.rules) for policy in cell.policies]
    schedule.leg, schedule.index = leg, index
    dealer = Dealer(cell.rules, schedule)
    try:
        for _ in dealer.turns((players[leg], players[1 - leg])):
            pass
    except Exception as error:  # whatever a user's compiled code raises
        raise diagnose(cell, schedule, dealer.table, error) from None
    if dealer.table.position.fault:
        raise diagnose(cell, schedule, dealer.table, None)
    return dealer.log
