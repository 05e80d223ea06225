"""The deals of a game that a person played, as logs."""

from collections.abc import Iterator
from pathlib import Path

from simkit.engine.state import OVER
from simkit.errors import InputError
from simkit.inputs.messages import naming
from simkit.inputs.text import read_text
from simkit.notation.logs.checking import make_logged_turn
from simkit.notation.logs.reading import parse_log, parse_turn, read_log_data
from simkit.notation.logs.seat_logs import as_seen_by
from simkit.notation.logs.writing import Dealer
from simkit.notation.model import DealLog
from simkit.runs.workers.chunk import schedule_of
from simkit.store.saved import MAX_SAVED_BYTES
from simkit_analysis.coaching.saved_game import FINISHED_DEALS, SEAT, SavedGame


def dealer_of(saved: SavedGame, index: int, totals: tuple[int, int]) -> Dealer:
    schedule = schedule_of(saved.cell, 0, totals)
    schedule.index = index
    return Dealer(saved.rules, schedule)


def make_saved_turn(dealer: Dealer, data: object) -> None:
    number = dealer.table.position.turns
    with naming(f"turn {number}"):
        turn = parse_turn(data)
    make_logged_turn(dealer.table, turn, number)


def finished_text(folder: Path) -> str:
    """The file of finished deals, with any notes that its owner has added."""
    file = folder / FINISHED_DEALS
    return read_text(file, MAX_SAVED_BYTES).rstrip() if file.exists() else ""


def finished_data(folder: Path) -> Iterator[tuple[int, object]]:
    return read_log_data(folder / FINISHED_DEALS) if finished_text(folder) else iter(())


def later_logs(folder: Path, first: int) -> Iterator[tuple[DealLog, InputError | None]]:
    """The deals from `first` on, made from the saved turns, and any damage that cut one short.

    A deal that is not over holds only what the person saw, since the game may yet go on.
    """
    saved = SavedGame.read(folder)
    totals = saved.totals
    if first and not any(saved.deals[first:]):
        return
    for index, turns in enumerate(saved.deals or [[]]):
        dealer, fault = dealer_of(saved, index, totals), None
        try:
            with SavedGame.damage(folder), naming(f"deal {index}"):
                _play_saved(dealer, turns, is_last=index + 1 >= len(saved.deals))
        except InputError as error:
            if index < first or not dealer.log["turns"]:
                raise
            fault = error
        log = parse_log(dealer.log)
        if index >= first and (turns or not index):
            yield log if log.scores and not fault else as_seen_by(log, SEAT), fault
        if not log.scores or fault:
            return
        totals = totals[0] + log.scores[0], totals[1] + log.scores[1]


def _play_saved(dealer: Dealer, turns: list[dict[str, object]], is_last: bool) -> None:
    try:
        for data in turns:
            make_saved_turn(dealer, data)
            dealer.note_turn()
    finally:
        dealer.note_end()
    if not is_last and dealer.table.position.phase != OVER:
        raise InputError("it stops short, and yet another follows")
