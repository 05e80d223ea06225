"""Reviewing a deal: what each choice cost, judged on what its seat knew, and who had the luck."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from simkit.cards import TAKES
from simkit.engine.convert import game_of
from simkit.engine.pack.rng import as_signed, branch
from simkit.engine.state import AFTER_TAKE, OVER, Position, Table
from simkit.engine.turn import make_take
from simkit.inputs.messages import counted
from simkit.inputs.text import FilePath
from simkit.judging.choices import Choice
from simkit.judging.judge import PILOT_WORLDS, Coach, Figures, Judge
from simkit.judging.luck import deal_luck, draw_luck
from simkit.judging.match_equity import points_for_the_match
from simkit.logs.reading import DealLog, Turn
from simkit.logs.seat_logs import tables_seen
from simkit.policies.policy import Policy
from simkit.rules.ruleset import Rules
from simkit.runs.request.spec import choose_seed
from simkit.runs.rows.hooks import Progress
from simkit.runs.workers.jobs import Threads, local_threads
from simkit.runs.workers.pool import result_of
from simkit_analysis.coaching.advise import coach_for, notes_on
from simkit_analysis.coaching.log_sources import Found, legal_logs
from simkit_analysis.coaching.review_rows import DealReview, ReviewedTurn, SeatTotal
from simkit_analysis.coaching.screening import (
    Floats,
    check_worlds,
    gap_between,
    merits,
    over_worlds,
    screened,
    summed,
)
from simkit_analysis.stats.intervals import Estimate

WORLDS = 800
RIVALS = 3
LUCK_SHARE = 2  # of the worlds, one in so many is used for luck
_NOTHING = Estimate(0.0, 0.0, 0.0)


class _Decision(NamedTuple):
    """A turn has one before its take, one after its draw, or both."""

    best: str | None  # None where nothing better was found
    cost: Estimate
    margin: Estimate
    for_match: bool


def review(
    source: FilePath,
    deals: int | range | None = None,
    *,
    seat: int | None = None,
    points: bool = False,
    policy: str | Policy = "master",
    worlds: int = WORLDS,
    seed: int | None = None,
    threads: int | None = None,
    trust: bool = False,
    progress: Progress | None = None,
) -> Iterator[DealReview]:
    """Review the deals of a log file, or those with these numbers, as `simkit review` does.

    With a `seat`, only its turns are judged, and only what it saw is used. A log with a slip is
    reviewed up to there, and then the error is raised.
    """
    check_worlds(worlds)
    seed = choose_seed(seed)
    coaches: dict[Rules, Coach] = {}
    with local_threads(threads, ()) as pool:
        for found in legal_logs(source, deals, seat, trust):
            log = found.log
            tables = [table.copied() for table in tables_seen(log)]
            if log.rules not in coaches:
                coaches = {log.rules: coach_for(log.rules, policy, pool)}
            reviewer = _Reviewer(coaches[log.rules], log, points, worlds, seed)
            yield reviewer.review(found, tables, pool, progress)
            if found.fault:
                raise found.fault


class _Reviewer:
    def __init__(self, coach: Coach, log: DealLog, by_points: bool, worlds: int, seed: int) -> None:
        self._coach, self._log, self._by_points = coach, log, by_points
        self._worlds, self._seed = worlds, seed

    def review(
        self, found: Found, tables: Sequence[Table], pool: Threads, progress: Progress | None
    ) -> DealReview:
        log = self._log
        seats = range(log.rules.players) if log.seat is None else [log.seat]
        numbers = [number for number, turn in enumerate(log.turns) if turn.seat in seats]
        dealt = [pool.submit(self._luck_of_deal, tables[0], seat) for seat in seats]
        jobs = [pool.submit(self._turn, tables[number], number) for number in numbers]
        lucks = {seat: [result_of(job)] for seat, job in zip(seats, dealt, strict=True)}
        rows: list[ReviewedTurn] = []
        for done, (number, job) in enumerate(zip(numbers, jobs, strict=True), 1):
            row, luck = result_of(job)
            rows += filter(None, [row])
            lucks[log.turns[number].seat].append(luck)
            if progress:
                progress(done, len(jobs))
        totals = []
        for seat in seats:
            own = [row for row in rows if row.seat == seat]
            cost = summed([Estimate(row.cost, row.cost_low, row.cost_high) for row in own])
            mistakes = sum(row.mistake for row in own)
            totals.append(SeatTotal(seat, *cost, *summed(lucks[seat]), len(own), mistakes))
        notes = notes_on(self._coach)
        if tables[-1].position.phase != OVER:
            notes.append(f"This covers {counted(len(log.turns), 'turn')}, and not the whole deal.")
        return DealReview(found.number, rows, totals, self._worlds, self._seed, notes, log)

    def _turn(self, table: Table, number: int) -> tuple[ReviewedTurn | None, Estimate]:
        turn, luck = self._log.turns[number], _NOTHING
        played, first = self._decide(table.position, turn)
        decisions, best = [first], first and first.best
        if turn.take == "stock":
            luck = self._luck_of_draw(table, number)
        after = table.copied()
        make_take(after, TAKES.index(turn.take))
        if turn.take in ("stock", "none") and after.position.phase == AFTER_TAKE:
            rest, second = self._decide(after.position, turn)
            decisions.append(second)
            # The better take is named, unless the rest of the turn cost more than the take did.
            if (
                second
                and second.best
                and not (first and best and first.cost.value > second.cost.value)
            ):
                best = f"{played}; {second.best}"
            played = f"{played}; {rest}"
        made = [decision for decision in decisions if decision]
        if not made:
            return None, luck
        cost = summed([decision.cost for decision in made])
        is_mistake = cost.low > 0
        marks = is_mistake, any(decision.for_match for decision in made)
        row = ReviewedTurn(
            number, turn.seat, played, best or played, *cost, *marks, *made[-1].margin
        )
        return row, luck

    def _decide(self, position: Position, turn: Turn) -> tuple[str, _Decision | None]:
        """What was played, and unless that was forced what it cost."""
        judge = Judge(self._coach, position, self._seed, self._by_points)
        played = judge.chooser.choice_of(turn)
        choices = {choice.result: choice for choice in judge.chooser.choices()}
        choices[played.result] = played
        if len(choices) == 1:
            return judge.chooser.text(played), None
        for_match = judge.is_decisive and not self._by_points
        rate, worlds = points_for_the_match(self._coach.equity), self._worlds

        def rolled(choice: Choice, first: int, count: int, in_full: bool = True) -> Figures:
            return judge.figures(judge.outcomes(choice, first, count, in_full))

        def gain(one: Figures, other: Figures) -> Estimate:
            if for_match:
                return gap_between(one.wins, other.wins).times(rate)
            return gap_between(one.points, other.points)

        def merits_of(some: Sequence[Choice], first: int, count: int) -> Floats:
            return np.array([merits(rolled(c, first, count, False), not for_match) for c in some])

        # The best is chosen on some worlds and measured on others, or its luck would be charged.
        rivals = screened(list(choices.values()), RIVALS, worlds, merits_of)
        trial = -worlds - PILOT_WORLDS, worlds // 2
        own = rolled(played, *trial)
        gains = [
            0 if rival is played else gain(rolled(rival, *trial), own).value for rival in rivals
        ]
        best = rivals[int(np.argmax(gains))] if max(gains) > 0 else played
        own, cost, better = rolled(played, 0, worlds), _NOTHING, None
        if best is not played:
            cost, better = gain(rolled(best, 0, worlds), own), judge.chooser.text(best)
        margin = over_worlds(own.points.end)
        return judge.chooser.text(played), _Decision(better, cost, margin, for_match)

    def _luck_of_draw(self, table: Table, number: int) -> Estimate:
        gains, key = (
            np.empty(self._worlds // LUCK_SHARE),
            branch(as_signed(self._seed), -2 - number),
        )
        draw_luck(table, self._log.seat is None, self._coach.advisor, key, gains)
        return over_worlds(gains)

    def _luck_of_deal(self, table: Table, seat: int) -> Estimate:
        gains, key = np.empty(4 * self._worlds), branch(branch(as_signed(self._seed), -1), seat)
        deal_luck(table, game_of(self._log.rules), seat, self._coach.advisor, key, gains)
        return over_worlds(gains)
