"""How fast is it? Everything is measured side by side with a yardstick, in one run.

    pip install -e ".[bench]"
    python benchmarks/speed.py [--rounds 5] [--rows greedy]
                               [--only start,cores,report,ranking,train,one-core]

The yardstick is OpenSpiel's C++ gin rummy with uniform random bots, in turns (draws) a second.
Each round measures everything once, and the medians over the rounds are shown. Linux only,
since cores are limited by CPU affinity.
"""

import argparse
import functools
import os
import re
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from measuring import CORES, Usage, python, simkit

ROOT = Path(__file__).parents[1]
GAMES = {"samba": 1_000_000, "manzana": 2_500_000}  # deals in a timed run
OTHER_SAMBAS = ("samba-international", "samba-american", "bolivia")
CHUNK = 50_000  # deals in a timed call of the kernel: half of what a run gives it at a time
SLOWER = {"blitz": 4, "master": 25, "grandmaster": 25}  # these play so many times fewer deals
FEW = 1000  # deals in a run that measures the start-up, and the drawing of a report
SECONDS = 0.5
MODES = {"run": (), "run --summary-only": ("--summary-only",), "run --report": ("--report",)}
TARGETS = {
    "samba greedy, kernel": 125,
    "samba greedy, run": 92,
    "samba greedy, run --summary-only": 120,
    "samba greedy, run --report": 78,
    "samba club, kernel": 75,
    "samba blitz, run --summary-only": 20,
    "samba master, kernel": 5,
    "samba grandmaster, kernel": 2,
    "manzana greedy, kernel": 340,
    "manzana greedy, run": 215,
    "manzana greedy, run --summary-only": 300,
    "manzana greedy, run --report": 175,
    "manzana club, kernel": 204,
    "manzana blitz, run --summary-only": 60,
    "manzana master, kernel": 13,
    "manzana grandmaster, kernel": 5,
}
SPECIALIZED_DEALS = 500_000  # a run or a training of so many compiles the quicker code for its game
FIRST_DISCARDS = "random lowest highest rarest loneliest copycat safest bait blocker blend careful"
OWN_POLICY = """
from simkit.view import points
def discard(view, card):
    return -points(card)
"""
RISKS = ("capture_risk", "read_risk")
FLOOR = """
import numba, polars
@numba.njit(cache=True)
def kernel(x):
    return x + 1
kernel(1)
"""

Rate = Callable[[], tuple[float, float]]  # turns and deals a second


def run(game: str, deals: int, policy: str = "greedy", *flags: str, cores: int = 1) -> Usage:
    with tempfile.TemporaryDirectory() as out:
        words = ("run", game, "--policy", policy, "--deals", deals, "--seed", 1, "--out", out)
        return simkit(*words, *flags, cores=cores)


def timed(work: Callable[[int], tuple[int, int]]) -> Rate:
    """`work` is given a fresh number each time, and returns its turns and deals."""

    def rate() -> tuple[float, float]:
        turns = deals = calls = 0
        began = time.perf_counter()
        while (seconds := time.perf_counter() - began) < SECONDS:
            more_turns, more_deals = work(calls)
            turns, deals, calls = turns + more_turns, deals + more_deals, calls + 1
        return turns / seconds, deals / seconds

    return rate


def yardstick() -> tuple[float, float]:
    """Only `evaluate_bots` is timed: making a state takes longer than playing it."""
    import pyspiel

    game, draws = pyspiel.load_game("gin_rummy"), (52, 53)
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in (0, 1)]
    seconds, turns, deals = 0.0, 0, 0
    while seconds < SECONDS / 2:
        state = game.new_initial_state()
        began = time.perf_counter()
        pyspiel.evaluate_bots(state, bots, deals)
        seconds += time.perf_counter() - began
        turns += sum(step.player >= 0 and step.action in draws for step in state.full_history())
        deals += 1
    return turns / seconds, deals / seconds


