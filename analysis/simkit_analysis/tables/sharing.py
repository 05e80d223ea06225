"""Runs as a page or a chart tells of them to others: with nothing of the machine they were on."""

import re
import shlex
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from msgspec import structs

from simkit.inputs.shells import words_without
from simkit.policies.policy import Policy
from simkit.runs.reading.folder import Run

_ROOT = r"(?:[a-z]:|~[\w.-]*|(?:\.[/\\])?\.\.)?[/\\]"
# A path ends where a setting or another file follows.
_NEXT = rf"[:,]\s*[\w.]+\s*=|[=,;]\s*{_ROOT}|\.(?:py|toml|net)\s*[,;]"
_FOLDERS = re.compile(
    rf"(?:^|(?<=[=,;]))\s*(?={_ROOT})(?:(?!{_NEXT}).)*[/\\](?=[^/\\:,])", re.IGNORECASE
)
_MOST_KEPT = 20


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
