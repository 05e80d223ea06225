"""Compiling a user's own functions, which have no types written on them."""

import warnings
from types import FunctionType
from typing import Any

import numba
from numba.core.registry import cpu_target

from simkit.native.jit import Compiled, own_settings

_registered: dict[Any, Any] = {}


def compile_on_call(function: FunctionType) -> Any:
    """Let compiled code call a plain function by its own name, with every index checked."""
    if function not in _registered:
        with own_settings():
            compiled = numba.njit(
                function,
                boundscheck=True,
                error_model="python",
                no_cpython_wrapper=True,
                forceinline=True,
            )
        cpu_target.typing_context.insert_global(function, numba.types.Dispatcher(compiled))
        _registered[function] = compiled
    return _registered[function]


def compile_quietly(compiled: Compiled) -> None:
    """Compile without Numba's warnings, which are about its own workings."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", numba.NumbaWarning)
        compiled.dispatcher  # noqa: B018
