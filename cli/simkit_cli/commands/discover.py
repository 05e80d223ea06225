"""`simkit discover`: find a strategy card that a person can remember."""

from typing import Any

import click

from simkit.frontend import defaults
from simkit_cli import options, output, playing


@click.command("discover")
@options.game_argument
@click.option(
    "--part",
    metavar="NAME",
    help="discard, or all for a card that also takes the pile and melds. "
    f"The default is {defaults.DISCOVER_PART}.",
)
@click.option(
    "--lines",
    type=options.COUNT,
    help=f"The most lines that the card may have ({defaults.DISCOVER_LINES}).",
)
@options.naming_policy(
    "--from",
    "start",
    help=f"The policy that plays the other parts ({defaults.DISCOVER_START}). "
    "If it is a card, start from its lines.",
)
@click.option(
    "--deals",
    type=options.COUNT,
    help=f"Pairs of deals for the best cards of a round ({defaults.DISCOVER_DEALS:,}).",
)
@click.option(
    "--check",
    type=options.COUNT,
    help=f"Fresh pairs of deals for the verdict ({defaults.DISCOVER_CHECK:,}).",
)
@playing.search_options
def command(as_json: bool, **others: Any) -> None:
    """Find the best strategy that fits on a card of a few lines.

    The card is saved as DIR/card.toml, which works wherever a policy is named, with a page to
    print as card.html and card.png. `simkit resume DIR` finishes a search that was stopped.
    """
    from simkit_analysis import discover

    output.show(playing.play_seeded(discover, "rounds", others), as_json)
