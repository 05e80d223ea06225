"""Vectors of numbers, with arithmetic on all their lanes at once.

LLVM cuts a vector into whatever the processor's instructions take, and integer lanes wrap round,
so integer results are the same on any processor.
"""

import functools
import operator
import typing
from collections.abc import Callable, Sequence
from typing import Any, ClassVar, Self, TypeVar

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import (
    intrinsic,
    lower_builtin,
    models,
    register_model,
    type_callable,
    typeof_impl,
)

from simkit.native.bits import instruction
from simkit.native.structs import item_address

_INT, _WORD = ir.IntType(32), ir.IntType(64)
_ANY_ORDER = ("reassoc", "contract", "nsz")


class _Vector(types.Type):
    def __init__(self, item: Any, size: int) -> None:
        self.item, self.size, self.is_float = item, size, item == types.float32
        self.llvm = ir.VectorType(
            ir.FloatType() if self.is_float else ir.IntType(item.bitwidth), size
        )
        super().__init__(f"{size} x {item}")


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _Vector) -> None:
        super().__init__(manager, kind, kind.llvm)


class _LanesClass(type):
    pass


@typeof_impl.register(_LanesClass)
def _typeof_lanes_class(kind: Any, context: Any) -> Any:
    return types.TypeRef(kind.layout)


class Lanes(metaclass=_LanesClass):
    """A vector of numbers, which exists in compiled code only.

    A number on the right stands for itself in every lane.
    """

    layout: ClassVar[Any]

    if typing.TYPE_CHECKING:

        def __add__(self, other: Self | float) -> Self: ...
        def __sub__(self, other: Self | float) -> Self: ...
        def __mul__(self, other: Self | float) -> Self: ...
        def __rshift__(self, other: int) -> Self: ...


class Bytes64(Lanes):
    layout = _Vector(types.int8, 64)


class Shorts16(Lanes):
    layout = _Vector(types.int16, 16)


class Shorts64(Lanes):
    layout = _Vector(types.int16, 64)


class Ints32(Lanes):
    layout = _Vector(types.int32, 32)


class Ints96(Lanes):
    layout = _Vector(types.int32, 96)


class Floats32(Lanes):
    layout = _Vector(types.float32, 32)


class Floats64(Lanes):
    layout = _Vector(types.float32, 64)


def _picked(builder: Any, vector: Any, places: Sequence[int], other: Any = None) -> Any:
    order = ir.Constant(ir.VectorType(_INT, len(places)), [_INT(place) for place in places])
    return builder.shuffle_vector(vector, vector if other is None else other, order)


def _repeated(builder: Any, number: Any, size: int) -> Any:
    one = builder.insert_element(ir.VectorType(number.type, 1)(ir.Undefined), number, _INT(0))
    return _picked(builder, one, [0] * size)


def _as_vector(context: Any, builder: Any, kind: _Vector, given: Any, value: Any) -> Any:
    if isinstance(given, _Vector):
        return value
    return _repeated(builder, context.cast(builder, value, given, kind.item), kind.size)


