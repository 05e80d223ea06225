"""A comparison's sections of the page."""

import polars as pl

from simkit.runs.reading.folder import Run
from simkit_analysis.comparing import charts, why_page, wording
from simkit_analysis.comparing.comparison import Comparison
from simkit_analysis.report.sections import Chart, PageTable, Section
from simkit_analysis.tables.numbers import TextTable, margin_shown

NAMES = (
    "pairs",
    "ranking",
    "payoffs",
    "margin_parts",
    "ranking_parts",
    "margin_so_far",
    *why_page.NAMES,
)
_OVERLAP = "Tiers go by the differences between ratings, so intervals in two tiers may overlap."


def sections(run: Run) -> list[Section]:
    comparison = Comparison(run)
    pairs = _table("pairs", comparison.pairs, wording.pairs(comparison), len(run.cells) > 10)
    if comparison.ranking.is_empty():
        return [Section("Who is better", [pairs], [comparison.verdict])]
    return [
        _ranking(comparison, pairs),
        *why_page.why_sections(comparison),
        _parts(comparison),
        _progress(comparison),
    ]


def _ranking(comparison: Comparison, pairs: PageTable) -> Section:
    shown = wording.ranking(comparison)
    findings = [comparison.verdict, *wording.cycles(comparison)]
    if comparison.precision_met is False:
        findings.append(wording.precision(comparison))
    blocks: list[str | Chart | PageTable] = [
        "Every deal was played twice, with the policies changing sides, and every pairing had "
        f"the same cards. {wording.played(comparison)}",
        Chart("ranking", shown.title, charts.ranking_chart(comparison), f"{shown.note} {_OVERLAP}"),
        _table("ranking", comparison.ranking, shown, folded=True),
    ]
    if comparison.against is None:
        cycles = wording.cycles(comparison) if len(comparison.policies) > 2 else []
        note = " ".join([wording.payoff_note(comparison), *cycles])
        blocks.append(Chart("payoffs", "Row against column", charts.payoff_chart(comparison), note))
    return Section("Who is better", [*blocks, pairs], findings)


def _parts(comparison: Comparison) -> Section:
    parts = wording.rated_parts(comparison)
    shown = (wording.pair_parts if len(comparison.policies) == 2 else wording.ranking_parts)(
        comparison
    )
    leader = parts.filter(policy=parts["policy"][0])
    sign = 1 if leader["margin"].sum() >= 0 else -1
    largest = leader.sort(sign * leader["margin"]).row(-1, named=True)
    findings = []
    if largest["low"] is not None and largest["low"] * largest["high"] > 0:
        findings.append(
            f"The largest part of the margin of {largest['policy']} is {largest['part'].lower()}: "
            f"{margin_shown(largest)[0]} points a deal."
        )
    blocks: list[str | Chart | PageTable] = [
        "The parts add up to the margin. “Captured piles” is the points of the cards that a "
        "policy captured, less those that it let its opponent capture. They are taken out of "
        "“Tabled cards”, so that nothing counts twice.",
        Chart(
            "margin_parts", shown.title, charts.parts_chart(comparison), wording.parts_note(parts)
        ),
        _table("ranking_parts", comparison.ranking_parts, shown, folded=True),
        PageTable("margin_parts", "The parts of every pairing's margin", comparison.parts),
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
    blocks: list[Chart | PageTable] = [
        Chart("margin_so_far", title, charts.progress_chart(comparison), note),
        PageTable("margin_so_far", "The margin so far, in every pairing", comparison.history),
    ]
    return Section("As the deals accumulate", blocks)


def _table(name: str, frame: pl.DataFrame, shown: TextTable, folded: bool) -> PageTable:
    return PageTable(name, shown.title, frame, shown.header, shown.rows, shown.note, folded)
