"""Playing a range of a cell's units: where runs meet the compiled engine."""

import hashlib
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import polars as pl
from msgspec.structs import replace

from simkit.counting.walk import count_batch
from simkit.engine import faults
from simkit.engine.convert import game_of
from simkit.engine.kernel import Batch, Lineup, fill_batch, play_units
from simkit.engine.matches import Schedule
from simkit.engine.pack.rng import as_signed
from simkit.engine.state import Table
from simkit.engine.turn_loop import play_on
from simkit.errors import PolicyError
from simkit.native.jit import compile_together
from simkit.notation.logs.writing import Dealer
from simkit.policies.loading import load_policy, with_settings
from simkit.policies.players import code_of, lineup_of, player_of
from simkit.policies.policy import Policy
from simkit.rules.ruleset import MAX_MATCH_DEALS
from simkit.runs.request.spec import Cell
from simkit.runs.rows.frames import frames
from simkit.runs.workers.diagnosis import diagnose
from simkit.store.columns import TABLES
from simkit.tracing.hands import count_hands

SIGNATURE_DEALS = 300
SIGNATURE_WORLDS = 16
OWN_SIGNATURE_DEALS = 50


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
