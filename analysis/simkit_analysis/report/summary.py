"""The one screen that a run ends with."""

from functools import cached_property
from typing import Any

import polars as pl

from simkit.runs.request.caveats import caveats
from simkit_analysis.document.blocks import DataTable, Document
from simkit_analysis.document.result import Result
from simkit_analysis.tables.figures import shown
from simkit_analysis.tables.numbers import Shown
from simkit_analysis.tables.subjects import RunLike, opened
from simkit_analysis.tables.summary import description, games, shortfall, summary

_NUMBERS = ("value", "low", "high", "count", "of", "unit")


class RunSummary(Result):
    """The main figures of a plain run, as `simkit run` prints them."""

    def __init__(self, run: RunLike) -> None:
        [self.run] = opened([run])

    @cached_property
    def _frame(self) -> pl.DataFrame:
        return summary(self.run)

    def _fields(self) -> dict[str, Any]:
        run, cell = self.run, self.run.cells[0]

        def figures(side: str) -> dict[str, object]:
            rows = self._frame.filter(side=side).iter_rows(named=True)
            return {row["name"]: {key: row[key] for key in _NUMBERS} for row in rows}

        return {
            "folder": run.path,
            "game": cell.rules.game,
            "players": cell.rules.players,
            "rules": cell.rules.changes(),
            "policies": cell.names,
            "seed": cell.seed,
            "deals": run.deal_count,
            "matches": sum(run.units_played) if cell.matches else None,
            "complete": run.complete,
            "sides": [figures("0"), figures("1")],
            "both": figures("both") or None,
            "table": figures(""),
            "notes": caveats(run.cells),
            "report": None,
        }

    def document(self) -> Document:
        run, sides = self.run, self._frame.filter(pl.col("side") != "")
        if "both" in sides["side"]:  # pooled, the two sides win half the matches by definition
            sides = sides.filter(pl.col("name") != "wins", side="both")
        tables = _table("For one side", sides), _table("At the table", self._frame.filter(side=""))
        about, saved = f"{description(run)} {shortfall(run)}".strip(), f"Saved in {run.path}"
        return Document(games(run.spec), [about], (), tables, saved, caveats(run.cells))


def _table(heading: str, frame: pl.DataFrame) -> DataTable:
    subjects = frame["subject"].unique(maintain_order=True).to_list()
    rows: dict[str, list[str | Shown]] = {}
    for row in frame.iter_rows(named=True):
        text = shown(row)
        rows.setdefault(row["figure"], [row["figure"]]).extend([Shown(text.value), text.interval])
    names = subjects if len(subjects) > 1 else [""]
    header = [heading.ljust(23), *(text for name in names for text in (name, "95% interval"))]
    return DataTable("", header, [*rows.values()])
