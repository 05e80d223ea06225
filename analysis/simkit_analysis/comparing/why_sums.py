"""`why.json`: the sums by which a comparison's margins are split. Reading it runs nothing."""

import zlib
from collections.abc import Sequence

import msgspec

from simkit.runs.reading.folder import Run
from simkit.store.files import inside
from simkit.store.saved import Saved
from simkit.store.shards import damaged

_MOST = 0.55  # a situation with barely half of a margin leaves as much unexplained


class BucketSums(msgspec.Struct, frozen=True, omit_defaults=True):
    """Sums over pairs of deals: the differing turns' worth, their number, and the squares."""

    by: str
    bucket: str
    points: int
    point_squares: int
    forks: int
    fork_squares: int
    turns: int = 0
    """All the turns in this situation, differing or not. A decision is none, and has 0."""


class ForkExample(msgspec.Struct, frozen=True, omit_defaults=True):
    """A position, as the text of a position file, and the turn that each policy makes in it."""

    unit: int
    leg: int
    turn: int
    position: str
    a: str
    b: str
    points: int | None = None
    """By how much `a`'s turn does better, on average over the unseen cards."""
    low: float | None = None
    high: float | None = None
    cards: tuple[list[str], ...] = ()
    """For each turn, the cards that the other doesn't play so. An older folder has none, and its
    `points`, if any, are for the cards as they lay."""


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
    """The folder's splits, or nothing unless they are of just the deals that it now holds."""
    if not inside(run.path, SavedWhy.FILE).is_file():
        return []
    saved = SavedWhy.read(run.path)
    if saved != saved.sealed():
        raise damaged(run.path, f"{SavedWhy.FILE} has changed since it was written")
    return saved.splits if (saved.seed, saved.units) == (run.spec.seed, run.units_played) else []


def leading_bucket(buckets: Sequence[BucketSums]) -> BucketSums | None:
    """Of the situations that clearly hold most of the margin in under half of the turns, the
    rarest. Failing that, the largest, which is then usually a whole kind of decision."""
    whole = [bucket for bucket in buckets if bucket.by == "pile"]
    points, turns = sum(b.points for b in whole), sum(b.turns for b in whole)
    found = [b for b in buckets if b.forks and b.bucket != "random numbers"]
    if not (points and found):
        return None
    clear = [bucket for bucket in found if _is_clear(bucket, points)]
    if not any(b.bucket == "discard" and b.points / points >= _MOST for b in clear):
        # The card thrown then only follows from an earlier choice.
        clear = [bucket for bucket in clear if bucket.by not in ("a_threw", "b_threw")]
    if specific := [b for b in clear if 0 < b.turns < turns / 2 and b.points / points >= _MOST]:
        return min(specific, key=lambda bucket: bucket.turns)
    return max(clear or found, key=lambda bucket: min(bucket.points / points, 1))


def _is_clear(bucket: BucketSums, margin: int) -> bool:
    """Whether a situation gains by three standard errors, since it is picked from some thirty."""
    return bucket.points * margin > 0 and bucket.points**2 > 9 * bucket.point_squares
