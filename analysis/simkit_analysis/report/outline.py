"""The sections that every report has, and how a tidy table is laid out on the page."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import polars as pl

from simkit.counting.measures import HAND_DEALS
from simkit_analysis.charts.catalogue import CHARTS, MOST_SUBJECTS, draw
from simkit_analysis.report.headlines import headline
from simkit_analysis.report.sections import Chart, PageTable, Section
from simkit_analysis.tables.catalogue import TABLES, Frames
from simkit_analysis.tables.figures import shown
from simkit_analysis.tables.numbers import Shown

_MOST_COLUMNS = 4


class Item(NamedTuple):
    kind: str
    """`chart`, `table`, `folded` for a table that must be opened, or `file` for a CSV alone."""
    name: str
    note: str = ""


_OUTLINE = {
    "Bonuses": [
        Item("chart", "score_parts", "Before rounding, the parts add up exactly."),
        Item("folded", "score_parts"),
        Item("folded", "score_shares"),
        Item("table", "bonuses"),
        Item("folded", "red_threes", "Red threes that are not covered count against their side."),
    ],
    "Melds": [
        Item(
            "table",
            "melds",
            "Melds are counted at the end of the deal. A started meld is finished if it ends up "
            "in a canasta.",
        ),
        Item("chart", "group_shapes", "A blank was never seen. The CSV table has the intervals."),
        Item("chart", "run_spans"),
        Item("chart", "wild_melds", "Only a wild meld of full length earns its bonus."),
        Item("file", "group_shapes"),
        *(Item("folded", name) for name in ("meld_lengths", "group_ranks", "group_wilds")),
        *(Item("folded", name) for name in ("run_suits", "run_spans", "wild_melds")),
    ],
    "Closure": [
        Item("chart", "endings"),
        Item("table", "closure"),
        Item("chart", "closure_curve"),
        Item("file", "closure_curve"),
        Item("folded", "deal_lengths"),
        Item("folded", "going_out", "Shares of all deals. The first turn passes round the table."),
    ],
    "Openings": [
        Item("chart", "opening_curve"),
        Item("file", "opening_curve"),
        Item("table", "openings", "Turns are counted from 1, over all players."),
        Item("folded", "opening_minimums"),
    ],
    "The pile": [
        Item("table", "captures"),
        Item("chart", "capture_sizes"),
        Item("file", "capture_sizes"),
    ],
    "Scores": [
        Item("chart", "score_spread"),
        Item("file", "score_bands"),
        Item("table", "scores"),
        Item("table", "first_player"),
    ],
    "What a starting hand is worth": [
        Item(
            "chart",
            "starting_hands",
            "Partners' hands are taken together, before red threes are replaced. A hand with more "
            "of one thing has less of another, so no one panel shows a cause. The figures rest on "
            f"at most the first {HAND_DEALS:,} deals or pairs, or a tenth as many matches.",
        ),
        Item("folded", "starting_hands"),
    ],
    "Matches": [
        Item("table", "match_wins"),
        Item("table", "matches"),
        Item("chart", "match_lengths"),
        Item("file", "match_lengths"),
        Item("chart", "leads", "The last point holds all leads of half the target or more."),
        Item("folded", "leads", "Counted once for each deal that begins with such a lead."),
    ],
}


def common_sections(frames: Frames) -> list[Section]:
    sections = (
        Section(title, [block for item in items for block in _blocks(item, frames)])
        for title, items in _OUTLINE.items()
    )
    return [section for section in sections if section.blocks]


def common_chart(name: str, frames: Frames) -> Chart | None:
    items = (i for items in _OUTLINE.values() for i in items if (i.kind, i.name) == ("chart", name))
    charts = (block for item in items for block in _blocks(item, frames))
    return next((chart for chart in charts if isinstance(chart, Chart)), None)


def _blocks(item: Item, frames: Frames) -> Iterator[Chart | PageTable]:
    if item.kind == "chart":
        if figure := draw(item.name, frames):
            yield Chart(
                item.name, CHARTS[item.name].title, figure, item.note, headline(item.name, frames)
            )
        return
    if frames[item.name].is_empty():
        return
    table = PageTable(item.name, TABLES[item.name].title, frames[item.name], note=item.note)
    # One policy against itself is shown side by side only where the sides are the point.
    by_side = item.name == "match_wins" and len(frames.subjects.runs) == 1
    frame = frames[item.name] if by_side else frames.pooled(item.name)
    if by_side and frame["side"].n_unique() == 3:
        frame = frame.filter(pl.col("side") != "both")
    subjects = frame["subject"].n_unique()
    if item.kind == "file" or not 1 <= subjects <= MOST_SUBJECTS:
        yield table
        return
    header, rows = _grid(frame)
    folded = item.kind == "folded" or subjects > _MOST_COLUMNS
    yield replace(table, header=header, rows=rows, folded=folded)


def _grid(frame: pl.DataFrame) -> tuple[list[str], list[list[str | Shown]]]:
    """Figures down and subjects across, or the other way if that is narrower."""
    if frame["subject"].n_unique() == 1 and frame["figure"].str.contains(": ").all():
        halves = pl.col("figure").str.split(": ").list  # labels in two halves make a grid
        frame = frame.with_columns(figure=halves.first(), subject=halves.last())
    cells = {(row["figure"], row["subject"]): shown(row) for row in frame.iter_rows(named=True)}
    subjects = frame["subject"].unique(maintain_order=True).to_list()
    figures = _merged(frame.group_by("subject", maintain_order=True).agg("figure")["figure"])
    absent = Shown("–")
    if len(subjects) > max(len(figures), _MOST_COLUMNS):
        rows: list[list[str | Shown]] = [
            [subject, *(cells.get((figure, subject), absent) for figure in figures)]
            for subject in subjects
        ]
        return ["", *figures], rows
    rows = [
        [figure, *(cells.get((figure, subject), absent) for subject in subjects)]
        for figure in figures
    ]
    return ["", *(subjects if len(subjects) > 1 else [""])], rows


def _merged(lists: pl.Series) -> list[str]:
    """The labels of all the lists, each new one placed after its forerunner."""
    merged: list[str] = []
    for labels in lists:
        place = 0
        for label in labels:
            if label not in merged:
                merged.insert(place, label)
            place = merged.index(label) + 1
    return merged
