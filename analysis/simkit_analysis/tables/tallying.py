"""Reduce the rows of a shard to mergeable integers, from which every figure derives."""

from collections.abc import Iterable, Iterator, Mapping

import numpy as np
import polars as pl

from simkit.runs.cell import Cell
from simkit.runs.columns import CAPTURED_BY
from simkit.runs.hooks import Reducer
from simkit_analysis.tables import measures, reduce
from simkit_analysis.tables.measures import BOTH, KEYS, SCHEMA, SUMS, TABLE
from simkit_analysis.tables.reduce import Row
from simkit_analysis.tables.unit_rows import UnitRows

_WAYS = CAPTURED_BY.categories.to_list()

_SUMMARY_SIDE = [
    *("deals", "score", "red_three_points", "clean", "dirty", "sambas"),
    *("out", "concealed", "groups", "runs", "captures"),
]
_SUMMARY_TABLE = [
    *("units", "deals", "turns", "first_margin"),
    *("ended_out", "ended_stock", "ended_stalled"),
]
_MATCH_SIDE = ["matches", "wins/matches"]
_MATCH_TABLE = ["matches", "deals/matches", "unfinished/matches", "first_wins/matches"]
_MORE_SIDE = [
    *("table_points", "hand_points"),
    *("any_clean", "any_dirty", "any_sambas", "red_threes", "any_red_threes"),
    *("all_red_threes", "uncovered", "joins", "canastas/groups", "sambas/runs"),
    *("laid", "finished/laid", "opened", "opening_turn/opened", "captured_points"),
    *("any_captures", "captured_cards/captures"),
    *(name for way in _WAYS for name in (f"by_{way}", f"cards_by_{way}/by_{way}")),
]
_MORE_TABLE = ["pile_turned", "first_ahead"]


def tally(tables: Mapping[str, pl.DataFrame], cell: Cell) -> pl.DataFrame:
    """All that a report needs to know of some whole units of one cell."""
    if tables["deals"].is_empty():
        return SCHEMA.to_frame()
    shard = UnitRows(tables["deals"], cell)
    melds, captures = shard.locate(tables["melds"]), shard.locate(tables["captures"])
    _add_to_deals(shard, melds, captures)
    shares = [f"{part.measure}/score" for part in measures.score_parts(cell.rules)]
    rows = [
        *_totals(shard, _SUMMARY_SIDE + _MORE_SIDE + shares, _SUMMARY_TABLE + _MORE_TABLE),
        *_meld_shapes(shard, melds),
        *reduce.counts("capture_size", shard.keyed(captures, captures["size"])),
        *_sides(shard),
        *_endings(shard),
        *_starting_hands(tables["deals"], cell),
        *(_matches(shard) if cell.matches else ()),
        *(_margins(shard) if cell.legs == 2 else ()),
    ]
    return _stamp(rows, shard)


def light_tally(tables: Mapping[str, pl.DataFrame], cell: Cell) -> pl.DataFrame:
    """The few rows of `tally` that a run's summary needs, from the deals table alone."""
    if tables["deals"].is_empty():
        return SCHEMA.to_frame()
    shard = UnitRows(tables["deals"], cell)
    return _stamp(_totals(shard, _SUMMARY_SIDE, _SUMMARY_TABLE), shard)


def merge(tallies: Iterable[pl.DataFrame]) -> pl.DataFrame:
    """The tally of all the shards together. Neither order nor grouping changes it."""
    merged = SCHEMA.to_frame()
    waiting: list[pl.DataFrame] = []
    for frame in tallies:
        waiting.append(frame)
        # Folding only when as much is waiting as is merged keeps memory flat and time linear.
        if sum(map(len, waiting)) > max(len(merged), 100_000):
            merged, waiting = _fold([merged, *waiting]), []
    return _fold([merged, *waiting]).sort(KEYS)


FULL = Reducer("report-1", tally, merge)
LIGHT = Reducer("summary-1", light_tally, merge)


def _fold(frames: list[pl.DataFrame]) -> pl.DataFrame:
    return pl.concat(frames).group_by(KEYS).agg(pl.col(SUMS).sum())


def _stamp(rows: Iterable[Row], shard: UnitRows) -> pl.DataFrame:
    columns = list(zip(*rows, strict=True))
    columns.insert(0, (shard.deals["cell"][0],) * len(columns[0]))
    return pl.DataFrame(
        [
            pl.Series(name, values, pl.Int128 if name in SUMS else dtype).cast(dtype)
            for (name, dtype), values in zip(SCHEMA.items(), columns, strict=True)
        ]
    )


def _totals(shard: UnitRows, side: list[str], table: list[str]) -> Iterator[Row]:
    if shard.cell.matches:
        side, table = side + _MATCH_SIDE, table + _MATCH_TABLE
    first, second = (shard.units(owner, side) for owner in (0, 1))
    yield from reduce.totals(first, 0, side)
    yield from reduce.totals(second, 1, side)
    yield from reduce.totals(first + second, BOTH, side)
    yield from reduce.totals(shard.units(TABLE, table), TABLE, table)


def _add_to_deals(shard: UnitRows, melds: pl.DataFrame, captures: pl.DataFrame) -> None:
    """Give each deal the sums of its melds and captures that the deals table lacks."""
    canasta = melds["length"] >= shard.cell.rules.canasta_size
    joined = melds["row", "side", "joins"].filter(canasta & (melds["joins"] > 0))
    shard.add_sums(joined, {"joined_canastas": joined["joins"]})
    for way in _WAYS:
        some = captures["row", "side", "size"].filter(captures["by"] == way)
        ones = pl.Series(np.ones(len(some)))
        shard.add_sums(some, {f"by_{way}": ones, f"cards_by_{way}": some["size"]})


