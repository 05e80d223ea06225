"""A document as HTML: a page with its files, or a notebook's display."""

import base64
import re
from collections.abc import Iterable, Iterator, Sequence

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


def page_files(document: Document, unshown: Sequence[Block] = ()) -> dict[str, bytes]:
    """The page, its charts and its tables, by their paths. Of `unshown` there are only files."""
    from simkit_analysis.document import files
    from simkit_analysis.document.helpers import draw_all

    blocks, contents, pictures = for_page(document.blocks), dict[str, bytes](), {}
    every = [*leaves([*blocks, *unshown])]
    charts = [block for block in every if isinstance(block, Chart)]
    for chart, (images, heading) in zip(charts, draw_all(charts, document.caption), strict=True):
        contents |= {f"charts/{chart.name}.{suffix}": data for suffix, data in images.items()}
        pictures[chart.name] = files.without_top(images["svg"], heading)
    for block in every:
        if isinstance(block, DataTable) and block.frame is not None:
            contents[f"tables/{block.name}.csv"] = files.csv(block.frame)
    page = _rendered("page.html", document, blocks, pictures, contents)
    return contents | {PAGE: page.encode(errors="replace")}


def notebook_html(document: Document) -> str:
    """What a terminal shows, with the charts that are not folded away."""
    pictures = {}
    for chart in _open_charts(document.blocks):
        from simkit_analysis.document.files import without_top
        from simkit_analysis.document.images import headed, image

        figure, heading = headed(chart, "")
        pictures[chart.name] = without_top(image(figure, "svg"), heading)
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
