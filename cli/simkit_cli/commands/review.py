"""`simkit review`: grade the turns of a deal."""

from pathlib import Path
from typing import Any

import click

from simkit import SimkitError
from simkit.frontend import defaults
from simkit_cli import options, output, playing


@click.command("review")
@click.argument("source", metavar="(FILE | DIR)", type=options.NAME_OR_PATH)
@options.deal_range_option
@options.seat_option
@options.judging_options(defaults.REVIEW_WORLDS)
@click.option("--report", is_flag=True, help="Also write a page on which to step through the deal.")
@options.out_option
@playing.trust_option
@options.json_option
def command(
    source: str, deal: range | None, report: bool, out: Path | None, as_json: bool, **others: Any
) -> None:
    """Find the mistakes in a deal, and say how much was luck.

    FILE is a typed record, or holds deal logs or logs of what one seat saw. DIR is a game of
    `simkit play`, or with --deal a run folder.
    """
    if out and not report:
        raise click.UsageError("--out names the folder of the page, so it needs --report.")
    show(source, deal, report, out, as_json, **others)


def show(
    source: str, deals: range | None, report: bool, out: Path | None, as_json: bool, **others: Any
) -> None:
    from simkit_analysis import ReviewPage, review

    page = ReviewPage(source, deals, out) if report else None
    listener: list[Any] = []
    reviews = review(source, deals, progress=lambda *done: listener[-1](*done), **others)
    fault = None
    while True:
        with playing.playing("turns") as progress:
            listener[:] = [progress]
            try:
                found = next(reviews, None)
            except SimkitError as error:  # the deals before it still get their page
                found, fault = None, error
        if found is None:
            break
        if page:
            page.add(found)
        output.show(found, as_json, report=page and page.path)
        if not as_json:
            output.print_text()
    if page and page.write():
        (output.notice if as_json else output.print_text)(f"Report: {page.path}")
    if fault:
        with playing.stoppable():
            raise fault
