"""The built-in parts and policies, as data."""

import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from simkit.policies.functions import declared
from simkit.policies.policy import ROLES, NetworkFile, Part, Policy
from simkit.policies.user.files import borrowed_by
from simkit.rules.presets import lineage
from simkit.rules.ruleset import Rules
from simkit.strategies import library

TUNED = Path(library.__file__).parent / "expert" / "tuned"


def shipped_for(game: str, players: int, folders: Sequence[Path], suffix: str) -> Path:
    """A table's own file, or else that of the game which its game is based on."""
    files = (folder / f"{name}-{players}{suffix}" for name in lineage(game) for folder in folders)
    return next(file for file in files if file.exists())


def with_defaults(role: str, part: Part) -> Part:
    return replace(part, parameters={name: p.default for name, p in declared(role, part).items()})


def has_tuned_weights(name: str) -> bool:
    """Whether a built-in strategy's parameters have values of their own for each table."""
    traits = library.traits_of(name)
    return traits.is_tuned and not traits.advisor


def built_in_part(role: str, name: str, rules: Rules | None) -> Part:
    part = with_defaults(role, Part(name))
    if not has_tuned_weights(name):
        return part
    if rules is None:
        return Part(name)  # of use only if every weight is then given, as in a saved policy
    file = shipped_for(rules.game, rules.players, [TUNED], ".toml")
    tuned = tomllib.loads(file.read_text(encoding="utf-8"))["parameters"]
    return replace(part, parameters={k: tuned.get(k, v) for k, v in part.parameters.items()})


def built_in_policy(name: str, rules: Rules | None) -> Policy:
    named = library.POLICIES[name]
    take, play, discard = (built_in_part(role, getattr(named, role), rules) for role in ROLES)
    return Policy(name, take, play, discard)


def learner_of(part: Part) -> str | None:
    """The player whose network a part needs, if any."""
    names = {name for _, name in borrowed_by(part)} if part.sources else {part.name}
    return next((name for name in library.LEARNERS if name in names), None)


def what_is_learnt(part: Part) -> str:
    """What a part plays with: `network`, `tables`, or nothing."""
    return library.traits_of(learner_of(part) or "").learns


def with_network(policy: Policy, file: NetworkFile | None) -> Policy:
    """The policy with this network in its parts that learn as the first such part does."""
    learns = {role: what_is_learnt(part) for role, part in policy.parts.items()}
    first = next(filter(None, learns.values()), None)
    parts: dict[str, Any] = {
        role: replace(part, network=file)
        for role, part in policy.parts.items()
        if learns[role] == first
    }
    return replace(policy, **parts)
