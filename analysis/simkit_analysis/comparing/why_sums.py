"""`why.json`: the sums by which a comparison's margins are split. Reading it runs nothing."""

import zlib
from collections.abc import Sequence

import msgspec

from simkit.runs.reading.folder import Run
from simkit.runs.store.files import inside
from simkit.runs.store.shards import damaged
from simkit_analysis.saving import (
    Saved,
)


class BucketSums(msgspec.Struct, frozen=True):
    """Over pairs of deals: the worth of the turns that differed, their number, and the squares."""

    by: str
    bucket: str
    points: int
    point_squares: int
    forks: int
    fork_squares: int


class ForkExample(msgspec.Struct, frozen=True):
    """A position, as the text of a position file, and the turn that each policy makes in it."""

    unit: int
    leg: int
    turn: int
    position: str
    a: str
    b: str


class Split(msgspec.Struct, frozen=True):
    buckets: list[BucketSums]
    examples: list[ForkExample]


class SavedWhy(Saved):
    FILE = "why.json"
    seed: int
    units: tuple[int, ...]
    splits: list[Split]
    checksum: int = 0

    def sealed(self) -> "SavedWhy":
        facts = msgspec.json.encode([self.seed, self.units, self.splits])
        return msgspec.structs.replace(self, checksum=zlib.crc32(facts))


def read_why(run: Run) -> list[Split]:
    """Nothing, unless the folder has a split of just the deals that it now holds."""
    if not inside(run.path, SavedWhy.FILE).is_file():
        return []
    saved = SavedWhy.read(run.path)
    if saved != saved.sealed():
        raise damaged(run.path, f"{SavedWhy.FILE} has changed since it was written")
    return saved.splits if (saved.seed, saved.units) == (run.spec.seed, run.units_played) else []


def leading_bucket(buckets: Sequence[BucketSums]) -> BucketSums | None:
    """The situation that holds the most of the margin beyond its share of the differing turns.

    The largest bucket alone would often be one that holds nearly all the turns, and say nothing.
    """
    points = sum(bucket.points for bucket in buckets if bucket.by == "pile")
    forks = sum(bucket.forks for bucket in buckets if bucket.by == "pile")
    if not (points and forks):
        return None

    def merit(bucket: BucketSums) -> tuple[bool, float]:
        share, usual = bucket.points / points, bucket.forks / forks
        is_clear = bucket.points**2 > 9 * bucket.point_squares and share > 0
        beyond_usual = min(share, 1) - usual / 2 + min(share, 9) / 100  # the last breaks ties
        holds_nearly_all_turns = usual > 0.9
        return is_clear, beyond_usual - 1 if holds_nearly_all_turns else beyond_usual

    return max((b for b in buckets if b.forks and b.bucket != "random numbers"), key=merit)
