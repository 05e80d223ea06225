"""A heat map with its figures written in."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import QuadMesh
from numpy.typing import NDArray

from simkit_analysis.charts import style

_LETTER = 0.0089  # inches to a digit, for each point of font size


def heat_map(
    axes: Axes,
    values: NDArray[np.float64],
    texts: Sequence[Sequence[str]],
    rows: Sequence[str],
    columns: Sequence[str],
    *,
    centre: float | None = None,
    span: NDArray[np.float64] | None = None,
) -> QuadMesh:
    """Colours cover `span` and diverge from `centre`. Texts that wouldn't fit are left out."""
    known = values if span is None else span
    known = known[np.isfinite(known)]
    low, high = (known.min(), known.max()) if known.size else (0.0, 1.0)
    if centre is not None:
        reach = max(high - centre, centre - low) or 1.0
        low, high = centre - reach, centre + reach
    colours = style.SEQUENTIAL if centre is None else style.DIVERGING
    edges = (np.arange(size + 1) - 0.5 for size in values.shape[::-1])
    image = axes.pcolormesh(*edges, values, cmap=colours, vmin=low, vmax=high)
    axes.invert_yaxis()
    room = style.WIDTH - 0.45 - 9 * _LETTER * _longest(rows)  # in inches, beside the rows' names
    cell, shades = room / len(columns), image.to_rgba(values)
    size = min(8.5, 0.96 * cell / (_LETTER * _longest([text for row in texts for text in row])))
    for (row, column), value in np.ndenumerate(values) if size >= 5 else ():
        red, green, blue, _ = shades[row, column]
        dark = np.isfinite(value) and 0.3 * red + 0.59 * green + 0.11 * blue < 0.5
        colour = "white" if dark else style.INK
        text = axes.text(column, row, texts[row][column], ha="center", va="center", c=colour)
        text.set(size=size, in_layout=False)
    axes.set_yticks(range(len(rows)), rows)
    _name_columns(axes, columns, room)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    return image


def _name_columns(axes: Axes, names: Sequence[str], room: float) -> None:
    """Upright if they fit, and thinned if too many."""
    every = 1 + int(len(names) * 0.17 / room)
    upright = _longest(names) * _LETTER * 9.5 < room / len(names)
    axes.set_xticks(range(0, len(names), every), names[::every], rotation=0 if upright else 90)


def _longest(texts: Sequence[str]) -> int:
    return max(1, *(len(line) for text in texts for line in text.split("\n")))
