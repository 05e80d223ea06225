"""Shards: whole units of one cell, a Parquet file for each table, listed in `shards.jsonl`.

A shard exists once its line is in that list, and the line is written after its files.
"""

import contextlib
import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import msgspec
import polars as pl

from simkit.store.columns import Rows, read_columns
from simkit.store.files import FolderError, inside, resume_command

INDEX = "shards.jsonl"
TALLIES = "tallies"
FILE_NAME = re.compile(r"\d+-\d+-deals-\d+-\d+\.parquet")


class StoredFile(msgspec.Struct, frozen=True):
    size: int
    crc32: int


class Shard(msgspec.Struct, frozen=True):
    """Units `start` to `stop - 1` of a cell."""

    cell: int
    start: int
    stop: int
    deals: int
    first_deal: int
    """The number that its first deal has in its files."""
    files: dict[str, StoredFile] = {}
    seed: int | None = None
    seal: int | None = None
    """A CRC-32 of the rest of its line. The first release wrote neither this nor the seed."""

    def sealed(self, seed: int | None) -> "Shard":
        facts = self.cell, self.start, self.stop, self.deals, self.first_deal, seed
        return msgspec.structs.replace(self, seed=seed, seal=zlib.crc32(repr(facts).encode()))

    @property
    def place(self) -> tuple[int, int]:
        return self.cell, self.start

    @property
    def end(self) -> tuple[int, int]:
        """The place of the shard that follows on."""
        return self.cell, self.stop

    def file(self, table: str) -> str:
        # Names sort in the order of the deals, and a rewritten shard never takes its old name.
        deals = f"{self.first_deal}-{self.first_deal + self.deals - 1}"
        return f"{table}/{self.cell:03}-{self.start:012}-deals-{deals}.parquet"


def shifted(tables: Rows, by: int) -> Rows:
    """The same rows, with `by` added to every deal's number."""
    if by == 0:
        return tables
    return {name: table.with_columns(pl.col("^deal$") + by) for name, table in tables.items()}


def numbered(shards: Iterable[Shard]) -> Iterator[tuple[int, Shard]]:
    """Each shard with the true number of its first deal.

    That differs from `first_deal` only while an earlier cell has grown and the run is unfinished.
    """
    deal = 0
    for shard in shards:
        yield deal, shard
        deal += shard.deals


def gaps(shards: Iterable[Shard], units: tuple[int, ...]) -> list[tuple[int, int, int]]:
    """(cell, start, stop) for every stretch of units that the sorted `shards` don't hold."""
    reached, found = [0] * len(units), []
    for shard in shards:
        found.append((shard.cell, reached[shard.cell], shard.start))
        reached[shard.cell] = shard.stop
    found += [(cell, reached[cell], stop) for cell, stop in enumerate(units)]
    return sorted((cell, start, stop) for cell, start, stop in found if start < stop)


def listed_shards(folder: Path) -> list[Shard]:
    """The shards in the index, in order, less any whose line is torn."""
    path = inside(folder, INDEX)
    try:
        lines = path.read_bytes().splitlines() if path.is_file() else []
    except OSError as error:
        raise FolderError(f"Can't read {path}: {error.strerror}.") from error
    latest = {}
    for line in lines:
        with contextlib.suppress(msgspec.DecodeError, UnicodeError):
            shard = msgspec.json.decode(line, type=Shard)
            if shard.seal in (None, shard.sealed(shard.seed).seal):
                latest[shard.place] = shard
    return [shard for _, shard in sorted(latest.items())]


def read_shard(folder: Path, shard: Shard) -> Rows:
    """A shard's tables, with its deals numbered as stored."""
    return {table: read_table(folder, shard, table) for table in shard.files}


def read_table(
    folder: Path, shard: Shard, table: str, columns: Sequence[str] | None = None
) -> pl.DataFrame:
    try:
        data = _read_file(folder, shard, table)
        rows = pl.read_parquet(data) if table == TALLIES else read_columns(data, table, columns)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        raise damaged(folder, f"{shard.file(table)} can't be read as Parquet") from error
    if not _has_its_units(shard, table, rows):
        raise damaged(folder, f"{shard.file(table)} doesn't hold the units that {INDEX} says")
    return rows


def _has_its_units(shard: Shard, table: str, rows: pl.DataFrame) -> bool:
    if table == TALLIES and "measure" in rows.columns:
        counted = rows.filter(measure="units")["total"]
        return counted.is_empty() or counted[0] == shard.stop - shard.start
    if table == "deals" and "unit" in rows.columns and rows.height:
        found = rows["unit"][0], rows["unit"][-1], rows.height
        return bool(found == (shard.start, shard.stop - 1, shard.deals))
    return True


def check_shard(folder: Path, shard: Shard) -> None:
    for table in shard.files:
        if shard.seal is None and table in ("deals", TALLIES):
            read_table(folder, shard, table)
        else:
            _read_file(folder, shard, table)


def _read_file(folder: Path, shard: Shard, table: str) -> bytes:
    check_sizes(folder, shard)
    name = shard.file(table)
    try:
        data = (folder / name).read_bytes()
    except OSError as error:
        raise damaged(folder, f"{name} can't be read ({error.strerror})") from error
    if zlib.crc32(data) != shard.files[table].crc32:
        raise damaged(folder, f"{name} has changed since it was written")
    return data


def check_sizes(folder: Path, shard: Shard) -> None:
    for table, stored in shard.files.items():
        name = shard.file(table)
        try:
            size = inside(folder, name).stat().st_size
        except FileNotFoundError:
            raise damaged(folder, f"{name} is missing") from None
        except OSError as error:
            raise damaged(folder, f"{name} can't be read ({error.strerror})") from error
        if size != stored.size:
            raise damaged(folder, f"{name} has {size:,} bytes in place of {stored.size:,}")


def damaged(folder: Path, cause: str) -> FolderError:
    return FolderError(
        f"{folder} is damaged: {cause}. To play that part again: {resume_command(folder)}"
    )
