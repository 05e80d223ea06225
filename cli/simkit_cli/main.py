"""The `simkit` command: its table of subcommands, and how any of them ends."""

import atexit
import gc
import os
import sys
from importlib import import_module
from typing import Any

import click

from simkit import SimkitError, __version__
from simkit.frontend import parse_name, shells
from simkit_cli import output, wildcards
from simkit_cli.output import BAD_INPUT, BROKEN_PIPE, INTERRUPTED

# In the order of --help. Each is the `command` of its module in simkit_cli/commands/.
COMMANDS = (
    "run",
    "report",
    "ask",
    "replay",
    "resume",
    "runs",
    "compare",
    "sweep",
    "discover",
    "tune",
    "train",
    "advise",
    "review",
    "play",
    "table",
    "score",
    "rules",
    "policies",
)

GC_THRESHOLD = 100_000


class Commands(click.Group):
    """Imports a command only when it is needed, and turns its errors into one message."""

    def main(self, *args: Any, **options: Any) -> Any:
        # Click would expand every word, and make `--only risk*` into a file's name.
        options["windows_expand_args"] = False
        return super().main(*args, **options)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, words = super().resolve_command(ctx, args)
        if shells.WINDOWS and command:
            words = list(wildcards.expanded(command, words))
        return name, command, words

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        name = parse_name(cmd_name, self.list_commands(ctx), "command")
        command: click.Command = import_module(f"simkit_cli.commands.{name}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with output.terminal():
                return super().invoke(ctx)
        except BrokenPipeError:
            # Python flushes standard output once more at exit, and would complain then.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            ctx.exit(BROKEN_PIPE)
        except KeyboardInterrupt:
            output.notice("Interrupted.")
            ctx.exit(INTERRUPTED)
        except (SimkitError, OSError) as error:
            output.notice(f"Error: {error}")
            ctx.exit(BAD_INPUT)


@click.group(
    "simkit",
    cls=Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="Start with: simkit run samba --deals 1M --seed 1 --report",
)
@click.version_option(__version__, message="simkit %(version)s")
def main() -> None:
    """Play millions of Samba and Canasta deals, and compare strategies and house rules."""
    # Numba makes millions of objects that last, and searching them for cycles slows every start.
    gc.set_threshold(GC_THRESHOLD)
    atexit.register(gc.freeze)
    # Or else NumPy's idle threads spin for a tenth of a second, on the cores that we need.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "16")
