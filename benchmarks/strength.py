"""How well do the built-in players play? It prints the tables of docs/strength.md.

    python benchmarks/strength.py [--only margins,matches,quick,figures,rules,attacks,search]

Its seed is one that no training and no choice of tables or networks has used.
"""

import argparse
import logging
import tempfile
from pathlib import Path

import polars as pl

import simkit
from simkit.rules.presets import GAMES, preset
from simkit_analysis import compare, estimate, with_interval
from simkit_analysis.tables.numbers import plus_minus

SEED, BEST = 4002, "grandmaster"
TABLES = [(game, players) for game in GAMES for players in preset(game).table_sizes]
MAIN = {("manzana", 2): 60_000, ("samba", 4): 40_000}  # pairs of deals against the best
USUAL_PAIRS, RULE_PAIRS, MATCHES, FIGURE_DEALS = 10_000, 3000, 2000, 30_000
LADDER = ("master", "blitz", "expert", "club", "greedy")
BAITER = "examples/baiter.py"
ATTACKS = {  # with their pairs of deals in Manzana and in Samba
    f"{BEST}:breadth=1000": (30_000, 8000),
    f"{BEST}:take={BAITER},discard={BAITER}": (30_000, 8000),
    f"{BEST}:worlds=64": (4000, 1500),
    f"{BEST}:worlds=1000": (2000, 600),
}
SEARCH_PAIRS = 400, 250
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


def pairing(game, policy, against, **options):
    with tempfile.TemporaryDirectory() as out:
        options |= {"seed": SEED, "summary_only": True, "out": Path(out, "run")}
        return compare(game, [policy], against=against, **options).pairs.row(0, named=True)


def margin(table, policy, against, pairs, **options):
    game, players = table
    row = pairing(game, policy, against, players=players, deals=pairs, **options)
    return plus_minus(row["margin"], row["high"] - row["margin"], signed=True)


def title(table):
    game, players = table
    name = preset(game).title.removeprefix("Canasta ")
    return f"{name} for {players}" if len(preset(game).table_sizes) > 1 else name


def print_table(corner, columns, rows):
    print(f"| {corner} | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)


def margins():
    def row(table):
        pairs = MAIN.get(table, USUAL_PAIRS)
        return title(table), *(margin(table, policy, BEST, pairs) for policy in LADDER)

    print_table("Table", [f"`{policy}`" for policy in LADDER], map(row, TABLES))


def matches():
    def won(table):
        row = pairing(table[0], "blitz", BEST, players=table[1], matches=MATCHES)
        return with_interval(row["win_rate"], row["win_low"], row["win_high"], percent=True)

    print_table("Policy", [*map(title, MAIN)], [("`blitz`", *map(won, MAIN))])


def quick():
    pairs = [("blitz", "expert"), ("blitz", "club"), ("blitz", "greedy"), ("expert", "club")]
    rows = ((title(t), *(margin(t, *pair, USUAL_PAIRS) for pair in pairs)) for t in TABLES)
    print_table("Table", [f"`{one}` over `{other}`" for one, other in pairs], rows)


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

    def row(table, policy):
        with tempfile.TemporaryDirectory() as out:
            options = {"deals": FIGURE_DEALS, "seed": SEED, "out": Path(out, "run")}
            deals = simkit.run(table[0], policy, **options).deals.select(**columns).collect()
        found = zip(map(estimate, deals), (1, 1, 0, 3, 3, 3), strict=True)
        cells = (plus_minus(e.value, e.reach, d) if e.value else "" for e, d in found)
        return f"{title(table)}, `{policy}`", *cells

    print_table("", columns, (row(t, policy) for t in MAIN for policy in ("blitz", BEST, "club")))


def rules():
    def row(table, change):
        found = margin(table, "blitz", "club", RULE_PAIRS, rules=dict([change.split("=")]))
        return f"{title(table)}, `{change}`", found

    rows = (row(table, change) for table in MAIN for change in HOUSE_RULES[table[0]].split())
    print_table("House rule", ["`blitz` over `club`"], rows)


def attacks():
    def row(policy):
        sizes = zip(MAIN, ATTACKS[policy], strict=True)
        return f"`{policy}`", *(margin(table, policy, BEST, pairs) for table, pairs in sizes)

    print_table("Policy", [*map(title, MAIN)], map(row, ATTACKS))


def search():
    def row(other):
        sizes = zip(MAIN, SEARCH_PAIRS, strict=True)
        return f"`{other}`", *(margin(table, "search", other, pairs) for table, pairs in sizes)

    print_table("Against", [*map(title, MAIN)], map(row, ("expert", "blitz")))


if __name__ == "__main__":
    every = margins, matches, quick, figures, rules, attacks, search
    parts = {part.__name__: part for part in every}
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--only", default=",".join(parts))
    logging.getLogger("simkit").setLevel(logging.ERROR)
    for name in parser.parse_args().only.split(","):
        parts[name]()
        print()
