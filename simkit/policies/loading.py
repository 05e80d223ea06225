"""Policies from their names, settings and files."""

import difflib
import functools
import itertools
import json
import logging
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from types import ModuleType
from typing import Any

from msgspec.structs import replace

from simkit.errors import InputError, PolicyError
from simkit.inputs.messages import listed, naming
from simkit.inputs.text import FilePath, path_from, read_text
from simkit.inputs.toml import read_toml
from simkit.inputs.values import parse_integer, parse_name, plain_name, unquoted
from simkit.policies.functions import declared
from simkit.policies.labels import leading_file, split_label
from simkit.policies.parameters import Parameter
from simkit.policies.policy import FOLDER_FILES, ROLES, NetworkFile, Part, Policy
from simkit.policies.shipped import (
    built_in_part,
    built_in_policy,
    has_tuned_weights,
    learner_of,
    what_is_learnt,
    with_defaults,
)
from simkit.policies.strategy_cards import card_text, is_card, read_card
from simkit.policies.trust import is_trusted
from simkit.policies.user.files import load_module, read_sources
from simkit.rules.ruleset import Rules
from simkit.strategies import library

FORMAT = 1
MAX_NAME_LENGTH = 10_000
NETWORK = "network"
MAX_POLICY_FILE_SIZE = 1_000_000


def load_policy(
    text: FilePath, rules: Rules | None = None, *, compiled: bool = True, trust: bool = False
) -> Policy:
    """The policy meant by `club`, `club:discard=safest,min_pile=4`, `mine.py` or `tuned.toml`.

    A label may come first, as in `Mine=mine.py`, and is then the policy's name. `expert` and the
    learnt players differ from table to table, so they need the `rules`. A `.py` file is run.
    The folder of a training or a tuning stands for the policy that it holds, and any Python in
    that is run only with `trust`.
    """
    name = str(text).strip()
    if len(name) > MAX_NAME_LENGTH:
        raise InputError(
            f"a policy's name is longer than the limit of {MAX_NAME_LENGTH:,} characters"
        )
    label, named = split_label(name) if isinstance(text, str) else ("", name)
    base, settings = _split(named)
    with naming(f"the policy {name}"):
        policy = _set(_base_policy(base, rules, trust), settings, Path(), rules)
    return replace(policy, name=label or name, compiled=compiled, stands_for=named if label else "")


def _split(text: str) -> tuple[str, dict[str, str]]:
    """Split a policy's name from its settings, which start at the last colon before an `=`."""
    file = leading_file(text)
    head, equals, _ = text[len(file) :].partition("=")
    if not equals or ":" not in head:
        base, colon, rest = text.partition(":")
        if colon and plain_name(base) in library.POLICIES and rest.strip():
            raise InputError(f"the policy {text}: a setting is NAME=VALUE, as in club:min_pile=4")
        return text.removesuffix(":"), {}
    base = file + head.rpartition(":")[0]
    settings: dict[str, str] = {}
    for setting in filter(str.strip, text[len(base) + 1 :].split(",")):
        key, equals, value = setting.partition("=")
        if not equals or key.strip() in settings:
            cause = "is given twice" if equals else "should be NAME=VALUE"
            raise InputError(f"the policy {text}: {key.strip()} {cause}")
        settings[key.strip()] = value
    return base, settings


def _base_policy(base: str, rules: Rules | None, trust: bool = False) -> Policy:
    if plain_name(base) not in library.POLICIES and os.path.isdir(base):
        for file_name in FOLDER_FILES:
            if Path(base, file_name).is_file():
                return _read_policy_file(Path(base, file_name), rules, trust)
        if not os.path.isfile(f"{base}.py"):
            raise InputError(f"this folder has no {listed(FOLDER_FILES)}")
    suffix = Path(base).suffix.lower()
    if suffix == ".toml":
        return _read_policy_file(Path(base), rules, trust)
    if suffix == ".py":
        file = _file_part(Path(base))
        roles = [role for role in ROLES if hasattr(load_module(file), role)]
        if not roles:
            raise PolicyError(f"{base} has no function called take, play or discard")
        _mention_near_misses(base, load_module(file))
        parts = {role: with_defaults(role, file) for role in roles}
        return replace(_base_policy(library.FALLBACK, rules), **parts)
    if suffix == ".net":
        _, learner = _network_file(Path(base))
        return _set(built_in_policy(learner, rules), {NETWORK: base}, Path(), rules)
    if plain_name(base) not in library.POLICIES and os.path.isfile(f"{base}.py"):
        raise InputError(f"a policy file is named with its ending: {base}.py")
    return built_in_policy(parse_name(base, library.POLICIES, "policy"), rules)


