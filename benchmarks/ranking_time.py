"""How long does it take to rank the first release's eleven discard strategies in Manzana?

    python benchmarks/ranking_time.py [--precision 5] [--folder DIR]

The rows need a gigabyte or two in DIR, which is freed afterwards.
"""

import argparse
import tempfile
import time

from simkit.policies import discard_strategies
from simkit_analysis import compare

FIELD = [f"club:discard={name}" for name in list(discard_strategies())[:11]]


def rank(precision: float = 5, parent: str | None = None) -> None:
    with tempfile.TemporaryDirectory(dir=parent) as folder:
        compare("manzana", FIELD[1:], against=FIELD[0], deals=25_000, out=f"{folder}/warm")
        began = time.perf_counter()
        result = compare("manzana", FIELD, precision=precision, seed=1, out=f"{folder}/timed")
        met, seconds = result.precision_met, time.perf_counter() - began
    print(
        f"Ranking {len(FIELD)} strategies to ±{precision:g}{'' if met else ', which was MISSED'}: "
        f"{result.run.deal_count:,} deals in {seconds:.1f} s"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--precision", type=float, default=5)
    parser.add_argument("--folder")
    options = parser.parse_args()
    rank(options.precision, options.folder)
