"""Put a report together, and write it."""

import base64
import os
import re
from collections.abc import Collection, Sequence
from pathlib import Path

from markupsafe import Markup, escape

from simkit.counting.measures import BOTH
from simkit.errors import InputError
from simkit.runs.store.files import inside, remove, write_whole
from simkit_analysis.charts import style
from simkit_analysis.charts.catalogue import CHARTS
from simkit_analysis.report import files
from simkit_analysis.report.findings import findings
from simkit_analysis.report.outline import common_sections
from simkit_analysis.report.provenance import provenance
from simkit_analysis.report.sections import Block, Chart, Listing, PageTable, Section
from simkit_analysis.report.templates import templates
from simkit_analysis.tables.catalogue import TABLES, Frames
from simkit_analysis.tables.caveats import caveats
from simkit_analysis.tables.numbers import Shown
from simkit_analysis.tables.subjects import Subjects
from simkit_analysis.tables.summary import caption, description, games, shortfall

PAGE = "report.html"

_INTERVAL = re.compile(r"\([+−]?[\d,.]+%? to [+−]?[\d,.]+%?\)")
_MOST_FINDINGS = 7


def write_page(
    subjects: Subjects,
    special: list[Section],
    special_names: Collection[str],
    out: str | os.PathLike[str] | None,
) -> Path:
    """The `special` sections come first. Any chart or table of theirs has one of those names."""
    folder = _default_folder(subjects) if out is None else Path(out)
    frames = Frames(subjects)
    sections = special + common_sections(frames)
    leading = [finding for section in special for finding in section.findings]
    swept = all(run.spec.kind == "sweep" for run in subjects.runs)  # its own findings say it all
    opening = leading + findings(frames)[: 0 if swept else max(_MOST_FINDINGS - len(leading), 2)]
    opening += caveats(cell for run in subjects.runs for cell in run.cells)
    contents, embedded = _attachments(sections, caption(subjects.runs))
    contents[PAGE] = _page(subjects, opening, sections, embedded).encode(errors="replace")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        _remove_old_report(folder, {*CHARTS, *TABLES, *special_names}, contents)
        for name, data in contents.items():
            write_whole(folder, name, data)
    except OSError as error:
        cause = "it is a file" if folder.is_file() else error.strerror
        raise InputError(
            f"Can't write the report to {folder}: {cause}. Name another folder with --out."
        ) from error
    return folder / PAGE


def _default_folder(subjects: Subjects) -> Path:
    first, *others = subjects.runs
    beside = "".join(f"-with-{run.path.resolve().name}" for run in others)
    return inside(first.path, f"report{beside[:60]}")


def _attachments(
    sections: Sequence[Section], about: str
) -> tuple[dict[str, bytes], dict[str, bytes]]:
    """The files by their paths, and by name each chart for the page, which has its own headings."""
    contents, embedded = {}, {}
    for block in (block for section in sections for block in section.blocks):
        if isinstance(block, PageTable):
            contents[f"tables/{block.name}.csv"] = files.csv(block.frame)
        elif isinstance(block, Chart):
            heading = style.captioned(block.figure, block.title, about)
            images = files.images(block.figure)
            contents |= {f"charts/{block.name}.{suffix}": data for suffix, data in images.items()}
            embedded[block.name] = files.without_top(images["svg"], heading)
    return contents, embedded


def _remove_old_report(folder: Path, ours: Collection[str], keep: Collection[str]) -> None:
    """Files that an earlier report wrote would pass for part of this one."""
    if not (folder / PAGE).is_file():
        return
    for pattern in ("charts/*.png", "charts/*.svg", "tables/*.csv"):
        for path in folder.glob(pattern):
            name = path.relative_to(folder).as_posix()
            if name not in keep and re.sub(r"(_\d+)+$", "", path.stem) in ours:
                remove(folder, name)


def _page(
    subjects: Subjects, opening: list[str], sections: list[Section], embedded: dict[str, bytes]
) -> str:
    environment = templates()
    environment.tests |= {
        "chart": lambda block: isinstance(block, Chart),
        "table": lambda block: isinstance(block, PageTable),
        "listing": lambda block: isinstance(block, Listing),
        "shown": lambda cell: isinstance(cell, Shown),
        "on_page": _on_page,
    }
    environment.filters |= {
        "intervals": _mark_intervals,
        "embedded": lambda chart: base64.b64encode(embedded[chart.name]).decode(),
    }
    runs = subjects.runs
    return environment.get_template("page.html").render(
        title=_title(subjects),
        runs=[
            {"name": name, "description": description(run), "shortfall": shortfall(run)}
            for name, run in zip(subjects.names, runs, strict=True)
        ],
        findings=opening,
        sections=[section for section in sections if any(map(_on_page, section.blocks))],
        unit=_unit(subjects),
        pooled=any(len(subject.members) > 1 for subject in subjects.sides + subjects.tables),
        doubled=any(owner == BOTH for side in subjects.sides for _, owner in side.members),
        about=provenance(runs, subjects.names),
    )


def _on_page(block: Block) -> bool:
    return not isinstance(block, PageTable) or bool(block.rows)


def _title(subjects: Subjects) -> str:
    titles = list(dict.fromkeys(games(run.spec) for run in subjects.runs))
    if len(subjects.runs) > 1:
        return f"{titles[0]}: runs side by side" if len(titles) == 1 else "Games side by side"
    kinds = {"run": "", "compare": ": policies compared", "sweep": ": a sweep"}
    return titles[0] + kinds[subjects.runs[0].spec.kind]


def _unit(subjects: Subjects) -> str:
    """What the intervals take as one independent observation."""
    cells = (run.cells[0] for run in subjects.runs)
    units = (
        ("a match" if cell.matches else "a deal")
        + (" played from both sides" if cell.legs == 2 else "")
        for cell in cells
    )
    return " or ".join(dict.fromkeys(units))


def _mark_intervals(text: str) -> Markup:
    return Markup(_INTERVAL.sub(r'<span class="interval">\g<0></span>', str(escape(text))))
