"""What the games are like: whole matches of each policy against itself."""

import math

import polars as pl

from results.scripts.study import ESTIMATE, Study, tagged
from simkit import Run
from simkit_analysis import chart, table

PILOT = 2000
"""Matches that show how many more it takes to reach the deals."""
DEALS = {
    ("Manzana", 2): {"club": 9_200_000, "expert": 800_000},
    **{("Samba", players): {"club": 2_950_000, "expert": 400_000} for players in (2, 4, 6)},
}
FIGURES = {
    "scores": ["score"],
    "bonuses": ["clean", "dirty", "sambas", "any_sambas", "red_threes", "uncovered"],
    "melds": ["groups", "runs", "finished"],
    "captures": ["captures", "size"],
    "openings": ["never_opens"],
    "closure": ["ended_out", "ended_stock", "ended_stalled", "pile_turned", "turns"],
    "matches": ["match_length", "unfinished"],
    "first_player": ["first_margin", "first_wins"],
}
LABELS = {"first_margin": "First side’s lead a deal", "first_wins": "First side wins the match"}


def make(study: Study) -> None:
    runs = {
        (game, players, policy): _play(study, game, players, policy, study.scaled(deals))
        for (game, players), policies in DEALS.items()
        for policy, deals in policies.items()
    }
    figures = pl.concat(
        tagged(_figures(run), game=f"{game} for {players}", policy=policy, deals=run.deal_count)
        for (game, players, policy), run in runs.items()
    )
    order = pl.Enum([name for names in FIGURES.values() for name in names])
    figures = figures.sort(pl.col("name").cast(order), maintain_order=True)
    study.save_table("figures", figures)
    experts = [run for (*_, policy), run in runs.items() if policy == "expert"]
    study.save_chart("score_parts", chart("score_parts", *runs.values()))
    study.save_chart("closure_curve", chart("closure_curve", *experts))
    study.save_chart("leads", chart("leads", *experts))
    samba = sum(run.deal_count for (game, *_), run in runs.items() if game == "Samba")
    study.save_page(figures=figures, samba_deals=samba)


def _play(study: Study, game: str, players: int, policy: str, deals: int) -> Run:
    pilot = max(study.scaled(PILOT), 30)
    command = f"run {game.lower()} --players {players} --policy {policy} --seed 1 --summary-only"
    run = study.play(f"{game}-{players}-{policy}", f"{command} --matches {pilot}")
    matches = run.units_played[0]
    if run.deal_count < deals:
        matches = math.ceil(1.02 * matches * deals / run.deal_count)
    return study.extend(run, matches)


def _figures(run: Run) -> pl.DataFrame:
    return pl.concat(
        table(name, run)
        .filter(pl.col("name").is_in(wanted), pl.col("side").fill_null("").is_in(["both", ""]))
        .with_columns(figure=pl.col("name").replace_strict(LABELS, default=pl.col("figure")))
        .select("name", "figure", "unit", *ESTIMATE)
        for name, wanted in FIGURES.items()
    )
