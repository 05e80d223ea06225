"""The pages, which are written from their templates and the CSV files alone."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import jinja2
import polars as pl

from results.scripts.study import ESTIMATE, GAMES, Study
from simkit_analysis import with_interval

Row = Mapping[str, Any]
MARKS = {True: " ✓", False: " ✗", None: ""}


def figure(row: Row | None, signed: bool = False) -> str:
    """`97.5% (97.2 to 97.8) ✓`."""
    if row is None:
        return "–"
    value, low, high = (row[end] for end in ESTIMATE)
    text = with_interval(
        value, low, high, percent=row["unit"] == "share", signed=signed or row["unit"] == "gain"
    )
    return text + MARKS[row.get("agrees")]


def one(frame: pl.DataFrame, **where: Any) -> Row | None:
    """A small trial may lack a row."""
    rows = frame.filter(**where)
    return rows.row(named=True) if len(rows) else None


def grid(frame: pl.DataFrame, down: str, across: str, text: Callable[[Row], str] = figure) -> str:
    """A Markdown table with a row for each value of `down` and a column for each of `across`."""
    cells = {(row[down], row[across]): text(row) for row in frame.iter_rows(named=True)}
    rows, columns = (frame[key].unique(maintain_order=True) for key in (down, across))
    lines = [["", *columns], ["---", *["--:"] * len(columns)]]
    lines += [[row, *(cells.get((row, column), "") for column in columns)] for row in rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def page_of(study: Study) -> str:
    return _render(study.name, name=study.name, table=study.table)


def write_page(study: Study) -> None:
    (study.folder / "README.md").write_text(page_of(study), encoding="utf-8", newline="\n")


def write_index(folder: Path, names: Sequence[str]) -> None:
    """List the studies, each with the title and the findings of its page."""
    pages = {name: folder / name / "README.md" for name in names}
    studies = [
        (name, *page.read_text(encoding="utf-8").removeprefix("# ").split("\n\n")[:2])
        for name, page in pages.items()
        if page.exists()
    ]
    (folder / "README.md").write_text(
        _render("index", studies=studies), encoding="utf-8", newline="\n"
    )


def _render(template: str, **facts: object) -> str:
    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    pages.globals.update(figure=figure, one=one, grid=grid, pl=pl, col=pl.col, GAMES=GAMES)
    return pages.get_template(f"{template}.md.jinja").render(facts)
