"""Compiled code and records that are known only by their addresses."""

import ctypes
from collections.abc import Callable, Sequence
from typing import Any

from numba.core import cgutils, types
from numba.extending import intrinsic

from simkit.native.jit import emit_call
from simkit.native.records import numba_type
from simkit.native.structs import get_item


def caller_of(result: Any, *arguments: Any) -> Any:
    """An intrinsic that calls the address in its first argument, as a function of these types."""
    return _caller(numba_type(result)(*map(numba_type, arguments)))


def caller_like(routine: Any) -> Any:
    """A caller by address, for a function of the same types as a routine."""
    return _caller(routine.signature)


def _caller(callee: Any) -> Any:
    def define(typing_context: Any, address: Any, values: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            kind = context.call_conv.get_function_type(callee.return_type, callee.args)
            function = builder.inttoptr(args[0], kind.as_pointer())
            return emit_call(
                context, builder, function, callee, cgutils.unpack_tuple(builder, args[1])
            )

        return callee.return_type(types.int64, types.Tuple(callee.args)), emit

    return intrinsic(define)


def reader_of(record: Any, kinds: Sequence[type]) -> Any:
    """An intrinsic that reads an address and an array of floats as a tuple of arguments.

    They are the `record` at the address, unless that is None, and a number of each kind.
    """
    numbers = [numba_type(kind) for kind in kinds]
    result = types.Tuple([record.layout, *numbers] if record else numbers)

    def define(typing_context: Any, address: Any, array: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            values = [builder.inttoptr(args[0], cgutils.voidptr_t)] if record else []
            for place, kind in enumerate(numbers):
                item = [args[1], cgutils.intp_t(place)]
                values.append(get_item(context, builder, kind(array, types.int64), item))
            return context.make_tuple(builder, result, values)

        return result(types.int64, array), emit

    return intrinsic(define)


class Callback:
    """A Python function of two addresses, behind the same kind of address as compiled code."""

    _KIND = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.POINTER(ctypes.c_int64), *[ctypes.c_void_p] * 3)

    def __init__(self, function: Callable[[int, int], int]) -> None:
        """Wrap a function. It must not raise, as nothing may unwind through compiled frames."""

        def call(result: Any, exception: int, first: int, second: int) -> int:
            result[0] = function(first, second)
            return 0

        self._callback = self._KIND(call)
        self.address = ctypes.cast(self._callback, ctypes.c_void_p).value
