"""Whatever stops a run, `resume` ends with the rows of an unbroken one."""

import errno
import itertools
import random
import signal
import sys
import time

import pytest
from polars.testing import assert_frame_equal

import simkit
from run_tools import (
    SMALL_SHARDS,
    assert_same_rows,
    contents,
    edited_manifest,
    process,
    shard_lines,
    small_shards,
    stop_after,
    three_cells,
    wait_until,
)
from simkit import InputError
from simkit.runs.playing.runner import Hooks, finish_run, play_run
from simkit.runs.request.requests import Execution
from simkit.runs.rows.tallies import FULL
from simkit.store import shards
from simkit.store.folder import reopened
from simkit.store.manifest import Manifest
from simkit_analysis.resuming import resume

DEALS = 30_000
LONG_RUN = ["run", "manzana", "--deals", DEALS, "--seed", 5, "--out"]


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    return simkit.run("manzana", deals=DEALS, seed=5, out=tmp_path_factory.mktemp("unbroken"))


@pytest.mark.posix
@pytest.mark.slow
def test_sigkill_at_random_moments(tmp_path, unbroken):
    moments, kept = random.Random(1), 0
    for arguments in (LONG_RUN, ["resume"], ["resume"]):
        enough = shard_lines(tmp_path) + moments.randint(1, 5)
        with process("-c", SMALL_SHARDS, *arguments, tmp_path) as child:
            wait_until(lambda enough=enough: shard_lines(tmp_path) >= enough, child)
            time.sleep(moments.uniform(0, 0.02))
            child.send_signal(signal.SIGSTOP)
            with pytest.raises(InputError, match="Another process is writing"):
                resume(tmp_path)
        assert child.returncode == -signal.SIGKILL
        partial = simkit.open_run(tmp_path)
        assert not partial.complete
        assert kept < partial.deal_count < DEALS
        kept = partial.deal_count
        assert_frame_equal(partial.deals.collect(), unbroken.deals.head(kept).collect())
    assert_frame_equal(resume(tmp_path).tallies(FULL)[0], unbroken.tallies(FULL)[0])
    assert_same_rows(tmp_path, unbroken.path)


@pytest.mark.posix
@pytest.mark.slow
def test_ctrl_c_prints_the_command_that_finishes_a_summary_only_run(tmp_path, unbroken):
    folder = tmp_path / "my run"
    with process("-c", SMALL_SHARDS, *LONG_RUN, folder, "--summary-only") as child:
        wait_until(lambda: shard_lines(folder) >= 2, child)
        child.send_signal(signal.SIGINT)
        out, err = child.communicate(timeout=30)
    assert (child.returncode, out) == (130, "")
    assert err.endswith(f'simkit resume "{folder}"\n')
    assert "Traceback" not in err
    assert 0 < simkit.open_run(folder).deal_count < DEALS
    resume(folder)
    assert_frame_equal(simkit.open_run(folder).tallies(FULL)[0], unbroken.tallies(FULL)[0])


@pytest.mark.skipif(sys.platform != "linux", reason="sets another process's limits")
@pytest.mark.slow
def test_a_write_that_finds_no_room(tmp_path, unbroken):
    import resource

    # Past this size the system refuses to let a file grow, as it does on a full disk.
    with process("-c", SMALL_SHARDS, *LONG_RUN, tmp_path) as child:
        wait_until(lambda: shard_lines(tmp_path), child)
        resource.prlimit(child.pid, resource.RLIMIT_FSIZE, (2000, 2000))
        _, err = child.communicate(timeout=60)
    assert child.returncode == 2
    assert f"Can't write {tmp_path}" in err
    assert f"simkit resume {tmp_path}" in err
    assert 0 < simkit.open_run(tmp_path).deal_count < DEALS
    resume(tmp_path)
    assert_same_rows(tmp_path, unbroken.path)


@pytest.mark.slow
def test_a_full_disk_at_any_stage_of_an_extension(tmp_path, monkeypatch):
    """Growing the first cells renumbers the later ones, which rewrites shards already stored."""
    whole = play_run(three_cells(4, matches=True), tmp_path / "whole")
    write_whole = shards.write_whole
    for failing in itertools.count(0, 4):
        folder, writes = tmp_path / str(failing), itertools.count()
        play_run(three_cells(2, matches=True), folder)

        def write(*arguments, failing=failing, writes=writes, **options):
            if next(writes) == failing:
                raise OSError(errno.ENOSPC, "No space left on device")
            write_whole(*arguments, **options)

        with monkeypatch.context() as patch:
            patch.setattr(shards, "write_whole", write)
            try:
                simkit.resume(folder, matches=4)
                break
            except InputError as error:
                assert "No space left on device. What was played is kept" in str(error)
        partial = simkit.open_run(folder)
        assert not partial.complete
        assert partial.deals.collect()["deal"].to_list() == list(range(partial.deal_count))
        simkit.resume(folder)
        assert_same_rows(folder, whole.path)
    assert failing > 15
    assert_same_rows(folder, whole.path)


