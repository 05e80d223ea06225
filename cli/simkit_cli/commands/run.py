"""`simkit run`: play deals, store them and sum them up."""

from typing import Any

import click

from simkit.frontend import DEFAULT_POLICY, defaults
from simkit_cli import options, output, playing


@click.command("run", context_settings={"allow_extra_args": True})
@options.game_argument
@options.naming_policy(
    "--policy",
    "policies",
    multiple=True,
    help="A policy's name or file, or LABEL=POLICY. One plays both sides; two play side 0 and "
    f"side 1. The default is {DEFAULT_POLICY}.",
)
@click.option(
    "--deals",
    type=options.COUNT,
    help=f"How many deals to play ({defaults.RUN_DEALS:,}), such as 5000, 1e6 or 1M.",
)
@options.matches_option
@playing.run_options
def command(report: bool, as_json: bool, **others: Any) -> None:
    """Play deals or matches, store them and sum them up.

    GAME is one that `simkit rules` lists, or a rule file. The deals go into a new folder, which
    `simkit runs` lists, unless you name one.
    """
    if extra := click.get_current_context().args:
        raise click.UsageError(f"Got more than a game. For a policy, write --policy {extra[0]}")
    from simkit import run
    from simkit_analysis import RunSummary

    counted = "deals" if others["matches"] is None else "matches"
    played = playing.play_seeded(run, counted, others)
    output.finish(RunSummary(played), played if report else None, as_json)
