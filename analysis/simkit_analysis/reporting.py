"""The report of any kind of run, and its single tables and charts, which go by their files' names.

Matplotlib is imported only when a chart is drawn.
"""

import logging
import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeGuard

import polars as pl

from simkit.counting.measures import BOTH
from simkit.errors import InputError
from simkit.inputs.values import parse_name
from simkit.runs.reading.folder import Run
from simkit.runs.request.caveats import caveats, warn_of_caveats
from simkit.store.files import inside
from simkit_analysis.document.blocks import (
    Block,
    Chart,
    DataTable,
    Document,
    Section,
    SmallPrint,
    changed,
    for_page,
    leaves,
)
from simkit_analysis.document.helpers import chart_helpers
from simkit_analysis.document.result import Result
from simkit_analysis.report.summary import RunSummary
from simkit_analysis.tables.catalogue import CHARTS, MOST_SUBJECTS, TABLES, Frames
from simkit_analysis.tables.names import shareable
from simkit_analysis.tables.subjects import RunLike, Subjects, opened
from simkit_analysis.tables.summary import caption, description, games, is_retrained, shortfall

if TYPE_CHECKING:
    from matplotlib.figure import Figure

OutPath = str | os.PathLike[str] | None

_MOST_FINDINGS = 7


@dataclass(frozen=True)
class Report(Result):
    """The result of `report_on`."""

    page: Path
    runs: Sequence[Run]

    def _fields(self) -> dict[str, Any]:
        return {
            "page": self.page,
            "charts": self.page.parent / "charts",
            "tables": self.page.parent / "tables",
            "deals": sum(run.deal_count for run in self.runs),
            "complete": all(run.complete for run in self.runs),
        }

    def document(self) -> Document:
        return Document("A report", closing=f"Report: {self.page}")


def open_result(run: RunLike) -> Result:
    """The result that a folder holds: a `RunSummary`, a `Comparison` or a `Sweep`."""
    [run] = opened([run])
    if run.spec.kind == "run":
        return RunSummary(run)
    from simkit_analysis.comparing.comparison import Comparison
    from simkit_analysis.sweeping.result import Sweep

    return Comparison(run) if run.spec.kind == "compare" else Sweep(run)


def write_report(
    *runs: RunLike, out: OutPath = None, title: str = "", threads: int | None = None
) -> Path:
    """Write the report of a run, or of several side by side, and return the page's path.

    The page stands alone. Beside it are `charts/`, as PNG and SVG, and `tables/`, as CSV.
    They go into `out`, or else into a folder within the first run's. `title` heads the page and its
    first chart, in place of any that the run was given. `threads` limits the cores that are used.
    """
    return report_on(*runs, out=out, title=title, threads=threads).page


def report_on(
    *runs: RunLike, out: OutPath = None, title: str = "", threads: int | None = None
) -> Report:
    """Write a report as `write_report` does, and return what `simkit report` prints."""
    first, *others = given = opened(runs)
    with chart_helpers(threads):
        from simkit_analysis.document.page import PAGE, page_files
        from simkit_analysis.report.folder import write_files

        contents = page_files(*_document(Subjects(shareable(given)), title))
    beside = "".join(f"-with-{run.path.resolve().name}" for run in others)
    folder = inside(first.path, f"report{beside[:60]}") if out is None else Path(out)
    try:
        write_files(folder, contents)
    except OSError as error:
        cause = "it is a file" if folder.is_file() else error.strerror
        raise InputError(
            f"Can't write the report to {folder}: {cause}. Name another folder with --out."
        ) from error
    for run in given:
        if not run.complete:
            logging.getLogger("simkit").warning("%s: %s", run.path, shortfall(run))
    return Report(folder / PAGE, given)


def table(name: str, *runs: RunLike) -> pl.DataFrame:
    """A table of a run, or of several. An opened `Run` is tallied only once."""
    subjects = Subjects(runs)
    warn_of_caveats(cell for run in subjects.runs for cell in run.cells)
    blocks = () if name in TABLES else leaves(_special(subjects).blocks)
    own = {b.name: b.frame for b in blocks if isinstance(b, DataTable) and b.frame is not None}
    name = parse_name(name, [*TABLES, *own], "table")
    return own[name] if name in own else Frames(subjects)[name]


def chart(name: str, *runs: RunLike, title: str = "") -> "Figure":
    """A chart of a run, or of several, headed with its finding or with `title`."""
    from simkit_analysis.document.images import headed
    from simkit_analysis.report.contents import common_chart

    subjects = Subjects(shareable(opened(runs)))
    blocks = () if name in CHARTS else leaves(_special(subjects).blocks)
    own = {block.name: block for block in blocks if isinstance(block, Chart)}
    name = parse_name(name, [*CHARTS, *own], "chart")
    if name == next(iter(CHARTS if subjects.runs[0].spec.kind == "run" else own), None):
        title = title or _kept_title(subjects)
    if found := own.get(name) or common_chart(name, Frames(subjects)):
        return headed(replace(found, finding=title or found.finding), caption(subjects.runs))[0]
    raise InputError(
        f"There is no chart {name!r} here: the run has nothing of that kind, "
        f"or more than {MOST_SUBJECTS} policies or settings."
    )


