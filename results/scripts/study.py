"""What all studies do alike: run commands, and write tables, charts and a page."""

import contextlib
import io
import math
import shlex
import shutil
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import jinja2
import polars as pl
from matplotlib.figure import Figure
from scipy import stats

from simkit import Run, open_run
from simkit_analysis.report import files
from simkit_analysis.stats.intervals import Estimate
from simkit_analysis.tables.numbers import show
from simkit_cli.main import main as simkit

GAMES = ("Manzana", "Samba")
ESTIMATE = ("value", "low", "high")
Row = Mapping[str, Any]


class Study:
    def __init__(self, name: str, scale: float, reuse: bool) -> None:
        self.name, self.scale, self.reuse = name, scale, reuse
        self.folder = Path("results" if scale == 1 else "results/runs/trial", name)
        self.runs = Path("results/runs/studies" if scale == 1 else "results/runs/trial/runs", name)
        self.commands: list[str] = []
        self.deals: dict[Path, int] = {}
        if not reuse and self.runs.exists():
            shutil.rmtree(self.runs)
        self.folder.mkdir(parents=True, exist_ok=True)

    def scaled(self, count: int) -> int:
        return math.ceil(count * self.scale)

    def play(self, name: str, command: str) -> Run:
        """Run a `simkit` command into a folder of this name."""
        out = self.runs / name.lower()
        return self._run(f"{command} --out {out.as_posix()}", out, skip=out.exists())

    def extend(self, run: Run, matches: int) -> Run:
        command = f"resume {run.path.as_posix()} --matches {matches}"
        return self._run(command, run.path, skip=run.units_played[0] >= matches)

    def _run(self, command: str, out: Path, skip: bool) -> Run:
        words = ["simkit", *shlex.split(command)]
        self.commands.append(shlex.join(words))
        if not skip:
            print(self.commands[-1], flush=True)
            sys.argv = words  # in this process, since a new one takes seconds to start
            with contextlib.redirect_stdout(io.StringIO()):
                if status := simkit(standalone_mode=False):
                    sys.exit(status)
        run = open_run(out)
        if not run.complete:
            sys.exit(f"{out} is unfinished. Finish it with simkit resume, or leave out --reuse.")
        self.deals[out] = run.deal_count
        return run

    def save_table(self, name: str, frame: pl.DataFrame) -> None:
        rounded = frame.with_columns(pl.col(pl.Float64).round_sig_figs(7))
        (self.folder / f"{name}.csv").write_bytes(files.csv(rounded))

    def save_chart(self, name: str, figure: Figure) -> None:
        (self.folder / f"{name}.png").write_bytes(files.images(figure)["png"])

    def save_page(self, **facts: object) -> None:
        _write(self.folder / "commands.sh", "\n".join(["#!/bin/sh", "set -e", *self.commands, ""]))
        page = _render(self.name, name=self.name, deals=sum(self.deals.values()), **facts)
        _write(self.folder / "README.md", page)


def write_index(folder: Path, names: Sequence[str]) -> None:
    """List the studies, each with the title and the first paragraph of its page."""
    pages = {name: folder / name / "README.md" for name in names}
    studies = [
        (name, *page.read_text(encoding="utf-8").removeprefix("# ").split("\n\n")[:2])
        for name, page in pages.items()
        if page.exists()
    ]
    _write(folder / "README.md", _render("index", studies=studies))


def mean_of(samples: pl.Series, claims: int = 1) -> Estimate:
    """The mean of independent samples, with one of `claims` intervals that hold all at once."""
    values = samples.to_numpy()
    reach = stats.t.isf(0.025 / claims, len(values) - 1) * stats.sem(values)
    return Estimate(*(float(values.mean() + arm) for arm in (0, -reach, reach)))


def figure(row: Row, signed: bool = False) -> str:
    """`97.5% (97.2 to 97.8)`."""
    percent = row.get("unit", "").startswith("share")
    return str(
        show(Estimate.of_finite(*(row[end] for end in ESTIMATE)), percent=percent, signed=signed)
    )


def margin(row: Row) -> str:
    return figure(row, signed=True)


def one(frame: pl.DataFrame, **where: Any) -> Row:
    return frame.row(
        by_predicate=pl.all_horizontal(pl.col(k) == where[k] for k in where), named=True
    )


def grid(frame: pl.DataFrame, down: str, across: str, text: Callable[[Row], str] = figure) -> str:
    """A Markdown table with a row for each value of `down` and a column for each of `across`."""
    cells = {(row[down], row[across]): text(row) for row in frame.iter_rows(named=True)}
    rows, columns = (frame[key].unique(maintain_order=True) for key in (down, across))
    lines = [["", *columns], ["---", *["--:"] * len(columns)]]
    lines += [[row, *(cells.get((row, column), "") for column in columns)] for row in rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def tagged(frame: pl.DataFrame, **tags: object) -> pl.DataFrame:
    """The frame with constant columns in front."""
    return frame.select(*(pl.lit(value).alias(key) for key, value in tags.items()), pl.all())


def _render(template: str, **facts: object) -> str:
    pages = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "pages"),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    pages.globals.update(figure=figure, margin=margin, one=one, grid=grid, col=pl.col, GAMES=GAMES)
    pages.filters["count"] = "{:,}".format
    return pages.get_template(f"{template}.md.jinja").render(facts)


def _write(path: Path, text: str) -> None:
    path.write_text(text, encoding="utf-8", newline="\n")
