"""What all studies do alike: play runs and keep tables."""

import math
import shlex
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import polars as pl
from scipy import stats

from simkit import Run, open_run
from simkit_analysis import Comparison, compare, resume

GAMES = ("Manzana", "Samba")
ESTIMATE = ("value", "low", "high")
GRANDMASTER, MASTER, CLUB = PLAYERS = "grandmaster", "master", "club"
STRONG = GRANDMASTER, MASTER  # the first gives the findings, and the second checks them
SAMBAS = {
    "Serbian": "samba",
    "International": "samba-international",
    "American": "samba-american",
    "Bolivia": "bolivia",
}


class Study:
    def __init__(self, name: str, scale: float = 1) -> None:
        self.name, self.scale = name, scale
        self.folder = Path("results" if scale == 1 else "results/runs/trial", name)
        self.runs = Path("results/runs", "studies" if scale == 1 else f"trial-{scale:g}", name)
        self._commands: list[str] = []

    def begin(self, reuse: bool) -> None:
        if not reuse and self.runs.exists():
            shutil.rmtree(self.runs)
        self.folder.mkdir(parents=True, exist_ok=True)

    def scaled(self, count: int) -> int:
        return max(math.ceil(count * self.scale), 30)

    def play(self, name: str, command: Callable[..., Any], *args: Any, **options: Any) -> Run:
        """Have `run`, `compare` or `sweep` play into a folder of this name, unless it is there."""
        out = self.runs / name.lower().replace(" ", "-")
        counts = options.keys() & {"deals", "matches", "retrain"}
        options |= {key: self.scaled(options[key]) for key in counts}
        print(out, flush=True)
        if not out.exists():
            command(*args, out=out, **options)
        run = open_run(out, trust=True)
        # A stored command names the run folder's own copy of a card, which is not published.
        has_card = "policies/tuned-" in run.manifest.command
        self._commands.append(
            _typed(command, *args, **options) if has_card else run.manifest.command
        )
        return run if run.complete else resume(out, trust=True)

    def margins(
        self, name: str, game: str, policies: Sequence[str], against: str, deals: int, seed: int
    ) -> dict[str, pl.Series]:
        """Each policy's margin over one opponent on each pair of deals, so that two can be set
        against each other on the same cards."""
        others = [policy for policy in dict.fromkeys(policies) if policy != against]
        run = self.play(name, compare, game, others, against=against, deals=deals, seed=seed)
        lead = (pl.col("score_0") - pl.col("score_1")) * (1 - 2 * pl.col("leg"))
        pairs = run.deals.group_by("cell", "unit").agg(lead.mean()).sort("unit").collect()
        cells = Comparison(run).pairs["cell"]
        found = {
            p: pairs.filter(cell=cell)["score_0"] for p, cell in zip(others, cells, strict=True)
        }
        return found | {against: 0 * found[others[0]]}

    def save(self, name: str, frame: pl.DataFrame) -> None:
        rounded = frame.with_columns(pl.col(pl.Float64).round_sig_figs(6))
        rounded.write_csv(self.folder / f"{name}.csv", include_bom=True)

    def table(self, name: str) -> pl.DataFrame:
        return pl.read_csv(self.folder / f"{name}.csv", infer_schema_length=None)

    def save_commands(self) -> None:
        text = "\n".join(["#!/bin/sh", "set -e", *dict.fromkeys(self._commands), ""])
        (self.folder / "commands.sh").write_text(text, encoding="utf-8", newline="\n")


def _typed(command: Callable[..., Any], game: str, policies: Sequence[str], **options: Any) -> str:
    words = ["simkit", command.__name__, game.lower(), *policies]
    for name, value in options.items():
        words += [f"--{name.replace('_', '-')}", *([] if value is True else [str(value)])]
    return shlex.join(words)


def changed(policy: str, *settings: str) -> str:
    return f"{policy}:{','.join(settings)}" if any(settings) else policy


def mean_of(samples: pl.Series, claims: int = 1) -> dict[str, float]:
    """The mean of independent samples, with one of `claims` intervals that hold all at once."""
    values = samples.to_numpy()
    mean, reach = values.mean(), stats.t.isf(0.025 / claims, len(values) - 1) * stats.sem(values)
    return dict(zip(ESTIMATE, map(float, (mean, mean - reach, mean + reach)), strict=True))


def tagged(frame: pl.DataFrame, **tags: object) -> pl.DataFrame:
    """The frame with constant columns in front."""
    return frame.select(*(pl.lit(value).alias(key) for key, value in tags.items()), pl.all())
