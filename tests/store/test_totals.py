"""A finished run keeps its tallies, and they never hide damage or go stale."""

import os

import pytest
from polars.testing import assert_frame_equal

import simkit
from playing import cell_of
from simkit.counting.measures import merge
from simkit.errors import InputError
from simkit.runs.reading import folder
from simkit.runs.rows import counter, frames
from simkit.runs.rows.tallies import FULL
from simkit.runs.workers.chunk import play_chunk
from simkit.store import shards, totals


@pytest.fixture
def run(tmp_path):
    return simkit.run("manzana", deals=300, seed=1, out=tmp_path)


def tally_in(path):
    return simkit.open_run(path).tallies(FULL)[0]


def test_a_large_untouched_run_is_reported_without_reading_its_rows(run, monkeypatch):
    monkeypatch.setattr(totals, "ALWAYS_CHECKED_BYTES", 0)
    monkeypatch.setattr(shards, "_read_file", None)
    assert_frame_equal(tally_in(run.path), run.tallies(FULL)[0])


@pytest.mark.parametrize("always_checked", [0, totals.ALWAYS_CHECKED_BYTES])
def test_a_changed_byte_is_noticed_even_if_the_files_time_is_put_back(
    run, monkeypatch, always_checked
):
    monkeypatch.setattr(totals, "ALWAYS_CHECKED_BYTES", always_checked)
    file = min(run.path.glob("melds/*"))
    data, before = bytearray(file.read_bytes()), file.stat()
    data[50] ^= 1
    while file.stat().st_ctime_ns == before.st_ctime_ns:  # the clock of a disk moves in steps
        file.write_bytes(data)
        os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    with pytest.raises(InputError, match="has changed since it was written"):
        tally_in(run.path)


@pytest.mark.parametrize("name", [totals.TOTALS, totals.SEAL])
def test_damaged_totals_are_counted_again(run, name):
    (run.path / name).write_bytes(b"\xff" * 20)
    assert_frame_equal(tally_in(run.path), run.tallies(FULL)[0])


def test_totals_of_fewer_deals_are_not_believed(run, monkeypatch):
    old = {name: (run.path / name).read_bytes() for name in (totals.TOTALS, totals.SEAL)}
    with monkeypatch.context() as patch:
        patch.setattr(folder.Run, "_counted", None)
        longer = simkit.resume(run.path, deals=400)
    for name, data in old.items():
        (run.path / name).write_bytes(data)
    assert_frame_equal(tally_in(run.path), longer.tallies(FULL)[0])


def test_a_summary_only_run_builds_no_rows(tmp_path, monkeypatch):
    built, frame = [], frames._TableColumns.frame
    monkeypatch.setattr(
        frames._TableColumns, "frame", lambda *args: built.append(args[0]._rows) or frame(*args)
    )
    simkit.run("manzana", deals=20_000, seed=1, out=tmp_path, summary_only=True)
    assert max(built) < 5000  # the signature's few deals


def test_emptying_the_table_of_keys_changes_no_sum(monkeypatch):
    cell = cell_of("manzana", one="club", other="greedy", legs=2)
    tables = play_chunk(cell, 0, 5000)
    whole = merge([FULL.tally(tables, cell)])
    monkeypatch.setattr(counter, "MOST_USED", 2)
    assert_frame_equal(FULL.tally(tables, cell), whole)


@pytest.mark.parametrize(
    ("table", "change"),
    [
        ("melds", lambda rows: rows.head(5)),
        ("melds", lambda rows: rows.with_columns(side=100)),
        ("deals", lambda rows: rows.with_columns(index=7)),
        ("deals", lambda rows: rows.with_columns(unit=0)),
        ("deals", lambda rows: rows.with_columns(leg=-1)),
    ],
)
def test_rows_that_no_run_could_have_made_are_refused(table, change):
    cell = cell_of("manzana")
    tables = play_chunk(cell, 0, 500)
    with pytest.raises(InputError, match="don't fit together"):
        FULL.tally(tables | {table: change(tables[table])}, cell)
