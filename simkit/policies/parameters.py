"""A strategy's parameters: the arguments of its function that have defaults."""

import functools
import inspect
import math
import types
import typing
from collections.abc import Callable
from typing import Any, NamedTuple

from simkit.errors import InputError, PolicyError
from simkit.inputs.messages import quoted
from simkit.inputs.values import parse_boolean, parse_integer, unquoted
from simkit.native.records import Record
from simkit.view import Between

Value = bool | int | float
MAX_WHOLE = 10**9


class Parameter(NamedTuple):
    kind: type
    default: Value
    low: float
    high: float
    value: Value
    meaning: str

    def parse(self, given: object) -> Value:
        if self.kind is bool:
            return parse_boolean(given)
        value = parse_integer(given) if self.kind is int else _parse_float(given)
        if not max(self.low, -MAX_WHOLE) <= value <= min(self.high, MAX_WHOLE):
            low, high = max(self.low, -MAX_WHOLE), min(self.high, MAX_WHOLE)
            raise InputError(f"{value:g} is out of range ({low:g} to {high:g})")
        return value


def _parse_float(given: object) -> float:
    try:
        return float(unquoted(given).replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        raise InputError(f"{quoted(given)} is not a number") from None


def scores_cards(function: Callable[..., Any]) -> bool:
    """Whether a discard function takes a candidate card after the view."""
    arguments = inspect.signature(function).parameters.values()
    return sum(a.default is a.empty for a in arguments) == 2 and not context_kind(function)


def context_kind(function: Callable[..., Any]) -> type | None:
    """The kind of record that a built-in strategy takes after its view, if it takes one."""
    hints = function.__annotations__.values()
    return next((h for h in hints if isinstance(h, type) and issubclass(h, Record)), None)


@functools.cache
def declared_by(function: Callable[..., Any]) -> dict[str, Parameter]:
    arguments = inspect.signature(function).parameters.values()
    defaults = {a.name: a.default for a in arguments if a.default is not a.empty}
    # Only the parameters' hints, since the view's may name what only a type checker imports.
    written = {name: hint for name, hint in function.__annotations__.items() if name in defaults}
    holder = types.SimpleNamespace(__annotations__=written)
    hints = typing.get_type_hints(holder, function.__globals__, include_extras=True)
    return {name: _declared(name, default, hints.get(name)) for name, default in defaults.items()}


def _declared(name: str, default: Any, hint: Any) -> Parameter:
    kind, *notes = typing.get_args(hint) or [hint or type(default)]
    if kind not in (bool, int, float) or not isinstance(default, int | float):
        raise PolicyError(f"the parameter {name} must be a bool, an int or a float")
    whole_range = Between(0, 1) if kind is bool else Between(-math.inf, math.inf)
    low, high, meaning = next((n for n in notes if isinstance(n, Between)), whole_range)
    if not low <= default <= high or kind(default) != default:
        raise PolicyError(f"the default of {name} must be {kind.__name__} from {low} to {high}")
    meaning = meaning or next((note for note in notes if isinstance(note, str)), "")
    return Parameter(kind, kind(default), low, high, kind(default), meaning)
