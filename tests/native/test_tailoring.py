"""Code that is tailored to the rules plays exactly as the usual code does."""

import pytest

import simkit
from playing import cell_of
from simkit.engine.convert import tailor_for
from simkit.engine.kernel import play_units
from simkit.errors import PolicyError
from simkit.native import cache
from simkit.native.addresses import caller_of
from simkit.native.jit import Compiled
from simkit.native.records import Record
from simkit.native.tailoring import Tailor
from simkit.runs.workers import job_sizes
from simkit.runs.workers.chunk import play_chunk


class Pair(Record):
    fixed: int
    free: int


call = caller_of(int, Pair)


def both(pair: Pair) -> int:
    return 10 * pair.fixed + pair.free


def through(address: int, pair: Pair) -> int:
    return call(address, (pair,))


def test_a_fact_takes_the_place_of_its_field_also_from_the_cache(monkeypatch, tmp_path):
    monkeypatch.setattr(cache, "_folder", lambda name: tmp_path)
    code, caller, pair = Compiled(both, inlined=False), Compiled(through, inlined=False), Pair.new()
    pair.fixed, pair.free = 1, 2

    def answer(fixed):
        tailor = Tailor({Pair.layout.label("fixed"): fixed})
        return caller(tailor.address(code), pair)

    assert [answer(7), answer(-3)] == [72, -28]
    for source in tmp_path.glob("*.source"):
        source.write_bytes(b"damaged")
    assert [answer(7), answer(5)] == [72, 12]


@pytest.mark.slow
@pytest.mark.parametrize(
    "cell",
    [
        cell_of("manzana", one="club", other="greedy", legs=2),
        cell_of("samba", 2, options={"always_frozen": False, "jokers": 9}, matches=True),
    ],
)
def test_the_rows_are_the_same(cell):
    usual, tailored = (play_chunk(cell, 0, 2000, tailored=choice) for choice in (False, True))
    assert tailor_for(cell.rules).address(play_units) != play_units.address
    assert all(usual[name].equals(tailored[name]) for name in usual)


@pytest.mark.slow
def test_a_long_run_is_tailored_and_still_checks_a_users_turns(monkeypatch, tmp_path):
    monkeypatch.setattr(job_sizes, "TAILORED_PRESET_DEALS", 3000)
    asked, address = [], Tailor.address
    monkeypatch.setattr(Tailor, "address", lambda *args: asked.append(1) or address(*args))
    simkit.run("manzana", deals=2999, seed=1, out=tmp_path / "short")
    simkit.run("manzana", rules={"jokers": 1}, deals=3000, seed=1, out=tmp_path / "house")
    assert not asked
    cheat = tmp_path / "cheat.py"
    cheat.write_text(
        "def discard(view):\n    return 59 if view.random() < 1e-5 else view.rarest_card\n"
    )
    with pytest.raises(PolicyError, match=r"cheat\.py"):
        simkit.run("manzana", str(cheat), deals=100_000, seed=1, out=tmp_path / "long")
    assert asked
