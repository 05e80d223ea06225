"""The sections that every report has, and how a tidy table is laid out on the page."""

from dataclasses import replace
from functools import partial

import polars as pl

from simkit_analysis.document.blocks import Chart, DataTable, Section
from simkit_analysis.stats.patterns import pattern_of
from simkit_analysis.tables.catalogue import CHAPTERS, CHARTS, MOST_SUBJECTS, Frames
from simkit_analysis.tables.figures import estimate_of, shown
from simkit_analysis.tables.numbers import Shown
from simkit_analysis.tables.summary import in_game, of_one_training
from simkit_analysis.tables.topics import Headline, Topic

_MOST_COLUMNS = 4


def common_sections(frames: Frames) -> list[Section]:
    sections = (
        Section(chapter.title, [b for topic in chapter.topics for b in _blocks(topic, frames) if b])
        for chapter in CHAPTERS
    )
    return [section for section in sections if section.blocks]


def _blocks(topic: Topic, frames: Frames) -> tuple[Chart | None, DataTable | None]:
    chart = common_chart(topic.plot.name or topic.name, frames) if topic.plot else None
    return chart, _table(topic, frames)


def common_chart(name: str, frames: Frames) -> Chart | None:
    """A chart, unless it would show nothing or too many subjects to read."""
    table, plot = CHARTS[name]
    if not 1 <= frames.pooled(table)["subject"].n_unique() <= MOST_SUBJECTS:
        return None
    rows = pl.concat(map(frames.pooled, filter(None, (table, plot.also))), how="diagonal")
    subjects = pl.Enum([*dict.fromkeys(subject.label for subject in frames.subjects_of(table))])
    draw = partial(plot.draw, rows.cast({"subject": subjects}))
    note = f"{plot.note} {of_one_training(frames.subjects.runs)}".strip()
    return Chart(name, plot.title, draw, note, headline(name, frames))


def headline(chart: str, frames: Frames) -> str:
    """What a chart clearly shows, in a line that can head it, or else nothing."""
    (table, plot), runs = CHARTS[chart], frames.subjects.runs
    says = plot.headline
    if says is None or of_one_training(runs):
        return ""
    if isinstance(says, Headline):
        rows = frames.pooled(says.table).filter(name=says.figure)
        found = rows.drop_nulls("value").to_dicts()
        if len(found) != 1:
            if not (apart := pattern_of([*map(estimate_of, found)]).apart):
                return ""
            less, more = (found[at] for at in apart)
            higher = f"{says.words.format(shown(more))} for {more['subject']}"
            return f"{higher}, and {shown(less)} for {less['subject']}"
        label, line = found[0]["subject"], says.words.format(shown(found[0])) + in_game(runs)
    else:
        rows = frames.pooled(table)
        label = rows["subject"][0]
        subject = next(each for each in frames.subjects_of(table) if each.label == label)
        line = says(rows.filter(subject=label), subject)
    return f"{line}, for {label}" if line and rows["subject"].n_unique() > 1 else line


def _table(topic: Topic, frames: Frames) -> DataTable | None:
    if frames[topic.name].is_empty():
        return None
    table = DataTable(topic.title, note=topic.note, name=topic.name, frame=frames[topic.name])
    # One policy against itself is shown side by side only where the sides are the point.
    by_side = topic.name == "match_wins" and len(frames.subjects.runs) == 1
    frame = frames[topic.name] if by_side else frames.pooled(topic.name)
    if by_side and frame["side"].n_unique() == 3:
        frame = frame.filter(pl.col("side") != "both")
    subjects = frame["subject"].n_unique()
    if topic.place == "file" or not 1 <= subjects <= MOST_SUBJECTS:
        return table
    header, rows = _grid(frame)
    folded = topic.place == "folded" or subjects > _MOST_COLUMNS
    return replace(table, header=header, rows=rows, folded=folded)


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
