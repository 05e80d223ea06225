"""The result of a tuning."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from simkit.policies.policy import Policy
from simkit_analysis.document.blocks import DataTable, Document, TableRow
from simkit_analysis.document.leads import Lead, frame_of
from simkit_analysis.document.result import Result
from simkit_analysis.stats.intervals import Estimate
from simkit_analysis.tables.numbers import Shown
from simkit_analysis.tuning.evolution import Settings


def verdict_of(gain: Lead) -> str:
    """The verdict, from the lead of the tuned policy over the untuned one."""
    verb = ("can't be told apart from", "is better than", "is worse than")[gain.sign]
    return (
        f"The tuned policy {verb} {gain.b}: on fresh cards its gain against the pool is "
        f"{gain.gain}."
    )


@dataclass(frozen=True)
class Tuning(Result):
    """The result of `tune`. Every figure in it comes from cards that the search never saw."""

    policy: Policy
    file: Path
    """The tuned policy, for use wherever a policy is named."""
    verdict: str
    gain: Estimate
    """Points a deal over the untuned policy, both playing the pool on the same cards."""
    win_gain: Estimate | None
    """The same for the share of matches won, if matches were played."""
    before: Settings
    after: Settings
    _leads: Sequence[Lead]
    """Of the versions `before` and `after` over each opponent."""
    seed: int
    check_seed: int
    notes: Sequence[str] = ()
    """What limits the meaning of the figures."""

    @property
    def opponents(self) -> pl.DataFrame:
        """How the untuned and the tuned policy did against each opponent."""
        wins = self.win_gain and Estimate
        frame = frame_of(self._leads, b=str, a=str, margin=Estimate, win_rate=wins)
        return frame.rename({"b": "opponent", "a": "version"})

    def _fields(self) -> dict[str, Any]:
        gains = dict(zip(("gain", "low", "high"), self.gain.finite(), strict=True))
        if self.win_gain:
            gains |= zip(("win_gain", "win_low", "win_high"), self.win_gain.finite(), strict=True)
        keys = ("verdict", "file", "before", "after", "opponents", "seed", "check_seed", "notes")
        return {key: getattr(self, key) for key in keys} | gains

    def document(self) -> Document:
        values: list[TableRow] = [
            (name, Shown(str(self.before[name])), Shown(str(value)))
            for name, value in self.after.items()
        ]
        results = DataTable(
            "On fresh cards, with 95% intervals",
            ["opponent", "version", *self._leads[0].headings],
            [(lead.b, lead.a, *lead.cells()) for lead in self._leads],
        )
        closing = f"Seed {self.seed}. The tuned policy is {self.file}"
        if self.policy.runs_user_code:
            closing += "\nIt keeps a copy of your code, so add --trust wherever you name it."
        return Document(
            "A tuned policy",
            findings=[self.verdict],
            blocks=[DataTable("", ["parameter", "before", "after"], values), results],
            closing=closing,
            notes=self.notes,
        )
