"""The loop over units, legs and deals, and the rows that it writes."""

from typing import Annotated

from simkit.engine.bits import bit_count, lowest_bit
from simkit.engine.cardsets import MAX_CARDS
from simkit.engine.dealing import Game, clear_table, deal, shuffle_pack
from simkit.engine.jit import inline, raising_routine
from simkit.engine.melds import length_of
from simkit.engine.play import TO_THE_END, Player, play_on
from simkit.engine.records import Array, Int8, Int16, Int32, Record, copy, scratch
from simkit.engine.rng import branch
from simkit.engine.scoring import Score, score_side
from simkit.engine.state import MAX_MELDS, WENT_OUT, Table

MISSING = -1
USUAL_DRAWS = 14

# Not powers of two, which would put all the columns in the same few cache lines.
DEALS, MELDS, CAPTURES = 4160, 66_624, 33_344


class SideColumns(Record):
    total: Annotated[Array[Int32], DEALS]
    score: Annotated[Array[Int32], DEALS]
    table_points: Annotated[Array[Int16], DEALS]
    hand_points: Annotated[Array[Int16], DEALS]
    clean: Annotated[Array[Int8], DEALS]
    dirty: Annotated[Array[Int8], DEALS]
    sambas: Annotated[Array[Int8], DEALS]
    red_threes: Annotated[Array[Int8], DEALS]
    red_three_points: Annotated[Array[Int32], DEALS]
    minimum: Annotated[Array[Int16], DEALS]
    opened_turn: Annotated[Array[Int16], DEALS]
    groups: Annotated[Array[Int8], DEALS]
    runs: Annotated[Array[Int8], DEALS]
    joins: Annotated[Array[Int8], DEALS]
    captures: Annotated[Array[Int16], DEALS]
    captured_points: Annotated[Array[Int32], DEALS]


class DealColumns(Record):
    rows: int
    deal: Annotated[Array[int], DEALS]
    unit: Annotated[Array[int], DEALS]
    leg: Annotated[Array[Int8], DEALS]
    index: Annotated[Array[Int16], DEALS]
    first: Annotated[Array[Int8], DEALS]
    turns: Annotated[Array[Int16], DEALS]
    end: Annotated[Array[Int8], DEALS]
    out_seat: Annotated[Array[Int8], DEALS]
    concealed: Annotated[Array[bool], DEALS]
    pile_turned: Annotated[Array[bool], DEALS]
    sides: Annotated[Array[SideColumns], 2]


class MeldColumns(Record):
    rows: int
    deal: Annotated[Array[int], MELDS]
    side: Annotated[Array[Int8], MELDS]
    kind: Annotated[Array[Int8], MELDS]
    rank: Annotated[Array[Int8], MELDS]
    suit: Annotated[Array[Int8], MELDS]
    length: Annotated[Array[Int8], MELDS]
    wilds: Annotated[Array[Int8], MELDS]
    joins: Annotated[Array[Int8], MELDS]


class CaptureColumns(Record):
    rows: int
    deal: Annotated[Array[int], CAPTURES]
    side: Annotated[Array[Int8], CAPTURES]
    size: Annotated[Array[Int16], CAPTURES]
    by: Annotated[Array[Int8], CAPTURES]


class Batch(Record):
    """The tables of `runs.columns`, for as many deals as stay in the processor's cache."""

    deals: DealColumns
    melds: MeldColumns
    captures: CaptureColumns


class Job(Record):
    """What to play, and how far play has got. After a fault it names the deal."""

    seed: int
    legs: int
    most_deals: int  # in a leg: 1, or the length at which a match is given up
    starting_totals: Annotated[Array[int], 2]
    stop: int
    unit: int
    leg: int
    index: int
    totals: Annotated[Array[int], 2]
    deal: int


@inline
def start_deal(table: Table, game: Game, job: Job, draws: int = MAX_CARDS) -> None:
    clear_table(table, game, job.totals[0], job.totals[1])
    shuffle_pack(table, game, branch(branch(branch(job.seed, 0), job.unit), job.index), draws)


