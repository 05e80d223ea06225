"""The measures without a key: a column of each, with a row for each unit of a block."""

import functools
from collections import Counter
from collections.abc import Iterator
from itertools import product
from typing import Annotated, TypeAlias, get_args

from simkit.cards import CAPTURE_WAYS
from simkit.counting.measures import BOTH, TABLE, base_of, column_of
from simkit.engine.cards_and_sides import side_of
from simkit.engine.columns import MISSING
from simkit.engine.kernel import DealColumns, SideColumns
from simkit.engine.matches import is_decided
from simkit.engine.state import STALLED, STOCK_ENDED, WENT_OUT, Options
from simkit.native.jit import inline, routine
from simkit.native.lanes import Ints96, dot, load
from simkit.native.records import Array, Int32, Record

BLOCK = Ints96.layout.size  # units, few enough for all the columns to stay in the first cache
Sums: TypeAlias = Annotated[Array[Int32], BLOCK]
Terms: TypeAlias = Counter[tuple[int, int]]
"""A sum of products of columns: how often each pair is in it."""


class Per:
    """What a measure is divided by, where that is not just `deals`, and what it needs to exist."""

    def __init__(self, *bases: str, needs: str = "") -> None:
        self.bases, self.needs = bases, needs


class WaySums(Record):
    """The sums for one way of capturing. Their measures end in its name, as in `by_pair`."""

    by: Sums
    cards_by: Annotated[Sums, Per("by")]


class SideSums(Record):
    score: Sums
    table_points: Sums
    hand_points: Sums
    red_three_points: Sums
    clean: Sums
    dirty: Sums
    sambas: Annotated[Sums, Per("deals", "runs")]
    canastas: Annotated[Sums, Per("groups")]
    any_clean: Sums
    any_dirty: Sums
    any_sambas: Sums
    red_threes: Sums
    any_red_threes: Sums
    all_red_threes: Sums
    uncovered: Sums
    out: Sums
    concealed: Sums
    groups: Sums
    runs: Sums
    joins: Sums
    laid: Sums
    finished: Annotated[Sums, Per("laid")]  # melds that ended up in a canasta, alone or joined
    opened: Sums
    opening_turn: Annotated[Sums, Per("opened")]
    captures: Sums
    any_captures: Sums
    captured_points: Sums
    captured_cards: Annotated[Sums, Per("captures")]
    wins: Annotated[Sums, Per("matches", needs="matches")]
    wild_melds: Annotated[Sums, Per("deals", needs="wild_melds")]
    wild_canastas: Annotated[Sums, Per("deals", "wild_melds", needs="wild_melds")]
    any_wild_canastas: Annotated[Sums, Per("deals", needs="wild_melds")]
    ways: Annotated[Array[WaySums], len(CAPTURE_WAYS)]


class Block(Record):
    units: Sums
    deals: Sums
    matches: Annotated[Sums, Per("deals", needs="matches")]
    unfinished: Annotated[Sums, Per("matches", needs="matches")]
    turns: Sums
    pile_turned: Sums
    ended_out: Sums
    ended_stock: Sums
    ended_stalled: Sums
    first_margin: Sums
    first_ahead: Sums
    first_wins: Annotated[Sums, Per("matches", needs="matches")]
    owners: Annotated[Array[SideSums], 2]


class Product(Record):
    """Two columns, by where they start in a block, and the sum of their products."""

    left: int
    right: int
    total: int


@inline
def melds_in(side: SideColumns, row: int) -> int:
    return side.groups[row] + side.runs[row] + side.wild_melds[row]


@inline
def is_uncovered(rules: Options, side: SideColumns, row: int) -> bool:
    canastas = side.clean[row] + side.dirty[row] + side.sambas[row] + side.wild_canastas[row]
    cover = canastas if rules.red_three_cover else melds_in(side, row)
    return (side.red_threes[row] > 0) & (cover < max(rules.red_three_cover, 1))


@inline
def winner(rules: Options, deals: DealColumns, last_row: int) -> int:
    """The side that won a match, or `MISSING`."""
    one, other = deals.sides[0], deals.sides[1]
    total = one.total[last_row] + one.score[last_row]
    other_total = other.total[last_row] + other.score[last_row]
    return int(other_total > total) if is_decided(rules, total, other_total) else MISSING


