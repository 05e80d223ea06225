"""Luck and skill: how soon the better player shows, and how many steps of skill a game has."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import polars as pl
from matplotlib.figure import Figure
from scipy.special import logit

from results.scripts.agreement import marked
from results.scripts.bars import bars
from results.scripts.study import CLUB, ESTIMATE, MASTER, SAMBAS, STRONG, Study
from simkit_analysis import Comparison, compare

GAMES = {"Manzana": "manzana", "Classic": "classic"}
GAMES |= {name if name == "Bolivia" else f"{name} Samba": game for name, game in SAMBAS.items()}
OPPONENTS, MATCHES = ("random", "greedy", CLUB, "expert", MASTER), 800
FIGURES = {
    "deals_won": "share",
    "win_rate": "share",
    "spread": "points",
    "deals_to_show": "deals",
    "matches_to_show": "matches",
}
SLIPPING = "results/luck/slipping.py"
SLIPS = (0, 0.04, 0.08, 0.14, 0.2, 0.28, 0.36, 0.46, 0.56, 0.66, 0.78, 0.89, 1)
RUNG_MATCHES = 500
STEP = logit(3 / 4)


def make(study: Study) -> None:
    evenings = [row for game in GAMES for p in STRONG for row in _evenings(study, game, p)]
    study.save("evenings", marked(pl.DataFrame(evenings), "game", "opponent", "figure"))
    rungs = pl.DataFrame([row for game in GAMES for p in STRONG for row in _rungs(study, game, p)])
    study.save("rungs", rungs)
    study.save("steps", marked(_steps(rungs), "game"))


def _evenings(study: Study, game: str, player: str) -> Iterator[dict[str, Any]]:
    for opponent in (each for each in OPPONENTS if each != player):
        row = _duel(study, game, f"{player}-{opponent}", [player, opponent], MATCHES, 213)
        for name, unit in FIGURES.items():
            stem = name.removesuffix("_rate")
            ends = dict(
                zip(ESTIMATE, (row[name], row[f"{stem}_low"], row[f"{stem}_high"]), strict=True)
            )
            tags = {"game": game, "player": player, "opponent": opponent}
            figures = {end: None if value is None else float(value) for end, value in ends.items()}
            yield tags | {"figure": name, "unit": unit} | figures


def _rungs(study: Study, game: str, player: str) -> Iterator[dict[str, Any]]:
    """Each has a seed of its own, so that their errors are independent."""
    for number, slips in enumerate(pairwise(SLIPS)):
        both = [f"{SLIPPING}:slips={share:g},as_master={int(player == MASTER)}" for share in slips]
        row = _duel(study, game, f"{player}-rung-{number}", both, RUNG_MATCHES, 220 + number)
        tags = {
            "game": game,
            "player": player,
            "slips": float(slips[0]),
            "against": float(slips[1]),
        }
        wins = dict(zip(ESTIMATE, (row["win_rate"], row["win_low"], row["win_high"]), strict=True))
        yield tags | wins | {"unfinished": row["unfinished"] / (2 * row["units"])}


def _duel(
    study: Study, game: str, name: str, both: list[str], matches: int, seed: int
) -> dict[str, Any]:
    options = {"matches": matches, "seed": seed, "summary_only": True}
    run = study.play(f"{GAMES[game]}-{name}", compare, GAMES[game], both, **options)
    return Comparison(run).pairs.row(0, named=True)


def _steps(rungs: pl.DataFrame) -> pl.DataFrame:
    """As in chess ratings, the logarithms of the odds add up along the ladder."""
    rows = []
    for (game, player), ladder in rungs.group_by("game", "player", maintain_order=True):
        value, low, high = (logit(ladder[end].clip(0.001, 0.999).to_numpy()) for end in ESTIMATE)
        steps, below, above = value.sum(), math.hypot(*value - low), math.hypot(*high - value)
        ends = steps / STEP, (steps - below) / STEP, (steps + above) / STEP
        tags = {"game": game, "player": player, "unit": "steps"}
        rows.append(tags | dict(zip(ESTIMATE, ends, strict=True)))
    return pl.DataFrame(rows)


def draw(study: Study) -> Figure:
    steps = study.table("steps").sort(
        pl.col("value").first().over("game"), descending=True, maintain_order=True
    )
    return bars(
        steps.with_columns(label="game", game=pl.lit("")),
        "How far is it from random play to good play?",
        "Steps of skill, where a step is winning three matches in four",
        signed=False,
        digits=1,
    )
