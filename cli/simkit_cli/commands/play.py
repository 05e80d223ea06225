"""`simkit play`: take a seat at the table."""

import contextlib
import errno
import io
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from simkit import InputError
from simkit.frontend import command_line, standard_input
from simkit_cli import options, output, playing

if TYPE_CHECKING:
    from simkit_analysis import Sitting


@click.command("play")
@options.game_argument
@options.game_options
@playing.policy_trust_option
@options.json_option
def command(as_json: bool, **others: Any) -> None:
    """Play a deal or a match yourself, with hints and a review.

    Every step is saved, and `simkit resume DIR` goes on with a game that was left.
    """
    from simkit_analysis import play

    _sit(lambda **talk: play(**others, **talk), as_json)


def resume(folder: Path, trust: bool, as_json: bool) -> None:
    from simkit_analysis import resume_play

    _sit(lambda **talk: resume_play(folder, trust=trust, **talk), as_json)


def _tell(text: str) -> None:
    from rich.text import Text

    shown = Text(output.printable(text))
    shown.highlight_regex(output.RED_CARD.pattern, "red")
    output.console().print(shown, soft_wrap=True)


def _ask(prompt: str) -> str:
    try:
        return input(prompt)
    except OSError as error:
        if error.errno != errno.EBADF:  # as under nohup
            raise
        raise InputError(f"can't read standard input: {error.strerror}") from None


def _sit(begin: Callable[..., "Sitting"], as_json: bool) -> None:
    if isinstance(typing := standard_input(), io.TextIOWrapper):
        typing.reconfigure(errors="replace")
    if typing.isatty():
        with contextlib.suppress(ImportError):
            import readline  # noqa: F401  # gives `input` its arrow keys

    with playing.stoppable(), playing.prints_aside():
        sitting = begin(ask=_ask, tell=_tell)
    if as_json:
        output.show(sitting, as_json)
    else:
        _offer_review(sitting)


def _offer_review(sitting: "Sitting") -> None:
    from simkit_cli.commands.review import show

    with contextlib.suppress(EOFError):
        if sitting.finished and _ask("Review your play? [Y/n] ").strip().lower()[:1] in ("", "y"):
            show(str(sitting.folder), None, True, None, False, seat=0)
            return
    output.print_text(
        f"To review it: simkit review {command_line(sitting.folder)} --seat 0 --report"
    )