def _pointer(context: Any, builder: Any, span: Any, array: Any, start: Any, llvm: Any) -> Any:
    if context.enable_boundscheck:
        # A count of the cards is read a few bytes past its end, so only the first half is checked.
        middle = builder.add(start, _WORD(getattr(llvm, "count", 0) // 2))
        item_address(context, builder, span, array, middle)
    return builder.bitcast(item_address(context, builder, span, array, start), llvm.as_pointer())


def _is_above(builder: Any, kind: _Vector, left: Any, right: Any) -> Any:
    return (builder.fcmp_ordered if kind.is_float else builder.icmp_signed)(">", left, right)


def _as_bits(builder: Any, flags: Any) -> Any:
    return builder.zext(builder.bitcast(flags, ir.IntType(flags.type.count)), _WORD)


def _arithmetic(functions: Sequence[Any], whole: str, fractional: str) -> None:
    def typer(left: Any, right: Any) -> Any:
        return left if isinstance(left, _Vector) else None

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind, given = signature.args
        right = _as_vector(context, builder, kind, given, args[1])
        if kind.is_float:
            return getattr(builder, fractional)(args[0], right, flags=_ANY_ORDER)
        return getattr(builder, whole)(args[0], right)

    for function in functions:
        type_callable(function)(lambda context: typer)
        lower_builtin(function, _Vector, types.Any)(lower)


_arithmetic((operator.add, operator.iadd), "add", "fadd")
_arithmetic((operator.sub, operator.isub), "sub", "fsub")
_arithmetic((operator.mul,), "mul", "fmul")
_arithmetic((operator.rshift,), "ashr", "")


def _binary(result: Any, emit: Callable[..., Any]) -> Any:
    """An intrinsic on a vector and a vector or number. `result` is None for the same type."""

    def define(typing_context: Any, left: Any, right: Any) -> Any:
        def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            other = _as_vector(context, builder, left, signature.args[1], args[1])
            return emit(builder, left, args[0], other)

        return (result or left)(left, right), lower

    return intrinsic(define)


def _products(builder: Any, kind: _Vector, left: Any, right: Any) -> Any:
    wide = ir.VectorType(_INT, kind.size)
    products = builder.mul(builder.sext(left, wide), builder.sext(right, wide))
    return builder.add(*(_picked(builder, products, range(odd, kind.size, 2)) for odd in (0, 1)))


def _dot(builder: Any, kind: _Vector, left: Any, right: Any) -> Any:
    wide = ir.VectorType(_WORD, kind.size)
    name, signature = f"llvm.vector.reduce.add.v{kind.size}i64", ir.FunctionType(_WORD, [wide])
    total = cgutils.get_or_insert_function(builder.module, signature, name)
    return builder.call(total, [builder.mul(builder.sext(left, wide), builder.sext(right, wide))])


def _load(typing_context: Any, kind: Any, array: Any, start: Any) -> Any:
    vector = kind.instance_type

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(
            _pointer(context, builder, array, args[1], args[2], vector.llvm), align=1
        )

    return (vector(kind, array, types.int64), emit) if array.item == vector.item else None


def _store(typing_context: Any, array: Any, start: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(
            args[2], _pointer(context, builder, array, args[0], args[1], lanes.llvm), align=1
        )

    return (types.none(array, types.int64, lanes), emit) if array.item == lanes.item else None


def _load_pair(typing_context: Any, array: Any, start: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        pair = builder.load(_pointer(context, builder, array, args[0], args[1], _INT), align=2)
        return builder.bitcast(_repeated(builder, pair, 32), Shorts64.layout.llvm)

    return Shorts64.layout(array, types.int64), emit


def _filled(typing_context: Any, kind: Any, number: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _as_vector(context, builder, kind.instance_type, signature.args[1], args[1])

    return kind.instance_type(kind, number), emit


def _nibbles(builder: Any, word: Any) -> Any:
    low, high = (
        builder.bitcast(
            builder.and_(builder.lshr(word, _WORD(shift)), _WORD(0x0F0F0F0F0F0F0F0F)),
            ir.VectorType(ir.IntType(8), 8),
        )
        for shift in (0, 4)
    )
    in_turn = _picked(builder, low, [lane // 2 + 8 * (lane % 2) for lane in range(16)], high)
    return builder.zext(in_turn, Shorts16.layout.llvm)


def _bits(builder: Any, word: Any) -> Any:
    flags = builder.bitcast(word, ir.VectorType(ir.IntType(1), 64))
    return builder.zext(flags, Shorts64.layout.llvm)


def _widened(builder: Any, lanes: Any) -> Any:
    return builder.sext(lanes, Shorts64.layout.llvm)


def _as_floats(builder: Any, lanes: Any) -> Any:
    return builder.sitofp(lanes, Floats64.layout.llvm)


def _fourfold(builder: Any, lanes: Any) -> Any:
    return _picked(builder, lanes, [lane // 4 for lane in range(64)])


def _over_lanes(combine: Callable[..., Any]) -> Any:
    """An intrinsic that combines a vector's halves until one number is left."""

    def define(typing_context: Any, lanes: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            vector = args[0]
            while half := vector.type.count // 2:
                halves = (_picked(builder, vector, range(at, at + half)) for at in (0, half))
                vector = combine(builder, lanes, *halves)
            total = builder.extract_element(vector, _INT(0))
            return context.cast(builder, total, lanes.item, signature.return_type)

        return (types.float64 if lanes.is_float else types.int64)(lanes), emit

    return intrinsic(define)


def _sum(builder: Any, kind: _Vector, left: Any, right: Any) -> Any:
    return (builder.fadd if kind.is_float else builder.add)(left, right)


def _least(builder: Any, kind: _Vector, left: Any, right: Any) -> Any:
    return builder.select(_is_above(builder, kind, left, right), right, left)


def _where_positive(builder: Any, kind: _Vector, lanes: Any, gates: Any) -> Any:
    zero = kind.llvm(None)
    return builder.select(_is_above(builder, kind, gates, zero), lanes, zero)


def grid_index(first: int, sizes: Sequence[int]) -> Callable[..., Any]:
    """An intrinsic for a place in a grid that starts at `first`, from numbers or vectors.

    It takes a tuple. A coordinate that is out of range counts as the highest.
    """

    def define(typing_context: Any, coordinates: Any) -> Any:
        kinds = [kind if isinstance(kind, _Vector) else types.int64 for kind in coordinates]
        result = next((kind for kind in kinds if isinstance(kind, _Vector)), types.int64)

        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            def whole(value: Any, kind: Any = types.int64) -> Any:
                if result == types.int64:
                    return value
                return _as_vector(context, builder, result, kind, value)

            def extend(place: Any, axis: Any) -> Any:
                value, kind, size = axis
                value, last = whole(value, kind), whole(_WORD(size - 1))
                value = builder.select(builder.icmp_unsigned("<", value, last), value, last)
                return builder.add(builder.mul(place, whole(_WORD(size))), value)

            axes = zip(cgutils.unpack_tuple(builder, args[0]), kinds, sizes, strict=True)
            return builder.add(functools.reduce(extend, axes, whole(_WORD(0))), whole(_WORD(first)))

        return result(types.Tuple(kinds)), emit

    return intrinsic(define)  # type: ignore[no-any-return]


L = TypeVar("L", bound=Lanes)

if typing.TYPE_CHECKING:

    def load(kind: type[L], array: Any, start: int) -> L: ...
    def store(array: Any, start: int, lanes: Lanes) -> None: ...
    def filled(kind: type[L], number: float) -> L: ...
    def lane_max(lanes: L, other: L | float) -> L: ...
    def lane_min(lanes: L, other: L | float) -> L: ...
    def where_positive(lanes: L, gates: L) -> L: ...

else:
    load, store, filled = intrinsic(_load), intrinsic(_store), intrinsic(_filled)
    lane_max = _binary(None, lambda b, kind, x, y: b.select(_is_above(b, kind, x, y), x, y))
    lane_min = _binary(None, _least)
    where_positive = _binary(None, _where_positive)

load_pair: Callable[[Any, int], Shorts64] = intrinsic(_load_pair)
"""Two neighbours in an array, again and again."""
nibbles: Callable[[int], Shorts16] = instruction(Shorts16.layout(types.int64), _nibbles)
"""A word's sixteen groups of four bits, the lowest first."""
bits_of: Callable[[int], Shorts64] = instruction(Shorts64.layout(types.int64), _bits)
"""A word's bits, the lowest first."""
fourfold: Callable[[Shorts16], Shorts64] = instruction(Shorts64.layout(Shorts16.layout), _fourfold)
"""Each lane four times over."""
widened: Callable[[Bytes64], Shorts64] = instruction(Shorts64.layout(Bytes64.layout), _widened)
as_floats: Callable[[Shorts64], Floats64] = instruction(
    Floats64.layout(Shorts64.layout), _as_floats
)
lane_sum: Callable[[Lanes], Any] = _over_lanes(_sum)
least_lane: Callable[[Shorts16], int] = _over_lanes(_least)
pair_products: Callable[[Shorts64, Shorts64], Ints32] = _binary(Ints32.layout, _products)
"""The products lane by lane, with neighbours added up."""
dot: Callable[[Ints96, Ints96], int] = _binary(types.int64, _dot)
"""The sum of the products lane by lane, in 64 bits."""
lanes_above: Callable[[Lanes, float], int] = _binary(
    types.int64, lambda b, kind, x, y: _as_bits(b, _is_above(b, kind, x, y))
)
"""A bit for each lane that is above the number."""
lanes_unlike: Callable[[Lanes, Lanes], int] = _binary(
    types.int64, lambda b, kind, x, y: _as_bits(b, b.icmp_signed("!=", x, y))
)
