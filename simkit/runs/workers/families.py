"""Families: cells that differ only in a discard strategy, and are quicker to play together."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from simkit.engine import faults
from simkit.engine.branching import Tree, fill_batches
from simkit.engine.convert import game_of, members
from simkit.engine.kernel import Batch
from simkit.policies.lineups import can_branch, tree_of
from simkit.runs.cell import Cell
from simkit.runs.workers.chunk import Halt, Halted, schedule_of
from simkit.runs.workers.diagnosis import diagnose


def are_kin(cell: Cell, other: Cell) -> bool:
    same_cards = not cell.matches and replace(cell, policies=other.policies) == other
    return (
        same_cards
        and cell.compiled
        and other.compiled
        and can_branch(cell.policies, other.policies)
    )


def prepare_family(cells: Sequence[Cell]) -> Tree:
    """Compile or load all that the cells need."""
    fill_batches.dispatcher  # type: ignore[attr-defined]  # noqa: B018
    return tree_of([cell.policies for cell in cells], cells[0].rules)


def family_fillings(
    batches: Sequence[Batch],
    cells: Sequence[Cell],
    start: int,
    stops: Sequence[int],
    first_deals: Sequence[int],
    halt: Halt,
) -> Iterator[int]:
    """Fills each cell's batch again and again, and gives the unit that is next each time."""
    tree, game = prepare_family(cells), game_of(cells[0].rules)
    tree.schedule.memory[:] = schedule_of(cells[0], start, cells[0].totals).memory
    for number, batch in enumerate(batches):
        member = tree.members[number]
        member.stop, member.first_deal, member.batch = (
            stops[number],
            first_deals[number],
            batch.pointer,
        )
    with halt.watching(tree.branches[0].table):
        while tree.schedule.unit < max(stops):
            if not fill_batches(tree, game):
                branch = tree.branches[tree.playing]
                if branch.table.position.fault == faults.HALTED:
                    raise Halted
                raise diagnose(cells[members(branch.cells)[0]], tree.schedule, branch.table, None)
            yield tree.schedule.unit
