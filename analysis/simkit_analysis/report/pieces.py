"""Single tables and charts of a report, for notebooks. They go by the names of their files."""

from typing import TYPE_CHECKING

import polars as pl

from simkit.errors import InputError
from simkit.inputs.values import parse_name
from simkit_analysis.tables.catalogue import TABLES, Frames
from simkit_analysis.tables.subjects import RunLike, Subjects
from simkit_analysis.tables.summary import caption

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def table(name: str, *runs: RunLike) -> pl.DataFrame:
    """A table of a run, or of several. An opened `Run` is tallied only once."""
    subjects = Subjects(runs)
    if name in TABLES:
        return Frames(subjects)[name]
    from simkit_analysis.report.outline import special_sections
    from simkit_analysis.report.sections import Table

    blocks = (block for section in special_sections(subjects) for block in section.blocks)
    special = {block.name: block.frame for block in blocks if isinstance(block, Table)}
    name = parse_name(name, [*TABLES, *special], "table")
    return special[name] if name in special else Frames(subjects)[name]


def chart(name: str, *runs: RunLike) -> "Figure":
    """A chart of a run, or of several."""
    from simkit_analysis.charts.catalogue import CHARTS, MOST_SUBJECTS, draw
    from simkit_analysis.charts.style import captioned
    from simkit_analysis.report.outline import special_sections
    from simkit_analysis.report.sections import Chart

    subjects = Subjects(runs)
    if name not in CHARTS:
        blocks = (block for section in special_sections(subjects) for block in section.blocks)
        special = {block.name: block for block in blocks if isinstance(block, Chart)}
        name = parse_name(name, [*CHARTS, *special], "chart")
        if name in special:
            captioned(special[name].figure, special[name].title, caption(subjects.runs))
            return special[name].figure
    if figure := draw(name, Frames(subjects)):
        captioned(figure, CHARTS[name].title, caption(subjects.runs))
        return figure
    raise InputError(
        f"There is no chart {name!r} here: the run has nothing of that kind, "
        f"or more than {MOST_SUBJECTS} policies or settings."
    )
