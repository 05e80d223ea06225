"""`simkit replay`: stored deals, turn by turn."""

from pathlib import Path

import click

from simkit.errors import InputError
from simkit.inputs.messages import quoted
from simkit.inputs.values import parse_integer
from simkit_cli import options, output, playing


def _deal_range(value: object) -> range:
    low, dash, high = str(value).replace("–", "-").partition("-")
    if not low.strip() or (dash and not high.strip()):
        raise InputError(f"{quoted(value)} should be a deal's number, from 0, or a range as in 3-7")
    first, last = parse_integer(low), parse_integer(high or low)
    if last < first:
        raise InputError(f"{quoted(value)} ends before it starts")
    return range(first, last + 1)


@click.command("replay")
@playing.folder_argument
@click.option(
    "--deal",
    type=options.Parsed("n[-m]", _deal_range),
    help="A deal's number, from 0, or a range with both ends included.",
)
@click.option("--where", metavar="SQL", help="A condition on the deals' columns: 'score_0 > 5000'.")
@click.option("--limit", type=options.COUNT, help="Show no more than this many deals.")
@playing.trust_option
@options.json_option
def command(
    folder: Path,
    deal: range | None,
    where: str | None,
    limit: int | None,
    trust: bool,
    as_json: bool,
) -> None:
    """Play stored deals again, turn by turn.

    Prints a transcript of each, or with --json a deal log that `simkit score` reads.
    """
    options.at_most_one(deal=deal, where=where)
    if deal is None and where is None:
        raise click.UsageError("Choose deals with --deal or --where.")
    from simkit.logs.transcript import transcript_of
    from simkit.runs.replaying import replay

    shown = 0
    with playing.stoppable():
        logs = replay(folder, deal, where=where, limit=limit, trust=trust)
        while True:
            with playing.prints_aside():
                log = next(logs, None)
            if log is None:
                break
            if as_json:
                output.print_json(log)
            else:
                first, second = log["policies"]
                gap = "\n" if shown else ""
                output.print_text(f"{gap}Deal {log['deal']}: side 0 is {first}, side 1 is {second}")
                output.print_text(transcript_of(log).rstrip())
            shown += 1
    if not shown:
        output.notice("No deal meets that condition.")
