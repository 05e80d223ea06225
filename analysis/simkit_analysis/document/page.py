"""A document as HTML: a page with its files, or a notebook's display."""

import base64
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

import jinja2
from markupsafe import Markup, escape

from simkit_analysis.document.blocks import (
    Block,
    Chart,
    DataTable,
    Document,
    Drawing,
    Section,
    for_page,
    leaves,
)
from simkit_analysis.document.helpers import Saver, saved_here

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PAGE = "report.html"

_INTERVAL = re.compile(r"\((?:95% interval )?[+−]?[\d,.]+%? to [+−]?[\d,.]+%?\)")
_MEDIA = {"png": "image/png", "svg": "image/svg+xml", "csv": "text/csv", "toml": "text/plain"}


def environment(*packages: str) -> jinja2.Environment:
    """The Jinja environment of every page. It looks for templates in these packages first."""
    loaders = [jinja2.PackageLoader(package, ".") for package in (*packages, __package__)]
    made = jinja2.Environment(
        loader=jinja2.ChoiceLoader(loaders),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    made.filters |= {"intervals": _mark_intervals, "data_url": _data_url, "kind": _kind}
    return made


def headed(chart: Chart, caption: str) -> tuple["Figure", float]:
    """Draw a chart with all that it needs to stand alone. Gives the inches of its heading too."""
    from simkit_analysis.charts import style

    details = f"{caption} {chart.details}".strip()
    if "95%" not in details:
        details += " Any ranges, whiskers and bands are 95% intervals."
    with style.styled():
        figure = chart.draw()
        return figure, style.captioned(figure, chart.heading, details)


def page_files(
    document: Document, unshown: Sequence[Block] = (), save: Saver = saved_here
) -> dict[str, bytes]:
    """The page, its charts and its tables, by their paths. Of `unshown` there are only files."""
    from simkit_analysis.document import files

    blocks, contents, pictures, headings = for_page(document.blocks), {}, {}, {}

    def figures() -> Iterator["Figure"]:
        for block in leaves([*blocks, *unshown]):
            if isinstance(block, DataTable) and block.frame is not None:
                contents[f"tables/{block.name}.csv"] = files.csv(block.frame)
            elif isinstance(block, Chart):
                figure, headings[block.name] = headed(block, document.caption)
                yield figure

    for images, (name, heading) in zip(save(figures()), headings.items(), strict=True):
        contents |= {f"charts/{name}.{suffix}": data for suffix, data in images.items()}
        pictures[name] = files.without_top(images["svg"], heading)
    page = _rendered("page.html", document, blocks, pictures, contents)
    return contents | {PAGE: page.encode(errors="replace")}


def notebook_html(document: Document) -> str:
    """What a terminal shows, with the charts that are not folded away."""
    pictures = {}
    for chart in _open_charts(document.blocks):
        from simkit_analysis.document import files

        figure, heading = headed(chart, "")
        pictures[chart.name] = files.without_top(files.image(figure, "svg"), heading)
    return _rendered("notebook.html", document, document.blocks, pictures, {})


def _open_charts(blocks: Iterable[Block]) -> Iterator[Chart]:
    for block in blocks:
        if isinstance(block, Chart):
            yield block
        elif isinstance(block, Section) and not block.folded:
            yield from _open_charts(block.blocks)


def _rendered(
    template: str,
    document: Document,
    blocks: Sequence[Block],
    pictures: dict[str, bytes],
    attached: dict[str, bytes],
) -> str:
    sheets = dict.fromkeys(block.css for block in leaves(blocks) if isinstance(block, Drawing))
    known = {"blocks": blocks, "pictures": pictures, "attached": attached, "sheets": sheets}
    return environment().get_template(template).render(known, document=document)


def _kind(block: object) -> str:
    return type(block).__name__


def _data_url(data: bytes | str, suffix: str) -> str:
    data = data.encode() if isinstance(data, str) else data
    return f"data:{_MEDIA[suffix]};base64,{base64.b64encode(data).decode()}"


def _mark_intervals(text: str) -> Markup:
    return Markup(_INTERVAL.sub(r'<span class="interval">\g<0></span>', str(escape(text))))
