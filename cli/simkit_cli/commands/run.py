"""`simkit run`: play deals, store them and sum them up."""

from typing import Any

import click

from simkit_cli import options, output, playing


@click.command("run", context_settings={"allow_extra_args": True})
@options.game_argument
@options.policy_option
@options.deals_option
@options.matches_option
@playing.run_options
def command(report: bool, as_json: bool, **others: Any) -> None:
    """Play deals or matches, store them and sum them up.

    GAME is one that `simkit rules` lists, or a rule file. 100,000 deals are played unless you
    give a number, into a new folder under results/runs/ unless you name one.
    """
    if extra := click.get_current_context().args:
        raise click.UsageError(f"Got more than a game. For a policy, write --policy {extra[0]}")
    from simkit import run
    from simkit_analysis import RunSummary

    counted = "deals" if others["matches"] is None else "matches"
    played = playing.play_seeded(run, counted, others)
    output.finish(RunSummary(played), played if report else None, as_json)
