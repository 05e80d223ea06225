"""Expanding `*` and `~` in paths, which the shells of Windows leave to the program."""

import glob
import os
from collections.abc import Iterator
from itertools import islice

import click

from simkit_cli.options import NameOrPath


def expanded(command: click.Command, words: list[str]) -> Iterator[str]:
    """The words after a command's name, with only its paths expanded."""
    if isinstance(command, click.Group) and words and words[0] in command.commands:
        yield words[0]
        yield from expanded(command.commands[words[0]], words[1:])
        return
    options = [param for param in command.params if isinstance(param, click.Option)]
    with_value = {flag: option for option in options if not option.is_flag for flag in option.opts}
    arguments = [param for param in command.params if isinstance(param, click.Argument)]
    rest = iter(words)
    for word in rest:
        if word in with_value:
            yield word
            for value in islice(rest, 1):
                yield from _meant(with_value[word], value)
        elif word.startswith("-") or not arguments:
            yield word
        else:
            yield from _meant(arguments[0] if arguments[0].nargs < 0 else arguments.pop(0), word)


def _meant(param: click.Parameter, word: str) -> list[str]:
    if not isinstance(param.type, click.Path | NameOrPath) or os.path.lexists(word):
        return [word]
    path = os.path.expanduser(word)  # noqa: PTH111, as Path would rewrite a policy's settings
    return sorted(glob.glob(path, recursive=True)) or [path]  # noqa: PTH207
