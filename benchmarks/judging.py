"""Can advice and reviews be trusted?

    python benchmarks/judging.py [--only times,cut,equity,review] [--scale 1]

`times` gives how long a hint, an advice and a review take. `cut` sets rollouts that are cut short
against whole ones, `equity` sets the match equity tables against matches, and `review`
sets the costs that a review charges against real losses.
"""

import argparse
import math
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

import simkit
from simkit import Rules
from simkit.engine.state import OVER, STOCK, Position
from simkit.engine.turn import make_take
from simkit.judging.judge import Coach, Judge, RolloutValues
from simkit.judging.match_equity import match_equity
from simkit.notation.logs.checking import tables_of
from simkit.notation.logs.reading import parse_log
from simkit.policies import load_policy
from simkit_analysis import advise, compare, review
from simkit_analysis.coaching.screening import gap_between, over_worlds
from simkit_analysis.sitting.live import HINT_WORLDS

SEED, BEST = 302, "grandmaster"
TABLES = [("manzana", 2), ("samba", 2), ("samba", 4), ("samba", 6), ("classic", 2), ("classic", 4)]
MAIN = [("manzana", 2), ("samba", 4)]
WORLDS = 4000


def shown(values: object, digits: int = 0) -> str:
    value, low, high = over_worlds(np.asarray(values, float))
    return f"{value:+.{digits}f} ({low:+.{digits}f} to {high:+.{digits}f})"


