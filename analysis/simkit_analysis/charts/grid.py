"""A heat map with its figures written in."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.image import AxesImage
from numpy.typing import NDArray

from simkit_analysis.charts import style

_ROOM = 4.4  # inches that the cells have, between the row labels and a colour bar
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
) -> AxesImage:
    """Colours cover `span` and diverge from `centre`. Texts that wouldn't fit are left out."""
    known = values if span is None else span
    known = known[np.isfinite(known)]
    low, high = (known.min(), known.max()) if known.size else (0.0, 1.0)
    if centre is not None:
        reach = max(high - centre, centre - low) or 1.0
        low, high = centre - reach, centre + reach
    colours = style.SEQUENTIAL if centre is None else style.DIVERGING
    image = axes.imshow(values, cmap=colours, vmin=low, vmax=high, aspect="auto")
    cell = _ROOM / len(columns)
    size = min(8.5, 0.92 * cell / (_LETTER * _longest([text for row in texts for text in row])))
    for (row, column), value in np.ndenumerate(values) if size >= 5.5 else ():
        red, green, blue, _ = image.to_rgba(np.array(value))
        dark = np.isfinite(value) and 0.3 * red + 0.59 * green + 0.11 * blue < 0.5
        colour = "white" if dark else style.INK
        axes.text(column, row, texts[row][column], ha="center", va="center", size=size, c=colour)
    axes.set_yticks(range(len(rows)), rows)
    _name_columns(axes, columns)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    return image


def _name_columns(axes: Axes, names: Sequence[str]) -> None:
    """Upright if they fit, and thinned if too many."""
    every = 1 + int(len(names) * 0.17 / _ROOM)
    upright = _longest(names) * _LETTER * 9.5 < _ROOM / len(names)
    axes.set_xticks(range(0, len(names), every), names[::every], rotation=0 if upright else 90)


def _longest(texts: Sequence[str]) -> int:
    return max(1, *(len(line) for text in texts for line in text.split("\n")))
