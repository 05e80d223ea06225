"""A game with a person in it, which takes one order at a time and saves every step."""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from simkit import defaults
from simkit.cards import side_of
from simkit.engine.matches import is_decided
from simkit.engine.state import OVER, Position, Table
from simkit.engine.stock import can_draw
from simkit.engine.turn_loop import play_on
from simkit.errors import InputError, PolicyError
from simkit.inputs.messages import naming
from simkit.inputs.shells import command_line
from simkit.judging.judge import Coach
from simkit.notation.logs.checking import make_logged_turn
from simkit.notation.logs.reading import parse_log, parse_turn
from simkit.notation.logs.scenes import Scene, scenes_of
from simkit.notation.logs.transcript import ending_told
from simkit.notation.logs.writing import Dealer, logged_turn
from simkit.notation.melds import BothMelds, after_turn
from simkit.notation.model import DONE, Order, Play, Turn
from simkit.notation.moves import drawn_from, reason_for
from simkit.notation.positions.versions import KnownPosition
from simkit.notation.turn import TurnInProgress
from simkit.policies.players import player_of
from simkit.runs.playing.searches import started
from simkit.runs.workers.jobs import Threads, local_threads
from simkit.runs.workers.pool import result_of
from simkit.store.files import write_whole
from simkit.store.folder import reopened
from simkit_analysis.coaching.advice import Advice
from simkit_analysis.coaching.advise import advice_on, coach_for
from simkit_analysis.coaching.game_logs import (
    dealer_of,
    finished_data,
    finished_text,
    make_saved_turn,
)
from simkit_analysis.coaching.saved_game import FINISHED_DEALS, SEAT, GivenHint, SavedGame
from simkit_analysis.document.blocks import DataTable, Document, TableRow
from simkit_analysis.document.result import Result
from simkit_analysis.sitting.wording import seat_name
from simkit_analysis.tables.numbers import Shown

HINT_WORLDS = 450


@dataclass(frozen=True)
class Sitting(Result):
    """How far a game got. Pairs are the person's side and then the other."""

    folder: Path
    finished: bool
    totals: tuple[int, int]
    scores: list[tuple[int, int]]
    """Those of each deal that is over."""
    seed: int

    def _fields(self) -> dict[str, Any]:
        return asdict(self)

    def document(self) -> Document:
        pairs = {f"Deal {number}": pair for number, pair in enumerate(self.scores, 1)}
        rows: list[TableRow] = [
            (name, *(Shown(f"{points:,}") for points in pair))
            for name, pair in (pairs | {"Totals": self.totals}).items()
        ]
        return Document(
            "A game",
            findings=["The game is over." if self.finished else "The game is not over yet."],
            blocks=[DataTable("", ["", "your side", "the other"], rows)],
            closing=f"Seed {self.seed}, saved in {self.folder}",
        )


@contextmanager
def sit_down(saved: SavedGame, out: str | os.PathLike[str] | None) -> Iterator["LiveSitting"]:
    """Begin a game in a new folder."""
    with started(out, saved) as folder, local_threads(None, ()) as pool:
        yield LiveSitting(*folder, pool)


@contextmanager
def sit_again(folder: Path, trust: bool) -> Iterator["LiveSitting"]:
    with reopened(folder, SavedGame, trust) as opened, local_threads(None, ()) as pool:
        yield LiveSitting(*opened, pool)


def _turn_of(hint: Advice) -> Turn:
    best = hint.turns[0]
    data = {"seat": SEAT, "take": best.take or "none", "plays": best.plays, "discard": best.discard}
    return replace(parse_turn(data), take=best.take or "")


