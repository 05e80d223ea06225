"""Do two one-thread Dask workers reach 85% of the speed of two local threads?

    python benchmarks/dask_scaling.py [--game manzana] [--deals 10M] [--rounds 3]

The scheduler and the workers are processes on this machine, bound to the loopback interface.
"""

import argparse
import statistics
import sys
import tempfile
import time

from distributed import LocalCluster

import simkit
from simkit.inputs.values import parse_count

TARGET = 0.85
WARM_UP_DEALS = 500_000  # enough jobs for every worker to load the engine


def two_workers() -> LocalCluster:
    no_dashboard = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    return LocalCluster(
        dashboard_address="127.0.0.1:0",
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        scheduler_kwargs=no_dashboard,
    )


def speed(game: str, deals: int, scheduler: str | None) -> float:
    """Deals a second of a whole run: connecting, playing, the summary's tallies and Parquet."""
    with tempfile.TemporaryDirectory() as out:
        where = {"out": out, "threads": 2, "scheduler": scheduler}
        began = time.perf_counter()
        simkit.run(game, "greedy", deals=deals, seed=1, **where)
        return deals / (time.perf_counter() - began)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", default="manzana")
    parser.add_argument("--deals", type=parse_count, default=10_000_000)
    parser.add_argument("--rounds", type=parse_count, default=3)
    options = parser.parse_args()

    speed(options.game, WARM_UP_DEALS, None)
    ratios = []
    for _ in range(options.rounds):
        # No cluster is up meanwhile: even an idle one takes some of the threads' time.
        local = speed(options.game, options.deals, None)
        with two_workers() as cluster:
            speed(options.game, WARM_UP_DEALS, cluster.scheduler_address)
            remote = speed(options.game, options.deals, cluster.scheduler_address)
        ratios.append(remote / local)
        print(f"deals a second: {local:,.0f} on threads, {remote:,.0f} on Dask")
    ratio = statistics.median(ratios)
    print(f"median: {ratio:.0%}; at least {TARGET:.0%}: {'met' if ratio >= TARGET else 'MISSED'}")
    sys.exit(ratio < TARGET)


if __name__ == "__main__":
    main()
