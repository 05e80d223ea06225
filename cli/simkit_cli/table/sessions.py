"""All that is open at one table, and the ways to open more."""

import logging
import tempfile
import threading
from itertools import chain, count
from pathlib import Path

from werkzeug.datastructures import FileStorage

from simkit.errors import InputError
from simkit.inputs.messages import labelling, naming, quoted
from simkit.inputs.text import read_text
from simkit.notation.positions.position_file import MAX_POSITION_FILE_SIZE, refuse_rule_file
from simkit.notation.records.kinds import Kind, TextFile
from simkit.notation.records.lines import MAX_RECORD_SIZE, typed_deals
from simkit.policies.policy import Policy
from simkit.rules.option import value_text
from simkit.rules.ruleset import OPTIONS, Rules, load_rules, preset_rules
from simkit.runs.request.arguments import as_policy
from simkit.runs.workers.jobs import Threads
from simkit.strategies.library import POLICIES
from simkit_analysis.coaching.saved_game import SavedGame
from simkit_analysis.sitting.play import SittingRequest
from simkit_analysis.sitting.position_draft import PositionDraft
from simkit_analysis.sitting.record_draft import RecordDraft
from simkit_cli.table import warming
from simkit_cli.table.game import GameSession
from simkit_cli.table.position import PositionSession
from simkit_cli.table.record import RecordSession
from simkit_cli.table.review import NamedPath, ReviewSession
from simkit_cli.table.rule_words import FORM_LABELS
from simkit_cli.table.saved_work import SavedWork, kind_in, saved_work
from simkit_cli.table.session import BackgroundJob, Form, Session

STRENGTHS = {
    "random": "plays anyhow",
    "greedy": "a beginner",
    "club": "a sound club player",
    "expert": "a good player",
    "blitz": "strong",
    "master": "strong",
    "grandmaster": "the strongest in most games",
    "search": "looks ahead, and is slow",
}
"""In words for the first page, which claim no more than docs/strength.md has measured."""


