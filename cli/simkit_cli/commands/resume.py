"""`simkit resume`: finish, mend or extend a run folder."""

from importlib import import_module
from pathlib import Path

import click

from simkit_cli import options, playing


@click.command("resume")
@playing.folder_argument
@click.option("--deals", type=options.COUNT, help="Extend the run to this many deals in all.")
@click.option("--matches", type=options.COUNT, help="Extend the run to this many matches in all.")
@playing.trust_option
@options.threads_option
@playing.scheduler_option
@options.json_option
def command(
    folder: Path,
    deals: int | None,
    matches: int | None,
    trust: bool,
    threads: int | None,
    scheduler: str | None,
    as_json: bool,
) -> None:
    """Finish, mend or extend a run, comparison or sweep, or go on with a tuning, training or game.

    Plays whatever DIR lacks or has damaged, and gives exactly the rows of an unbroken run.
    """
    options.at_most_one(deals=deals, matches=matches)
    from simkit.runs.reading.folder import without_shards
    from simkit_analysis.coaching.saved_game import SavedGame
    from simkit_analysis.resuming import resume
    from simkit_analysis.training.course import SavedTraining
    from simkit_analysis.tuning.plan import SavedTuning

    for file, name, kind in (
        (SavedTuning.FILE, "tune", "tuning"),
        (SavedTraining.FILE, "train", "training"),
        (SavedGame.FILE, "play", "game"),
    ):
        if (folder / file).is_file():
            if deals or matches or scheduler:
                raise click.UsageError(
                    f"A {kind} is resumed with --trust, --threads and --json alone."
                )
            import_module(f"simkit_cli.commands.{name}").resume(folder, trust, threads, as_json)
            return
    spec = without_shards(folder).spec
    compiled = all(cell.compiled for cell in spec.cells)
    counted = spec.counted if spec.cells[0].legs == 1 else "pairs"
    with playing.playing(counted, bar=compiled) as progress:
        run = resume(
            folder,
            deals=deals,
            matches=matches,
            trust=trust,
            threads=threads,
            scheduler=scheduler,
            progress=progress,
        )
    # The command that started the folder knows how to print it.
    import_module(f"simkit_cli.commands.{spec.kind}").show(run, as_json)
