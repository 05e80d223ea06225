"""A summary-only folder answers as a stored run does."""

import pytest
from polars.testing import assert_frame_equal

import simkit
import simkit_analysis
from simkit.errors import InputError
from simkit.runs.reading import playing_again

TABLES = ("deals", "melds", "captures", "sides", "turns")
FIELD = ["club", "greedy", "club:min_pile=6"]


@pytest.fixture(scope="module", params=["run", "matches", "comparison", "compared matches"])
def both(request, tmp_path_factory):
    size = {"matches": 40} if "matches" in request.param else {"deals": 300}
    folders = [tmp_path_factory.mktemp("run") for _ in range(2)]
    for out, brief in zip(folders, (False, True), strict=True):
        if request.param.startswith("compar"):
            simkit_analysis.compare("manzana", FIELD, seed=4, out=out, summary_only=brief, **size)
        else:
            simkit.run("bolivia", seed=4, out=out, summary_only=brief, **size)
    return [simkit.open_run(folder) for folder in folders]


def test_every_table_is_the_same(both):
    stored, brief = both
    assert [path.parent.name for path in brief.path.rglob("deals/*")] == []
    for table in TABLES + ("matches",) * stored.spec.matches:
        assert_frame_equal(getattr(brief, table).collect(), getattr(stored, table).collect())


@pytest.mark.parametrize("stat", ["mean", "sd", "median"])
def test_the_answers_are_the_same(both, stat):
    stored, brief = (simkit_analysis.ask(r, "margin", by="first_capture", stat=stat) for r in both)
    assert stored.rows.height == 2
    assert_frame_equal(brief.rows, stored.rows, rel_tol=1e-9)


def test_the_replays_are_the_same(both):
    stored, brief = both
    last = stored.deal_count - 1
    for choice in (
        {"deals": last},
        {"deals": range(3, last, 37)},
        {"deals": range(last, 0, -41)},
        {"where": "turns > 20 and first_capture = 1", "limit": 7},
    ):
        logs = list(simkit.replay(stored, **choice))
        assert logs
        assert list(simkit.replay(brief, **choice)) == logs


def test_a_question_that_stops_early_plays_little(tmp_path, monkeypatch):
    run = simkit.run("manzana", deals=16_000, seed=1, out=tmp_path, summary_only=True)
    played, play = [], playing_again.play_chunk

    def watched(cell, start, stop, **options):
        played.append(stop - start)
        return play(cell, start, stop, **options)

    monkeypatch.setattr(playing_again, "play_chunk", watched)
    assert next(simkit.replay(run, 15_000))["deal"] == 15_000
    assert played == [1]
    assert next(run.batches("deals")).height < 2000


def test_policy_files_need_trust_and_must_repeat_themselves(tmp_path, monkeypatch):
    policy = tmp_path / "moody.py"
    policy.write_text(
        "import os\n\n\ndef discard(view, card):\n"
        "    return card if os.environ.get('MOOD') else -card\n"
    )
    out = tmp_path / "run"
    simkit.run("manzana", str(policy), deals=40, seed=1, out=out, summary_only=True, compiled=False)
    with pytest.raises(InputError, match="--trust"):
        simkit_analysis.ask(out, "turns")
    assert simkit_analysis.ask(out, "turns", trust=True).rows["count"][0] == 40
    monkeypatch.setenv("MOOD", "1")
    with pytest.raises(InputError, match="doesn't repeat itself"):
        simkit_analysis.ask(out, "turns", trust=True)
