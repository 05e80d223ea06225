"""Cells that are played together get the rows and the tallies that they would get alone."""

import pytest
from polars.testing import assert_frame_equal

from playing import cell_of
from run_tools import DISCARD, assert_same_rows, stop_after
from simkit.policies.lineups import _recollects
from simkit.runs.workers import job_sizes, jobs
from simkit.runs.workers.chunk import Halt, Halted, play_chunk
from simkit.runs.workers.families import are_kin
from simkit.runs.workers.jobs import Job, play_job
from simkit.strategies import library
from simkit_analysis import Comparison, compare, resume

DISCARDS = library.strategies("discard")
FORGETFUL = [name for name, strategy in DISCARDS.items() if not _recollects(strategy)]
FIELD = [f"club:discard={name}" for name in ("careful", "random", "lowest", "blend")]


def against(first, names, **more):
    policies = [f"club:discard={name}" for name in (first, *names)]
    return [cell_of("manzana", one=policies[0], other=other, **more) for other in policies[1:]]


def family_job(cells, stops):
    job, *kin = (
        Job(cell, at, 7, stop, tailored=True)
        for at, (cell, stop) in enumerate(zip(cells, stops, strict=True))
    )
    return job._replace(kin=tuple(kin))


def test_only_built_in_discards_on_the_same_cards_make_a_family(tmp_path):
    (tmp_path / "mine.py").write_text(DISCARD)
    cell, sister, stranger = against("careful", ["lowest", "blend", tmp_path / "mine.py"])
    assert are_kin(cell, sister)
    strangers = [
        stranger,
        *against("careful", ["blend"], seed=2),
        *against("careful", ["blend,take=always"]),
        *against("careful", ["expert"]),
        *against("random", ["blend"]),
    ]
    assert not any(are_kin(cell, other) for other in strangers)
    assert not are_kin(*against("careful", ["lowest", "blend"], matches=True))


@pytest.mark.slow
@pytest.mark.parametrize(
    "cells",
    [
        against("careful", list(DISCARDS)[:12], legs=2, totals=(1600, -50)),
        against("random", FORGETFUL),
        against("blend", ["blend,points_weight=0.5", "blend", "random"], legs=2, handicap=40),
    ],
)
def test_each_cell_gets_its_own_rows_wherever_it_stops(cells):
    stops = [5000, *(8 + 300 * at for at in range(len(cells) - 1))]
    first = play_job(family_job(cells, stops))
    for at, played in enumerate((first, *first.kin)):
        for name, alone in play_chunk(cells[at], 7, stops[at], cell_number=at).items():
            assert_frame_equal(played.tables[name], alone)
    assert len(first.kin) == len(cells) - 1 > 1


@pytest.mark.slow
def test_a_family_hears_a_halt():
    halt = Halt()
    halt.set()
    with pytest.raises(Halted):
        play_job(family_job(against("careful", ["lowest", "blend"]), [50, 50]), halt)


@pytest.mark.slow
@pytest.mark.parametrize("summary_only", [False, True])
def test_a_ranking_in_families_is_the_same_also_after_a_stop(monkeypatch, tmp_path, summary_only):
    asked = {"precision": 60, "seed": 1, "summary_only": summary_only}
    alone = compare("manzana", FIELD, out=tmp_path / "alone", **asked)
    sizes, fillings = [], jobs.family_fillings
    monkeypatch.setattr(
        jobs, "family_fillings", lambda *args: sizes.append(len(args[0])) or fillings(*args)
    )
    for name, deals in {
        "TAILORED_PRESET": 0,
        "MIN_JOB": 1,
        "MAX_JOB": 1500,
        "MAX_COUNTED": 1500,
    }.items():
        monkeypatch.setattr(job_sizes, f"{name}_DEALS", deals)
    with pytest.raises(KeyboardInterrupt):
        compare("manzana", FIELD, out=tmp_path / "kin", progress=stop_after(3000), **asked)
    together = Comparison(resume(tmp_path / "kin"))
    assert max(sizes) == len(FIELD) - 1
    assert_frame_equal(together.pairs, alone.pairs)
    assert_frame_equal(together.parts, alone.parts)
    if not summary_only:
        assert_same_rows(tmp_path / "kin", tmp_path / "alone")
