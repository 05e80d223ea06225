"""Records and their arrays in compiled code: a pointer, and loads and stores at offsets.

Numba's own records wrap every array access in checks for negative indices, and can't tell the
optimiser that two fields never overlap.
"""

import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typeconv import Conversion
from numba.core.typing import templates
from numba.extending import (
    NativeValue,
    intrinsic,
    lower_builtin,
    lower_cast,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_model,
    type_callable,
    unbox,
)

CACHE_LINE = 64
ALIGNED_FROM = 512  # bytes. Larger records are read and copied in whole vectors


class Pointer(types.Type):
    """The type of an address. Python passes one as any object with a `pointer` attribute."""


class Struct(Pointer):
    def __init__(self, name: str, dtype: np.dtype[Any], kinds: dict[str, Any]) -> None:
        self.kinds, self.size = kinds, dtype.itemsize
        self.offsets = {field: place[1] for field, place in (dtype.fields or {}).items()}
        self.shapes = {field: dtype[field].shape for field in kinds}
        super().__init__(name)

    def label(self, field: str) -> str:
        return f"{self.name}.{field}"


class Span(types.Type):
    def __init__(self, item: Any, stride: int, label: str) -> None:
        self.item, self.stride, self.label = item, stride, label
        super().__init__(f"{label}[{item}]")

    def can_convert_to(self, typing_context: Any, other: Any) -> Any:
        """Let a field's array be passed to a function that takes any array of its items."""
        fits = isinstance(other, Span) and other.item == self.item and not other.label
        return Conversion.safe if fits else None


register_model(Pointer)(models.OpaqueModel)
register_model(Struct)(models.OpaqueModel)


@register_model(Span)
class _SpanModel(models.StructModel):
    def __init__(self, manager: Any, kind: Span) -> None:
        super().__init__(manager, kind, [("start", types.voidptr), ("length", types.int64)])


@lower_cast(Span, Span)
def _unlabel(context: Any, builder: Any, given: Any, wanted: Any, value: Any) -> Any:
    return value


def _span(builder: Any, start: Any, length: Any) -> Any:
    return cgutils.make_anonymous_struct(builder, [start, length])


@unbox(Pointer)
@unbox(Struct)
def _unbox_pointer(kind: Any, value: Any, c: Any) -> Any:
    number = c.pyapi.object_getattr_string(value, "pointer")
    address = c.pyapi.long_as_voidptr(number)
    c.pyapi.decref(number)
    return NativeValue(address, is_error=c.pyapi.c_api_error())


@unbox(Span)
def _unbox_span(kind: Span, value: Any, c: Any) -> Any:
    """Make a span from a pair of an address and a length."""
    start, length = (c.pyapi.tuple_getitem(value, place) for place in (0, 1))
    span = _span(c.builder, c.pyapi.long_as_voidptr(start), c.pyapi.long_as_longlong(length))
    return NativeValue(span, is_error=c.pyapi.c_api_error())


def _tagged(builder: Any, access: Any, label: str) -> Any:
    """Label a load or a store, to tell LLVM that those of other labels touch other memory."""
    if label:
        add = builder.module.add_metadata
        kind = add([label, add(["simkit"]), cgutils.intp_t(0)])
        access.set_metadata("tbaa", add([kind, kind, cgutils.intp_t(0)]))
    return access


def _load(context: Any, builder: Any, kind: Any, address: Any, label: str) -> Any:
    if isinstance(kind, Struct):
        return address
    model = context.data_model_manager[kind]
    pointer = builder.bitcast(address, model.get_data_type().as_pointer())
    return model.from_data(builder, _tagged(builder, builder.load(pointer), label))


def _store(context: Any, builder: Any, kind: Any, address: Any, label: str, value: Any) -> None:
    data = context.data_model_manager[kind].as_data(builder, value)
    _tagged(builder, builder.store(data, builder.bitcast(address, data.type.as_pointer())), label)


def _field(builder: Any, struct: Struct, value: Any, name: str) -> Any:
    return builder.gep(value, [cgutils.intp_t(struct.offsets[name])], inbounds=True)


def _widened(kind: Any) -> Any:
    return types.int64 if isinstance(kind, types.Integer) else kind


@templates.infer_getattr
class _Fields(templates.AttributeTemplate):
    key = Struct

    def generic_resolve(self, struct: Struct, name: str) -> Any:
        return _widened(struct.kinds.get(name))


@lower_getattr_generic(Struct)
def get_field(context: Any, builder: Any, struct: Struct, value: Any, name: str) -> Any:
    kind, address = struct.kinds[name], _field(builder, struct, value, name)
    if isinstance(kind, Span):
        return _span(builder, address, cgutils.intp_t(struct.shapes[name][0]))
    loaded = _load(context, builder, kind, address, struct.label(name))
    return context.cast(builder, loaded, kind, _widened(kind))


@lower_setattr_generic(Struct)
def _set_field(context: Any, builder: Any, signature: Any, args: Any, name: str) -> None:
    struct, given = signature.args
    value = context.cast(builder, args[1], given, struct.kinds[name])
    address = _field(builder, struct, args[0], name)
    _store(context, builder, struct.kinds[name], address, struct.label(name), value)


