"""Does reading hands tell the truth?

    python benchmarks/reading.py [--deals 4000] [--chart docs/images/reading.png]

At each natural discard it notes whether the next seat could then capture the pile, and what was
said of that beforehand: by counting, by `read_risk`, and by worlds of both kinds. A Brier score is
the mean squared error of such chances, so lower is better. That of worlds is given without the
noise of their small number.
"""

import argparse
from pathlib import Path

import numpy as np
import polars as pl

from simkit import load_rules
from simkit.engine.cards_and_sides import is_natural, side_of
from simkit.engine.convert import game_of
from simkit.engine.kernel import deal_by_key
from simkit.engine.pack.rng import branch
from simkit.engine.plans.captures import can_capture
from simkit.engine.state import OVER, Game, Table
from simkit.engine.turn import end_turn
from simkit.engine.turn_loop import (
    Player,
    play_take,
    play_to_discard,
)
from simkit.engine.worlds import sample_world
from simkit.inference.weights import OpponentModel
from simkit.inference.worlds import Beliefs, form_beliefs, make_likely
from simkit.native.jit import inline, routine
from simkit.native.records import Array, Record, copy, scratch
from simkit.policies import load_policy
from simkit.policies.networks import opponent_model_for
from simkit.policies.players import player_of
from simkit.view.odds import capture_chance, read_capture_chance
from simkit_analysis.charts import style
from simkit_analysis.document.images import images

SEED, WORLDS = 2803, 32
TABLES = [("manzana", 2), ("samba", 4), ("samba", 2)]
OPPONENTS = ["grandmaster", "expert", "club"]
PILES = {"1-5": (1, 5), "6-9": (6, 9), "10+": (10, 999)}
EDGES = [0.02, 0.06, 0.12, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8]
WAYS = ["counting", "equal_worlds", "read_risk", "read_worlds"]


class Discard(Record):
    deal: int
    pile: int
    truly: float
    counting: float
    equal_worlds: float
    read_risk: float
    read_worlds: float


@inline
def _is_captured(table: Table, card: int) -> bool:
    end_turn(table, card)
    return table.position.phase != OVER and can_capture(table.position)


@routine
def _note(table: Table, model: OpponentModel, card: int, key: int, row: Discard) -> None:
    position, world, beliefs = table.position, scratch(Table), scratch(Beliefs)
    row.pile = position.pile.size + 1
    row.read_risk = read_capture_chance(position, model, card)
    row.counting = capture_chance(position, card, True)
    form_beliefs(position, model, beliefs)
    for number in range(WORLDS):
        sample_world(world, position, branch(key, number))
        row.equal_worlds += _is_captured(world, card) / WORLDS
        sample_world(world, position, branch(key, number))
        make_likely(world, beliefs)
        row.read_worlds += _is_captured(world, card) / WORLDS
    copy(world, table)
    row.truly = _is_captured(world, card)


@routine
def _play(
    game: Game, one: Player, other: Player, model: OpponentModel, deals: int, rows: Array[Discard]
) -> int:
    """Notes the discards of side 0, and returns how many."""
    table, size = scratch(Table), 0
    position = table.position
    for number in range(deals):
        key = branch(SEED, number)
        deal_by_key(table, game, (0, 0), key, number % game.rules.players)
        while position.phase != OVER and size < len(rows):
            player = other if side_of(position.seat) else one
            if not play_take(table, player):
                continue
            card = play_to_discard(player, position)
            if (
                not side_of(position.seat)
                and position.hand.size > 1
                and card >= 0
                and is_natural(card)
            ):
                rows[size].deal = number
                _note(table, model, card, branch(key, 100 + position.turns), rows[size])
                size += 1
            end_turn(table, card)
    return size


def discards_of(game: str, players: int, opponent: str, deals: int) -> pl.DataFrame:
    """`grandmaster`'s, in deals against an opponent."""
    rules, rows = load_rules(game, players), np.zeros(100 * deals, Discard.dtype)
    one, other = (player_of(load_policy(name, rules), rules) for name in ("grandmaster", opponent))
    size = _play(game_of(rules), one, other, opponent_model_for(None, rules), deals, rows)
    return pl.DataFrame({name: rows[name][:size].copy() for name in Discard.__annotations__})


