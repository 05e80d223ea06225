"""`simkit sweep`: what one or two settings do to the game."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

from simkit.inputs.messages import quoted
from simkit.inputs.values import plain_name
from simkit.strategies import library
from simkit_cli import options, output, playing

if TYPE_CHECKING:
    from simkit.runs.reading.folder import Run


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
@click.option(
    "--policy",
    "policies",
    metavar="P",
    multiple=True,
    help="A policy's name or file. One plays both sides; two play every deal both ways round. "
    f"The default is {library.DEFAULT}, or with --retrain master.",
)
@click.option(
    "--retrain",
    type=options.COUNT,
    help="First adapt the learned player to each setting, with this many deals of training.",
)
@click.option(
    "--trainings",
    type=options.COUNT,
    help="With --retrain, how many times to train for each setting (2). More narrow the intervals.",
)
@click.option(
    "--deals", type=options.COUNT, help="Deals for each setting (20,000); pairs, with two policies."
)
@options.matches_option
@playing.run_options
def command(report: bool, as_json: bool, **others: Any) -> None:
    """See what a rule or a parameter does to the game.

    Every setting is played on the same seed. For example: simkit sweep manzana --vary jokers=0..4
    """
    from simkit_analysis.sweeping.sweep import sweep

    policies = others["policies"]
    units = "matches" if others["matches"] else "deals"
    counted = "pairs" if len(policies) > 1 else units
    show(playing.play_seeded(sweep, counted, others).run, as_json, report)


def show(run: "Run", as_json: bool, report: bool = False) -> None:
    from simkit_analysis.sweeping import luck
    from simkit_analysis.sweeping.measures import HEADLINES
    from simkit_analysis.sweeping.result import NOISE_HEADER, NOISE_NOTE, NOISE_TITLE, Sweep

    sweep = Sweep(run)
    if as_json:
        about = {"deals": run.deal_count, "seed": run.spec.seed, "folder": run.path}
        data = {"varied": sweep.columns, "rows": sweep.table.to_dicts(), **about}
        if run.spec.experiment:
            data["training_noise"] = sweep.training_noise.to_dicts()
            data["trainings"] = sweep.trainings
        playing.finish(run, data, report, sweep.notes)
        return
    measures = [measure for measure in sweep.measures if measure.name in HEADLINES]
    output.print_table(
        [*sweep.varied, *(measure.name.replace("_", " ") for measure in measures)],
        sweep.shown(measures, brief=True),
        title="Each setting, with 95% intervals. Scores and margins are in points a deal.",
        align="l" * len(sweep.varied) + "r" * len(measures),
    )
    if measures := [measure for measure in sweep.measures if measure in luck.LUCK_MEASURES]:
        output.print_text()
        output.print_table(
            [*sweep.varied, *(measure.name.replace("_", " ") for measure in measures)],
            sweep.shown(measures),
            title="Luck and skill",
            align="l" * len(sweep.varied) + "r" * len(measures),
        )
        output.print_text(luck.NOTE)
    if run.spec.experiment:
        output.print_text()
        output.print_table(NOISE_HEADER, sweep.noise_shown(), title=NOISE_TITLE, align="lrr")
        output.print_text(NOISE_NOTE)
    output.print_text(f"\n{run.deal_count:,} deals. Seed {run.spec.seed}, saved in {run.path}")
    playing.finish(run, None, report, sweep.notes)