@inline
def sum_side(
    rules: Options, deals: DealColumns, row: int, number: int, to: SideSums, at: int
) -> None:
    side = deals.sides[number]
    clean, dirty, sambas = side.clean[row], side.dirty[row], side.sambas[row]
    threes, captures = side.red_threes[row], side.captures[row]
    groups, runs, joins = side.groups[row], side.runs[row], side.joins[row]
    out = (deals.out_seat[row] != MISSING) & (side_of(deals.out_seat[row]) == number)
    to.score[at] += side.score[row]
    to.table_points[at] += side.table_points[row]
    to.hand_points[at] += side.hand_points[row]
    to.red_three_points[at] += side.red_three_points[row]
    to.clean[at] += clean
    to.dirty[at] += dirty
    to.sambas[at] += sambas
    to.canastas[at] += clean + dirty
    to.any_clean[at] += clean > 0
    to.any_dirty[at] += dirty > 0
    to.any_sambas[at] += sambas > 0
    to.red_threes[at] += threes
    to.any_red_threes[at] += threes > 0
    to.all_red_threes[at] += threes == 2 * rules.decks
    to.uncovered[at] += is_uncovered(rules, side, row)
    to.out[at] += out
    to.concealed[at] += out & deals.concealed[row]
    to.groups[at] += groups
    to.runs[at] += runs
    to.joins[at] += joins
    to.laid[at] += groups + runs + joins
    to.finished[at] += clean + dirty + sambas
    to.opened[at] += side.opened_turn[row] != MISSING
    to.opening_turn[at] += side.opened_turn[row] + 1
    to.captures[at] += captures
    to.any_captures[at] += captures > 0
    to.captured_points[at] += side.captured_points[row]
    if rules.wild_melds:
        to.wild_melds[at] += side.wild_melds[row]
        to.wild_canastas[at] += side.wild_canastas[row]
        to.any_wild_canastas[at] += side.wild_canastas[row] > 0
        to.laid[at] += side.wild_melds[row]
        to.finished[at] += side.wild_canastas[row]


@inline
def sum_table(deals: DealColumns, row: int, to: Block, at: int) -> None:
    first, end = side_of(deals.first[row]), deals.end[row]
    margin = deals.sides[first].score[row] - deals.sides[1 - first].score[row]
    to.deals[at] += 1
    to.turns[at] += deals.turns[row]
    to.pile_turned[at] += deals.pile_turned[row]
    to.ended_out[at] += end == WENT_OUT
    to.ended_stock[at] += end == STOCK_ENDED
    to.ended_stalled[at] += end == STALLED
    to.first_margin[at] += margin
    to.first_ahead[at] += margin > 0


@inline
def sum_match(deals: DealColumns, first_row: int, won_by: int, to: Block, at: int) -> None:
    to.matches[at] += 1
    if won_by == MISSING:
        to.unfinished[at] += 1
    else:
        to.owners[won_by ^ deals.leg[first_row]].wins[at] += 1
        to.first_wins[at] += won_by == side_of(deals.first[first_row])


@routine
def multiply(block: Array[Int32], products: Array[Product]) -> None:
    """Add the sum of the products of its two columns to each pair.

    A batch's sums fit 64 bits, since a deal's margin fits 20 and a unit has at most 400.
    """
    for number in range(len(products)):
        pair = products[number]
        pair.total += dot(load(Ints96, block, pair.left), load(Ints96, block, pair.right))


_BLOCK = Block.new()


def _start(name: str, owner: int) -> int:
    """Where a column begins among the block's numbers. Some are the same for either owner."""
    home: Record = _BLOCK if name in Block.__annotations__ else _BLOCK.owners[owner]
    stem, _, way = name.rpartition("_")
    if way in CAPTURE_WAYS:
        home, name = _BLOCK.owners[owner].ways[CAPTURE_WAYS.index(way)], stem
    column = getattr(home, name)
    return int((column.ctypes.data - _BLOCK.pointer) // column.itemsize)


def _measures(sums: type[Record], has: dict[str, bool], suffix: str = "") -> Iterator[str]:
    """The names of the measures that a record's columns make."""
    for name, hint in sums.__annotations__.items():
        kind, _, *notes = get_args(hint)
        per = notes[0] if notes else Per("deals")
        if kind == get_args(Sums)[0] and (not per.needs or has[per.needs]):
            for base in per.bases:
                yield name + suffix if base == "deals" else f"{name}{suffix}/{base}{suffix}"


@functools.cache
def terms_of(
    parts: tuple[str, ...], legs: int, matches: bool, wild_melds: bool
) -> dict[tuple[str, int], list[Terms]]:
    """The products to sum for each measure and owner: its total, its squares and its crosses.

    `parts` are the measures that make up a score.
    """

    def columns(name: str, owner: int) -> list[int]:
        if name == "deals" and not matches:  # which spares a product for every measure
            return [_start("units", TABLE)] * legs * (2 if owner == BOTH else 1)
        return [_start(name, each) for each in ((0, 1) if owner == BOTH else (owner,))]

    def sums(measure: str, owner: int) -> Iterator[Terms]:
        own = columns(column_of(measure), owner)
        for other in (columns("units", TABLE), own, columns(base_of(measure), owner)):
            yield Counter((min(pair), max(pair)) for pair in product(own, other))

    has = {"matches": matches, "wild_melds": wild_melds}
    side = ["deals", *_measures(SideSums, has), *(f"{part}/score" for part in parts)]
    side += (name for way in CAPTURE_WAYS for name in _measures(WaySums, has, f"_{way}"))
    table = [*_measures(Block, has)]
    if matches:
        side.append("matches")
        table.append("deals/matches")
    measures = [*product(side, (0, 1, BOTH)), *product(table, [TABLE])]
    return {(measure, owner): list(sums(measure, owner)) for measure, owner in measures}
