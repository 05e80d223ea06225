"""How a report's topics are declared: each is a table, with any chart of it and its title."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeVar

import polars as pl

from simkit_analysis.tables.figures import Figure
from simkit_analysis.tables.subjects import Subject

if TYPE_CHECKING:
    import matplotlib.figure

Figures = Callable[[Subject], Iterable[Figure]]
F = TypeVar("F", bound=Figures)
Whose = Literal["tables", "sides", "each_side"]
"""The attribute of `Subjects` that lists whom a table is about."""
Place = Literal["open", "folded", "file"]
"""A page shows a table, or lets the reader open it, or only saves it."""


class Headline(NamedTuple):
    """A chart's finding: one figure of a table, in these words."""

    words: str
    table: str
    figure: str


class Plot(NamedTuple):
    """The chart of a table. It is drawn from the table's rows, and any of the table `also`."""

    title: str
    draw: "Callable[[pl.DataFrame], matplotlib.figure.Figure]"
    headline: Headline | Callable[[pl.DataFrame, Subject], str] | None = None
    """A function is given the first subject and its rows, and says what they clearly show."""
    note: str = ""
    name: str = ""
    """Of its files, if that is not the table's."""
    also: str = ""


class Topic(NamedTuple):
    name: str
    """Of its table's CSV file."""
    title: str
    figures: Figures
    whose: Whose
    place: Place
    note: str
    plot: Plot | None


@dataclass
class Chapter:
    """A section of the page, with its topics in the order in which they are declared."""

    title: str
    topics: list[Topic] = field(default_factory=list)

    def topic(
        self,
        title: str,
        whose: Whose = "sides",
        place: Place = "folded",
        note: str = "",
        plot: Plot | None = None,
        name: str = "",
    ) -> Callable[[F], F]:
        """Declare the function that yields a table's figures. It gives the table its name."""

        def declare(figures: F) -> F:
            named = name or figures.__name__
            self.topics.append(Topic(named, title, figures, whose, place, note, plot))
            return figures

        return declare
