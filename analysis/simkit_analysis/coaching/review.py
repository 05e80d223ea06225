"""Reviewing a deal: what each choice cost, judged on what its seat knew, and who had the luck."""

from collections.abc import Generator, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from simkit import defaults
from simkit.engine.convert import game_of
from simkit.engine.pack.rng import as_signed, branch
from simkit.engine.state import AFTER_TAKE, Position, Table
from simkit.errors import InputError
from simkit.inputs.messages import counted
from simkit.inputs.text import FilePath
from simkit.judging.choices import TurnChoice
from simkit.judging.judge import PILOT_WORLDS, Coach, Figures, Judge
from simkit.judging.luck import deal_luck, draw_luck
from simkit.judging.match_equity import points_for_the_match
from simkit.notation.cards import UNKNOWN, cards_text
from simkit.notation.logs.reading import parse_turn
from simkit.notation.logs.scenes import Scene, scenes_of
from simkit.notation.telling import TAKE_WORDS, Step, steps_text
from simkit.policies.policy import Policy
from simkit.rules.ruleset import Rules
from simkit.runs.request.requests import Progress
from simkit.runs.request.spec import choose_seed
from simkit.runs.workers.jobs import Threads, local_threads
from simkit.runs.workers.pool import result_of
from simkit_analysis.coaching.advise import coach_for, notes_on
from simkit_analysis.coaching.reasons import Reason, reason
from simkit_analysis.coaching.review_rows import (
    GRADES,
    DealReview,
    ReviewedTurn,
    SeatTotal,
    account_of,
    total_cost,
)
from simkit_analysis.coaching.screening import (
    check_worlds,
    gap_between,
    over_worlds,
    roll_out,
    screened,
    summed,
)
from simkit_analysis.coaching.sources import Found, legal_logs
from simkit_analysis.stats.intervals import Estimate

RIVALS = 3
LUCK_SHARE = 2  # of the worlds, one in so many is used for luck
MOST_LUCK_WORLDS = 50_000
_NOTHING = Estimate(0.0, 0.0, 0.0)


class _JudgedChoice(NamedTuple):
    """A judged choice. A turn has one before its take, one after its draw, or both."""

    best: list[Step] | None  # None where nothing better was found
    cost: Estimate
    margin: Estimate
    for_match: bool
    reason: Reason | None
    is_hinted: bool = False


def review(
    source: FilePath,
    deals: int | range | None = None,
    *,
    seat: int | None = None,
    points: bool = False,
    policy: str | Policy = defaults.JUDGE,
    worlds: int = defaults.REVIEW_WORLDS,
    seed: int | None = None,
    threads: int | None = None,
    trust: bool = False,
    progress: Progress | None = None,
    reading: bool = True,
) -> Generator[DealReview, None, None]:
    """Review the deals of a log or a typed record, or those with these numbers.

    With a `seat`, only its turns are judged, and only what it saw is used. A log with a slip is
    reviewed up to there, and then the error is raised. Without `reading`, all worlds are equally
    likely.
    """
    check_worlds(worlds)
    seed = choose_seed(seed)
    coaches: dict[Rules, Coach] = {}
    with local_threads(threads, ()) as pool:
        for found in legal_logs(source, deals, seat, trust):
            log = found.log
            if log.rules not in coaches:
                coaches = {log.rules: coach_for(log.rules, policy, pool, reading)}
            reviewer = _Reviewer(coaches[log.rules], found, points, worlds, seed)
            yield reviewer.review(list(scenes_of(log)), pool, progress)
            if found.fault:
                raise found.fault


