"""Rows depend on the seed, the rules and the policies, and on nothing else."""

import shlex
from concurrent.futures import Future

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import simkit
from run_tools import assert_same_rows, contents, rows, small_shards, three_cells
from simkit import InputError
from simkit.counting.measures import merge
from simkit.runs.playing import completing
from simkit.runs.playing.runner import play_run, tally_cells
from simkit.runs.request.spec import RunSpec
from simkit.runs.rows.tallies import FULL
from simkit.runs.workers import chunk
from simkit.runs.workers.pool import in_order
from simkit.store.columns import TABLES, schema


@pytest.mark.parametrize(
    ("game", "length"), [("manzana", {"deals": 400}), ("samba", {"matches": 60})]
)
def test_rows_are_equal_on_any_threads_and_shard_size(tmp_path, monkeypatch, game, length):
    whole = simkit.run(game, seed=1, threads=1, out=tmp_path / "1", **length)
    for threads, deals in [(2, 97), (7, 41)]:
        small_shards(monkeypatch, deals)
        cut = simkit.run(game, seed=1, threads=threads, out=tmp_path / str(threads), **length)
        assert len(cut.shards) > 1
        assert_same_rows(whole.path, cut.path)


def test_a_longer_run_starts_with_the_shorter_one(tmp_path):
    short, long = (simkit.run("samba", deals=n, seed=3, out=tmp_path / str(n)) for n in (7, 90))
    assert_frame_equal(short.deals.collect(), long.deals.head(7).collect())
    assert_frame_equal(short.melds.collect(), long.melds.filter(pl.col("deal") < 7).collect())


def test_neighbouring_huge_seeds_differ(tmp_path):
    seeds = [0, 2**62, 2**62 + 1, 2**63, 2**64 - 2, 2**64 - 1]
    scores = set()
    for seed in seeds:
        simkit.run("manzana", deals=20, seed=seed, out=tmp_path / str(seed))
        run = simkit.open_run(tmp_path / str(seed))
        assert run.spec.seed == seed
        scores.add(tuple(run.deals.collect()["score_0"]))
    assert len(scores) == len(seeds)


def test_a_chosen_seed_is_kept_and_repeats_the_run(tmp_path):
    first, second = (simkit.run("manzana", deals=30, out=tmp_path / name) for name in "ab")
    assert first.spec.seed != second.spec.seed
    assert shlex.split(first.manifest.command)[-2:] == ["--seed", str(first.spec.seed)]
    again = simkit.run("manzana", deals=30, seed=first.spec.seed, out=tmp_path / "c")
    assert_same_rows(first.path, again.path)


@pytest.mark.parametrize("matches", [False, True])
def test_deals_are_numbered_by_cell_unit_leg_and_index(tmp_path, monkeypatch, matches):
    small_shards(monkeypatch, 30)
    tables = rows(play_run(three_cells(25, matches), tmp_path).path)
    deals, place = tables["deals"], ["cell", "unit", "leg", "index"]
    schemas = {name: table.schema for name, table in tables.items()}
    assert schemas == {name: schema(name) for name in TABLES}
    assert deals["deal"].to_list() == list(range(deals.height))
    assert deals.select(place).rows() == sorted(set(deals.select(place).rows()))
    assert deals.select(place[:3]).n_unique() == 3 * 25 * 2
    assert (deals["first"] == (deals["unit"] + deals["index"]) % 2).all()
    counted = tables["melds"].group_by("deal").len().sort("deal")
    stated = deals.select("deal", len=pl.col("groups_0") + pl.col("groups_1"))
    assert counted.rows() == stated.filter(pl.col("len") > 0).rows()


def test_tallies_are_the_same_made_in_play_from_the_folder_or_in_memory(tmp_path, monkeypatch):
    small_shards(monkeypatch, 60)
    spec = three_cells(50)
    in_play = play_run(spec, tmp_path).tallies(FULL)
    from_folder = simkit.open_run(tmp_path).tallies(FULL)
    in_memory = tally_cells(spec.cells, 50, FULL)
    for number, cell in enumerate(spec.cells):
        whole = merge([FULL.tally(chunk.play_chunk(cell, 0, 50, cell_number=number), cell)])
        for tallies in (in_play, from_folder, in_memory):
            assert_frame_equal(tallies[number], whole)


def test_summary_only_keeps_the_tallies_of_the_rows_and_no_rows(tmp_path, monkeypatch):
    full = simkit.run("samba", deals=300, seed=2, out=tmp_path / "rows")
    small_shards(monkeypatch, 100)
    simkit.run("samba", deals=300, seed=2, out=tmp_path / "sums", summary_only=True)
    brief = simkit.open_run(tmp_path / "sums")
    assert_frame_equal(brief.tallies(FULL)[0], full.tallies(FULL)[0])
    assert [path.parent.name for path in brief.path.rglob("*.parquet")] == ["tallies"]


def test_a_run_never_overwrites(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("time.strftime", lambda *_: "same-second")
    first, second = (simkit.run("manzana", deals=5) for _ in range(2))
    assert first.path != second.path
    assert first.path.parent.as_posix() == "results/runs"
    (tmp_path / "notes.txt").write_text("mine")
    before = contents(tmp_path)
    for taken in (first.path, tmp_path, tmp_path / "notes.txt"):
        with pytest.raises(InputError, match="never overwrites"):
            simkit.run("manzana", deals=5, out=taken)
    with pytest.raises(InputError, match=r"Can't write .*Not a directory"):
        simkit.run("manzana", deals=5, out=tmp_path / "notes.txt" / "run")
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"deals": 0}, "number of deals"),
        ({"matches": 10**13}, "number of matches"),
        ({"deals": 1, "matches": 1}, "not both"),
        ({"seed": 2**64}, "seed"),
        ({"seed": -1}, "seed"),
        ({"threads": 0}, "threads"),
        ({"policies": ["club"] * 3}, "one policy or two"),
        ({"deals": 10**12 - 1}, "rows need about .* GB.*--summary-only"),
    ],
)
def test_a_refused_run_leaves_no_folder(tmp_path, arguments, cause):
    with pytest.raises(InputError, match=cause):
        simkit.run("manzana", out=tmp_path / "run", **arguments)
    assert not any(tmp_path.iterdir())


def test_the_disk_check_is_near_the_real_size(tmp_path, monkeypatch):
    run = simkit.run("manzana", deals=20_000, seed=1, out=tmp_path / "real")
    size = sum(map(len, contents(run.path).values()))
    monkeypatch.setattr(completing, "free_bytes", lambda _: size // 2)
    with pytest.raises(InputError, match="rows need about"):
        simkit.run("manzana", deals=20_000, seed=1, out=tmp_path / "tight")
    monkeypatch.setattr(completing, "free_bytes", lambda _: size * 2)
    assert simkit.run("manzana", deals=20_000, seed=1, out=tmp_path / "roomy").complete


def test_too_many_cells_are_refused():
    with pytest.raises(InputError, match="1 to 1,000 cells"):
        RunSpec("sweep", three_cells(1).cells * 400, (1,) * 1200)


def test_only_a_window_of_jobs_is_in_flight():
    drawn = []

    def futures():
        for number in range(20):
            drawn.append(Future())
            drawn[-1].set_result(number)
            yield drawn[-1]

    ahead = {number: len(drawn) - number for number in in_order(futures(), lambda: 4)}
    assert list(ahead) == list(range(20))
    assert max(ahead.values()) == 4
