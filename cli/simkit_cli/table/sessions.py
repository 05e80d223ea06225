"""All that is open at one table, and the ways to open more."""

import os
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from werkzeug.datastructures import FileStorage

from simkit.errors import InputError
from simkit.inputs.messages import listed, naming, quoted
from simkit.inputs.text import read_text
from simkit.notation.positions.position_file import MAX_POSITION_FILE_SIZE, refuse_rule_file
from simkit.notation.records.kinds import Kind, TextFile
from simkit.notation.records.lines import MAX_RECORD_SIZE, typed_deals
from simkit.policies.policy import Policy
from simkit.rules.ruleset import OPTIONS, Rules, load_rules, preset_rules
from simkit.runs.playing.searches import started
from simkit.runs.request.arguments import as_policy
from simkit.runs.workers.jobs import Threads
from simkit.strategies.library import POLICIES
from simkit_analysis.coaching.saved_game import SavedGame
from simkit_analysis.sitting.live import new_game
from simkit_analysis.sitting.position_draft import PositionDraft
from simkit_analysis.sitting.record_draft import RecordDraft
from simkit_cli.table import warming
from simkit_cli.table.game import GameSession
from simkit_cli.table.jobs import BackgroundJob
from simkit_cli.table.position import PositionSession
from simkit_cli.table.record import RecordSession
from simkit_cli.table.review import ReviewSession
from simkit_cli.table.session import Form, Session

KEPT_FILES = (SavedGame.FILE, RecordDraft.FILE, PositionDraft.FILE)


class SessionStore:
    def __init__(self, pool: Threads, against: str | Policy, partner: str | Policy) -> None:
        self.sessions: list[Session] = []
        self.usual = preset_rules("samba")
        """The rules that the first page offers."""
        self.named = [as_policy(policy, self.usual).name for policy in (against, partner)]
        self.policies: dict[str, str | Policy] = {name: name for name in POLICIES}
        """All that a page may choose from. Any other comes from the command line."""
        self.policies |= zip(self.named, (against, partner), strict=True)
        self._pool, self._lock = pool, threading.Lock()
        self._uploads = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)

    def warm_up(self) -> None:
        self.warming = BackgroundJob(warming.warm_up)

    def close(self) -> None:
        for job in (self.warming, *(session.job for session in self.sessions)):
            if job:
                job.is_stopped = True
        self._uploads.cleanup()

    def number_of(self, session: Session) -> int:
        """From 1. A new session is put on the table."""
        with self._lock:
            if session not in self.sessions:
                self.sessions.append(session)
            return self.sessions.index(session) + 1

    @staticmethod
    def file_in(folder: Path) -> str | None:
        return next((name for name in KEPT_FILES if (folder / name).is_file()), None)

    def reopen(self, folder: Path, trust: bool) -> None:
        if not (name := self.file_in(folder)):
            raise InputError(f"{folder} is not from a table: it has no {listed(KEPT_FILES)}")
        if name == SavedGame.FILE:
            self.number_of(GameSession(folder, trust, self._pool))
            return
        text = read_text(folder / name, MAX_RECORD_SIZE)
        with naming(str(folder / name)):
            if name == RecordDraft.FILE:
                self.number_of(RecordSession(RecordDraft.read(text), folder))
            else:
                self.number_of(PositionSession(PositionDraft.read(text), folder))

    def begin_game(
        self,
        rules: Rules,
        against: str | Policy,
        partner: str | Policy,
        match: bool,
        totals: tuple[int, int] = (0, 0),
        seed: int | None = None,
        out: str | os.PathLike[str] | None = None,
    ) -> Session:
        saved = new_game(rules, against, partner, match, totals, seed)
        saved.check()
        with started(out, saved) as (folder, _):
            has_code = saved.runs_user_code
        self.number_of(session := GameSession(folder, has_code, self._pool))
        return session

    def open(self, order: str, form: Form, upload: FileStorage | None) -> Session:
        """What a button of the first page asks for."""
        if order in ("play", "set up", "record"):
            rules = self._rules(form, upload)
            if order == "set up":
                return PositionSession(PositionDraft(rules))
            if order == "record":
                return RecordSession(RecordDraft.new(rules))
            against, partner = (self._policy(form.get(key, "")) for key in ("against", "partner"))
            return self.begin_game(rules, against, partner, "match" in form)
        with self._uploaded(upload) as (name, path):
            file = TextFile(path)
            file.expect(Kind.RECORD, Kind.LOGS if order == "review" else Kind.POSITION)
            if file.kind is Kind.POSITION:
                return PositionSession(PositionDraft.read(file.text(MAX_POSITION_FILE_SIZE)))
            if order != "review":
                return RecordSession(RecordDraft.read(file.text(MAX_RECORD_SIZE)))
            for deal in typed_deals(file.text(MAX_RECORD_SIZE)) if file.kind is Kind.RECORD else ():
                for line in deal.all("game"):
                    refuse_rule_file(line.words)
            return ReviewSession(name, path, None, None)

    def _policy(self, name: str) -> str | Policy:
        if name not in self.policies:
            raise InputError(f"{quoted(name)} is not on offer. Name it on the command line")
        return self.policies[name]

    def _rules(self, form: Form, upload: FileStorage | None) -> Rules:
        options = {name: form[name] for name in OPTIONS if form.get(name, "").strip()}
        if not upload:
            return preset_rules(form.get("game", ""), form.get("players") or None, options)
        with self._uploaded(upload) as (_, path):
            rules = load_rules(path)
        return preset_rules(
            rules.game, form.get("players") or rules.players, rules.changes() | options
        )

    @contextmanager
    def _uploaded(self, upload: FileStorage | None) -> Iterator[tuple[str, Path]]:
        """The name that the browser gives is only ever shown."""
        if not upload:
            raise InputError("first choose a file")
        name = (upload.filename or "")[-100:]
        path = Path(tempfile.mkdtemp(dir=self._uploads.name), "upload")
        upload.save(path)
        try:
            yield name, path
        except InputError as error:
            cause = str(error).replace(str(path), name)
            raise InputError(cause if str(path) in str(error) else f"{name}: {cause}") from None
