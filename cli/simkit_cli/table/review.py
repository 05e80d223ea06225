"""A review, which is worked out while the rest of the table goes on."""

from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from simkit import defaults
from simkit.runs.workers.pool import count_threads
from simkit_analysis.coaching.review import review
from simkit_analysis.coaching.review_page import MAX_DEALS, review_html
from simkit_analysis.coaching.review_rows import DealReview
from simkit_cli.table.rule_words import plain_notes
from simkit_cli.table.session import BackgroundJob, Form, Session, sentence


@dataclass(frozen=True)
class NamedPath:
    """A path that messages call by another name, such as the one that an upload came with."""

    name: str
    path: Path

    def __fspath__(self) -> str:
        return str(self.path)

    def __str__(self) -> str:
        return self.name


class ReviewSession(Session):
    TEMPLATE = "reviewing.html"
    job: BackgroundJob[None]

    def __init__(
        self, source: NamedPath, seat: int | None, origin: Session | None, slip: str = ""
    ) -> None:
        """Begin a review. `origin` is the way back.

        A record gives its `slip`, which names a turn where the file's error would name a line.
        """
        super().__init__(f"Review: {source}", None)
        self.origin, self._source, self._seat = origin, source, seat
        self.reviews: list[DealReview] = []
        self._has_more, self._slip = False, slip
        self.job = BackgroundJob(self._review)

    def _review(self, job: BackgroundJob[None]) -> None:
        def progress(done: int, turns: int) -> None:
            job.report(f"Deal {len(self.reviews) + 1}: {done} of {turns} turns", done / turns)

        threads = max(count_threads(None) - 1, 1)  # one core is left for the game
        found = review(self._source, seat=self._seat, threads=threads, progress=progress)
        with closing(found):
            for deal in islice(found, MAX_DEALS):
                # One by one, so that an error loses none. The table counts its deals from 1.
                notes = [*deal.own_notes, *plain_notes(deal.log.rules, [defaults.JUDGE])]
                self.reviews.append(replace(deal, deal=deal.deal + bool(self.origin), notes=notes))
        self._has_more = len(self.reviews) == MAX_DEALS

    @property
    def notice(self) -> str:
        """Why there are no more deals."""
        if self.job.error:
            return self._slip or self.job.error
        if self._has_more:
            return f"A page holds no more than {MAX_DEALS} deals"
        return "The review was stopped" if self.job.is_stopped else ""

    def apply(self, order: str, form: Form) -> None:
        self.job.is_stopped = not self.job.is_done

    def page(self) -> dict[str, Any]:
        return {"stopped": self.notice}

    def file(self) -> tuple[str, str] | None:
        notice = self.notice and sentence(self.notice)
        return ("review.html", review_html(self.reviews, (), notice)) if self.reviews else None


def review_of(origin: Session, source: Path, seat: int | None, slip: str = "") -> Session:
    """The review of a game or a record, which is begun only once for each state of it."""
    job = origin.review.job if origin.review else None
    if not (origin.review and job) or job.is_stopped or job.error:
        origin.review = ReviewSession(NamedPath(origin.title, source), seat, origin, slip)
    return origin.review
