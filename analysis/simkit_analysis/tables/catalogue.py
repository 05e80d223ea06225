"""The topics that every report has, in the order of its page."""

import polars as pl

from simkit_analysis.tables import closure, melds, scores
from simkit_analysis.tables.figures import tidy
from simkit_analysis.tables.subjects import Subject, Subjects

CHAPTERS = (
    scores.BONUSES, melds.MELDS, closure.CLOSURE, closure.OPENINGS,
    melds.PILE, scores.SCORES, scores.HANDS, scores.MATCHES,
)  # fmt: skip
TABLES = {topic.name: topic for chapter in CHAPTERS for topic in chapter.topics}
CHARTS = {t.plot.name or t.name: (t.name, t.plot) for t in TABLES.values() if t.plot}
"""By a chart's name, that of its table and how it is drawn."""
MOST_SUBJECTS = 24


class Frames(dict[str, pl.DataFrame]):
    """The tables of some subjects, each made when it is first asked for."""

    def __init__(self, subjects: Subjects) -> None:
        super().__init__()
        self.subjects = subjects

    def __missing__(self, name: str) -> pl.DataFrame:
        self[name] = tidy(self.subjects_of(name), TABLES[name].figures)
        return self[name]

    def subjects_of(self, name: str) -> list[Subject]:
        subjects: list[Subject] = getattr(self.subjects, TABLES[name].whose)
        return subjects

    def pooled(self, name: str) -> pl.DataFrame:
        """A table without the single sides of a policy that plays itself."""
        if TABLES[name].whose != "each_side":
            return self[name]
        return self[name].filter(pl.col("subject").is_in([s.label for s in self.subjects.sides]))
