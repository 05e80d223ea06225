"""Making a user's function a part, compiled or as plain Python, and saying plainly why it fails."""

import difflib
import dis
import hashlib
import linecache
import logging
import re
import threading
from collections.abc import Callable, Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from simkit.engine import faults
from simkit.engine.state import Position
from simkit.engine.turn_loop import Strategy
from simkit.errors import PolicyError
from simkit.native.addresses import Callback
from simkit.native.jit import Compiled
from simkit.native.user_code import compile_on_call, compile_quietly
from simkit.policies import adapters
from simkit.policies.parameters import declared_by
from simkit.policies.policy import Part
from simkit.policies.user.files import TOO_DEEP, path_of
from simkit.view import View

_PLAINLY = (
    (r"(view\.\w+: .+)", r"\1"),
    (r">>> getitem\((numbers|ranks),", "the view's lists work with `for`, `in` and `len`, not []"),
    (r">>> getitem\(Tuple", "to index a tuple, make its items all ints or all floats"),
    (r">>> \w+\(.*BoundFunction", "a method of the view is used without its brackets"),
    (
        r"Invalid use of (int64|float64|bool|numbers|ranks) with",
        "this is a value: drop its brackets",
    ),
    (r"Untyped global name 'card_name'", "`card_name` works only with --uncompiled"),
    (r"yield in a closure", "write the generator as a `for` loop, or put it in [ ]"),
    (
        r"Cannot determine Numba type of <class '(dict|list|set)|reflected (list|set)",
        "a global list, dict or set can't be compiled: make it a tuple or a NumPy array",
    ),
    (
        r"Cannot cast (\S+) to int64",
        r"a whole number is needed here, not \1. Cards and ranks are numbers",
    ),
    (r">>> (\w+)\((.*)\)", r"`\1` can't take (\2)"),
)

_LIBRARIES = ("simkit", "numpy", "numba", "math", "cmath", "operator", "random", "builtins")

raised = threading.local()
"""`raised.error` is the last exception from an uncompiled part in this thread."""


def explain(error: Exception, role: str, function: Any, part: Part) -> str:
    """Numba's long complaint, cut down to the user's line and the cause."""
    text = re.sub(r"\x1b\[[\d;]*m", "", str(error))
    files = "|".join(re.escape(path_of(part, name)) for name in part.sources)
    place = re.search(rf"({files})(?: \(|\", line )(\d+)", text)
    noise = r"Failed in nopython|During:|File \"|Pass |\s*$"
    cause = next((row for row in text.splitlines() if not re.match(noise, row)), repr(error))
    for numba_says, plain in _PLAINLY:
        if match := re.search(numba_says, text):
            cause = match.expand(plain)
            break
    path, number = (place[1], int(place[2])) if place else _place_by_name(cause, function, part)
    if not place and re.search(r"class 'int'|function mul", text) and "BoundFunction" not in text:
        cause = f"`{role}` must return a number on every path"
    source = linecache.getline(path, number).strip()
    if unknown := re.search(r"Unknown attribute '(\w+)' of type View\b(?!\.)", text):
        nearest = difflib.get_close_matches(unknown[1], dir(View), n=1)
        hint = f"Did you mean view.{nearest[0]}?" if nearest else "See `simkit policies view`."
        return f"{path}, line {number}:\n    {source}\nThe view has no `{unknown[1]}`. {hint}"
    return (
        f"{path}, line {number}:\n    {source}\nThis does not compile: {cause[:400]}\n"
        "Compiled code can use numbers, tuples, NumPy arrays, `math`, the view and its own "
        "functions. --uncompiled runs any Python, slowly."
    )


def _place_by_name(cause: str, function: Any, part: Part) -> tuple[str, int]:
    """Find the line of an undefined name or an assignment to the view, which Numba doesn't give."""
    if found := re.search(r"name '(\w+)' is not defined|lowering View(\.\w+) =", cause):
        pattern = rf"^[^#]*\b{found[1]}\b" if found[1] else rf"{re.escape(found[2])}\s*\S?=[^=]"
        for name, source in part.sources.items():
            for number, line in enumerate(source.splitlines(), 1):
                if re.search(pattern, line):
                    return path_of(part, name), number
    return function.__code__.co_filename, function.__code__.co_firstlineno


