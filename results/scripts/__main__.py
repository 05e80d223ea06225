"""Play the studies and write their pages. Run it from the root of the repository."""

import time

import click

from results.scripts import discards, games, readings, sayings
from results.scripts.study import Study, write_index

STUDIES = {"games": games, "discards": discards, "sayings": sayings, "readings": readings}


@click.command(help=__doc__)
@click.argument("names", nargs=-1, type=click.Choice(list(STUDIES)))
@click.option(
    "--scale",
    type=click.FloatRange(0.001, 100),
    default=1.0,
    help="Play this share of the deals. With any but 1, the pages go to results/runs/trial/.",
)
@click.option("--reuse", is_flag=True, help="Keep the runs that are there, and rewrite the pages.")
def main(names: tuple[str, ...], scale: float, reuse: bool) -> None:
    for name in names or STUDIES:
        started = time.monotonic()
        study = Study(name, scale, reuse)
        STUDIES[name].make(study)
        write_index(study.folder.parent, list(STUDIES))
        click.echo(f"Wrote {study.folder} in {time.monotonic() - started:.0f} s.")


if __name__ == "__main__":
    main(prog_name="python -m results.scripts")
