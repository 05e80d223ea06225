"""Loops over the set bits of a word, such as the cards of a mask or the melds of a set."""

from typing import Any

from numba.core import cgutils, imputils, types
from numba.extending import lower_builtin, models, register_model, type_callable


def members(word: int) -> list[int]:
    """The places of a word's set bits, in rising order. Compiled code can loop over them too."""
    return [place for place in range(word.bit_length()) if word >> place & 1]


class BitSet(types.IterableType):
    """A word that a loop takes as the places of its set bits, shifted down by `shift`."""

    def __init__(self, name: str, shift: int) -> None:
        self.shift = shift
        super().__init__(name)

    @property
    def iterator_type(self) -> Any:
        return _BitIterator(self.shift)


class _BitIterator(types.SimpleIteratorType):
    def __init__(self, shift: int) -> None:
        self.shift = shift
        super().__init__(f"bit iterator {shift}", types.int64)


register_model(BitSet)(lambda manager, kind: models.PrimitiveModel(manager, kind, cgutils.intp_t))
register_model(_BitIterator)(models.OpaqueModel)
type_callable(members)(lambda context: lambda word: BitSet("members", 0)(types.int64))
lower_builtin(members, types.int64)(lambda context, builder, signature, args: args[0])


@lower_builtin("getiter", BitSet)
def _iterate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return builder.bitcast(cgutils.alloca_once_value(builder, args[0]), cgutils.voidptr_t)


@lower_builtin("iternext", _BitIterator)
@imputils.iternext_impl(imputils.RefType.UNTRACKED)
def _next(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
    place = builder.bitcast(args[0], cgutils.intp_t.as_pointer())
    word = builder.load(place)
    result.set_valid(builder.icmp_signed("!=", word, word.type(0)))
    with builder.if_then(result.is_valid()):
        lowest = builder.cttz(word, cgutils.true_bit)
        result.yield_(builder.lshr(lowest, word.type(signature.args[0].shift)))
        builder.store(builder.and_(word, builder.sub(word, word.type(1))), place)