def contestants(folder: Path) -> dict[str, Rate]:
    sys.path.insert(0, str(ROOT / "tests"))
    from dealing_alone import deal_only

    import referee
    from playing import cell_of, logs_of
    from simkit.runs.workers.chunk import play_chunk

    def kernel(game: str, policy: str) -> Rate:
        cell, size = cell_of(game, one=policy), CHUNK // SLOWER.get(policy, 1)

        def work(call: int) -> tuple[int, int]:
            deals = play_chunk(cell, call * size, (call + 1) * size, specialized=True)["deals"]
            return deals["turns"].cast(int).sum(), deals.height

        return timed(work)

    def whole_run(game: str, policy: str, mode: str) -> Rate:
        turns = play_chunk(cell_of(game, one=policy), 0, 20_000)["deals"]["turns"].mean()
        many = max(GAMES[game] // SLOWER.get(policy, 1), SPECIALIZED_DEALS)

        def rate() -> tuple[float, float]:
            long, short = (run(game, size, policy, *MODES[mode])[0] for size in (many, FEW))
            deals = (many - FEW) / (long - short)
            return deals * turns, deals

        return rate

    def refereed(game: str) -> Rate:
        logs = [log for _, log in logs_of(cell_of(game, one="greedy"), 20)]
        turns = sum(len(log["turns"]) for log in logs)
        return timed(lambda _: (turns, sum(referee.judge(log).legal for log in logs)))

    (folder / "mine.py").write_text(OWN_POLICY)
    for risk in RISKS:
        (folder / f"{risk}.py").write_text(f"{OWN_POLICY.rstrip()} + (view.{risk}(card) > 1)\n")
    rates: dict[str, Rate] = {}
    for game in GAMES:
        rules = cell_of(game).rules
        rates[f"{game}, shuffling and dealing alone"] = timed(lambda _, r=rules: (0, deal_only(r)))
        for policy in ("greedy", "club", "blitz", "expert", "master", "grandmaster", "random"):
            rates[f"{game} {policy}, kernel"] = kernel(game, policy)
        rates[f"{game} discard=lowest, kernel"] = kernel(game, "club:discard=lowest")
        rates[f"{game} the same in a user's file"] = kernel(game, f"club:discard={folder}/mine.py")
        for risk in RISKS:  # the play stays the same
            rates[f"{game} that, asking {risk}"] = kernel(game, f"club:discard={folder}/{risk}.py")
        for mode in MODES:
            rates[f"{game} greedy, {mode}"] = whole_run(game, "greedy", mode)
        rates[f"{game} club, run"] = whole_run(game, "club", "run")
        rates[f"{game} blitz, run --summary-only"] = whole_run(game, "blitz", "run --summary-only")
        rates[f"{game}, the tests' Python referee"] = refereed(game)
    for game in OTHER_SAMBAS:
        rates[f"{game} greedy, kernel"] = kernel(game, "greedy")
    return rates


def one_core(rounds: int, folder: Path, pattern: str) -> None:
    os.sched_setaffinity(0, CORES[:1])  # before Polars counts the cores
    rates = {name: rate for name, rate in contestants(folder).items() if re.search(pattern, name)}
    for rate in rates.values():  # which compiles it
        rate()
    seen: dict[str, list[tuple[float, float, float]]] = {}
    for _ in range(rounds):
        after = yardstick()
        for name, rate in rates.items():
            # On both sides of each figure, since a shared machine's speed drifts.
            before, (turns, deals), after = after, rate(), yardstick()
            seen.setdefault("gin rummy, the yardstick", []).append((*after, 1))
            seen.setdefault(name, []).append((turns, deals, 2 * turns / (before[0] + after[0])))
    print(f"{'One core':40}{'turns/s':>12}{'deals/s':>12}{'× yardstick':>13}  (range)")
    for name, figures in seen.items():
        turns, deals, times = map(statistics.median, zip(*figures, strict=True))
        ratios = [figure[2] for figure in figures]
        spread = f"{times:13.3g}  ({min(ratios):.3g} to {max(ratios):.3g})" if turns else ""
        target = f"  target {TARGETS[name]}" if name in TARGETS else ""
        print(f"{name:40}{f'{turns:,.0f}' if turns else '':>12}{deals:12,.0f}{spread}{target}")


def cores(rounds: int, folder: Path) -> None:
    for game, deals in GAMES.items():
        for count in sorted({2, len(CORES)} - {1}):
            ratios, peak = [], 0.0
            for _ in range(rounds):
                one, many = (
                    [run(game, size, cores=n) for size in (2 * deals, 1)] for n in (1, count)
                )
                ratios.append((one[0][0] - one[1][0]) / (many[0][0] - many[1][0]))
                peak = max(peak, many[0][1])
            print(
                f"{game}, whole run: {count} cores give {statistics.median(ratios):.2f}× one "
                f"({min(ratios):.2f} to {max(ratios):.2f}); peak memory {peak:.0f} MB"
            )


def start(rounds: int, folder: Path) -> None:
    (folder / "floor.py").write_text(FLOOR)
    every = len(CORES)
    floor = statistics.median(python(folder / "floor.py").seconds for _ in range(2 * rounds + 1))
    print(f"Importing Numba and Polars, with a one-line cached kernel: {floor:.2f} s")
    for change in range(2):
        (folder / "parts.py").write_text(  # the time makes it new to the cache
            f"{OWN_POLICY}def take(view):\n    return view.pile_size > {change + time.time() % 1}\n"
        )
        edited = run("manzana", 1000, str(folder / "parts.py"), cores=every)
    print(f"A run after an edit to one part of a policy file: {edited[0]:.1f} s")


def report(rounds: int, folder: Path) -> None:
    demos = [run("samba", 1_000_000, "blitz", "--report", cores=len(CORES)) for _ in range(rounds)]
    seconds = statistics.median(demo.seconds for demo in demos)
    print(f"A million Samba deals by blitz, with their report: {seconds:.1f} s")
    for deals in (100_000, 10_000_000):
        with tempfile.TemporaryDirectory(dir=folder) as out:
            simkit("run", "manzana", "--policy", "club", "--deals", deals, "--out", out)
            seconds, peak, *_ = simkit("report", out)
        print(f"A report on {deals:,} Manzana deals: {seconds:.1f} s and {peak:.0f} MB")


def ranking(rounds: int, folder: Path) -> None:
    field = [f"club:discard={name}" for name in FIRST_DISCARDS.split()]
    simkit("compare", "manzana", *field, "--deals", 5000, "--out", folder / "warm")
    for flags in ((), ("--summary-only",)):
        with tempfile.TemporaryDirectory(dir=folder) as out:
            words = ("compare", "manzana", *field, "--precision", 5, "--seed", 1, *flags)
            before, ranked, after = yardstick(), simkit(*words, "--out", out), yardstick()
        print(
            f"Ranking eleven discards to ±5 {' '.join(flags)}: {ranked.seconds:.0f} s and "
            f"{ranked.megabytes:.0f} MB, "
            f"with the yardstick at {(before[0] + after[0]) / 2:,.0f} turns a second"
        )


def train(rounds: int, folder: Path) -> None:
    deals = SPECIALIZED_DEALS
    for game in GAMES:
        _, short, long = (
            simkit(
                "train", game, "--deals", size, "--check", 10, "--out", folder / f"{game}{place}"
            )[0]
            for place, size in enumerate((FEW, FEW, deals))
        )
        print(f"Training for {game}: {(deals - FEW) / (long - short):,.0f} deals a second")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--only", default="start,cores,report,ranking,train,one-core")
    parser.add_argument("--rows", default="", help="a pattern for the rows of one-core to measure")
    options = parser.parse_args()
    # Peak memory is inherited from a large parent, so the in-process measurements come last.
    parts = {"start": start, "cores": cores, "report": report, "ranking": ranking, "train": train}
    parts["one-core"] = functools.partial(one_core, pattern=options.rows)
    for game in [*GAMES] * 2:  # a run that compiles doesn't specialize as well
        run(game, SPECIALIZED_DEALS, cores=len(CORES))
    with tempfile.TemporaryDirectory() as folder:
        for name, part in parts.items():
            if name in options.only.split(","):
                part(options.rounds, Path(folder))
                print(flush=True)


if __name__ == "__main__":
    main()
