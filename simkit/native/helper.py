"""A helper process of `ahead`. It reads a recipe on each line, and answers once that is cached."""

import contextlib
import gc
import pkgutil
import sys

import llvmlite.binding

from simkit.native import ahead, jit


def _never_called(symbol: str) -> None:
    """Stand in for a callee, which needn't be compiled since the cache keeps unlinked code."""
    llvmlite.binding.add_symbol(symbol, 1)


def main() -> None:
    gc.set_threshold(100_000)
    ahead.FEWEST_FUNCTIONS = sys.maxsize
    jit.load_routine = _never_called
    for line in sys.stdin:
        name, *words = line.split()
        with contextlib.suppress(Exception):  # the process that asked will meet it too, and say so
            found = pkgutil.resolve_name(name)
            code = found(*words) if words else getattr(found, "fget", found)
            if not code.is_built:
                code.build()
        print(flush=True)


if __name__ == "__main__":
    main()