@functools.cache
def _mention_near_misses(file: str, module: ModuleType) -> None:
    """Warn of a misspelt part, which would quietly give way to the default policy's."""
    functions = [name for name, value in vars(module).items() if callable(value)]
    for role in (role for role in ROLES if role not in functions):
        for name in functions:
            if difflib.SequenceMatcher(None, role, name.lower()).ratio() > 0.8:
                logging.getLogger("simkit").warning(
                    "%s has `%s` but no `%s`, so %s's is used.", file, name, role, library.FALLBACK
                )


def _file_part(path: Path) -> Part:
    return Part(path.name, sources=read_sources(path), folder=str(path.parent))


def _is_code(name: object) -> bool:
    return not isinstance(name, Part) and unquoted(name).lower().endswith(".py")


def _is_saved(name: object) -> bool:
    return isinstance(name, str | os.PathLike) and unquoted(name).lower().endswith(".toml")


def _part(role: str, name: object, folder: Path, rules: Rules | None) -> Part:
    if isinstance(name, Part):
        return name
    if _is_saved(name):
        return _read_policy_file(folder / unquoted(name), rules, False).parts[role]
    if _is_code(name):
        return with_defaults(role, _file_part(folder / unquoted(name)))
    return built_in_part(role, parse_name(name, library.names(role), f"{role} strategy"), rules)


def _slots(parts: Mapping[str, Part]) -> Iterator[tuple[str, str, str, Parameter]]:
    """Each parameter's key, role and name. A key is the name, or `role.name` if that is taken.

    A user's parts come first. Parts share a key only if they declare its parameter alike.
    """
    owners: dict[str, object] = {}
    for role, part in sorted(parts.items(), key=lambda item: not item[1].sources):
        for name, parameter in declared(role, part).items():
            identity = bool(part.sources), parameter
            shared = owners.setdefault(name, identity) == identity and name not in (*ROLES, NETWORK)
            yield name if shared else f"{role}.{name}", role, name, parameter


def parameters_of(policy: Policy) -> dict[str, Parameter]:
    """Each parameter with its range and its value."""
    return {
        key: parameter._replace(value=policy.parts[role].parameters.get(name, parameter.default))
        for key, role, name, parameter in _slots(policy.parts)
    }


def with_settings(
    policy: Policy, settings: Mapping[str, object], rules: Rules | None = None
) -> Policy:
    """The policy with other parts (`take`, `play`, `discard`) or other values of parameters."""
    return _set(policy, settings, Path(), rules)


def _set(
    policy: Policy, settings: Mapping[str, object], folder: Path, rules: Rules | None
) -> Policy:
    parts = policy.parts
    for key, value in settings.items():
        if (role := plain_name(key)) in ROLES:
            part = _part(role, value, folder, rules)
            is_whole = is_card(part) or _is_saved(value)  # it brings its own parameters
            if is_whole or (part.name, part.sources) != (parts[role].name, parts[role].sources):
                parts[role] = part
    slots = list(_slots(parts))
    keys = [*(plain_name(slot[0]) for slot in slots), *ROLES]
    learned = any(map(learner_of, parts.values()))
    if learned:
        keys.append(NETWORK)
    given = {parse_name(key, keys, "setting"): value for key, value in settings.items()}
    values = {role: dict(part.parameters) for role, part in parts.items()}
    for key, role, name, parameter in slots:
        if plain_name(key) in given:
            with naming(key):
                values[role][name] = parameter.parse(given[plain_name(key)])
        elif rules is None and has_tuned_weights(parts[role].name) and name not in values[role]:
            raise InputError("expert has weights for each table: pass rules=load_rules(...)")
    named = _named_network(given[NETWORK], folder, parts) if NETWORK in given else {}

    def network_of(part: Part) -> NetworkFile | None:
        own = named.get(what_is_learnt(part)) or part.network
        return own or _network(policy, learner_of(part), rules)

    changed: dict[str, Any] = {
        role: replace(part, parameters=values[role], network=network_of(part))
        for role, part in parts.items()
    }
    return replace(policy, **changed)


def _network_file(path: Path) -> tuple[NetworkFile, str]:
    """Open a `.net` file, and say which player it is for."""
    from simkit.policies.networks import bytes_of, learner_in, open_network

    file = open_network(path)
    return file, learner_in(bytes_of(file))


def _named_network(name: object, folder: Path, parts: Mapping[str, Part]) -> dict[str, NetworkFile]:
    """Open a named file, and key it by what it holds: `network` or `tables`."""
    file, learner = _network_file(folder / unquoted(name))
    if (learns := library.traits_of(learner).learns) not in map(what_is_learnt, parts.values()):
        raise InputError(f"{unquoted(name)} is for {learner}, and this policy has no such part")
    return {learns: file}


def _network(policy: Policy, learner: str | None, rules: Rules | None) -> NetworkFile | None:
    """The network that the policy had for this learnt player, or else the table's."""
    if learner is None:
        return None
    from simkit.policies import networks

    for part in policy.parts.values():
        if part.network and learner_of(part) == learner:
            return part.network
    if rules is None:
        raise InputError(f"{learner} has a network for each table: pass rules=load_rules(...)")
    return networks.shipped_network(rules, learner)