def _code_within(code: CodeType) -> Iterator[CodeType]:
    """A function's code, and that of the functions and comprehensions inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _code_within(constant)


def _reached(value: Any, names: list[str], callers: tuple[Any, ...]) -> Iterator[Any]:
    """The user's functions and constants that compiled code would freeze in, in a fixed order."""
    value = getattr(value, "py_func", value)
    home = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", "")
    if (home or "").partition(".")[0] in _LIBRARIES:
        yield f"{home} {getattr(value, '__qualname__', '')}"
        return
    if any(value is caller for caller in callers):
        if isinstance(value, FunctionType):  # compiled, it would crash where the stack ran out
            raise PolicyError(
                f"{value.__code__.co_filename}, line {value.__code__.co_firstlineno}: "
                f"`{value.__name__}` calls itself. Use a loop, or run it --uncompiled."
            )
        return
    yield value
    if isinstance(value, FunctionType):
        codes = list(_code_within(value.__code__))
        names = sorted({name for code in codes for name in code.co_names})
        steps = (step for code in codes for step in dis.get_instructions(code))
        used = {step.argval for step in steps if step.opname == "LOAD_GLOBAL"}
        found = [value.__globals__[n] for n in names if n in used and n in value.__globals__]
        found += [*(value.__defaults__ or ()), *(c.cell_contents for c in value.__closure__ or ())]
        callers = tuple(caller for caller in callers if not isinstance(caller, ModuleType))
    elif isinstance(value, ModuleType):
        found = [vars(value)[name] for name in names if name in vars(value)]
        found = [each for each in found if not any(each is caller for caller in callers[-1:])]
    else:
        found = list(value) if isinstance(value, tuple) else []
    for other in found:
        yield from _reached(other, names, (*callers, value))


def _fingerprint(value: Any) -> bytes:
    if isinstance(value, FunctionType):
        return _fingerprint((value.__code__, value.__defaults__, repr(value.__kwdefaults__)))
    if isinstance(value, CodeType):
        names = value.co_names, value.co_varnames, value.co_argcount, value.co_kwonlyargcount
        return _fingerprint((value.co_code, value.co_exceptiontable, repr(names), value.co_consts))
    if isinstance(value, tuple):
        items = b"".join(hashlib.sha256(_fingerprint(item)).digest() for item in value)
        return repr(getattr(value, "_fields", "")).encode() + items
    if isinstance(value, np.ndarray):
        return repr((value.dtype, value.shape)).encode() + value.tobytes()
    if isinstance(value, type):
        return repr([getattr(value, name, "") for name in ("__members__", "_fields")]).encode()
    return value.__name__.encode() if isinstance(value, ModuleType) else repr(value).encode()


def compile_part(role: str, function: Any, part: Part) -> Compiled:
    # Named by what it reaches and not by its file, so that an edit to one part spares the others.
    digest = hashlib.sha256(repr([p.kind for p in declared_by(function).values()]).encode())
    for value in _reached(function, [], ()):
        digest.update(hashlib.sha256(_fingerprint(value)).digest())
        if isinstance(value, FunctionType):
            compile_on_call(value)
    compiled = adapters.adapt(
        role, function, compile_on_call(function), f"{role}_{digest.hexdigest()[:20]}"
    )
    compiled.announce = lambda: logging.getLogger("simkit").info(  # type: ignore[method-assign]
        "Compiling the %s part of %s.", role, part.name
    )
    try:
        compile_quietly(compiled)
    except RecursionError:
        raise PolicyError(f"{path_of(part, part.name)}: {TOO_DEEP}") from None
    except Exception as error:  # Numba's errors have no one base class
        raise PolicyError(explain(error, role, function, part)) from error
    return compiled


def _answering(role: str, function: Callable[..., Any]) -> Callable[..., Any]:
    def answer(*arguments: Any) -> Any:
        if (result := function(*arguments)) is None:
            line = function.__code__.co_firstlineno
            raise TypeError(f"`{role}`, at line {line}, must return a value on every path")
        return result

    return answer


def _view_for(position: Position, strategy: Strategy) -> View:
    position.built_ins, position.opponent_model = strategy.context, strategy.opponent_model
    return View(position.pointer)


class Uncompiled:
    """A Python function behind the same kind of address as a compiled part."""

    def __init__(self, role: str, function: Callable[..., Any]) -> None:
        kinds = [parameter.kind for parameter in declared_by(function).values()]
        self.part = adapters.filled_in(
            adapters.template_for(role, function),
            role,
            decide=function if role == "play" else _answering(role, function),
            parameters=lambda context, values: [
                kind(value) for kind, value in zip(kinds, values, strict=False)
            ],
            view_for=_view_for,
            either=lambda condition, one, other: one if condition else other,
            lowest_bit=lambda word: int(word & -word).bit_length() - 1,
        )
        self.callback = Callback(self._call)
        self.address = self.callback.address

    def _call(self, position: int, strategy: int) -> int:
        try:
            return int(max(-2, min(self.part(Position.at(position), Strategy.at(strategy)), 99)))
        except BaseException as error:
            raised.error = error
            Position.at(position).fault = Position.at(position).fault or faults.POLICY_RAISED
            return 0
