"""Who may ask: only a page of this server, in a browser that was given the token."""

import secrets
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug.wrappers import Response

HOST = "127.0.0.1"
REFUSAL = "This is not the table's address. Use the whole address that `simkit table` printed.\n"


def guarded(app: WSGIApplication, port: int, token: str) -> WSGIApplication:
    """The token begins every path. A cookie would go to all other ports of this computer too."""
    hosts = {f"{name}:{port}".removesuffix(":80") for name in (HOST, "localhost")}

    def guard(environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        given, _, path = environ.get("PATH_INFO", "").removeprefix("/").partition("/")
        host = environ.get("HTTP_HOST", "").lower()
        is_ours = host in hosts and environ.get("HTTP_ORIGIN") in (None, f"http://{host}")
        if not (secrets.compare_digest(given.encode(), token.encode()) and is_ours):
            return Response(REFUSAL, 403)(environ, start)
        return app(environ | {"SCRIPT_NAME": f"/{token}", "PATH_INFO": f"/{path}"}, start)

    return guard
