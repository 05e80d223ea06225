"""`simkit train`: teach a network to play."""

from typing import Any

import click

from simkit.frontend import defaults
from simkit_cli import options, output, playing


@click.command("train")
@options.game_argument
@options.naming_policy(
    "--from", "start", help="Start from this player, such as blitz, not from nothing."
)
@options.naming_policy(
    "--against",
    multiple=True,
    help="Train only against this policy. May be repeated. The default is `league`: itself, its "
    "past selves and scripted players. `itself` is self-play alone, and `handover` is self-play in "
    "deals that the scripted players have begun.",
)
@click.option(
    "--kind",
    metavar="NAME",
    help="blitz, master, or grandmaster, which also learns to read hands. The default is "
    f"that of --from, or else {defaults.TRAIN_KIND}.",
)
@click.option("--deals", type=options.COUNT, help=f"Deals to train on ({defaults.TRAIN_DEALS:,}).")
@click.option(
    "--width",
    type=options.COUNT,
    help="The network's size: 64, 128, 192 or 256. By default that of --from, or else the least.",
)
@click.option(
    "--check",
    type=options.COUNT,
    help=f"Fresh pairs of deals for the verdict ({defaults.TRAIN_CHECK:,}).",
)
@playing.search_options
def command(as_json: bool, **others: Any) -> None:
    """Train a player like blitz, master or grandmaster, for any rules or against any policy.

    The result is saved as DIR/trained.toml, which works wherever a policy is named, and is
    measured on fresh cards. `simkit resume DIR` finishes a training that was stopped.
    """
    from simkit_analysis import train

    output.show(playing.play_seeded(train, "deals", others), as_json)
