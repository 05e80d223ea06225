"""How much the readings matter: each is varied alone, and set against the preset."""

from collections.abc import Iterator

import polars as pl
from scipy import stats

from results.scripts.study import ESTIMATE, Study, mean_of, tagged
from simkit import Run, load_rules
from simkit_analysis import chart, summary, table

READINGS = (
    ("manzana", 2, "jokers", "0..4"),
    ("manzana", 2, "max_wilds", "0..2"),
    ("manzana", 2, "upcard", "none,any,covered"),
    ("manzana", 2, "stall_turns", "1,2,4,100"),
    ("manzana", 2, "twin_groups", "no,yes"),
    *(("samba", players, "stock_end", "turn_pile,shuffle_pile,captures") for players in (2, 4, 6)),
)
SAMBAS = {"Preset": "samba", "American": "examples/american-samba.toml"}
DEALS = {"club": 50_000, "expert": 40_000}
_FIRST_SIDE = 1 - 2 * (pl.col("first") % 2)
MEASURES = {
    ("A side’s score", "points"): (pl.col("score_0") + pl.col("score_1")) / 2,
    ("Turns", "turns"): pl.col("turns"),
    ("Ends by going out", "share"): pl.col("end") == "out",
    ("First side’s lead", "points"): (pl.col("score_0") - pl.col("score_1")) * _FIRST_SIDE,
}
CHANGED = "Deals changed"


def make(study: Study) -> None:
    # The sweeps keep their rows, so that each deal can be set against the same deal of the preset.
    sweeps = {
        (game, players, option, policy): study.play(
            f"{game}-{players}-{option}-{policy}",
            f"sweep {game} --players {players} --vary {option}={values} {_options(study, policy)}",
        )
        for game, players, option, values in READINGS
        for policy in DEALS
    }
    rows = [
        (f"{game.title()} for {players}", option, policy, *row)
        for (game, players, option, policy), run in sweeps.items()
        for row in _changes(run, option, getattr(load_rules(game, players), option))
    ]
    columns = ["game", "option", "policy", "setting", "measure", "unit", *ESTIMATE]
    changes = pl.DataFrame(rows, columns, orient="row")
    study.save_table("changes", changes)
    study.save_chart("jokers", chart("sweep_game", sweeps["manzana", 2, "jokers", "expert"]))

    runs = {
        (rules, policy): study.play(
            f"{rules}-{policy}", f"run {game} {_options(study, policy, 2)} --summary-only"
        )
        for policy in DEALS
        for rules, game in SAMBAS.items()
    }
    american = pl.concat(
        tagged(_figures(run), rules=rules, policy=policy) for (rules, policy), run in runs.items()
    )
    study.save_table("american", american)
    study.save_chart("american", chart("score_parts", *runs.values()))
    study.save_page(changes=changes, american=american, CHANGED=CHANGED)


def _options(study: Study, policy: str, times: int = 1) -> str:
    deals = study.scaled(times * DEALS[policy])
    return f"--policy {policy} --deals {deals} --seed 4"


def _changes(run: Run, option: str, preset: object) -> Iterator[tuple[object, ...]]:
    """What each other setting adds to the preset's figures, and how many deals it touches."""
    measures = [measure.cast(pl.Float64).alias(name) for (name, _), measure in MEASURES.items()]
    deals = {
        setting[option]: run.deals.filter(cell=cell).sort("unit").select(measures).collect()
        for cell, setting in enumerate(run.spec.settings)
    }
    before = deals.pop(preset)
    for setting, after in deals.items():
        change, text = after - before, str(setting).lower()
        touched = len(change.filter(pl.any_horizontal(pl.all() != 0)))
        ends = stats.binomtest(touched, len(change)).proportion_ci()
        yield text, CHANGED, "share", touched / len(change), *map(float, ends)
        for name, unit in MEASURES:
            if (change[name] != 0).any():
                yield text, name, unit, *mean_of(change[name])


def _figures(run: Run) -> pl.DataFrame:
    columns = ("name", "figure", "unit", *ESTIMATE)
    figures = summary(run).filter(pl.col("side").fill_null("").is_in(["both", ""]))
    size = table("captures", run).filter(name="size", side="both")
    return pl.concat([figures.select(columns), size.select(columns)])
