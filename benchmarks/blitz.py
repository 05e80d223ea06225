"""How well does `blitz` play? It prints the tables of docs/strength.md.

    python benchmarks/blitz.py [--only margins,figures,rules]

Its seed is one that no training and no choice of tables has used.
"""

import argparse
import logging
import tempfile
from pathlib import Path

import polars as pl

import simkit
from simkit.rules.presets import GAMES, preset
from simkit_analysis import compare

SEED = 4002
PAIRS = {("manzana", 2): 60_000, ("samba", 4): 40_000}  # against grandmaster
USUAL_PAIRS, FIGURE_DEALS = 3000, 30_000
HOUSE_RULES = {
    "manzana": "jokers=0 jokers=4 decks=2 hand_size=9 draw=2 max_wilds=0 max_wilds=2 "
    "canasta_size=5 after_canasta=closed always_frozen=no runs=yes opening_points=50 "
    "canastas_to_go_out=2 clean_to_go_out=1 clean_bonus=1000 going_out_bonus=500 "
    "stock_end=turn_pile wild_melds=yes",
    "samba": "jokers=0 jokers=9 decks=2 hand_size=11 draw=1 draw=3 max_wilds=3 after_canasta=grows "
    "always_frozen=no capture_with_run=no runs=no twin_groups=no canastas_to_go_out=1 "
    "canastas_to_go_out=3 clean_to_go_out=1 sambas_to_go_out=1 samba_bonus=500 samba_bonus=3000 "
    "stock_end=captures wild_melds=yes joins=none",
}


def margin(game, policy, against, pairs, **options):
    with tempfile.TemporaryDirectory() as out:
        options |= {"deals": pairs, "seed": SEED, "summary_only": True, "out": Path(out, "run")}
        row = compare(game, [policy], against=against, **options).pairs.row(0, named=True)
    return row["margin"], row["high"] - row["margin"]


def shown(value, reach):
    return f"{value:+,.0f} ± {reach:.0f}".replace("-", "−")


def margins():
    others = " | ".join(f"over `{name}`" for name in ("grandmaster", "expert", "club", "greedy"))
    print(f"| Table | {others} | `club` over `grandmaster` |")
    print("|---|--:|--:|--:|--:|--:|")
    for game in GAMES:
        for players in preset(game).table_sizes:
            pairs = PAIRS.get((game, players), USUAL_PAIRS)
            row = [margin(game, "blitz", "grandmaster", pairs, players=players)]
            for other in ("expert", "club", "greedy"):
                row.append(margin(game, "blitz", other, USUAL_PAIRS, players=players))
            row.append(margin(game, "club", "grandmaster", USUAL_PAIRS // 3, players=players))
            cells = " | ".join(shown(*each) for each in row)
            print(f"| {preset(game).title} for {players} | {cells} |", flush=True)


def figures():
    def of_a_side(name):
        return (pl.col(f"{name}_0") + pl.col(f"{name}_1")) / 2

    columns = {
        "ends by going out, %": 100 * (pl.col("end") == "out"),
        "turns": pl.col("turns"),
        "score": of_a_side("score"),
        "clean canastas": of_a_side("clean"),
        "dirty canastas": of_a_side("dirty"),
        "sambas": of_a_side("sambas"),
    }
    print(f"| | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    for game in ("manzana", "samba"):
        for policy in ("blitz", "grandmaster", "club"):
            with tempfile.TemporaryDirectory() as out:
                run = simkit.run(game, policy, deals=FIGURE_DEALS, seed=SEED, out=Path(out, "run"))
                deals = run.deals.select(**columns).collect()
            cells = [
                f"{each.mean():,.{d}f} ± {1.96 * each.std() / len(each) ** 0.5:.{d}f}"
                for each, d in zip(deals, (1, 1, 0, 3, 3, 3), strict=True)
            ]
            print(f"| {game.title()}, `{policy}` | {' | '.join(cells)} |", flush=True)


def rules():
    for game, changes in HOUSE_RULES.items():
        for change in changes.split():
            found = margin(game, "blitz", "club", USUAL_PAIRS, rules=dict([change.split("=")]))
            print(f"{game} {change}: {shown(*found)} over club", flush=True)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (margins, figures, rules)}
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--only", default=",".join(parts))
    logging.getLogger("simkit").setLevel(logging.ERROR)
    for name in parser.parse_args().only.split(","):
        parts[name]()
        print()
