"""`simkit review`: grade the turns of a deal."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from simkit.errors import SimkitError
from simkit_cli import options, output, playing

if TYPE_CHECKING:
    from simkit_analysis.coaching.review_rows import DealReview


@click.command("review")
@click.argument("source", metavar="(FILE | DIR)")
@options.deal_range_option
@options.seat_option
@options.reading_option
@options.points_option
@options.judge_option
@options.worlds_option(800)
@options.seed_option
@options.threads_option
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
    from simkit_analysis.coaching.review import review
    from simkit_analysis.coaching.review_page import MAX_DEALS, page_for, write_review

    if report and deals and len(deals) > MAX_DEALS:
        raise click.UsageError(f"A page holds at most {MAX_DEALS} deals.")
    page = page_for(source, deals, out) if report else None
    kept: list[DealReview] = []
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
        if report and len(kept) <= MAX_DEALS:
            kept.append(found)
        if as_json:
            output.print_json(found.data() | {"report": page})
        else:
            _print(found)
    if page and kept:
        if len(kept) > MAX_DEALS:
            output.notice(f"The page has only the first {MAX_DEALS} deals.")
        write_review(kept[:MAX_DEALS], page)
        (output.notice if as_json else output.print_text)(f"Report: {page}")
    if fault:
        with playing.stoppable():
            raise fault


def _brief(turn: str) -> str:
    return turn.replace(" from the stock", "")


def _print(found: "DealReview") -> None:
    from simkit_analysis.tables.numbers import plus_minus

    output.print_text(f"Deal {found.deal}\n")
    for row in found.mistakes:
        drew = f", and drew {row.drew}" if row.drew else ""
        output.print_text(
            f"Turn {row.turn}, seat {row.seat}: a {row.grade}, which cost "
            f"{plus_minus(row.cost, row.cost_high - row.cost)} points.\n"
            f"  Held:   {row.hand}{drew}\n"
            f"  Played: {_brief(row.played)}\n  Better: {_brief(row.best)}\n  {row.reason}\n"
        )
    rows = [
        (
            row.turn,
            row.seat,
            _brief(row.played),
            "" if row.best == row.played else _brief(row.best),
            "" if row.best == row.played else plus_minus(row.cost, row.cost_high - row.cost),
            row.grade or "",
        )
        for row in found.turns
    ]
    headings = ["turn", "seat", "played", "best, if another", "cost", ""]
    output.print_table(headings, rows, title="Every choice", align="rrllr")
    output.print_text()
    totals = [
        (
            seat.seat,
            seat.choices,
            seat.mistakes,
            plus_minus(seat.cost, seat.cost_high - seat.cost),
            plus_minus(seat.luck, seat.luck_high - seat.luck, signed=True),
        )
        for seat in found.seats
    ]
    output.print_table(["seat", "choices", "mistakes", "cost", "luck"], totals, align="rrrrr")
    if account := found.account:
        entries = [
            (e.item, plus_minus(e.points, e.high - e.points, signed=True)) for e in account.entries
        ]
        entries.append((f"side {account.side}'s margin", f"{account.margin:+,}".replace("-", "−")))
        output.print_text()
        output.print_table(["", "points"], entries, title="The account", align="lr")
    output.print_text(
        f"\nIn points, with 95% intervals from {found.worlds:,} worlds, seed {found.seed}."
    )
    if any(row.for_match for row in found.turns):
        output.print_text(
            "This deal could end the match, so a cost is the lost chance of winning it, in points."
        )
    for note in found.notes:
        output.print_text(f"Note: {note}")
    output.print_text()
