"""The tallies of a finished run's rows, kept beside them so that a report need not read those.

They only save time. If they are missing, damaged or out of date, the rows are counted again.
"""

import zlib
from collections.abc import Callable, Sequence
from pathlib import Path

import msgspec
import polars as pl

from simkit.store.columns import encode
from simkit.store.files import inside, write_whole
from simkit.store.shards import Shard, check_shard

TOTALS, SEAL = "totals.parquet", "totals.json"
ALWAYS_CHECKED_BYTES = 250_000_000


class _Seal(msgspec.Struct):
    kind: str
    crc32: int
    shards: int
    """A CRC-32 of the index of the shards that were counted."""
    times: int
    """A CRC-32 of the times at which their files were last changed."""


def _index(shards: Sequence[Shard]) -> int:
    return zlib.crc32(msgspec.json.encode(shards))


def _times(folder: Path, shards: Sequence[Shard]) -> int:
    stats = ((folder / shard.file(table)).stat() for shard in shards for table in shard.files)
    return zlib.crc32(repr([(stat.st_mtime_ns, stat.st_ctime_ns) for stat in stats]).encode())


def keep_totals(folder: Path, shards: Sequence[Shard], kind: str, tally: pl.DataFrame) -> None:
    data = encode({TOTALS: tally})[TOTALS]
    seal = _Seal(kind, zlib.crc32(data), _index(shards), _times(folder, shards))
    write_whole(folder, TOTALS, data)
    write_whole(folder, SEAL, msgspec.json.encode(seal))


def read_totals(
    folder: Path, shards: Sequence[Shard], will_do: Callable[[str], bool]
) -> pl.DataFrame | None:
    """The kept tallies, if they are up to date and of a kind that will do.

    Damaged rows raise an error. A large run's are read only if a file has been touched.
    """
    try:
        seal = msgspec.json.decode(inside(folder, SEAL).read_bytes(), type=_Seal)
        data, times = inside(folder, TOTALS).read_bytes(), _times(folder, shards)
    except (OSError, UnicodeError, msgspec.DecodeError):
        return None
    fits = (seal.crc32, seal.shards) == (zlib.crc32(data), _index(shards))
    if not (fits and will_do(seal.kind)):
        return None
    size = sum(file.size for shard in shards for file in shard.files.values())
    if times != seal.times or size <= ALWAYS_CHECKED_BYTES:
        for shard in shards:
            check_shard(folder, shard)
    return pl.read_parquet(data)
