"""`simkit ask`: the mean or share of anything, under any condition, by any grouping."""

from pathlib import Path
from typing import Any

import click

from simkit.frontend import defaults
from simkit_cli import options, output, playing


@click.command("ask")
@playing.folder_argument
@click.argument("second", metavar="[DIR2] EXPR")
@click.argument("third", metavar="", required=False)
@click.option(
    "--of",
    metavar="TABLE",
    help="deals, sides, turns, matches, melds, captures or discards. By default the first that "
    "has the columns you name.",
)
@click.option("--where", metavar="SQL", help="Use only the rows that meet this condition.")
@click.option(
    "--by",
    metavar="EXPR",
    multiple=True,
    help="Give a figure for each value of this. Repeat it for each combination of values.",
)
@click.option(
    "--stat",
    metavar="NAME",
    default=defaults.ASK_STAT,
    help="mean, sd (the standard deviation) or median.",
)
@click.option("--report", is_flag=True, help="Save a chart and a CSV table too, in DIR/answers.")
@options.title_option
@options.out_option
@playing.trust_option
@options.json_option
def command(
    folder: Path,
    second: str,
    third: str | None,
    report: bool,
    title: str,
    out: Path | None,
    as_json: bool,
    **others: Any,
) -> None:
    """Ask for the mean of a number, or the share of a condition, in a run.

    For example: simkit ask DIR score --by dealt_wilds, or simkit ask DIR "sambas > 0" --where
    "red_threes = 6". Expressions are written as in SQL. With two runs you get both answers, and
    the first's less the second's.
    """
    from simkit_analysis import ask

    runs, expression = ([folder], second) if third is None else ([folder, Path(second)], third)
    with playing.stoppable(), playing.prints_aside():
        answer = ask(runs, expression, **others)
    is_wanted = report or out or title
    chart = answer.save(out, title=title) if is_wanted and answer.rows.height else None
    output.show(answer, as_json, title=title or answer.title, report=chart)
    if is_wanted and not as_json:
        output.print_text(f"Chart: {chart}" if chart else "With no figure, no chart is saved.")
