"""Whether `master` bears out a figure of `grandmaster`."""

import polars as pl

from results.scripts.study import ESTIMATE, GRANDMASTER, MASTER

SHARE_GAP, RELATIVE_GAP = 0.03, 0.1


def marked(frame: pl.DataFrame, *keys: str) -> pl.DataFrame:
    """Adds `agrees` to the rows of `grandmaster` for which `master` has the same keys.

    Shares must be within three percentage points, and other amounts within a tenth. A gain must
    lead to the same conclusion: that it is above 0, that it is below, or that neither is shown.
    """
    twins = frame.filter(player=MASTER).select(*keys, *ESTIMATE, player=pl.lit(GRANDMASTER))
    gap = (pl.col("value") - pl.col("value_check")).abs()
    same_side = [(pl.col(end) > 0) == (pl.col(f"{end}_check") > 0) for end in ("low", "high")]
    agrees = (
        pl.when(pl.col("unit") == "share")
        .then(gap <= SHARE_GAP)
        .when(pl.col("unit") == "gain")
        .then(pl.all_horizontal(same_side))
        .otherwise(gap <= RELATIVE_GAP * pl.col("value").abs())
    )
    both = frame.join(twins, [*keys, "player"], "left", suffix="_check", maintain_order="left")
    return both.select(*frame.columns, agrees=agrees)
