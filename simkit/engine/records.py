"""Records: plain structs that compiled code passes by reference, declared as classes."""

import typing
from typing import Annotated, Any, ClassVar, Generic, Self, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, typeof_impl

T = TypeVar("T")

# Only signed types: Numba turns a mix of signed and unsigned 64-bit integers into floats.
Int8 = Annotated[int, np.int8]
Int16 = Annotated[int, np.int16]
Int32 = Annotated[int, np.int32]


class Array(Generic[T]):
    """A one-dimensional array. Within a record it is `Annotated` with its length."""

    if typing.TYPE_CHECKING:

        def __getitem__(self, index: int) -> T: ...
        def __setitem__(self, index: int, value: T) -> None: ...
        def __len__(self) -> int: ...


class _RecordClass(type):
    pass


class Record(metaclass=_RecordClass):
    """A subclass's annotations are its fields. `int` is 64 bits wide."""

    dtype: ClassVar[np.dtype[Any]]
    layout: ClassVar[Any]

    def __init_subclass__(cls) -> None:
        fields = [(name, _dtype(hint)) for name, hint in cls.__annotations__.items()]
        cls.dtype = np.dtype(fields, align=True)
        cls.layout = numba.from_dtype(cls.dtype)

    @classmethod
    def new(cls) -> Self:
        """A zeroed record for use from Python, on cache lines of its own."""
        memory = np.zeros(cls.dtype.itemsize + 128, np.uint8)
        start = -memory.ctypes.data % 64
        return cast(Self, memory[start : start + cls.dtype.itemsize].view((np.record, cls.dtype))[0])


def _dtype(hint: Any) -> Any:
    if typing.get_origin(hint) is Annotated:
        base, detail = typing.get_args(hint)
        if typing.get_origin(base) is Array:
            return np.dtype((_dtype(typing.get_args(base)[0]), (detail,)))
        return np.dtype(detail)
    return {int: np.dtype(np.int64), bool: np.dtype(bool), float: np.dtype(float)}.get(
        hint
    ) or hint.dtype


def numba_type(hint: Any) -> Any:
    if hint is type(None):
        return types.none
    if typing.get_origin(hint) is Array:
        return types.Array(numba_type(typing.get_args(hint)[0]), 1, "C")
    if typing.get_origin(hint) is tuple:
        return types.Tuple([numba_type(item) for item in typing.get_args(hint)])
    return getattr(hint, "layout", None) or numba.from_dtype(_dtype(hint))


def address_of(record: Record) -> int:
    return int(np.frombuffer(cast(Any, record), np.uint8).ctypes.data)


@typeof_impl.register(_RecordClass)
def _typeof_record_class(kind: type[Record], context: Any) -> Any:
    return types.TypeRef(kind.layout)


if typing.TYPE_CHECKING:

    def scratch(kind: type[T]) -> T: ...
    def record_at(kind: type[T], address: int) -> T: ...
    def copy(target: T, source: T) -> None: ...
    def clear(record: object) -> None: ...

else:

    @intrinsic
    def scratch(typing_context, kind):
        """A record on the caller's stack, with undefined contents: no allocation, no leak."""
        layout = kind.instance_type

        def emit(context, builder, signature, args):
            words = ir.ArrayType(ir.IntType(64), (layout.size + 7) // 8)
            with builder.goto_entry_block():
                memory = builder.alloca(words)
            return builder.bitcast(memory, context.get_value_type(layout))

        return layout(kind), emit

    @intrinsic
    def record_at(typing_context, kind, address):
        def emit(context, builder, signature, args):
            return builder.inttoptr(args[1], context.get_value_type(kind.instance_type))

        return kind.instance_type(kind, types.int64), emit

    def _memory(context, builder, kind, value):
        if isinstance(kind, types.NestedArray):
            return context.make_array(kind)(context, builder, value).data
        return value

    @intrinsic
    def copy(typing_context, target, source):
        """Copy a record, or an array within one."""

        def emit(context, builder, signature, args):
            to, origin = (_memory(context, builder, target, value) for value in args)
            cgutils.raw_memcpy(builder, to, origin, cgutils.intp_t(target.size), 1)

        return types.none(target, target), emit

    @intrinsic
    def clear(typing_context, record):
        def emit(context, builder, signature, args):
            memory = _memory(context, builder, record, args[0])
            cgutils.memset(builder, memory, cgutils.intp_t(record.size), 0)

        return types.none(record), emit
