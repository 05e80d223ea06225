"""Polars pipelines: tallies become tables."""
