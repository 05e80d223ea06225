"""How long do people wait? Every command is timed as a whole, beside release 0.3.0.

    pip install -e ".[bench,rl]"
    python benchmarks/commands.py [--rounds 1] [--only targets,commands,functions,first]

`--only` takes those groups, or words that a row holds, such as `tune`. The releases take turns
and play the same policies, and the medians of the rounds are printed as a Markdown table.
`first` starts from an empty cache, and each of its commands keeps what those before it compiled.
Memory is the peak of a command's largest process.
Only `table` is left out, since it serves until it is stopped. It needs Linux and a git clone.
"""

import argparse
import contextlib
import os
import re
import shlex
import shutil
import statistics
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from measuring import CORES, Usage, python, simkit

ROOT = Path(__file__).parents[1]
RELEASE, COMMIT = "0.3.0", "4ccc698"
ALLOWED = 1.1
"""The share of the release's time for a row with no target of its own."""


class Command(NamedTuple):
    """A command and the call of its function, each with `{}` for its size."""

    words: str
    call: str = ""
    sizes: tuple[int, ...] = (0,)


# `deals-N` is a run of N deals, and `logs-N.jsonl` holds their logs.
COMMANDS = [
    Command("--help"),
    Command("rules samba", 'rules("samba")'),
    Command("policies", "policies()"),
    Command("policies check mine.py", 'try_policy("mine.py")'),
    Command("runs .", 'runs(".")'),
    Command(
        "run manzana --policy club --deals {}",
        'simkit.run("manzana", "club", deals={})',
        (1000, 300_000),
    ),
    Command("resume deals-{}", 'resume("deals-{}")', (10, 100_000)),
    Command("report deals-{}", 'write_report("deals-{}")', (100_000,)),
    Command(
        "ask deals-{} score --by dealt_wilds",
        'ask("deals-{}", "score", by="dealt_wilds")',
        (10, 100_000),
    ),
    Command(
        "replay deals-100000 --where turns>0 --json --limit {}",
        'list(simkit.replay("deals-100000", where="turns>0", limit={}))',
        (1, 500),
    ),
    Command("score logs-{}.jsonl", 'list(score("logs-{}.jsonl"))', (1, 200)),
    Command(
        "compare manzana mine.py club --deals {}",
        'compare("manzana", ["mine.py", "club"], deals={})',
        (1000, 100_000),
    ),
    Command(
        "sweep manzana --policy club --vary jokers=0..4 --deals {}",
        'sweep("manzana", dict(jokers=range(5)), "club", deals={})',
        (1000, 50_000),
    ),
    Command(
        "tune manzana mine.py --generations 1 --check 1000 --deals {}",
        'tune("manzana", "mine.py", generations=1, check=1000, deals={})',
        (100, 2000),
    ),
    Command(
        "train manzana --kind master --check 10 --deals {}",
        'train("manzana", kind="master", check=10, deals={})',
        (1000, 10_000),
    ),
    Command(
        "discover manzana --check 100 --deals 100 --lines {}",
        'discover("manzana", check=100, deals=100, lines={})',
        (1,),
    ),
    Command("advise position.toml --worlds {}", 'advise("position.toml", worlds={})', (100, 2000)),
    Command(
        "review logs-1.jsonl --seat 0 --worlds {}",
        'list(review("logs-1.jsonl", seat=0, worlds={}))',
        (100, 400),
    ),
    Command("play manzana", 'play("manzana", ask=lambda _: "quit", tell=print)'),
]
NEW = {"runs", "discover"}
NEW_FUNCTIONS = {*NEW, "rules", "policies", "score"}
SEEDED = {"run", "compare", "sweep", "tune", "train", "discover", "advise", "review", "play"}
TARGETS = {
    "run manzana --policy club --deals 1000 --report": 0.55,
    "compare manzana mine.py club --why --report": 0.55,
    "compare manzana --discards club --report": 0.5,
    "sweep manzana --policy club --vary jokers=0..4 --report": 0.55,
    "tune manzana mine.py": 0.3,
    "score logs-2000.jsonl": 0.5,
}
MOST_MEGABYTES = {"compare manzana --discards club --report": 450}
STEPS = [  # the words, what is stepped, the cores, and the target
    ("a step of `aec`", 'pettingzoo(simkit.env.aec("manzana"))', len(CORES), 0.5),
    ("a step of Samba's `vector`", 'vector("samba")', len(CORES), 0.5),
    ("a step of Samba's `vector`, on one core", 'vector("samba")', 1, ALLOWED),
]
FIRST = [
    "run samba --policy club --deals 1M --report",
    "compare manzana mine.py club:discard=loneliest --deals 50k --why",
    "run manzana --policy master --deals 1000",
    "advise position.toml",
    "train manzana --kind master --check 10 --deals 1000",
]
TIMED_CALL = """
import simkit, time
{imports}
{warming}
began, used = time.perf_counter(), time.process_time()
{call}
print(time.perf_counter() - began, time.process_time() - used)
"""
TIMED_STEP = """
from environments import *
step = {}
rate(step)
print(1 / statistics.median(rate(step) for _ in range(3)), "nan")
"""


class Row(NamedTuple):
    group: str
    title: str
    words: str = ""
    script: str = ""
    """In place of `words`. Its last line gives its own seconds and processor seconds."""
    warming: str = ""
    """A command that compiles what `words` needs."""
    target: float = ALLOWED
    is_new: bool = False
    cores: int = len(CORES)


