"""`simkit advise`: rank the turns of a position."""

from typing import TYPE_CHECKING, Any

import click

from simkit_cli import options, output, playing

if TYPE_CHECKING:
    from simkit_analysis.coaching.advise import Advice

NUMBER = options.integer(0, 10**15)
DETAILS = 4  # ranks and suits, among those whose chances clearly change


@click.command("advise")
@click.argument("source", metavar="FILE")
@click.option("--deal", type=NUMBER, help="The deal, where FILE is a run folder or a deal log.")
@click.option("--turn", type=NUMBER, help="The turn of that deal, as `simkit replay` numbers it.")
@click.option("--drawn", is_flag=True, help="Look at that turn after its draw, not before.")
@click.option(
    "--try",
    "tries",
    metavar="TURN",
    multiple=True,
    help='Weigh a turn of your own, such as "meld 9 9 9; discard 5". May be repeated.',
)
@options.rule_option
@options.reading_option
@options.points_option
@options.judge_option
@options.worlds_option(3000)
@options.seed_option
@options.threads_option
@playing.trust_option
@options.json_option
def command(source: str, as_json: bool, **others: Any) -> None:
    """Rank the sensible turns in a position, by the chance of winning the match.

    FILE is a position (see examples/), a typed record that stops at your turn, or with --turn a
    run folder, a deal log or a record.
    """
    from simkit_analysis.coaching.advise import advise
    from simkit_analysis.coaching.reads import reads_text

    with playing.stoppable():
        advice = advise(source, **others)
    if as_json:
        output.print_json(advice)
        return
    if others["turn"] is not None:
        output.print_text(advice.position)
    output.print_text(advice.verdict + "\n")
    _print_turns(advice)
    if advice.turns[1:]:
        output.print_text(f"\nThe next best: {advice.turns[1].reason}")
    output.print_text(reads_text(advice.reads))
    _print_changes(advice)
    method = (
        f"\nPoints are our score less theirs for this deal, with {others['policy']} playing every "
        f"seat after this turn.\n95% intervals from {advice.worlds:,} worlds, seed {advice.seed}. "
    )
    if advice.considered > len(advice.turns):
        method += f"Shown are {len(advice.turns)} of {advice.considered} turns."
    output.print_text(method)
    for note in advice.notes:
        output.print_text(f"Note: {note}")


def _print_turns(advice: "Advice") -> None:
    from simkit_analysis.tables.numbers import plus_minus

    rows = []
    for turn in advice.turns:
        reach = max(turn.win_high - turn.win, turn.win - turn.win_low)
        win = plus_minus(turn.win, reach, 1, percent=True)
        points = plus_minus(turn.points, turn.high - turn.points, signed=True)
        win_cost = cost = ""
        if turn is not advice.turns[0]:
            win_cost = plus_minus(
                turn.win_cost, turn.win_cost_high - turn.win_cost, 2, percent=True
            )
            cost = plus_minus(turn.cost, turn.cost_high - turn.cost)
        marks = {"yours": turn.tried, "too close to call": turn.too_close}
        marked = ", ".join(mark for mark, holds in marks.items() if holds)
        rows.append((turn.text, win, win_cost, points, cost, marked))
    output.print_table(
        ["turn", "wins the match", "cost", "points", "cost", ""], rows, align="lrrrr"
    )


def _print_changes(advice: "Advice") -> None:
    from simkit_analysis.tables.numbers import plus_minus

    clear = [each for each in advice.changes if each.is_detail and each.low * each.high > 0]
    details = sorted(clear, key=lambda each: -abs(each.change))[:DETAILS]
    rows = [
        (
            each.event,
            f"{each.best:.0%}",
            f"{each.next:.0%}",
            plus_minus(100 * each.change, 100 * (each.high - each.change), 1, signed=True),
        )
        for each in [
            *(each for each in advice.changes if not each.is_detail and each.best + each.next),
            *details,
        ]
    ]
    if rows:
        output.print_text()
        title = "What the best turn changes against the next best"
        output.print_table(
            ["the chance that", "best", "next", "change"], rows, title=title, align="lrrr"
        )
