"""The report of any kind of run, and its single tables and charts, which go by their files' names.

Matplotlib is imported only when a chart is drawn.
"""

import os
from collections.abc import Iterator
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from simkit.errors import InputError
from simkit.inputs.values import parse_name
from simkit.runs.request.caveats import warn_of_caveats
from simkit_analysis.report.sections import Chart, PageTable, Section
from simkit_analysis.tables.catalogue import CHARTS, MOST_SUBJECTS, TABLES, Frames
from simkit_analysis.tables.sharing import shareable
from simkit_analysis.tables.subjects import RunLike, Subjects, opened

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_PAGES = {"compare": "simkit_analysis.comparing.page", "sweep": "simkit_analysis.sweeping.page"}
"""By a run's kind, the module with its own `sections`."""


def write_report(
    *runs: RunLike, out: str | os.PathLike[str] | None = None, title: str = ""
) -> Path:
    """Write the report of a run, or of several side by side, and return the page's path.

    The page stands alone. Beside it are `charts/`, as PNG and SVG, and `tables/`, as CSV.
    They go into `out`, or else into a folder within the first run's. `title` heads the page and its
    first chart, in place of any that the run was given.
    """
    from simkit_analysis.report.page import write_page

    subjects = Subjects(shareable(opened(runs)))
    special = list(_special_sections(subjects))
    return write_page(subjects, special, out, title or _kept_title(subjects))


def table(name: str, *runs: RunLike) -> pl.DataFrame:
    """A table of a run, or of several. An opened `Run` is tallied only once."""
    subjects = Subjects(runs)
    warn_of_caveats(cell for run in subjects.runs for cell in run.cells)
    if name in TABLES:
        return Frames(subjects)[name]
    blocks = (block for section in _special_sections(subjects) for block in section.blocks)
    special = {block.name: block.frame for block in blocks if isinstance(block, PageTable)}
    name = parse_name(name, [*TABLES, *special], "table")
    return special[name] if name in special else Frames(subjects)[name]


def chart(name: str, *runs: RunLike, title: str = "") -> "Figure":
    """A chart of a run, or of several, headed with its finding or with `title`."""
    from simkit_analysis.report.outline import common_chart
    from simkit_analysis.report.page import head, titled

    subjects, special = Subjects(shareable(opened(runs))), {}
    if name not in CHARTS:
        sections = titled(list(_special_sections(subjects)), _kept_title(subjects))
        blocks = (block for section in sections for block in section.blocks)
        special = {block.name: block for block in blocks if isinstance(block, Chart)}
        name = parse_name(name, [*CHARTS, *special], "chart")
    if name == next(iter(CHARTS)) and subjects.runs[0].spec.kind not in _PAGES:
        title = title or _kept_title(subjects)
    if found := special.get(name) or common_chart(name, Frames(subjects)):
        head(replace(found, finding=title or found.finding), subjects)
        return found.figure
    raise InputError(
        f"There is no chart {name!r} here: the run has nothing of that kind, "
        f"or more than {MOST_SUBJECTS} policies or settings."
    )


def _kept_title(subjects: Subjects) -> str:
    return subjects.runs[0].spec.title if len(subjects.runs) == 1 else ""


def _special_sections(subjects: Subjects) -> Iterator[Section]:
    """What comparisons and sweeps add. Beside other runs, each carries its run's name."""
    for number, (name, run) in enumerate(zip(subjects.names, subjects.runs, strict=True), 1):
        if run.spec.kind in _PAGES:
            for section in import_module(_PAGES[run.spec.kind]).sections(run):
                yield section if len(subjects.runs) == 1 else _marked(section, name, number)


def _marked(section: Section, name: str, number: int) -> Section:
    blocks = [
        block if isinstance(block, str) else replace(block, name=f"{block.name}_{number}")
        for block in section.blocks
    ]
    return Section(f"{name}: {section.title}", blocks, [f"{name}: {f}" for f in section.findings])
