"""The stored tables as Polars sees them: their schemas, their files, and lazy frames."""

import functools
import io
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import polars as pl
from polars.io.plugins import register_io_source

from simkit.engine.columns import (
    MISSING,
    Column,
    StoredCaptures,
    StoredDeals,
    StoredMelds,
    StoredSides,
    columns_of,
)

DEAL_COLUMNS, SIDE_COLUMNS = columns_of(StoredDeals), columns_of(StoredSides)
TABLES = {
    "deals": DEAL_COLUMNS
    | {
        f"{name}_{side}": replace(column, words=f"{column.words} of side {side}")
        for name, column in SIDE_COLUMNS.items()
        for side in (0, 1)
    },
    "melds": columns_of(StoredMelds),
    "captures": columns_of(StoredCaptures),
}
_MOST_CHOICES = 8
_TYPES = {
    "int8": pl.Int8(), "int16": pl.Int16(), "int32": pl.Int32(), "int64": pl.Int64(),
    "float32": pl.Float32(), "bool": pl.Boolean(), "text": pl.String(),
}  # fmt: skip

Rows = dict[str, pl.DataFrame]
"""Whole units of one cell, as the stored tables."""


@functools.cache
def dtype_of(column: Column) -> pl.DataType:
    if isinstance(column.kind, str):
        return _TYPES[column.kind]
    return pl.Enum(filter(None, column.kind))


def schema(table: str) -> pl.Schema:
    return pl.Schema({name: dtype_of(column) for name, column in TABLES[table].items()})


def decoded(name: str, column: Column, values: Any) -> pl.Series:
    """A column's values as compiled code wrote them, with words for codes and with nulls."""
    if isinstance(column.kind, tuple) and len(column.kind) > _MOST_CHOICES:
        words = pl.Series(name, [*column.kind, None], dtype_of(column))
        return words.gather(values.astype("int64"))  # `MISSING` is -1, and so the last
    series = pl.Series(name, values, nan_to_null=True)
    if isinstance(column.kind, tuple):
        return series.to_frame().select(_named(column).alias(name)).to_series()
    return series.set(pl.Series(values == MISSING), None) if column.nullable else series


@functools.cache
def _named(column: Column) -> pl.Expr:
    """The word for each code. For a few, choosing is several times as quick as looking up."""
    words = pl.lit(None, dtype_of(column))
    for code, word in enumerate(column.kind):
        words = pl.when(pl.first() == code).then(pl.lit(word, dtype_of(column))).otherwise(words)
    return words


def read_columns(file: bytes, table: str, names: Sequence[str] | None = None) -> pl.DataFrame:
    """Columns of a table's file, as this release has them whichever release wrote it."""
    wanted = {name: TABLES[table][name] for name in names or TABLES[table]}
    stored = pl.read_parquet_schema(file)
    rows = pl.read_parquet(file, columns=[name for name in stored if name in wanted] or ["deal"])
    older = {name: pl.lit(column.older) for name, column in wanted.items() if name not in stored}
    return rows.with_columns(**older).select(
        pl.col(name).cast(dtype_of(column)) for name, column in wanted.items()
    )


def widened(rows: pl.DataFrame) -> pl.DataFrame:
    """The rows with 64-bit integers, as users get them. Polars lets narrower ones wrap round."""
    return rows.cast({name: pl.Int64 for name, kind in rows.schema.items() if kind.is_integer()})


def encode(tables: Mapping[str, pl.DataFrame]) -> dict[str, bytes]:
    """Each table as a Parquet file."""
    files = {}
    for name, table in tables.items():
        buffer = io.BytesIO()
        table.write_parquet(buffer, compression="snappy", statistics=False)
        files[name] = buffer.getvalue()
    return files


def scan(
    columns: pl.Schema, batches: Callable[[Sequence[str] | None], Iterator[pl.DataFrame]]
) -> pl.LazyFrame:
    """A lazy frame of rows that come in batches, which are given the columns that are wanted."""

    def source(
        wanted: list[str] | None, condition: pl.Expr | None, most: int | None, _size: int | None
    ) -> Iterator[pl.DataFrame]:
        needed = {*(wanted or ()), *(() if condition is None else condition.meta.root_names())}
        names = [name for name in columns if name in needed] or columns.names()[:1]
        for batch in batches(None if wanted is None else names):
            rows = batch if most is None else batch.head(most)
            most = None if most is None else most - rows.height
            rows = rows if condition is None else rows.filter(condition)
            yield rows if wanted is None else rows.select(wanted or names)
            if most == 0:
                return

    return register_io_source(source, schema=columns, is_pure=True)
