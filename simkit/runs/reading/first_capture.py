"""The column of `deals` that is not stored, but looked up among the captures."""

import polars as pl

from simkit.runs.rows.columns import TABLES, Column

FIRST_CAPTURE = "first_capture"
DEALS = TABLES["deals"] | {
    FIRST_CAPTURE: Column(pl.Int8(), "the side that captured the pile first, or null")
}


def with_first_capture(deals: pl.DataFrame, captures: pl.DataFrame) -> pl.DataFrame:
    """A deal's captures are stored in the order in which they were made."""
    first = captures.unique("deal", keep="first").select(
        "deal", pl.col("side").alias(FIRST_CAPTURE)
    )
    return deals.join(first, on="deal", how="left", maintain_order="left")