def _flip_a_bit(path):
    data = bytearray(path.read_bytes())
    data[len(data) // 3] ^= 1
    path.write_bytes(data)


def _middle(folder, table):
    return sorted((folder / table).iterdir())[1]


DAMAGE = {
    "is missing": lambda folder: _middle(folder, "deals").unlink(),
    "has 4 bytes": lambda folder: _middle(folder, "melds").write_bytes(b"PAR1"),
    "has changed": lambda folder: _flip_a_bit(_middle(folder, "captures")),
    "lacks units": lambda folder: (folder / "shards.jsonl").write_bytes(
        (folder / "shards.jsonl").read_bytes().replace(b"\n{", b"\n\xff", 1)
    ),
}


@pytest.mark.parametrize("cause", DAMAGE)
@pytest.mark.slow
def test_damage_is_named_and_played_again(tmp_path, monkeypatch, cause):
    small_shards(monkeypatch, 40)
    whole, hurt = (play_run(three_cells(10, matches=True), tmp_path / name) for name in "ab")
    DAMAGE[cause](hurt.path)
    with pytest.raises(InputError, match=f"is damaged: .*{cause}.*simkit resume"):
        simkit.open_run(hurt.path).tallies(FULL)
    told = []
    simkit.resume(hurt.path, progress=lambda done, wanted: told.append(done))
    assert 20 <= told[0] < told[-1] == 30
    assert_same_rows(hurt.path, whole.path)


def test_extending_gives_the_longer_run(tmp_path):
    whole = play_run(three_cells(50), tmp_path / "whole")
    short = play_run(
        three_cells(20), tmp_path / "short", command="simkit x --policy a --deals=20 --seed 7"
    )
    for arguments, cause in [({"deals": 19}, "new total"), ({"matches": 50}, "with --deals")]:
        with pytest.raises(InputError, match=cause):
            simkit.resume(short.path, **arguments)
    longer = simkit.resume(short.path, deals=50)
    assert longer.manifest.command == "simkit x --policy a --seed 7 --deals 50"
    assert_same_rows(longer.path, whole.path)
    before = contents(longer.path)
    simkit.resume(longer.path)
    assert contents(longer.path) == before


def until_enough_points(units, tallies):
    """Gives each cell its own length, by what it has scored."""
    scores = [tally.filter(measure="score", owner=0)["total"].item() for tally in tallies]
    return [count + 15 * (score < 60_000) for count, score in zip(units, scores, strict=True)]


@pytest.mark.slow
def test_a_stopping_rule_gives_the_same_rows_on_any_threads_and_after_a_break(
    tmp_path, monkeypatch
):
    hooks = Hooks(stopping=until_enough_points)
    whole = play_run(three_cells(10), tmp_path / "whole", execution=Execution(1), hooks=hooks)
    assert min(whole.spec.units) > 25
    assert whole.deals.collect()["deal"].to_list() == list(range(2 * sum(whole.spec.units)))
    small_shards(monkeypatch, 14)
    with pytest.raises(KeyboardInterrupt, match="simkit resume"):
        stopped = Execution(7, progress=stop_after(50))
        play_run(three_cells(10), tmp_path / "cut", execution=stopped, hooks=hooks)
    with pytest.raises(InputError, match=r"simkit_analysis\.resume"):
        simkit.resume(tmp_path / "cut")
    with reopened(tmp_path / "cut", Manifest, False) as folder:
        finish_run(folder, Execution(), hooks)
    assert_same_rows(tmp_path / "cut", whole.path)


def test_changed_play_is_refused_but_still_opens(tmp_path):
    simkit.run("manzana", deals=10, out=tmp_path)
    with edited_manifest(tmp_path) as manifest:
        manifest["cells"][0]["signature"] = "earlier"
    before = contents(tmp_path)
    with pytest.raises(InputError, match=r"has changed .* signature earlier"):
        resume(tmp_path, deals=20)
    with pytest.raises(InputError, match=r"has changed .* signature earlier"):
        list(simkit.replay(tmp_path, 0))
    assert contents(tmp_path) == before
    assert simkit.open_run(tmp_path).deals.collect().height == 10


def test_rows_that_no_longer_come_out_the_same_are_not_added_to(tmp_path):
    simkit.run("manzana", deals=10, seed=1, out=tmp_path)
    with edited_manifest(tmp_path) as manifest:
        manifest["cells"][0]["totals"] = [100, 0]
    with pytest.raises(InputError, match="now come out differently"):
        resume(tmp_path, deals=20)


def test_a_stored_parameter_out_of_its_range_is_refused(tmp_path):
    simkit.run("manzana", "club:min_pile=2", deals=10, out=tmp_path)
    with edited_manifest(tmp_path) as manifest:
        manifest["cells"][0]["policies"][0]["take"]["parameters"]["min_pile"] = -5
    with pytest.raises(InputError, match=r"min_pile .* out of range"):
        resume(tmp_path)


def test_tallies_of_another_meaning_are_not_added_to(tmp_path):
    simkit.run("manzana", deals=10, out=tmp_path, summary_only=True)
    with edited_manifest(tmp_path) as manifest:
        manifest["tallies"] = "older"
    with pytest.raises(InputError, match="tallies of the kind 'older'"):
        resume(tmp_path, deals=20)
