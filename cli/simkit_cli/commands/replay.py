"""`simkit replay`: stored or logged deals, turn by turn."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import click

from simkit_cli import options, output, playing


@click.command("replay")
@click.argument("folder", metavar="(DIR | FILE)")
@options.deal_range_option
@click.option("--where", metavar="SQL", help='A condition on the columns, as in "score_0 > 5000".')
@click.option("--limit", type=options.COUNT, help="Show no more than this many deals.")
@options.seat_option
@click.option("--record", is_flag=True, help="Print what one seat saw as a typed record.")
@playing.trust_option
@options.json_option
def command(
    folder: str,
    deal: range | None,
    where: str | None,
    limit: int | None,
    seat: int | None,
    record: bool,
    trust: bool,
    as_json: bool,
) -> None:
    """Tell the deals of a run folder, a log file or a typed record, turn by turn.

    Prints a transcript of each, or with --json a deal log that `simkit score` and `simkit review`
    read.
    """
    options.at_most_one(deal=deal, where=where)
    options.at_most_one(record=record, json=as_json)
    from simkit.notation.logs.reading import parse_log
    from simkit.notation.logs.transcript import transcript_of
    from simkit.notation.records.writing import record_text

    shown = 0
    with playing.stoppable():
        logs = _logs(folder, deal, where, limit, seat, trust)
        while True:
            with playing.prints_aside():
                log = next(logs, None)
            if log is None:
                break
            if as_json:
                output.print_json(log)
            elif record:
                if "seat" not in log:
                    raise click.UsageError("A record is what one seat saw, so it needs --seat.")
                click.echo(
                    ("\n" if shown else "") + record_text(parse_log(log), log["deal"]), nl=False
                )
            else:
                sides = (
                    ": side 0 is {}, side 1 is {}".format(*log["policies"])
                    if "policies" in log
                    else ""
                )
                told = transcript_of(log).rstrip()
                gap = "\n" if shown else ""
                output.print_text(f"{gap}Deal {log['deal']}{sides}\n{told}")
            shown += 1
    if not shown:
        output.notice("No deal meets that condition.")


def _logs(
    source: str,
    deals: range | None,
    where: str | None,
    limit: int | None,
    seat: int | None,
    trust: bool,
) -> Iterator[dict[str, Any]]:
    from simkit.notation.logs.reading import parse_log
    from simkit.notation.logs.seat_logs import as_seen_by, log_data
    from simkit.runs.reading.replaying import replay
    from simkit_analysis.coaching.log_sources import is_run, legal_logs

    if is_run(source):
        if deals is None and where is None:
            raise click.UsageError("Choose deals with --deal or --where.")
        for log in replay(source, deals, where=where, limit=limit, trust=trust):
            labels = {key: log[key] for key in ("deal", "policies")}
            yield log if seat is None else labels | log_data(as_seen_by(parse_log(log), seat))
        return
    if where is not None:
        raise click.UsageError("--where needs a run folder. Choose a file's deals with --deal.")
    for found in islice(legal_logs(source, deals, seat, trust), limit):
        for note in found.notes:
            output.notice(note)
        yield {"deal": found.number} | log_data(found.log)
        if found.fault:
            raise found.fault