def _document(subjects: Subjects, title: str) -> tuple[Document, Sequence[Block]]:
    """The report, and the blocks of which it has only the files."""
    from simkit_analysis.report.contents import common_sections, findings, provenance

    runs, frames, special = subjects.runs, Frames(subjects), _special(subjects)
    common, said = common_sections(frames), [*special.findings]
    method, unshown = SmallPrint(_method(subjects)), []
    if any(run.spec.kind == "run" for run in runs):
        said += findings(frames)[: max(_MOST_FINDINGS - len(said), 2)]
        blocks = [method, *special.blocks, *common]
    elif all(map(is_retrained, runs)):  # without the noise between trainings, a second verdict
        blocks, unshown = [*special.blocks, method], common
    else:
        folded = [replace(section, folded=True) for section in common]
        blocks = [*special.blocks, Section("How the deals went", [method, *folded])]
    if title := title or _kept_title(subjects):
        first = next((block for block in leaves(blocks) if isinstance(block, Chart)), None)
        blocks = changed(
            blocks,
            lambda b: replace(b, finding=title) if first and _is_chart(b, first.name) else b,
        )
    names = [f"{name}: " if len(runs) > 1 else "" for name in subjects.names]
    notes = [
        f"{name}{shortfall(run)} “simkit resume” finishes it."
        for name, run in zip(names, runs, strict=True)
        if not run.complete
    ]
    notes += dict.fromkeys([*special.notes, *caveats(cell for run in runs for cell in run.cells)])
    document = Document(
        title or special.title,
        [name + description(run) for name, run in zip(names, runs, strict=True)],
        said,
        [*blocks, provenance(runs, subjects.names)],
        notes=notes,
        caption=caption(runs),
    )
    return document, unshown


def _is_chart(block: Block, name: str) -> TypeGuard[Chart]:
    return isinstance(block, Chart) and block.name == name


def _kept_title(subjects: Subjects) -> str:
    return subjects.runs[0].spec.title if len(subjects.runs) == 1 else ""


def _special(subjects: Subjects) -> Document:
    """What comparisons and sweeps add. Beside other runs, each carries its run's name."""
    runs, titles = subjects.runs, {games(run.spec) for run in subjects.runs}
    own = {n: open_result(run).document() for n, run in enumerate(runs) if run.spec.kind != "run"}
    if len(runs) == 1:
        return replace(own[0], blocks=for_page(own[0].blocks)) if own else Document(titles.pop())

    def numbered(block: Block, number: int) -> Block:
        if isinstance(block, Chart | DataTable):
            return replace(block, name=f"{block.name}_{number}")
        return block

    names = subjects.names
    return Document(
        f"{titles.pop()}: runs side by side" if len(titles) == 1 else "Games side by side",
        findings=[f"{names[n]}: {finding}" for n in own for finding in own[n].findings],
        blocks=[
            replace(block, title=f"{names[n]}: {block.title}")
            for n in own
            for block in changed(for_page(own[n].blocks), partial(numbered, number=n + 1))
            if isinstance(block, Section | DataTable)
        ],
        notes=[note for document in own.values() for note in document.notes],
    )


def _method(subjects: Subjects) -> str:
    """How to read the figures that every report has."""
    units = dict.fromkeys(
        ("a match" if cell.matches else "a deal") + " played from both sides" * (cell.legs == 2)
        for cell in (run.cells[0] for run in subjects.runs)
    )
    said = {
        "These figures describe how these policies play, not the game as such: other players "
        "would give other figures. Ranges, whiskers and bands are 95% intervals, with "
        f"{' or '.join(units)} as one observation.": True,
        "A report’s usual charts and tables describe just one training of each setting, without "
        "the noise between trainings. A retrained sweep alone has them only in the files beside "
        "this page.": any(map(is_retrained, subjects.runs)),
        "Where a policy plays itself, a side’s figures average both sides, so their counts hold "
        "each deal twice.": any(at[1] == BOTH for side in subjects.sides for at in side.members),
        "From “Bonuses” on, a policy’s figures cover all the deals that it played in. Its "
        "pairings had the same cards, so those intervals err on the wide side.": any(
            len(subject.members) > 1 for subject in subjects.sides + subjects.tables
        ),
    }
    return " ".join(sentence for sentence, holds in said.items() if holds)
