"""Reading a typed record into seats' logs, each as far as it is right."""

import dataclasses
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from simkit.cards import FOUR, rank_of
from simkit.errors import InputError
from simkit.inputs.messages import naming, quoted
from simkit.inputs.values import parse_integer
from simkit.notation.logs.transcript import check_scores
from simkit.notation.model import DealLog, Turn
from simkit.notation.records.following import RecordFollower
from simkit.notation.records.guesses import Deductions
from simkit.notation.records.lines import (
    FORMAT,
    MAX_TURNS,
    RecordLine,
    TypedDeal,
    rules_and_seats,
    titles_of,
    typed_deals,
)

MOST_READINGS = 200
_JOINS_NOTE = "The record has a join that its game does not allow, so it is read with joins = all."


class RecordedDeal(NamedTuple):
    log: DealLog
    fault: InputError | None
    """The slip at which the log stops."""
    notes: tuple[str, ...]
    begun: Turn | None
    """A last turn that is not finished."""
    titles: tuple[str, ...]
    """What to call each seat."""


def numbered_deals(text: str) -> Iterator[tuple[int, TypedDeal]]:
    """A record's deals with their numbers. One with none follows on from the last, or is 0."""
    number = -1
    for deal in typed_deals(text):
        line = deal.one("deal")
        with naming(f"line {line and line.number}"):
            number = parse_integer(line.words) if line else number + 1
        yield number, deal


def best_reading(deal: TypedDeal, folder: Path | None) -> tuple[RecordFollower, InputError | None]:
    """The reading that gets furthest, and any slip that stops it. Rule files are in `folder`."""
    rules, names = rules_and_seats(deal, folder)
    deductions, attempts = Deductions(), list[tuple[RecordFollower, InputError | None]]()
    for left in reversed(range(MOST_READINGS)):
        learnt = deductions.count()
        try:
            reading = RecordFollower(deal, rules, names, deductions)
        except InputError:
            if left and deductions.count() != learnt:
                continue
            if not attempts:
                raise
            break
        attempts.append((reading, fault := _first_slip(reading, deal)))
        if not fault or deductions.count() == learnt:
            break
    return max(reversed(attempts), key=lambda attempt: len(attempt[0].turns))


def read_deal(deal: TypedDeal, folder: Path) -> RecordedDeal:
    reading, fault = best_reading(deal, folder)
    notes: tuple[str, ...] = ()
    if fault and reading.log.rules.joins != "all" and not deal.one("format"):
        # A record tells what happened, so a join in it shows what its table allowed.
        headings = [*deal.headings, RecordLine(0, "format", str(FORMAT))]
        other = best_reading(joining := dataclasses.replace(deal, headings=headings), folder)
        if len(other[0].turns) > len(reading.turns):
            (reading, fault), deal, notes = other, joining, (_JOINS_NOTE,)
    if fault and (unfinished := _stopping_within_a_turn(deal, reading, folder)):
        reading, fault = unfinished, None
    log = reading.log
    if blind := [each for each in reading.blind if each[1].is_open]:
        turn, guess = blind[0]
        log, where = replace(log, turns=log.turns[:turn]), deal.turns[turn].place
        lines = (line for line in (*deal.headings, *deal.turns) if line.number == guess.place[0])
        source = f"of {next(lines).place}" if guess.place[0] else "that began the pile"
        fault = InputError(
            f"{where}: from here on you would have known the forgotten card {source}. Name it"
        )
    if fault and not log.turns:
        raise fault
    if not fault and (scores := deal.one("scores")):
        try:
            check_scores(log, reading.table)
        except InputError as error:
            fault = InputError(f"{scores.place}: {error}")
    if fault or not reading.is_over:
        log = replace(log, scores=None)
    begun = reading.begun.turn if reading.begun and not fault else None
    titles = titles_of(deal, reading.names)
    return RecordedDeal(log, fault, (*notes, *_assumptions(deal, log)), begun, titles)


def _stopping_within_a_turn(
    deal: TypedDeal, whole: RecordFollower, folder: Path
) -> RecordFollower | None:
    """The reading of a record whose only lack is the end of its last turn."""
    if len(whole.turns) != len(deal.turns) - 1 or deal.all("scores"):
        return None
    reading, fault = best_reading(dataclasses.replace(deal, is_open=True), folder)
    if fault or not reading.begun or reading.guesses.forgotten(reading.seat):
        return None
    return None if reading.begun.has_ended else reading


def _first_slip(reading: RecordFollower, deal: TypedDeal) -> InputError | None:
    try:
        for number, line in enumerate(deal.turns):
            with naming(line.place):
                if number == MAX_TURNS:
                    raise InputError(f"a deal may have {MAX_TURNS} turns")
                reading.follow(line, not deal.is_open or line is not deal.turns[-1])
    except InputError as slip:
        return slip
    if stray := deal.stray:
        return InputError(
            f"{stray.place}: {quoted(stray.words)} is no turn. "
            "Write one as in `me: draw 7; discard 5`, or put # before a remark"
        )
    return None


def _assumptions(deal: TypedDeal, log: DealLog) -> Iterator[str]:
    if deal.titles:
        lines = [title.number for title in deal.titles]
        where = f"Lines {lines[0]} to {lines[-1]} are" if lines[1:] else f"Line {lines[0]} is"
        yield f"{where} taken for a title."
    suitless = [*log.suitless, *(card for turn in log.turns for card in turn.suitless)]
    if log.rules.runs and any(rank_of(card) >= FOUR for card in suitless):
        yield "Cards without suits are taken to make as few runs as the record allows."
