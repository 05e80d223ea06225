"""Advice on a position: the sensible turns, ranked by playing each on in the same worlds."""

import math
from collections.abc import Mapping, Sequence
from functools import partial

import msgspec
import numpy as np

from simkit import defaults
from simkit.inputs.messages import naming, quoted
from simkit.inputs.text import FilePath
from simkit.judging.judge import Coach, Figures, Judge, RolloutValues
from simkit.notation.cards import name_of
from simkit.notation.logs.writing import logged_play
from simkit.notation.positions.versions import KnownPosition
from simkit.notation.positions.writing import position_text
from simkit.policies.policy import Policy
from simkit.rules.ruleset import Rules
from simkit.runs.playing.policy_checks import check_policies
from simkit.runs.request.arguments import as_policy
from simkit.runs.request.caveats import caveats
from simkit.runs.request.spec import Cell, choose_seed
from simkit.runs.workers.jobs import Threads, local_threads
from simkit.runs.workers.pool import result_of
from simkit_analysis.coaching.advice import (
    Advice,
    RankedTurn,
    changes_of,
    verdict_of,
    worth_remembering,
)
from simkit_analysis.coaching.reads import reads_of
from simkit_analysis.coaching.reasons import reason
from simkit_analysis.coaching.screening import (
    check_worlds,
    gap_between,
    over_worlds,
    roll_out,
    screened,
    wins_outright,
)
from simkit_analysis.coaching.sources import find_position
from simkit_analysis.stats.intervals import LEVEL, Estimate

FINALISTS = 6


def advise(
    source: FilePath,
    *,
    deal: int | None = None,
    turn: int | None = None,
    drawn: bool = False,
    tries: Sequence[str] = (),
    points: bool = False,
    policy: str | Policy = defaults.JUDGE,
    worlds: int = defaults.ADVISE_WORLDS,
    seed: int | None = None,
    threads: int | None = None,
    trust: bool = False,
    rules: Mapping[str, object] | None = None,
    reading: bool = True,
) -> Advice:
    """Rank the turns of a position file, or of a `turn` of a `deal` in a folder, log or record.

    They are ranked by the chance of winning the match, or with `points` by this deal's points.
    `tries` are turns of your own in words, and `policy` is the trained player that judges.
    `rules` change those of a position file. Without `reading`, all worlds are equally likely.
    """
    check_worlds(worlds)
    seed = choose_seed(seed)
    known = find_position(source, deal, turn, drawn, trust, rules)
    with local_threads(threads, ()) as pool:
        coach = coach_for(known.rules, policy, pool, reading)
        own = [tries] if isinstance(tries, str) else tries
        advice = advice_on(known, coach, pool, own, points, worlds, seed)
    return msgspec.structs.replace(advice, turn=turn, notes=[*advice.notes, *notes_on(coach)])


def coach_for(rules: Rules, policy: str | Policy, pool: Threads, reading: bool = True) -> Coach:
    """Make a coach on another thread, since compiling would keep this one deaf to Ctrl-C."""
    check_policies([judge := as_policy(policy, rules)], rules)
    return result_of(pool.submit(Coach, rules, judge, reading))


def notes_on(coach: Coach) -> list[str]:
    return caveats([Cell(coach.rules, (coach.policy, coach.policy), 0)])


def advice_on(
    known: KnownPosition,
    coach: Coach,
    pool: Threads,
    tries: Sequence[str],
    by_points: bool,
    worlds: int,
    seed: int,
) -> Advice:
    """Screen a position's turns, and rank the best few together with the `tries`."""
    judge = Judge(coach, known.position, seed, by_points, known.versions)
    own = {}
    for text in tries:
        with naming(f"the turn {quoted(text)}"):
            choice = judge.chooser.choice_meant(text)
            own[choice.result] = choice
    choices, stand_ins = result_of(pool.submit(judge.chooser.choices)), known.stand_ins
    if stand_ins.playable:  # turns that differ only in made-up suits are one to the player
        choices = list({judge.chooser.text(c, stand_ins): c for c in choices[::-1]}.values())[::-1]
    result_of(pool.submit(lambda: judge.can_truncate))
    best_few = screened(judge, choices, FINALISTS, worlds, by_points, pool)
    finalists = list(({choice.result: choice for choice in best_few} | own).values())
    figures = roll_out(judge, finalists, 0, worlds, True, pool)
    is_sure = [
        not by_points and wins_outright(*each) for each in zip(finalists, figures, strict=True)
    ]
    order, costs = _ranked(figures, is_sure, by_points)
    turns, top = [], order[0]
    for number in order:
        choice, (cost, win_cost) = finalists[number], costs[number]
        given, why = choice.as_given(stand_ins), None
        if number != top:
            why = reason(judge, choice, finalists[top], figures[number], figures[top], stand_ins)
        points = _less(figures[top].points, figures[number].points, cost)
        win = _less(figures[top].wins, figures[number].wins, win_cost)
        is_rival = number != top and is_sure[number] == is_sure[top]
        turns.append(
            RankedTurn(
                judge.chooser.text(choice, stand_ins),
                choice.take,
                None if given.discard is None else name_of(given.discard),
                *points,
                *cost,
                is_rival and (cost if by_points else win_cost).low <= 0,
                *Estimate(*np.clip(win, 0, 1).tolist()),
                *win_cost,
                [logged_play(play) for play in given.plays],
                choice.result in own,
                why and why.measured,
                why and why.gist,
            )
        )
    ranked = [figures[number] for number in order]
    sized = worth_remembering(known.sizes, [turn.text for turn in turns], ranked, by_points)
    return Advice(
        verdict_of(turns, by_points, is_sure[top]),
        turns,
        position_text(known.position, known.rules, stand_ins),
        len({choice.result for choice in choices} | set(own)),
        worlds,
        seed,
        "points" if by_points else "win",
        changes_of(*ranked[:2]) if order[1:] else [],
        [*known.notes, *sized],
        result_of(pool.submit(reads_of, judge)),
        coach.policy.name,
    )


def _ranked(
    figures: Sequence[Figures], is_sure: Sequence[bool], by_points: bool
) -> tuple[list[int], list[list[Estimate]]]:
    """The turns' numbers from the best down, and what each costs in points and in chances."""
    # The best is picked by the data, so the costs' intervals hold for all pairs at once.
    level = 1 - (1 - LEVEL) / max(math.comb(len(figures), 2), 1)
    order = list(range(len(figures)))
    for _ in range(len(figures)):
        best = order[0]
        costs = [
            [*map(partial(gap_between, level=level), figures[best][:2], each[:2])]
            for each in figures
        ]
        keys = [
            (not sure, 0 if by_points else win.value, points.value)
            for sure, (points, win) in zip(is_sure, costs, strict=True)
        ]
        order.sort(key=keys.__getitem__)
        if order[0] == best:
            break
    return [best, *(number for number in order if number != best)], costs


def _less(best: RolloutValues, own: RolloutValues, cost: Estimate) -> Estimate:
    """A turn's own figure, made to agree with its cost. Only the ends can give the level."""
    ended = over_worlds(own.end)
    if not ended.reach:
        return ended
    value = float(best.end.mean()) - cost.value
    reach = max(ended.reach, over_worlds(best.end).reach)
    return Estimate(value, value - reach, value + reach)
