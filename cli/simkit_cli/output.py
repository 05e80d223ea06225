"""Printing: results go to standard output and all else to standard error.

Text is never read as markup, and carries control codes only to a terminal.
"""

import codecs
import io
import logging
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from simkit.frontend import printable as printable, shells

if TYPE_CHECKING:
    from rich.console import Console

    from simkit import Run
    from simkit_analysis import Result

BAD_INPUT, INTERRUPTED, BROKEN_PIPE = 2, 130, 141  # exit statuses

RED_CARD = re.compile(r"\b(?:10|[2-9JQKA])[♦♥]")
_PLAINLY = {"−": "-", "–": "-", "─": "-", "±": "+/-", "×": "x", "†": "+", "’": "'", "…": "..."}
_PLAINLY |= {"“": '"', "”": '"', "♣": "C", "♦": "D", "♥": "H", "♠": "S"}


def show(result: "Result", as_json: bool, **more: object) -> None:
    """Print a result. `more` are keys of its JSON that only the command knows."""
    if as_json:
        print_json(result.data() | more)
    elif sys.stdout.isatty():
        import shutil  # with its archive formats, it would slow every start

        click.echo(result.text(shutil.get_terminal_size().columns, bold=True))
    else:
        click.echo(result.text())


def finish(result: "Result", run: "Run | None", as_json: bool) -> None:
    """Print a result, and write the report of `run`, if one is given."""
    from simkit_analysis import write_report

    if not as_json:
        show(result, as_json)
    page = run and write_report(run, threads=click.get_current_context().params["threads"])
    if as_json:
        show(result, as_json, report=page)
    elif page:
        print_text(f"Report: {page}")


def print_text(text: str = "") -> None:
    """Print lines of the result, as they are."""
    click.echo(printable(text))


def print_json(data: object) -> None:
    """Print a line of JSON. Structs, dataclasses, paths and NumPy values will do; NaN is null."""
    from simkit_analysis import to_json

    click.echo(to_json(data))


def notice(text: str) -> None:
    """Print a line for the person at the terminal, which is no part of the result."""
    print(printable(text), file=sys.stderr, flush=True)


def console(*, stderr: bool = False) -> "Console":
    """A rich console. Style with `rich.text.Text`, and pass users' text through `printable`."""
    from rich.console import Console

    class PipeableConsole(Console):
        def on_broken_pipe(self) -> None:
            self.quiet = True
            raise BrokenPipeError

    stream = sys.stderr if stderr else sys.stdout
    return PipeableConsole(
        stderr=stderr,
        force_terminal=stream.isatty(),
        width=None if stream.isatty() else 200,
        markup=False,
        emoji=False,
        highlight=False,
    )


def _spelt_plainly(error: Any) -> tuple[str, int]:
    letters = error.object[error.start : error.end]
    return "".join(_PLAINLY.get(letter) or ascii(letter)[1:-1] for letter in letters), error.end


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        if not hasattr(record, "in_result"):
            notice(record.getMessage())


@contextmanager
def terminal() -> Iterator[None]:
    """While a command runs: show the library's notices, and survive a console without `±`."""
    codecs.register_error("simkit", _spelt_plainly)
    # Windows gives pipes and files an old code page, which lacks most of the world's letters.
    encoding = "utf-8" if shells.WINDOWS and not os.environ.get("PYTHONIOENCODING") else None
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # it was closed, and no file of ours may take its number
            setattr(sys, name, Path(os.devnull).open("w"))  # noqa: SIM115
        if isinstance(stream := getattr(sys, name), io.TextIOWrapper):
            stream.reconfigure(encoding=encoding, errors="simkit")
    logger, handler = logging.getLogger("simkit"), _Notices()
    level, propagate = logger.level, logger.propagate
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    logger.propagate = False
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)
        logger.propagate = propagate
