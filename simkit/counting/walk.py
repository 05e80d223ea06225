"""The one pass over a batch, which says what each deal, meld and capture counts towards."""

from typing import Annotated

from simkit.counting.keyed import WIDE, Keyed, StepSlots, add, count, step
from simkit.counting.measures import (
    BOTH,
    CHECKPOINTS,
    HAND_KINDS,
    LEAD_BANDS,
    SCORE_BAND,
    SHAPE,
    TABLE,
)
from simkit.counting.totals import (
    BLOCK,
    Block,
    Product,
    is_uncovered,
    melds_in,
    multiply,
    sum_match,
    sum_side,
    sum_table,
    winner,
)
from simkit.engine.columns import MELD_KINDS, MISSING
from simkit.engine.kernel import RUN, WILD_MELD, Batch, DealColumns
from simkit.engine.state import Options
from simkit.native.bits import either
from simkit.native.jit import inline, routine
from simkit.native.records import Array, Int16, Int32, Record, clear

KEYED = {WIDE: "score_at_most"}
"""The name in tallies of each measure that has keys, by its number."""


def _keyed(*names: str) -> int:
    """Number these measures one after another, and return the first number."""
    first = len(KEYED)
    assert first + len(names) <= WIDE
    KEYED.update(enumerate(names, first))
    return first


def _by_kind(**names: str) -> int:
    """Name a measure for each kind of meld, which is then at the returned number plus its kind."""
    return _keyed(*(names.get(kind, "") for kind in MELD_KINDS))


LENGTH = _by_kind(group="group_length", run="run_length", wild="wild_length")
MELD_SHAPE = _by_kind(group="group_shape", run="run_shape")
RANK_OR_SUIT = _by_kind(group="group_rank", run="run_suit")
WILDS = _keyed("group_wilds")
CAPTURE_SIZE = _keyed("capture_size")
BAND = _keyed("score_band")
THREES = _keyed("red_threes_held")
OPENED_BY = _keyed("opened_by")
MINIMUM = _keyed("minimum")
FACING = _keyed("facing")
MET = _keyed("met")
MET_OF_FACING = _keyed("met/facing")
MET_IN = _keyed("met_in/met")
OVER_BY = _keyed("over_by")
OUT_SEAT = _keyed("out_seat")
OUT_PLACE = _keyed("out_place")
MATCH_OVER_BY = _keyed("match_over_by/matches")
LEADS = _keyed("leads")
KEPT = _keyed("kept/leads")
BLOCK_UNITS = _keyed("block_units")
BLOCK_DEALS = _keyed("block_deals")
BLOCK_MARGIN = _keyed("block_margin/block_deals")
HANDS = _keyed(*(f"hands_{kind}" for kind in HAND_KINDS))
HAND_MARGINS = _keyed(*(f"margin_{kind}/hands_{kind}" for kind in HAND_KINDS))
KINDS = len(HAND_KINDS)


class Counts(Record):
    rules: Options
    pooled: bool
    minimums_vary: bool
    matches: bool
    legs: int
    lead_band: int
    checkpoint: int  # the place of the first that is above the latest unit's number
    checkpoints: Annotated[Array[int], len(CHECKPOINTS)]
    place: int  # the unit's row in the block
    base: int  # its deals, counted twice if the sides are pooled
    meld: int  # the next rows of the batch
    capture: int
    block: Block
    scores: StepSlots
    openings: StepSlots
    lengths: StepSlots
    match_lengths: StepSlots
    keyed: Keyed


@inline
def _owner(counts: Counts, policy: int) -> int:
    return BOTH if counts.pooled else policy


@inline
def _count_melds(counts: Counts, batch: Batch, row: int) -> None:
    deals, melds, keyed, base = batch.deals, batch.melds, counts.keyed, counts.base
    first = counts.meld
    for side in range(2):
        counts.meld += melds_in(deals.sides[side], row)
    for meld in range(first, counts.meld):
        policy = melds.side[meld] ^ deals.leg[row]
        rank = melds.rank[meld]
        length = melds.length[meld]
        owner, kind = _owner(counts, policy), melds.kind[meld]
        if melds.joins[meld] and length >= counts.rules.canasta_size:
            counts.block.owners[policy].finished[counts.place] += melds.joins[meld]
        count(keyed, LENGTH + kind, owner, length, base)
        if kind == WILD_MELD:
            continue
        count(keyed, MELD_SHAPE + kind, owner, SHAPE * rank + length, base)
        count(keyed, RANK_OR_SUIT + kind, owner, either(kind == RUN, melds.suit[meld], rank), base)
        if kind != RUN:
            count(keyed, WILDS, owner, melds.wilds[meld], base)


@inline
def _count_captures(counts: Counts, batch: Batch, row: int) -> None:
    deals, captures, first, at = batch.deals, batch.captures, counts.capture, counts.place
    counts.capture += deals.sides[0].captures[row] + deals.sides[1].captures[row]
    for capture in range(first, counts.capture):
        policy, size = captures.side[capture] ^ deals.leg[row], captures.size[capture]
        count(counts.keyed, CAPTURE_SIZE, _owner(counts, policy), size, counts.base)
        sums = counts.block.owners[policy]
        sums.captured_cards[at] += size
        sums.ways[captures.by[capture]].by[at] += 1
        sums.ways[captures.by[capture]].cards_by[at] += size


