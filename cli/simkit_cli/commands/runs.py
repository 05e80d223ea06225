"""`simkit runs`: list the folders that simkit has made."""

from pathlib import Path

import click

from simkit.frontend import defaults
from simkit_cli import options, output


@click.command("runs", epilog=f"Without DIR, they are those in {defaults.PARENT}.")
@click.argument("folder", metavar="[DIR]", required=False, type=click.Path(path_type=Path))
@options.json_option
def command(folder: Path | None, as_json: bool) -> None:
    """List the folders of runs and of all other work, with what each holds.

    They are those in DIR. A damaged one is named, and nothing is changed.
    """
    from simkit_analysis import runs

    listing = runs(folder)
    if as_json:
        for each in listing.folders:
            output.print_json(each)
    else:
        output.show(listing, as_json)
