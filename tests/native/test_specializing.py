"""Code that is specialized to the rules plays exactly as the usual code does."""

import pytest

import simkit
from playing import cell_of
from simkit.engine.convert import specializer_for
from simkit.engine.kernel import play_units
from simkit.errors import PolicyError
from simkit.learning import learner
from simkit.native import ahead, cache
from simkit.native.addresses import caller_of
from simkit.native.jit import Compiled
from simkit.native.records import Record
from simkit.native.specializing import Specializer
from simkit.native.structs import reader_as
from simkit.policies.policy import ROLES
from simkit.runs.workers import jobs
from simkit.runs.workers.chunk import play_chunk
from simkit.strategies import library
from simkit.strategies.needs import needs_memory
from simkit.view import View
from simkit.view.knowledge import Counting
from simkit_analysis import train


class Pair(Record):
    fixed: int
    free: int


call = caller_of(int, Pair)


def both(pair: Pair) -> int:
    return 10 * pair.fixed + pair.free


def through(address: int, pair: Pair) -> int:
    return call(address, (pair,))


class Errand(Record):
    address: int
    pair: Pair


errand_address = reader_as(Errand.layout, "address", "errand")


def run_errand(errand: Errand) -> int:
    return call(errand_address(errand), (errand.pair,))


run = caller_of(int, Errand)


def through_errand(address: int, errand: Errand) -> int:
    return run(address, (errand,))


def doubled(pair: Pair) -> int:
    pair.fixed = 2 * pair.free
    return 2 * pair.free


def test_an_inlined_callee_is_called_whatever_the_address_and_keeps_no_unread_field(
    monkeypatch, tmp_path
):
    monkeypatch.setattr(cache, "_folder", lambda name: tmp_path)
    outer, usual, inlined, caller = (
        Compiled(each, inlined=False) for each in (run_errand, both, doubled, through_errand)
    )
    errand, specializer = Errand.new(), Specializer({Pair.layout.label("fixed"): None})
    errand.address, errand.pair.fixed, errand.pair.free = usual.address, 1, 2
    assert caller(specializer.address(outer), errand) == 12
    assert caller(specializer.address(outer, {"errand": inlined}), errand) == 4
    assert errand.pair.fixed == 1


def test_a_fact_takes_the_place_of_its_field_also_from_the_cache(monkeypatch, tmp_path):
    monkeypatch.setattr(cache, "_folder", lambda name: tmp_path)
    code, caller, pair = Compiled(both, inlined=False), Compiled(through, inlined=False), Pair.new()
    pair.fixed, pair.free = 1, 2

    def answer(fixed):
        specializer = Specializer({Pair.layout.label("fixed"): fixed})
        return caller(specializer.address(code), pair)

    assert [answer(7), answer(-3)] == [72, -28]
    for source in tmp_path.glob("*.source"):
        source.write_bytes(b"damaged")
    assert [answer(7), answer(5)] == [72, 12]


@pytest.mark.slow
@pytest.mark.parametrize(
    "cell",
    [
        cell_of("manzana", one="club", other="greedy", legs=2),
        cell_of("manzana", one="greedy", other="greedy:take=worthwhile,play=sound"),
        cell_of("manzana", one="random", other="greedy:play=random"),
        cell_of("samba", 2, options={"always_frozen": False, "jokers": 9}, matches=True),
    ],
)
def test_the_rows_are_the_same(cell):
    usual, specialized = (play_chunk(cell, 0, 2000, specialized=choice) for choice in (False, True))
    assert specializer_for(cell.rules, False).address(play_units) != play_units.address
    assert all(usual[name].equals(specialized[name]) for name in usual)


@pytest.mark.slow
def test_a_long_run_is_specialized_and_still_checks_a_users_turns(monkeypatch, tmp_path):
    monkeypatch.setattr(jobs, "SPECIALIZED_PRESET_DEALS", 3000)
    monkeypatch.setattr(ahead.status, "has_compiled", True)
    asked, address = [], Specializer.address
    monkeypatch.setattr(Specializer, "address", lambda *args: asked.append(1) or address(*args))
    simkit.run("manzana", deals=3000, seed=1, out=tmp_path / "first")
    monkeypatch.setattr(ahead.status, "has_compiled", False)
    monkeypatch.setattr(ahead, "announce", lambda is_engine: None)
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


@pytest.mark.slow
def test_a_specialized_training_learns_the_same(monkeypatch, tmp_path):
    def network(name):
        train("manzana", deals=600, seed=1, check=10, out=tmp_path / name)
        return sorted(path.read_bytes() for path in (tmp_path / name).rglob("*.net"))

    usual = network("usual")
    monkeypatch.setattr(learner, "SPECIALIZED_DEALS", 600)
    assert network("specialized") == usual != []


@pytest.mark.parametrize("role", ROLES)
def test_a_strategy_that_asks_about_the_past_says_so(role):
    past = {n for n in dir(View) if n.startswith("past_") or n in vars(Counting)} - {"cards_held"}

    def asks(strategy):
        names, around = strategy.function.__code__.co_names, strategy.function.__globals__
        helpers = {around[name] for name in names if isinstance(around.get(name), Compiled)}
        own = (each for each in helpers - {strategy} if each.function.__globals__ is around)
        return not past.isdisjoint(names) or any(map(asks, own))

    strategies = library.strategies(role)
    assert {name: needs_memory(each) for name, each in strategies.items()} == {
        name: asks(each) for name, each in strategies.items()
    }
