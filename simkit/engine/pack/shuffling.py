"""Fisher and Yates's shuffle, from the top down, with four choices cut from each random word."""

from simkit.engine.pack.cardsets import MAX_CARDS, Stack
from simkit.engine.pack.rng import Stream, fair_word, is_unfair, next_word
from simkit.native.bits import is_below, rarely, times, times_high
from simkit.native.jit import inline, routine


@inline
def _settle(stack: Stack, size: int, word: int) -> int:
    """Swap any of the lowest `size` cards to the top of them. Returns what is left of the word."""
    one, other = size - 1, times_high(word, size)
    stack.cards[one], stack.cards[other] = stack.cards[other], stack.cards[one]
    return times(word, size)


@routine
def shuffle_some(stack: Stack, stream: Stream, size: int, cards: int) -> int:
    """Settle the top `cards` or more among the lowest `size`. Returns how many are left to do.

    Doing the rest later gives the same order as doing all at once.
    """
    until = max(size - cards, 4)
    while size > until:
        word = next_word(stream)
        rest = times(times(times(times(word, size), size - 1), size - 2), size - 3)
        if is_below(rest, MAX_CARDS**4):
            rarely()
            if is_unfair(word, size * (size - 1) * (size - 2) * (size - 3)):
                continue
        word = _settle(stack, size - 1, _settle(stack, size, word))
        _settle(stack, size - 3, _settle(stack, size - 2, word))
        size -= 4
    if size > 4:
        return size
    while size > 1:
        _settle(stack, size, fair_word(stream, size))
        size -= 1
    return 0


@inline
def shuffle(stack: Stack, stream: Stream) -> None:
    shuffle_some(stack, stream, stack.size, stack.size)
