"""`simkit tune`: search for a policy's best parameters."""

from typing import Any

import click

from simkit_cli import options, output, playing


@click.command("tune")
@options.game_argument
@click.argument("policy", metavar="P")
@click.option(
    "--against",
    metavar="P",
    multiple=True,
    help="An opponent. May be repeated. By default: the untuned policy, club and greedy.",
)
@click.option(
    "--only",
    metavar="NAMES",
    multiple=True,
    help='Tune only these parameters, as in min_pile or "risk*,bait". May be repeated.',
)
@click.option(
    "--deals", type=options.COUNT, help="Pairs of deals for each candidate and opponent (500)."
)
@click.option(
    "--matches", type=options.COUNT, help="Pairs of whole matches instead, to tune the win rate."
)
@click.option("--generations", type=options.COUNT, help="How many generations to play (80).")
@click.option(
    "--population", type=options.COUNT, help="Candidates in a generation (4 to about 15)."
)
@click.option(
    "--step", type=float, metavar="SHARE", help="The first steps, as a share of each range (0.15)."
)
@click.option(
    "--check",
    type=options.COUNT,
    help="Fresh pairs against each opponent to measure the gain (50,000, or 25 times the "
    "--deals or --matches that you give).",
)
@options.totals_option
@playing.search_options
def command(as_json: bool, **others: Any) -> None:
    """Search for a policy's best parameters, with CMA-ES.

    The result is saved as DIR/tuned.toml, which works wherever a policy is named, and its gain
    is measured on fresh cards. `simkit resume DIR` finishes a tuning that was stopped.
    """
    from simkit_analysis import tune

    output.show(playing.play_seeded(tune, "pairs", others), as_json)
