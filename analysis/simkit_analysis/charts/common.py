"""What several charts share: a table split by subject, curves, heat maps and legends."""

from collections.abc import Collection, Sequence
from typing import Any, cast

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.collections import QuadMesh
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from simkit_analysis.charts import style
from simkit_analysis.stats.intervals import Estimate

LINE_HEIGHT = 0.19
"""Inches for a line of text."""
MOST_OVERLAID = 4
"""More series than this hide each other, with their intervals."""
_LETTERS_ACROSS = 66
_NAME_WIDTH = 20

_LETTER = 0.0089  # inches to a digit, for each point of font size


def by_subject(frame: pl.DataFrame) -> dict[str, pl.DataFrame]:
    parts = frame.partition_by("subject", as_dict=True, maintain_order=True)
    return {str(name): part for (name,), part in parts.items()}


def all_subjects(frame: pl.DataFrame) -> list[str]:
    """The report's subjects, with those that have no row here."""
    return list(cast(pl.Enum, frame["subject"].dtype).categories)


def series(frame: pl.DataFrame) -> list[tuple[pl.DataFrame, dict[str, Any]]]:
    """Each subject's rows, with the colour that it has in every chart, and a label if need be."""
    names, found = all_subjects(frame), []
    for name, part in by_subject(frame).items():
        look = style.line_style(names.index(name))
        if len(names) > 1:  # Matplotlib leaves out of a legend whatever starts with an underscore
            look["label"] = "\N{ZERO WIDTH SPACE}" + style.label(name, 24)
        found.append((part, look))
    return found


def legend(figure: Figure, axes: Axes) -> None:
    """A legend across the figure, which grows to make room for it."""
    handles, labels = axes.get_legend_handles_labels()
    if not labels:
        return
    longest = max(len(line) for label in labels for line in label.splitlines())
    columns = max(1, min(len(labels), _LETTERS_ACROSS // (longest + 7)))
    rows = -(-len(labels) // columns)
    columns = -(-len(labels) // rows)
    lines = rows * max(len(label.splitlines()) for label in labels)
    figure.set_figheight(figure.get_figheight() + lines * LINE_HEIGHT + 0.1)
    figure.legend(
        handles,
        labels,
        loc="outside lower center",
        ncols=columns,
        columnspacing=1.4,
        handlelength=1.8,
    )


def name_rows(axes: Axes, names: list[str]) -> None:
    """Label a row for each name, from the top down."""
    axes.set_yticks(range(len(names)), [style.label(name, _NAME_WIDTH) for name in names])
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)


def rows_height(names: Collection[str]) -> float:
    wrapped = any("\n" in style.label(name, _NAME_WIDTH) for name in names)
    return 0.7 + (0.38 if wrapped or len(names) <= MOST_OVERLAID else 0.27) * len(names)


def curves(frame: pl.DataFrame, key: str, x_label: str, y_label: str) -> Figure:
    """Each subject's share up to each value of `key`, in steps, with its interval as a band."""
    figure, (axes,) = style.figure(2.9)
    subjects = series(frame)
    # Stop where every curve has all but reached its top, not at the one longest deal.
    ends = (
        part.filter(pl.col("value") >= 0.998 * pl.col("value").max())[key][0]
        for part, _ in subjects
    )
    end = max(1.04 * max(ends) + 1, 8)
    for part, look in subjects:
        x = np.concatenate([[0], part[key], [max(end, part[key][-1])]])
        value, low, high = (
            np.concatenate([[0], part[column], part[column][-1:]])
            for column in ("value", "low", "high")
        )
        if len(subjects) > MOST_OVERLAID:
            every = np.arange(end + 1)
            reached = value[np.searchsorted(x, every, "right") - 1]
            axes.plot(every, reached, linewidth=1.1, **look)
            continue
        axes.step(x, value, where="post", **look)
        axes.fill_between(x, low, high, step="post", color=look["color"], alpha=0.15, linewidth=0)
    axes.set(xlim=(0, end), ylim=(0, 1.02), xlabel=x_label, ylabel=y_label)
    axes.xaxis.set_major_locator(MaxNLocator(8, integer=True, steps=[1, 2, 5, 10]))
    share_axis(axes)
    legend(figure, axes)
    return figure


def share_axis(axes: Axes) -> None:
    axes.yaxis.set_major_formatter(style.percent())
    axes.grid(axis="y")


def points_axis(axes: Axes, label: str) -> None:
    axes.set_xlabel(label)
    axes.xaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter(style.thousands())


def name_rows_with_notes(axes: Axes, names: Sequence[str], notes: Sequence[str]) -> None:
    """Names at the left and figures at the right, from the top down."""
    axes.set_yticks(range(len(names)), names)
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.use_sticky_edges = False
    axes.locator_params(axis="x", nbins=5)
    axes.grid(axis="x")
    axes.spines["left"].set_visible(False)
    axes.tick_params(axis="y", length=0)
    beside = axes.get_yaxis_transform()
    for place, note in enumerate(notes):
        axes.text(1.02, place, note, transform=beside, va="center", size=8, color=style.MUTED)


def margin_curve(axes: Axes, x: Sequence[float], margins: Sequence[Estimate], **look: Any) -> None:
    """Margins along a number, with their intervals as a band. `look` goes to the line."""
    value, low, high = np.array([margin.finite() for margin in margins], float).T
    axes.axhline(0, color=style.MUTED, linewidth=0.6)
    axes.fill_between(x, low, high, color=style.BLUE, alpha=0.18, linewidth=0)
    axes.plot(x, value, marker="o", markersize=3.5)[0].set(**look)
    axes.xaxis.set_major_formatter(style.thousands())
    axes.yaxis.set_major_formatter(style.thousands())
    axes.grid(axis="y")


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
