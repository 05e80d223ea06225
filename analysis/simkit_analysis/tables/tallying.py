"""Reduce the rows of a shard to mergeable integers, from which every figure derives."""

from collections.abc import Iterable, Iterator, Mapping

import numpy as np
import polars as pl

from simkit.runs.cell import Cell
from simkit.runs.columns import CAPTURED_BY
from simkit_analysis.tables import measures, reduce
from simkit_analysis.tables.measures import BOTH, KEYS, SCHEMA, SUMS, TABLE
from simkit_analysis.tables.shard import Shard

_PLACE = ("unit", "owner", "key")
_WAYS = CAPTURED_BY.categories.to_list()

_SUMMARY_SIDE = [
    *("deals", "score", "table_points", "hand_points", "red_three_points"),
    *("clean", "dirty", "sambas", "out", "concealed", "groups", "runs", "captures"),
]
_SUMMARY_TABLE = ["units", "deals", "turns", "ended_out", "ended_stock", "ended_stalled"]
_MATCH_SIDE = ["matches", "wins/matches"]
_MATCH_TABLE = ["matches", "deals/matches", "unfinished/matches", "first_wins/matches"]
_MORE_SIDE = [
    *("any_clean", "any_dirty", "any_sambas", "red_threes", "any_red_threes"),
    *("all_red_threes", "uncovered", "joins", "canastas/groups", "sambas/runs"),
    *("laid", "finished/laid", "opened", "opening_turn/opened", "captured_points"),
    *("any_captures", "captured_cards/captures"),
    *(name for way in _WAYS for name in (f"by_{way}", f"cards_by_{way}/by_{way}")),
]
_MORE_TABLE = ["pile_turned", "first_margin", "first_ahead"]


def tally(tables: Mapping[str, pl.DataFrame], cell: Cell) -> pl.DataFrame:
    """All that a report needs to know of some whole units of one cell."""
    if tables["deals"].is_empty():
        return SCHEMA.to_frame()
    shard = Shard(tables["deals"], cell)
    melds, captures = shard.locate(tables["melds"]), shard.locate(tables["captures"])
    _add_to_deals(shard, melds, captures)
    shares = [f"{part.measure}/score" for part in measures.score_parts(cell.rules)]
    frames = [
        *_totals(shard, _SUMMARY_SIDE + _MORE_SIDE + shares, _SUMMARY_TABLE + _MORE_TABLE),
        *_meld_shapes(shard, melds),
        reduce.counts("capture_size", shard.keyed(captures, pl.col("size")), shard.side_base),
        *_sides(shard),
        *_endings(shard),
        *(_matches(shard) if cell.matches else ()),
        *(_margins(shard) if cell.legs == 2 else ()),
    ]
    return _stamp(frames, shard)


def light_tally(tables: Mapping[str, pl.DataFrame], cell: Cell) -> pl.DataFrame:
    """The few rows of `tally` that a run's summary needs, from the deals table alone."""
    if tables["deals"].is_empty():
        return SCHEMA.to_frame()
    shard = Shard(tables["deals"], cell)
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


def _fold(frames: list[pl.DataFrame]) -> pl.DataFrame:
    return pl.concat(frames).group_by(KEYS).agg(pl.col(SUMS).sum())


def _stamp(frames: Iterable[pl.DataFrame], shard: Shard) -> pl.DataFrame:
    frame = pl.concat(frames, rechunk=True).with_columns(cell=shard.deals["cell"][0])
    return frame.select(SCHEMA.names()).cast(SCHEMA)


def _totals(shard: Shard, side: list[str], table: list[str]) -> Iterator[pl.DataFrame]:
    if shard.cell.matches:
        side, table = side + _MATCH_SIDE, table + _MATCH_TABLE
    first, second = (shard.units(owner, side) for owner in (0, 1))
    yield reduce.totals(first, 0, side)
    yield reduce.totals(second, 1, side)
    yield reduce.totals(first + second, BOTH, side)
    yield reduce.totals(shard.units(TABLE, table), TABLE, table)


def _add_to_deals(shard: Shard, melds: pl.DataFrame, captures: pl.DataFrame) -> None:
    """Give each deal the sums of its melds and captures that the deals table lacks."""
    joined = melds.filter(pl.col("joins") > 0, pl.col("length") >= shard.cell.rules.canasta_size)
    shard.add_sums(joined, {"joined_canastas": joined["joins"]})
    for way in _WAYS:
        some = captures.select("row", "side", "size").filter(captures["by"] == way)
        ones = pl.Series(np.ones(len(some)))
        shard.add_sums(some, {f"by_{way}": ones, f"cards_by_{way}": some["size"]})


