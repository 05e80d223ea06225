"""A person plays a deal or a match against a policy. Every step is saved."""

import json
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from simkit.cards import side_of
from simkit.engine.matches import is_decided
from simkit.engine.state import OVER
from simkit.engine.stock import can_draw
from simkit.engine.turn_loop import play_on
from simkit.errors import InputError, PolicyError
from simkit.inputs.messages import naming
from simkit.logs.checking import make_logged_turn, reason_for
from simkit.logs.reading import Turn, parse_log, parse_turn
from simkit.logs.recording import Dealer, last_turn, logged_turn
from simkit.logs.seat_logs import drawn_from
from simkit.logs.transcript import cards_text, ending_told, turn_told
from simkit.policies.players import player_of
from simkit.policies.policy import Policy
from simkit.positions.typed_turns import Order, read_orders
from simkit.rules.ruleset import Rules, parse_totals
from simkit.runs.cell import Cell
from simkit.runs.pool import result_of
from simkit.runs.runner import explaining
from simkit.runs.single import as_policy, rules_in_force
from simkit.runs.spec import check_numbers, choose_seed
from simkit.runs.store.files import locked, write_whole
from simkit.runs.store.policy_copies import copy_in, write_copies
from simkit.runs.store.writer import DEFAULT_PARENT, check_unused, make_folder
from simkit.runs.workers.chunk import schedule_of
from simkit.runs.workers.jobs import Threads, local_threads
from simkit_analysis.experiments.advise import advice_on, bench_for
from simkit_analysis.experiments.own_turn import OwnTurn
from simkit_analysis.experiments.play_record import (
    FINISHED_DEALS,
    RECORD,
    PlayRecord,
    read_play,
    write_play,
)
from simkit_analysis.experiments.play_text import (
    HELP,
    prompt_for,
    seat_name,
    table_text,
    with_symbols,
)
from simkit_analysis.experiments.position_sources import Question
from simkit_analysis.experiments.records import check_trust, way_on
from simkit_analysis.tables.subjects import game_title

SEAT = 0
HINT_WORLDS, HINTS = 1000, 3

Ask = Callable[[str], str]
Tell = Callable[[str], None]


@dataclass(frozen=True)
class Sitting:
    """How far a game got. Pairs are the person's side and then the other."""

    folder: Path
    finished: bool
    totals: tuple[int, int]
    scores: list[tuple[int, int]]
    """Those of each deal that is over."""
    seed: int


def play(
    game: str | os.PathLike[str] | Rules,
    *,
    against: str | Policy = "master",
    partner: str | Policy = "master",
    match: bool = False,
    players: int | None = None,
    rules: Mapping[str, object] | None = None,
    totals: tuple[int, int] = (0, 0),
    seed: int | None = None,
    out: str | os.PathLike[str] | None = None,
    ask: Ask = input,
    tell: Tell = print,
) -> Sitting:
    """Sit at seat 0, as `simkit play` does. `ask` gets a prompt, and raises `EOFError` to stop."""
    in_force = rules_in_force(game, players, rules)
    record = PlayRecord(
        game=in_force.game,
        players=in_force.players,
        options=in_force.changes(),
        against=as_policy(against, in_force),
        partner=as_policy(partner if in_force.players > 2 else against, in_force),
        seed=choose_seed(seed),
        match=match,
        totals=parse_totals(totals),
    )
    _cell_of(record, record.policies)
    with explaining(Path(out or DEFAULT_PARENT)):
        if out is not None:
            check_unused(Path(out))
        folder = make_folder(None if out is None else Path(out), "play", in_force.game)
    with explaining(folder, advice=way_on(folder, record.policies)), locked(folder):
        check_unused(folder)
        write_copies(folder, record.policies)
        write_play(folder, record)
        return _sit(folder, record, ask, tell)


def resume_play(
    folder: str | os.PathLike[str], *, trust: bool = False, ask: Ask = input, tell: Tell = print
) -> Sitting:
    """Go on with a game from where it was left, even in the middle of a turn."""
    path = Path(folder)
    with explaining(path, advice=way_on(path, read_play(path).policies)), locked(path):
        record = read_play(path)
        check_trust(path / RECORD, record.policies, trust)
        return _sit(path, record, ask, tell)


def _cell_of(record: PlayRecord, policies: tuple[Policy, Policy]) -> Cell:
    cell = Cell(record.rules, policies, record.seed, 1, record.match, record.totals)
    check_numbers(cell)
    return cell


def _sit(folder: Path, record: PlayRecord, ask: Ask, tell: Tell) -> Sitting:
    with local_threads(None, ()) as pool:
        return _Game(folder, record, pool, ask, tell).play()


