"""Playing a deal for several cells at once, when their policies differ only in their discards.

The cells share one table until their discards differ. Then those that dissent get a copy, a
branch, which is played on afterwards. Each cell gets the rows that it would get alone.
"""

from collections.abc import Callable
from typing import Annotated, Any

from simkit.engine.cards_and_sides import side_of
from simkit.engine.dealing import deal
from simkit.engine.kernel import (
    USUAL_DRAWS,
    Batch,
    Lineup,
    empty,
    has_room,
    play_out,
    start_deal,
    write_rows,
)
from simkit.engine.matches import Schedule, first_player, next_deal
from simkit.engine.state import Game, Position, Table, own_stream
from simkit.engine.turn import end_turn
from simkit.engine.turn_loop import Strategy, ask
from simkit.native.addresses import caller_like
from simkit.native.bits import lowest_bit, without_lowest
from simkit.native.jit import inline, routine
from simkit.native.records import Array, Record, copy, record_at

MAX_MEMBERS = 12


class Discarder(Record):
    strategy: Strategy
    alike: int  # the cells whose policy in this place discards with the same strategy


class Member(Record):
    """A cell. Sets of cells have a bit for each."""

    discarders: Annotated[Array[Discarder], 2]
    stop: int
    first_deal: int
    batch: int  # an address


class Branch(Record):
    cells: int
    discard: int  # with which its turn is still to end
    table: Table


class Tree(Record):
    play_cells: int  # the address of that routine, or of a tailored copy
    lineup: Lineup  # whose players discard with `poll`
    schedule: Schedule
    size: int
    members: Annotated[Array[Member], MAX_MEMBERS]
    playing: int
    grown: int
    branches: Annotated[Array[Branch], MAX_MEMBERS]


@inline
def _branch_for(tree: Tree, first_new: int, discard: int, stream: int) -> Branch:
    """Where cells go that make this discard and leave their seat's random stream like this."""
    for number in range(first_new, tree.grown):
        branch = tree.branches[number]
        if branch.discard == discard and own_stream(branch.table.position).state == stream:
            return branch
    branch = tree.branches[tree.grown]
    tree.grown += 1
    branch.cells, branch.discard = 0, discard
    copy(branch.table, tree.branches[tree.playing].table)
    return branch


@routine
def poll(position: Position, strategy: Strategy) -> int:
    """A discard strategy: that of the branch's first cell. The cells that dissent branch off."""
    tree = record_at(Tree, strategy.aid)
    branch, stream = tree.branches[tree.playing], own_stream(position)
    place, before, first_new = side_of(position.seat) ^ tree.schedule.leg, stream.state, tree.grown
    leader = tree.members[lowest_bit(branch.cells)].discarders[place]
    card, others = ask(leader.strategy, position), branch.cells & ~leader.alike
    after = stream.state
    while others:
        discarder = tree.members[lowest_bit(others)].discarders[place]
        cells, stream.state = others & discarder.alike, before
        other_card = ask(discarder.strategy, position)
        if other_card != card or stream.state != after:
            _branch_for(tree, first_new, other_card, stream.state).cells |= cells
            branch.cells -= cells
        others -= cells
    stream.state = after
    return card


@inline
def _cells_to_play(tree: Tree) -> int:
    """Those that want the next unit, or none if a batch might overflow."""
    cells, schedule = 0, tree.schedule
    for number in range(tree.size):
        if not has_room(record_at(Batch, tree.members[number].batch), schedule.legs):
            return 0
        cells |= int(schedule.unit < tree.members[number].stop) << number
    return cells


@inline
def _play_deal(tree: Tree, game: Game, cells: int) -> bool:
    schedule, trunk = tree.schedule, tree.branches[0]
    first, dealt = first_player(game, schedule), schedule.deal
    start_deal(trunk.table, game, schedule, USUAL_DRAWS)
    deal(trunk.table, first)
    trunk.cells, tree.playing, tree.grown = cells, 0, 1
    while tree.playing < tree.grown:
        branch = tree.branches[tree.playing]
        if tree.playing:
            end_turn(branch.table, branch.discard)
        if not play_out(branch.table, tree.lineup, schedule.leg):
            return False
        cells = branch.cells
        while cells:
            member = tree.members[lowest_bit(cells)]
            schedule.deal = member.first_deal + dealt
            write_rows(branch.table, schedule, first, record_at(Batch, member.batch))
            cells = without_lowest(cells)
        tree.playing += 1
    schedule.deal = dealt
    return True


@routine
def play_cells(tree: Tree, game: Game) -> bool:
    """Play until all have stopped, or until a batch might overflow. False on a fault."""
    for number in range(tree.size):
        empty(record_at(Batch, tree.members[number].batch))
    cells = _cells_to_play(tree)
    while cells:
        for _ in range(tree.schedule.legs):
            if not _play_deal(tree, game, cells):
                return False
            next_deal(game, tree.schedule)
        cells = _cells_to_play(tree)
    return True


_call: Callable[[int, tuple[Any, ...]], bool] = caller_like(play_cells)


@routine
def fill_batches(tree: Tree, game: Game) -> bool:
    """Calls the tree's `play_cells`."""
    return _call(tree.play_cells, (tree, game))
