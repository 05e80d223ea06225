"""The page that `simkit review --report` writes."""

import logging
from pathlib import Path

from simkit.errors import InputError
from simkit.inputs.text import FilePath
from simkit_analysis.coaching.review_page import MAX_DEALS, page_for, write_review
from simkit_analysis.coaching.review_rows import DealReview


class ReviewPage:
    """Gathers reviews as they come, for a page in `out` or else beside their source."""

    def __init__(
        self, source: FilePath, deals: range | None = None, out: Path | None = None
    ) -> None:
        if deals and len(deals) > MAX_DEALS:
            raise InputError(f"A page holds at most {MAX_DEALS} deals.")
        self.path = page_for(source, deals, out)
        self._reviews: list[DealReview] = []

    def add(self, review: DealReview) -> None:
        if len(self._reviews) <= MAX_DEALS:
            self._reviews.append(review)

    def write(self) -> Path | None:
        """Write the page and return its path, unless there was no review."""
        if len(self._reviews) > MAX_DEALS:
            logging.getLogger("simkit").warning("The page has only the first %d deals.", MAX_DEALS)
        return write_review(self._reviews[:MAX_DEALS], self.path) if self._reviews else None
