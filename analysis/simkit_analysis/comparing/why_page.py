"""The sections of a comparison's page that say in which situations a margin is won."""

import re
from collections.abc import Iterator

import polars as pl

from simkit.notation.positions.position_file import parse_position
from simkit_analysis.comparing import why_wording
from simkit_analysis.comparing.charts import bars_chart
from simkit_analysis.comparing.comparison import Comparison
from simkit_analysis.report.position import drawn_position
from simkit_analysis.report.sections import Block, Chart, Choice, PageTable, Section

MOST_PAIRINGS = 12  # with charts. The table has all
MOST_HEADLINES = 3  # at the top of the page


def why_sections(comparison: Comparison, full: Comparison) -> Iterator[Section]:
    """`full` has the policies' full names, for the files."""
    pairings = comparison.pairs["a", "b", "cell"].rows() if comparison.why_verdicts else []
    for (a, b, cell), (full_a, full_b), headline in zip(
        pairings[:MOST_PAIRINGS], full.pairs["a", "b"].rows(), comparison.why_verdicts, strict=False
    ):
        suffix = f"_{cell + 1}" if len(pairings) > 1 else ""
        blocks: list[Block] = [
            headline,
            *_examples(comparison.why_examples.filter(a=a, b=b), suffix),
        ]
        if len(comparison.why.filter(a=a, b=b)):
            blocks.append(why_wording.METHOD.format(a=a, b=b))
        for by, rows, shown in why_wording.text_tables(comparison.why.filter(a=a, b=b)):
            figure = bars_chart([str(row[0]) for row in shown.rows], rows, a)
            name, note = f"why_{by}{suffix}", f"{shown.note} The rows add up to the margin.".strip()
            blocks.append(Chart(name, shown.title, figure, note, why_wording.finding(rows)))
            title, frame = "How often they differ there", full.why.filter(a=full_a, b=full_b, by=by)
            blocks.append(PageTable(name, title, frame, shown.header, shown.rows, folded=True))
        if cell == 0:
            blocks.append(PageTable("why", "Every pairing and split", full.why))
        title = "In which situations" + (f": {a} against {b}" if len(pairings) > 1 else "")
        yield Section(title, blocks, [headline] if cell < MOST_HEADLINES else [])


def _examples(examples: pl.DataFrame, suffix: str) -> Iterator[Block]:
    if examples.is_empty():
        return
    a, b, where = examples["a", "b", "where"].row(0)
    if examples["points"].has_nulls():
        yield (
            f"These are the first positions in which the two differ {where}. The release that "
            'played them did not look for the costliest, but "simkit resume" on the folder does.'
        )
    else:
        yield (
            f"These are the costliest turns {where}. Each cost is for the cards as they lay, so it "
            'holds much luck. Save a position, and "simkit advise" weighs its turns without that.'
        )
    for number, row in enumerate(examples.to_dicts(), 1):
        title = f"Position {number}"
        if row["points"] is not None:
            title += (
                f": the turn of {b if row['points'] > 0 else a} cost {abs(row['points']):,} points"
            )
        turns, text = [(a, row["a_plays"]), (b, row["b_plays"])], row["position"]
        drawn = drawn_position(parse_position(text))
        for place, (_, turn) in enumerate(turns):
            drawn.hand.fans[0].mark(re.findall(r"discard (\w+)$", turn), f"mark-{place}")
        yield Choice(f"position{suffix}_{number}", title, drawn, turns, text)
