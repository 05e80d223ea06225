"""`simkit compare`: which policy is better, by how much, and why."""

from typing import TYPE_CHECKING, Any

import click

from simkit.strategies import library
from simkit_cli import options, output, playing

if TYPE_CHECKING:
    from simkit.runs.reading.folder import Run
    from simkit_analysis.comparing.comparison import Comparison


@click.command("compare")
@options.game_argument
@click.argument("policies", metavar="P P [P...]", nargs=-1)
@click.option(
    "--discards",
    is_flag=True,
    help="Compare every built-in discard strategy, and those of your .py files, with the take "
    f"and play of {library.DEFAULT} or of the policy named.",
)
@click.option("--against", metavar="P", help="Play only against this policy, not all against all.")
@click.option(
    "--why", is_flag=True, help="Also split each margin by the situations in which it is won."
)
@click.option(
    "--deals",
    type=options.COUNT,
    help="Pairs of deals for each pairing (20,000), or the cap on them under --precision (10M).",
)
@click.option("--matches", type=options.COUNT, help="Pairs of whole matches for each pairing.")
@click.option(
    "--precision",
    type=float,
    metavar="POINTS",
    help="Play until every margin is known to within this many points a deal.",
)
@click.option(
    "--handicap",
    type=options.integer(-(10**9), 10**9),
    metavar="POINTS",
    help="A head start for the first of two policies, or for all but the one of --against.",
)
@playing.run_options
def command(report: bool, as_json: bool, **others: Any) -> None:
    """Find out which policy is better, by how much, and why.

    Every deal is played twice, with the policies changing sides. Three or more play a round
    robin on the same cards. For example: simkit compare manzana --discards --precision 5

    A policy can be given a label, as in Mine=mine.py.
    """
    options.at_most_one(precision=others["precision"], matches=others["matches"])
    from simkit_analysis.comparing.compare import compare

    show(playing.play_seeded(compare, "pairs", others).run, as_json, report)


def show(run: "Run", as_json: bool, report: bool = False) -> None:
    from simkit_analysis.comparing import wording
    from simkit_analysis.comparing.comparison import Comparison
    from simkit_analysis.comparing.luck_tally import NOT_KEPT, knows_luck

    notes = [NOT_KEPT] if as_json and not knows_luck(run) else []
    comparison = Comparison(run, short=not as_json)
    if not as_json:
        _print(comparison)
    elif comparison.precision_met is False:
        output.notice(wording.precision(comparison))
    playing.finish(run, _data(comparison) if as_json else None, report, notes)


def _print(comparison: "Comparison") -> None:
    from simkit_analysis.comparing import luck_wording, why_wording, wording
    from simkit_analysis.tables.names import key_to_names
    from simkit_analysis.tables.subjects import policy_names
    from simkit_analysis.tables.summary import what_is_shared

    run, is_pair = comparison.run, len(comparison.policies) == 2
    verdicts = [*comparison.why_verdicts, comparison.verdict]
    verdicts += wording.difference_verdicts(comparison)
    verdicts += luck_wording.sentences(comparison) if is_pair else []
    verdicts.append(key_to_names(policy_names(run.cells)) if is_pair else what_is_shared(run))
    for sentence in filter(None, verdicts):
        output.print_text(sentence)
    if comparison.precision_met is False:
        output.print_text(wording.precision(comparison))
    text_tables = list(wording.text_tables(comparison, output.console().width))
    if len(comparison.differences) > 1:
        text_tables.append(wording.differences(comparison, wording.leading_differences(comparison)))
    if not is_pair:
        only = comparison.against or wording.entries(comparison)[0]
        text_tables.append(luck_wording.table(comparison, only))
    if len(comparison.why_verdicts) == 1:
        text_tables += [shown for _, _, shown in why_wording.text_tables(comparison.why)]
        a, b = comparison.pairs["a", "b"].row(0)
        text_tables[-1] = text_tables[-1]._replace(note=why_wording.METHOD.format(a=a, b=b))
    elif comparison.why_verdicts:
        output.notice("--report and --json give every pairing's splits.")
    for shown in text_tables:
        output.print_text()
        align = "l" * shown.labels + "r" * (len(shown.header) - shown.labels)
        output.print_table(shown.header, shown.rows, title=shown.title, align=align)
        if shown.note:
            output.print_text(shown.note)
    output.print_text(f"\n{wording.played(comparison)} Seed {run.spec.seed}, saved in {run.path}")


def _data(comparison: "Comparison") -> dict[str, object]:
    run, why = comparison.run, {}
    if comparison.why_verdicts:
        why = {
            "why": comparison.why.to_dicts(),
            "why_verdicts": comparison.why_verdicts,
            "why_examples": comparison.why_examples.to_dicts(),
        }
    return {
        "verdict": comparison.verdict,
        "game": run.cells[0].rules.game,
        "players": run.cells[0].rules.players,
        "policies": comparison.policies,
        "against": comparison.against,
        "pairs": comparison.pairs.to_dicts(),
        "differences": comparison.differences.to_dicts(),
        "ranking": comparison.ranking.to_dicts(),
        "cycles": comparison.cycles,
        "parts": comparison.parts.to_dicts(),
        "ranking_parts": comparison.ranking_parts.to_dicts(),
        **why,
        "precision": comparison.precision,
        "precision_met": comparison.precision_met,
        "cap": comparison.cap,
        "deals": run.deal_count,
        "seed": run.spec.seed,
        "folder": run.path,
    }
