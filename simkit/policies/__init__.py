"""Policies: naming them, changing their parts and parameters, and saving them."""

from importlib import import_module
from typing import TYPE_CHECKING

from simkit.policies.policy import Policy

if TYPE_CHECKING:
    from simkit.policies.lending import built_in
    from simkit.policies.loading import (
        discard_strategies,
        load_policy,
        parameters_of,
        save_policy,
        with_settings,
    )
else:

    def __getattr__(name):
        # Reading a run folder needs `Policy`, and should not have to import Numba.
        if name not in __all__:
            raise AttributeError(f"module 'simkit.policies' has no attribute {name!r}")
        home = "lending" if name == "built_in" else "loading"
        return getattr(import_module(f"{__name__}.{home}"), name)


__all__ = [
    "Policy",
    "built_in",
    "discard_strategies",
    "load_policy",
    "parameters_of",
    "save_policy",
    "with_settings",
]
