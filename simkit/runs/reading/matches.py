"""A row for each match, from the rows of its deals."""

import polars as pl

from simkit.runs.request.cell import Cell
from simkit.runs.rows.columns import DEAL_COLUMNS, Column

MATCHES = {name: DEAL_COLUMNS[name] for name in ("cell", "unit", "leg")} | {
    "winner": Column(pl.Int8(), "the side that won, or null if the match was broken off"),
    "winning_policy": Column(pl.String(), "the policy that played that side"),
    "deals": Column(pl.Int16(), "deals in the match"),
    "total_0": Column(pl.Int32(), "side 0's total at its end"),
    "total_1": Column(pl.Int32(), "side 1's total at its end"),
    "comeback": Column(pl.Int32(), "the most that the winner trailed by between deals"),
}
NEEDED = ("cell", "unit", "leg", "total_0", "total_1", "score_0", "score_1")


def matches_of(deals: pl.DataFrame, cell: Cell) -> pl.DataFrame:
    """`deals` holds whole matches of one cell."""
    total_0, total_1, winner = pl.col("total_0"), pl.col("total_1"), pl.col("winner")
    matches = deals.group_by("cell", "unit", "leg", maintain_order=True).agg(
        deals=pl.len(),
        total_0=(total_0 + pl.col("score_0")).last(),
        total_1=(total_1 + pl.col("score_1")).last(),
        deficit_0=(total_1 - total_0).max(),
        deficit_1=(total_0 - total_1).max(),
    )
    decided = (pl.max_horizontal(total_0, total_1) >= cell.rules.target) & (total_0 != total_1)
    names = pl.Series(cell.names)
    deficit = pl.when(winner == 0).then("deficit_0").when(winner == 1).then("deficit_1")
    return (
        matches.with_columns(winner=pl.when(decided).then(total_1 > total_0).cast(pl.Int8))
        .with_columns(
            winning_policy=pl.lit(names).gather(winner ^ pl.col("leg")),
            comeback=deficit.clip(lower_bound=0),
        )
        .select(pl.col(name).cast(column.dtype) for name, column in MATCHES.items())
    )
