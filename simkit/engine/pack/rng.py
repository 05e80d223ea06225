"""Random streams (splitmix64), each a function of (seed, unit, index, stream) alone."""

from simkit.native.bits import is_below, plus, rarely, remainder, shift_down, times, times_high
from simkit.native.jit import inline
from simkit.native.records import Record


def as_signed(word: int) -> int:
    return word - (1 << 64) if word >> 63 else word


_GAMMA = as_signed(0x9E3779B97F4A7C15)
_MIX_1 = as_signed(0xBF58476D1CE4E5B9)
_MIX_2 = as_signed(0x94D049BB133111EB)


class Stream(Record):
    state: int


@inline
def branch(key: int, number: int) -> int:
    """The key of a numbered branch of `key`: as good as independent of every other."""
    word = plus(key, times(number + 1, _GAMMA))
    word = times(word ^ shift_down(word, 30), _MIX_1)
    word = times(word ^ shift_down(word, 27), _MIX_2)
    return word ^ shift_down(word, 31)


@inline
def next_word(stream: Stream) -> int:
    stream.state = plus(stream.state, _GAMMA)
    return branch(stream.state, -1)


@inline
def is_unfair(word: int, outcomes: int) -> bool:
    """Whether to reject a word, so that the rest scale to equally likely outcomes (Lemire)."""
    rest = times(word, outcomes)
    return is_below(rest, outcomes) == 1 and rest < remainder(-outcomes, outcomes)


@inline
def fair_word(stream: Stream, outcomes: int) -> int:
    word = next_word(stream)
    while is_unfair(word, outcomes):
        rarely()
        word = next_word(stream)
    return word


@inline
def below(stream: Stream, limit: int) -> int:
    return times_high(fair_word(stream, limit), limit)


@inline
def fraction(stream: Stream) -> float:
    return shift_down(next_word(stream), 11) * 2.0**-53