class LiveSitting:
    """A game in its locked folder, which takes the person's orders and plays the other seats.

    Call `play_on` first, and again whenever `waits` is false, until the game is `finished`.
    """

    def __init__(self, folder: Path, saved: SavedGame, pool: Threads) -> None:
        self.folder, self.saved, self.rules, self._pool = folder, saved, saved.rules, pool
        self._players = [
            result_of(pool.submit(player_of, policy, self.rules)) for policy in saved.policies
        ]
        self.finished, self.totals = False, saved.totals
        self.over: list[Dealer] = []
        self._written = sum(1 for _ in finished_data(folder))
        self._own: TurnInProgress | None = None
        self._scenes: list[Scene] = []
        self._hints: list[GivenHint] = []  # which are saved with the next order
        self._deal()

    @property
    def waits(self) -> bool:
        """Whether the person is to give an order."""
        return self._own is not None and not self._own.is_over

    @property
    def begun(self) -> Turn | None:
        """The person's turn so far."""
        return self._turn.so_far

    @property
    def position(self) -> Position:
        """What the person knows, with the turn so far."""
        return self._turn.position

    @property
    def scenes(self) -> list[Scene]:
        """The deal on the table before each of its whole turns, and after the last."""
        if not self._scenes:
            self._dealer.note_end()
            self._scenes = list(scenes_of(parse_log(self._dealer.log)))
        return self._scenes

    @property
    def melds(self) -> BothMelds:
        """Each side's melds, with the turn so far."""
        melds = self.scenes[-1].melds
        return after_turn(melds, self.begun) if self.waits and self.begun else melds

    @property
    def result(self) -> Sitting:
        scores = [tuple(deal.log["scores"]) for deal in self.over]
        return Sitting(self.folder, self.finished, self.totals, scores, self.saved.seed)

    @property
    def lead(self) -> int:
        """By how much the person has won a game that is finished."""
        ours, theirs = self.totals if self.saved.match else self.result.scores[0]
        return ours - theirs

    @property
    def outcome(self) -> str:
        if not self.lead:
            return "The deal is a tie."
        result, what = "win" if self.lead > 0 else "lose", "match" if self.saved.match else "deal"
        return f"You {result} the {what} by {abs(self.lead):,} points."

    def apply(self, *orders: Order | Play) -> list[int]:
        """Carry out orders, and return any cards drawn. An `InputError` leaves all as it was."""
        is_draw = orders[0].kind == "stock"
        if is_draw and orders[1:]:
            raise InputError("a draw can't be taken back, so it must be ordered by itself")
        turn = self._turn.after(*orders)
        drawn = drawn_from(self._dealer.table) if is_draw else []
        self._go_on_with(turn)
        return drawn

    def undo(self) -> bool:
        """Take back the last play or capture of this turn, if there is one."""
        if undone := self._turn.undone():
            self._go_on_with(undone)
        return bool(undone)

    def follow(self, hint: Advice) -> None:
        """Make the turn that a hint for this position gives, as far as it goes."""
        turn = _turn_of(hint)
        self.apply(*turn.orders, *([] if turn.take in ("stock", "none") else [DONE]))

    def hint(self) -> Advice:
        return self.hint_to_come()()

    def hint_to_come(self) -> Callable[[], Advice]:
        """The hint for the turn as it is now, which may be worked out while the game goes on."""
        known, begun = KnownPosition(self.position, self.rules), self.begun or Turn(SEAT, "")
        place = len(self.over), self.position.turns, begun.take in ("stock", "none")

        def advise() -> Advice:
            by_points = not self.saved.match
            advice = advice_on(known, self._coach, self._pool, (), by_points, HINT_WORLDS, 0)
            rest = _turn_of(advice)
            whole = Turn(SEAT, begun.take or rest.take, begun.plays + rest.plays, rest.discard)
            self._hints.append(GivenHint(*place, logged_turn(whole)))
            return advice

        return advise

    @cached_property
    def _coach(self) -> Coach:
        return coach_for(self.rules, defaults.JUDGE, self._pool)

    def play_on(self) -> Iterator[str]:
        """Go on to the person's next order or to the end, and tell what happens on the way."""
        while not (self.waits or self.finished):
            position = self._dealer.table.position
            if not position.turns and not self._own and not self._is_past:
                deal = f"\nDeal {len(self.over) + 1}. " if self.saved.match else ""
                yield f"{deal}You are side 0."
            if position.phase == OVER:
                yield from self._end_deal()
            elif position.turns == len(self._turns) and self._is_past:
                with self._damage():
                    raise InputError("it stops short, and yet another follows")
            elif position.seat == SEAT and position.turns == len(self._turns) and not self._own:
                yield from self._begin_own_turn()
            elif news := self._make_turn():
                yield news

    @property
    def _turn(self) -> TurnInProgress:
        if self._own is None or self._own.is_over:
            raise InputError("it is not your turn")
        return self._own

    @property
    def _turns(self) -> list[dict[str, Any]]:
        """The saved turns of the deal on the table."""
        return self.saved.deals[len(self.over)]

    @property
    def _is_past(self) -> bool:
        """Whether the deal on the table was over before the game was last left."""
        return len(self.over) + 1 < len(self.saved.deals)

    @contextmanager
    def _damage(self) -> Iterator[None]:
        with SavedGame.damage(self.folder), naming(f"deal {len(self.over)}"):
            yield

    def _deal(self) -> None:
        self._dealer = dealer_of(self.saved, len(self.over), self.totals)
        self._scenes = []
        if len(self.over) == len(self.saved.deals):
            self.saved.deals.append([])
        self._saved_turns = len(self._turns)

    def _end_deal(self) -> Iterator[str]:
        dealer, is_past = self._dealer, self._is_past
        dealer.note_end()
        ending = "" if is_past else "\n".join(ending_told(self.scenes[-1]))
        ours, theirs = dealer.log["scores"]
        totals = self.totals[0] + ours, self.totals[1] + theirs
        is_last = not self.saved.match or is_decided(dealer.table.position.rules, *totals)
        if len(self._turns) > len(dealer.log["turns"]) or (is_last and is_past):
            with self._damage():
                raise InputError("play goes on after its end")
        if len(self.over) >= self._written:
            lines = f"{finished_text(self.folder)}\n{json.dumps(dealer.log)}\n".lstrip()
            write_whole(self.folder, FINISHED_DEALS, lines.encode(), sync=True)
        self.over.append(dealer)
        self.totals, self.finished = totals, is_last
        if not self.finished:
            self._deal()
        if not is_past:
            yield ending

    def _begin_own_turn(self) -> Iterator[str]:
        table, begun = self._dealer.table, self.saved.begun
        with self._damage():
            self._own = TurnInProgress(table).after(*parse_turn(begun).orders if begun else ())
        if not begun and table.position.rules.lay_down and not can_draw(table.position):
            self._own.apply(Order("none"))
            yield "The stock is spent. Table what you can, and then say done."

    def _go_on_with(self, turn: TurnInProgress) -> None:
        self._own = turn
        while self._hints:
            self.saved.hints.append(self._hints.pop(0))
        if self.waits:
            self.saved.begun = logged_turn(self.begun) if self.begun else None
            self.saved.save(self.folder)
        else:
            self._make_turn()

    def _make_turn(self) -> str:
        """Make the next turn, and return what the person is to be told of it, if anything."""
        table, position = self._dealer.table, self._dealer.table.position
        seat, number = position.seat, position.turns
        is_new = number == len(self._turns)
        if not is_new:
            self._repeat_turn(table.copied())
        elif self._own and self._own.so_far:
            make_logged_turn(table, self._own.so_far, number)
            self._own = self.saved.begun = None
        else:
            self._ask_policy(table)
        self._dealer.note_turn()
        self._scenes = []
        if is_new:
            self._turns.append(self._dealer.log["turns"][-1])
            self.saved.save(self.folder)
        is_recent = number > self._saved_turns - self.rules.players and not self._is_past
        if seat == SEAT or not is_recent:
            return ""
        return f"{seat_name(seat, self.rules.players)} {self.scenes[number].told(False)}."

    def _repeat_turn(self, twin: Table) -> None:
        """Make a saved turn again. Its policy is asked too, only to use up its random numbers."""
        seat = twin.position.seat
        with self._damage():
            make_saved_turn(self._dealer, self._turns[twin.position.turns])
        if seat != SEAT and not self._is_past:
            self._ask_policy(twin)
            self._dealer.table.position.streams[seat].state = twin.position.streams[seat].state

    def _ask_policy(self, table: Table) -> None:
        position, (ours, theirs) = table.position, self._players
        name = self.saved.policies[side_of(position.seat)].name
        try:
            job = self._pool.submit(play_on, table, ours, theirs, position.turns + 1)
            cause = "" if result_of(job) else reason_for(position)
        except Exception as error:  # whatever a user's compiled code raises
            cause = f"{type(error).__name__}: {error}"
        if cause:
            check = command_line("simkit", "policies", "check", name)
            raise PolicyError(f"{name} failed: {cause}. To see where: {check}")
