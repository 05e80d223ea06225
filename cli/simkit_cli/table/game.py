"""A game against the computer players, in the folder that `simkit play` uses too."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple, Self

from msgspec.structs import replace

from simkit.errors import InputError
from simkit.notation.card_words import parse_card
from simkit.notation.logs.reading import parse_log
from simkit.notation.logs.scenes import Scene, scenes_of
from simkit.notation.logs.score_sheet import ScoreLine, score_lines
from simkit.notation.logs.transcript import how_it_ended
from simkit.notation.telling import seat_titles
from simkit.runs.playing.searches import started
from simkit.runs.request.spec import choose_seed
from simkit.runs.workers.jobs import Threads
from simkit.store.folder import reopened
from simkit_analysis.coaching.saved_game import SEAT, SavedGame
from simkit_analysis.report.position import Button
from simkit_analysis.sitting.live import LiveSitting
from simkit_cli.table.clicks import clicked_orders
from simkit_cli.table.felt import final_table, own_table, prompt_in, table_after
from simkit_cli.table.review import review_of
from simkit_cli.table.rule_words import plain_notes
from simkit_cli.table.saved_work import title_of
from simkit_cli.table.session import Form, Session


class ScoreSheet(NamedTuple):
    """A deal that is over."""

    scenes: list[Scene]
    ending: str
    lines: list[list[ScoreLine]]


class GameSession(Session):
    """A game. Its folder is locked only during a request, so a terminal can take over."""

    TEMPLATE = "game.html"

    def __init__(self, folder: Path, trust: bool, pool: Threads) -> None:
        with reopened(folder, SavedGame, trust) as (_, saved):
            super().__init__(title_of(saved), folder)
        self._folder, self._trust, self._pool = folder, trust, pool
        self._titles, self.by_suit = seat_titles(saved.players, SEAT), False
        self._stored = b""  # what the folder held when `_sitting` was last in step with it
        self._sheets: list[ScoreSheet] = []
        self._deal = 0  # the one that is shown, which waits at its end for the person

    @classmethod
    def begin(cls, saved: SavedGame, out: str | os.PathLike[str] | None, pool: Threads) -> Self:
        saved.check()
        with started(out, saved) as (folder, _):
            has_code = saved.runs_user_code
        return cls(folder, has_code, pool)

    @contextmanager
    def locked(self) -> Iterator[None]:
        file = self._folder / SavedGame.FILE
        with super().locked(), reopened(self._folder, SavedGame, self._trust) as (_, saved):
            stored, self._stored = self._stored, b""
            if stored != file.read_bytes():
                self._sitting, self._sheets = LiveSitting(self._folder, saved, self._pool), []
                sitting = self._play_on()
                has_moved = sitting.waits and (sitting.begun or _own_turns(sitting.scenes))
                self._deal = max(len(sitting.over) - (not has_moved), 0)
                self.step += 1
            yield
            self._stored = file.read_bytes()

    def _play_on(self) -> LiveSitting:
        self.drop_answers()
        for _ in self._sitting.play_on():
            pass
        for deal in self._sitting.over[len(self._sheets) :]:
            scenes, position = list(scenes_of(parse_log(deal.log))), deal.table.position
            ending = how_it_ended(position, self._titles[position.seat])
            self._sheets.append(
                ScoreSheet(scenes, ending, [score_lines(scenes[-1], side) for side in (0, 1)])
            )
        return self._sitting

    def apply(self, order: str, form: Form) -> Session | None:
        sitting = self._sitting
        if order == "review":
            return review_of(self, self._folder, SEAT)
        if order == "again":
            anew = replace(sitting.saved, seed=choose_seed(None), deals=[], begun=None, hints=[])
            following = self.begin(anew, None, self._pool)
            following.by_suit = self.by_suit
            return following
        if order == "sort":
            self.by_suit = not self.by_suit
        elif self._deal < len(self._sheets):
            if order != "next" or self._deal + sitting.finished == len(self._sheets):
                raise InputError("this deal is over")
            self._deal += 1
        elif order == "hint":
            self.ask(sitting.hint_to_come())
        else:
            self._move(order, form)
            self._play_on()
        return None

    def _move(self, order: str, form: Form) -> None:
        if order == "undo":
            if not self._sitting.undo():
                raise InputError("there is nothing to take back. A draw stands, once it is seen")
        elif order == "follow":
            if not (self.job and self.job.result):
                raise InputError("there is no hint to follow")
            self._sitting.follow(self.job.result)
        else:
            chosen = list(map(parse_card, form.getlist("card")))
            self._sitting.apply(*clicked_orders(order, chosen, form, lambda meld: f"#{meld + 1}"))

    def page(self) -> dict[str, Any]:
        sitting, sheets = self._sitting, self._sheets[: self._deal + 1]
        sheet = sheets[-1] if self._deal < len(sheets) else None
        scenes = sheet.scenes if sheet else sitting.scenes
        last = max(_own_turns(scenes), default=-1)
        is_last = sitting.finished and len(sheets) == len(self._sheets)
        if sheet:
            table, buttons = final_table(scenes[-1], self.by_suit), list[Button]()
        else:
            table, buttons = own_table(sitting, scenes[last + 1], self.by_suit)
            table.hand.buttons = [
                Button("sort", f"Sort by {'rank' if self.by_suit else 'suit'}", "S")
            ]
        moves = pairwise(scenes[max(last, 0) :] if sheet or not sitting.begun else ())
        movers = [self._titles[scene.turn.seat] for scene in scenes[:-1]]
        turns = [(who, scene.told(False, who)) for who, scene in zip(movers, scenes, strict=False)]
        return {
            "table": table,
            "frames": [table_after(*move, self.by_suit) for move in moves],
            "buttons": buttons,
            "prompt": sitting.outcome
            if is_last
            else sheet.ending
            if sheet
            else prompt_in(sitting.position),
            "turns": turns,
            "last": last,
            "deal": self._deal + 1,
            "sheet": sheet,
            "sheets": sheets,
            "is_last": is_last,
            "has_won": is_last and sitting.lead > 0,
            "saved": sitting.saved,
            "rules": sitting.rules,
            "notes": plain_notes(sitting.rules, sitting.saved.policies),
        }


def _own_turns(scenes: list[Scene]) -> list[int]:
    return [scene.number for scene in scenes[:-1] if scene.turn.seat == SEAT]
