"""The loop over units, legs and deals, and the rows that it writes."""

from typing import Annotated

from simkit.engine.bits import bit_count, lowest_bit
from simkit.engine.cardsets import MAX_CARDS
from simkit.engine.dealing import Game, clear_table, deal, shuffle_pack
from simkit.engine.jit import inline, routine
from simkit.engine.melds import length_of
from simkit.engine.play import TO_THE_END, Player, play_on
from simkit.engine.records import Array, Int8, Int16, Int32, Record
from simkit.engine.scoring import Score, score_side
from simkit.engine.state import MAX_MELDS, WENT_OUT, Table

MISSING = -1


class SideRow(Record):
    parts: Score
    total: Int32
    captured_points: Int32
    minimum: Int16
    opened_turn: Int16
    captures: Int16
    groups: Int8
    runs: Int8
    joins: Int8


class DealRow(Record):
    unit: int
    sides: Annotated[Array[SideRow], 2]
    index: Int16
    turns: Int16
    leg: Int8
    first: Int8
    end: Int8
    out_seat: Int8
    concealed: bool
    pile_turned: bool


class MeldRow(Record):
    deal: Int32
    side: Int8
    kind: Int8
    rank: Int8
    suit: Int8
    length: Int8
    wilds: Int8
    joins: Int8


class CaptureRow(Record):
    deal: Int32
    size: Int16
    side: Int8
    by: Int8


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
    deals: int
    melds: int
    captures: int


@routine
def start_deal(table: Table, game: Game, job: Job) -> None:
    shuffle_pack(table, game, job.seed, job.unit, job.index)
    clear_table(table, game, job.totals[0], job.totals[1])


@inline
def first_player(game: Game, job: Job) -> int:
    return (job.unit + job.index) % game.rules.players


@inline
def _write_deal(table: Table, job: Job, row: DealRow) -> None:
    position = table.position
    row.unit, row.leg, row.index = job.unit, job.leg, job.index
    row.turns, row.end = position.turns, position.end
    row.out_seat = position.seat if position.end == WENT_OUT else MISSING
    row.concealed, row.pile_turned = position.concealed, position.renewed
    for number in range(2):
        has, side = position.sides[number].has, row.sides[number]
        score_side(table, number, side.parts)
        side.total, side.minimum, side.opened_turn = has.total, has.minimum, has.opened_turn
        side.captures, side.captured_points = has.captures, has.captured_points
        side.runs = bit_count(has.runs)
        side.groups = bit_count(has.live & ~has.runs)
        side.joins = has.laid - bit_count(has.live)


@inline
def _write_melds(table: Table, job: Job, rows: Array[MeldRow]) -> None:
    written = job.melds
    for number in range(2):
        side = table.position.sides[number]
        melds = side.has.live
        while melds:
            meld, row = side.melds[lowest_bit(melds)], rows[written]
            is_run = side.has.runs >> lowest_bit(melds) & 1
            row.deal, row.side, row.kind, row.rank = job.deals, number, is_run, meld.rank
            row.suit = lowest_bit(meld.cards) & 3 | is_run - 1  # `MISSING` for a group
            row.length, row.wilds, row.joins = length_of(meld), meld.wilds, meld.joins
            written += 1
            melds &= melds - 1
    job.melds = written


@inline
def _write_captures(table: Table, job: Job, rows: Array[CaptureRow]) -> None:
    sides = table.position.sides
    for place in range(sides[0].has.captures + sides[1].has.captures):
        capture, row = table.captures[place], rows[job.captures]
        row.deal, row.size, row.side, row.by = job.deals, capture.size, capture.side, capture.by
        job.captures += 1


@inline
def _next_deal(game: Game, job: Job, row: DealRow) -> None:
    total_0 = job.totals[0] + row.sides[0].parts.score
    total_1 = job.totals[1] + row.sides[1].parts.score
    decided = max(total_0, total_1) >= game.rules.target and total_0 != total_1
    job.index += 1
    if job.index == job.most_deals or decided:
        total_0, total_1 = job.starting_totals[0], job.starting_totals[1]
        job.index = 0
        job.leg += 1
        if job.leg == job.legs:
            job.leg = 0
            job.unit += 1
    job.totals[0], job.totals[1] = total_0, total_1


@routine
def play_units(
    table: Table,
    game: Game,
    job: Job,
    one: Player,
    other: Player,
    deals: Array[DealRow],
    melds: Array[MeldRow],
    captures: Array[CaptureRow],
) -> bool:
    """Play until `job.stop`, or until the rows might not hold another deal. False on a fault."""
    job.deals = job.melds = job.captures = 0
    while (
        job.unit < job.stop
        and job.deals < len(deals)
        and job.melds + MAX_MELDS <= len(melds)
        and job.captures + MAX_CARDS <= len(captures)
    ):
        row = deals[job.deals]
        row.first = first_player(game, job)
        start_deal(table, game, job)
        deal(table, row.first)
        if not play_on(table, other if job.leg else one, one if job.leg else other, TO_THE_END):
            return False
        _write_deal(table, job, row)
        _write_melds(table, job, melds)
        _write_captures(table, job, captures)
        job.deals += 1
        _next_deal(game, job, row)
    return True
