"""Polars pipelines: tallies become tables."""

from simkit.counting.measures import BOTH, TABLE, merge, score_parts
from simkit.runs.rows.tallies import FULL
from simkit_analysis.tables.tallies import Tallies

__all__ = ["BOTH", "FULL", "TABLE", "Tallies", "merge", "score_parts"]
