"""The one look of every chart: restrained, and safe for colour-blind readers.

Draw inside `styled()`, on axes from `figure()`. It switches off TeX-like markup, so a `$` in
a user's name stays a `$`.
"""

import io
import logging
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import cache, partial
from typing import Any

import matplotlib as mpl
import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font
from matplotlib.ft2font import LoadFlags
from matplotlib.text import Text
from matplotlib.ticker import FuncFormatter

INK, MUTED, FAINT = "#1f2328", "#636c76", "#e4e7eb"
# Okabe and Ito's palette, without the yellow that vanishes on white.
BLUE, VERMILION, GREEN, ORANGE = "#0072b2", "#d55e00", "#009e73", "#e69f00"
PURPLE, SKY = "#cc79a7", "#56b4e9"
COLOURS = (BLUE, VERMILION, GREEN, ORANGE, PURPLE, SKY)
DASHES = ("-", "--", ":", "-.")
_SHADES = 49  # with more, a colour bar is saved within an SVG as a picture, which is slow
SEQUENTIAL = LinearSegmentedColormap.from_list(
    "amount", ["#eef4fa", "#8fc1e3", BLUE, "#06385a"], _SHADES
)
DIVERGING = LinearSegmentedColormap.from_list("margin", [VERMILION, "#f8f8f8", BLUE], _SHADES)

WIDTH = 5.4
"""Inches: so narrow that a phone shows the text at about its own size."""

_AFTER_A_SIGN = re.compile(r"(?<=[-:=,/\\_])(?=\w)|(?<=[a-z])(?=[A-Z])")

_SETTINGS: dict[Any, Any] = {
    "text.parse_math": False,
    "text.usetex": False,
    "text.hinting": "no_hinting",  # it is slow, and does nothing at this resolution
    "text.color": INK,
    "font.family": "sans-serif",
    "font.sans-serif": ["DejaVu Sans", "Verdana"],  # a browser may lack the first, which is as wide
    "font.size": 9.5,
    "axes.titlesize": 9.5,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.titley": 1.0,  # or else it is searched for at every draw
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
    "savefig.dpi": 200,
    "svg.fonttype": "none",  # text stays text, in any script
    "svg.hashsalt": "simkit",  # the same run gives the same bytes
}


@contextmanager
def styled() -> Iterator[None]:
    """Apply the style, as a `with` block or as a decorator, and leave the user's own as it was."""
    # Applying the settings takes milliseconds, and one chart would do it six times over.
    is_applied = mpl.rcParams["svg.hashsalt"] == "simkit" and not mpl.rcParams["text.parse_math"]
    # From the defaults, so that a chart is the same whichever process draws it.
    applied = nullcontext() if is_applied else mpl.style.context(["default", _SETTINGS])
    with applied, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")  # `_lend_fonts` warns
        yield


@contextmanager
def style() -> Iterator[None]:
    """Draw your own Matplotlib charts in the reports' style, within a `with` block."""
    own: dict[Any, Any] = {"figure.figsize": (WIDTH, 3.2), "figure.constrained_layout.use": True}
    own["text.parse_math"] = True  # a logarithmic axis needs it
    with mpl.rc_context(_SETTINGS | own):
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
    return FuncFormatter(partial(_tick, "{:,.10g}", 1))


def percent() -> FuncFormatter:
    """Ticks such as `25%`, for fractions."""
    return FuncFormatter(partial(_tick, "{:.6g}%", 100))


def _tick(form: str, scale: int, value: float, _place: int) -> str:
    return form.format(scale * value + 0).replace("-", "−")


@styled()
def captioned(made: Figure, title: str, caption: str) -> float:
    """Head a figure with what it shows, so that its file stands alone. Returns the inches added."""
    heading, details = _across(title, 11, "bold", 5), _across(caption, 7.5, "normal", 11)
    between = 0.1 + 0.195 * len(heading.splitlines())
    added = between + 0.135 * len(details.splitlines()) + 0.06
    height = made.get_figheight() + added
    made.set_figheight(height)
    made.set_layout_engine("constrained", rect=(0, 0, 1, 1 - added / height))
    made.text(0.012, 1 - 0.07 / height, heading, size=11, weight="bold", va="top")
    made.text(0.012, 1 - between / height, details, size=7.5, color=MUTED, va="top")
    _lend_fonts(made)
    return added


def lay_out(made: Figure) -> None:
    """Fix the layout. Left to itself, Matplotlib works it out twice for each file that it saves."""
    if not (engine := made.get_layout_engine()):
        return
    on_screen, made.dpi = made.dpi, _SETTINGS["savefig.dpi"]
    for axes in made.axes:
        axes.spines[:].set(in_layout=False)
        for axis in (axes.xaxis, axes.yaxis):
            if not axis.get_label_text():  # placing a label measures every tick, even for no text
                axis.set_label_coords(0, 0)
    engine.execute(made)
    made.dpi = on_screen
    made.set_layout_engine(None)


def _lend_fonts(made: Figure) -> None:
    """Give text the installed fonts that have the letters which the house font lacks."""
    texts = [text for text in made.findobj(Text) if not text.get_text().isascii()]
    letters = {letter for text in texts for letter in text.get_text() if letter.isprintable()}
    if lacking := _lacking(findfont(FontProperties()), "".join(sorted(letters))):
        for text in texts:
            text.set_fontfamily([*text.get_fontfamily(), *_fonts_with(lacking)])


def _lacking(font: str, letters: str) -> str:
    has = get_font(font).get_char_index
    return "".join(letter for letter in letters if not has(ord(letter)))


@cache
def _fonts_with(letters: str) -> list[str]:
    """The fonts that have these letters between them. It warns of any that none has."""
    found = []
    for font in sorted(fontManager.ttflist, key=lambda font: ("Sans" not in font.name, font.name)):
        is_box = font.name.startswith("Last Resort")
        if letters and not is_box and (left := _lacking(font.fname, letters)) != letters:
            found.append(font.name)
            letters = left
    if letters:
        logging.getLogger("simkit").warning(
            "No installed font has %s, so PNG charts show boxes instead. Install one that does, "
            "such as Noto Sans, and delete Matplotlib's list of fonts in %s.",
            letters[:10],
            mpl.get_cachedir(),
        )
    return found


def _across(text: str, size: float, weight: str, lines: int) -> str:
    """Wrapped to the figure's width, however wide its letters are."""
    for letters in range(round(145 * WIDTH / size), 10, -3):
        wrapped = label(text, letters, lines)
        widths = (sum(_width(each, weight) for each in line) for line in wrapped.split("\n"))
        if size * max(widths) < 72 * (WIDTH - 0.2):
            break
    return wrapped


@cache
def _width(letter: str, weight: str) -> float:
    """A letter's width in ems. Adding these up is far quicker than laying out a line."""
    font = get_font(findfont(FontProperties(weight=weight)))
    if not font.get_char_index(ord(letter)):
        return 1.15  # as wide as the box that may stand for it
    font.set_size(10, 72)
    return font.load_char(ord(letter), LoadFlags.NO_HINTING).linearHoriAdvance / 65536 / 10
