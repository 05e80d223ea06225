"""Play seeded deals of Samba, Canasta Manzana and Classic Canasta.

Names are imported on first use, so that `import simkit` loads neither Numba nor Polars.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from simkit.errors import InputError, PolicyError, SimkitError
    from simkit.judging.match_equity import MatchEquity, match_equity
    from simkit.logs.checking import Verdict, check_deal
    from simkit.logs.transcript import transcript_of
    from simkit.rules.rule_sheet import rules_toml
    from simkit.rules.ruleset import Rules, load_rules
    from simkit.runs.folder import Run, open_run
    from simkit.runs.policy_check import check_policy
    from simkit.runs.replaying import replay
    from simkit.runs.runner import resume
    from simkit.runs.single import run

__version__ = "0.2.0"

__all__ = [
    "InputError",
    "MatchEquity",
    "PolicyError",
    "Rules",
    "Run",
    "SimkitError",
    "Verdict",
    "check_deal",
    "check_policy",
    "load_rules",
    "match_equity",
    "open_run",
    "replay",
    "resume",
    "rules_toml",
    "run",
    "transcript_of",
]

_HOMES = {
    "InputError": "simkit.errors",
    "MatchEquity": "simkit.judging.match_equity",
    "PolicyError": "simkit.errors",
    "Rules": "simkit.rules.ruleset",
    "Run": "simkit.runs.folder",
    "SimkitError": "simkit.errors",
    "Verdict": "simkit.logs.checking",
    "check_deal": "simkit.logs.checking",
    "check_policy": "simkit.runs.policy_check",
    "load_rules": "simkit.rules.ruleset",
    "match_equity": "simkit.judging.match_equity",
    "open_run": "simkit.runs.folder",
    "replay": "simkit.runs.replaying",
    "resume": "simkit.runs.runner",
    "rules_toml": "simkit.rules.rule_sheet",
    "run": "simkit.runs.single",
    "transcript_of": "simkit.logs.transcript",
}

if not TYPE_CHECKING:  # a type checker that saw this would accept any misspelt name

    def __getattr__(name):
        if name == "env":
            return import_module("simkit.env")
        if name not in _HOMES:
            raise AttributeError(f"module 'simkit' has no attribute {name!r}")
        return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
