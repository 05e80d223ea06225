"""How compiled code sees a view: as a handle with methods, and no fields to read or write.

So a policy can neither reach hidden cards nor change the table except by checked plays.
"""

import inspect
import operator
import typing
from collections.abc import Callable, Iterator
from typing import Any, ClassVar, Generic, TypeVar, cast

from numba.core import cgutils, errors, types
from numba.core.typing import templates
from numba.extending import (
    box,
    intrinsic,
    lower_builtin,
    lower_getattr_generic,
    models,
    overload,
    register_model,
    typeof_impl,
)

from simkit.engine.state import Options, Position
from simkit.native.bit_sets import BitSet, members
from simkit.native.bits import bit_count
from simkit.native.jit import Compiled
from simkit.native.structs import Pointer, get_field

T = TypeVar("T")

_CLASSES: dict[str, type] = {}


class _HandleType(Pointer):
    pass


class Handle:
    """The base of a view's classes. In plain Python an instance holds a position's address."""

    layout: ClassVar[Any]

    def __init__(self, address: int) -> None:
        self.pointer = address

    def __init_subclass__(cls, name: str = "") -> None:
        if name:
            cls.layout = _HandleType(name)
        _CLASSES[cls.layout.name] = cls  # the last class of a name has all its members


register_model(_HandleType)(models.OpaqueModel)


@typeof_impl.register(Handle)
def _typeof_handle(handle: Handle, context: Any) -> Any:
    """Type a view, so that plain Python can pass it to a user's own Numba function."""
    return handle.layout


def _member(kind: Any, name: str) -> Any:
    return inspect.getattr_static(_CLASSES[kind.name], name, None)


@templates.infer_getattr
class _Members(templates.AttributeTemplate):
    key = _HandleType

    def generic_resolve(self, kind: Any, name: str) -> Any:
        member = _member(kind, name)
        if isinstance(member, Field):
            return Options.layout.kinds[name]
        if isinstance(member, Subview):
            return cast(Any, member.handle).layout
        if isinstance(member, property) and isinstance(member.fget, Compiled):
            return member.fget.signature.return_type
        return _method_type(kind, member) if isinstance(member, Compiled) else None


def _method_type(kind: Any, method: Compiled) -> Any:
    class Method(templates.AbstractTemplate):
        key = method

        def generic(self, args: Any, keywords: Any) -> Any:
            signature = method.signature.as_method()
            try:
                signature.pysig.bind(*args, **keywords)
            except TypeError as error:
                raise errors.TypingError(f"view.{method.function.__name__}: {error}") from None
            return signature

    return types.BoundFunction(Method, kind)


@lower_getattr_generic(_HandleType)
def _lower_member(context: Any, builder: Any, kind: Any, value: Any, name: str) -> Any:
    member = _member(kind, name)
    if isinstance(member, Field):
        rules = get_field(context, builder, Position.layout, value, "rules")
        return get_field(context, builder, Options.layout, rules, name)
    if isinstance(member, Subview):
        return value
    return member.fget.lower(context, builder, member.fget.signature, [value])


class Field(Generic[T]):
    """An option of the rules in force, as an attribute."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __get__(self, handle: Handle, owner: type) -> T:
        return cast(T, getattr(Position.at(handle.pointer).rules, self.name) if handle else self)


class Subview(Generic[T]):
    """An attribute that is the same position through another handle."""

    def __init__(self, handle: Callable[[int], T]) -> None:
        self.handle = handle

    def __get__(self, handle: Handle, owner: type) -> T:
        return self.handle(handle.pointer) if handle else cast(T, self)


def _listed(word: int, shift: int) -> tuple[int, ...]:
    return tuple(place >> shift for place in members(word))


@box(BitSet)
def _box_numbers(kind: Any, word: Any, c: Any) -> Any:
    function = c.pyapi.unserialize(c.pyapi.serialize_object(_listed))
    arguments = [c.pyapi.long_from_longlong(value) for value in (word, word.type(kind.shift))]
    numbers = c.pyapi.call_function_objargs(function, arguments)
    for value in (function, *arguments):
        c.pyapi.decref(value)
    return numbers


@overload(len, strict=False)
def _length(numbers: Any) -> Any:
    if isinstance(numbers, BitSet):
        return lambda numbers: bit_count(_word_of(numbers))
    return None


@overload(operator.truth, strict=False)
def _any(numbers: Any) -> Any:
    return (lambda numbers: _word_of(numbers) != 0) if isinstance(numbers, BitSet) else None


@lower_builtin(bool, BitSet)
def _lower_any(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return cgutils.is_not_null(builder, args[0])


@overload(operator.contains, strict=False)
def _contains(numbers: Any, number: Any) -> Any:
    if not isinstance(numbers, BitSet):
        return None
    shift = numbers.shift
    return lambda numbers, number: (
        0 <= number << shift < 63 and _word_of(numbers) >> (number << shift) & 1 == 1
    )


class Numbers:
    """Cards or meld numbers, in rising order: good for `for`, `in` and `len`."""

    layout: ClassVar[Any] = BitSet("numbers", 0)

    if typing.TYPE_CHECKING:

        def __iter__(self) -> Iterator[int]: ...
        def __len__(self) -> int: ...
        def __contains__(self, number: int) -> bool: ...


class Ranks(Numbers):
    layout = BitSet("ranks", 2)


def _recast(result: Any) -> Any:
    """An intrinsic that gives the same bits another type."""

    def define(typing_context: Any, value: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return args[0]

        return result(types.unliteral(value)), emit

    return intrinsic(define)


class Sight(Handle, name="View"):
    """The base of `View`'s parts."""


position_of: Callable[[Sight], Position] = _recast(Position.layout)
view_of: Callable[[Position], Any] = _recast(Sight.layout)
numbers_of: Callable[[int], Numbers] = _recast(Numbers.layout)
ranks_of: Callable[[int], Ranks] = _recast(Ranks.layout)
_word_of = _recast(types.int64)
