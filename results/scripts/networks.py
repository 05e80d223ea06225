"""Train the networks that `master` ships with, and make their match equity tables."""

import logging
import shutil
import sys
import tempfile
from pathlib import Path

from results.scripts.recipes import RECIPES, STARTS
from simkit.judging.match_equity import ship_table
from simkit.policies.networks import SHIPPED
from simkit_analysis import train


def make(table: str, folder: Path) -> None:
    game, players = table.split("-")
    start = f"master:network={SHIPPED / STARTS[table]}.net" if table in STARTS else None
    for against, deals, seed in RECIPES[table]:
        out = folder / f"{table}-{seed}"
        done = train(
            game,
            players=int(players),
            start=start,
            against=against,
            deals=deals,
            seed=seed,
            out=out,
        )
        start = str(done.file)
        print(f"{table}: {done.verdict}")
    shutil.copy(done.file.with_suffix(".net"), SHIPPED / f"{table}.net")
    ship_table(game, int(players))


if __name__ == "__main__":
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    if unknown := set(sys.argv[1:]) - set(RECIPES):
        sys.exit(f"There is no table {min(unknown)}. The tables are {', '.join(RECIPES)}.")
    with tempfile.TemporaryDirectory() as scratch:
        for name in sys.argv[1:] or RECIPES:
            make(name, Path(scratch))
