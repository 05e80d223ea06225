"""Strategy cards: for each main game, one for the discard and one for the whole turn."""

import shutil
from pathlib import Path
from typing import Any

import polars as pl
from matplotlib.figure import Figure

from results.scripts.agreement import marked
from results.scripts.bars import bars
from results.scripts.study import GAMES, GRANDMASTER, STRONG, Study, changed, mean_of, tagged
from simkit_analysis import discover

CARDS = {"discard": ("discard", 7), "whole": ("all", 15)}
"""By their names: the part, and the number of lines."""
DISCARDS = ("careful", "shrewd", "wary", "blitz")
PLAYERS = ("club", "expert", "blitz")
SEARCH_PAIRS, CHECK_PAIRS = 20_000, 8000
SEED, PAIRS = 4002, {"Manzana": 60_000, "Samba": 40_000}
"""Those of benchmarks/strength.py, so that a player has one margin in both."""


def make(study: Study) -> None:
    lines, margins = [], list[dict[str, Any]]()
    for game in GAMES:
        files = {}
        for name, (part, size) in CARDS.items():
            stem = f"{game.lower()}-{name}"
            counts = {"deals": study.scaled(SEARCH_PAIRS), "check": study.scaled(CHECK_PAIRS)}
            found = discover(game, part=part, lines=size, seed=1, out=study.runs / stem, **counts)  # type: ignore[arg-type]
            for file in (found.file, found.image):
                shutil.copy(file, study.folder / f"{stem}{file.suffix}")
            files[name] = Path(study.folder, f"{stem}.toml").as_posix()
            lines.append(tagged(found.lines, game=game, card=name))
        for player in STRONG:
            discards = {"the discard card": files["discard"], **{name: name for name in DISCARDS}}
            entries = {
                **{("discard", k): changed(player, f"discard={v}") for k, v in discards.items()},
                ("whole", "the whole card"): files["whole"],
                **{("whole", name): name for name in PLAYERS},
            }
            played = study.margins(
                f"{game}-{player}", game, [*entries.values()], player, PAIRS[game], SEED
            )
            margins += (
                {"game": game, "player": player, "card": card, "policy": name, "unit": "gain"}
                | mean_of(played[policy])
                for (card, name), policy in entries.items()
            )
    study.save("lines", pl.concat(lines))
    study.save("margins", marked(pl.DataFrame(margins), "game", "card", "policy"))


def draw(study: Study) -> Figure:
    margins = study.table("margins").filter(player=GRANDMASTER, card="whole")
    return bars(
        margins.with_columns(label="policy"),
        "How well can you play from a card of 15 lines?",
        "Points a deal against grandmaster",
    )