class _Game:
    def __init__(
        self, folder: Path, record: PlayRecord, pool: Threads, ask: Ask, tell: Tell
    ) -> None:
        self._folder, self._record, self._pool, self._rules = folder, record, pool, record.rules
        self._ask = ask
        self._tell: Tell = lambda text: tell(with_symbols(text))
        partner, against = (copy_in(folder, policy) for policy in record.policies)
        self._cell = _cell_of(record, (partner, against))
        self._players = [
            result_of(pool.submit(player_of, p, self._rules)) for p in (partner, against)
        ]
        self._melds: tuple[list[list[int]], ...] = ([], [])

    def play(self) -> Sitting:
        record, logs, totals = self._record, list[dict[str, Any]](), self._record.totals
        self._tell(
            f"{game_title(self._rules)}, against {record.against.name}. Type help to see what you "
            f"can say.\nEvery step is saved in {self._folder}"
        )
        finished = False
        try:
            while not finished:
                dealer = self._deal(len(logs), totals)
                logs.append(dealer.log)
                lines = "".join(json.dumps(log) + "\n" for log in logs)
                write_whole(self._folder, FINISHED_DEALS, lines.encode(), sync=True)
                totals = totals[0] + dealer.log["scores"][0], totals[1] + dealer.log["scores"][1]
                finished = not record.match or is_decided(dealer.table.position.rules, *totals)
        except EOFError:
            self._tell(f"\nStopped.{way_on(self._folder, record.policies)}")
        else:
            lead = (
                totals[0] - totals[1] - (record.totals[0] - record.totals[1]) * (not record.match)
            )
            result = (
                f"You {'win' if lead > 0 else 'lose'} the {'match' if record.match else 'deal'}"
            )
            self._tell(f"\n{result} by {abs(lead):,} points." if lead else "\nThe deal is a tie.")
        scores = [(log["scores"][0], log["scores"][1]) for log in logs]
        return Sitting(self._folder, finished, totals, scores, record.seed)

    def _deal(self, index: int, totals: tuple[int, int]) -> Dealer:
        record, schedule = self._record, schedule_of(self._cell, 0, totals)
        schedule.index = index
        dealer, self._melds = Dealer(self._rules, schedule), ([], [])
        record.deals += [[]] * (index == len(record.deals))
        saved, position = list(map(parse_turn, record.deals[index])), dealer.table.position
        is_past = index + 1 < len(record.deals)
        if not is_past:
            self._tell(
                f"\nDeal {index + 1}. You are side 0." if record.match else "You are side 0."
            )
        while position.phase != OVER:
            before, number = dealer.table.copied(), position.turns
            if number < len(saved):
                with naming(f"{self._folder / RECORD} is damaged"):
                    make_logged_turn(dealer.table, saved[number], number)
            elif position.seat == SEAT:
                make_logged_turn(dealer.table, self._own_turn(dealer), number)
                record.begun = None
            else:
                self._their_turn(dealer)
            dealer.log["turns"].append(last_turn(position))
            turn = parse_turn(dealer.log["turns"][-1])
            told = turn_told(turn, before, dealer.table, self._melds[side_of(turn.seat)], False)
            if number >= len(saved):
                record.deals[index] = dealer.log["turns"]
                write_play(self._folder, record)
            if turn.seat != SEAT and not is_past and number > len(saved) - self._rules.players:
                self._tell(f"{seat_name(turn.seat, self._rules.players)} {told}.")
        dealer.note_end()
        if not is_past:
            self._tell("\n".join(ending_told(parse_log(dealer.log), dealer.table, self._melds)))
        return dealer

    def _their_turn(self, dealer: Dealer) -> None:
        table, position = dealer.table, dealer.table.position
        name = self._cell.policies[side_of(position.seat)].name
        try:
            ours, theirs = self._players
            job = self._pool.submit(play_on, table, ours, theirs, position.turns + 1)
            cause = "" if result_of(job) else reason_for(position)
        except Exception as error:  # whatever a user's compiled code raises
            cause = f"{type(error).__name__}: {error}"
        if cause:
            raise PolicyError(f"{name} failed: {cause}. To see where: simkit policies check {name}")

    def _own_turn(self, dealer: Dealer) -> Turn:
        record, position = self._record, dealer.table.position
        with naming(f"{self._folder / RECORD} is damaged"):
            own = OwnTurn(dealer.table, parse_turn(record.begun) if record.begun else None)
        if not own.turn and position.rules.lay_down and not can_draw(position):
            self._tell("The stock is spent. Table what you can, and then say done.")
            own.obey(Order("none", ""))
        shown = None
        while not own.is_over:
            if shown != [own.turn]:
                self._show(dealer, own)
                shown = [own.turn]
            typed = self._ask(with_symbols(f"{prompt_for(own.table.position)}> ")).strip()
            try:
                self._hear(typed, dealer, own)
            except InputError as error:
                self._tell(f"Not allowed: {error}.")
            if not own.is_over:
                record.begun = logged_turn(own.turn) if own.turn else None
                write_play(self._folder, record)
        assert own.turn
        return own.turn

    def _show(self, dealer: Dealer, own: OwnTurn) -> None:
        melds = [list(meld) for meld in self._melds[0]]
        if own.turn:
            turn_told(own.turn, dealer.table, own.table, melds, False)
        self._tell(table_text(own.table.position, (melds, self._melds[1])))

    def _hear(self, typed: str, dealer: Dealer, own: OwnTurn) -> None:
        match typed.lower().split():
            case ["quit" | "exit" | "q"]:
                raise EOFError
            case ["help" | "?"]:
                self._tell(HELP)
            case [] | ["table" | "show"]:
                self._show(dealer, own)
            case ["hint"]:
                self._hint(own)
            case ["undo" | "back", *rest] if rest in ([], ["all"]):
                if not own.undo():
                    self._tell("There is nothing to take back. A draw stands, once it is seen.")
                while rest and own.undo():
                    pass
            case _:
                for order in read_orders(typed):
                    if own.is_over:
                        break
                    own.obey(order)
                    if order.verb == "stock":
                        self._tell(f"You draw {cards_text(drawn_from(dealer.table))}.")

    def _hint(self, own: OwnTurn) -> None:
        bench = bench_for(self._rules, "master", self._pool)
        question = Question(own.table.position, self._rules)
        best, *others = advice_on(question, bench, self._pool, (), False, HINT_WORLDS, 0).turns
        self._tell(f"Hint: {best.text}")
        for turn in others[: HINTS - 1]:
            cost = f"{turn.win_cost:.1%} ± {100 * (turn.win_cost_high - turn.win_cost):.1f}"
            self._tell(f"  or: {turn.text}  (costs {cost} of the match)")
