"""Play seeded deals of Samba, Canasta Manzana and Classic Canasta.

Names are imported on first use, so that `import simkit` loads neither Numba nor Polars.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from simkit.checker import Verdict, check_deal
    from simkit.errors import InputError, PolicyError, SimkitError
    from simkit.rule_sheet import rules_toml
    from simkit.rules import Rules, load_rules
    from simkit.runs.folder import Run, open_run
    from simkit.runs.replaying import replay
    from simkit.runs.runner import resume
    from simkit.runs.single import run
    from simkit.runs.trial import check_policy
    from simkit.transcript import transcript_of

__version__ = "0.1.0"

__all__ = [
    "InputError",
    "PolicyError",
    "Rules",
    "Run",
    "SimkitError",
    "Verdict",
    "check_deal",
    "check_policy",
    "load_rules",
    "open_run",
    "replay",
    "resume",
    "rules_toml",
    "run",
    "transcript_of",
]

_HOMES = {
    "InputError": "simkit.errors",
    "PolicyError": "simkit.errors",
    "Rules": "simkit.rules",
    "Run": "simkit.runs.folder",
    "SimkitError": "simkit.errors",
    "Verdict": "simkit.checker",
    "check_deal": "simkit.checker",
    "check_policy": "simkit.runs.trial",
    "load_rules": "simkit.rules",
    "open_run": "simkit.runs.folder",
    "replay": "simkit.runs.replaying",
    "resume": "simkit.runs.runner",
    "rules_toml": "simkit.rule_sheet",
    "run": "simkit.runs.single",
    "transcript_of": "simkit.transcript",
}

if not TYPE_CHECKING:  # a type checker that saw this would accept any misspelt name

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module 'simkit' has no attribute {name!r}")
        return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
