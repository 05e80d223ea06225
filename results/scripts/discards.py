"""Which discard strategy is best: a round robin, and then the same field against others."""

import polars as pl

from results.scripts.bars import bars
from results.scripts.study import GAMES, Study, tagged
from simkit_analysis import Comparison, chart

HABITS = {
    "random": "any card",
    "lowest": "the cheapest card",
    "highest": "the dearest card, but no wild",
    "rarest": "the least-held rank",
    "loneliest": "the least connected card",
    "copycat": "what the next player threw",
    "safest": "the card least likely to be captured",
    "bait": "one of three of a kind",
    "blocker": "black threes and wilds on big piles",
    "blend": "a card’s use weighed against its risk",
    "careful": "a loose card, safer as the pile grows",
}
FIELD = "round robin"
ARENAS = {
    FIELD: "--discards",
    "against greedy": "--discards --against greedy",
    "against expert": "--discards --against expert",
    "as expert": "--discards expert --against expert",
}
PAIRS = {"Manzana": 50_000, "Samba": 30_000}


def make(study: Study) -> None:
    played = {
        (game, arena): Comparison(
            study.play(
                f"{game}-{arena.replace(' ', '-')}",
                f"compare {game.lower()} {who} --deals {study.scaled(PAIRS[game])} --seed 2 "
                "--summary-only",
            )
        )
        for game in GAMES
        for arena, who in ARENAS.items()
    }
    ratings = pl.concat(
        tagged(result.ranking, game=game, arena=arena) for (game, arena), result in played.items()
    )
    ratings = ratings.rename({"margin": "value"}).filter(pl.col("policy").is_in(list(HABITS)))
    ratings = ratings.with_columns(place=pl.int_range(1, pl.len() + 1).over("game", "arena"))
    fields = {game: played[game, FIELD] for game in GAMES}
    parts = pl.concat(tagged(field.ranking_parts, game=game) for game, field in fields.items())
    pairs = pl.concat(tagged(field.pairs, game=game) for game, field in fields.items())
    parts, pairs = parts.rename({"margin": "value"}), pairs.rename({"margin": "value"})
    study.save_table("ratings", ratings)
    study.save_table("parts", parts)
    study.save_table("pairs", pairs.drop("cell", "units"))

    label = pl.format("{}: {}", "policy", pl.col("policy").replace_strict(HABITS))
    ranking = ratings.filter(arena=FIELD).with_columns(label=label)
    axis = "Points a deal against the other strategies, all else being equal, with 95% intervals"
    study.save_chart("ranking", bars(ranking, "What should you discard?", axis))
    for game, field in fields.items():
        study.save_chart(f"parts_{game.lower()}", chart("margin_parts", field.run))
    cycles = {game: field.cycles for game, field in fields.items()}
    study.save_page(ratings=ratings, parts=parts, pairs=pairs, cycles=cycles, arenas=ARENAS)
