"""The one look of every chart: restrained, and safe for colour-blind readers.

Draw inside `styled()`, on axes from `figure()`. It switches off TeX-like markup, so a `$` in
a user's name stays a `$`.
"""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import TextToPath
from matplotlib.ticker import FuncFormatter, MaxNLocator

INK, MUTED, FAINT = "#1f2328", "#636c76", "#e4e7eb"
# Okabe and Ito's palette, without the yellow that vanishes on white.
BLUE, VERMILION, GREEN, ORANGE = "#0072b2", "#d55e00", "#009e73", "#e69f00"
PURPLE, SKY = "#cc79a7", "#56b4e9"
COLOURS = (BLUE, VERMILION, GREEN, ORANGE, PURPLE, SKY)
DASHES = ("-", "--", ":", "-.")
SEQUENTIAL = LinearSegmentedColormap.from_list("amount", ["#eef4fa", "#8fc1e3", BLUE, "#06385a"])
DIVERGING = LinearSegmentedColormap.from_list("margin", [VERMILION, "#f8f8f8", BLUE])

WIDTH = 6.6
"""Inches. The page shows a chart at about this size, so its text matches the page's."""
PHONE_WIDTH = 4.4

_AFTER_A_SIGN = re.compile(r"(?<=[-:=,/\\_])(?=\w)|(?<=[a-z])(?=[A-Z])")

_SETTINGS: dict[Any, Any] = {
    "text.parse_math": False,
    "text.usetex": False,
    "text.color": INK,
    "font.family": "DejaVu Sans",
    "font.size": 9.5,
    "axes.titlesize": 9.5,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.labelcolor": MUTED,
    "axes.edgecolor": MUTED,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.prop_cycle": f"cycler(color={[colour[1:] for colour in COLOURS]})",
    "grid.color": FAINT,
    "grid.linewidth": 0.6,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    "legend.frameon": False,
    "lines.linewidth": 1.6,
    "figure.facecolor": "white",
    "figure.autolayout": False,
    "figure.constrained_layout.use": False,
    "savefig.dpi": 160,
    "svg.hashsalt": "simkit",  # the same run gives the same bytes
}


@contextmanager
def styled() -> Iterator[None]:
    """Apply the style, as a `with` block or as a decorator, and leave the user's own as it was."""
    with mpl.rc_context(_SETTINGS), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        yield


class _StyledFigure(Figure):
    """Keeps the style when it is drawn later, and shows in a notebook without pyplot."""

    def draw(self, renderer: RendererBase) -> None:
        with styled():
            super().draw(renderer)

    def _repr_png_(self) -> bytes:
        buffer = io.BytesIO()
        self.savefig(buffer, format="png", dpi=110)
        return buffer.getvalue()


def figure(
    height: float = 3.2, rows: int = 1, columns: int = 1, **options: Any
) -> tuple[Figure, list[Axes]]:
    """A figure of the common width, and its axes row by row. `options` go to `subplots`."""
    made = _StyledFigure(figsize=(WIDTH, height), layout="constrained")
    FigureCanvasAgg(made)
    return made, list(made.subplots(rows, columns, squeeze=False, **options).flat)


def line_style(number: int) -> dict[str, Any]:
    """A colour and a dash for the n-th series: 24 before any comes again."""
    lap, place = divmod(number, len(COLOURS))
    return {"color": COLOURS[place], "linestyle": DASHES[lap % len(DASHES)]}


def label(name: str, width: int = 28, lines: int = 2) -> str:
    """A user's name, wrapped between words or after signs. One too long loses its middle."""
    text = "".join(letter if letter.isprintable() else " " for letter in name).strip()
    if lines == 1:
        return _shortened(text, width)
    pieces = [
        piece
        for word in re.findall(r"\S+ *", text)
        for piece in (_AFTER_A_SIGN.split(word) if len(word.strip()) > width else [word])
    ]
    wrapped = _filled(pieces, width)
    if len(wrapped) > lines:
        ending = _filled(pieces[::-1], width - 1)[0][::-1]
        wrapped[lines - 1 :] = [["…", _shortened("".join(ending).strip(), width - 1)]]
    return "\n".join(_shortened("".join(line).strip(), width) for line in wrapped)


def _filled(pieces: list[str], width: int) -> list[list[str]]:
    lines: list[list[str]] = [[]]
    for piece in pieces:
        if lines[-1] and len("".join([*lines[-1], piece]).rstrip()) > width:
            lines.append([])
        lines[-1].append(piece)
    return lines


def _shortened(text: str, room: int) -> str:
    if len(text) <= room:
        return text
    return text[: room // 3] + "…" + text[len(text) - (room - room // 3 - 1) :]


def thousands() -> FuncFormatter:
    """Ticks such as `−1,500`."""
    return FuncFormatter(lambda value, _: f"{value + 0:,.10g}".replace("-", "−"))


def percent() -> FuncFormatter:
    """Ticks such as `25%`, for fractions."""
    return FuncFormatter(lambda value, _: f"{100 * value:.6g}%".replace("-", "−"))


@styled()
def captioned(made: Figure, title: str, caption: str) -> float:
    """Head a figure with what it shows, so that its file stands alone. Returns the inches added."""
    heading, details = _across(title, 11, "bold", 4), _across(caption, 8, "normal", 9)
    between = 0.1 + 0.21 * len(heading.splitlines())
    added = between + 0.16 * len(details.splitlines()) + 0.06
    height = made.get_figheight() + added
    made.set_figheight(height)
    made.set_layout_engine("constrained", rect=(0, 0, 1, 1 - added / height))
    made.text(0.012, 1 - 0.07 / height, heading, size=11, weight="bold", va="top")
    made.text(0.012, 1 - between / height, details, size=8, color=MUTED, va="top")
    return added


def lay_out(made: Figure) -> None:
    """Fix the layout. Left to itself, Matplotlib draws twice for each file that it saves."""
    if engine := made.get_layout_engine():
        on_screen, made.dpi = made.dpi, _SETTINGS["savefig.dpi"]
        engine.execute(made)
        made.dpi = on_screen
        made.set_layout_engine(None)


def narrowed(made: Figure, heading: float) -> bool:
    """Lay a simple chart out again for a phone, under a heading of so many inches.

    Panels, legends and heat maps need their width, so for those this does nothing and says so.
    """
    axes, *others = made.axes
    ticks = axes.xaxis.get_major_locator()
    if others or made.legends or not isinstance(ticks, MaxNLocator):
        return False
    ticks.set_params(nbins=3)
    axes.set_xlabel(label(axes.get_xlabel(), 26, 3))
    made.set_figwidth(PHONE_WIDTH)
    made.set_layout_engine("constrained", rect=(0, 0, 1, 1 - heading / made.get_figheight()))
    return True


def _across(text: str, size: float, weight: str, lines: int) -> str:
    """Wrapped to the figure's width, however wide its letters are."""
    font, ruler = FontProperties(size=size, weight=weight), TextToPath()
    for letters in range(round(960 / size), 10, -4):
        wrapped = label(text, letters, lines)
        sizes = (ruler.get_text_width_height_descent(s, font, False) for s in wrapped.split("\n"))
        if all(points < 72 * (WIDTH - 0.3) for points, _, _ in sizes):
            break
    return wrapped
