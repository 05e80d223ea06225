"""How to play well: what `grandmaster` does and when, and rules of thumb tried on `club`."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from matplotlib.figure import Figure

import simkit
from results.scripts.agreement import marked
from results.scripts.bars import bars
from results.scripts.study import (
    CLUB,
    ESTIMATE,
    GAMES,
    GRANDMASTER,
    PLAYERS,
    Study,
    changed,
    mean_of,
    tagged,
)
from simkit_analysis import ask

DEALS = {"Manzana": 40_000, "Samba": 12_000}
PAIRS = {"Manzana": 40_000, "Samba": 20_000}
EQUITY_STEP = 1000


class Question(NamedTuple):
    of: str
    expression: str
    where: str | None = None
    by: str | None = None
    games: tuple[str, ...] = GAMES


PILE = (
    "case when pile_size < 3 then 1 when pile_size < 6 then 3 "
    "when pile_size < 10 then 6 else 10 end"
)
LEAD = "case when lead < -500 then -1 when lead <= 500 then 0 else 1 end"
OPENS, THROWS = "not opened and tabled_cards > 0", "discard_kind != 'nothing'"
QUESTIONS = {
    "opens_with_pile": Question("turns", "take = 'pile'", OPENS),
    "opens_from_hand": Question(
        "turns", "tabled_cards > 0", "not opened and take = 'stock'", "stage"
    ),
    "opens_with_wild": Question(
        "turns", "tabled_wilds > 0", f"{OPENS} and wilds > 0 and take = 'stock' and not goes_out"
    ),
    "takes_pile": Question("turns", "take = 'pile'", "can_capture", PILE),
    "tables_wild": Question(
        "turns", "tabled_wilds > 0", "opened and wilds > 0 and not goes_out", "least(wilds, 3)"
    ),
    "throws_wild": Question(
        "turns",
        "discard_kind = 'wild'",
        f"wilds > 0 and {THROWS} and take = 'stock' and not goes_out",
        PILE,
    ),
    "throws_from_pair": Question("turns", "discard_kind = 'from a pair'", THROWS),
    "throws_thrown_rank": Question("turns", "discard_kind = 'thrown rank'", THROWS),
    "goes_out": Question("turns", "goes_out", "can_go_out", LEAD),
    "makes_samba": Question(
        "sides", "sambas > 0", None, "greatest(least(dealt_longest_run, 6), 2)", ("Samba",)
    ),
    "worth_of_wilds": Question("sides", "margin", None, "dealt_wilds"),
    "worth_of_triples": Question("sides", "margin", None, "dealt_triples"),
    "worth_of_red_threes": Question("sides", "margin", None, "dealt_red_threes"),
    "worth_of_run": Question(
        "sides", "margin", None, "greatest(least(dealt_longest_run, 6), 2)", ("Samba",)
    ),
}

RULES = {
    "Open only with the pile, or near the end": ("open_turn=30", ("Manzana",)),
    "Spend no wild just to open": ("open_wilds=0", GAMES),
    "Hold three of a kind until the fourth comes": ("min_group=4", ("Manzana",)),
    "Lay no run of only three cards": ("min_run=4", ("Samba",)),
    "Discard as shrewd does": ("discard=shrewd", GAMES),
}


def make(study: Study) -> None:
    habits = pl.concat(_habits(study, game, player) for game in GAMES for player in PLAYERS)
    study.save("habits", marked(habits, "game", "question", "group"))
    gains = [row for game in GAMES for player in PLAYERS for row in _gains(study, game, player)]
    study.save("rules", marked(pl.DataFrame(gains), "game", "rule"))
    study.save("equity", pl.concat(map(_equity, GAMES)))


def _habits(study: Study, game: str, player: str) -> pl.DataFrame:
    run = study.play(f"{game}-{player}", simkit.run, game, player, deals=DEALS[game], seed=209)
    asked = {name: question for name, question in QUESTIONS.items() if game in question.games}
    return tagged(pl.concat(answers(run, asked)), game=game, player=player)


def answers(run: simkit.Run, questions: Mapping[str, Question]) -> Iterator[pl.DataFrame]:
    for name, (of, expression, where, by, _) in questions.items():
        answer = ask(run, expression, of=of, where=where, by=by)
        rows = answer.rows.filter(~pl.col("too_few")).select(
            pl.col("group").cast(pl.String).fill_null("all"), *ESTIMATE, "count"
        )
        yield tagged(rows, question=name, unit="share" if answer.is_share else "gain")


def _gains(study: Study, game: str, opponent: str) -> Iterator[dict[str, Any]]:
    """Here the `player` is the opponent whom `club` meets, with and without a rule."""
    settings = {rule: setting for rule, (setting, games) in RULES.items() if game in games}
    settings["All of them"] = ",".join(settings.values())
    for row in gains_of_rules(study, game, opponent, settings, PAIRS[game], 210):
        yield {"game": game} | row


def gains_of_rules(
    study: Study, game: str, opponent: str, settings: Mapping[str, str], pairs: int, seed: int
) -> Iterator[dict[str, Any]]:
    """What `club` gains by each, and under the name "None" its margin without any."""
    policies = {rule: changed(CLUB, setting) for rule, setting in settings.items()}
    name, tags = f"{game}-rules-{opponent}", {"player": opponent, "unit": "gain"}
    margins = study.margins(name, game, [CLUB, *policies.values()], opponent, pairs, seed)
    for rule, policy in policies.items():
        yield tags | {"rule": rule, "policy": policy} | mean_of(margins[policy] - margins[CLUB])
    yield tags | {"rule": "None", "policy": CLUB} | mean_of(margins[CLUB])


def _equity(game: str) -> pl.DataFrame:
    rules = simkit.load_rules(game)
    ours, theirs = (
        side.ravel() for side in np.meshgrid(*[np.arange(0, rules.target, EQUITY_STEP)] * 2)
    )
    chances = simkit.match_equity(rules).chances(ours, theirs)
    return tagged(pl.DataFrame({"ours": ours, "theirs": theirs, "chance": chances}), game=game)


def draw(study: Study) -> Figure:
    order = pl.col("rule").cast(pl.Enum([*RULES, "All of them"]))
    rules = study.table("rules").filter(
        pl.col("rule") != "None", pl.col("player").is_in([GRANDMASTER, CLUB])
    )
    rows = rules.sort(order, "game", maintain_order=True).with_columns(
        label="rule", player="against " + pl.col("player")
    )
    return bars(
        rows, "Rules of thumb that pay", "Points a deal that club gains by following the rule"
    )
