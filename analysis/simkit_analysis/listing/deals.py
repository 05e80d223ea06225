"""`simkit score` and `simkit replay`: check deals, and tell them turn by turn."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from simkit.errors import InputError
from simkit.inputs.text import FilePath
from simkit.notation.logs.checking import Verdict, check_deal
from simkit.notation.logs.reading import parse_log, read_logs
from simkit.notation.records.kinds import Kind, TextFile
from simkit_analysis.document.blocks import Document, Verbatim
from simkit_analysis.document.result import Result


@dataclass(frozen=True)
class ScoredDeal(Result):
    """The verdict on the log that starts at a `line` of its file."""

    line: int
    verdict: Verdict

    def _fields(self) -> dict[str, Any]:
        keys = ("legal", "end", "scores") if self.verdict.legal else ("legal", "turn", "reason")
        return {key: getattr(self.verdict, key) for key in keys}

    def document(self) -> Document:
        verdict = self.verdict
        if verdict.scores:
            said = "legal, end: {}, scores: {:,} and {:,}".format(verdict.end, *verdict.scores)
        else:
            where = "" if verdict.turn is None else f" at turn {verdict.turn}"
            said = f"illegal{where}: {verdict.reason}"
        return Document("A deal scored", findings=[f"line {self.line}: {said}"])


def score(file: FilePath) -> Iterator[ScoredDeal]:
    """Check and score each deal log in a file."""
    opened = TextFile(file)
    opened.expect(Kind.LOGS)
    return (ScoredDeal(line, check_deal(log)) for line, log in read_logs(file, opened.lines))


@dataclass(frozen=True)
class ToldDeal(Result):
    """A deal, which is told turn by turn. Its data are its `log`."""

    log: dict[str, Any]

    def record(self) -> str:
        """The deal as a typed record."""
        from simkit.notation.records.writing import record_text

        if "seat" not in self.log:
            raise InputError("A record is what one seat saw, so it needs --seat.")
        return record_text(parse_log(self.log), self.log["deal"])

    def _fields(self) -> dict[str, Any]:
        return self.log

    def document(self) -> Document:
        from simkit.notation.logs.transcript import transcript_of

        log, heading = self.log, f"Deal {self.log['deal']}"
        if "policies" in log:
            heading += ": side 0 is {}, side 1 is {}".format(*log["policies"])
        return Document("A deal", blocks=[Verbatim(f"{heading}\n{transcript_of(log)}")])


def replay(
    source: FilePath,
    deals: int | range | None = None,
    *,
    where: str | None = None,
    limit: int | None = None,
    seat: int | None = None,
    trust: bool = False,
) -> Iterator[ToldDeal]:
    """Tell the deals of a run folder, a log file or a typed record, as `simkit replay` does.

    A log with a slip is told up to there, and then the error is raised.
    """
    from simkit.notation.logs.seat_logs import as_seen_by
    from simkit.notation.logs.writing import log_data
    from simkit.runs.reading import replaying
    from simkit_analysis.coaching.sources import is_run, legal_logs

    if is_run(source):
        if deals is None and where is None:
            raise InputError("Choose deals with --deal or --where.")
        for log in replaying.replay(source, deals, where=where, limit=limit, trust=trust):
            if seat is not None:
                labels = {key: log[key] for key in ("deal", "policies")}
                log = labels | log_data(as_seen_by(parse_log(log), seat))
            yield ToldDeal(log)
        return
    if where is not None:
        raise InputError("--where needs a run folder. Choose a file's deals with --deal.")
    for found in islice(legal_logs(source, deals, seat, trust), limit):
        for note in found.notes:
            logging.getLogger("simkit").warning("%s", note)
        yield ToldDeal({"deal": found.number} | log_data(found.log))
        if found.fault:
            raise found.fault