class _Reviewer:
    def __init__(self, coach: Coach, found: Found, by_points: bool, worlds: int, seed: int) -> None:
        self._coach, self._log, self._by_points = coach, found.log, by_points
        self._found = found
        self._worlds, self._seed = worlds, seed

    def review(
        self, scenes: Sequence[Scene], pool: Threads, progress: Progress | None
    ) -> DealReview:
        log = self._log
        seats = range(log.rules.players) if log.seat is None else [log.seat]
        numbers = [number for number, turn in enumerate(log.turns) if turn.seat in seats]
        dealt = [pool.submit(self._luck_of_deal, scenes[0].table, seat) for seat in seats]
        jobs = [pool.submit(self._turn, scenes[number]) for number in numbers]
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
            mistakes = sum(row.mistake for row in own)
            totals.append(
                SeatTotal(seat, *total_cost(own), *summed(lucks[seat]), len(own), mistakes)
            )
        notes, scores = list(self._found.notes), scenes[-1].scores
        if not scenes[-1].is_over:
            notes.append(f"This covers {counted(len(log.turns), 'turn')}, and not the whole deal.")
        elif not scores:
            notes.append("There is no account of the deal, since its `scores` are not given.")
        account = scores and account_of(totals, scores)
        return DealReview(
            self._found.number,
            rows,
            totals,
            self._worlds,
            self._seed,
            [*notes, *notes_on(self._coach)],
            log,
            account,
            self._found.titles,
            notes,
        )

    def _turn(self, scene: Scene) -> tuple[ReviewedTurn | None, Estimate]:
        turn, luck = scene.turn, _NOTHING
        if scene.number in self._log.forgotten:
            return None, luck
        played, first = [Step(turn.take, TAKE_WORDS[turn.take])], None
        if UNKNOWN not in scene.pile[-1:]:
            played, first = self._decide(scene.known(), scene)
        decisions = [first]
        best, why = (first.best, first.reason) if first else (None, None)
        if turn.take == "stock":
            luck = self._luck_of_draw(scene)
        if turn.take in ("stock", "none") and (after := scene.known(True)).phase == AFTER_TAKE:
            rest, second = self._decide(after, scene)
            decisions.append(second)
            # The better take is named, unless the rest of the turn cost more than the take did.
            if second and second.best and second.cost.value > (first.cost.value if first else 0):
                best, why = played + second.best, second.reason
            played = played + rest
        if not (made := [decision for decision in decisions if decision]):
            return None, luck
        cost = summed([decision.cost for decision in made])
        best, why = (best, why) if cost.value > 0 else (None, None)
        grades = (name for name, least in GRADES.items() if cost.value >= least and cost.low > 0)
        row = ReviewedTurn(
            scene.number, turn.seat, steps_text(played), steps_text(best or played), *cost,
            cost.low > 0, any(decision.for_match for decision in made), *made[-1].margin,
            next(grades, None), why and why.measured, cards_text(scene.hand(turn.seat)),
            cards_text(scene.drawn), why and why.gist, any(decision.is_hinted for decision in made),
            played, best or played,
        )  # fmt: skip
        return row, luck

    def _decide(self, position: Position, scene: Scene) -> tuple[list[Step], _JudgedChoice | None]:
        """What was played, and unless that was forced what it cost."""
        judge = Judge(self._coach, position, self._seed, self._by_points)
        played = judge.chooser.choice_of(scene.turn)
        bare = scene.stand_ins._replace(hand=scene.stand_ins.hand.union(scene.turn.suitless))
        steps = judge.chooser.steps(played, bare)
        choices = {choice.result: choice for choice in judge.chooser.choices()}
        if bare.playable:  # turns that differ only in made-up suits are one to the player
            choices = {
                key: c for key, c in choices.items() if judge.chooser.steps(c, bare) != steps
            }
        choices[played.result] = played
        if len(choices) == 1:
            return steps, None
        for_match = judge.is_decisive and not self._by_points
        rate, worlds = points_for_the_match(self._coach.equity), self._worlds
        if self._is_hinted(judge, played):
            (own,) = roll_out(judge, [played], 0, worlds, True)
            return steps, _JudgedChoice(
                None, _NOTHING, over_worlds(own.points.end), False, None, True
            )

        def gain(one: Figures, other: Figures) -> Estimate:
            if for_match:
                return gap_between(one.wins, other.wins).times(rate)
            return gap_between(one.points, other.points)

        # The best is chosen on some worlds and measured on others, or its luck would be charged.
        rivals = screened(judge, list(choices.values()), RIVALS, worlds, not for_match)
        rivals = [rival for rival in rivals if rival is not played]
        own, *others = roll_out(judge, [played, *rivals], -worlds - PILOT_WORLDS, worlds // 2, True)
        gains = [gain(other, own).value for other in others]
        best = [rivals[int(np.argmax(gains))]] if max(gains) > 0 else []
        own, *better = roll_out(judge, [played, *best], 0, worlds, True)
        cost, margin = gain(better[0], own) if best else _NOTHING, over_worlds(own.points.end)
        if cost.value <= 0:  # it stays in the total, which would be too high without it
            return steps, _JudgedChoice(None, cost, margin, for_match, None)
        why = reason(judge, played, best[0], own, better[0], bare)
        return steps, _JudgedChoice(
            judge.chooser.steps(best[0], bare), cost, margin, for_match, why
        )

    def _is_hinted(self, judge: Judge, played: TurnChoice) -> bool:
        here = judge.position.turns, judge.position.phase == AFTER_TAKE
        for hint in self._found.hints:
            with suppress(InputError):
                is_here = (hint.number, hint.has_drawn) == here
                if (
                    is_here
                    and judge.chooser.choice_of(parse_turn(hint.turn)).result == played.result
                ):
                    return True
        return False

    def _luck_of_draw(self, scene: Scene) -> Estimate:
        gains = np.empty(min(self._worlds // LUCK_SHARE, MOST_LUCK_WORLDS))
        key, sees_all = branch(as_signed(self._seed), -2 - scene.number), self._log.seat is None
        draw_luck(scene.table, scene.known(), sees_all, self._coach.advisor, key, gains)
        return over_worlds(gains)

    def _luck_of_deal(self, table: Table, seat: int) -> Estimate:
        gains = np.empty(min(4 * self._worlds, MOST_LUCK_WORLDS))
        key = branch(branch(as_signed(self._seed), -1), seat)
        deal_luck(table, game_of(self._log.rules), seat, self._coach.advisor, key, gains)
        return over_worlds(gains)
