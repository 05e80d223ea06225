"""What the tests of the runner share."""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import polars as pl
from click.testing import CliRunner
from polars.testing import assert_frame_equal

from simkit import load_rules
from simkit.policies import load_policy
from simkit.runs.request.spec import Cell, RunSpec
from simkit.runs.workers import jobs
from simkit.store.columns import TABLES
from simkit_cli.main import main

ROOT = Path(__file__).parents[1]
ENV = os.environ | {
    "PYTHONPATH": os.pathsep.join(str(ROOT / part) for part in (".", "cli", "analysis"))
}

# The command line with small shards, so that a short run has many moments to be stopped at.
SMALL_SHARDS = """
from simkit.store import shards
from simkit.runs.workers import jobs
from simkit_cli.main import main
jobs.MAX_JOB_DEALS = jobs.MAX_COUNTED_DEALS = 200
shards.CHECKPOINT_SECONDS = 0
main()
"""

DISCARD = """
def discard(view, card):
    return -view.copies(card) - card / 100
"""


def cli(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def small_shards(monkeypatch, deals):
    monkeypatch.setattr(jobs, "MAX_JOB_DEALS", deals)
    monkeypatch.setattr(jobs, "MAX_COUNTED_DEALS", deals)


def three_cells(units, matches=False):
    """A sweep of the jokers, with every unit played from both sides."""
    cells = []
    for jokers in (0, 2, 4):
        rules = load_rules("manzana", options={"jokers": jokers, "target": 2000})
        policies = load_policy("greedy", rules=rules), load_policy("club", rules=rules)
        cells.append(Cell(rules, policies, seed=7, legs=2, matches=matches))
    return RunSpec("sweep", tuple(cells), (units,) * 3)


def rows(folder):
    """The tables as any Parquet reader finds them."""
    return {table: pl.read_parquet(Path(folder, table, "*.parquet")) for table in TABLES}


def assert_same_rows(one, other):
    for left, right in zip(rows(one).values(), rows(other).values(), strict=True):
        assert left.height
        assert_frame_equal(left, right)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@contextmanager
def edited_manifest(folder):
    path = folder / "manifest.json"
    manifest = json.loads(path.read_text())
    yield manifest
    path.write_text(json.dumps(manifest))


def stop_after(units):
    """A progress function that presses Ctrl-C."""

    def progress(done, wanted):
        if done >= units:
            raise KeyboardInterrupt

    return progress


@contextmanager
def process(*arguments, **options):
    """A Python process that doesn't outlive the test."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, "env": ENV}
    with subprocess.Popen([sys.executable, *map(str, arguments)], **pipes | options) as child:
        try:
            yield child
        finally:
            child.kill()


def wait_until(condition, child):
    deadline = time.monotonic() + 300  # room for a first compile on a busy machine
    while not condition():
        assert child.poll() is None, child.communicate()
        assert time.monotonic() < deadline
        time.sleep(0.005)


def shard_lines(folder):
    index = folder / "shards.jsonl"
    return index.read_bytes().count(b"\n") if index.exists() else 0
