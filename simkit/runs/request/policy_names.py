"""Policies as a stored command names them: with no file but the folder's own copies."""

import json
from contextlib import suppress
from pathlib import PurePath
from typing import Any

from msgspec.structs import replace

from simkit.errors import InputError
from simkit.inputs.values import plain_name
from simkit.policies import load_policy, parameters_of
from simkit.policies.labels import leading_file, split_label
from simkit.policies.policy import ROLES, Policy
from simkit.policies.shipped import built_in_part, learner_of, with_defaults
from simkit.rules.ruleset import Rules
from simkit.store.policy_copies import network_name, part_name
from simkit.strategies import library


def is_python_file(policy: str | Policy) -> bool:
    """Whether a name starts with a Python file, as `mine.py:x=1` does but not `club:take=a.py`."""
    if isinstance(policy, Policy):
        return False
    _, text = split_label(policy)
    file = leading_file(text)
    pieces = [file] if file else [piece for piece in text.split(":") if "=" not in piece]
    return any(piece.lower().endswith(".py") for piece in pieces)


def name_in_folder(policy: Policy, rules: Rules) -> str:
    """The name that gives this policy to somebody who is in its folder, and has nothing else.

    It is the typed one if that needs no file. Otherwise it spells out the parts and the changed
    parameters, and the typed one becomes its label.
    """
    if _needs_no_file(policy, rules):
        return policy.typed
    names = {role: part_name(part) for role, part in policy.parts.items()}
    base, implied = _base(policy, names)
    settings = {role: name for role, name in names.items() if implied.get(role) != name}
    settings |= _changed_parameters(policy, rules) | _own_network(policy, rules)
    text = ":".join(filter(None, [base, ",".join(f"{k}={v}" for k, v in settings.items())]))
    path = PurePath(policy.name)
    label = path.name if path.anchor or ".." in path.parts else policy.name
    with suppress(InputError):  # not every name can be a label
        if split_label(f"{label}={text}") == (label, text):
            return f"{label}={text}"
    return text


def _needs_no_file(policy: Policy, rules: Rules) -> bool:
    """It is loaded again, since a policy that was changed in Python still has its old name."""
    typed = policy.stands_for or policy.name
    if plain_name(typed.partition(":")[0]) not in library.POLICIES:
        return False
    if policy.runs_user_code or "network" in typed.lower():
        return False
    with suppress(InputError):
        return load_policy(typed, rules).parts == policy.parts
    return False


def _base(policy: Policy, names: dict[str, str]) -> tuple[str, dict[str, str]]:
    """What the name starts with, and the parts that this gives."""
    files = [names[role] for role, part in policy.parts.items() if part.name.endswith(".py")]
    if files and is_python_file(policy.stands_for or f"_={policy.name}"):
        return files[0], {role: name for role, name in names.items() if name == files[0]}
    known = {
        name: {role: getattr(named, role) for role in ROLES}
        for name, named in library.POLICIES.items()
    }
    return max(
        known.items(), key=lambda each: (len(each[1].items() & names.items()), each[0] == "club")
    )


def _changed_parameters(policy: Policy, rules: Rules) -> dict[str, str]:
    parts: dict[str, Any] = {
        role: with_defaults(role, part) if part.sources else built_in_part(role, part.name, rules)
        for role, part in policy.parts.items()
    }
    usual = parameters_of(replace(policy, **parts))
    own = parameters_of(policy).items()
    return {key: json.dumps(each.value) for key, each in own if each.value != usual[key].value}


def _own_network(policy: Policy, rules: Rules) -> dict[str, str]:
    """The setting for a network that is not the one shipped for the table."""
    for part in policy.parts.values():
        if part.network and (learner := learner_of(part)):
            from simkit.policies.networks import shipped_network

            if shipped_network(rules.game, rules.players, learner).digest != part.network.digest:
                return {"network": network_name(part.network)}
    return {}
