"""A comparison's sections of the page. Its files have the policies' full names."""

import ast

import polars as pl

from simkit.inputs.messages import listed
from simkit.policies.policy import Part
from simkit.runs.reading.folder import Run
from simkit.strategies import library
from simkit_analysis.comparing import charts, headlines, luck_wording, why_page, wording
from simkit_analysis.comparing.comparison import Comparison
from simkit_analysis.report.sections import Chart, PageTable, Section
from simkit_analysis.tables.numbers import TextTable, margin_shown

_OVERLAP = "Tiers go by the differences between ratings, so intervals in two tiers may overlap."
_LONG = 10


def sections(run: Run) -> list[Section]:
    comparison, full = Comparison(run, short=True), Comparison(run)
    pairs = _table("pairs", full.pairs, wording.pairs(comparison), len(run.cells) > _LONG)
    if comparison.ranking.is_empty():
        return [Section("Who is better", [pairs], [comparison.verdict])]
    return [
        _ranking(comparison, full, pairs),
        *why_page.why_sections(comparison, full),
        _luck(comparison, full),
        _parts(comparison, full),
        _progress(comparison, full),
    ]


def _ranking(comparison: Comparison, full: Comparison, pairs: PageTable) -> Section:
    shown, of_discards = wording.ranking(comparison), wording.ranks_discards(comparison)
    findings = [comparison.verdict, *wording.difference_verdicts(comparison)]
    findings += wording.cycles(comparison)
    if comparison.precision_met is False:
        findings.append(wording.precision(comparison))
    note = f"{shown.note} {_OVERLAP}"
    if wording.own(comparison):
        note += " Own entries are in orange."
    figure = charts.ranking_chart(comparison)
    blocks: list[str | Chart | PageTable] = [
        ("The entries differ only in which card they discard. " if of_discards else "")
        + "Every deal was played twice, with the policies changing sides, and every pairing had "
        f"the same cards. {wording.played(comparison)}",
        Chart("ranking", shown.title, figure, note, headlines.of_ranking(comparison)),
        _table("ranking", full.ranking, shown, folded=True),
    ]
    if of_discards:
        blocks.append(_discards(comparison, full))
    if comparison.against is None:
        cycles = wording.cycles(comparison) if len(comparison.policies) > 2 else []
        note = " ".join([wording.payoff_note(comparison), *cycles])
        title, figure = "How each row does against each column", charts.payoff_chart(comparison)
        blocks.append(Chart("payoffs", title, figure, note, headlines.of_payoffs(comparison)))
    elif len(comparison.differences):
        blocks += _differences(comparison, full)
    return Section("Who is better", [*blocks, pairs], findings)


def _discards(comparison: Comparison, full: Comparison) -> PageTable:
    policies = wording.field(comparison)
    rows = [[name, _described(policies[name].discard)] for name in wording.entries(comparison)]
    frame = pl.DataFrame({"policy": wording.entries(full), "discard": [row[1] for row in rows]})
    return PageTable("discards", "What each discard does", frame, ["discard", "what it does"], rows)


def _described(discard: Part) -> str:
    """The start of its docstring. A user's file is read, and not run."""
    if discard.name in library.WHOLE and not discard.sources:
        return f"The discard of {discard.name}. {library.POLICIES[discard.name].sentence}"
    if not discard.sources:
        function = library.strategies("discard").get(discard.name)
        return library.sentence(function).replace("`", "") if function else discard.name
    try:
        body = ast.parse(discard.sources[discard.name]).body
    except (SyntaxError, ValueError, RecursionError):  # the folder's copy may have been altered
        body = []
    functions = [f for f in body if isinstance(f, ast.FunctionDef) and f.name == "discard"]
    text = (ast.get_docstring(functions[-1]) or "") if functions else ""
    return " ".join(text.partition("\n\n")[0].split()) or f"The discard in {discard.name}."


def _differences(comparison: Comparison, full: Comparison) -> list[Chart | PageTable]:
    shown = wording.differences(comparison, comparison.differences)
    best = wording.entries(comparison)[0]
    title = f"How much better {best} does against {comparison.against} than each other entry"
    figure, finding = charts.differences_chart(comparison), headlines.of_differences(comparison)
    return [
        Chart("differences", title, figure, shown.note, finding),
        _table("differences", full.differences, shown, len(shown.rows) > _LONG),
    ]


def _luck(comparison: Comparison, full: Comparison) -> Section:
    shown = luck_wording.table(comparison)._replace(title="How single deals go")
    table = _table("luck", luck_wording.figures(full), shown, len(shown.rows) > _LONG)
    said = " ".join(luck_wording.sentences(comparison))
    return Section(
        luck_wording.TITLE, [said, table], [said] if len(comparison.policies) == 2 else []
    )


def _parts(comparison: Comparison, full: Comparison) -> Section:
    parts = wording.rated_parts(comparison)
    shown = (wording.pair_parts if len(comparison.policies) == 2 else wording.ranking_parts)(
        comparison
    )
    finding, named = headlines.of_parts(comparison)
    sizes = [str(margin_shown(row)[0]) for row in named.to_dicts()]
    findings = [f"{finding}: {listed(sizes, 'and')} points a deal."] if sizes else []
    figure = charts.parts_chart(comparison)
    blocks: list[str | Chart | PageTable] = [
        "The parts add up to the margin. “Captured piles” is the points of the cards that a "
        "policy captured, less those that it let its opponent capture. They are taken out of "
        "“Tabled cards”, so that nothing counts twice.",
        Chart("margin_parts", shown.title, figure, wording.parts_note(parts), finding),
        _table("ranking_parts", full.ranking_parts, shown, folded=True),
        PageTable("margin_parts", "The parts of every pairing's margin", full.parts),
    ]
    return Section("Where the margin comes from", blocks, findings)


def _progress(comparison: Comparison, full: Comparison) -> Section:
    note = (
        "The band is the 95% interval at each point. Only its last point may be read as a result."
        if comparison.precision is None
        else "The band is a 95% confidence sequence: it holds at every point at once."
    )
    title = "The margin so far"
    if len(comparison.run.cells) > charts.MOST_PANELS:
        title += f", in {charts.MOST_PANELS} pairings from the top of the ranking"
    figure = charts.progress_chart(comparison)
    blocks: list[Chart | PageTable] = [
        Chart("margin_so_far", title, figure, note, headlines.of_progress(comparison)),
        PageTable("margin_so_far", "The margin so far, in every pairing", full.history),
    ]
    return Section("As the deals accumulate", blocks)


def _table(name: str, frame: pl.DataFrame, shown: TextTable, folded: bool) -> PageTable:
    return PageTable(name, shown.title, frame, shown.header, shown.rows, shown.note, folded)
