"""`simkit replay`: stored or logged deals, turn by turn."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import click

from simkit.inputs.messages import naming
from simkit_cli import options, output, playing


@click.command("replay")
@click.argument("folder", metavar="(DIR | FILE)")
@options.deal_range_option
@click.option("--where", metavar="SQL", help='A condition on the columns, as in "score_0 > 5000".')
@click.option("--limit", type=options.COUNT, help="Show no more than this many deals.")
@options.seat_option
@playing.trust_option
@options.json_option
def command(
    folder: str,
    deal: range | None,
    where: str | None,
    limit: int | None,
    seat: int | None,
    trust: bool,
    as_json: bool,
) -> None:
    """Tell the deals of a run folder or of a log file, turn by turn.

    Prints a transcript of each, or with --json a deal log that `simkit score` and `simkit review`
    read.
    """
    options.at_most_one(deal=deal, where=where)
    from simkit.logs.reading import parse_log
    from simkit.logs.seat_logs import as_seen_by, log_data
    from simkit.logs.transcript import transcript_of

    shown = 0
    with playing.stoppable():
        logs = _logs(folder, deal, where, limit, trust)
        while True:
            with playing.prints_aside():
                log = next(logs, None)
            if log is None:
                break
            with naming(f"deal {log['deal']}"):
                if seat is not None:
                    labels = {key: log[key] for key in ("deal", "policies") if key in log}
                    log = labels | log_data(as_seen_by(parse_log(log), seat))
                # A file's deals are checked even where they are not told.
                told = "" if as_json and "policies" in log else transcript_of(log)
            if as_json:
                output.print_json(log)
            else:
                sides = (
                    ": side 0 is {}, side 1 is {}".format(*log["policies"])
                    if "policies" in log
                    else ""
                )
                gap = "\n" if shown else ""
                output.print_text(f"{gap}Deal {log['deal']}{sides}\n{told.rstrip()}")
            shown += 1
    if not shown:
        output.notice("No deal meets that condition.")


def _logs(
    source: str, deals: range | None, where: str | None, limit: int | None, trust: bool
) -> Iterator[dict[str, Any]]:
    from simkit.logs.seat_logs import log_data
    from simkit.runs.reading.replaying import replay
    from simkit_analysis.coaching.log_sources import find_logs, is_run

    if is_run(source):
        if deals is None and where is None:
            raise click.UsageError("Choose deals with --deal or --where.")
        return replay(source, deals, where=where, limit=limit, trust=trust)
    if where is not None:
        raise click.UsageError("--where needs a run folder. Choose a file's deals with --deal.")
    found = islice(find_logs(source, deals, trust), limit)
    return ({"deal": each.number} | log_data(each.log) for each in found)
