"""Which discard strategy is best: a round robin, and then `shrewd` on its own."""

from collections.abc import Iterator
from typing import Any

import polars as pl
from matplotlib.figure import Figure

from results.scripts.agreement import marked
from results.scripts.bars import bars
from results.scripts.study import (
    CLUB,
    GAMES,
    GRANDMASTER,
    MASTER,
    PLAYERS,
    Study,
    changed,
    mean_of,
    tagged,
)
from simkit_analysis import Comparison, compare

HABITS = {
    "network": "grandmaster’s own choice",
    "blitz": "its own choice, from tables",
    "card": "the strategy card of seven lines",
    "whole card": "its lines for the discard",
    "shrewd": "keeps pairs, blocks with wilds",
    "wary": "as shrewd, with risks read from play",
    "careful": "a loose card, safer on a big pile",
    "blend": "use weighed against risk",
    "blocker": "threes and wilds on big piles",
    "bait": "one of three of a kind",
    "safest": "the least likely to be captured",
    "copycat": "what the next player threw",
    "loneliest": "the least connected card",
    "rarest": "the least-held rank",
    "highest": "the dearest card, but no wild",
    "lowest": "the cheapest card",
    "random": "any card",
}
FIELD_PAIRS = {"Manzana": 6000, "Samba": 2500}
DUEL_PAIRS = {"Manzana": 30_000, "Samba": 20_000}
WHY_PAIRS = {"Manzana": 20_000, "Samba": 6000}
CLUB_TIMES = 5  # as many, since it is quicker


def make(study: Study) -> None:
    found: dict[str, list[pl.DataFrame]] = {"ratings": [], "pairs": [], "why": []}
    duels: list[dict[str, Any]] = []
    for game in GAMES:
        for player in PLAYERS:
            times = CLUB_TIMES if player == CLUB else 1
            options = {"deals": FIELD_PAIRS[game] * times, "seed": 202, "summary_only": True}
            cards = f"results/cards/{game.lower()}"
            entries = [
                player,
                "blitz",
                f"card={cards}-discard.toml",
                f"whole card={cards}-whole.toml",
            ]
            field = Comparison(
                study.play(f"{game}-{player}", compare, game, entries, discards=True, **options)
            )
            own, tags = {player: "network"}, {"game": game, "player": player}
            found["ratings"].append(
                tagged(field.ranking.with_columns(pl.col("policy").replace(own)), **tags)
            )
            found["pairs"].append(
                tagged(
                    field.pairs.select(pl.col("a", "b").replace(own), "margin", "low", "high"),
                    **tags,
                )
            )
            duels += (tags | row for row in _duels(study, game, player, DUEL_PAIRS[game] * times))
            if player != MASTER:
                both = [changed(player, f"discard={name}") for name in ("shrewd", "careful")]
                run = study.play(
                    f"{game}-{player}-why",
                    compare,
                    game,
                    both,
                    why=True,
                    deals=WHY_PAIRS[game] * times,
                    seed=203,
                )
                found["why"].append(tagged(Comparison(run).why.drop("a", "b"), **tags))
    ratings, pairs, why = (
        pl.concat(found[name]).rename({"margin": "value"}).with_columns(unit=pl.lit("gain"))
        for name in found
    )
    study.save("ratings", marked(ratings, "game", "policy"))
    study.save("pairs", marked(pairs, "game", "a", "b"))
    study.save("why", why)
    study.save("shrewd", marked(pl.DataFrame(duels), "game", "opponent", "measure"))


def _duels(study: Study, game: str, player: str, pairs: int) -> Iterator[dict[str, Any]]:
    """What `shrewd` and the network's discard gain over `careful`, against two opponents."""
    strong = GRANDMASTER if player == CLUB else player
    careful, shrewd, network = (
        changed(player, f"discard={name}") for name in ("careful", "shrewd", strong)
    )
    network = network if player == CLUB else player
    for opponent, policy in (("careful", careful), ("network", strong)):
        deals = pairs // CLUB_TIMES if (player, opponent) == (CLUB, "network") else pairs
        margins = study.margins(
            f"{game}-{player}-v-{opponent}", game, [careful, shrewd, network], policy, deals, 204
        )
        gain, gap = margins[shrewd] - margins[careful], margins[network] - margins[careful]
        share = mean_of(gain)["value"] / mean_of(gap)["value"]
        closed = share + (gain - share * gap) / mean_of(gap)["value"]  # the delta method
        for measure, unit, samples in (
            ("gain", "gain", gain),
            ("gap", "gain", gap),
            ("closed", "share", closed),
        ):
            yield {"opponent": opponent, "measure": measure, "unit": unit} | mean_of(samples)


def draw(study: Study) -> Figure:
    ratings = study.table("ratings").filter(player=GRANDMASTER)
    rows = ratings.with_columns(
        label=pl.format("{}: {}", "policy", pl.col("policy").replace_strict(HABITS))
    )
    return bars(
        rows,
        "What should you discard?",
        "Points a deal against the other strategies, when all take and play as grandmaster does",
    )
