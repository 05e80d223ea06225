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

_MOST = 0.55  # a situation with barely half of a margin leaves as much unexplained


class BucketSums(msgspec.Struct, frozen=True):
    """Over pairs of deals: the worth of the turns that differed, their number, and the squares."""

    by: str
    bucket: str
    points: int
    point_squares: int
    forks: int
    fork_squares: int


class ForkExample(msgspec.Struct, frozen=True, omit_defaults=True):
    """A position, as the text of a position file, and the turn that each policy makes in it."""

    unit: int
    leg: int
    turn: int
    position: str
    a: str
    b: str
    points: int | None = None
    """By how much `a`'s turn did better. Release 0.2.0 kept the first found, without this."""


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
    """The rarest situation that clearly holds most of the margin, or else the largest."""
    points, situations = _total(buckets, "points"), _situations(buckets)
    if not (points and situations):
        return None
    clear = [bucket for bucket in situations if _is_clear(bucket, points)]
    if holding := [bucket for bucket in clear if bucket.points / points >= _MOST]:
        return min(holding, key=lambda bucket: (bucket.forks, -bucket.points / points))
    return max(clear or situations, key=lambda bucket: bucket.points / points)


def bucket_of_examples(split: Split) -> BucketSums | None:
    """Release 0.2.0 chose the situation of its examples by another rule, and didn't name it."""
    if all(example.points is not None for example in split.examples):
        return leading_bucket(split.buckets)
    points, forks = _total(split.buckets, "points"), _total(split.buckets, "forks")

    def merit(bucket: BucketSums) -> tuple[bool, float]:
        share, usual = bucket.points / points, bucket.forks / forks
        beyond_usual = min(share, 1) - usual / 2 + min(share, 9) / 100  # the last breaks ties
        return _is_clear(bucket, points), beyond_usual - 1 if usual > 0.9 else beyond_usual

    return max(_situations(split.buckets), key=merit)


def _total(buckets: Sequence[BucketSums], what: str) -> int:
    return sum(getattr(bucket, what) for bucket in buckets if bucket.by == "pile")


def _situations(buckets: Sequence[BucketSums]) -> list[BucketSums]:
    return [bucket for bucket in buckets if bucket.forks and bucket.bucket != "random numbers"]


def _is_clear(bucket: BucketSums, margin: int) -> bool:
    """By three standard errors, since it is picked from some thirty."""
    return bucket.points * margin > 0 and bucket.points**2 > 9 * bucket.point_squares
