"""The Python function behind a part, and the parameters that it declares."""

import inspect
from typing import Any

from simkit.engine.turn_loop import MAX_PARAMETERS
from simkit.errors import InputError, PolicyError
from simkit.policies.parameters import Parameter, declared_by
from simkit.policies.policy import Part
from simkit.policies.strategy_cards import is_card, parameters_of_card
from simkit.policies.user.files import load_module, path_of
from simkit.strategies import library


def function_of(role: str, part: Part) -> Any:
    """The Python function behind a part. This runs a user's file."""
    if not part.sources:
        if part.name not in (*library.names(role), library.CARD):
            raise InputError(f"this version has no {role} strategy called {part.name}")
        return library.strategy(role, part.name).function
    function = getattr(load_module(part), role, None)
    function = getattr(function, "py_func", function)
    path = path_of(part, part.name)
    if not inspect.isfunction(function):
        raise PolicyError(f"{path} has no function called `{role}`")
    arguments = inspect.signature(function).parameters.values()
    required = sum(argument.default is argument.empty for argument in arguments)
    plain = all(argument.kind is argument.POSITIONAL_OR_KEYWORD for argument in arguments)
    if not plain or required not in ((1, 2) if role == "discard" else (1,)):
        shape = "discard(view, card)" if role == "discard" else f"{role}(view)"
        raise PolicyError(
            f"{path}, line {function.__code__.co_firstlineno}: write it as `def {shape}`, "
            "with a default for each further argument"
        )
    return function


def declared(role: str, part: Part) -> dict[str, Parameter]:
    if is_card(part):
        return parameters_of_card(role, part)
    function = function_of(role, part)
    try:
        parameters = declared_by(function)
        if len(parameters) > MAX_PARAMETERS:
            raise PolicyError(f"a part may have at most {MAX_PARAMETERS} parameters")
    except (PolicyError, NameError) as error:
        code = function.__code__
        raise PolicyError(f"{code.co_filename}, line {code.co_firstlineno}: {error}") from None
    return parameters
