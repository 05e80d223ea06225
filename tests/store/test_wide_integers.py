"""Every frame that users get has 64-bit integers, so that their sums and products can't wrap."""

import polars as pl
import pytest

import simkit
import simkit_analysis
from run_tools import ROOT
from simkit_analysis.tables.catalogue import TABLES


def narrow(frame):
    kinds = frame.schema.items()
    return {name: kind for name, kind in kinds if kind.is_integer() and kind != pl.Int64}


def frames_of(result):
    members = (getattr(result, name) for name in dir(result) if not name.startswith("_"))
    return [member for member in members if isinstance(member, pl.DataFrame)]


@pytest.mark.parametrize("summary_only", [False, True])
def test_a_runs_tables(tmp_path, summary_only):
    run = simkit.run("samba", matches=5, seed=1, out=tmp_path, summary_only=summary_only)
    for table in ("deals", "melds", "captures", "sides", "turns", "matches"):
        rows = getattr(run, table).collect()
        assert rows.height and rows.schema == getattr(run, table).collect_schema()
        assert not narrow(rows) and not narrow(next(run.batches(table)))
    dirty = run.deals.collect()["dirty_0"].to_list()
    assert run.deals.select((pl.col("dirty_0") * 100).sum()).collect().item() == 100 * sum(dirty)
    answer = simkit_analysis.ask(run, "dirty_0 * 100 * 100000000")
    assert answer.rows["value"][0] == pytest.approx(1e10 * sum(dirty) / len(dirty))


def test_the_first_releases_rows():
    assert not narrow(simkit.open_run(ROOT / "tests/format-1/rows").deals.collect())


@pytest.mark.slow
def test_the_frames_of_results(tmp_path):
    policies, size = ["club", "greedy", "random"], {"deals": 40, "seed": 1}
    run = simkit.run("samba", matches=10, seed=1, out=tmp_path / "r")
    results = (
        simkit_analysis.compare("manzana", policies, **size, out=tmp_path / "c"),
        simkit_analysis.compare("manzana", policies[:2], why=True, **size, out=tmp_path / "w"),
        simkit_analysis.sweep("manzana", {"jokers": [0, 2]}, **size, out=tmp_path / "s"),
        simkit_analysis.ask(run, "margin", by="sambas"),
    )
    frames = [frame for result in results for frame in frames_of(result)]
    frames += [simkit_analysis.summary(run), *(simkit_analysis.table(n, run) for n in TABLES)]
    assert len(frames) > 20
    assert [(frame.columns, narrow(frame)) for frame in frames if narrow(frame)] == []
