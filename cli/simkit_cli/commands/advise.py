"""`simkit advise`: rank the turns of a position."""

import click

from simkit_cli import options, output, playing

NUMBER = options.integer(0, 10**15)


@click.command("advise")
@click.argument("source", metavar="FILE")
@click.option("--deal", type=NUMBER, help="The deal, where FILE is a run folder or a deal log.")
@click.option("--turn", type=NUMBER, help="The turn of that deal, as `simkit replay` numbers it.")
@click.option("--drawn", is_flag=True, help="Look at that turn after its draw, not before.")
@click.option(
    "--worlds",
    type=options.COUNT,
    default="8000",
    show_default=True,
    help="How many ways of dealing the unseen cards to play out. Four times halves the intervals.",
)
@options.seed_option
@options.threads_option
@playing.trust_option
@options.json_option
def command(
    source: str,
    deal: int | None,
    turn: int | None,
    drawn: bool,
    worlds: int,
    seed: int | None,
    threads: int | None,
    trust: bool,
    as_json: bool,
) -> None:
    """Rank the sensible turns in a position, by expected points.

    FILE is a position (see examples/), or with --turn a run folder or a deal log.
    """
    from simkit_analysis.experiments.advise import advise

    with playing.stoppable():
        advice = advise(
            source,
            deal=deal,
            turn=turn,
            drawn=drawn,
            worlds=worlds,
            seed=seed,
            threads=threads,
            trust=trust,
        )
    if as_json:
        output.print_json(advice)
        return
    if turn is not None:
        output.print_text(advice.position)
    output.print_text(advice.verdict + "\n")
    rows = []
    for place, ranked in enumerate(advice.turns):
        cost = f"{ranked.cost:,.0f} ± {ranked.cost_high - ranked.cost:,.0f}" if place else ""
        points = f"{ranked.points:+,.0f} ± {ranked.high - ranked.points:,.0f}"
        rows.append((ranked.text, points, cost, "too close to call" * ranked.too_close))
    output.print_table(["turn", "points", "cost", ""], rows, align="lrr")
    output.print_text(
        f"\nPoints are our score less theirs for this deal, with expert playing every seat after "
        f"this turn.\n95% intervals from {advice.worlds:,} worlds, seed {advice.seed}. "
        + f"Shown are the best {len(rows)} of {advice.considered} turns."
        * (advice.considered > len(rows))
    )
