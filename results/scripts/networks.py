"""Train the networks that `master` ships with, and make their match equity tables."""

import logging
import shutil
import sys
import tempfile
from pathlib import Path

from simkit.judging.match_equity import ship_table
from simkit.policies.networks import SHIPPED
from simkit_analysis import train

LEAGUE, HANDOVER = ["league"], ["handover"]
# Each stage has its opponents, its deals and its seed.
RECIPES = {
    "manzana-2": [(LEAGUE, 4_000_000, 1), (HANDOVER, 1_000_000, 2)],
    "samba-2": [(LEAGUE, 1_500_000, 1), (HANDOVER, 300_000, 2)],
    "samba-4": [(LEAGUE, 4_000_000, 1), (HANDOVER, 500_000, 2)],
    "samba-6": [(LEAGUE + HANDOVER, 1_000_000, 3)],
    "classic-2": [(LEAGUE, 400_000, 1), (HANDOVER, 300_000, 2)],
    "classic-4": [(LEAGUE, 400_000, 1), (HANDOVER, 300_000, 2)],
}
STARTS = {"samba-6": "samba-4"}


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
