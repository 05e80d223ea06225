"""Shards: whole units of one cell, a Parquet file for each table, listed in `shards.jsonl`.

A shard exists once its line is in that list, and the line is written after its files.
"""

import contextlib
import re
import time
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

import msgspec
import polars as pl

from simkit.store.columns import TABLES, Rows, encode, read_columns
from simkit.store.files import FolderError, append, inside, remove, resume_command, write_whole

INDEX = "shards.jsonl"
TALLIES = "tallies"
FILE_NAME = re.compile(r"\d+-\d+-deals-\d+-\d+\.parquet")

Merge = Callable[[list[pl.DataFrame]], pl.DataFrame]

CHECKPOINT_SECONDS = 1.0
MAX_TALLIED_DEALS = 100_000_000
"""In one file of tallies: as much as one damaged file can cost."""
FEWEST_SAMPLE_UNITS, MOST_SAMPLE_UNITS = 16, 1000
"""In the first file of tallies of a user's code, which is played again to see if it has changed."""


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


class ShardWriter:
    """Adds shards to a locked folder that holds `shards` so far."""

    def __init__(self, folder: Path, shards: list[Shard], seed: int) -> None:
        self.folder, self._seed = folder, seed
        self._shards = {shard.place: shard for shard in shards}
        self.tidy()

    @property
    def shards(self) -> list[Shard]:
        return [shard for _, shard in sorted(self._shards.items())]

    def deals_before(self, place: tuple[int, int]) -> int:
        return sum(shard.deals for other, shard in self._shards.items() if other < place)

    def add(self, shard: Shard, files: dict[str, bytes], *, sync: bool = False) -> None:
        """Store a shard, in place of any that starts at the same unit."""
        stored = {table: StoredFile(len(data), zlib.crc32(data)) for table, data in files.items()}
        shard = msgspec.structs.replace(shard, files=stored).sealed(self._seed)
        for table, data in files.items():
            write_whole(self.folder, shard.file(table), data, sync=sync)
        append(self.folder, INDEX, msgspec.json.encode(shard) + b"\n", sync=sync)
        old = self._shards.get(shard.place)
        self._shards[shard.place] = shard
        if old and old.file("") != shard.file(""):
            for table in old.files:
                remove(self.folder, old.file(table))

    def tidy(self) -> None:
        """Drop the lines and the files that an interruption or a rewrite left over."""
        listed = {shard.file(table) for shard in self._shards.values() for table in shard.files}
        for table in (*TABLES, TALLIES):
            for path in inside(self.folder, table).glob("*.parquet"):
                if FILE_NAME.fullmatch(path.name) and f"{table}/{path.name}" not in listed:
                    remove(self.folder, f"{table}/{path.name}")
        lines = msgspec.json.Encoder().encode_lines(self.shards)
        write_whole(self.folder, INDEX, lines, sync=True)


class TallyWriter:
    """Gathers jobs' tallies, and every second folds them into the shard that they continue."""

    def __init__(self, writer: ShardWriter, merge: Merge, own_code: Sequence[bool]) -> None:
        """Start with none waiting. `own_code` says of each cell whether a user's code plays."""
        self._writer, self._merge, self._own_code = writer, merge, own_code
        self._waiting: list[tuple[Shard, pl.DataFrame]] = []
        self._saved_at = time.monotonic()

    def add(self, shard: Shard, tally: pl.DataFrame) -> None:
        if self._waiting and self._waiting[-1][0].end != shard.place:
            self.save()
        self._waiting.append((shard, tally))
        is_in_sample = self._own_code[shard.cell] and shard.start < FEWEST_SAMPLE_UNITS
        if is_in_sample or time.monotonic() - self._saved_at > CHECKPOINT_SECONDS:
            self.save()

    def _is_full(self, shard: Shard) -> bool:
        if shard.start == 0 and self._own_code[shard.cell]:
            return shard.stop >= FEWEST_SAMPLE_UNITS
        return shard.deals >= MAX_TALLIED_DEALS

    def save(self) -> None:
        parts, self._waiting = self._waiting, []
        if not parts:
            return
        old = next((shard for shard in self._writer.shards if shard.end == parts[0][0].place), None)
        if old and not self._is_full(old):
            parts.insert(0, (old, read_shard(self._writer.folder, old)[TALLIES]))
        deals = sum(shard.deals for shard, _ in parts)
        whole = msgspec.structs.replace(parts[0][0], stop=parts[-1][0].stop, deals=deals)
        merged = self._merge([tally for _, tally in parts])
        # Synced, because it replaces the only copy of the earlier tallies.
        self._writer.add(whole, encode({TALLIES: merged}), sync=True)
        self._saved_at = time.monotonic()