def brier(way: str) -> pl.Expr:
    said = pl.col(way)
    noise = said * (1 - said) / (WORLDS - 1) if way.endswith("worlds") else 0
    return (said - pl.col("truly")) ** 2 - noise


def ratio(rows: pl.DataFrame, above: pl.Expr, below: pl.Expr) -> tuple[float, float]:
    """One sum over another, and the reach of its 95% interval, with deals as the samples."""
    sums = rows.group_by("deal").agg(above=above.sum(), below=below.sum())
    tops, bottoms = sums["above"].to_numpy(), sums["below"].to_numpy()
    value = tops.sum() / bottoms.sum()
    return value, 1.96 * np.sqrt(((tops - value * bottoms) ** 2).sum()) / bottoms.sum()


def shown(rows: pl.DataFrame, above: pl.Expr, below: pl.Expr) -> str:
    return "{:6.1%} ±{:5.1%}".format(*ratio(rows, above, below))


def print_rows(rows: pl.DataFrame) -> None:
    truly, each = pl.col("truly"), pl.col("truly") * 0 + 1
    print(f"{'pile':6}{'truly':>14}", *(f"{way:>14}" for way in WAYS), " (as shares of the truth)")
    for name, sizes in PILES.items():
        part = rows.filter(pl.col("pile").is_between(*sizes))
        print(
            f"{name:6}{shown(part, truly, each)}",
            *(shown(part, pl.col(way), truly) for way in WAYS),
        )
    scores = (shown(rows, brier(way), brier("counting")) for way in WAYS)
    print(f"{'Brier, by counting':20}", *scores, "\n", flush=True)


@style.styled()
def draw(found: dict[str, pl.DataFrame], path: Path) -> None:
    figure, panels = style.figure(2.9, 1, len(found), sharey=True)
    each = pl.col("truly") * 0 + 1
    for axes, (title, rows) in zip(panels, found.items(), strict=True):
        axes.plot([0, 0.6], [0, 0.6], color=style.MUTED, linewidth=0.6)
        for way, colour in zip(WAYS, style.COLOURS, strict=False):
            if way == "equal_worlds":
                continue
            # Sorted by their own chance, so few worlds would seem to say more than they do.
            by = np.digitize(rows["read_risk" if way == "read_worlds" else way], EDGES)
            bins = [part for _, part in rows.group_by(pl.Series(by)) if len(part) > 300]
            points = sorted(
                (part[way].mean(), *ratio(part, pl.col("truly"), each)) for part in bins
            )
            said, truly, reach = np.array(points).T
            axes.errorbar(
                said, truly, reach, color=colour, linewidth=1, label=way.replace("_w", " w")
            )
        axes.set(title=title, xlim=(0, 0.6), ylim=(0, 0.6), xlabel="Chance that was given")
        axes.xaxis.set_major_formatter(style.percent())
        axes.yaxis.set_major_formatter(style.percent())
    panels[0].set_ylabel("Could be captured")
    panels[-1].legend(loc="lower right", fontsize=8)
    style.captioned(
        figure,
        "Reading hands gives truer risks than counting cards",
        "The natural discards of grandmaster against itself. True chances would lie on the "
        "diagonal. Whiskers are 95% intervals.",
    )
    path.write_bytes(images(figure)["png"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=4000)
    parser.add_argument("--chart", type=Path)
    given, found = parser.parse_args(), {}
    for game, players in TABLES:
        for opponent in OPPONENTS:
            is_self_play = opponent == OPPONENTS[0]
            rows = discards_of(game, players, opponent, given.deals // (1 if is_self_play else 4))
            print(f"{game} for {players}, against {opponent}: {len(rows):,} discards")
            print_rows(rows)
            found.setdefault(f"{game.title()} for {players}", rows)
    if given.chart:
        draw(found, given.chart)


if __name__ == "__main__":
    main()