class SessionStore:
    """All that is open at one table. `trust` lets saved games run their policy files."""

    def __init__(
        self, pool: Threads, against: str | Policy, partner: str | Policy, trust: bool = False
    ) -> None:
        self.sessions: list[Session] = []
        named = [as_policy(each, preset_rules("samba")).name for each in (against, partner)]
        self.chosen = {"game": "samba", "against": named[0], "partner": named[1]}
        """The first page's fields as they were last used."""
        self._policies: dict[str, str | Policy] = {
            name: name for name in (*STRENGTHS, *POLICIES) if name in POLICIES
        }
        self._policies |= zip(named, (against, partner), strict=True)
        self._pool, self._trust, self._lock = pool, trust, threading.Lock()
        self._uploads = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)

    @property
    def opponents(self) -> list[tuple[str, str]]:
        """The players that a page may choose from. Any other comes from the command line."""
        return [
            (name, f"{name}: {STRENGTHS.get(name, 'as you named it')}") for name in self._policies
        ]

    @property
    def saved(self) -> list[SavedWork]:
        return saved_work(session.folder for session in self.sessions if session.folder)

    def warm_up(self) -> None:
        self.warming = BackgroundJob(warming.warm_up)

    def close(self) -> None:
        for job in (self.warming, *(session.job for session in self.sessions)):
            if job:
                job.is_stopped = True
        self._uploads.cleanup()

    def number_of(self, session: Session) -> int:
        """A session's number from 1. A new one is put on the table, under a title of its own."""
        with self._lock:
            if session not in self.sessions:
                titles, title = [each.title for each in self.sessions], session.title
                numbered = (f"{title} ({number})" for number in count(2))
                session.title = next(t for t in chain([title], numbered) if t not in titles)
                self.sessions.append(session)
                if session.folder:
                    logging.getLogger("simkit").info("%s is saved in %s", title, session.folder)
            return self.sessions.index(session) + 1

    def reopen(self, folder: Path) -> Session:
        """Go on with a saved game, record or position."""
        if not (kind := kind_in(folder)):
            raise InputError(f"{folder} is not from a table: it holds no game, record or position")
        session: Session
        if kind is SavedGame:
            session = GameSession(folder, self._trust, self._pool)
        else:
            text = read_text(folder / kind.FILE, MAX_RECORD_SIZE)
            with naming(str(folder / kind.FILE)):
                if kind is RecordSession.SAVED:
                    session = RecordSession(RecordDraft.read(text), folder)
                else:
                    session = PositionSession(PositionDraft.read(text), folder)
        self.number_of(session)
        return session

    def begin_game(self, request: SittingRequest) -> Session:
        """Deal a new game, and let the first page offer its choices next time."""
        self.number_of(session := GameSession.begin(request, self._pool))
        saved = session.begun_as
        changes = {name: value_text(value) for name, value in saved.rules.changes().items()}
        self.chosen = {
            **changes,
            "game": saved.game,
            "players": str(saved.players),
            "against": saved.against.name,
            "partner": saved.partner.name if saved.players > 2 else self.chosen["partner"],
            "match": "on" if saved.match else "",
        }
        return session

    def open(self, order: str, form: Form, upload: FileStorage | None) -> Session:
        """Open what a button of the first page asks for."""
        if order.startswith("go on "):
            # The page names only a folder that it was shown.
            listed_as = {f"go on {each.folder}": each.folder for each in self.saved}
            if not (folder := listed_as.get(order)):
                raise InputError("that is no longer there. Reload the page")
            still_open = (s for s in self.sessions if s.folder == folder and s.is_current())
            return next(still_open, None) or self.reopen(folder)
        if order in ("play", "set up", "record"):
            rules = self._rules(form, upload)
            if order == "set up":
                return PositionSession(PositionDraft(rules))
            if order == "record":
                return RecordSession(RecordDraft.new(rules))
            against, partner = (
                self._policy(form.get(key, self.chosen[key])) for key in ("against", "partner")
            )
            return self.begin_game(
                SittingRequest(rules, against=against, partner=partner, match="match" in form)
            )
        source = self._uploaded(upload)
        file = TextFile(source)
        file.expect(Kind.RECORD, Kind.LOGS if order == "review" else Kind.POSITION)
        if file.kind is Kind.LOGS:
            return ReviewSession(source, None, None)
        text = file.text(MAX_RECORD_SIZE if file.kind is Kind.RECORD else MAX_POSITION_FILE_SIZE)
        with naming(file.name):
            if file.kind is Kind.POSITION:
                return PositionSession(PositionDraft.read(text))
            if order != "review":
                return RecordSession(RecordDraft.read(text))
            for deal in typed_deals(text):
                for line in deal.all("game"):
                    refuse_rule_file(line.words)
        return ReviewSession(source, None, None)

    def _policy(self, name: str) -> str | Policy:
        if name not in self._policies:
            raise InputError(f"{quoted(name)} is not on offer. Name it on the command line")
        return self._policies[name]

    def _rules(self, form: Form, upload: FileStorage | None) -> Rules:
        options = {name: form[name] for name in OPTIONS if form.get(name, "").strip()}
        if not upload:
            with labelling(FORM_LABELS):
                return preset_rules(form.get("game", ""), form.get("players") or None, options)
        rules = load_rules(self._uploaded(upload))
        return preset_rules(
            rules.game, form.get("players") or rules.players, rules.changes() | options
        )

    def _uploaded(self, upload: FileStorage | None) -> NamedPath:
        """Save an upload. The name that the browser gives it is only ever shown."""
        if not upload:
            raise InputError("first choose a file")
        path = Path(tempfile.mkdtemp(dir=self._uploads.name), "upload")
        upload.save(path)
        return NamedPath((upload.filename or "")[-100:], path)
