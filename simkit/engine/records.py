"""Records: plain structs that compiled code passes by reference, declared as classes."""

import ctypes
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
    """A subclass's annotations are its fields. `int` is 64 bits wide.

    In Python an instance is a window on the same memory, with plain ints for its numbers.
    """

    dtype: ClassVar[np.dtype[Any]]
    layout: ClassVar[Any]
    memory: Any

    def __init_subclass__(cls) -> None:
        hints = cls.__annotations__
        cls.dtype = np.dtype([(name, _dtype(hint)) for name, hint in hints.items()], align=True)
        cls.layout = numba.from_dtype(cls.dtype)
        for name, hint in hints.items():
            setattr(cls, name, _field(name, hint))

    def __init__(self, memory: Any) -> None:
        self.memory = memory

    @classmethod
    def new(cls) -> Self:
        """A zeroed record, on cache lines of its own."""
        memory = np.zeros(cls.dtype.itemsize + 128, np.uint8)
        start = -memory.ctypes.data % 64
        return cls(memory[start : start + cls.dtype.itemsize].view(cls.dtype)[0])

    @classmethod
    def at(cls, address: int) -> Self:
        """The record that compiled code holds at an address."""
        memory = (ctypes.c_char * cls.dtype.itemsize).from_address(address)
        return cls(np.frombuffer(memory, cls.dtype)[0])

    def copied(self) -> Self:
        twin = self.new()
        ctypes.memmove(address_of(twin), address_of(self), self.dtype.itemsize)
        return twin


class _Records:
    def __init__(self, kind: type[Record], memory: Any) -> None:
        self.kind, self.memory = kind, memory

    def __getitem__(self, index: int) -> Record:
        return self.kind(self.memory[index])


def _field(name: str, hint: Any) -> property:
    base = typing.get_args(hint)[0] if typing.get_origin(hint) is Annotated else hint
    item = typing.get_args(base)[0] if typing.get_origin(base) is Array else None

    def get(record: Record) -> Any:
        value = record.memory[name]
        if isinstance(item, _RecordClass):
            return _Records(cast(type[Record], item), value)
        return value if item else base(value)

    def put(record: Record, value: Any) -> None:
        record.memory[name] = value

    return property(get, put)


def _dtype(hint: Any) -> Any:
    if typing.get_origin(hint) is Annotated:
        base, detail = typing.get_args(hint)
        if typing.get_origin(base) is Array:
            return np.dtype((_dtype(typing.get_args(base)[0]), (detail,)))
        return np.dtype(detail) if isinstance(detail, type) else _dtype(base)
    return np.dtype(np.int64 if hint is int else hint) if hint in (int, bool, float) else hint.dtype


def numba_type(hint: Any) -> Any:
    if hint is type(None):
        return types.none
    if typing.get_origin(hint) is Array:
        return types.Array(numba_type(typing.get_args(hint)[0]), 1, "C")
    if typing.get_origin(hint) is tuple:
        return types.Tuple([numba_type(item) for item in typing.get_args(hint)])
    return getattr(hint, "layout", None) or numba.from_dtype(_dtype(hint))


def address_of(record: Record) -> int:
    return int(np.frombuffer(record.memory, np.uint8).ctypes.data)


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

    def _bytes(kind):
        return cgutils.intp_t(kind.size * getattr(kind, "nitems", 1))

    def _memory(context, builder, kind, value):
        if isinstance(kind, types.NestedArray):
            return context.make_array(kind)(context, builder, value).data
        return value

    @intrinsic
    def copy(typing_context, target, source):
        """Copy a record, or an array within one."""

        def emit(context, builder, signature, args):
            to, origin = (_memory(context, builder, target, value) for value in args)
            cgutils.raw_memcpy(builder, to, origin, _bytes(target), 1)

        return types.none(target, target), emit

    @intrinsic
    def clear(typing_context, record):
        def emit(context, builder, signature, args):
            memory = _memory(context, builder, record, args[0])
            cgutils.memset(builder, memory, _bytes(record), 0)

        return types.none(record), emit
