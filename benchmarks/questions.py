"""What `compare --why` costs beside a plain comparison, and how long `ask` takes."""

import statistics
import tempfile
from pathlib import Path

from measuring import simkit

ROUNDS = 3
PAIR = ("club:discard=careful", "club:discard=loneliest")


def main(folder: Path) -> None:
    def compare(game: str, deals: int, *flags: str) -> float:
        out = tempfile.mkdtemp(dir=folder)
        return simkit("compare", game, *PAIR, "--deals", deals, "--out", out, *flags, cores=2)[0]

    for game, deals in (("manzana", 200_000), ("samba", 60_000)):
        compare(game, 10, "--why")
        start = compare(game, 10)
        ratios = [
            (compare(game, deals, "--why") - start) / (compare(game, deals) - start)
            for _ in range(ROUNDS)
        ]
        print(f"{game}: --why takes {statistics.median(ratios):.1f}× as long, start-up aside")
    simkit("run", "samba", "--deals", "1M", "--out", folder / "run", cores=2)
    seconds, peak = simkit("ask", folder / "run", "score", "--by", "dealt_wilds", cores=2)
    print(f"A question about the hands of a million Samba deals: {seconds:.1f} s and {peak:.0f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
