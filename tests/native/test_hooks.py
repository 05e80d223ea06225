"""Each private hook into Numba fails here if Numba renames it or stops calling it."""

import subprocess
import sys

import llvmlite.binding
import pytest
from numba.core import codegen

from run_tools import ENV
from simkit.native import cache, jit
from simkit.native.addresses import Callback, caller_of
from simkit.native.records import Record

HOOKS = [
    (jit._Fragment, "_optimize_functions"),
    (jit._Fragment, "_optimize_final_module"),
    (jit._Fragment, "_finalize_final_module"),
    (jit.RoutineLibrary, "_optimize_final_module"),
    (jit.RoutineLibrary, "_get_module_for_linking"),
]


def fresh_routine():
    @jit.inline
    def double(number: int) -> int:
        return 2 * number

    def picky(number: int) -> int:
        if number < 0:
            raise ValueError
        return double(number)

    return jit.Compiled(picky, inlined=False)


@pytest.fixture
def empty_cache(monkeypatch, tmp_path):
    monkeypatch.setattr(cache, "_folder", lambda name: tmp_path)
    monkeypatch.setattr(jit.Compiled, "routines", {})
    return tmp_path


@pytest.mark.parametrize(("owner", "name"), HOOKS)
def test_numba_has_the_method_and_calls_ours(owner, name, monkeypatch, empty_cache):
    assert hasattr(owner.__base__, name)
    ours, calls = getattr(owner, name), []
    monkeypatch.setattr(owner, name, lambda *args: calls.append(name) or ours(*args))
    assert fresh_routine()(21) == 42
    assert calls


def test_a_routine_is_built_in_our_library_and_without_numbas_allocator(empty_cache):
    (result,) = fresh_routine().dispatcher.overloads.values()
    assert type(result.library) is jit.RoutineLibrary
    assert issubclass(jit.RoutineLibrary, codegen.JITCodeLibrary)
    assert not result.target_context.enable_nrt
    assert list(empty_cache.glob("*.nbc"))


def test_cached_code_is_loaded_and_damaged_code_is_compiled_again(empty_cache, monkeypatch):
    compiled = []
    monkeypatch.setattr(jit.Compiled, "announce", lambda self: compiled.append(self))
    assert [fresh_routine()(2), fresh_routine()(3), len(compiled)] == [4, 6, 1]
    (file,) = empty_cache.glob("*.nbc")
    data = file.read_bytes()
    file.write_bytes(data[:1000] + bytes(4096) + data[5096:])
    assert [fresh_routine()(4), fresh_routine()(5), len(compiled)] == [8, 10, 2]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["BOUNDSCHECK", "DEBUGINFO", "DISABLE_JIT"])
def test_numbas_variables_do_not_stop_a_first_compile(name, tmp_path):
    ask = """
from simkit.engine.pack.cardsets import Stack, push
from simkit.engine.pack.shuffling import shuffle
from simkit.engine.pack.rng import Stream
stack = Stack.new()
push(stack, 7)
shuffle(stack, Stream.new())
print(stack.cards[0])
"""
    env = ENV | {f"NUMBA_{name}": "1", "SIMKIT_CACHE": str(tmp_path)}
    done = subprocess.run([sys.executable, "-c", ask], env=env, capture_output=True, text=True)
    assert done.stdout == "7\n", done.stderr[-2000:]


def test_the_cache_folder_is_named_after_the_processor():
    from simkit.engine.pack.rng import branch

    name = cache._file_of(branch.function, "nbc").parent.name
    assert llvmlite.binding.get_host_cpu_name() in name


def test_an_exception_travels_up_from_compiled_code(empty_cache):
    with pytest.raises(ValueError):
        fresh_routine()(-1)


class Box(Record):
    number: int


call = caller_of(int, Box, Box)


def test_a_python_function_answers_by_numbas_calling_convention(empty_cache):
    def through(address: int, one: Box, other: Box) -> int:
        return call(address, (one, other))

    one, other = Box.new(), Box.new()
    one.number, other.number = 7, 2
    callback = Callback(lambda left, right: Box.at(left).number - Box.at(right).number)
    assert jit.Compiled(through, inlined=False)(callback.address, one, other) == 5


@pytest.mark.slow
def test_a_warm_start_does_not_import_numbas_compiler():
    ask = "import sys; from simkit.engine.pack.rng import branch; branch(1, 2); print(*sys.modules)"
    for _ in range(2):
        done = subprocess.run([sys.executable, "-c", ask], env=ENV, capture_output=True, text=True)
    assert "numba.core.compiler" in done.stdout.split()
    assert "numba.np.arraymath" not in done.stdout.split()


def test_code_outside_the_hashed_packages_is_refused():
    assert "engine" in cache._packages_under("simkit.strategies.discards")
    assert "strategies" not in cache._packages_under("simkit.engine.turn")
    with pytest.raises(TypeError, match="COMPILED"):
        cache._packages_under("simkit.notation.logs.checking")
