"""`simkit table`: a card table in the browser."""

import threading
import time
import webbrowser
from contextlib import ExitStack
from typing import Any

import click

from simkit_cli import options, output, playing


@click.command("table")
@click.argument("source", metavar="[GAME | DIR]", required=False, type=options.NAME_OR_PATH)
@click.option(
    "--port", type=options.integer(0, 65535), default=0, help="By default, any that is free."
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@options.game_options
@playing.trust_option
@options.json_option
def command(no_browser: bool, as_json: bool, **others: Any) -> None:
    """Play, set up a position, or record a real deal, by clicking cards in your browser.

    GAME deals at once, as `simkit play` does. DIR goes on with a game, a position or a record.
    """
    from simkit_cli.table.serving import open_table, redirect_file

    with playing.stoppable(), open_table(**others) as table, ExitStack() as files:
        if as_json:
            output.print_json(table)
        else:
            output.print_text(f"The table is at {table.url}\nPress Ctrl-C here to close it.")
        if not no_browser:
            address = files.enter_context(redirect_file(table.url))
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        with playing.prints_aside():
            while True:
                time.sleep(1)