def discard_strategies() -> dict[str, str]:
    """The built-in discard strategies, each with a sentence that describes it."""
    return {name: library.sentence(f) for name, f in library.strategies("discard").items()}


def _read_policy_file(path: Path, rules: Rules | None, trust: bool) -> Policy:
    text = read_text(path, MAX_POLICY_FILE_SIZE)

    def policy_of(table: dict[str, Any]) -> Policy:
        if any(map(_is_saved, table.values())):
            raise InputError("a policy file can't take a part from another. Copy the part into it")
        cards = {
            key: read_card(plain_name(key), value, text)
            for key, value in table.items()
            if plain_name(key) in ROLES and isinstance(value, dict)
        }
        return _policy_of(table | cards, path.parent, rules, trust or is_trusted(path))

    return read_toml(text, policy_of)


def _policy_of(table: dict[str, Any], folder: Path, rules: Rules | None, trust: bool) -> Policy:
    settings = {plain_name(key): value for key, value in table.items()}
    with naming("format"):
        number = parse_integer(settings.pop("format", FORMAT))
    if number != FORMAT:
        raise InputError(f"this version reads policy files of format {FORMAT}, not {number}")
    parameters = settings.pop("parameters", {})
    if not isinstance(parameters, dict) or not settings.keys() & set(ROLES):
        raise InputError("a policy file names a take, a play or a discard, and then [parameters]")
    settings |= parameters
    files = {str(folder / unquoted(value)) for value in settings.values() if _is_code(value)}
    if files and not trust:
        raise InputError(
            f"it has its own code, which would run with your rights: {', '.join(sorted(files))}. "
            "If you trust those files, add --trust, or in Python `trust=True` to `load_policy`."
        )
    return _set(_base_policy(library.FALLBACK, rules), settings, folder, rules)


def save_policy(policy: Policy, path: FilePath, note: str = "") -> None:
    """Write a TOML file that `load_policy` reads. It refers to a user's files by their paths.

    A network is saved beside it, under the same name with the ending `.net`. If another file has
    that name, it is kept, and the network goes to `NAME-2.net`.
    """
    file, network = Path(path), ""
    if file.suffix.lower() in (".py", ".net"):
        raise InputError(f"a saved policy's name ends in .toml, as in {file.stem}.toml")
    if policy.network and _names_its_network(policy):
        from simkit.policies.networks import bytes_of

        network = _save_network(bytes_of(policy.network), file)
    file.write_text(policy_text(policy, file.parent, network, note), encoding="utf-8")


def _save_network(data: bytes, beside: Path) -> str:
    """Write a network under the first name that is free or already holds it, and give that."""
    for number in itertools.count(1):
        path = beside.with_name(beside.stem + (f"-{number}.net" if number > 1 else ".net"))
        if not os.path.lexists(path):
            path.write_bytes(data)
            break
        if path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data:
            break
    return path.name


def _names_its_network(policy: Policy) -> bool:
    """Whether a saved policy's file should name its network.

    A file can name one. A mixture of learnt players has to go by the shipped ones. So does a
    strategy card where it can, which then needs no other file.
    """
    learnt = {(learner_of(part), part.network) for part in policy.parts.values() if part.network}
    several = len({file.digest for _, file in learnt}) > 1
    if not (several or any(map(is_card, policy.parts.values()))):
        return bool(learnt)
    from simkit.policies.networks import shipped_network

    own = any(shipped_network(f.trained_for, name).digest != f.digest for name, f in learnt)
    if own and several:
        raise InputError(f"{policy.name} plays with two networks, and a file can name only one")
    return own


def policy_text(policy: Policy, folder: Path, network: str, note: str) -> str:
    """A policy file for a folder in which any network of the policy has this name."""
    lines = [f"# {line}".rstrip() for line in note.splitlines()]
    lines.append(f"format = {FORMAT}")
    cards = {role: part for role, part in policy.parts.items() if is_card(part)}
    for role, part in policy.parts.items():
        name = part.name
        if part.sources:
            name = path_from(folder, Path(part.folder, name))
        if role not in cards:
            lines.append(f"{role} = {json.dumps(name, ensure_ascii=False)}")
    if _names_its_network(policy):
        lines.append(f"{NETWORK} = {json.dumps(network, ensure_ascii=False)}")
    parameters = parameters_of(policy)
    for role, part in cards.items():
        lines += ["", card_text(role, part)]
        parameters = {key: each for key, each in parameters.items() if key not in part.parameters}
    lines += ["", "[parameters]"] if parameters or not cards else []
    for key, parameter in parameters.items():
        bare = key.isascii() and key.isidentifier()
        lines.append(f"{key if bare else json.dumps(key)} = {json.dumps(parameter.value)}")
    return "\n".join(lines) + "\n"
