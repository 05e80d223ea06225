"""What every run's page has: its findings, its common sections, and how to play it again."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import polars as pl

from simkit.inputs.messages import listed
from simkit.inputs.shells import stored_command_line
from simkit.policies.policy import ROLES, Part
from simkit.rules.rule_sheet import option_rows, readings
from simkit.runs.reading.folder import Run
from simkit_analysis.document.blocks import Block, Chart, DataTable, Section, SmallPrint, Verbatim
from simkit_analysis.document.leads import Lead
from simkit_analysis.stats import intervals
from simkit_analysis.stats.intervals import Estimate
from simkit_analysis.stats.patterns import pattern_of
from simkit_analysis.tables.catalogue import CHAPTERS, CHARTS, MOST_SUBJECTS, Frames
from simkit_analysis.tables.figures import estimate_of, shown
from simkit_analysis.tables.numbers import Shown, show
from simkit_analysis.tables.subjects import policy_names
from simkit_analysis.tables.summary import in_game, of_one_training
from simkit_analysis.tables.topics import Headline, Topic

Row = dict[str, Any]

_CONTRASTS = (
    ("scores", "score", "A side’s mean score for a deal"),
    ("closure", "ended_out", "The share of deals that end by going out"),
    ("closure", "turns", "The mean number of turns in a deal"),
    ("captures", "captures", "The number of captures a deal"),
    ("matches", "match_length", "The mean number of deals in a match"),
)

_MOST_COLUMNS = 4


def findings(frames: Frames) -> list[str]:
    subjects = frames.subjects
    if len(subjects.tables) > 1:
        return [line for contrast in _CONTRASTS for line in _contrast(frames, *contrast)]
    lines = [
        *_margin(frames),
        *(_score(frames) if len(subjects.sides) == 1 else _contrast(frames, *_CONTRASTS[0])),
        *_closure(frames),
        *(_play(frames) if len(subjects.sides) == 1 else _contrast(frames, *_CONTRASTS[3])),
        *_first_player(frames),
        *_matches(frames),
    ]
    if subjects.tables[0].moments("units")[0].units == 1:
        lines.append("That is too little play for an average to have an interval.")
    return lines


def _rows(frames: Frames, table: str) -> dict[str, Row]:
    return {row["name"]: row for row in frames.pooled(table).iter_rows(named=True)}


def _say(figure: Row | Estimate, noun: str = "", signed: bool = False) -> str:
    """A figure within a sentence: `45.9 turns (44.6 to 47.3)`."""
    text = show(figure, signed=signed) if isinstance(figure, Estimate) else shown(figure)
    if text.value == "1":
        noun = noun.removesuffix("s")
    interval = f"({text.interval})" if " to " in text.interval else ""
    return " ".join(word for word in (text.value, noun, interval) if word)


def _contrast(frames: Frames, table: str, name: str, what: str) -> Iterator[str]:
    rows = frames.pooled(table).filter(name=name).drop_nulls("value")
    each = [f"{_say(row)} for {row['subject']}" for row in rows.to_dicts()]
    if len(rows) <= 3:
        yield from [f"{what} is {listed(each, 'and')}."] if each else []
    elif apart := pattern_of([*map(estimate_of, rows.to_dicts())]).apart:
        yield f"{what} differs: it is {each[apart[0]]}, and {each[apart[1]]}."
    else:
        yield f"{what} is {each[0]}, and no two of the {len(each)} clearly differ."


def _margin(frames: Frames) -> Iterator[str]:
    sides = frames.subjects.sides
    if len(sides) != 2 or sides[0].cell.legs == 2:  # a comparison gives its own verdict
        return
    margin = intervals.mean(sides[0].tallies.margin("score", sides[0].members[0][0]))
    yield Lead(sides[0].label, sides[1].label, margin).verdict
    yield from _contrast(frames, "match_wins", "wins", "The share of matches won")


def _score(frames: Frames) -> Iterator[str]:
    line = f"A side scores {_say(_rows(frames, 'scores')['score'], 'points')} a deal on average."
    parts = frames.pooled("score_parts").filter(pl.col("name") != "score", pl.col("value") > 0)
    if (largest := pattern_of([*map(estimate_of, parts.to_dicts())]).highest) is not None:
        row = parts.row(largest, named=True)
        line += f" The largest part is {row['figure'].lower()} at {_say(row)}."
    yield line


def _play(frames: Frames) -> Iterator[str]:
    bonuses, captures = _rows(frames, "bonuses"), _rows(frames, "captures")
    nouns = {"clean": "clean canastas", "dirty": "dirty canastas", "sambas": "sambas"}
    made = [(bonuses[name], noun) for name, noun in nouns.items() if name in bonuses]
    if any(row["count"] for row, _ in made):
        yield f"In a deal, a side makes {listed((_say(*each) for each in made), 'and')}."
    else:
        yield "No canasta was made."
    if captures["captures"]["count"]:
        piles, cards = _say(captures["captures"], "piles"), _say(captures["size"], "cards")
        yield f"A side captures {piles} a deal, of {cards} on average."
    else:
        yield "The pile was never captured."


def _closure(frames: Frames) -> Iterator[str]:
    rows = _rows(frames, "closure")
    line = f"A player goes out in {_say(rows['ended_out'])} of deals"
    if "ended_stalled" in rows and rows["ended_stalled"]["count"]:
        line += f", and {_say(rows['ended_stalled'])} stall"
    yield f"{line}. A deal lasts {_say(rows['turns'], 'turns')}."


def _first_player(frames: Frames) -> Iterator[str]:
    margin = estimate_of(_rows(frames, "first_player")["first_margin"])
    if margin.low > 0:
        yield f"The side that moves first ends {_say(margin, 'points')} a deal ahead."
    elif margin.high < 0:
        behind = _say(margin.times(-1), "points")
        yield f"The side that moves first ends {behind} a deal behind."
    elif margin.high - margin.low < float("inf"):
        lead = _say(margin, "points", signed=True)
        yield f"Moving first shows no clear advantage: its margin is {lead} a deal."


def _matches(frames: Frames) -> Iterator[str]:
    rows = _rows(frames, "matches")
    if not rows:
        return
    line = f"A match lasts {_say(rows['match_length'], 'deals')}"
    if rows["unfinished"]["count"]:
        line += f", and {_say(rows['unfinished'])} are broken off unfinished"
    yield f"{line}."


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


def provenance(runs: Sequence[Run], names: Sequence[str]) -> Section:
    values = [f"value in {name}" for name in names] if len(runs) > 1 else ["value"]
    header, options = ["option", *values, "meaning"], _options(runs)
    key = "* differs from the game’s preset. † is a reading."
    frame = pl.DataFrame(options, header, orient="row")
    policies = [
        (
            f"{name}, which is {policy.stands_for}" if policy.stands_for else name,
            *map(_part, policy.parts.values()),
        )
        for name, policy in policy_names([cell for run in runs for cell in run.cells])
    ]
    versions = sorted({f"{k} {v}" for run in runs for k, v in run.manifest.versions.items()})
    unclear = "† Readings, where the game’s sources are silent or unclear"
    blocks: list[Block] = [
        DataTable("The options in force", header, options, key, "rules", frame, folded=True),
        Section(unclear, _readings(runs, names), folded=True),
        DataTable("The policies’ parts", ["policy", *ROLES], policies, folded=True),
        *(Verbatim(stored_command_line(r.manifest.command)) for r in runs if r.manifest.command),
        SmallPrint(
            "The same seed, rules and policies give the same deals. Played with "
            f"{', '.join(versions)}. Beside this page, charts/ has each chart as PNG and SVG, and "
            "tables/ has each table as CSV, side by side and with every count."
        ),
    ]
    return Section("Rules, policies and command", blocks)


def _options(runs: Sequence[Run]) -> list[tuple[str, ...]]:
    def values(texts: list[str]) -> str:
        distinct = list(dict.fromkeys(texts))
        return " / ".join(distinct) if len(distinct) <= 4 else f"{distinct[0]} … {distinct[-1]}"

    rule_sets = [list(dict.fromkeys(cell.rules for cell in run.cells)) for run in runs]
    sheets = [[option_rows(rules) for rules in sets] for sets in rule_sets]
    players = [values([str(rules.players) for rules in sets]) for sets in rule_sets]
    return [("players", *players, "Players at the table.")] + [
        (row.name, *(values([sheet[place].marked for sheet in run]) for run in sheets), row.meaning)
        for place, row in enumerate(sheets[0][0])
    ]


def _readings(runs: Sequence[Run], names: Sequence[str]) -> list[str]:
    """Each reading once, with the runs or the settings that it holds in, if not in all."""
    holders: dict[str, dict[str, None]] = {}
    for run, name in zip(runs, names, strict=True):
        by_rules = {rules: readings(rules) for rules in {cell.rules for cell in run.cells}}
        each = [by_rules[cell.rules] for cell in run.cells]
        for sentence in dict.fromkeys(sentence for own in each for sentence in own):
            cells = [cell for cell, own in enumerate(each) if sentence in own]
            if len(cells) < len(each):
                labels = [run.spec.labels[cell] for cell in cells]
                where = listed(labels, "and") if len(labels) <= 3 else f"{len(labels)} settings"
                sentence = f"Only at {where}: {sentence}"
            holders.setdefault(sentence, {})[name] = None
    return [
        sentence if len(where) == len(runs) else f"{sentence} ({', '.join(where)})"
        for sentence, where in holders.items()
    ]


def _part(part: Part) -> str:
    settings = ", ".join(
        f"{name} = {value:.4g}" if isinstance(value, float) else f"{name} = {str(value).lower()}"
        for name, value in part.parameters.items()
    )
    if part.network:
        settings = ", ".join(filter(None, [f"network {part.network.digest[:16]}", settings]))
    return f"{part.name} ({settings})" if settings else part.name
