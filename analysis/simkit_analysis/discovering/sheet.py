"""A whole strategy card as one picture, to print or post."""

import textwrap

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from simkit_analysis.charts import style
from simkit_analysis.discovering.drawings import draw_curve, draw_example
from simkit_analysis.discovering.example import signed
from simkit_analysis.discovering.result import Discovery
from simkit_analysis.document.images import image
from simkit_analysis.tables.numbers import show

MARGIN = 0.3  # inches, as are all lengths here


class _Sheet:
    """A figure that is filled from the top down, and then cut to what it holds."""

    def __init__(self) -> None:
        self.figure, (axes,) = style.figure()
        self.figure.set_layout_engine(None)
        axes.remove()
        self.top = -MARGIN
        self._axes: list[tuple[Axes, float, float, float]] = []

    def put(self, left: float, text: str, size: float = 9.5, **looks: str) -> None:
        inches = self.figure.dpi_scale_trans
        self.figure.text(left, self.top, text, size=size, va="top", transform=inches, **looks)  # type: ignore[arg-type]

    def paragraph(
        self,
        text: str,
        size: float = 9.5,
        left: float = MARGIN,
        right: float = MARGIN,
        **looks: str,
    ) -> None:
        letters = (style.WIDTH - left - right) * (118 if looks.get("weight") else 140) / size
        lines = textwrap.wrap(text, int(letters))
        self.put(left, "\n".join(lines), size, **looks)
        self.top -= len(lines) * size / 58 + 0.07

    def heading(self, text: str) -> None:
        self.top -= 0.12
        self.paragraph(text, 11, weight="bold")

    def axes(self, height: float, left: float, below: float) -> Axes:
        self.top -= height
        self._axes.append((self.figure.add_axes((0, 0, 1, 1)), left, self.top, height))
        self.top -= below
        return self._axes[-1][0]

    def finished(self) -> Figure:
        whole = MARGIN / 2 - self.top
        self.figure.set_figheight(whole)
        for text in self.figure.texts:
            text.set_y(whole + text.get_position()[1])
        for axes, left, bottom, height in self._axes:
            width = 1 - (left + MARGIN) / style.WIDTH
            axes.set_position((left / style.WIDTH, 1 + bottom / whole, width, height / whole))
        return self.figure


@style.styled()
def sheet_image(result: Discovery) -> bytes:
    """The card's page as a PNG."""
    sheet, right = _Sheet(), style.WIDTH - MARGIN
    sheet.paragraph(result.title, 13, weight="bold")
    for text in (*result.about, result.verdict):
        sheet.paragraph(text)
    for (heading, how), lines in result.parts.items():
        sheet.heading(heading)
        sheet.put(right, "worth", 8, color=style.MUTED, ha="right")
        sheet.paragraph(how, 8, right=1.2, color=style.MUTED)
        for number, line in lines:
            colour = style.BLUE if line.points > 0 else style.VERMILION
            sheet.put(MARGIN + 0.2, f"{number}.", 8.5, color=style.MUTED, ha="right")
            sheet.put(MARGIN + 0.6, signed(line.points), weight="bold", color=colour, ha="right")
            sheet.put(right, str(show(line.worth)), 8, color=style.MUTED, ha="right")
            sheet.paragraph(line.text, left=MARGIN + 0.7, right=1.4)
    if result.example:
        sheet.heading("An example")
        sheet.paragraph(result.example.situation, 8, color=style.MUTED)
        draw_example(sheet.axes(1.55, MARGIN, 0.05), result.example)
    sheet.heading(result.curve_title)
    draw_curve(sheet.axes(1.3, 1.0, 0.55), result.by_size)
    sheet.paragraph(" ".join([result.small_print, *result.notes]), 7.5, color=style.MUTED)
    return image(sheet.finished(), "png")
