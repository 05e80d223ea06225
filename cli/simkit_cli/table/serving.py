"""Opening the table: its port, its server, and its token, without which nobody is answered."""

import errno
import os
import secrets
import socket
import tempfile
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import waitress
from waitress import wasyncore
from werkzeug.wrappers import Response

from simkit import defaults
from simkit.errors import InputError
from simkit.policies.policy import Policy
from simkit.rules.presets import GAMES
from simkit.rules.ruleset import Rules
from simkit.runs.workers.jobs import local_threads
from simkit_analysis.sitting.play import SittingRequest
from simkit_cli.table.app import MAX_UPLOAD, application
from simkit_cli.table.saved_work import kind_in
from simkit_cli.table.sessions import SessionStore

HOST = "127.0.0.1"
REFUSAL = "This is not the table's address. Use the whole address that `simkit table` printed.\n"

REQUEST_THREADS = 8
REDIRECT = """\
<!DOCTYPE html>
<meta charset="utf-8">
<meta http-equiv="refresh" content="0; url={url}">
<title>The Canasta table</title>
<a href="{url}">Go to the table</a>
"""


def guarded(app: WSGIApplication, port: int, token: str) -> WSGIApplication:
    """Wrap an app so that it answers only at its own address, whose path begins with the token.

    A cookie would not do, since it goes to all other ports of this computer too.
    """
    hosts = {f"{name}:{port}".removesuffix(":80") for name in (HOST, "localhost")}

    def guard(environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        given, _, path = environ.get("PATH_INFO", "").removeprefix("/").partition("/")
        host = environ.get("HTTP_HOST", "").lower()
        is_ours = host in hosts and environ.get("HTTP_ORIGIN") in (None, f"http://{host}")
        if not (secrets.compare_digest(given.encode(), token.encode()) and is_ours):
            return Response(REFUSAL, 403)(environ, start)
        return app(environ | {"SCRIPT_NAME": f"/{token}", "PATH_INFO": f"/{path}"}, start)

    return guard


@dataclass(frozen=True)
class OpenTable:
    url: str
    """With the token, so that whoever has it can sit down."""
    folder: Path | None
    """Of what was begun or opened at the start, if anything."""


@contextmanager
def open_table(
    source: str | os.PathLike[str] | Rules | None = None,
    *,
    port: int = 0,
    against: str | Policy = defaults.COMPUTER_PLAYER,
    partner: str | Policy = defaults.COMPUTER_PLAYER,
    match: bool = False,
    players: int | None = None,
    rules: Mapping[str, object] | None = None,
    totals: tuple[int, int] = defaults.TOTALS,
    seed: int | None = None,
    out: str | os.PathLike[str] | None = None,
    trust: bool = False,
) -> Iterator[OpenTable]:
    """Serve the pages for as long as the `with` lasts, on `port` or else on any that is free.

    A game or a rule file as `source` begins a game, as `play` does. A folder goes on with the game,
    position or record in it.
    """
    is_folder = isinstance(source, str | os.PathLike) and _is_kept(Path(source))
    if (source is None or is_folder) and (
        match or players or rules or any(totals) or seed is not None or out
    ):
        raise InputError(
            "--match, --players, --rule, --totals, --seed and --out are for a new game, so name one"
        )
    with _listener(port) as listener, local_threads(None, ()) as pool:
        store = SessionStore(pool, against, partner, trust)
        if is_folder:
            store.reopen(Path(str(source)))
        elif source is not None:
            store.begin_game(
                SittingRequest(
                    source,
                    against=against,
                    partner=partner,
                    match=match,
                    players=players,
                    rules=rules,
                    totals=totals,
                    seed=seed,
                    out=out,
                )
            )
        port, token = listener.getsockname()[1], secrets.token_urlsafe(24)
        store.warm_up()
        with _serving(guarded(application(store), port, token), listener):
            first = store.sessions[0] if store.sessions else None
            url = f"http://{HOST}:{port}/{token}/{'1' if first else ''}"
            try:
                yield OpenTable(url, first.folder if first else None)
            finally:
                store.close()


@contextmanager
def redirect_file(url: str) -> Iterator[str]:
    """Give the address of a file that leads to `url`, and that only this user can read.

    A browser gets its address on a command line, where other users could read the token.
    """
    with tempfile.TemporaryDirectory(prefix="simkit-", ignore_cleanup_errors=True) as folder:
        file = Path(folder, "table.html").absolute()
        file.touch(0o600)
        file.write_text(REDIRECT.format(url=url), encoding="utf-8")
        yield file.as_uri()


def _is_kept(path: Path) -> bool:
    """Whether a source is a folder. One that merely has a game's name doesn't hide the game."""
    return os.path.isdir(path) and (str(path) not in GAMES or bool(kind_in(path)))


def _listener(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        cause = "is in use" if error.errno == errno.EADDRINUSE else "may not be used"
        raise InputError(
            f"port {port} {cause}. Name another, or leave out --port to get a free one."
        ) from None


@contextmanager
def _serving(app: Any, listener: socket.socket) -> Iterator[None]:
    channels: dict[int, Any] = {}
    server: Any = waitress.create_server(
        app,
        channels,
        sockets=[listener],
        threads=REQUEST_THREADS,
        asyncore_use_poll=True,  # `select` fails in a process with over 1,024 open files
        max_request_body_size=2 * MAX_UPLOAD,
    )
    loop = threading.Thread(target=server.run, daemon=True)
    loop.start()
    try:
        yield
    finally:
        server.task_dispatcher.shutdown(timeout=1)
        server.trigger.pull_trigger(lambda: wasyncore.close_all(channels))
        loop.join(1)