def item_address(context: Any, builder: Any, span: Span, value: Any, index: Any) -> Any:
    if context.enable_boundscheck:
        outside = builder.icmp_unsigned(">=", index, builder.extract_value(value, 1))
        with cgutils.if_unlikely(builder, outside):
            context.call_conv.return_user_exc(builder, IndexError, (f"outside {span}",))
    offset = builder.mul(index, index.type(span.stride), flags=["nsw"])
    return builder.gep(builder.extract_value(value, 0), [offset], inbounds=True)


@type_callable(operator.getitem)
def _type_get_item(context: Any) -> Any:
    def typer(span: Any, index: Any) -> Any:
        return _widened(span.item)(span, types.int64) if isinstance(span, Span) else None

    return typer


@type_callable(operator.setitem)
def _type_set_item(context: Any) -> Any:
    def typer(span: Any, index: Any, value: Any) -> Any:
        return types.none(span, types.int64, span.item) if isinstance(span, Span) else None

    return typer


@type_callable(len)
def _type_length(context: Any) -> Any:
    return lambda span: types.int64 if isinstance(span, Span) else None


@lower_builtin(operator.getitem, Span, types.int64)
def get_item(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    span = signature.args[0]
    loaded = _load(
        context, builder, span.item, item_address(context, builder, span, *args), span.label
    )
    return context.cast(builder, loaded, span.item, signature.return_type)


@lower_builtin(operator.setitem, Span, types.int64, types.Any)
def _set_item(context: Any, builder: Any, signature: Any, args: Any) -> None:
    span = signature.args[0]
    _store(
        context,
        builder,
        span.item,
        item_address(context, builder, span, *args[:2]),
        span.label,
        args[2],
    )


@lower_builtin(len, Span)
def _length(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.extract_value(args[0], 1)


def _extent(builder: Any, kind: Any, value: Any) -> tuple[Any, Any]:
    if isinstance(kind, Struct):
        return value, cgutils.intp_t(kind.size)
    size = builder.mul(builder.extract_value(value, 1), cgutils.intp_t(kind.stride))
    return builder.extract_value(value, 0), size


@intrinsic
def scratch(typing_context: Any, kind: Any) -> Any:
    """A record on the caller's stack, with undefined contents: no allocation, and no leak."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        with builder.goto_entry_block():
            memory = builder.alloca(ir.ArrayType(cgutils.intp_t, -(-kind.instance_type.size // 8)))
        if kind.instance_type.size >= ALIGNED_FROM:
            memory.align = CACHE_LINE
        return builder.bitcast(memory, cgutils.voidptr_t)

    return kind.instance_type(kind), emit


@intrinsic
def record_at(typing_context: Any, kind: Any, address: Any) -> Any:
    """The record at an address, which whoever stored the address must keep alive."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.inttoptr(args[1], cgutils.voidptr_t)

    return kind.instance_type(kind, types.int64), emit


@intrinsic
def address_of_record(typing_context: Any, record: Any) -> Any:
    """A record's address, as `record_at` takes it."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.ptrtoint(args[0], context.get_value_type(types.int64))

    return types.int64(record), emit


@intrinsic
def copy(typing_context: Any, target: Any, source: Any) -> Any:
    """Copy a record, or an array within one."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        to, size = _extent(builder, target, args[0])
        cgutils.raw_memcpy(builder, to, _extent(builder, source, args[1])[0], size, 1)

    return types.none(target, source if isinstance(source, Span) else target), emit


@intrinsic(prefer_literal=True)
def copy_until(typing_context: Any, target: Any, source: Any, field: Any) -> Any:
    """Copy the fields of a record that come before the one named."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        size = cgutils.intp_t(target.offsets[field.literal_value])
        cgutils.raw_memcpy(builder, args[0], args[1], size, 1)

    return types.none(target, target, field), emit


@intrinsic
def in_fours(typing_context: Any, array: Any) -> Any:
    """An array of bytes as one of 32-bit words, the first byte of each being its lowest."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        length = builder.lshr(builder.extract_value(args[0], 1), cgutils.intp_t(2))
        return _span(builder, builder.extract_value(args[0], 0), length)

    return Span(types.int32, 4, array.label)(array), emit


@intrinsic
def clear(typing_context: Any, record: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        cgutils.memset(builder, *_extent(builder, record, args[0]), 0)

    return types.none(record), emit


@intrinsic
def stretch(typing_context: Any, array: Any, start: Any, length: Any) -> Any:
    """A part of an array, as an array."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _span(builder, item_address(context, builder, array, *args[:2]), args[2])

    return array(array, types.int64, types.int64), emit


@intrinsic
def prefetch(typing_context: Any, record: Any) -> Any:
    """Ask the processor to fetch a record or an array into its cache, without waiting for it."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        flag = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, flag, flag, flag])
        fetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        start, size = _extent(builder, record, args[0])

        def ask(offset: Any) -> None:
            builder.call(fetch, [builder.gep(start, [offset]), *map(flag, (0, 3, 1))])

        if isinstance(record, Struct):
            for offset in (*range(0, record.size - 1, CACHE_LINE), record.size - 1):
                ask(size.type(offset))
        else:
            with cgutils.for_range_slice(builder, size.type(0), size, size.type(CACHE_LINE)) as at:
                ask(at[0])

    return types.none(record), emit


def reader_as(struct: Struct, field: str, label: str) -> Any:
    """An intrinsic that reads a field which never changes, under a label for `specializing`."""

    def define(typing_context: Any, record: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            address = _field(builder, struct, args[0], field)
            return _load(context, builder, struct.kinds[field], address, label)

        return struct.kinds[field](struct), emit

    return intrinsic(define)
