"""The pages, which are written from their templates and the CSV files alone."""

import math
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import jinja2
import polars as pl

from results.scripts.study import ESTIMATE, GAMES, Study

Row = Mapping[str, Any]


def figure(row: Row | None, signed: bool = False) -> str:
    """An estimate as `+315 ± 12` or `83% ± 1`, with a ✗ if the second player disagrees."""
    if row is None or row["value"] is None:
        return "–"
    is_share = row["unit"] == "share"
    value, low, high = (row[end] and row[end] * (100 if is_share else 1) for end in ESTIMATE)
    reach = math.inf if None in (low, high) else max(high - value, value - low)
    decimals = _decimals(value, reach, is_share)
    rounded = round(value, decimals) + 0.0
    sign = "+" if rounded and (signed or row["unit"] == "gain") else ""
    text = f"{rounded:{sign},.{decimals}f}{'%' * is_share}".replace("-", "−")
    text += f" ± {max(reach, 10**-decimals):,.{decimals}f}" if math.isfinite(reach) else ""
    return (text + " ✗" * (row.get("agrees") is False)).replace(" ", "\N{NO-BREAK SPACE}")


def _decimals(value: float, reach: float, is_share: bool) -> int:
    """Whole percentages, except near 0 and 100, and about three digits of anything else."""
    if is_share:
        return int(reach < 1 and min(abs(value), 100 - abs(value)) < 10)
    return min((abs(value) < 100) + (abs(value) < 10), (reach < 1) + (reach < 0.1))


def roughly(count: float) -> str:
    """A count to two significant digits: `13,000`."""
    return f"{float(f'{count:.2g}'):,.0f}"


def unsigned(text: str) -> str:
    """A figure without its sign, for a sentence that says "gains" or "loses" in words."""
    return text.lstrip("+−")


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
    pages.filters.update(roughly=roughly, unsigned=unsigned)
    pages.globals.update(figure=figure, one=one, grid=grid, pl=pl, col=pl.col, GAMES=GAMES)
    return pages.get_template(f"{template}.md.jinja").render(facts)
