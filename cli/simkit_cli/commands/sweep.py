"""`simkit sweep`: what one or two settings do to the game."""

from collections.abc import Sequence
from typing import Any

import click

from simkit.frontend import DEFAULT_POLICY, defaults, plain_name, quoted
from simkit_cli import options, output, playing


def _varied(_ctx: object, _param: object, settings: Sequence[str]) -> dict[str, str]:
    varied: dict[str, str] = {}
    for setting in settings:
        key, equals, values = setting.partition("=")
        if not equals:
            raise click.BadParameter(f"{quoted(setting)} should be KEY=VALUES, as in jokers=0,2,4")
        if plain_name(key) in map(plain_name, varied):
            raise click.BadParameter(f"{quoted(key)} is varied twice")
        varied[key] = values
    return varied


@click.command("sweep")
@options.game_argument
@click.option(
    "--vary",
    metavar="KEY=VALUES",
    multiple=True,
    required=True,
    callback=_varied,
    help="A rule, players, or a part or parameter of the first policy, with a list (0,2,4) or a "
    "range (0..4, 100..500:100). Once or twice, for at most 400 settings.",
)
@options.naming_policy(
    "--policy",
    "policies",
    multiple=True,
    help="A policy's name or file. One plays both sides; two play every deal both ways round. "
    f"The default is {DEFAULT_POLICY}, or with --retrain {defaults.SWEEP_LEARNER}.",
)
@click.option(
    "--retrain",
    type=options.COUNT,
    help="First adapt the learned player to each setting, with this many deals of training.",
)
@click.option(
    "--trainings",
    type=options.COUNT,
    help=f"With --retrain, how many times to train for each setting ({defaults.SWEEP_TRAININGS}). "
    "More narrow the intervals.",
)
@click.option(
    "--deals",
    type=options.COUNT,
    help=f"Deals for each setting ({defaults.SWEEP_DEALS:,}); pairs, with two policies.",
)
@options.matches_option
@playing.run_options
def command(report: bool, as_json: bool, **others: Any) -> None:
    """See what a rule or a parameter does to the game.

    Every setting is played on the same seed. For example: simkit sweep manzana --vary jokers=0..4
    """
    from simkit_analysis import sweep

    policies = others["policies"]
    units = "matches" if others["matches"] else "deals"
    counted = "pairs" if len(policies) > 1 else units
    result = playing.play_seeded(sweep, counted, others)
    output.finish(result, result.run if report else None, as_json)
