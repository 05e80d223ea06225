"""Are time a deal and memory flat, from 10 to 100 million Manzana deals?

    python benchmarks/long_runs.py [--deals 10M] [--times 10] [--summary-only] [--folder DIR]

The rows of the long run need several gigabytes in DIR, which are freed afterwards.
"""

import argparse
import sys
import tempfile

from measuring import simkit

from simkit.inputs.values import parse_count

FLAT = 1.15
MEMORY_LIMIT_MB = 500


def measure(deals: int, options: argparse.Namespace) -> tuple[float, float]:
    """Seconds and peak megabytes of one whole `simkit run`."""
    with tempfile.TemporaryDirectory(dir=options.folder) as out:
        words = ["run", "manzana", "--policy", "greedy", "--deals", deals, "--seed", 1]
        return simkit(*words, "--out", out, *["--summary-only"] * options.summary_only)[:2]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=parse_count, default=10_000_000)
    parser.add_argument("--times", type=parse_count, default=10)
    parser.add_argument("--summary-only", action="store_true")
    parser.add_argument("--folder")
    options = parser.parse_args()

    measure(1, options)  # compiles, if need be
    start_up, _ = measure(1, options)
    results = []
    for deals in (options.deals, options.deals * options.times):
        seconds, peak = measure(deals, options)
        results.append(((seconds - start_up) / deals * 1e6, peak))
        print(f"{deals:>13,} deals: {results[-1][0]:.2f} µs a deal, start-up aside; {peak:.0f} MB")
    (short_time, short_peak), (long_time, long_peak) = results
    ratios = long_time / short_time, long_peak / short_peak
    met = max(ratios) <= FLAT and long_peak < MEMORY_LIMIT_MB
    print(f"long against short: {ratios[0]:.2f}× the time a deal, {ratios[1]:.2f}× the memory")
    print(f"both within {FLAT}×, and under {MEMORY_LIMIT_MB} MB: {'met' if met else 'MISSED'}")
    sys.exit(not met)


if __name__ == "__main__":
    main()
