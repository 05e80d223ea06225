"""Turn runs into answers: tables, intervals, charts and reports.

Names are imported on first use, so that a run's summary loads neither matplotlib nor scipy.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from simkit_analysis.report.page import write_report
    from simkit_analysis.report.pieces import chart, table
    from simkit_analysis.resuming import resume
    from simkit_analysis.tables.summary import summary

__all__ = [
    "chart",
    "resume",
    "summary",
    "table",
    "write_report",
]

_HOMES = {
    "chart": "report.pieces",
    "resume": "resuming",
    "summary": "tables.summary",
    "table": "report.pieces",
    "write_report": "report.page",
}

if not TYPE_CHECKING:  # a type checker that saw this would accept any misspelt name

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
