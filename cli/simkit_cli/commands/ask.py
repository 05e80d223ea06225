"""`simkit ask`: the mean or share of anything, under any condition, by any grouping."""

from pathlib import Path
from typing import Any

import click

from simkit_cli import options, output, playing


@click.command("ask")
@playing.folder_argument
@click.argument("expression", metavar="EXPR")
@click.option(
    "--of",
    metavar="TABLE",
    help="deals, sides, turns or matches. By default the first that has the columns you name.",
)
@click.option("--where", metavar="SQL", help="Use only the rows that meet this condition.")
@click.option("--by", metavar="EXPR", help="Give a figure for each value of this.")
@click.option(
    "--stat", metavar="NAME", default="mean", help="mean, sd (the standard deviation) or median."
)
@click.option("--report", is_flag=True, help="Save a chart and a CSV table too, in DIR/answers.")
@options.title_option
@options.out_option
@playing.trust_option
@options.json_option
def command(
    folder: Path,
    expression: str,
    report: bool,
    title: str,
    out: Path | None,
    as_json: bool,
    **others: Any,
) -> None:
    """Ask for the mean of a number, or the share of a condition, in a run.

    For example: simkit ask DIR score --by dealt_wilds, or simkit ask DIR "sambas > 0" --where
    "red_threes = 6". Expressions are written as in SQL.
    """
    from simkit_analysis.asking.ask import ask

    with playing.stoppable(), playing.prints_aside():
        answer = ask(folder, expression, **others)
    chart = answer.save(out, title=title) if report or out or title else None
    if as_json:
        keys = ("question", "of", "stat", "is_share", "left_out", "notes")
        data = {key: getattr(answer, key) for key in keys}
        output.print_json(data | {"rows": answer.rows.to_dicts(), "report": chart})
        return
    counts = answer.rows["count", "too_few"].rows()
    output.print_table(
        [
            answer.by or "",
            "share" if answer.is_share else answer.stat,
            "95% interval",
            answer.of,
            "",
        ],
        [
            (
                name,
                figure.value,
                figure.interval,
                f"{count:,}",
                "too small a group" if too_few else "",
            )
            for (name, figure), (count, too_few) in zip(answer.shown(), counts, strict=True)
        ],
        title=answer.question,
        align="lrlr",
    )
    for note in answer.notes:
        output.print_text(note)
    if chart:
        output.print_text(f"Chart: {chart}")
