"""Processor instructions that Numba has no name for, on signed 64-bit words."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import types
from numba.core.types import boolean, int64, none
from numba.core.typing import templates
from numba.extending import lower_builtin

_WIDE = ir.IntType(128)
_WORD = ir.IntType(64)
_NEVER_ZERO = ir.IntType(1)(1)


def instruction(signature: Any, emit: Callable[..., Any]) -> Any:
    """Let compiled code call `emit`, which is given LLVM's builder and operands of these types."""
    template = templates.make_concrete_template(emit.__name__, emit, [signature])
    templates.infer_global(emit, types.Function(template))
    lower_builtin(emit, *signature.args)(lambda context, builder, _, args: emit(builder, *args))
    return emit


def _unary(emit: Callable[..., Any]) -> Callable[[int], int]:
    return instruction(int64(int64), emit)  # type: ignore[no-any-return]


def _binary(emit: Callable[..., Any]) -> Callable[[int, int], int]:
    return instruction(int64(int64, int64), emit)  # type: ignore[no-any-return]


def _high_half(builder: Any, left: Any, right: Any) -> Any:
    product = builder.mul(builder.zext(left, _WIDE), builder.zext(right, _WIDE))
    return builder.trunc(builder.lshr(product, _WIDE(64)), _WORD)


bit_count = _unary(lambda builder, word: builder.ctpop(word))
# These two are undefined for zero.
lowest_bit = _unary(lambda builder, word: builder.cttz(word, _NEVER_ZERO))
highest_bit = _unary(lambda builder, word: builder.xor(builder.ctlz(word, _NEVER_ZERO), _WORD(63)))

without_lowest = _unary(lambda builder, word: builder.and_(word, builder.sub(word, _WORD(1))))
bit_at = _binary(lambda builder, word, place: builder.and_(builder.ashr(word, place), _WORD(1)))


def _has_bit(builder: Any, word: Any, place: Any) -> Any:
    return builder.trunc(builder.ashr(word, place), ir.IntType(1))


contains: Callable[[int, int], bool] = instruction(boolean(int64, int64), _has_bit)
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


def _either(builder: Any, condition: Any, one: Any, other: Any) -> Any:
    choice = builder.select(condition, one, other)
    choice.set_metadata("unpredictable", builder.module.add_metadata([]))
    return choice


either: Callable[[bool, int, int], int] = instruction(int64(boolean, int64, int64), _either)
"""`one if condition else other` with no jump, for where the processor would often guess wrong."""


def _rarely(builder: Any) -> None:
    nothing = ir.FunctionType(ir.VoidType(), [])
    marker = builder.module.declare_intrinsic("llvm.sideeffect", fnty=nothing)
    set.add(builder.call(marker, []).attributes, "cold")  # llvmlite's own `add` refuses it


rarely: Callable[[], None] = instruction(none(), _rarely)
"""Does nothing, but tells the optimiser to keep this branch out of the usual path's way."""


def _assume(builder: Any, condition: Any) -> None:
    builder.assume(condition)


assume: Callable[[bool], None] = instruction(none(boolean), _assume)
"""Tells the optimiser what is sure to hold, so that it drops the checks for it."""


def _alone(builder: Any, word: Any) -> Any:
    return builder.asm(ir.FunctionType(_WORD, [_WORD]), "", "=r,0", [word], side_effect=False)


alone = _unary(_alone)
"""The word itself, in a register, so that the optimiser can't move it along with its neighbours."""