def _meld_shapes(shard: UnitRows, melds: pl.DataFrame) -> Iterator[Row]:
    is_run, common = melds["kind"] == "run", ["unit", "owner", "rank", "length"]
    groups = melds[[*common, "wilds"]].filter(~is_run)
    runs = melds[[*common, "suit"]].filter(is_run)
    for measure, rows, key in (
        ("group_rank", groups, groups["rank"]),
        ("group_length", groups, groups["length"]),
        ("group_wilds", groups, groups["wilds"]),
        ("group_shape", groups, measures.shape(groups["rank"].cast(pl.Int16), groups["length"])),
        ("run_suit", runs, runs["suit"].to_physical()),
        ("run_length", runs, runs["length"]),
        ("run_shape", runs, measures.shape(runs["rank"].cast(pl.Int16), runs["length"])),
    ):
        yield from reduce.counts(measure, shard.keyed(rows, key))


def _sides(shard: UnitRows) -> Iterator[Row]:
    sides = shard.sides("score", "red_threes", "uncovered", "minimum", "opened", "opening_turn")
    score, band = sides["score"], measures.SCORE_BAND
    signed_threes = sides["red_threes"] * (1 - 2 * sides["uncovered"].cast(pl.Int8))
    opened = sides.filter(sides["opened"])
    yield from reduce.steps("score_at_most", shard.keyed(sides, score))
    yield from reduce.counts("score_band", shard.keyed(sides, score // band * band))
    yield from reduce.counts("red_threes_held", shard.keyed(sides, signed_threes))
    yield from reduce.steps("opened_by", shard.keyed(opened, opened["opening_turn"]))
    yield from reduce.counts("minimum", shard.keyed(sides, sides["minimum"]))
    # With one minimum for all, the measures without a key say the same at no cost.
    if measures.minimums_vary(shard.cell):
        by_minimum = sides.group_by("unit", "owner", key="minimum").agg(
            facing=pl.len(), met=pl.sum("opened"), met_in=pl.sum("opening_turn")
        )
        yield from reduce.ratios(["facing", "met", "met/facing", "met_in/met"], by_minimum)


def _starting_hands(deals: pl.DataFrame, cell: Cell) -> Iterator[Row]:
    from simkit.tracing.hands import HAND_FACTS, dealt_hands

    units = measures.HAND_DEALS // (10 if cell.matches else 1)
    if deals["unit"][0] >= units:
        return
    deals = deals.filter(pl.col("unit") < units)
    facts, kinds = dealt_hands(cell.rules, cell.seed, deals), measures.HAND_KINDS
    dealt = {
        f"{kind}_{side}": pl.Series(facts[:, side, HAND_FACTS.index(kind)])
        for kind in kinds
        for side in (0, 1)
    }
    margin = pl.col("score_0") - pl.col("score_1")
    deals = deals.with_columns(**dealt, margin_0=margin, margin_1=-margin)
    sides = UnitRows(deals, cell).sides("margin", *kinds)
    for kind in kinds:
        sums = {f"hands_{kind}": pl.len(), f"margin_{kind}": pl.sum("margin")}
        by_unit = sides.group_by("unit", "owner", key=kind).agg(**sums)
        yield from reduce.ratios([f"hands_{kind}", f"margin_{kind}/hands_{kind}"], by_unit)


def _endings(shard: UnitRows) -> Iterator[Row]:
    deals = shard.deals["unit", "turns", "out_seat", "first"]
    out = deals.filter(deals["out_seat"].is_not_null())
    place = (out["out_seat"] - out["first"]) % shard.cell.rules.players
    yield from reduce.steps("over_by", shard.keyed(deals, deals["turns"]))
    yield from reduce.counts("out_seat", shard.keyed(out, out["out_seat"]))
    yield from reduce.counts("out_place", shard.keyed(out, place))


def _matches(shard: UnitRows) -> Iterator[Row]:
    ends = shard.deals["unit", "index"].filter(shard.deals["last"])
    legs = pl.Series(np.full(len(shard.base), shard.cell.legs))
    lengths = shard.keyed(ends, ends["index"] + 1)._replace(base=legs)
    yield from reduce.steps("match_over_by/matches", lengths)
    band = measures.lead_band(shard.cell.rules)
    key = (pl.col("lead") // band).clip(upper_bound=measures.LEAD_BANDS) * band
    leads = (
        shard.sides("lead", "wins_later")
        .filter(pl.col("lead") > 0)
        .group_by("unit", "owner", key=key)
        .agg(leads=pl.len(), kept=pl.sum("wins_later"))
    )
    yield from reduce.ratios(["leads", "kept/leads"], leads)


def _margins(shard: UnitRows) -> Iterator[Row]:
    """The margin in blocks of units, keyed by the checkpoint that ends them."""
    first, second = (shard.units(owner, ["score"]) for owner in (0, 1))
    numbers, checkpoints = shard.unit_numbers, pl.Series(measures.CHECKPOINTS)
    units = first.select("deals").with_columns(margin=first["score"] - second["score"], units=1)
    blocks = units.select(pl.col("units", "deals", "margin").name.prefix("block_")).with_columns(
        key=checkpoints.gather(checkpoints.search_sorted(numbers, "right")), owner=TABLE
    )
    yield from reduce.ratios(["block_units", "block_deals", "block_margin/block_deals"], blocks)
