"""`simkit resume`: finish, mend or extend a run folder."""

from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import click

from simkit_cli import options, output, playing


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
    from simkit import Run
    from simkit_analysis import open_result, record_in, resume

    record = record_in(folder)
    # A command that talks to a person, as `play` does, has a `resume` of its own.
    maker = f"{__package__}.{record.kind_name}"
    own = find_spec(maker) and getattr(import_module(maker), "resume", None)
    if own and not (deals or matches or scheduler):
        own(folder, trust, as_json)
        return
    with playing.playing(record.counted, bar=record.compiled) as progress:
        result = resume(
            folder,
            deals=deals,
            matches=matches,
            trust=trust,
            threads=threads,
            scheduler=scheduler,
            progress=progress,
        )
    output.show(open_result(result) if isinstance(result, Run) else result, as_json)
