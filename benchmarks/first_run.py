"""How long does a newcomer wait? Every command here starts from what the ones before it cached.

    python benchmarks/first_run.py [--cores 2]

The tutorial's own commands come first, on an empty cache. Then comes the first use of `master`,
`advise` and `train`. Each command is timed a second time too, when it has nothing to compile.
"""

import argparse
import contextlib
import re
import tempfile
from pathlib import Path

from measuring import CORES, simkit

ROOT = Path(__file__).parents[1]
LATER = (
    "run manzana --policy master --deals 1k --seed 1",
    "advise position.toml",
    "train manzana --deals 1k --check 10 --seed 1",
)


def timed(commands: list[str], cores: int, cache: str) -> float:
    total = 0.0
    for command in commands:
        first, peak = simkit(*command.split(), cores=cores, cache=cache)
        again, _ = simkit(*re.sub(r" --out \S+", "", command).split(), cores=cores, cache=cache)
        print(f"{first:6.1f} s {again:6.1f} s {peak:5.0f} MB  simkit {command}", flush=True)
        total += first
    return total


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cores", type=int, default=len(CORES))
    cores = parser.parse_args().cores
    tutorial = (ROOT / "docs/tutorial.md").read_text(encoding="utf-8")
    position = (ROOT / "examples/position-manzana.toml").read_bytes()
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        Path("mine.py").write_text(re.findall(r"```python\n(.*?)```", tutorial, re.DOTALL)[0])
        Path("position.toml").write_bytes(position)
        print(f"{'first':>8}{'again':>9}{'memory':>9}")
        commands = re.findall(r"^simkit (.*)", tutorial, re.MULTILINE)
        print(f"{timed(commands, cores, f'{folder}/cache'):6.1f} s for the whole tutorial\n")
        timed(list(LATER), cores, f"{folder}/cache")


if __name__ == "__main__":
    main()
