"""A folder that isn't what it was: moved, replaced, or changed by a bit."""

import errno
import random
import shutil

import pytest

import simkit
import simkit_analysis
from run_tools import assert_same_rows, contents, edited_manifest, small_shards
from simkit import InputError
from simkit.runs.workers import pool
from simkit.store import files


@pytest.mark.parametrize("moved", [True, False])
@pytest.mark.parametrize("summary_only", [False, True])
@pytest.mark.slow
def test_a_run_stops_once_another_has_its_name(moved, summary_only, tmp_path, monkeypatch):
    small_shards(monkeypatch, 100)
    folder, others = tmp_path / "run", {}
    second = simkit.run("manzana", deals=150, seed=2, out=tmp_path / "second").path

    def swap(done, wanted):
        if done >= 300 and not others:
            folder.rename(tmp_path / "old") if moved else shutil.rmtree(folder)
            others.update(contents(second.rename(folder)))

    with pytest.raises(InputError, match="was moved, deleted or unlocked"):
        simkit.run(
            "manzana",
            deals=2000,
            seed=1,
            out=folder,
            progress=swap,
            summary_only=summary_only,
        )
    assert contents(folder) == others
    if moved:
        assert simkit_analysis.resume(tmp_path / "old").deal_count == 2000


def test_a_write_that_is_under_way_stays_in_the_folder_that_was_locked(tmp_path, monkeypatch):
    folder, write = tmp_path / "run", files._write
    folder.mkdir()

    def swap_then_write(*arguments):
        folder.rename(tmp_path / "old")
        folder.mkdir()
        write(*arguments)

    monkeypatch.setattr(files, "_write", swap_then_write)
    with files.locked(folder):
        files.write_whole(folder, "deals/file", b"mine")
    assert (contents(folder), (tmp_path / "old/deals/file").read_bytes()) == ({}, b"mine")


@pytest.mark.parametrize("table", ["deals", "melds", "captures", "sides", "turns"])
def test_a_flipped_bit_is_named_by_every_lazy_frame(table, tmp_path):
    run, rng = simkit.run("manzana", deals=200, seed=1, out=tmp_path), random.Random(1)
    frame = getattr(simkit.open_run(tmp_path), table)
    file = min((run.path / (table if table in ("melds", "captures") else "deals")).iterdir())
    whole = file.read_bytes()
    for _ in range(10):
        data = bytearray(whole)
        data[rng.randrange(len(data))] ^= 1 << rng.randrange(8)
        file.write_bytes(data)
        with pytest.raises(InputError, match=f"{file.name} has changed"):
            frame.collect()


@pytest.mark.parametrize("sealed", [True, False])
@pytest.mark.parametrize("summary_only", [False, True])
@pytest.mark.parametrize("unit", ["deals", "matches"])
@pytest.mark.slow
def test_an_edited_index_never_makes_a_unit_count_twice(unit, summary_only, sealed, tmp_path):
    asked = {unit: 30, "seed": 1, "summary_only": summary_only}
    whole, run = (simkit.run("manzana", **asked, out=tmp_path / name) for name in ("whole", "run"))
    index = run.path / "shards.jsonl"
    line = index.read_text().replace('"stop":30', '"stop":20')
    index.write_text(line if sealed else line.partition(',"seed"')[0] + "}\n")
    mended = simkit_analysis.resume(run.path)
    assert (mended.deal_count, mended.units_played) == (whole.deal_count, (30,))
    if not summary_only:
        assert_same_rows(run.path, whole.path)


def test_deals_of_another_seed_are_refused_and_kept(tmp_path):
    simkit.run("manzana", deals=30, seed=1, out=tmp_path, summary_only=True)
    with edited_manifest(tmp_path) as manifest:
        manifest["seed"] = 2
    before = contents(tmp_path)
    with pytest.raises(InputError, match="holds deals of seed 1"):
        simkit_analysis.resume(tmp_path, deals=60)
    assert contents(tmp_path) == before


def test_without_flock_a_run_works_and_a_stale_lock_is_named(tmp_path, monkeypatch):
    def refuse(*arguments):
        raise OSError(errno.ENOSYS, "Function not implemented")

    monkeypatch.setattr("fcntl.flock", refuse)
    try:
        assert simkit.run("manzana", deals=10, out=tmp_path).complete
    except InputError as error:  # an older filelock has no other kind of lock
        assert "can't be locked" in str(error)
        return
    (tmp_path / ".lock").write_text("1\nanother-host\n")
    with pytest.raises(InputError, match=rf"delete {tmp_path}/\.lock"):
        simkit.resume(tmp_path, deals=20)


def test_threads_keep_to_a_containers_quota(monkeypatch):
    monkeypatch.setattr("loky.backend.context._cpu_count_cgroup", lambda cores: 1)
    assert pool.count_threads(None) == 1
