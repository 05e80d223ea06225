"""The loop over units, legs and deals, and the rows that it writes."""

from collections.abc import Callable
from typing import Annotated, Any

from simkit.engine.cards_and_sides import suit_of
from simkit.engine.columns import (
    MELD_KINDS,
    MISSING,
    StoredCaptures,
    StoredDeals,
    StoredMelds,
    StoredSides,
    fields_of,
)
from simkit.engine.dealing import clear_table, deal, deal_key, shuffle_pack
from simkit.engine.matches import Schedule, first_player, next_deal
from simkit.engine.melds import is_wild_rank, length_of, wild_melds_of
from simkit.engine.pack.cardsets import MAX_CARDS
from simkit.engine.scoring import Score, score_side
from simkit.engine.state import MAX_MELDS, WENT_OUT, Game, Table
from simkit.engine.turn_loop import TO_THE_END, Player, play_on
from simkit.native.addresses import caller_like
from simkit.native.bit_sets import members
from simkit.native.bits import bit_at, bit_count, either, lowest_bit
from simkit.native.jit import inline, routine
from simkit.native.records import Array, Record, scratch

USUAL_DRAWS = 14
GROUP, RUN, WILD_MELD = map(MELD_KINDS.index, ("group", "run", "wild"))

# Not powers of two, which would put all the columns in the same few cache lines.
DEALS, MELDS, CAPTURES = 4160, 66_624, 100_416


class SideColumns(Record, StoredSides, fields=fields_of(StoredSides), rows=DEALS):
    pass


class DealColumns(Record, StoredDeals, fields=fields_of(StoredDeals), rows=DEALS):
    """A batch's rows of the table `deals`. The caller fills in `cell`."""

    rows: int
    sides: Annotated[Array[SideColumns], 2]


class MeldColumns(Record, StoredMelds, fields=fields_of(StoredMelds), rows=MELDS):
    rows: int


class CaptureColumns(Record, StoredCaptures, fields=fields_of(StoredCaptures), rows=CAPTURES):
    rows: int


class Batch(Record):
    """The stored tables, for as many whole units as stay in the processor's cache."""

    deals: DealColumns
    melds: MeldColumns
    captures: CaptureColumns


@inline
def start_deal(table: Table, game: Game, schedule: Schedule, draws: int = MAX_CARDS) -> None:
    clear_table(table, game, schedule.totals[0], schedule.totals[1])
    shuffle_pack(table, game, deal_key(schedule.seed, schedule.unit, schedule.index), draws)


@inline
def deal_scheduled(table: Table, game: Game, schedule: Schedule) -> None:
    """Shuffle and deal the deal that a schedule has reached."""
    start_deal(table, game, schedule, USUAL_DRAWS)
    deal(table, first_player(game, schedule))


@inline
def deal_by_key(table: Table, game: Game, totals: tuple[int, int], key: int, first: int) -> None:
    """Shuffle and deal the cards that follow from a key, outside any schedule."""
    clear_table(table, game, totals[0], totals[1])
    shuffle_pack(table, game, key, USUAL_DRAWS)
    deal(table, first)


@inline
def _write_deal(table: Table, schedule: Schedule, first: int, to: DealColumns) -> None:
    position, row, parts = table.position, to.rows, scratch(Score)
    to.rows += 1
    to.deal[row], to.unit[row], to.leg[row], to.index[row] = (
        schedule.deal,
        schedule.unit,
        schedule.leg,
        schedule.index,
    )
    to.first[row], to.turns[row], to.end[row] = first, position.turns, position.end
    to.out_seat[row] = position.seat if position.end == WENT_OUT else MISSING
    to.concealed[row], to.pile_turned[row] = position.concealed, position.renewed
    for number in range(2):
        has, side = position.sides[number].has, to.sides[number]
        score_side(table, number, parts)
        schedule.totals[number] += parts.score
        side.total[row], side.score[row] = has.total, parts.score
        side.table_points[row], side.hand_points[row] = has.points, parts.hand_points
        side.clean[row], side.dirty[row], side.sambas[row] = parts.clean, parts.dirty, parts.sambas
        side.red_threes[row], side.red_three_points[row] = has.red_threes, parts.red_three_points
        side.minimum[row], side.opened_turn[row] = has.minimum, has.opened_turn
        side.captures[row], side.captured_points[row] = has.captures, has.captured_points
        wild_melds = wild_melds_of(position.rules, has)
        side.groups[row] = bit_count(has.live & ~has.runs & ~wild_melds)
        side.runs[row], side.wild_melds[row] = bit_count(has.runs), bit_count(wild_melds)
        side.wild_canastas[row] = parts.wild_canastas
        side.joins[row] = has.laid - bit_count(has.live)


@inline
def _write_melds(table: Table, schedule: Schedule, to: MeldColumns) -> None:
    for number in range(2):
        side = table.position.sides[number]
        for each in members(side.has.live):
            meld, row = side.melds[each], to.rows
            run = bit_at(side.has.runs, each)
            to.deal[row], to.side[row], to.kind[row] = schedule.deal, number, run
            if is_wild_rank(table.position.rules, meld.rank):
                to.kind[row] = WILD_MELD
            to.rank[row], to.length[row] = meld.rank, length_of(meld)
            to.suit[row] = either(run == 1, suit_of(lowest_bit(meld.cards)), MISSING)
            to.wilds[row], to.joins[row] = meld.wilds, meld.joins
            to.rows += 1


@inline
def _write_captures(table: Table, schedule: Schedule, to: CaptureColumns) -> None:
    sides = table.position.sides
    for place in range(sides[0].has.captures + sides[1].has.captures):
        capture, row = table.captures[place], to.rows
        to.deal[row], to.side[row] = schedule.deal, capture.side
        to.size[row], to.by[row] = capture.size, capture.by
        to.rows += 1


@inline
def _has_room(batch: Batch, deals: int) -> bool:
    return (
        batch.deals.rows + deals <= DEALS
        and batch.melds.rows + deals * MAX_MELDS <= MELDS
        and batch.captures.rows + deals * MAX_CARDS <= CAPTURES
    )


class Lineup(Record):
    """The two policies, and the addresses of two routines, or of copies that are specialized."""

    play_units: int
    play_on: int
    players: Annotated[Array[Player], 2]


_play_on: Callable[[int, tuple[Table, Player, Player, int]], bool] = caller_like(play_on)


@routine
def play_units(table: Table, game: Game, schedule: Schedule, lineup: Lineup, to: Batch) -> bool:
    """Play until `schedule.stop`, or until the batch might overflow. False on a fault."""
    to.deals.rows = to.melds.rows = to.captures.rows = 0
    while schedule.unit < schedule.stop and (
        schedule.leg + schedule.index > 0 or _has_room(to, schedule.legs * schedule.most_deals)
    ):
        first = first_player(game, schedule)
        start_deal(table, game, schedule, USUAL_DRAWS)
        deal(table, first)
        one, other = lineup.players[schedule.leg], lineup.players[1 - schedule.leg]
        if not _play_on(lineup.play_on, (table, one, other, TO_THE_END)):
            return False
        _write_deal(table, schedule, first, to.deals)
        _write_melds(table, schedule, to.melds)
        _write_captures(table, schedule, to.captures)
        next_deal(game, schedule)
    return True


_call: Callable[[int, tuple[Any, ...]], bool] = caller_like(play_units)


@routine
def fill_batch(table: Table, game: Game, schedule: Schedule, lineup: Lineup, to: Batch) -> bool:
    """Calls the lineup's `play_units`."""
    return _call(lineup.play_units, (table, game, schedule, lineup, to))
