"""The split of a margin: its sums as `why.json` keeps them, its figures and its words."""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import groupby

import msgspec
import polars as pl

from simkit.inputs.messages import listed
from simkit.runs.reading.folder import Run
from simkit.store.files import inside
from simkit.store.saved import Saved
from simkit.store.shards import damaged
from simkit_analysis.comparing import charts
from simkit_analysis.document.blocks import Block, Chart, DataTable, Drawing, Section, SmallPrint
from simkit_analysis.document.leads import Lead, clear_gains, frame_of
from simkit_analysis.stats.intervals import UNKNOWN, Estimate, Moments, rate
from simkit_analysis.stats.paired import Sample
from simkit_analysis.stats.patterns import above_zero
from simkit_analysis.tables.numbers import points_in_words, show

_MOST = 0.55  # a situation with barely half of a margin leaves as much unexplained

_TITLES = {
    "decision": "the decision that first differed",
    "pile": "the cards in the pile",
    "stage": "the stage of the deal",
    "opened": "who had opened",
    "a_threw": "what {a} threw",
    "b_threw": "what {b} would have thrown",
}
_THROWN = {
    "wild": "a wild",
    "black three": "a black three",
    "from a pair": "from a pair",
    "run card": "a card of a run",
    "thrown rank": "a rank already thrown",
    "single": "a single card",
    "nothing": "nothing",
}
_ROWS = {
    "a_threw": _THROWN,
    "b_threw": _THROWN,
    "stage": {
        "early": "early: rounds 1 to 3",
        "middle": "middle: rounds 4 to 7",
        "late": "late: from round 8",
    },
}
_NOTES = {
    "stage": "In a round, each player has one turn. The stock is spent once it has run out.",
    "opened": "“Its own side” is that of the player whose turn it is.",
}
_WHERE = {
    "decision": {
        "take": "in the choice of what to take",
        "tabling": "in the choice of what to table",
        "going out": "in the choice of when to go out",
        "discard": "in the choice of discard",
    },
    "pile": {
        "0 to 2": "on piles of two cards or fewer",
        "3 to 5": "on piles of three to five cards",
        "6 to 9": "on piles of six to nine cards",
        "10 or more": "on piles of ten cards or more",
    },
    "stage": {
        "early": "in the first three rounds",
        "middle": "in the fourth to seventh rounds",
        "late": "from the eighth round on",
        "stock spent": "once the stock has run out",
    },
    "opened": {
        "neither": "before either side has opened",
        "its own side": "while only the side to move has opened",
        "the other side": "while only the other side has opened",
        "both": "once both sides have opened",
    },
    "a_threw": {kind: f"where {{a}} throws {words}" for kind, words in _THROWN.items()},
    "b_threw": {kind: f"where {{b}} throws {words}" for kind, words in _THROWN.items()},
}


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


@dataclass(frozen=True, kw_only=True)
class Situation(Lead):
    """The `part` of a margin that is won in one bucket of the split `by` something."""

    by: str
    turns: Estimate
    """How often in a deal the two policies differ there."""


