"""What the engine calls for each part: a template, compiled around one strategy function."""

import math
import types
from collections.abc import Callable
from typing import Any

import numba
from numba.core import cgutils
from numba.extending import intrinsic

from simkit.engine.bits import either, lowest_bit
from simkit.engine.jit import Compiled
from simkit.engine.play import Player, Strategy
from simkit.engine.records import numba_type
from simkit.engine.state import Position
from simkit.engine.structs import get_field, get_item
from simkit.policies.handles import view_of
from simkit.policies.parameters import declared_by, is_advised, scores_cards

_VALUES = Strategy.layout.kinds["values"]

# Each copy of a template has its own globals, in which these two are filled in.
decide: Any = None
parameters: Any = None


def _take(position: Position, strategy: Strategy) -> int:
    # The product refuses the None of a forgotten `return`.
    return 1 if 1.0 * decide(view_of(position), *parameters(strategy)) else 0


def _play(position: Position, strategy: Strategy) -> int:
    decide(view_of(position), *parameters(strategy))
    return 0


def _choose_card(position: Position, strategy: Strategy) -> int:
    return int(decide(view_of(position), *parameters(strategy)))


def _score_cards(position: Position, strategy: Strategy) -> int:
    cards, values = position.hand.once, parameters(strategy)
    best, best_score = lowest_bit(cards), -math.inf
    while cards:
        score = 1.0 * decide(view_of(position), lowest_bit(cards), *values)
        if score != score:
            raise ValueError("a card's score is not a number (NaN)")
        best = either(score > best_score, lowest_bit(cards), best)
        best_score = max(score, best_score)
        cards &= cards - 1
    return best


def _unpacker(kinds: list[type], advised: bool) -> Any:
    """An intrinsic that reads a strategy's values as a tuple of these types."""
    numbers = [numba_type(kind) for kind in kinds]
    result = numba.types.Tuple([Player.layout] * advised + numbers)

    def define(typing_context: Any, strategy: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            span = get_field(context, builder, Strategy.layout, args[0], "values")
            values = [
                get_item(
                    context, builder, kind(_VALUES, numba.int64), [span, cgutils.intp_t(place)]
                )
                for place, kind in enumerate(numbers)
            ]
            if advised:
                address = get_field(context, builder, Strategy.layout, args[0], "advisor")
                values.insert(0, builder.inttoptr(address, cgutils.voidptr_t))
            return context.make_tuple(builder, result, values)

        return result(strategy), emit

    return intrinsic(define)


def template_for(role: str, function: Callable[..., Any]) -> Any:
    if role == "discard":
        return _score_cards if scores_cards(function) else _choose_card
    return _take if role == "take" else _play


def filled_in(template: Any, name: str, **names: Any) -> Any:
    """A copy of a template. Unlike a closure it can be cached, under its own name."""
    function = types.FunctionType(template.__code__, template.__globals__ | names, name)
    function.__qualname__ = name
    function.__annotations__ = template.__annotations__
    return function


def adapt(role: str, function: Callable[..., Any], compiled: Any, name: str) -> Compiled:
    """The part made of `function`, whose compiled form is `compiled`."""
    kinds = [parameter.kind for parameter in declared_by(function).values()]
    part = filled_in(
        template_for(role, function),
        name,
        decide=compiled,
        parameters=_unpacker(kinds, is_advised(function)),
    )
    return Compiled(part, inlined=False, guest=not isinstance(compiled, Compiled))
