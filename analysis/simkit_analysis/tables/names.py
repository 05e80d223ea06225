"""Policies and runs as pages name them: briefly, and with nothing of the machine they were on."""

import os
import re
import shlex
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from msgspec import structs

from simkit.inputs.shells import words_without
from simkit.policies.policy import ROLES, Policy
from simkit.runs.reading.folder import Run

Named = Sequence[tuple[str, Policy]]

_WITH_SETTINGS = re.compile(r"([^=]+):([^:=]+=.*)", re.DOTALL)

_ROOT = r"(?:[a-z]:|~[\w.-]*|(?:\.[/\\])?\.\.)?[/\\]"
# A path ends where a setting or another file follows.
_NEXT = rf"[:,]\s*[\w.]+\s*=|[=,;]\s*{_ROOT}|\.(?:py|toml|net)\s*[,;]"
_FOLDERS = re.compile(
    rf"(?:^|(?<=[=,;]))\s*(?={_ROOT})(?:(?!{_NEXT}).)*[/\\](?=[^/\\:,])", re.IGNORECASE
)
_MOST_KEPT = 20


def short_names(named: Named) -> dict[str, str]:
    """The short name for each full one.

    A label stays as it is, and no two names become the same.
    """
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
    """The names that the user labelled or that come from a file, unless that is all of them."""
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


def shareable(runs: Sequence[Run]) -> list[Run]:
    """A path from outside the working folder keeps its file's name, and as few of its folders as
    tell it from the others. The command loses the options that say where it was played."""
    texts = {policy.name for run in runs for cell in run.cells for policy in cell.policies}
    texts |= {str(value) for run in runs for each in run.spec.settings for value in each.values()}
    for kept in range(_MOST_KEPT):
        cut = partial(_without_folders, kept=kept)
        if len(set(map(cut, texts))) == len(texts):
            break
    return [_retold(run, cut) for run in runs]


def _without_folders(text: str, kept: int) -> str:
    def last(match: re.Match[str]) -> str:
        folders = re.findall(r"[^/\\]+[/\\]", match[0])
        return "".join(folders[-kept:]) if kept else ""

    return _FOLDERS.sub(last, text)


def _retold(run: Run, cut: Callable[[str], str]) -> Run:
    def policy(own: Policy) -> Policy:
        return structs.replace(own, name=cut(own.name), stands_for=cut(own.stands_for))

    def within(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: within(each) for key, each in value.items()}
        if isinstance(value, list | tuple):
            return type(value)(map(within, value))
        return cut(value) if isinstance(value, str) else value

    spec = structs.replace(
        run.spec,
        cells=tuple(structs.replace(c, policies=tuple(map(policy, c.policies))) for c in run.cells),
        **{name: within(getattr(run.spec, name)) for name in ("labels", "settings", "experiment")},
    )
    manifest = structs.replace(run.manifest, command=_command(run.manifest.command, cut))
    return replace(run, spec=spec, manifest=manifest)


def _command(command: str, cut: Callable[[str], str]) -> str:
    words = words_without(command, "--out", "--scheduler")
    pairs = zip(["", *words], words, strict=False)
    return shlex.join(word if before == "--title" else cut(word) for before, word in pairs)
