"""Play the studies and write their pages. Run it from the root of the repository."""

import time

import click

from results.scripts import cards, discards, games, luck, pages, play, readings, sambas, sayings
from results.scripts.study import Study

STUDIES = {
    "cards": cards,
    "play": play,
    "games": games,
    "luck": luck,
    "sambas": sambas,
    "discards": discards,
    "sayings": sayings,
    "readings": readings,
}


@click.command(help=__doc__)
@click.argument("names", nargs=-1, type=click.Choice(list(STUDIES)))
@click.option(
    "--scale",
    type=click.FloatRange(0.001, 100),
    default=1.0,
    help="Play this share of the deals. With any but 1, the pages go to results/runs/trial/.",
)
@click.option("--reuse", is_flag=True, help="Keep the runs that are there, and play only the rest.")
@click.option(
    "--pages", "only_pages", is_flag=True, help="Only write the pages from the CSV files."
)
def main(names: tuple[str, ...], scale: float, reuse: bool, only_pages: bool) -> None:
    for name in names or STUDIES:
        started, study = time.monotonic(), Study(name, scale)
        if not only_pages:
            study.begin(reuse)
            STUDIES[name].make(study)
            study.save_commands()
        STUDIES[name].draw(study).savefig(study.folder / "chart.png", metadata={"Software": None})
        pages.write_page(study)
        pages.write_index(study.folder.parent, list(STUDIES))
        click.echo(f"Wrote {study.folder} in {time.monotonic() - started:.0f} s.")


if __name__ == "__main__":
    main(prog_name="python -m results.scripts")
