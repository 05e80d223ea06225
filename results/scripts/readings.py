"""How much the readings matter: each is varied alone, and set against the preset."""

from collections.abc import Iterator
from typing import Any

import polars as pl
from matplotlib.figure import Figure
from scipy import stats

import simkit
from results.scripts.bars import bars
from results.scripts.study import CLUB, GRANDMASTER, MASTER, PLAYERS, Study, mean_of
from simkit_analysis import Sweep, sweep

READINGS = (
    ("Manzana", 2, "jokers", "0..4"),
    ("Manzana", 2, "max_wilds", "0..2"),
    ("Manzana", 2, "upcard", "none,any,covered"),
    ("Manzana", 2, "stall_turns", "1,4,100"),
    ("Manzana", 2, "twin_groups", "no,yes"),
    *(("Samba", seats, "stock_end", "turn_pile,shuffle_pile,captures") for seats in (2, 4, 6)),
)
DEALS = {"Manzana": 30_000, "Samba": 8000}
RETRAINING = 50_000  # in Manzana. The stock of Samba runs out too seldom to learn anything from
CLUB_DEALS = 50_000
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
        for player in PLAYERS:
            length = {"deals": CLUB_DEALS if player == CLUB else DEALS[game]}
            length |= {"retrain": RETRAINING} if player != CLUB and game == "Manzana" else {}
            name = f"{game}-{seats}-{option}-{player}"
            run = study.play(
                name, sweep, game, {option: values}, player, players=seats, seed=206, **length
            )
            tags = {"game": game, "seats": seats, "player": player, "option": option}
            preset = getattr(simkit.load_rules(game, seats), option)
            rows += [tags | row for row in _changes(run, option, preset)]
    study.save("changes", _checked(pl.DataFrame(rows, infer_schema_length=None)))


def _checked(changes: pl.DataFrame) -> pl.DataFrame:
    """The two agree if both show a rise, both a fall, or neither either."""
    shown = pl.col("value").sign() * pl.col("is_clear")
    keys = "game", "seats", "option", "setting", "measure"
    check = shown.filter(pl.col("player") == MASTER).first().over(keys)
    return changes.with_columns(agrees=pl.when(player=GRANDMASTER).then(shown == check))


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
            is_clear = abs(row["value"]) > CLEAR * noise.get(name, 0)
            is_clear &= row["low"] * row["high"] > 0
            yield row | {"most_noise": noise.get(name), "is_clear": is_clear}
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