@inline
def _count_side(counts: Counts, deals: DealColumns, row: int, number: int) -> None:
    side = deals.sides[number]
    keyed = counts.keyed
    base = counts.base
    policy = number ^ deals.leg[row]
    owner, score, minimum = _owner(counts, policy), side.score[row], side.minimum[row]
    sum_side(counts.rules, deals, row, number, counts.block.owners[policy], counts.place)
    step(keyed, counts.scores, WIDE, owner, score, base)
    count(keyed, BAND, owner, score // SCORE_BAND * SCORE_BAND, base)
    sign = 1 - 2 * int(is_uncovered(counts.rules, side, row))
    count(keyed, THREES, owner, sign * side.red_threes[row], base)
    count(keyed, MINIMUM, owner, minimum, base)
    opened, turn = int(side.opened_turn[row] != MISSING), side.opened_turn[row] + 1
    if opened:
        step(keyed, counts.openings, OPENED_BY, owner, turn, base)
    # With one minimum for all, the measures without a key say the same at no cost.
    if counts.minimums_vary:
        add(keyed, FACING, owner, minimum, 1, 0)
        add(keyed, MET, owner, minimum, opened, 0)
        add(keyed, MET_OF_FACING, owner, minimum, opened, 1)
        add(keyed, MET_IN, owner, minimum, turn, opened)


@inline
def _count_ending(counts: Counts, deals: DealColumns, row: int, base: int) -> None:
    sum_table(deals, row, counts.block, counts.place)
    step(counts.keyed, counts.lengths, OVER_BY, TABLE, deals.turns[row], base)
    seat, first = deals.out_seat[row], deals.first[row]
    if seat != MISSING:
        place = seat - first + either(seat < first, counts.rules.players, 0)
        count(counts.keyed, OUT_SEAT, TABLE, seat, base)
        count(counts.keyed, OUT_PLACE, TABLE, place, base)


@inline
def _count_hands(counts: Counts, deals: DealColumns, row: int, hands: Array[Int16]) -> None:
    for side in range(2):
        owner = _owner(counts, side ^ deals.leg[row])
        margin = deals.sides[side].score[row] - deals.sides[1 - side].score[row]
        for kind in range(KINDS):
            held = hands[(2 * row + side) * KINDS + kind]
            add(counts.keyed, HANDS + kind, owner, held, 1, 0)
            add(counts.keyed, HAND_MARGINS + kind, owner, held, margin, 1)


@inline
def _count_match(counts: Counts, deals: DealColumns, last: int) -> None:
    first, won_by = last - deals.index[last], winner(counts.rules, deals, last)
    sum_match(deals, first, won_by, counts.block, counts.place)
    step(counts.keyed, counts.match_lengths, MATCH_OVER_BY, TABLE, last + 1 - first, counts.legs)
    for row in range(first, last + 1):
        lead = deals.sides[0].total[row] - deals.sides[1].total[row]
        if lead:
            key = min(abs(lead) // counts.lead_band, LEAD_BANDS) * counts.lead_band
            owner = _owner(counts, int(lead < 0) ^ deals.leg[row])
            add(counts.keyed, LEADS, owner, key, 1, 0)
            add(counts.keyed, KEPT, owner, key, int(won_by == int(lead < 0)), 1)


@inline
def _count_margin(counts: Counts, unit: int) -> None:
    """Count the margin in blocks of units, keyed by the checkpoint that ends them."""
    while counts.checkpoints[counts.checkpoint] <= unit:
        counts.checkpoint += 1
    key, block, at = counts.checkpoints[counts.checkpoint], counts.block, counts.place
    margin = block.owners[0].score[at] - block.owners[1].score[at]
    add(counts.keyed, BLOCK_UNITS, TABLE, key, 1, 0)
    add(counts.keyed, BLOCK_DEALS, TABLE, key, block.deals[at], 0)
    add(counts.keyed, BLOCK_MARGIN, TABLE, key, margin, block.deals[at])


@inline
def _count_unit(counts: Counts, batch: Batch, start: int, stop: int, hands: Array[Int16]) -> None:
    deals = batch.deals
    counts.keyed.unit += 1
    counts.base, counts.block.units[counts.place] = (stop - start) << int(counts.pooled), 1
    counts.scores.size = counts.openings.size = counts.lengths.size = counts.match_lengths.size = 0
    for row in range(start, stop):
        for side in range(2):
            _count_side(counts, deals, row, side)
        _count_ending(counts, deals, row, stop - start)
        _count_melds(counts, batch, row)
        _count_captures(counts, batch, row)
        if 2 * KINDS * row < len(hands):
            _count_hands(counts, deals, row, hands)
        if counts.matches and (row + 1 == stop or deals.index[row + 1] == 0):
            _count_match(counts, deals, row)
    if counts.legs == 2:
        _count_margin(counts, deals.unit[start])


@routine
def count_batch(
    counts: Counts, batch: Batch, hands: Array[Int16], block: Array[Int32], products: Array[Product]
) -> None:
    """Count a batch's units.

    `hands` are those of the first deals, and `block` is `counts.block` as plain numbers.
    """
    deals, start = batch.deals, 0
    counts.meld = counts.capture = counts.checkpoint = 0
    for stop in range(1, deals.rows + 1):
        if stop == deals.rows or deals.unit[stop] != deals.unit[start]:
            _count_unit(counts, batch, start, stop, hands)
            start, counts.place = stop, counts.place + 1
            if counts.place == BLOCK or stop == deals.rows:
                multiply(block, products)
                clear(counts.block)
                counts.place = 0
