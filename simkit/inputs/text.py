"""Text files, as editors and shells save them, and their paths."""

import io
import json
import os
import re
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any, BinaryIO, TextIO, TypeAlias

from simkit.errors import InputError

FilePath: TypeAlias = str | PathLike[str]

MAX_FILE_SIZE = 1_000_000
_UNSEEN = re.compile(r"\x1b\[[\d;]*+[mK]|[\u200b-\u200f\u2060\xad\x1a]|(?m:^```\w*$)")


def read_bytes(path: FilePath, limit: int) -> bytes:
    with _opened(path) as stream:
        data = stream.read(limit + 1)
    if len(data) > limit:
        raise InputError(f"{file_name(path)} is larger than the limit of {limit:,} bytes")
    return data


def read_text(path: FilePath, limit: int = MAX_FILE_SIZE) -> str:
    """A file of at most `limit` bytes, with no byte order mark and `\\n` ending its lines.

    It may be UTF-8, UTF-16 or UTF-32, and any other byte becomes `STRAY_BYTE`. The path `-` is
    standard input.
    """
    return _plain(_decoded(io.BytesIO(read_bytes(path, limit))).read(), path)


def read_lines(path: FilePath, limit: int = MAX_FILE_SIZE) -> Iterator[str]:
    """The lines of a file, decoded as by `read_text`. Only a line's length is limited."""
    with _opened(path) as stream:
        reader = _decoded(stream)
        try:
            for number, line in enumerate(iter(lambda: reader.readline(limit + 1), ""), 1):
                if len(line) > limit:
                    raise InputError(
                        f"{file_name(path)}, line {number}: "
                        f"longer than the limit of {limit:,} characters"
                    )
                yield _plain(line, path)
        finally:
            if not reader.closed:
                reader.detach()  # standard input is not ours to close


def _decoded(stream: Any) -> io.TextIOWrapper:
    buffer = stream if hasattr(stream, "peek") else io.BufferedReader(stream)
    return io.TextIOWrapper(buffer, json.detect_encoding(buffer.peek(4)), "replace")


def visible(text: str) -> str:
    """The text without colour codes, a chat's code fences and characters that take no room."""
    return _UNSEEN.sub("", text)


def _plain(text: str, path: FilePath) -> str:
    if "\0" in text:
        raise InputError(f"{file_name(path)} is not a text file, or is cut short")
    return text.replace("\ufeff", "")  # files that were joined have a mark at each start


def file_name(path: FilePath) -> str:
    """What a message calls the file."""
    return "standard input" if path == "-" else str(path)


def standard_input() -> TextIO:
    if sys.stdin is None or sys.stdin.closed:
        raise InputError("standard input is closed, so there is nothing to read")
    let_ctrl_c_end_waits()
    return sys.stdin


def let_ctrl_c_end_waits() -> None:
    """Let Ctrl-C end a wait for input, which importing Polars has the system go back to."""
    if sys.platform != "win32":
        signal.siginterrupt(signal.SIGINT, True)


@contextmanager
def _opened(path: FilePath) -> Iterator[BinaryIO]:
    try:
        if path == "-":
            yield standard_input().buffer
        elif Path(path).is_dir():
            raise InputError(f"{path} is a folder, not a file")
        else:
            with Path(path).open("rb") as stream:
                yield stream
    except FileNotFoundError:
        raise InputError(f"there is no file {path}") from None
    except OSError as error:
        raise InputError(f"can't read {file_name(path)}: {error.strerror}") from None


def path_from(folder: Path, file: Path) -> str:
    """The way to `file` from `folder`, which is relative unless they are on two drives."""
    # `..` leads out of where a link points, and on a Mac even the temporary folder is a link.
    start, end = folder.resolve(), file.parent.resolve() / file.name
    try:
        return Path(os.path.relpath(end, start)).as_posix()
    except ValueError:
        return end.as_posix()
