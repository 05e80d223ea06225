"""`simkit report`: a run as one page, with its charts and tables."""

from pathlib import Path

import click

from simkit_cli import options, output


@click.command("report")
@click.argument(
    "folders", metavar="DIR...", nargs=-1, required=True, type=click.Path(path_type=Path)
)
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="The folder to write; by default one in the first DIR.",
)
@options.title_option
@options.json_option
def command(folders: tuple[Path, ...], out: Path | None, title: str, as_json: bool) -> None:
    """Turn a run, comparison or sweep into a page that opens offline.

    Several folders are set side by side. Each chart is also saved as PNG and SVG, and each
    table as CSV.
    """
    from simkit_analysis import report_on

    output.show(report_on(*folders, out=out, title=title), as_json)
