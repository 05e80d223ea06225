"""Records: plain structs that compiled code passes by reference, declared as classes.

`native.structs` teaches Numba to read them.
"""

import ctypes
import functools
import inspect
import typing
from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Protocol, Self, TypeVar, cast

import numba
import numpy as np
from numba.core import types
from numba.extending import typeof_impl

from simkit.native import structs

T = TypeVar("T")

# Only signed types: Numba turns a mix of signed and unsigned 64-bit integers into floats.
Int8 = Annotated[int, np.int8]
Int16 = Annotated[int, np.int16]
Int32 = Annotated[int, np.int32]
Float32 = Annotated[float, np.float32]


class Array(Protocol[T]):
    """An array with no negative indices. Within a record it is `Annotated` with its length."""

    def __getitem__(self, index: int, /) -> T: ...
    def __setitem__(self, index: int, value: T, /) -> None: ...
    def __len__(self) -> int: ...


class _RecordClass(type):
    pass


class Record(metaclass=_RecordClass):
    """A C struct whose fields are a subclass's annotations. `int` is 64 bits wide.

    In Python an instance is a window on the same memory, with plain ints for its numbers.
    """

    dtype: ClassVar[np.dtype[Any]]
    layout: ClassVar[Any]

    def __init_subclass__(cls, fields: Mapping[str, Any] = {}, rows: int = 0) -> None:
        """Lay out the fields, beginning with any `fields` that are declared elsewhere.

        Those have hints or the names of NumPy types. With `rows`, each is an array of so many.
        """
        hints: dict[str, Any] = {
            name: Annotated[int, np.dtype(hint).type] if isinstance(hint, str) else hint
            for name, hint in fields.items()
        }
        if rows:
            hints = {n: Annotated[cast(Any, Array)[hint], rows] for n, hint in hints.items()}
        hints = cls.__annotations__ = hints | inspect.get_annotations(cls)
        cls.dtype = np.dtype([(name, _dtype(hint)) for name, hint in hints.items()], align=True)
        whole = f"{cls.__module__}.{cls.__name__}"  # Numba takes two types of one name for the same
        kinds = {name: numba_type(hint, f"{whole}.{name}") for name, hint in hints.items()}
        cls.layout = structs.Struct(whole, cls.dtype, kinds)
        for name, hint in hints.items():
            setattr(cls, name, _field(name, hint))

    def __init__(self, memory: Any) -> None:
        self.memory = memory

    @functools.cached_property
    def pointer(self) -> int:
        return int(self.memory.ctypes.data)

    @classmethod
    def new(cls) -> Self:
        """A zeroed record, on cache lines of its own."""
        memory = np.zeros(cls.dtype.itemsize + 128, np.uint8)
        start = -memory.ctypes.data % 64
        return cls(memory[start : start + cls.dtype.itemsize].view(cls.dtype))

    @classmethod
    def at(cls, address: int) -> Self:
        """The record that compiled code holds at an address."""
        memory = (ctypes.c_char * cls.dtype.itemsize).from_address(address)
        return cls(np.frombuffer(memoryview(memory), cls.dtype))

    def copied(self) -> Self:
        twin = self.new()
        ctypes.memmove(twin.pointer, self.pointer, self.dtype.itemsize)
        return twin


class _Records:
    def __init__(self, kind: Any, memory: Any) -> None:
        self.kind, self.memory = kind, memory

    def __getitem__(self, index: int) -> Any:
        return self.kind(self.memory[index : index + 1])


def _field(name: str, hint: Any) -> Any:
    """A field's descriptor. `Record.memory` has one element, so that its parts are views."""
    base = typing.get_args(hint)[0] if typing.get_origin(hint) is Annotated else hint
    if typing.get_origin(base) is Array:
        (item,) = typing.get_args(base)
        wrap = functools.partial(_Records, item) if isinstance(item, _RecordClass) else np.asarray
        return _Kept(name, lambda memory: wrap(memory[0]))
    if isinstance(base, _RecordClass):
        return _Kept(name, base)

    def put(record: Record, value: Any) -> None:
        record.memory[name] = value

    return property(lambda record: record.memory[name].item(), put)


class _Kept:
    """A nested record or array, wrapped on first use."""

    def __init__(self, name: str, wrap: Any) -> None:
        self.name, self.wrap = name, wrap

    def __get__(self, record: Record, owner: type) -> Any:
        return vars(record).setdefault(self.name, self.wrap(record.memory[self.name]))


def _dtype(hint: Any) -> Any:
    if typing.get_origin(hint) is Annotated:
        base, detail = typing.get_args(hint)[:2]
        if typing.get_origin(base) is Array:
            return np.dtype((_dtype(typing.get_args(base)[0]), (detail,)))
        return np.dtype(detail) if isinstance(detail, type) else _dtype(base)
    if hint in (int, bool, float):
        return np.dtype(np.int64 if hint is int else hint)
    return hint.dtype


def numba_type(hint: Any, label: str = "") -> Any:
    """Numba's type for a hint. `label` tells the optimiser that an array overlaps no other."""
    base = typing.get_args(hint)[0] if typing.get_origin(hint) is Annotated else hint
    if hint is type(None):
        return types.none
    if typing.get_origin(base) is Array:
        (item,) = typing.get_args(base)
        return structs.Span(numba_type(item), _dtype(item).itemsize, label)
    if typing.get_origin(hint) is tuple:
        return types.Tuple([numba_type(item) for item in typing.get_args(hint)])
    return getattr(hint, "layout", None) or numba.from_dtype(_dtype(hint))


@typeof_impl.register(_RecordClass)
def _typeof_record_class(kind: type[Record], context: Any) -> Any:
    return types.TypeRef(kind.layout)


if typing.TYPE_CHECKING:

    def scratch(kind: type[T]) -> T: ...
    def record_at(kind: type[T], address: int) -> T: ...
    def copy(target: T, source: T) -> None: ...
    def copy_until(target: T, source: T, field: str) -> None: ...
    def clear(record: object) -> None: ...
    def in_fours(array: Array[int]) -> Array[int]: ...
    def stretch(array: Array[T], start: int, length: int) -> Array[T]: ...
    def prefetch(record: object) -> None: ...

else:
    from simkit.native.structs import (  # noqa: F401
        clear,
        copy,
        copy_until,
        in_fours,
        prefetch,
        record_at,
        scratch,
        stretch,
    )