def _meld_shapes(shard: Shard, melds: pl.DataFrame) -> Iterator[pl.DataFrame]:
    rank, length = pl.col("rank").cast(pl.Int16), pl.col("length")
    suit = pl.col("suit").to_physical().cast(pl.Int16)
    is_run = melds["kind"] == "run"
    groups, runs = melds.filter(~is_run), melds.filter(is_run)
    for measure, rows, key in (
        ("group_rank", groups, rank),
        ("group_length", groups, length),
        ("group_wilds", groups, pl.col("wilds")),
        ("group_shape", groups, 100 * rank + length),
        ("run_suit", runs, suit),
        ("run_length", runs, length),
        ("run_shape", runs, 100 * rank + length),
    ):
        yield reduce.counts(measure, shard.keyed(rows, key), shard.side_base)


def _sides(shard: Shard) -> Iterator[pl.DataFrame]:
    sides = shard.sides("score", "red_threes", "uncovered", "minimum", "opened", "opening_turn")
    score, band = pl.col("score"), measures.score_band(shard.cell.rules)
    signed_threes = pl.col("red_threes") * (1 - 2 * pl.col("uncovered").cast(pl.Int8))
    opened = sides.filter("opened")
    yield reduce.steps("score_at_most", shard.keyed(sides, score), shard.side_base)
    yield reduce.counts("score_band", shard.keyed(sides, score // band * band), shard.side_base)
    yield reduce.counts("red_threes_held", shard.keyed(sides, signed_threes), shard.side_base)
    yield reduce.steps("opened_by", shard.keyed(opened, pl.col("opening_turn")), shard.side_base)
    by_minimum = shard.keyed(
        sides, pl.col("minimum"), facing=pl.lit(1), met=pl.col("opened"), met_in="opening_turn"
    )
    yield reduce.ratios(
        ["facing", "met", "met/facing", "met_in/met"], by_minimum.group_by(_PLACE).sum()
    )


def _endings(shard: Shard) -> Iterator[pl.DataFrame]:
    deals, seat = shard.deals.select("unit", "turns", "out_seat", "first"), pl.col("out_seat")
    out = deals.drop_nulls("out_seat")
    place = (seat - pl.col("first")) % shard.cell.rules.players
    yield reduce.steps("over_by", shard.keyed(deals, pl.col("turns")), shard.base)
    yield reduce.counts("out_seat", shard.keyed(out, seat), shard.base)
    yield reduce.counts("out_place", shard.keyed(out, place), shard.base)


def _matches(shard: Shard) -> Iterator[pl.DataFrame]:
    ends = shard.deals.filter("last").select("unit", "index")
    legs = pl.repeat(shard.cell.legs, len(shard.base), dtype=pl.Int64, eager=True)
    yield reduce.steps("match_over_by/matches", shard.keyed(ends, pl.col("index") + 1), legs)
    leaders = shard.sides("lead", "wins_later").filter(pl.col("lead") > 0)
    band = measures.lead_band(shard.cell.rules)
    key = (pl.col("lead") // band).clip(upper_bound=measures.LEAD_BANDS) * band
    leads = shard.keyed(leaders, key, leads=pl.lit(1), kept=pl.col("wins_later"))
    yield reduce.ratios(["leads", "kept/leads"], leads.group_by(_PLACE).sum())


def _margins(shard: Shard) -> Iterator[pl.DataFrame]:
    """The margin in blocks of units, keyed by the checkpoint that ends them, and in bundles."""
    first, second = (shard.units(owner, ["score", "wins", "matches"]) for owner in (0, 1))
    numbers, checkpoints = shard.unit_numbers, pl.Series(measures.CHECKPOINTS)
    units = first.select("deals", "wins", "matches").with_columns(
        margin=first["score"] - second["score"], losses=second["wins"], units=1
    )
    blocks = units.select(pl.col("units", "deals", "margin").name.prefix("block_")).with_columns(
        key=checkpoints.gather(checkpoints.search_sorted(numbers, "right")), owner=TABLE
    )
    yield reduce.ratios(["block_units", "block_deals", "block_margin/block_deals"], blocks)
    names = ["deals", "margin", *(("matches", "wins", "losses") if shard.cell.matches else ())]
    bundles = units.select(pl.col(names).name.prefix("bundle_"))
    yield reduce.ratios(
        bundles.columns, bundles.with_columns(key=numbers % measures.BUNDLES, owner=TABLE)
    )
