"""Every built-in policy, strategy and parameter, as plain data."""

from typing import Any

from simkit.policies.parameters import declared_by
from simkit.policies.policy import ROLES
from simkit.strategies import library
from simkit.strategies.blitz.facts import FACTS


def _described(role: str, name: str) -> dict[str, Any]:
    function = library.strategy(role, name).function
    parameters = {
        key: {
            "type": parameter.kind.__name__,
            "default": parameter.default,
            "low": parameter.low,
            "high": parameter.high,
            "meaning": parameter.meaning,
        }
        for key, parameter in declared_by(function).items()
    }
    return {"sentence": library.sentence(function), "parameters": parameters}


def catalogue() -> dict[str, dict[str, Any]]:
    """The named `policies`, the strategies for `take`, `play` and `discard`, and the `facts`."""
    named = {name: policy._asdict() for name, policy in library.POLICIES.items()}
    parts = {role: {name: _described(role, name) for name in library.names(role)} for role in ROLES}
    facts = {
        name: {"meaning": fact.meaning, "parts": fact.parts, "low": fact.low, "high": fact.high}
        for name, fact in FACTS.items()
    }
    return {"policies": named, **parts, "facts": facts}
