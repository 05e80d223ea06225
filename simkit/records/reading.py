"""Reading a typed record into seats' logs, each as far as it is right."""

import dataclasses
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from simkit.cards import ACE, FOUR, TWO, rank_of
from simkit.errors import InputError
from simkit.inputs.messages import naming, quoted
from simkit.inputs.values import parse_integer
from simkit.logs.reading import DealLog
from simkit.positions.card_words import ANY_SUIT
from simkit.records.following import Reading
from simkit.records.guesses import Lessons
from simkit.records.lines import FORMAT, MAX_TURNS, Line, TypedDeal, rules_and_seats, typed_deals

MOST_READINGS = 200
_JOINS_NOTE = "The record has a join that its game does not allow, so it is read with joins = all."


class Record(NamedTuple):
    log: DealLog
    fault: InputError | None
    """The slip at which the log stops."""
    notes: tuple[str, ...]
    bare: frozenset[int]
    """The ranks whose suits are made up and don't matter."""


def numbered_deals(text: str) -> Iterator[tuple[int, TypedDeal]]:
    for place, deal in enumerate(typed_deals(text)):
        line = deal.one("deal")
        with naming(f"line {line and line.number}"):
            number = parse_integer(line.words) if line else place
        yield number, deal


def best_reading(deal: TypedDeal, folder: Path | None) -> tuple[Reading, InputError | None]:
    """The one that gets furthest, and the slip that stops it. A rule file may be in `folder`."""
    rules, names = rules_and_seats(deal, folder)
    lessons, attempts = Lessons(), list[tuple[Reading, InputError | None]]()
    for _ in range(MOST_READINGS):
        learnt = len(lessons)
        try:
            reading = Reading(deal, rules, names, lessons)
        except InputError:
            if not attempts:
                raise
            break
        attempts.append((reading, fault := _first_slip(reading, deal)))
        if not fault or len(lessons) == learnt:
            break
    return max(reversed(attempts), key=lambda attempt: len(attempt[0].turns))


def read_deal(deal: TypedDeal, folder: Path) -> Record:
    reading, fault = best_reading(deal, folder)
    notes: tuple[str, ...] = ()
    if fault and reading.log.rules.joins != "all" and not deal.one("format"):
        # A record tells what happened, so a join in it shows what its table allowed.
        headings = [*deal.headings, Line(0, "format", str(FORMAT))]
        other = best_reading(dataclasses.replace(deal, headings=headings), folder)
        if len(other[0].turns) > len(reading.turns):
            (reading, fault), notes = other, (_JOINS_NOTE,)
    log = reading.log
    if blind := [each for each in reading.blind if each[1].is_open]:
        turn, guess = blind[0]
        log, where = replace(log, turns=log.turns[:turn]), f"line {deal.turns[turn].number}"
        source = f"of line {guess.place[0]}" if guess.place[0] else "that began the pile"
        fault = InputError(
            f"{where}: from here on you would have known the forgotten card {source}. Name it"
        )
    if fault and not log.turns:
        raise fault
    if fault or not reading.is_over:
        log = replace(log, scores=None)
    assumed, bare = _assumptions(reading)
    return Record(log, fault, notes + assumed, bare)


def _first_slip(reading: Reading, deal: TypedDeal) -> InputError | None:
    try:
        for number, line in enumerate(deal.turns):
            with naming(f"line {line.number}"):
                if number == MAX_TURNS:
                    raise InputError(f"a deal may have {MAX_TURNS} turns")
                reading.follow(line, not deal.is_open or line is not deal.turns[-1])
    except InputError as slip:
        return slip
    if stray := deal.stray:
        return InputError(
            f"line {stray.number}: {quoted(stray.words)} is no turn. "
            "Write one as in `me: draw 7; discard 5`"
        )
    return None


def _assumptions(reading: Reading) -> tuple[tuple[str, ...], frozenset[int]]:
    ranks = {rank_of(guess.card) for guess in reading.guesses.made if guess.typed >= ANY_SUIT}
    if not (ranks and reading.log.rules.runs):
        return (), frozenset(range(TWO, ACE + 1) if ranks else ())
    note = "Cards without suits were given suits that make as few runs as the record allows."
    return (note,) if max(ranks) >= FOUR else (), frozenset()
