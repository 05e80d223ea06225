"""Commands as they are printed, for pasting into cmd.exe, PowerShell, sh or zsh."""

import os
import re
import shlex
from pathlib import Path

WINDOWS = os.name == "nt"

_BARE = re.compile(r"(?!=|-\w.*[.:])[\w./:=+-]+")  # zsh expands =x, and PowerShell splits -x.y
_LIVE_IN_SH = re.compile(r'["$`!\n]|\\\\|\\$')  # within double quotes
_LIVE_IN_POWERSHELL = re.compile(r'["“”„`\n]|\$[\w{(?^$:]')


def command_line(*words: str | Path) -> str:
    """Words in double quotes where they need any, since every shell takes those."""
    return " ".join(_quoted(_as_typed(word)) for word in words)


def stored_command_line(command: str) -> str:
    """Quote a folder's command for this system. Folders keep it quoted for sh everywhere."""
    try:
        words = shlex.split(command)
    except ValueError:
        return command
    return command_line(*words)


def words_without(command: str, *options: str) -> list[str]:
    """The words of a stored command, less these options with their values."""
    try:
        words = shlex.split(command)
    except ValueError:
        return []
    return [
        word
        for before, word in zip(["", *words], words, strict=False)
        if before not in options and word.partition("=")[0] not in options
    ]


def _as_typed(word: str | Path) -> str:
    mistakable = isinstance(word, Path) and str(word).startswith(("-", "~"))
    return f"./{word}" if mistakable else str(word)


def _quoted(word: str) -> str:
    """Quote a word, in this system's single quotes if a shell would act on it in double ones."""
    if _BARE.fullmatch(word):
        return word
    if not WINDOWS:
        return shlex.quote(word) if _LIVE_IN_SH.search(word) else f'"{word}"'
    if _LIVE_IN_POWERSHELL.search(word):
        return "'{}'".format(re.sub("['\u2018-\u201b]", r"\g<0>\g<0>", word))
    return '"{}"'.format(re.sub(r"\\+$", r"\g<0>\g<0>", word))  # \" would be a quote in the word
