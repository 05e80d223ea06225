"""Policies' names as pages and charts show them: what several share is said once."""

import os
import re
from collections import Counter
from collections.abc import Sequence

from simkit.policies.policy import ROLES, Policy

Named = Sequence[tuple[str, Policy]]

_WITH_SETTINGS = re.compile(r"([^=]+):([^:=]+=.*)", re.DOTALL)


def short_names(named: Named) -> dict[str, str]:
    """By full name. A label stays as it is, and no two names become the same."""
    short = {name: name for name, _ in named}
    unlabelled = [name for name, policy in named if not policy.stands_for]
    for bare in (True, False):
        if _distinct(tried := short | _without_base(named, bare)):
            short = tried
            break
    tried = short | _without_folder({name: short[name] for name in unlabelled})
    return tried if _distinct(tried) else short


def key_to_names(named: Named) -> str:
    """A sentence that says what was left out of the names, if anything was."""
    cut = [(name, short) for name, short in short_names(named).items() if short != name]
    if not cut:
        return ""
    name, short = cut[0]
    return f"“{short}” stands for {name}{', and so on' if len(cut) > 1 else ''}."


def own_names(named: Named) -> set[str]:
    """Those that the user labelled or that come from a file, unless that is all of them."""
    own = {
        name
        for name, policy in named
        if policy.stands_for or policy.runs_user_code or re.search(r"\.(toml|net)\b", name, re.I)
    }
    if len(own) == len(named):
        own = {name for name, policy in named if policy.runs_user_code}
    return own if len(own) < len(named) else set()


def _distinct(short: dict[str, str]) -> bool:
    return len(set(short.values())) == len(short)


def _without_base(named: Named, bare: bool) -> dict[str, str]:
    """If just one policy comes in several forms, the settings that tell those apart.

    `bare` also leaves out the `discard=` of names that differ in nothing but that.
    """
    parsed = {name: _parsed(policy.stands_for or name) for name, policy in named}
    counts = Counter(base for base, _ in parsed.values())
    bases = {base for base, settings in parsed.values() if settings and counts[base] > 1}
    if len(bases) != 1:
        return {}
    family = {name: settings for name, (base, settings) in parsed.items() if base in bases}
    shared = set.intersection(*map(set, family.values()))
    left = {
        name: [setting for setting in family[name] if setting not in shared]
        for name, policy in named
        if name in family and not policy.stands_for
    }
    keys = {setting.partition("=")[0] for settings in left.values() for setting in settings}
    if bare and len(keys) == 1 and keys <= {*ROLES, "network"}:
        return {name: own[0].partition("=")[2] for name, own in left.items() if own}
    return {name: ",".join(own) for name, own in left.items() if own}


def _parsed(name: str) -> tuple[str, list[str]]:
    match = _WITH_SETTINGS.fullmatch(name)
    if not match:
        return name, []
    return match[1], [setting.strip() for setting in match[2].split(",") if setting.strip()]


def _without_folder(short: dict[str, str]) -> dict[str, str]:
    paths = {name: text for name, text in short.items() if re.match(r"[^=]*[/\\]", text)}
    start = os.path.commonprefix([text.partition("=")[0] for text in paths.values()])  # noqa: RUF071
    folder = max(start.rfind("/"), start.rfind("\\")) + 1
    return {name: text[folder:] for name, text in paths.items()} if len(paths) > 1 else {}
