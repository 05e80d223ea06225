"""The four Sambas: what each is like under good play, and which rules of thumb pay in it."""

from typing import Any

import polars as pl
from matplotlib.figure import Figure

import simkit
from results.scripts.agreement import marked
from results.scripts.bars import bars
from results.scripts.games import figures_of
from results.scripts.play import QUESTIONS, Question, answers, gains_of_rules
from results.scripts.study import GRANDMASTER, SAMBAS, STRONG, Study, tagged

MATCHES, DEALS, PAIRS = 3000, 5000, 5000
HABITS = {
    "opens_with_pile": QUESTIONS["opens_with_pile"],
    "opens_early": Question(
        "turns", "tabled_cards > 0", "not opened and take = 'stock' and stage = 'early'"
    ),
    "takes_pile": Question("turns", "take = 'pile'", "can_capture"),
    "throws_wild": QUESTIONS["throws_wild"]._replace(by="pile_size >= 10"),
    "tables_wild": QUESTIONS["tables_wild"]._replace(by=None),
    "goes_out": QUESTIONS["goes_out"]._replace(by=None),
}
RULES = {
    "Lay no run of only three cards": "min_run=4",
    "Lay no group of only three cards": "min_group=4",
    "Spend no wild just to open": "open_wilds=0",
    "Finish no canasta with wilds": "canasta_wilds=0",
    "Prefer groups to runs": "runs_first=no",
    "Leave piles of under six cards": "min_pile=6",
    "Block big piles, as shrewd does": "discard=shrewd",
}


def make(study: Study) -> None:
    figures, habits, gains = [], [], list[dict[str, Any]]()
    for name, game in SAMBAS.items():
        for player in STRONG:
            tags, stem = {"game": name, "player": player}, f"{game}-{player}"
            options = {"matches": MATCHES, "seed": 208, "summary_only": True}
            matches = study.play(f"{stem}-matches", simkit.run, game, player, **options)
            figures.append(tagged(figures_of(matches), **tags))
            deals = study.play(stem, simkit.run, game, player, deals=DEALS, seed=211)
            habits.append(tagged(pl.concat(answers(deals, HABITS)), **tags))
            gains += (tags | row for row in gains_of_rules(study, game, player, RULES, PAIRS, 212))
    study.save("figures", marked(pl.concat(figures), "game", "name"))
    study.save("habits", marked(pl.concat(habits), "game", "question", "group"))
    study.save("rules", marked(pl.DataFrame(gains), "game", "rule"))


def draw(study: Study) -> Figure:
    rules = study.table("rules").filter(pl.col("rule") != "None", player=GRANDMASTER)
    return bars(
        rules.with_columns(label="rule"),
        "Which rules of thumb pay in which Samba?",
        "Points a deal that club gains by the rule against grandmaster",
    )
