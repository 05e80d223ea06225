"""Table wisdom: a player who follows a saying and one who doesn't meet the same opponent."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import polars as pl
from matplotlib.figure import Figure

from results.scripts.agreement import marked
from results.scripts.bars import bars
from results.scripts.study import CLUB, GAMES, GRANDMASTER, MASTER, PLAYERS, Study, changed, mean_of

MATTERS = {"Manzana": 10, "Samba": 25}
"""Points a deal. Anything less is too small to matter."""
PAIRS = {"Manzana": 20_000, "Samba": 8000}
CLUB_PAIRS = 60_000
HABITS = "results/sayings/habits.py"
RANKS = "discard=results/sayings/ranks.py"
PLAIN = "discard=loneliest"


class Saying(NamedTuple):
    """The settings with which each player follows it, and those with which it doesn't."""

    words: str
    strong: tuple[str, str]
    club: tuple[str, str]
    games: tuple[str, ...] = GAMES


def _habit(role: str, name: str) -> tuple[str, str]:
    return f"{role}={HABITS},{name}=1", f"{role}={HABITS},{name}=-1"


SAYINGS = (
    Saying(
        "Always take the pile",
        ("take=always", "take=worthwhile,min_pile=5"),
        ("take=always", "min_pile=5"),
    ),
    Saying(
        "Bait from three of a kind",
        _habit("discard", "bait"),
        ("min_group=4,discard=bait", f"min_group=4,{PLAIN}"),
    ),
    Saying(
        "Copy the next player’s discards", _habit("discard", "copycat"), ("discard=copycat", PLAIN)
    ),
    Saying(
        "Throw low while they are unopened",
        _habit("discard", "throw_low"),
        (f"{RANKS},throw_low=yes", RANKS),
    ),
    Saying(
        "Save black threes for a big pile",
        _habit("discard", "save_threes"),
        ("discard=blocker,huge_pile=160", PLAIN),
    ),
    Saying("Open early", _habit("play", "open_early"), ("", "open_turn=4")),
    Saying(
        "Lay three of a kind at once", (_habit("play", "lay_triples")[0], ""), ("", "min_group=4")
    ),
    Saying("Play on when ahead", _habit("play", "play_on"), ("play_on_lead=1", "")),
    Saying(
        "Keep the 8, 9 and 10",
        _habit("discard", "keep_middle"),
        (f"{RANKS},keep_middle=yes", RANKS),
        ("Samba",),
    ),
    Saying(
        "Prefer runs to groups", _habit("play", "runs_first"), ("", "runs_first=no"), ("Samba",)
    ),
)
CLAIMS = sum(len(saying.games) for saying in SAYINGS)


def make(study: Study) -> None:
    rows = [row for game in GAMES for player in PLAYERS for row in _gains(study, game, player)]
    study.save("gains", marked(pl.DataFrame(rows), "game", "saying", "over"))


def _gains(study: Study, game: str, player: str) -> Iterator[dict[str, Any]]:
    pairs = CLUB_PAIRS if player == CLUB else PAIRS[game]
    versions = {
        saying.words: [
            changed(player, way + ",as_master=1" * (player == MASTER and HABITS in way))
            for way in (saying.club if player == CLUB else saying.strong)
        ]
        for saying in SAYINGS
        if game in saying.games
    }
    policies = [policy for both in versions.values() for policy in both]
    margins = study.margins(f"{game}-{player}", game, policies, player, pairs, 205)
    for words, (follows, flouts) in versions.items():
        for over, other in (("flouting", flouts), ("own judgement", player)):
            gain = mean_of(margins[follows] - margins[other], CLAIMS)
            tags = {"game": game, "player": player, "saying": words, "over": over, "unit": "gain"}
            yield tags | gain | {"verdict": _verdict(gain["low"], gain["high"], MATTERS[game])}


def _verdict(low: float, high: float, matters: float) -> str:
    if -matters < low and high < matters:
        return "too small to matter"
    return "confirmed" if low > 0 else "refuted" if high < 0 else "undecided"


def draw(study: Study) -> Figure:
    rows = (
        study.table("gains")
        .filter(over="flouting", player=GRANDMASTER)
        .with_columns(label="saying")
    )
    return bars(
        rows,
        "Does table wisdom pay?",
        "Points a deal that grandmaster gains by following a saying in place of flouting it",
    )