def rows() -> Iterator[Row]:
    for words, target in TARGETS.items():
        smaller = "" if "--deals" in words or words.startswith("score") else " --deals 10"
        smaller += " --generations 1" * words.startswith("tune")
        warming = words.removesuffix(" --report") + smaller
        yield Row("targets", f"`{words}`", words, warming=warming, target=target)
    for title, code, cores, target in STEPS:
        yield Row("targets", title, script=TIMED_STEP.format(code), target=target, cores=cores)
    for words, _, sizes in COMMANDS:
        for sized in map(words.format, sizes):
            is_new, warming = words.split()[0] in NEW, words.format(sizes[0])
            yield Row("commands", f"`{sized}`", sized, warming=warming, is_new=is_new)
    for words, call, sizes in COMMANDS:
        name = words.split()[0]
        function = call.removeprefix("list(").partition("(")[0]
        imports = "" if "." in function else f"from simkit_analysis import {function}"
        seeded = re.sub(r"\)+$", r", seed=1\g<0>", call) if name in SEEDED else call
        for size in sizes if call else ():
            warming, timed = seeded.format(sizes[0]), seeded.format(size)
            script = TIMED_CALL.format(imports=imports, warming=warming, call=timed)
            is_new = name in NEW_FUNCTIONS
            yield Row("functions", f"`{call.format(size)}`", script=script, is_new=is_new)
    for words in FIRST:
        yield Row("first", f"first `{words}`", words)


class Release:
    """A source tree, with a folder of its own to work in."""

    def __init__(self, tree: Path, folder: Path) -> None:
        self._folder, self._warmed = folder, {""}
        packages = [tree, tree / "analysis", tree / "cli", ROOT / "benchmarks"]
        self._variables = {"PYTHONPATH": os.pathsep.join(map(str, packages))}
        self._variables["PYTHONDONTWRITEBYTECODE"] = ""  # an installed package has its bytecode
        folder.mkdir()
        tutorial = (ROOT / "docs/tutorial.md").read_text(encoding="utf-8")
        (folder / "mine.py").write_text(re.findall(r"```python\n(# mine.*?)```", tutorial, re.S)[0])
        shutil.copy(ROOT / "examples/position-manzana.toml", folder / "position.toml")

    def measure(self, row: Row, round_number: int) -> Usage:
        with contextlib.chdir(self._folder):
            self._make_inputs(f"{row.words} {row.warming} {row.script}")
            if row.warming not in self._warmed:
                self._warmed.add(row.warming)
                self._simkit(row.warming)
            if row.group == "first":
                return self._simkit(row.words, SIMKIT_CACHE=f"{self._folder}/cache-{round_number}")
            if row.words:
                return self._simkit(row.words)
            usage = python("-c", row.script, cores=row.cores, **self._variables)
        seconds, used = map(float, usage.printed.split()[-2:])
        return usage._replace(seconds=seconds, processor_seconds=used)

    def _simkit(self, command: str, **variables: str) -> Usage:
        words = shlex.split(command)
        return simkit(*words, *["--seed", 1] * (words[0] in SEEDED), **self._variables | variables)

    def _make_inputs(self, named_in: str) -> None:
        for kind, size in re.findall(r"\b(deals|logs)-(\d+)", named_in):
            run, logs = Path(f"deals-{size}"), Path(f"logs-{size}.jsonl")
            if not run.exists():
                self._simkit(f"run samba --policy club --deals {size} --out {run}")
            if kind == "logs" and not logs.exists():
                replay = f"replay {run} --where deal>=0 --limit {size} --json"
                logs.write_text(self._simkit(replay).printed)


def line_of(row: Row, rounds: list[list[Usage]]) -> str:
    """Each round has today's usage, and then the release's if it has such a thing."""
    (seconds, peak, used), *release = (
        [statistics.median(usage[place] for usage in usages) for place in range(3)]
        for usages in zip(*rounds, strict=True)
    )
    cells = [row.title, duration(seconds), "", "", "", "", f"{peak:.0f}", ""]
    for old_seconds, old_peak, old_used in release:
        most = MOST_MEGABYTES.get(row.words)
        is_met = seconds / old_seconds <= row.target and (not most or peak < most)
        target = (
            f"{row.target:.0%}{f' and {most} MB' if most else ''}{'' if is_met else ': missed'}"
        )
        processor = f"{used / old_used:.0%}" if old_used > 0 else ""
        cells[2:6] = duration(old_seconds), f"{seconds / old_seconds:.0%}", target, processor
        cells[7] = f"{old_peak:.0f}"
    return f"| {' | '.join(cells)} |"


def duration(seconds: float) -> str:
    unit, scale = ("s", 1) if seconds >= 0.1 else ("ms", 1e3) if seconds >= 1e-3 else ("µs", 1e6)
    return f"{seconds * scale:.3g} {unit}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=1)
    parser.add_argument("--only", default="targets,commands,functions,first")
    options = parser.parse_args()
    every, wanted = list(rows()), options.only.split(",")
    words = set(wanted) - {row.group for row in every}
    chosen = [r for r in every if r.group in wanted or any(word in r.title for word in words)]
    if not chosen or options.rounds < 1:
        parser.error("there is nothing to measure")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        git = ["git", "-C", ROOT, "archive", "-o", folder / "release.tar", COMMIT]
        subprocess.run(git, check=True)
        shutil.unpack_archive(folder / "release.tar", folder / "release")
        releases = Release(ROOT, folder / "now"), Release(folder / "release", folder / "then")
        print(f"| | Now | {RELEASE} | Share | Target | Processor share | MB | MB in {RELEASE} |")
        print("|---|--:|--:|--:|--:|--:|--:|--:|")
        for row in chosen:
            rounds = [
                [release.measure(row, number) for release in releases[: 1 if row.is_new else 2]]
                for number in range(options.rounds)
            ]
            print(line_of(row, rounds), flush=True)


if __name__ == "__main__":
    main()
