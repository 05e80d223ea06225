"""Table wisdom: a player who follows a saying and one who doesn't meet the same opponents."""

from collections.abc import Iterator
from typing import NamedTuple

import polars as pl

from results.scripts.bars import bars
from results.scripts.study import ESTIMATE, GAMES, Study, mean_of
from simkit_analysis import Comparison

MATTERS = {"Manzana": 10, "Samba": 25}
"""Points a deal. Anything less is too small to matter."""
OPPONENTS = ("greedy", "club", "expert")
PAIRS = {"Manzana": 60_000, "Samba": 35_000}

CLUB = "club:min_pile=3"  # club itself, under a name that `--against club` doesn't claim
PLAIN = "club:discard=loneliest"
RANKS = "results/sayings/ranks.py"


class Saying(NamedTuple):
    words: str
    follows: str
    ignores: str
    difference: str
    games: tuple[str, ...] = GAMES


SAYINGS = (
    Saying(
        "Always take the pile",
        "club:take=always",
        CLUB,
        "Takes piles of one or two cards too, and any top card once Manzana’s stock is gone.",
    ),
    Saying(
        "Bait from three of a kind",
        "club:min_group=4,discard=bait",
        "club:min_group=4,discard=loneliest",
        "Throws one of the three. Both players hold three of a kind back, to have the choice.",
    ),
    Saying(
        "Copy the next player’s discards",
        "club:discard=copycat",
        PLAIN,
        "Prefers a rank that the next player has thrown, even from a pair.",
    ),
    Saying(
        "Throw low while they are unopened",
        f"{RANKS}:throw_low=yes",
        RANKS,
        "Prefers a four to seven until the opponents open. The other player ignores rank.",
    ),
    Saying(
        "Save black threes for a big pile",
        "club:discard=blocker,huge_pile=160",
        PLAIN,
        "Throws loose cards before a black three, until the pile has five cards.",
    ),
    Saying(
        "Open early",
        CLUB,
        "club:open_turn=4",
        "Opens at once. The other waits for its fourth turn, but for a capture or a near end.",
    ),
    Saying(
        "Lay three of a kind at once",
        CLUB,
        "club:min_group=4",
        "Once open, lays every three of a kind. The other waits for a fourth card or a canasta.",
    ),
    Saying(
        "Play on when ahead",
        "club:play_on_lead=1",
        CLUB,
        "Doesn’t go out while it leads on the table, until the last round.",
    ),
    Saying(
        "Keep the 8, 9 and 10",
        f"{RANKS}:keep_middle=yes",
        RANKS,
        "Is slower to throw the ranks that every samba needs. The other player ignores rank.",
        ("Samba",),
    ),
    Saying(
        "Prefer runs to groups",
        CLUB,
        "club:runs_first=no",
        "Gives a card that fits both to the run.",
        ("Samba",),
    ),
)
CLAIMS = sum(len(saying.games) for saying in SAYINGS) * (len(OPPONENTS) + 1)


def make(study: Study) -> None:
    rows = [row for game in GAMES for row in _gains(study, game)]
    columns = ["game", "saying", "opponent", *ESTIMATE, "verdict"]
    gains = pl.DataFrame(rows, columns, orient="row")
    study.save_table("gains", gains)
    overall = gains.filter(opponent="mean").with_columns(label="saying")
    axis = "Points a deal that club gains by following it, with 95% intervals that hold all at once"
    study.save_chart("gains", bars(overall, "Does table wisdom pay?", axis))
    study.save_page(gains=gains, sayings=SAYINGS, matters=MATTERS, claims=CLAIMS)


def _gains(study: Study, game: str) -> Iterator[tuple[object, ...]]:
    sayings = [saying for saying in SAYINGS if game in saying.games]
    players = dict.fromkeys(name for s in sayings for name in (s.follows, s.ignores))
    # These runs keep their rows, so that two players can be compared on each pair of deals.
    command = f"compare {game.lower()} {' '.join(players)} --deals {study.scaled(PAIRS[game])}"
    margins = {
        name: _margins(
            Comparison(study.play(f"{game}-{name}", f"{command} --against {name} --seed 3"))
        )
        for name in OPPONENTS
    }
    for saying in sayings:
        gains = {name: of[saying.follows] - of[saying.ignores] for name, of in margins.items()}
        for opponent, gain in {"mean": pl.DataFrame(gains).mean_horizontal(), **gains}.items():
            mean, low, high = mean_of(gain, CLAIMS)
            yield game, saying.words, opponent, mean, low, high, _verdict(low, high, MATTERS[game])


def _margins(result: Comparison) -> dict[str, pl.Series]:
    """Each player's margin over the opponent on each pair of deals, in points a deal."""
    lead = (pl.col("score_0") - pl.col("score_1")) * (1 - 2 * pl.col("leg"))
    pairs = result.run.deals.group_by("cell", "unit").agg(lead.mean()).sort("unit").collect()
    return {
        player: pairs.filter(cell=cell)["score_0"]
        for player, cell in result.pairs.select("a", "cell").rows()
    }


def _verdict(low: float, high: float, matters: float) -> str:
    if -matters < low and high < matters:
        return "too small to matter"
    return "confirmed" if low > 0 else "refuted" if high < 0 else "undecided"
