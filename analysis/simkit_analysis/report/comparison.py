"""A comparison's sections of the page."""

import polars as pl

from simkit.runs.folder import Run
from simkit_analysis.charts import comparison as charts
from simkit_analysis.experiments import comparison_text as text
from simkit_analysis.experiments.comparison import Comparison
from simkit_analysis.report import why
from simkit_analysis.report.sections import Chart, Section, Table

NAMES = (
    "pairs",
    "ranking",
    "payoffs",
    "margin_parts",
    "ranking_parts",
    "margin_so_far",
    *why.NAMES,
)
_OVERLAP = "Tiers go by the differences between ratings, so intervals in two tiers may overlap."


def sections(run: Run) -> list[Section]:
    comparison = Comparison(run)
    pairs = _table("pairs", comparison.pairs, text.pairs(comparison), len(run.cells) > 10)
    if comparison.ranking.is_empty():
        return [Section("Who is better", [pairs], [comparison.verdict])]
    return [
        _ranking(comparison, pairs),
        *why.why_sections(comparison),
        _parts(comparison),
        _progress(comparison),
    ]


def _ranking(comparison: Comparison, pairs: Table) -> Section:
    sheet = text.ranking(comparison)
    findings = [comparison.verdict, *text.cycles(comparison)]
    if comparison.precision_met is False:
        findings.append(text.precision(comparison))
    blocks: list[str | Chart | Table] = [
        "Every deal was played twice, with the policies changing sides, and every pairing had "
        f"the same cards. {text.played(comparison)}",
        Chart("ranking", sheet.title, charts.ranking_chart(comparison), f"{sheet.note} {_OVERLAP}"),
        _table("ranking", comparison.ranking, sheet, folded=True),
    ]
    if comparison.against is None:
        cycles = text.cycles(comparison) if len(comparison.policies) > 2 else []
        note = " ".join([text.payoff_note(comparison), *cycles])
        blocks.append(Chart("payoffs", "Row against column", charts.payoff_chart(comparison), note))
    return Section("Who is better", [*blocks, pairs], findings)


def _parts(comparison: Comparison) -> Section:
    parts = text.rated_parts(comparison)
    sheet = (text.pair_parts if len(comparison.policies) == 2 else text.ranking_parts)(comparison)
    leader = parts.filter(policy=parts["policy"][0])
    sign = 1 if leader["margin"].sum() >= 0 else -1
    largest = leader.sort(sign * leader["margin"]).row(-1, named=True)
    findings = []
    if largest["low"] is not None and largest["low"] * largest["high"] > 0:
        findings.append(
            f"The largest part of the margin of {largest['policy']} is {largest['part'].lower()}: "
            f"{text.figures(largest)[0]} points a deal."
        )
    blocks: list[str | Chart | Table] = [
        "The parts add up to the margin. “Captured piles” is the points of the cards that a "
        "policy captured, less those that it let its opponent capture. They are taken out of "
        "“Tabled cards”, so that nothing counts twice.",
        Chart("margin_parts", sheet.title, charts.parts_chart(comparison), text.parts_note(parts)),
        _table("ranking_parts", comparison.ranking_parts, sheet, folded=True),
        Table("margin_parts", "The parts of every pairing's margin", comparison.parts),
    ]
    return Section("Where the margin comes from", blocks, findings)


def _progress(comparison: Comparison) -> Section:
    note = (
        "The band is the 95% interval at each point. Only its last point may be read as a result."
        if comparison.precision is None
        else "The band is a 95% confidence sequence: it holds at every point at once."
    )
    title = "The margin so far"
    if len(comparison.run.cells) > charts.MOST_PANELS:
        title += f", in {charts.MOST_PANELS} pairings from the top of the ranking"
    blocks: list[Chart | Table] = [
        Chart("margin_so_far", title, charts.progress_chart(comparison), note),
        Table("margin_so_far", "The margin so far, in every pairing", comparison.history),
    ]
    return Section("As the deals accumulate", blocks)


def _table(name: str, frame: pl.DataFrame, sheet: text.Sheet, folded: bool) -> Table:
    return Table(name, sheet.title, frame, sheet.header, sheet.rows, sheet.note, folded)