@dataclass(frozen=True)
class Explanation:
    """In which situations one pairing's margin is won. It is told from the leader's side."""

    a: str
    b: str
    split: Split
    whole: Sample
    among_several: bool

    @cached_property
    def situations(self) -> list[Situation]:
        """The situations in which the two differed, from the side of `a`."""
        return [self._situation(b) for b in self.split.buckets if b.forks or b.points]

    @property
    def where_found(self) -> str:
        """The situation that the examples come from."""
        if not any(bucket.turns for bucket in self.split.buckets):  # the folder doesn't tell which
            return "in one of these situations"
        bucket = leading_bucket(self.split.buckets)
        return self._where(bucket.by, bucket.bucket) if bucket else ""

    @property
    def verdict(self) -> str:
        buckets = self.split.buckets
        bucket, lead = leading_bucket(buckets), Lead(self.a, self.b, self.whole.interval())
        if not any(each.forks for each in buckets):
            return f"{self.a} and {self.b} never made different turns."
        if not (bucket and lead.sign):
            return f"Neither {self.a} nor {self.b} has a clear lead to explain."
        lead, worth = lead.of_leader(), self._told(self._situation(bucket)).margin
        # A situation that holds all of the margin was not picked for its luck.
        is_all = bucket.points == self.whole.moments.total
        if not above_zero([worth], 1 if is_all else sum(each.forks > 0 for each in buckets)):
            return f"The lead of {lead.a} can't yet be traced to any one situation."
        over, margin = f" over {lead.b}" * self.among_several, lead.margin.value
        return (
            f"{worth.value / margin:.0%} of {lead.a}'s lead{over} is won "
            f"{self._where(bucket.by, bucket.bucket)}: {points_in_words(worth, signed=False)}, "
            f"of {margin:,.0f} in all."
        )

    def section(self, suffix: str) -> Section:
        """The split that holds the leading situation comes first. `suffix` ends files' names."""
        leading, lead = (
            leading_bucket(self.split.buckets),
            self._told(Lead(self.a, self.b, UNKNOWN)),
        )
        splits = {by: [*own] for by, own in groupby(self.situations, lambda each: each.by)}
        order = sorted(splits, key=lambda by: not leading or by != leading.by)
        drawn = [self._chart(by, splits[by], suffix) for by in order]
        method = SmallPrint(
            f"A turn's worth is what {lead.a}'s choice gains over {lead.b}'s, if {self.b} plays on "
            "afterwards. Each split adds up to the margin, and each 95% interval holds on its own."
        )
        others = Section("The other ways of splitting the margin", drawn[1:], folded=True)
        examples = partial(self._examples, suffix)
        blocks: list[Block] = [drawn[0], examples, others, method] if drawn else []
        if self.among_several:
            return Section(f"{self.a} against {self.b}", [self.verdict, *blocks], folded=True)
        table = DataTable("Every split", name="why", frame=why_frame(self.situations))
        return Section("In which situations", [*blocks, table])

    def _situation(self, bucket: BucketSums) -> Situation:
        def over_pairs(total: int, squares: int) -> Moments:
            units = self.whole.units
            return Moments(units, total, squares, 2 * total, 2 * units, 4 * units)

        moments = over_pairs(bucket.points, bucket.point_squares)
        worth = replace(self.whole, moments=moments, horizon=None).interval()
        turns = rate(over_pairs(bucket.forks, bucket.fork_squares))
        return Situation(self.a, self.b, worth, part=bucket.bucket, by=bucket.by, turns=turns)

    def _told(self, lead: Lead) -> Lead:
        return lead.reversed() if self.whole.mean < 0 else lead

    def _where(self, by: str, bucket: str) -> str:
        return _WHERE[by][bucket].format(a=self.a, b=self.b)

    def _chart(self, by: str, situations: Sequence[Situation], suffix: str) -> Chart:
        leads, name = [*map(self._told, situations)], f"why_{by}{suffix}"
        ahead, behind, what = leads[0].a, leads[0].b, _TITLES[by].format(a=self.a, b=self.b)
        labels = [_ROWS.get(by, {}).get(lead.part, lead.part) for lead in leads]
        often = (show(situation.turns, digits=3) for situation in situations)
        table = DataTable(
            f"{ahead} against {behind}, by {what}",
            ["", "differing turns a deal", "points a deal"],
            [*zip(labels, often, (lead.cells()[0] for lead in leads), strict=True)],
            _NOTES.get(by, ""),
            name,
            why_frame(situations),
        )
        clear, is_most = clear_gains([lead for lead in leads if lead.part in _WHERE[by]])
        places = [self._where(by, lead.part) for lead in clear]
        places = places if len(places) <= 2 else [places[0], "in other situations"]
        finding = f"Where does {ahead} gain or lose against {behind}, by {what}?"
        if places:
            gains = "gains most" if is_most else "clearly gains"
            finding = f"{ahead} {gains} on {behind} {listed(places, 'and')}"
        draw, note = partial(charts.bars, labels, leads), f"{table.note} The rows add up.".strip()
        return Chart(name, table.title, draw, note, finding, table)

    def _examples(self, suffix: str) -> Iterator[Block]:
        from simkit.notation.positions.position_file import parse_position
        from simkit_analysis.report.position import drawn_position, templates

        if not (examples := self.split.examples):
            return
        if examples[0].cards:
            yield (
                f"These turns are among the costliest {self.where_found}. Each figure is an "
                "average over many ways of dealing the unseen cards. Coloured cards are those that "
                'the two play differently. Save a position, and "simkit advise" weighs its turns.'
            )
        else:
            yield (
                f"The two differ in these positions {self.where_found}. The release that chose "
                'them did not allow for luck, but "simkit resume" on the folder does.'
            )
        pages = templates(__package__)
        for number, each in enumerate(examples, 1):
            title, drawn = f"Position {number}", drawn_position(parse_position(each.position))
            if each.cards and each.points is not None:
                gain = Estimate.of_finite(each.points, each.low, each.high)
                lead = self._told(Lead(self.a, self.b, gain))
                worth = show(lead.margin, signed=True).with_noun("point")
                title += f": the turn of {lead.a} is worth {worth} against that of {lead.b}"
            for place, cards in enumerate(each.cards):
                drawn.hand.fans[0].mark(cards, f"mark-{place}")
            html = pages.get_template("example.html").render(
                name=f"position{suffix}_{number}",
                title=title,
                drawn=drawn,
                turns=[(self.a, each.a), (self.b, each.b)],
                text=each.position,
            )
            yield Drawing(html, pages.get_template("position.css").render())


def why_frame(situations: Iterable[Situation]) -> pl.DataFrame:
    frame = frame_of(situations, a=str, b=str, by=str, part=str, margin=Estimate, turns=Estimate)
    return frame.rename({"part": "bucket"})


def examples_frame(explanations: Iterable[Explanation]) -> pl.DataFrame:
    rows = [
        (
            why.a,
            why.b,
            why.where_found,
            each.position,
            each.a,
            each.b,
            each.points,
            each.low,
            each.high,
        )
        for why in explanations
        for each in why.split.examples
    ]
    names = dict.fromkeys(("a", "b", "where", "position", "a_plays", "b_plays"), pl.String())
    figures = {"points": pl.Int64(), "low": pl.Float64(), "high": pl.Float64()}
    return pl.DataFrame(rows, names | figures, orient="row")
