"""The result of a search for a strategy card."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import polars as pl

from simkit.inputs.messages import counted
from simkit.policies.policy import Policy
from simkit.rules.option import Value, value_text
from simkit_analysis.discovering.example import Example, signed
from simkit_analysis.discovering.terms import glossary
from simkit_analysis.document.blocks import Block, Chart, DataTable, Document, SmallPrint, TableRow
from simkit_analysis.document.leads import Lead, frame_of
from simkit_analysis.document.result import Result
from simkit_analysis.stats.intervals import Estimate
from simkit_analysis.tables.numbers import Shown, show

if TYPE_CHECKING:
    from matplotlib.figure import Figure

HOW = {
    "take": ("Taking the pile", "Add up the lines that hold. Take the pile if the sum is above 0."),
    "play": (
        "Melding",
        "Make a play if its lines add up to more than 0. Think first of going out, then of "
        "opening, runs, groups and wilds.",
    ),
    "discard": (
        "Discarding",
        "Add up the lines that hold for each card, and throw the card with most points. On a tie "
        "throw the lowest, counting a joker, a two and a black three as lowest of all.",
    ),
}
"""For each part, its heading and how its lines are used."""


class CardLine(NamedTuple):
    part: str
    condition: str
    points: int
    text: str
    worth: Estimate
    """The points a deal that the card loses without it."""


@dataclass(frozen=True, kw_only=True)
class Discovery(Result):
    """The result of `discover`. Its figures come from cards that the search never saw."""

    policy: Policy
    file: Path
    """The card, for use wherever a policy is named."""
    seed: int
    check_seed: int
    notes: Sequence[str]
    game: str
    house_rules: Mapping[str, Value]
    others: str
    """The policy that plays the parts which the card doesn't."""
    card: Sequence[CardLine]
    leads: Sequence[Lead]
    """Of the card and then of each built-in rule, over the two opponents in turn."""
    by_size: Mapping[int, Estimate]
    """The margin over the first opponent, by the number of lines that are kept."""
    example: Example | None

    @property
    def margin(self) -> Estimate:
        """Over `grandmaster`, in points a deal."""
        return self.leads[0].margin

    @property
    def lines(self) -> pl.DataFrame:
        kinds = {"part": str, "condition": str, "points": int, "text": str, "worth": Estimate}
        return frame_of(self.card, **kinds)

    @property
    def page(self) -> Path:
        return self.file.with_name("card.html")

    @property
    def image(self) -> Path:
        return self.file.with_name("card.png")

    @property
    def title(self) -> str:
        what = "discards" if self.others else "play"
        return f"{self.game}: {what} in {counted(len(self.card), 'line')}"

    @property
    def verdict(self) -> str:
        others = f"With the take and play of {self.others}, the" if self.others else "The"
        return f"{others} card {self.leads[0].outcome}."

    @property
    def about(self) -> list[str]:
        changes = ", ".join(f"{k} = {value_text(v)}" for k, v in self.house_rules.items())
        return [f"House rules: {changes}."] if changes else []

    @property
    def parts(self) -> dict[tuple[str, str], list[tuple[int, CardLine]]]:
        """The numbered lines of each part that the card plays, under its heading and its use."""
        numbered, parts = list(enumerate(self.card, 1)), ["discard"] if self.others else HOW
        return {HOW[part]: [each for each in numbered if each[1].part == part] for part in parts}

    @property
    def small_print(self) -> str:
        method = (
            "A line is worth the points a deal that the card loses without it. All figures come "
            "from deals that the search never saw, and ranges are 95% intervals."
        )
        return " ".join([*glossary(line.condition for line in self.card), method])

    @property
    def curve_title(self) -> str:
        return f"Against {self.leads[0].b}, by the number of lines"

    def _fields(self) -> dict[str, Any]:
        margin, low, high = self.margin.finite()
        keys = ("verdict", "file", "page", "image", "lines", "seed", "check_seed", "notes")
        return {"margin": margin, "low": low, "high": high} | {
            **{key: getattr(self, key) for key in keys},
            "margins": frame_of(self.leads, a=str, b=str, margin=Estimate),
            "by_lines": [
                dict(zip(("lines", "margin", "low", "high"), (size, *each.finite()), strict=True))
                for size, each in self.by_size.items()
            ],
        }

    def document(self) -> Document:
        tables = [self._table_of(*part, lines) for part, lines in self.parts.items()]
        return Document(
            self.title,
            about=self.about,
            findings=[self.verdict],
            blocks=[*tables, SmallPrint(self.small_print), self._charts, self._beside_the_rules()],
            closing=f"Seed {self.seed}. The card is {self.file}, and its page {self.page}",
            notes=self.notes,
        )

    def _table_of(self, heading: str, how: str, lines: Sequence[tuple[int, CardLine]]) -> Block:
        rows: list[TableRow] = [
            [f"{number}. {signed(line.points)} {line.text}", show(line.worth)]
            for number, line in lines
        ]
        if not rows:
            return f"{heading}: the card has no line for this. {how}"
        return DataTable(heading, ["line", "worth"], rows, how)

    def _beside_the_rules(self) -> DataTable:
        pairs = list(zip(self.leads[::2], self.leads[1::2], strict=True))
        rows: list[list[str | Shown]] = [
            [one.a, *one.cells(), *other.cells()] for one, other in pairs
        ]
        header = ["discard" if self.others else "player", *(f"against {x.b}" for x in pairs[0])]
        return DataTable("Beside the built-in rules, in points a deal", header, rows)

    def _charts(self) -> list[Block]:
        charts: list[Block] = [Chart("lines", self.curve_title, self._draw_curve)]
        if self.example:
            charts.insert(
                0, Chart("example", "An example", self._draw_example, self.example.situation)
            )
        return charts

    def _draw_curve(self) -> "Figure":
        from simkit_analysis.charts import style
        from simkit_analysis.discovering.drawings import draw_curve

        figure, (axes,) = style.figure(2.2)
        draw_curve(axes, self.by_size)
        return figure

    def _draw_example(self) -> "Figure":
        from simkit_analysis.charts import style
        from simkit_analysis.discovering.drawings import draw_example

        assert self.example
        figure, (axes,) = style.figure(1.7)
        draw_example(axes, self.example)
        return figure
