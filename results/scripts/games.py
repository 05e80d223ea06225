"""What the games are like: whole matches of each player against itself."""

import polars as pl
from matplotlib.figure import Figure

import simkit
from results.scripts.agreement import marked
from results.scripts.bars import bars
from results.scripts.study import CLUB, ESTIMATE, PLAYERS, Study, tagged
from simkit_analysis import table

MATCHES = {
    ("Manzana", 2): (30_000, 300_000),  # for each strong player, and for `club`
    ("Samba", 4): (25_000, 300_000),
    ("Samba", 2): (6000, 300_000),
    ("Samba", 6): (6000, 300_000),
}
FIGURES = {
    "scores": ["score"],
    "bonuses": [
        "clean",
        "dirty",
        "sambas",
        "any_sambas",
        "any_wild_canastas",
        "red_threes",
        "uncovered",
    ],
    "melds": ["groups", "runs", "finished"],
    "captures": ["captures", "size"],
    "openings": ["never_opens"],
    "closure": ["ended_out", "ended_stock", "ended_stalled", "pile_turned", "turns"],
    "matches": ["match_length", "unfinished"],
    "first_player": ["first_margin", "first_wins"],
}
_WHOLE = pl.col("side").fill_null("").is_in(["both", ""])


def make(study: Study) -> None:
    figures, parts = [], []
    for (game, seats), counts in MATCHES.items():
        for player in PLAYERS:
            matches = counts[player == CLUB]
            options = {"players": seats, "matches": matches, "seed": 201, "summary_only": True}
            run = study.play(f"{game}-{seats}-{player}", simkit.run, game, player, **options)
            tags = {"game": game, "seats": seats, "player": player, "deals": run.deal_count}
            figures.append(tagged(figures_of(run), **tags))
            parts.append(tagged(_columns(table("score_parts", run)), **tags))
    study.save("figures", marked(pl.concat(figures), "game", "seats", "name"))
    study.save("score_parts", marked(pl.concat(parts), "game", "seats", "name"))


def figures_of(run: simkit.Run) -> pl.DataFrame:
    tables = (
        _columns(table(name, run)).filter(pl.col("name").is_in(wanted))
        for name, wanted in FIGURES.items()
        if run.spec.matches or name != "matches"
    )
    is_gain = pl.col("name") == "first_margin"
    return pl.concat(tables).with_columns(
        unit=pl.when(is_gain).then(pl.lit("gain")).otherwise("unit")
    )


def _columns(frame: pl.DataFrame) -> pl.DataFrame:
    return frame.filter(_WHOLE).select("name", "figure", "unit", *ESTIMATE)


def draw(study: Study) -> Figure:
    usual = (pl.col("game") == "Manzana") | (pl.col("seats") == 4)
    parts = study.table("score_parts").filter(usual, pl.col("name") != "score")
    rows = parts.sort(pl.col("game") != "Samba", maintain_order=True).with_columns(label="figure")
    return bars(rows, "What is a score made of?", "Points a deal for one side", signed=False)
