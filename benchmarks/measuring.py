"""What the benchmarks share: the time and memory of a whole process."""

import os
import subprocess
import sys
import time

CORES = sorted(os.sched_getaffinity(0))


def python(*words: object, cores: int = len(CORES), cache: str = "") -> tuple[float, float]:
    """Seconds and peak megabytes, on so many cores. Linux only, for its CPU affinity."""
    began = time.perf_counter()
    child = subprocess.Popen(
        [sys.executable, *map(str, words)],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env=os.environ | ({"SIMKIT_CACHE": cache} if cache else {}),
        preexec_fn=lambda: os.sched_setaffinity(0, CORES[:cores]),
    )
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"This failed: python {' '.join(map(str, words))}")
    return time.perf_counter() - began, usage.ru_maxrss * 1024 / 1e6


def simkit(*words: object, cores: int = len(CORES), cache: str = "") -> tuple[float, float]:
    return python("-m", "simkit_cli", *words, cores=cores, cache=cache)