@inline
def first_player(game: Game, job: Job) -> int:
    return (job.unit + job.index) % game.rules.players


@inline
def _write_deal(table: Table, job: Job, first: int, to: DealColumns) -> None:
    position, row, parts = table.position, to.rows, scratch(Score)
    to.rows += 1
    to.deal[row], to.unit[row], to.leg[row], to.index[row] = job.deal, job.unit, job.leg, job.index
    to.first[row], to.turns[row], to.end[row] = first, position.turns, position.end
    to.out_seat[row] = position.seat if position.end == WENT_OUT else MISSING
    to.concealed[row], to.pile_turned[row] = position.concealed, position.renewed
    for number in range(2):
        has, side = position.sides[number].has, to.sides[number]
        score_side(table, number, parts)
        job.totals[number] += parts.score
        side.total[row], side.score[row] = has.total, parts.score
        side.table_points[row], side.hand_points[row] = has.points, parts.hand_points
        side.clean[row], side.dirty[row], side.sambas[row] = parts.clean, parts.dirty, parts.sambas
        side.red_threes[row], side.red_three_points[row] = has.red_threes, parts.red_three_points
        side.minimum[row], side.opened_turn[row] = has.minimum, has.opened_turn
        side.captures[row], side.captured_points[row] = has.captures, has.captured_points
        side.groups[row], side.runs[row] = bit_count(has.live & ~has.runs), bit_count(has.runs)
        side.joins[row] = has.laid - bit_count(has.live)


@inline
def _write_melds(table: Table, job: Job, to: MeldColumns) -> None:
    for number in range(2):
        side = table.position.sides[number]
        melds = side.has.live
        while melds:
            meld, row = side.melds[lowest_bit(melds)], to.rows
            is_run = side.has.runs >> lowest_bit(melds) & 1
            to.deal[row], to.side[row], to.kind[row] = job.deal, number, is_run
            to.rank[row], to.length[row] = meld.rank, length_of(meld)
            to.suit[row] = lowest_bit(meld.cards) & 3 | is_run - 1  # `MISSING` for a group
            to.wilds[row], to.joins[row] = meld.wilds, meld.joins
            to.rows += 1
            melds &= melds - 1


@inline
def _write_captures(table: Table, job: Job, to: CaptureColumns) -> None:
    sides = table.position.sides
    for place in range(sides[0].has.captures + sides[1].has.captures):
        capture, row = table.captures[place], to.rows
        to.deal[row], to.side[row] = job.deal, capture.side
        to.size[row], to.by[row] = capture.size, capture.by
        to.rows += 1


@inline
def _next_deal(game: Game, job: Job) -> None:
    total_0, total_1 = job.totals[0], job.totals[1]
    decided = max(total_0, total_1) >= game.rules.target and total_0 != total_1
    job.deal += 1
    job.index += 1
    if job.index == job.most_deals or decided:
        copy(job.totals, job.starting_totals)
        job.index = 0
        job.leg += 1
        if job.leg == job.legs:
            job.leg = 0
            job.unit += 1


@raising_routine
def play_units(table: Table, game: Game, job: Job, one: Player, other: Player, to: Batch) -> bool:
    """Play until `job.stop`, or until the batch might not hold another deal. False on a fault."""
    to.deals.rows = to.melds.rows = to.captures.rows = 0
    while (
        job.unit < job.stop
        and to.deals.rows < DEALS
        and to.melds.rows + MAX_MELDS <= MELDS
        and to.captures.rows + MAX_CARDS <= CAPTURES
    ):
        first = first_player(game, job)
        start_deal(table, game, job, USUAL_DRAWS)
        deal(table, first)
        if not play_on(table, other if job.leg else one, one if job.leg else other, TO_THE_END):
            return False
        _write_deal(table, job, first, to.deals)
        _write_melds(table, job, to.melds)
        _write_captures(table, job, to.captures)
        _next_deal(game, job)
    return True
