"""What the commands that play share: options, the progress bar, and a Ctrl-C that always works."""

import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, redirect_stdout
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import click

from simkit import SimkitError
from simkit_cli import options, output
from simkit_cli.output import BAD_INPUT, INTERRUPTED

LINE_SECONDS = 10
HALT_SECONDS = 0.3

T = TypeVar("T")

folder_argument = click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
scheduler_option = click.option(  # scheduler: str | None
    "--scheduler", metavar="ADDRESS", help="Play on the Dask cluster with this scheduler."
)
summary_only_option = click.option(  # summary_only: bool
    "--summary-only",
    is_flag=True,
    help="Keep exact tallies in place of rows: far less disk. Questions then play the deals again.",
)


def _prepare_report(ctx: click.Context, _param: object, report: bool) -> bool:
    if report:
        from simkit_analysis import chart_helpers

        ctx.with_resource(chart_helpers(ctx.params["threads"]))
    return report


report_option = click.option(  # report: bool
    "--report",
    is_flag=True,
    callback=_prepare_report,
    help="Write the report too, as `simkit report` does.",
)


def _grant_trust(ctx: click.Context, _param: object, trust: bool) -> bool:
    if trust:
        from simkit.policies import trusting

        ctx.with_resource(trusting())
    return trust


_trust = partial(click.option, "--trust", is_flag=True, callback=_grant_trust)
trust_option = _trust(  # trust: bool
    help="Run the policy files that a folder keeps. They are code."
)
policy_trust_option = _trust(  # for a command that opens no folder but a policy's
    expose_value=False,
    help="Run the policy files that a tuned or trained policy keeps. They are code.",
)


run_options = options.together(  # of every command that plays into a new run folder
    options.players_option,
    options.rule_option,
    options.seed_option,
    options.totals_option,
    options.threads_option,
    scheduler_option,
    options.out_option,
    summary_only_option,
    report_option,
    options.title_option,
    options.uncompiled_option,
    policy_trust_option,
    options.json_option,
)

search_options = options.together(  # of every command that saves a seeded search
    options.players_option,
    options.rule_option,
    options.seed_option,
    options.threads_option,
    options.out_option,
    policy_trust_option,
    options.json_option,
)


def play_seeded(function: Callable[..., T], counted: str, given: dict[str, Any]) -> T:
    """Call a command's function with the options that were given, and a progress meter."""
    given = {name: value for name, value in given.items() if value not in (None, ())}
    if uncompiled := given.pop("uncompiled", False):
        given["compiled"] = False
    with playing(counted, bar=not uncompiled) as progress:
        return function(**given, progress=progress)


@contextmanager
def playing(counted: str, *, bar: bool = True) -> Iterator[Callable[[int, int], None]]:
    """Show a progress meter, and give its update. `bar=False` leaves the terminal to a debugger."""
    meter = _bar if bar and sys.stderr.isatty() else _lines
    with stoppable(), prints_aside(), meter(counted) as progress:
        yield progress


def prints_aside() -> AbstractContextManager[object]:
    """Under --json, send what a user's policy prints to standard error."""
    as_json = click.get_current_context().params.get("as_json")
    return redirect_stdout(sys.stderr) if as_json else nullcontext()


@contextmanager
def stoppable() -> Iterator[None]:
    """End the process on Ctrl-C or an error, even if a policy never returns."""
    try:
        yield
    except KeyboardInterrupt as stop:
        _leave(str(stop) or "Interrupted.", INTERRUPTED)
    except SimkitError as error:
        if _stuck():
            _leave(f"Error: {error}", BAD_INPUT)
        raise


def _stuck() -> bool:
    deadline = time.monotonic() + HALT_SECONDS
    players = [thread for thread in threading.enumerate() if thread.name.startswith("simkit")]
    for thread in players:
        thread.join(max(0, deadline - time.monotonic()))
    return any(thread.is_alive() for thread in players)


def _leave(message: str, status: int) -> None:
    # Python's own exit waits for every thread, and nothing can stop one in compiled code.
    try:
        output.notice(message)
        sys.stdout.flush()
    finally:
        os._exit(status)


@contextmanager
def _bar(counted: str) -> Iterator[Callable[[int, int], None]]:
    from rich import progress

    bar = progress.Progress(
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TextColumn(f"{{task.completed:,}} of {{task.total:,}} {counted}"),
        progress.TimeRemainingColumn(),
        console=output.console(stderr=True),
        transient=True,
        redirect_stdout=False,
        refresh_per_second=4,
    )

    def update(done: int, wanted: int) -> None:
        if not bar.task_ids:  # not sooner, since a first compile has notices of its own
            bar.add_task("", total=wanted, completed=done)
            bar.start()
        if done < bar.tasks[0].completed:  # a second pass, with a pace of its own
            bar.reset(bar.task_ids[0], completed=done)
        bar.update(bar.task_ids[0], total=wanted, completed=done)

    try:
        yield update
    finally:
        if bar.task_ids:
            bar.stop()


@contextmanager
def _lines(counted: str) -> Iterator[Callable[[int, int], None]]:
    """A plain line now and then, for a log file."""
    marks: list[tuple[float, int]] = []
    last: int | None = None

    def update(done: int, wanted: int) -> None:
        nonlocal last
        now, is_start, last = time.monotonic(), last is None or done < last, done
        # The clock starts with a pass's first result, since the wait for that includes compiling.
        if is_start:
            marks.clear()
            return
        if not marks:
            marks.append((now, done))
        then, before = marks[0]
        if now - then >= LINE_SECONDS and done > before:
            left = timedelta(seconds=round((wanted - done) * (now - then) / (done - before)))
            output.notice(f"{done:,} of {wanted:,} {counted} ({done / wanted:.0%}), {left} to go")
            marks[0] = now, done

    yield update
