"""Train the shipped networks and `blitz`'s tables, and make the match equity tables.

Name tables as in `manzana-2`, or one player's as in `grandmaster/manzana-2`.
"""

import logging
import sys
import tempfile
from pathlib import Path
from typing import Any

from results.scripts import recipes as made
from simkit import load_rules
from simkit.judging.match_equity import ship_table
from simkit.policies.networks import (
    SHIPPED,
    adapted_to_joins,
    decode_network,
    decode_tables,
    encode_network,
    encode_tables,
)
from simkit.rules.presets import lineage
from simkit.strategies.library import BLITZ, GRANDMASTER, MASTER
from simkit_analysis import train

JOINS = "joins"
PLANS = {
    MASTER: (made.RECIPES, made.STARTS),
    GRANDMASTER: (made.GRANDMASTER_RECIPES, made.GRANDMASTER_STARTS),
    JOINS: (made.JOINS_RECIPES, {table: table for table in made.JOINS_RECIPES}),
    BLITZ: (made.BLITZ_RECIPES, made.BLITZ_STARTS),
}


def make(plan: str, table: str, folder: Path, threads: int | None = None) -> None:
    """Train one file by its recipe, and put it among those that are shipped."""
    (game, players), (recipes, starts) = table.rsplit("-", 1), PLANS[plan]
    rules = load_rules(game, int(players), {"joins": "all"} if plan == GRANDMASTER else {})
    kind, start = GRANDMASTER if plan == JOINS else plan, MASTER if plan == GRANDMASTER else None
    steering = made.BLITZ_STEERING.get(lineage(game)[-1]) if kind == BLITZ else None
    if table in starts:
        start = f"{SHIPPED[kind] / starts[table]}.net"
    for against, deals, seed in recipes[table]:
        options: dict[str, Any] = {
            "deals": deals,
            "seed": seed,
            "rules": steering,
            "out": folder / f"{plan}-{table}-{seed}",
        }
        done = train(
            rules, kind=kind, start=start, against=against, check=6000, threads=threads, **options
        )
        start = str(done.file)
        print(f"{plan}/{table}: {done.verdict}", flush=True)
    data, shipped = done.file.with_suffix(".net").read_bytes(), SHIPPED[kind] / f"{table}.net"
    if kind == BLITZ:
        shipped.write_bytes(encode_tables(decode_tables(data), rules))
        return
    numbers = decode_network(data)
    if kind == GRANDMASTER:  # the lowest bit is a sixth of a file, and worth next to nothing
        numbers = numbers._replace(rows=(2 * (numbers.rows / 2).round()).astype(numbers.rows.dtype))
    shipped = adapted_to_joins(rules, kind) if plan == JOINS else shipped
    shipped.write_bytes(encode_network(numbers, rules))
    if plan == MASTER or (plan == GRANDMASTER and table not in made.RECIPES):
        ship_table(game, int(players))


if __name__ == "__main__":
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    jobs = {(kind, table): {table, f"{kind}/{table}"} for kind in PLANS for table in PLANS[kind][0]}
    wanted = set(sys.argv[1:])
    if unknown := wanted.difference(*jobs.values()):
        sys.exit(f"There is no {min(unknown)}. The tables are {', '.join(made.BLITZ_RECIPES)}.")
    with tempfile.TemporaryDirectory() as scratch:
        for job, names in jobs.items():
            if names & wanted or not wanted:
                make(*job, Path(scratch))
