"""Processor instructions that Numba has no name for, on signed 64-bit words."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import types
from numba.extending import intrinsic

_WIDE = ir.IntType(128)
_WORD = ir.IntType(64)
_NEVER_ZERO = ir.IntType(1)(1)


def _unary(emit: Callable[..., Any]) -> Callable[[int], int]:
    def define(typing_context: Any, word: Any) -> Any:
        return types.int64(types.int64), lambda _, builder, __, args: emit(builder, *args)

    return intrinsic(define)  # type: ignore[no-any-return]


def _binary(emit: Callable[..., Any]) -> Callable[[int, int], int]:
    def define(typing_context: Any, left: Any, right: Any) -> Any:
        signature = types.int64(types.int64, types.int64)
        return signature, lambda _, builder, __, args: emit(builder, *args)

    return intrinsic(define)  # type: ignore[no-any-return]


def _high_half(builder: Any, left: Any, right: Any) -> Any:
    product = builder.mul(builder.zext(left, _WIDE), builder.zext(right, _WIDE))
    return builder.trunc(builder.lshr(product, _WIDE(64)), _WORD)


bit_count = _unary(lambda builder, word: builder.ctpop(word))
# These two are undefined for zero.
lowest_bit = _unary(lambda builder, word: builder.cttz(word, _NEVER_ZERO))
highest_bit = _unary(lambda builder, word: builder.xor(builder.ctlz(word, _NEVER_ZERO), _WORD(63)))

without_lowest = _unary(lambda builder, word: builder.and_(word, builder.sub(word, _WORD(1))))
bit_at = _binary(lambda builder, word, place: builder.and_(builder.ashr(word, place), _WORD(1)))


def _has_bit(typing_context: Any, word: Any, place: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.trunc(builder.ashr(*args), ir.IntType(1))

    return types.boolean(types.int64, types.int64), emit


contains: Callable[[int, int], bool] = intrinsic(_has_bit)
"""Whether a set of cards or of melds, with a bit for each, has this one."""

# Unsigned arithmetic modulo 2**64. Numba's own operators assume that nothing overflows.
plus = _binary(lambda builder, left, right: builder.add(left, right))
times = _binary(lambda builder, left, right: builder.mul(left, right))
times_high = _binary(_high_half)
shift_down = _binary(lambda builder, word, places: builder.lshr(word, places))
remainder = _binary(lambda builder, left, right: builder.urem(left, right))
is_below = _binary(
    lambda builder, left, right: builder.zext(builder.icmp_unsigned("<", left, right), _WORD)
)


def _either(typing_context: Any, condition: Any, one: Any, other: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        choice = builder.select(*args)
        choice.set_metadata("unpredictable", builder.module.add_metadata([]))
        return choice

    return types.int64(types.boolean, types.int64, types.int64), emit


either: Callable[[bool, int, int], int] = intrinsic(_either)
"""`one if condition else other` with no jump, for where the processor would often guess wrong."""


def _rarely(typing_context: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        nothing = ir.FunctionType(ir.VoidType(), [])
        marker = builder.module.declare_intrinsic("llvm.sideeffect", fnty=nothing)
        set.add(builder.call(marker, []).attributes, "cold")  # llvmlite's own `add` refuses it

    return types.none(), emit


rarely: Callable[[], None] = intrinsic(_rarely)
"""Does nothing, but tells the optimiser to keep this branch out of the usual path's way."""


def _assume(typing_context: Any, condition: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.assume(args[0])

    return types.none(types.boolean), emit


assume: Callable[[bool], None] = intrinsic(_assume)
"""Tells the optimiser what is sure to hold, so that it drops the checks for it."""


def _alone(builder: Any, word: Any) -> Any:
    return builder.asm(ir.FunctionType(_WORD, [_WORD]), "", "=r,0", [word], side_effect=False)


alone = _unary(_alone)
"""The word itself, in a register, so that the optimiser can't move it along with its neighbours."""
