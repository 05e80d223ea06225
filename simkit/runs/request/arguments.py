"""From a caller's arguments to rules and policies, and back to names for a stored command."""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from simkit.errors import InputError
from simkit.inputs.values import plain_name
from simkit.policies import load_policy
from simkit.policies.labels import MAX_LABEL_LENGTH, leading_file, split_label
from simkit.policies.policy import ROLES, Policy
from simkit.rules.ruleset import Rules, load_rules
from simkit.store.policy_copies import part_name, saved_name, saved_text
from simkit.strategies import library

_FILES = re.compile(r"\.(py|toml)\b|network\s*=", re.IGNORECASE)
_FOLDERS = re.compile(r"[^:=,]*[/\\](?=[^/\\:,])")


def rules_in_force(
    game: str | os.PathLike[str] | Rules, players: int | None, changes: Mapping[str, object] | None
) -> Rules:
    if isinstance(game, Rules):
        return load_rules(game.game, players or game.players, {**game.changes(), **(changes or {})})
    return load_rules(game, players, changes)


def as_policy(policy: str | Policy, rules: Rules, compiled: bool = True) -> Policy:
    if isinstance(policy, Policy):
        return policy
    return load_policy(policy, compiled=compiled, rules=rules)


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

    It is the typed one if that needs no file. Otherwise the typed one becomes the label of the
    folder's copy of the Python file, or of the policy as the folder saves it.
    """
    typed = policy.stands_for or policy.name
    own = [part for part in policy.parts.values() if part.sources]
    file = leading_file(typed) if own and is_python_file(f"label={typed}") else ""
    settings, text = typed.removeprefix(file), saved_name(policy)
    is_known = file or plain_name(typed.partition(":")[0]) in library.POLICIES
    with suppress(InputError):
        # It is loaded again, since a policy that was changed in Python still has its old name.
        if (
            is_known
            and not _FILES.search(settings)
            and load_policy(typed, rules).parts == policy.parts
        ):
            if not file:
                return policy.typed
            text = part_name(own[0]) + settings
    try:
        saved_text(Path(), policy)
    except InputError:  # no file can hold a mixture of two networks
        return policy.typed
    name = policy.name if policy.stands_for else _FOLDERS.sub("", policy.name)
    label = " ".join(re.sub("[:=]", " ", name).split())[:MAX_LABEL_LENGTH]
    return text if plain_name(label) in ("", *ROLES, "network") else f"{label}={text}"
