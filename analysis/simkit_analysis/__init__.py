"""Turn runs into answers: tables, intervals, charts and reports.

Names are imported on first use, so that a run's summary loads neither matplotlib nor scipy.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from simkit_analysis.experiments.advise import Advice, advise
    from simkit_analysis.experiments.agents import AgentComparison, compare_agent
    from simkit_analysis.experiments.ask import Answer, ask
    from simkit_analysis.experiments.compare import compare
    from simkit_analysis.experiments.comparison import Comparison
    from simkit_analysis.experiments.play import Sitting, play, resume_play
    from simkit_analysis.experiments.review import review
    from simkit_analysis.experiments.review_rows import DealReview
    from simkit_analysis.experiments.sweep import sweep
    from simkit_analysis.experiments.sweep_table import Sweep
    from simkit_analysis.experiments.train import resume_training, train
    from simkit_analysis.experiments.training import Training
    from simkit_analysis.experiments.tune import resume_tuning, tune
    from simkit_analysis.experiments.tuning import Tuning
    from simkit_analysis.report.page import write_report
    from simkit_analysis.report.pieces import chart, table
    from simkit_analysis.report.review import write_review
    from simkit_analysis.resuming import resume
    from simkit_analysis.tables.numbers import with_interval
    from simkit_analysis.tables.summary import summary

__all__ = [
    "Advice",
    "AgentComparison",
    "Answer",
    "Comparison",
    "DealReview",
    "Sitting",
    "Sweep",
    "Training",
    "Tuning",
    "advise",
    "ask",
    "chart",
    "compare",
    "compare_agent",
    "play",
    "resume",
    "resume_play",
    "resume_training",
    "resume_tuning",
    "review",
    "summary",
    "sweep",
    "table",
    "train",
    "tune",
    "with_interval",
    "write_report",
    "write_review",
]

_HOMES = {
    "Advice": "experiments.advise",
    "AgentComparison": "experiments.agents",
    "Answer": "experiments.ask",
    "Comparison": "experiments.comparison",
    "DealReview": "experiments.review_rows",
    "Sitting": "experiments.play",
    "Sweep": "experiments.sweep_table",
    "Training": "experiments.training",
    "Tuning": "experiments.tuning",
    "advise": "experiments.advise",
    "ask": "experiments.ask",
    "chart": "report.pieces",
    "compare": "experiments.compare",
    "compare_agent": "experiments.agents",
    "play": "experiments.play",
    "resume": "resuming",
    "resume_play": "experiments.play",
    "resume_training": "experiments.train",
    "resume_tuning": "experiments.tune",
    "review": "experiments.review",
    "summary": "tables.summary",
    "sweep": "experiments.sweep",
    "table": "report.pieces",
    "train": "experiments.train",
    "tune": "experiments.tune",
    "with_interval": "tables.numbers",
    "write_report": "report.page",
    "write_review": "report.review",
}

if not TYPE_CHECKING:  # a type checker that saw this would accept any misspelt name

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
