"""The result of a training."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from simkit.inputs.messages import listed
from simkit.policies.policy import Policy
from simkit_analysis.document.blocks import Chart, DataTable, Document
from simkit_analysis.document.leads import Lead, frame_of
from simkit_analysis.document.result import Result
from simkit_analysis.stats.intervals import Estimate
from simkit_analysis.tables.numbers import Shown, show
from simkit_analysis.training.plan import CurvePoint

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_CURVE_ROWS = 10


def verdict_of(leads: Sequence[Lead]) -> str:
    return f"On fresh cards the trained player {listed((lead.outcome for lead in leads), 'and')}."


@dataclass(frozen=True)
class Training(Result):
    """The result of `train`. Its figures come from cards that the training never saw."""

    policy: Policy
    file: Path
    """The trained policy, for use wherever a policy is named."""
    chart: Path
    seed: int
    check_seed: int
    _game: str
    _leads: Sequence[Lead]
    _points: Sequence[CurvePoint]

    @property
    def verdict(self) -> str:
        return verdict_of(self._leads)

    @property
    def opponents(self) -> pl.DataFrame:
        """The margin over each yardstick, in points a deal."""
        return frame_of(self._leads, b=str, margin=Estimate).rename({"b": "opponent"})

    @property
    def curve(self) -> pl.DataFrame:
        """The mean margin over the yardsticks after each stage, on other cards again."""
        return frame_of(self._points, deals=int, margin=float, low=float, high=float)

    def _fields(self) -> dict[str, Any]:
        keys = ("verdict", "file", "chart", "seed", "check_seed", "opponents", "curve")
        return {key: getattr(self, key) for key in keys}

    def curve_chart(self) -> Chart:
        """The learning curve, as a block of a document."""
        rows = [
            [Shown(f"{p.deals:,}"), show(Estimate.of_finite(p.margin, p.low, p.high), signed=True)]
            for p in self._points[:: -len(self._points) // _CURVE_ROWS][::-1]
        ]
        against = f"against {listed((lead.b for lead in self._leads), 'and')}"
        header = ["deals of training", "points a deal (95% interval)"]
        table = DataTable(f"The learning curve, {against}", header, rows)
        return Chart("curve", f"Learning {self._game}, {against}", self._draw, table=table)

    def document(self) -> Document:
        return Document(
            f"A player for {self._game}",
            findings=[self.verdict],
            blocks=[self.curve_chart()],
            closing=f"Chart: {self.chart}\nSeed {self.seed}. The trained policy is {self.file}",
        )

    def _draw(self) -> "Figure":
        from simkit_analysis.charts import style
        from simkit_analysis.charts.common import margin_curve

        figure, (axes,) = style.figure(2.8)
        margins = [Estimate.of_finite(p.margin, p.low, p.high) for p in self._points]
        size = 3.5 if len(margins) <= 30 else 0
        margin_curve(axes, [p.deals for p in self._points], margins, markersize=size)
        axes.set(xlabel="Deals of training", ylabel="Points a deal", xlim=(0, None))
        axes.locator_params(axis="x", nbins=4)
        return figure
