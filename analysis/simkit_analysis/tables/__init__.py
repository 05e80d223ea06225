"""Polars pipelines: shards become tallies, and tallies become tables."""

from simkit_analysis.tables.measures import BOTH, TABLE, score_parts
from simkit_analysis.tables.tallies import Tallies
from simkit_analysis.tables.tallying import FULL, LIGHT, light_tally, merge, tally

__all__ = [
    "BOTH",
    "FULL",
    "LIGHT",
    "TABLE",
    "Tallies",
    "light_tally",
    "merge",
    "score_parts",
    "tally",
]
