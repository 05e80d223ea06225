"""`simkit tune`: search for a policy's best parameters."""

from typing import Any

import click

from simkit.frontend import defaults
from simkit_cli import options, output, playing


@click.command("tune")
@options.game_argument
@click.argument("policy", metavar="P", type=options.NAME_OR_PATH)
@options.naming_policy(
    "--against",
    multiple=True,
    help="An opponent. May be repeated. By default: the untuned policy, "
    f"{' and '.join(defaults.TUNE_OPPONENTS)}.",
)
@click.option(
    "--only",
    metavar="NAMES",
    multiple=True,
    help='Tune only these parameters, as in min_pile or "risk*,bait". May be repeated.',
)
@click.option(
    "--deals",
    type=options.COUNT,
    help=f"Pairs of deals for each candidate and opponent ({defaults.TUNE_DEALS:,}).",
)
@click.option(
    "--matches", type=options.COUNT, help="Pairs of whole matches instead, to tune the win rate."
)
@click.option(
    "--generations",
    type=options.COUNT,
    help=f"How many generations to play ({defaults.TUNE_GENERATIONS}).",
)
@click.option(
    "--population",
    type=options.COUNT,
    help="Candidates in a generation. By default, more for more parameters.",
)
@click.option(
    "--step",
    type=float,
    metavar="SHARE",
    help=f"The first steps, as a share of each range ({defaults.TUNE_STEP}).",
)
@click.option(
    "--check",
    type=options.COUNT,
    help=f"Fresh pairs against each opponent to measure the gain ({defaults.TUNE_CHECK:,}, or "
    f"{defaults.TUNE_CHECK_FACTOR} times the --deals or --matches that you give).",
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
