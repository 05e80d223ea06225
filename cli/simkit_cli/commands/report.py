"""`simkit report`: a run as one page, with its charts and tables."""

from pathlib import Path

import click

from simkit_cli import options, output


@click.command("report")
@click.argument("folders", metavar="DIR...", nargs=-1, required=True, type=Path)
@click.option(
    "--out", type=Path, metavar="DIR", help="The folder to write; by default one in the first DIR."
)
@options.title_option
@options.json_option
def command(folders: tuple[Path, ...], out: Path | None, title: str, as_json: bool) -> None:
    """Turn a run, comparison or sweep into a page that opens offline.

    Several folders are set side by side. Each chart is also saved as PNG and SVG, and each
    table as CSV.
    """
    from simkit.runs.reading.folder import open_run
    from simkit_analysis.reporting import write_report
    from simkit_analysis.tables.summary import shortfall

    runs = [open_run(folder) for folder in folders]
    page = write_report(*runs, out=out, title=title)
    for run in runs:
        if not run.complete:
            output.notice(f"{run.path}: {shortfall(run)}")
    if as_json:
        output.print_json(
            {
                "page": page,
                "charts": page.parent / "charts",
                "tables": page.parent / "tables",
                "deals": sum(run.deal_count for run in runs),
                "complete": all(run.complete for run in runs),
            }
        )
    else:
        output.print_text(f"Report: {page}")
