"""The keys that each command prints with --json, found by running it on a few deals."""

import contextlib
import json
import shlex
import tempfile

from click.testing import CliRunner

from run_tools import ROOT
from simkit_cli.main import main

MARK = " --json: "
COMMANDS = (
    "rules",
    "rules samba",
    "policies",
    "policies new mine.py",
    "policies view",
    "policies check club",
    "run manzana --deals 40 --seed 1 --out run",
    "run samba --policy club --policy greedy --matches 3 --seed 1 --out matches",
    "resume run --deals 50",
    "report run",
    "runs .",
    "replay run --deal 0-5",
    "replay run --deal 0 --seat 0",
    f"score {shlex.quote(str(ROOT / 'tests/cases/legal.jsonl'))}",
    f"score {shlex.quote(str(ROOT / 'tests/cases/illegal.jsonl'))}",
    "ask run margin --by dealt_wilds",
    "compare manzana club greedy --deals 300 --why --seed 1",
    "compare manzana club greedy random --matches 3 --seed 1",
    "sweep manzana --vary jokers=1,2 --retrain 100 --deals 20 --seed 1",
    "tune manzana club --only min_pile --generations 1 --matches 2 --check 2 --seed 1",
    "tune manzana club --only min_pile --generations 1 --deals 10 --check 10 --seed 1",
    "train manzana --deals 500 --check 10 --seed 1",
    "advise run --deal 0 --turn 3 --drawn --worlds 100 --seed 1",
    "review run --deal 0 --worlds 100 --seed 1",
    "play manzana --against club --seed 1",
)


def paths(value, path=""):
    if isinstance(value, dict):
        for key, inner in value.items():
            yield f"{path}.{key}".lstrip(".")
            if key != "parameters":  # they are listed with their strategies
                yield from paths(inner, f"{path}.{key}")
    elif isinstance(value, list):
        for inner in value:
            yield from paths(inner, f"{path}[]")


def json_keys():
    found = {}
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for command in COMMANDS:
            words = shlex.split(command)
            done = CliRunner().invoke(main, [*words, "--json"], "quit\n", catch_exceptions=False)
            assert done.exit_code in (0, 1), (command, done.output)
            name = " ".join(words[: 2 if words[0] == "policies" else 1])
            text, decoder = done.stdout.strip(), json.JSONDecoder()
            while text:
                value, end = decoder.raw_decode(text)
                found |= dict.fromkeys(f"simkit {name}{MARK}{path}" for path in paths(value))
                text = text[end:].lstrip()
    return list(found)
