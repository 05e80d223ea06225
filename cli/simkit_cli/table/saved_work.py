"""The saved games, positions and records that the first page lists."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime
from pathlib import Path
from typing import NamedTuple

from simkit.errors import InputError
from simkit.inputs.messages import counted
from simkit.notation.cards import cards_text
from simkit.notation.positions.position_file import parse_position
from simkit.store.folder import DEFAULT_PARENT
from simkit.store.saved import FolderRecord
from simkit_analysis.coaching.saved_game import SavedGame
from simkit_analysis.kinds import record_class_in
from simkit_analysis.sitting import KINDS
from simkit_analysis.sitting.record_draft import RecordDraft
from simkit_analysis.sitting.saved_drafts import SavedDraft, SavedRecordDraft
from simkit_analysis.tables.subjects import game_title

MOST_LISTED = 50


class SavedWork(NamedTuple):
    folder: Path
    time: str
    title: str
    score: str
    state: str


def kind_in(folder: Path) -> type[FolderRecord] | None:
    """The record of a folder, if it is of a kind that the table opens."""
    found = record_class_in(folder)
    return found if found in [kind.record_class for kind in KINDS] else None


def saved_work(others: Iterable[Path]) -> list[SavedWork]:
    """What the usual folder and some `others` hold, the latest first."""
    found = {}
    for folder in {each.resolve(): each for each in (*DEFAULT_PARENT.glob("*"), *others)}.values():
        with suppress(OSError):
            if kind := kind_in(folder):
                found[folder] = (folder / kind.FILE).stat().st_mtime, kind
    latest = sorted(found.items(), key=lambda each: -each[1][0])[:MOST_LISTED]
    return [
        SavedWork(folder, _time(time), *_about(folder, kind)) for folder, (time, kind) in latest
    ]


def title_of(saved: SavedGame) -> str:
    return f"{game_title(saved.rules)}, against {saved.against.name}"


def _time(seconds: float) -> str:
    time = datetime.fromtimestamp(seconds)
    day = {0: "Today", 1: "Yesterday"}.get((date.today() - time.date()).days)
    return f"{day or f'{time.day} {time:%b %Y}'}, {time:%H:%M}"


def _about(folder: Path, kind: type[FolderRecord]) -> tuple[str, str, str]:
    """A folder's title, score and state."""
    try:
        saved = kind.read(folder)
        if isinstance(saved, SavedGame):
            return _of_game(saved, folder)
        assert isinstance(saved, SavedDraft)
        return _of_draft(saved)
    except InputError:
        return f"A {kind.NOUN}", "", "Can't be read"


def _of_game(saved: SavedGame, folder: Path) -> tuple[str, str, str]:
    scores, turns = saved.scores(folder), saved.deals[-1] if saved.deals else []
    ours, theirs = map(sum, zip(saved.totals if saved.match else (0, 0), *scores, strict=True))
    state = f"Deal {len(scores) + 1} of a match" if saved.match else "One deal"
    state += f", after {counted(len(turns), 'turn')}"
    if saved.extent(folder).complete:
        state = "You won" if ours > theirs else "You lost" if ours < theirs else "A tie"
    return title_of(saved), f"{ours:,} to {theirs:,}" if scores or saved.match else "", state


def _of_draft(saved: SavedDraft) -> tuple[str, str, str]:
    if isinstance(saved, SavedRecordDraft):
        record = RecordDraft(tuple(saved.text.splitlines()))
        rules, score = record.rules, record.pair("scores") or record.pair("totals")
        state = f"{counted(len(record.turns), 'turn')} recorded"
    else:
        typed = parse_position(saved.text)
        rules, score = typed.rules, typed.totals if any(typed.totals) else None
        state = f"Holding {cards_text(typed.hand)}" if typed.hand else "No cards yet"
    return (
        f"A {saved.NOUN} of {game_title(rules)}",
        "{:,} to {:,}".format(*score) if score else "",
        state,
    )
