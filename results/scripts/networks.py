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
    decode_network,
    decode_tables,
    encode_network,
    encode_tables,
)
from simkit.strategies.library import BLITZ, GRANDMASTER, MASTER
from simkit_analysis import train

PLANS = {
    MASTER: (made.RECIPES, made.STARTS),
    GRANDMASTER: (made.GRANDMASTER_RECIPES, made.GRANDMASTER_STARTS),
    BLITZ: (made.BLITZ_RECIPES, made.BLITZ_STARTS),
}


def make(kind: str, table: str, folder: Path, threads: int | None = None) -> None:
    (game, players), (recipes, starts) = table.rsplit("-", 1), PLANS[kind]
    rules, start = load_rules(game, int(players)), MASTER if kind == GRANDMASTER else None
    steering = {"samba_bonus": made.BLITZ_SAMBA_BONUS} if kind == BLITZ and rules.runs else {}
    if table in starts:
        start = f"{SHIPPED[kind] / starts[table]}.net"
    for against, deals, seed in recipes[table]:
        options: dict[str, Any] = {
            "deals": deals,
            "seed": seed,
            "rules": steering,
            "out": folder / f"{kind}-{table}-{seed}",
        }
        done = train(
            rules, kind=kind, start=start, against=against, check=2000, threads=threads, **options
        )
        start = str(done.file)
        print(f"{kind}/{table}: {done.verdict}", flush=True)
    data, shipped = done.file.with_suffix(".net").read_bytes(), SHIPPED[kind] / f"{table}.net"
    if kind == BLITZ:
        shipped.write_bytes(encode_tables(decode_tables(data), rules))
        return
    numbers = decode_network(data)
    if kind == GRANDMASTER:  # the lowest bit is a sixth of a file, and worth next to nothing
        numbers = numbers._replace(rows=(2 * (numbers.rows / 2).round()).astype(numbers.rows.dtype))
    shipped.write_bytes(encode_network(numbers, rules))
    if kind == MASTER or table not in made.RECIPES:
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
