"""From a policy, which is data, to a player: the record of addresses that the engine calls."""

import functools
import inspect
import threading
from typing import Any

from simkit.engine.play import MAX_PARAMETERS, Player, Strategy
from simkit.errors import InputError, PolicyError
from simkit.policies import library
from simkit.policies.adapters import adapt
from simkit.policies.parameters import Parameter, declared_by
from simkit.policies.policy import Part, Policy
from simkit.policies.user_files import load_module, path_of
from simkit.rules import Rules, load_rules

_parts: dict[tuple[Any, ...], Any] = {}
_lock = threading.RLock()


def function_of(role: str, part: Part) -> Any:
    """The Python function behind a part. This runs a user's file."""
    if not part.sources:
        if part.name not in library.names(role):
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
    function = function_of(role, part)
    try:
        parameters = declared_by(function)
        if len(parameters) > MAX_PARAMETERS:
            raise PolicyError(f"a part may have at most {MAX_PARAMETERS} parameters")
    except (PolicyError, NameError) as error:
        code = function.__code__
        raise PolicyError(f"{code.co_filename}, line {code.co_firstlineno}: {error}") from None
    return parameters


def _machine_code(role: str, part: Part, compiled: bool) -> Any:
    function = function_of(role, part)
    if not part.sources:
        return adapt(role, function, library.strategy(role, part.name), f"{role}_{part.name}")
    from simkit.policies.guests import Uncompiled, compile_guest

    return compile_guest(role, function, part) if compiled else Uncompiled(role, function)


def _fill(strategy: Strategy, role: str, part: Part, compiled: bool) -> None:
    key = (role, part.name, part.folder, compiled or not part.sources, *part.sources.items())
    with _lock:
        if key not in _parts:
            _parts[key] = _machine_code(role, part, compiled), declared(role, part)
        code, parameters = _parts[key]
        strategy.address = code.address
    for place, (name, parameter) in enumerate(parameters.items()):
        strategy.values[place] = part.parameters.get(name, parameter.default)


@functools.cache
def _advisor(game: str, players: int) -> Player:
    """Cached for good, since other records hold its address."""
    from simkit.policies.loading import load_policy

    rules = load_rules(game, players)
    return player_of(load_policy("expert", rules=rules), rules)


def player_of(policy: Policy, rules: Rules) -> Player:
    """Compiles, or loads from the cache, whatever this process has not yet used."""
    player = Player.new()
    for role, part in policy.parts.items():
        _fill(getattr(player, role), role, part, policy.compiled)
        if part.name == "search":
            with _lock:
                getattr(player, role).advisor = _advisor(rules.game, rules.players).pointer
    return player
