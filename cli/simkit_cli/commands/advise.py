"""`simkit advise`: rank the turns of a position."""

from typing import Any

import click

from simkit.frontend import defaults
from simkit_cli import options, output, playing

NUMBER = options.integer(0, 10**15)


@click.command("advise")
@click.argument("source", metavar="FILE", type=options.NAME_OR_PATH)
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
@options.judging_options(defaults.ADVISE_WORLDS)
@playing.trust_option
@options.json_option
def command(source: str, as_json: bool, **others: Any) -> None:
    """Rank the sensible turns in a position, by the chance of winning the match.

    FILE is a position (see examples/), a typed record that stops at your turn, or with --turn a
    run folder, a deal log or a record.
    """
    from simkit_analysis import advise

    with playing.stoppable():
        advice = advise(source, **others)
    output.show(advice, as_json)
