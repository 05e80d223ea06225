"""Writing a run folder, so that it is sound wherever the writing stops."""

import time
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path

import msgspec
import polars as pl

from simkit.store.columns import TABLES, encode
from simkit.store.files import append, inside, remove, write_whole
from simkit.store.shards import FILE_NAME, INDEX, TALLIES, Shard, StoredFile, read_shard

Merge = Callable[[list[pl.DataFrame]], pl.DataFrame]

CHECKPOINT_SECONDS = 1.0
MAX_TALLIED_DEALS = 100_000_000
"""In one file of tallies: as much as one damaged file can cost."""
FEWEST_SAMPLE_UNITS, MOST_SAMPLE_UNITS = 16, 1000
"""In the first file of tallies of a user's code, which is played again to see if it has changed."""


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
        """`own_code` says of each cell whether a user's code plays in it."""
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
