"""What the benchmarks share: the time and memory of a whole process."""

import os
import subprocess
import sys
import tempfile
import time
from typing import NamedTuple

CORES = sorted(os.sched_getaffinity(0))


class Usage(NamedTuple):
    seconds: float
    megabytes: float
    """At its peak."""
    processor_seconds: float
    printed: str


def python(*words: object, cores: int = len(CORES), **variables: str) -> Usage:
    """Run Python on so many cores, with these environment variables. Linux only."""
    with tempfile.TemporaryFile("w+") as printed, tempfile.TemporaryFile("w+") as errors:
        began = time.perf_counter()
        child = subprocess.Popen(
            [sys.executable, *map(str, words)],
            stdin=subprocess.DEVNULL,
            stdout=printed,
            stderr=errors,
            env=os.environ | variables,
            preexec_fn=lambda: os.sched_setaffinity(0, CORES[:cores]),
        )
        _, status, used = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - began
        printed.seek(0)
        errors.seek(0)
        if status:
            sys.exit(f"{errors.read()}This failed: python {' '.join(map(str, words))}")
        megabytes = used.ru_maxrss * 1024 / 1e6
        return Usage(seconds, megabytes, used.ru_utime + used.ru_stime, printed.read())


def simkit(*words: object, cores: int = len(CORES), **variables: str) -> Usage:
    return python("-m", "simkit_cli", *words, cores=cores, **variables)
