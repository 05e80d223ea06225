"""`simkit train`: teach a network to play."""

from typing import Any

import click

from simkit_cli import options, output, playing


@click.command("train")
@options.game_argument
@click.option(
    "--from", "start", metavar="P", help="Start from this player, such as blitz, not from nothing."
)
@click.option(
    "--against",
    metavar="P",
    multiple=True,
    help="Train only against this policy. May be repeated. The default is `league`: itself, its "
    "past selves and scripted players. `itself` is self-play alone, and `handover` is self-play in "
    "deals that the scripted players have begun.",
)
@click.option(
    "--kind",
    metavar="NAME",
    help="blitz, master, or grandmaster, which also learns to read hands. The default is "
    "that of --from, or else master.",
)
@click.option("--deals", type=options.COUNT, help="Deals to train on (500,000).")
@click.option(
    "--width", type=options.COUNT, help="The network's size: 64 (the default), 128, 192 or 256."
)
@click.option("--check", type=options.COUNT, help="Fresh pairs of deals for the verdict (10,000).")
@playing.search_options
def command(as_json: bool, **others: Any) -> None:
    """Train a player like blitz, master or grandmaster, for any rules or against any policy.

    The result is saved as DIR/trained.toml, which works wherever a policy is named, and is
    measured on fresh cards. `simkit resume DIR` finishes a training that was stopped.
    """
    from simkit_analysis import train

    output.show(playing.play_seeded(train, "deals", others), as_json)
