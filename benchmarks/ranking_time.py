"""How long does it take to rank every discard strategy in Manzana, and where does the time go?

    python benchmarks/ranking_time.py [--precision 5] [--folder DIR]

The rows need a gigabyte or two in DIR, which is freed afterwards.
"""

import argparse
import tempfile
import time

from simkit.runs.workers.chunk import play_chunk
from simkit_analysis import compare
from simkit_analysis.experiments.pair_tally import pair_tally

TRIAL_PAIRS = 20_000
MOST_TALLYING = 0.1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--precision", type=float, default=5)
    parser.add_argument("--folder")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory(dir=options.folder) as folder:
        compare("manzana", discards=True, deals=1, out=f"{folder}/warm")
        began = time.perf_counter()
        result = compare(
            "manzana", discards=True, precision=options.precision, seed=1, out=f"{folder}/timed"
        )
        print(result.verdict)
        seconds, run = time.perf_counter() - began, result.run
    print(f"{len(result.policies)} strategies, {run.deal_count:,} deals, {seconds:.1f} s")

    cell = run.cells[len(run.cells) // 2]
    began = time.perf_counter()
    tables = play_chunk(cell, 0, TRIAL_PAIRS)
    played = time.perf_counter()
    pair_tally(tables, cell)
    share = (time.perf_counter() - played) / (played - began)
    print(f"Tallying takes {share:.1%} as long as playing; the limit is {MOST_TALLYING:.0%}.")
    raise SystemExit(share > MOST_TALLYING or not result.precision_met)


if __name__ == "__main__":
    main()
