"""Whether the best turn depends on a size that is only roughly known."""

from collections.abc import Mapping, Sequence

import numpy as np

from simkit.inputs.messages import listed
from simkit.judging.judge import Figures
from simkit.notation.positions.sizes import size_text
from simkit_analysis.coaching.screening import gap_between
from simkit_analysis.stats.intervals import LEVEL
from simkit_analysis.tables.numbers import plus_minus

FEWEST_WORLDS = 20


def worth_remembering(
    sizes: Mapping[str, Sequence[int]],
    texts: Sequence[str],
    figures: Sequence[Figures],
    by_points: bool,
) -> list[str]:
    """Notes on whether another turn beats the first, and best, in either half of a size's range."""
    if not sizes or len(figures) < 2:
        return []
    best, *others = (each.points if by_points else each.wins for each in figures)
    level, notes, idle = 1 - (1 - LEVEL) / (2 * len(sizes) * len(others)), [], []
    for name, by_version in sizes.items():
        size, found = np.resize(by_version, len(best.end)), []
        for half in (size <= (size.min() + size.max()) // 2, size > (size.min() + size.max()) // 2):
            for text, other in (
                zip(texts[1:], others, strict=True) if half.sum() >= FEWEST_WORLDS else ()
            ):
                gain = gap_between(other.where(half), best.where(half), level)
                found.append((gain.low, gain, text, range(size[half].min(), size[half].max() + 1)))
        if clear := [each for each in found if each[0] > 0]:
            _, gain, text, span = max(clear, key=lambda each: each[0])
            by = (
                f"{plus_minus(gain.value, gain.reach)} points"
                if by_points
                else f"{plus_minus(gain.value, gain.reach, 2, percent=True)} of the match"
            )
            notes.append(
                f"The size of {name} is worth remembering. With {size_text(span)} cards it is "
                f"better to {text}, by {by}."
            )
        else:
            idle.append(name)
    if idle:
        notes.append(
            f"Within these ranges, no other turn is shown to be better "
            f"for any size of {listed(idle)}."
        )
    return notes
