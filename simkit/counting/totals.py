"""The measures without a key: a column of each, with a row for each unit of a block."""

from typing import Annotated, TypeAlias

from simkit.engine.cards_and_sides import side_of
from simkit.engine.kernel import MISSING, DealColumns, SideColumns
from simkit.engine.matches import is_decided
from simkit.engine.state import STALLED, STOCK_ENDED, WENT_OUT, Options
from simkit.native.jit import inline, routine
from simkit.native.lanes import Ints96, dot, load
from simkit.native.records import Array, Int32, Record

BLOCK = Ints96.layout.size  # units, few enough for all the columns to stay in the first cache
Column: TypeAlias = Annotated[Array[Int32], BLOCK]


class Way(Record):
    """Captures that were made in one way."""

    by: Column
    cards_by: Column


class SideSums(Record):
    score: Column
    table_points: Column
    hand_points: Column
    red_three_points: Column
    clean: Column
    dirty: Column
    sambas: Column
    canastas: Column
    any_clean: Column
    any_dirty: Column
    any_sambas: Column
    red_threes: Column
    any_red_threes: Column
    all_red_threes: Column
    uncovered: Column
    out: Column
    concealed: Column
    groups: Column
    runs: Column
    joins: Column
    laid: Column
    finished: Column  # melds that ended up in a canasta, those joined into one included
    opened: Column
    opening_turn: Column
    captures: Column
    any_captures: Column
    captured_points: Column
    captured_cards: Column
    wins: Column
    wild_melds: Column
    wild_canastas: Column
    any_wild_canastas: Column
    ways: Annotated[Array[Way], 4]


class Block(Record):
    units: Column
    deals: Column
    matches: Column
    unfinished: Column
    turns: Column
    pile_turned: Column
    ended_out: Column
    ended_stock: Column
    ended_stalled: Column
    first_margin: Column
    first_ahead: Column
    first_wins: Column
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
    """A batch's sums fit 64 bits, since a deal's margin fits 20 and a unit has at most 400."""
    for number in range(len(products)):
        product = products[number]
        product.total += dot(load(Ints96, block, product.left), load(Ints96, block, product.right))
