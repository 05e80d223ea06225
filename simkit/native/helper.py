"""A helper process of `ahead`. It reads a symbol on each line, and answers once that is cached."""

import contextlib
import gc
import importlib
import re
import sys

import llvmlite.binding

from simkit.native import ahead, jit


def _never_called(symbol: str) -> None:
    """The cache keeps code from before it is linked, so a callee needn't have been compiled."""
    llvmlite.binding.add_symbol(symbol, 1)


def main() -> None:
    gc.set_threshold(100_000)
    ahead.FEWEST_FUNCTIONS = sys.maxsize
    jit.load_routine = _never_called
    for line in sys.stdin:
        symbol = line.strip()
        with contextlib.suppress(Exception):  # the process that asked will meet it too, and say so
            importlib.import_module(re.sub(r"(\._?[A-Z]\w*)?\.\w+$", "", symbol))
            if not (code := jit.Compiled.shared[symbol]).is_built:
                code.build()
        print(flush=True)


if __name__ == "__main__":
    main()
