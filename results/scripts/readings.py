"""How much the readings matter: each is varied alone, and set against the preset."""

from collections.abc import Iterator
from typing import Any

import polars as pl
from matplotlib.figure import Figure
from scipy import stats

import simkit
from results.scripts.bars import bars
from results.scripts.games import figures_of
from results.scripts.study import CLUB, MASTER, Study, mean_of, tagged
from simkit_analysis import Sweep, sweep

READINGS = (
    ("Manzana", 2, "jokers", "0..4"),
    ("Manzana", 2, "max_wilds", "0..2"),
    ("Manzana", 2, "upcard", "none,any,covered"),
    ("Manzana", 2, "stall_turns", "1,4,100"),
    ("Manzana", 2, "twin_groups", "no,yes"),
    *(("Samba", seats, "stock_end", "turn_pile,shuffle_pile,captures") for seats in (2, 4, 6)),
)
DEALS = {"Manzana": 50_000, "Samba": 12_000}
RETRAINING = {"Manzana": 80_000, "Samba": 25_000}
CLUB_DEALS = 50_000
AMERICAN, AMERICAN_DEALS = "samba-american", 40_000
MEASURES = {  # named as a sweep names them
    ("score", "points"): (pl.col("score_0") + pl.col("score_1")) / 2,
    ("turns", "turns"): pl.col("turns"),
    ("closure_rate", "share"): pl.col("end") == "out",
    ("first_advantage", "points"): (pl.col("score_0") - pl.col("score_1"))
    * (1 - 2 * (pl.col("first") % 2)),
}
CLEAR = 2  # a change counts if it is this many times the most that the training's noise may be


def make(study: Study) -> None:
    rows = []
    for game, seats, option, values in READINGS:
        lengths = {
            MASTER: {"deals": DEALS[game], "retrain": RETRAINING[game]},
            CLUB: {"deals": CLUB_DEALS},
        }
        for player, length in lengths.items():
            name = f"{game}-{seats}-{option}-{player}"
            run = study.play(
                name, sweep, game, {option: values}, player, players=seats, seed=206, **length
            )
            tags = {"game": game, "seats": seats, "player": player, "option": option}
            preset = getattr(simkit.load_rules(game, seats), option)
            rows += [tags | row for row in _changes(run, option, preset)]
    study.save("changes", pl.DataFrame(rows, infer_schema_length=None))

    figures = []
    for rules, game in (("preset", "samba"), ("American", AMERICAN)):
        run = study.play(
            f"{rules}-samba",
            simkit.run,
            game,
            MASTER,
            deals=AMERICAN_DEALS,
            seed=208,
            summary_only=True,
        )
        figures.append(tagged(figures_of(run), rules=rules))
    study.save("american", pl.concat(figures))


def _changes(run: simkit.Run, option: str, preset: object) -> Iterator[dict[str, Any]]:
    """What each other setting adds to the preset's figures, deal by deal on the same seed."""
    measures = [measure.cast(pl.Float64).alias(name) for (name, _), measure in MEASURES.items()]
    deals = {
        setting[option]: run.deals.filter(cell=cell).sort("unit").select(measures).collect()
        for cell, setting in enumerate(run.spec.settings)
    }
    noise = dict(Sweep(run).training_noise["measure", "high"].rows())
    before = deals.pop(preset)
    for setting, after in deals.items():
        change, tags = after - before, {"setting": str(setting).lower()}
        for name, unit in MEASURES:
            row: dict[str, Any] = tags | {"measure": name, "unit": unit} | mean_of(change[name])
            if noise:
                is_clear = abs(row["value"]) > CLEAR * noise[name] and row["low"] * row["high"] > 0
                row |= {"most_noise": noise[name], "beyond_noise": is_clear}
            yield row
        if not noise:  # a retrained player changes every deal
            touched = len(change.filter(pl.any_horizontal(pl.all() != 0)))
            low, high = map(float, stats.binomtest(touched, len(change)).proportion_ci())
            yield tags | {
                "measure": "changed",
                "unit": "share",
                "value": touched / len(change),
                "low": low,
                "high": high,
            }


def draw(study: Study) -> Figure:
    changes = study.table("changes").filter(game="Manzana", measure="score")
    rows = changes.with_columns(label=pl.format("{} = {}", "option", "setting"))
    return bars(
        rows,
        "Which of Manzana’s readings matter?",
        "Points a deal that the setting adds to a side’s score",
    )
