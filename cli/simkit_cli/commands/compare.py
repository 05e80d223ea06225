"""`simkit compare`: which policy is better, by how much, and why."""

from typing import Any

import click

from simkit.frontend import DEFAULT_POLICY, defaults
from simkit_cli import options, output, playing


@click.command("compare")
@options.game_argument
@click.argument("policies", metavar="P P [P...]", nargs=-1, type=options.NAME_OR_PATH)
@click.option(
    "--discards",
    is_flag=True,
    help="Compare every built-in discard strategy, and those of your .py files, with the take "
    f"and play of {DEFAULT_POLICY} or of the policy named.",
)
@options.naming_policy("--against", help="Play only against this policy, not all against all.")
@click.option(
    "--why", is_flag=True, help="Also split each margin by the situations in which it is won."
)
@click.option(
    "--deals",
    type=options.COUNT,
    help=f"Pairs of deals for each pairing ({defaults.COMPARE_DEALS:,}), or the cap on them under "
    f"--precision ({defaults.COMPARE_CAP:,}).",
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
    from simkit_analysis import compare

    result = playing.play_seeded(compare, "pairs", others)
    output.finish(result, result.run if report else None, as_json)
