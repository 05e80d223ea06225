"""`simkit replay`: stored or logged deals, turn by turn."""

from typing import Any

import click

from simkit_cli import options, output, playing


@click.command("replay")
@click.argument("folder", metavar="(DIR | FILE)", type=options.NAME_OR_PATH)
@options.deal_range_option
@click.option("--where", metavar="SQL", help='A condition on the columns, as in "score_0 > 5000".')
@click.option("--limit", type=options.COUNT, help="Show no more than this many deals.")
@options.seat_option
@click.option("--record", is_flag=True, help="Print what one seat saw as a typed record.")
@playing.trust_option
@options.json_option
def command(folder: str, deal: range | None, record: bool, as_json: bool, **others: Any) -> None:
    """Tell the deals of a run folder, a log file or a typed record, turn by turn.

    Prints a transcript of each, or with --json a deal log that `simkit score` and `simkit review`
    read.
    """
    options.at_most_one(record=record, json=as_json)
    from simkit_analysis import replay

    shown, deals = 0, replay(folder, deal, **others)
    with playing.stoppable():
        while True:
            with playing.prints_aside():
                found = next(deals, None)
            if found is None:
                break
            if shown and not as_json:
                output.print_text()
            if record:
                output.print_text(found.record().rstrip("\n"))
            else:
                output.show(found, as_json)
            shown += 1
    if not shown:
        output.notice("No deal meets that condition.")
