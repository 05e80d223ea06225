"""Put a report together, and write it."""

import base64
import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import polars as pl
from markupsafe import Markup, escape

from simkit.counting.measures import BOTH
from simkit.errors import InputError
from simkit.runs.request.caveats import caveats
from simkit.store.files import inside
from simkit_analysis.charts import style
from simkit_analysis.document import files
from simkit_analysis.report.findings import findings
from simkit_analysis.report.folder import PAGE, write_files
from simkit_analysis.report.outline import common_sections
from simkit_analysis.report.provenance import provenance
from simkit_analysis.report.sections import Block, Chart, Choice, PageTable, Section
from simkit_analysis.report.templates import templates
from simkit_analysis.tables.catalogue import CHARTS, Frames
from simkit_analysis.tables.caveats import is_retrained, of_one_training
from simkit_analysis.tables.numbers import Shown
from simkit_analysis.tables.subjects import Subjects
from simkit_analysis.tables.summary import caption, description, games, shortfall

_INTERVAL = re.compile(r"\([+−]?[\d,.]+%? to [+−]?[\d,.]+%?\)")
_MOST_FINDINGS = 7
_MOST_UNSHOWN_BYTES = 200_000  # of a table that is not on the page, but can be saved from it
_MEDIA = {"png": "image/png", "svg": "image/svg+xml", "csv": "text/csv", "toml": "text/plain"}


def write_page(
    subjects: Subjects,
    special: list[Section],
    out: str | os.PathLike[str] | None,
    title: str,
) -> Path:
    """The `special` sections come first."""
    folder = _default_folder(subjects) if out is None else Path(out)
    frames = Frames(subjects)
    common = common_sections(frames)
    sections = titled(special + common, title)
    leading = [finding for section in special for finding in section.findings]
    swept = all(run.spec.kind == "sweep" for run in subjects.runs)  # its own findings say it all
    opening = leading + findings(frames)[: 0 if swept else max(_MOST_FINDINGS - len(leading), 2)]
    opening += caveats(cell for run in subjects.runs for cell in run.cells)
    contents, embedded = _attachments(sections, subjects)
    # Without the noise between trainings, the common figures would give a second verdict.
    shown = sections[: len(special)] if all(map(is_retrained, subjects.runs)) else sections
    page = _page(subjects, title, opening, shown, contents | embedded)
    contents[PAGE] = page.encode(errors="replace")
    try:
        write_files(folder, contents)
    except OSError as error:
        cause = "it is a file" if folder.is_file() else error.strerror
        raise InputError(
            f"Can't write the report to {folder}: {cause}. Name another folder with --out."
        ) from error
    return folder / PAGE


def titled(sections: list[Section], title: str) -> list[Section]:
    """The user's title, if any, heads the first chart."""
    charts = (block for section in sections for block in section.blocks if isinstance(block, Chart))
    first = next(charts, None)
    if not (title and first):
        return sections
    new = replace(first, finding=title)
    return [replace(s, blocks=[new if b is first else b for b in s.blocks]) for s in sections]


def head(chart: Chart, subjects: Subjects) -> float:
    """Give a chart all that it needs to stand alone. Returns the inches added at its top."""
    is_common = chart.name in CHARTS
    about = [caption(subjects.runs), of_one_training(subjects.runs) if is_common else ""]
    details = chart.details(" ".join(filter(None, about)))
    if "95%" not in details:
        details += " Any ranges, whiskers and bands are 95% intervals."
    return style.captioned(chart.figure, chart.heading, details)


def _default_folder(subjects: Subjects) -> Path:
    first, *others = subjects.runs
    beside = "".join(f"-with-{run.path.resolve().name}" for run in others)
    return inside(first.path, f"report{beside[:60]}")


def _attachments(
    sections: Sequence[Section], subjects: Subjects
) -> tuple[dict[str, bytes], dict[str, bytes]]:
    """The files by their paths, and by name each chart for the page, which has its own headings."""
    contents, embedded = {}, {}
    for block in (block for section in sections for block in section.blocks):
        if isinstance(block, PageTable):
            contents[f"tables/{block.name}.csv"] = files.csv(block.frame)
        elif isinstance(block, Chart):
            heading = head(block, subjects)
            images = files.images(block.figure)
            contents |= {f"charts/{block.name}.{suffix}": data for suffix, data in images.items()}
            embedded[f"{block.name}.svg"] = files.without_top(images["svg"], heading)
            if style.narrowed(block.figure, heading):
                narrow = files.image(block.figure, "svg")
                embedded[f"{block.name}.narrow.svg"] = files.without_top(narrow, heading)
    return contents, embedded


def _page(
    subjects: Subjects,
    title: str,
    opening: list[str],
    sections: list[Section],
    attached: dict[str, bytes],
) -> str:
    environment = templates()
    environment.tests |= {
        "chart": lambda block: isinstance(block, Chart),
        "table": lambda block: isinstance(block, PageTable),
        "choice": lambda block: isinstance(block, Choice),
        "shown": lambda cell: isinstance(cell, Shown),
        "on_page": _on_page,
    }
    environment.filters |= {
        "intervals": _mark_intervals,
        "data_url": _data_url,
    }
    runs, about = subjects.runs, provenance(subjects.runs, subjects.names)
    options = pl.DataFrame(
        [(name, *values, meaning) for name, values, meaning in about.options],
        [
            "option",
            *(f"value in {name}" if len(runs) > 1 else "value" for name in subjects.names),
            "meaning",
        ],
        orient="row",
    )
    return environment.get_template("page.html").render(
        title=title or _title(subjects),
        attached=attached,
        options_csv=files.csv(options),
        most_unshown_bytes=_MOST_UNSHOWN_BYTES,
        one_training=of_one_training(runs),
        only_retrained=all(map(is_retrained, runs)),
        runs=[
            {"name": name, "description": description(run), "shortfall": shortfall(run)}
            for name, run in zip(subjects.names, runs, strict=True)
        ],
        findings=opening,
        sections=[section for section in sections if any(map(_on_page, section.blocks))],
        unit=_unit(subjects),
        pooled=any(len(subject.members) > 1 for subject in subjects.sides + subjects.tables),
        doubled=any(owner == BOTH for side in subjects.sides for _, owner in side.members),
        about=about,
    )


def _data_url(data: bytes | str, suffix: str) -> str:
    data = data.encode() if isinstance(data, str) else data
    return f"data:{_MEDIA[suffix]};base64,{base64.b64encode(data).decode()}"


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