def positions(rules: Rules, count: int, folder: Path) -> Iterator[Position]:
    """One from each of some deals by `grandmaster` and `club`, after the draw if there was one."""
    random = np.random.default_rng(SEED)
    for name in (BEST, "club"):
        out = folder / f"cut-{rules.game}-{name}"
        run = simkit.run(rules, name, deals=count // 2, seed=SEED, out=out)
        for log in map(parse_log, simkit.replay(run, range(run.deal_count))):
            turn = random.integers(len(log.turns))
            table = next(table for number, table in enumerate(tables_of(log)) if number == turn)
            if log.turns[turn].take == "stock":
                make_take(table, STOCK)
            if table.position.phase != OVER:
                yield table.position


def cut(scale: float, folder: Path) -> None:
    """The gap between the first two turns on offer, with and without the estimates at the cut."""
    for game, players in MAIN:
        rules = simkit.load_rules(game, players)
        coach, rows, misses = Coach(rules, load_policy(BEST, rules)), [], []
        for position in positions(rules, round(80 * scale), folder):
            judge = Judge(coach, position, SEED, False)
            if len(choices := judge.chooser.choices()[:2]) < 2 or not judge.can_truncate:
                continue
            pair = [judge.figures(judge.outcomes(c, 0, WORLDS, True)).points for c in choices]
            gap = pair[0].less(pair[1])
            error = gap.end - gap.truncated
            misses.append((error.mean() ** 2 - error.var(ddof=1) / WORLDS, gap.truncated.var()))
            for worlds in (100, 400, 2000):
                found = gap_between(
                    *(RolloutValues(r.truncated[:worlds], r.end[:worlds]) for r in pair)
                )
                plain, check = over_worlds(gap.end[:worlds]), over_worlds(gap.end[worlds:])
                agrees = abs(found.value - check.value) <= math.hypot(found.reach, check.reach)
                saving = (plain.reach / found.reach) ** 2 if found.reach else 1
                rows.append((worlds, saving, found.value - check.value, agrees))
        squares, spreads = np.array(misses).T
        print(
            f"{game}, {len(misses)} positions: the cut alone is off by "
            f"{math.sqrt(max(squares.mean(), 0)):.0f} points, or "
            f"{math.sqrt(max(squares.sum() / spreads.sum(), 0)):.3f} of its spread."
        )
        for (worlds,), found in pl.DataFrame(
            rows, ["worlds", "saving", "bias", "agrees"], orient="row"
        ).group_by("worlds", maintain_order=True):
            print(
                f"  {worlds} worlds do the work of {found['saving'].median():.1f} times as many. "
                f"Against whole rollouts in other worlds: {shown(found['bias'])} points, and "
                f"{found['agrees'].sum()} agree within the intervals."
            )


def equity(scale: float, folder: Path) -> None:
    """Before each deal the table backs the leader. By match, how far off was it?"""
    for game, players in TABLES:
        out, matches = folder / f"equity-{game}-{players}", round(3000 * scale)
        run = simkit.run(game, "master", players=players, matches=matches, seed=SEED, out=out)
        lead = pl.col("total_0") + pl.col("score_0") - pl.col("total_1") - pl.col("score_1")
        deals = run.deals.with_columns(won=(lead.last() > 0).over("unit")).collect()
        table = match_equity(simkit.load_rules(game, players))
        chances = table.chances(deals["total_0"], deals["total_1"])
        misses = (deals["won"].to_numpy() - chances) * np.sign(chances - 0.5)
        deals = deals.with_columns(miss=100 * misses, chance=np.maximum(chances, 1 - chances))
        words = []
        for low, high in ((0.5, 0.65), (0.65, 0.85), (0.85, 1)):
            band = deals.filter(pl.col("chance").is_between(low, high, "right"))
            by_match = band.group_by("unit").agg(pl.sum("miss"), pl.len())
            words.append(
                f"{low:.0%} to {high:.0%}: {shown(by_match['miss'] / by_match['len'].mean(), 1)}"
            )
        print(
            f"{game} for {players}, wins less the table's, in points of percent:", "; ".join(words)
        )


def reviews(scale: float, folder: Path) -> None:
    """Each policy plays side 0 against `grandmaster`, on the same cards."""
    for game, players in MAIN:
        deals, costs, luck = round((60 if players == 2 else 30) * scale), {}, []
        for name in (BEST, "club"):
            out = folder / f"review-{game}-{name}"
            simkit.run(game, [name, BEST], players=players, deals=deals, seed=SEED, out=out)
            by_seat = [
                [
                    each.seats[0]
                    for each in review(out, range(deals), seat=seat, worlds=100, seed=SEED)
                ]
                for seat in range(0, players, 2)
            ]
            costs[name] = np.sum([[seat.cost for seat in seats] for seats in by_seat], axis=0)
            luck.append(np.mean([[seat.luck for seat in seats] for seats in by_seat], axis=0))
            print(f"{game}, {name}, {deals} deals: cost {shown(costs[name])}", flush=True)
        print(f"{game}: a seat's luck averages {shown(np.mean(luck, axis=0))}")
        real = compare(game, [BEST, "club"], deals=5000, seed=SEED, out=folder / game).pairs
        print(
            f"{game}: club is charged {shown(costs['club'] - costs[BEST])} more than {BEST}, "
            "and loses {:.0f} ({:.0f} to {:.0f}).".format(*real["margin", "low", "high"].row(0))
        )


def times(scale: float, folder: Path) -> None:
    """With the default numbers of worlds, over every third turn of a deal of usual length."""
    for game, players in MAIN:
        run = simkit.run(
            game, "club", players=players, deals=9, seed=SEED, out=folder / f"one-{game}"
        )
        deal, length = run.deals.sort("turns").select("deal", "turns").collect().row(4)
        turns = range(0, length, 3)
        list(review(run.path, deal, seat=0, worlds=100))
        for what, options in (("hint", {"worlds": HINT_WORLDS}), ("advice", {})):
            seconds = []
            for turn in turns:
                began = time.perf_counter()
                advise(run.path, deal=deal, turn=turn, seed=SEED, **options)
                seconds.append(time.perf_counter() - began)
            print(f"{game}, {what}: {np.median(seconds):.2f} s, and {max(seconds):.2f} s at most")
        began = time.perf_counter()
        (found,) = review(run.path, deal, seed=SEED)
        print(
            f"{game}, a review of {len(found.log.turns)} turns: {time.perf_counter() - began:.0f} s"
        )


def main() -> None:
    parts = {"times": times, "cut": cut, "equity": equity, "review": reviews}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default=",".join(parts))
    parser.add_argument("--scale", type=float, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for name in options.only.split(","):
            parts[name](options.scale, Path(folder))


if __name__ == "__main__":
    main()
