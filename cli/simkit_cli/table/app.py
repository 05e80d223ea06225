"""The addresses of the table. A POST gives an order, and is answered by the way to a page."""

from pathlib import Path
from typing import Any

import flask
from flask import request
from markupsafe import Markup, escape
from werkzeug.exceptions import HTTPException
from werkzeug.wrappers import Response

from simkit.errors import InputError, SimkitError
from simkit.notation.cards import cards_text
from simkit.notation.logs.reading import MAX_LOG_SIZE
from simkit.rules.presets import GAMES, preset
from simkit.store.files import FolderError
from simkit_analysis.coaching.reads import reads_text
from simkit_analysis.coaching.review_page import review_html
from simkit_analysis.report.position import card_symbols, templates
from simkit_cli.output import RED_CARD
from simkit_cli.table import warming
from simkit_cli.table.review import ReviewSession
from simkit_cli.table.rule_words import (
    COMMON,
    house_rules,
    rule_fields,
    rules_in_brief,
)
from simkit_cli.table.session import Session, sentence
from simkit_cli.table.sessions import SessionStore

MAX_UPLOAD = MAX_LOG_SIZE
FORM_BYTES = 50_000  # what a form may add to its file
PATIENCE = 0.9  # seconds for which a page waits for its job, before it shows the progress
REFUSED, OUT_OF_DATE = 422, 409
STALE = "That page was out of date, so nothing was done. This is how things stand now"
HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}
POLICY = "default-src 'self'; img-src data:; form-action 'self'; base-uri 'none'"


def _inked(text: str) -> Markup:
    """A text whose cards have their suits' symbols and colours."""
    return Markup(
        RED_CARD.sub(r'<span class="ink-red">\g<0></span>', str(escape(card_symbols(text))))
    )


_pages = templates("simkit_cli.table.pages")
_pages.filters |= {
    "symbols": _inked,
    "sentence": sentence,
    "cards_text": cards_text,
}
_pages.globals |= {
    "reads_text": reads_text,
    "house_rules": house_rules,
    "rules_in_brief": rules_in_brief,
}


def _page(template: str, status: int = 200, notice: str = "", **values: Any) -> Response:
    text = _pages.get_template(template).render(home=_address(), notice=notice, **values)
    headers = {"Content-Security-Policy": POLICY}
    return Response(text.encode(errors="replace"), status, headers, mimetype="text/html")


def _address(number: int | str = "") -> str:
    return f"{request.script_root}/{number}"


class Views:
    def __init__(self, store: SessionStore) -> None:
        self._store = store

    def _session(self, number: int) -> Session:
        if not 0 < number <= len(self._store.sessions):
            flask.abort(404)
        return self._store.sessions[number - 1]

    def home(self, status: int = 200, notice: str = "") -> Response:
        chosen = request.form.to_dict() or self._store.chosen
        game = preset(name := chosen["game"] if chosen.get("game") in GAMES else GAMES[0])
        counts = {str(size): size for size in game.table_sizes if size != game.players}
        players = chosen.get("players", "")
        fields = rule_fields(name, size := counts.get(players, game.players))
        return _page(
            "home.html",
            status,
            notice,
            store=self._store,
            chosen=chosen,
            games=[(each, preset(each).title) for each in GAMES],
            player_counts=[("", f"{game.players}, as usual"), *counts.items()],
            table_size=size,
            players=players,
            fields=[fields[: len(COMMON)], fields[len(COMMON) :]],
            limit=MAX_UPLOAD,
        )

    def open(self) -> Response:
        if (order := request.form.get("order", "")) == "keep":
            return self.home()
        upload = request.files.get("file" if order in ("review", "load") else "rule_file")
        try:
            session = self._store.open(order, request.form, upload)
        except InputError as error:
            return self.home(REFUSED, str(error))
        return flask.redirect(_address(self._store.number_of(session)), 303)

    def show(self, number: int) -> Response:
        session, job = self._session(number), self._store.warming
        if not warming.is_ready(job):
            job.wait(PATIENCE)
        if not warming.is_ready(job):
            return _page(
                "warming.html",
                job=job,
                is_compiling=warming.is_compiling(),
                share=warming.share(job),
            )
        if session.job:
            session.job.wait(PATIENCE)
        if isinstance(session, ReviewSession) and session.job.is_done and session.reviews:
            return self._review(session, number)
        with session.locked():
            return self._session_page(session, number)

    def _session_page(
        self, session: Session, number: int, status: int = 200, notice: str = ""
    ) -> Response:
        return _page(
            session.TEMPLATE,
            status,
            notice,
            session=session,
            here=_address(number),
            **session.page(),
        )

    def _review(self, session: ReviewSession, number: int) -> Response:
        links = [(_address(), "The first page"), (_address(f"{number}/file"), "Save this page")]
        if session.origin:
            links.insert(0, (_address(self._store.number_of(session.origin)), "Back to the table"))
        page = review_html(session.reviews, links, session.notice and sentence(session.notice))
        return Response(page.encode(errors="replace"), mimetype="text/html")

    def apply(self, number: int) -> Response:
        session, form = self._session(number), request.form
        with session.locked():
            if form.get("step") != str(session.step):
                return self._session_page(session, number, OUT_OF_DATE, STALE)
            try:
                following = session.apply(form.get("order", ""), form)
            except FolderError:
                raise  # the session may be ahead of its folder, so it must hear of this
            except InputError as error:
                return self._session_page(session, number, REFUSED, str(error))
            session.step += 1
        return flask.redirect(_address(self._store.number_of(following or session)), 303)

    def file(self, number: int) -> Response:
        name, text = self._session(number).file() or flask.abort(404)
        headers = {"Content-Disposition": f'attachment; filename="{name}"'}
        return Response(text.encode(errors="replace"), headers=headers, mimetype="text/plain")


def _style() -> Response:
    return Response(_pages.get_template("table.css").render(), mimetype="text/css")


def _script() -> Response:
    return flask.send_file(Path(__file__).with_name("pages") / "table.js", "text/javascript")


def _failure(error: Exception) -> Response:
    status, cause = 500, str(error)
    if isinstance(error, HTTPException):
        status = error.code or status
        causes = {404: "there is no such page", 413: f"a file may have {MAX_UPLOAD:,} bytes"}
        cause = causes.get(status, "something went wrong. The terminal may show what")
    return _page("failure.html", status, cause)


def _with_headers(response: Response) -> Response:
    response.headers.update(HEADERS)
    return response


def application(store: SessionStore) -> flask.Flask:
    app, views = flask.Flask(__name__, static_folder=None), Views(store)
    app.config |= dict.fromkeys(
        ("MAX_CONTENT_LENGTH", "MAX_FORM_MEMORY_SIZE"), MAX_UPLOAD + FORM_BYTES
    )
    app.get("/")(views.home)
    app.post("/")(views.open)
    app.get("/<int:number>")(views.show)
    app.post("/<int:number>")(views.apply)
    app.get("/<int:number>/file")(views.file)
    app.get("/table.css")(_style)
    app.get("/table.js")(_script)
    for kind in (SimkitError, HTTPException):
        app.register_error_handler(kind, _failure)
    app.after_request(_with_headers)
    return app
