"""How long does a report on 10 million Samba deals take, and does its memory grow with the run?

    python benchmarks/report_time.py [--deals 10M] [--times 10] [--folder DIR]

It plays a run of that many deals and one that many times shorter. Their rows need about a
gigabyte in DIR, which is freed afterwards.
"""

import argparse
import sys
import tempfile

from measuring import simkit

from simkit.inputs.values import parse_count

TIME_LIMIT = 30
MEMORY_LIMIT_MB = 1000
FLAT = 1.15


def measure(deals: int, folder: str | None) -> tuple[float, float]:
    with tempfile.TemporaryDirectory(dir=folder) as out:
        playing, _ = simkit("run", "samba", "--deals", str(deals), "--seed", "1", "--out", out)
        seconds, peak = simkit("report", out)
    print(f"{deals:>13,} deals: report {seconds:.1f} s and {peak:.0f} MB; play {playing:.1f} s")
    return seconds, peak


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=parse_count, default=10_000_000)
    parser.add_argument("--times", type=parse_count, default=10)
    parser.add_argument("--folder")
    options = parser.parse_args()

    measure(1000, options.folder)  # the cost of drawing, which no run is too small for
    _, short_peak = measure(max(options.deals // options.times, 1), options.folder)
    seconds, peak = measure(options.deals, options.folder)
    met = seconds < TIME_LIMIT and peak < MEMORY_LIMIT_MB and peak / short_peak <= FLAT
    print(f"{options.times}× the deals take {peak / short_peak:.2f}× the memory")
    goal = f"under {TIME_LIMIT} s and {MEMORY_LIMIT_MB} MB, and within {FLAT}×"
    print(f"{goal}: {'met' if met else 'MISSED'}")
    sys.exit(not met)


if __name__ == "__main__":
    main()
