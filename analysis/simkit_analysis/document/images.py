"""Charts as figures that stand alone, and as the bytes of their files."""

import io
from typing import Any

from matplotlib.figure import Figure

from simkit_analysis.charts import style
from simkit_analysis.document.blocks import Chart

# Of zlib's strategies, run lengths are the quickest, and as small for a chart's flat colours.
_PNG: dict[str, Any] = {"metadata": {"Software": None}, "pil_kwargs": {"compress_type": 3}}


@style.styled()
def headed(chart: Chart, caption: str) -> tuple[Figure, float]:
    """Draw a chart with all that it needs to stand alone. Gives the inches of its heading too."""
    details = f"{caption} {chart.details}".strip()
    if "95%" not in details:
        details += " Any ranges, whiskers and bands are 95% intervals."
    figure = chart.draw()
    return figure, style.captioned(figure, chart.heading, details)


@style.styled()
def images(figure: Figure) -> dict[str, bytes]:
    """The figure as PNG and as SVG, by suffix."""
    return {suffix: image(figure, suffix) for suffix in ("png", "svg")}


@style.styled()
def image(figure: Figure, suffix: str) -> bytes:
    """The figure as one file, which has no date, so that the same run gives the same bytes."""
    style.lay_out(figure)
    buffer = io.BytesIO()
    options = _PNG if suffix == "png" else {"metadata": {"Date": None}}
    figure.savefig(buffer, format=suffix, **options)
    return buffer.getvalue()


@style.styled()
def drawn(chart: Chart, caption: str) -> tuple[dict[str, bytes], float]:
    """A chart's `images`, and the inches of their heading."""
    figure, heading = headed(chart, caption)
    return images(figure), heading
