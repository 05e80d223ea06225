"""Text files, in any usual encoding."""

import io
import json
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
PEEK_BYTES = 4096


def read_bytes(path: FilePath, limit: int) -> bytes:
    with _opened(path) as stream:
        data = stream.read(limit + 1)
    if len(data) > limit:
        raise InputError(f"{file_name(path)} is larger than the limit of {limit:,} bytes")
    return data


def read_text(path: FilePath, limit: int = MAX_FILE_SIZE) -> str:
    """A file of at most `limit` bytes, with no byte order mark and `\\n` ending its lines.

    It may be UTF-8, UTF-16, UTF-32 or Windows-1252. The path `-` is standard input.
    """
    from bs4 import UnicodeDammit

    data = read_bytes(path, limit)
    usual = [json.detect_encoding(data), "windows-1252"]
    if not data.decode(usual[0], "replace"):
        return ""  # which UnicodeDammit would take for a failure, and complain of
    text = UnicodeDammit(data, user_encodings=usual).unicode_markup or ""
    return _plain(io.StringIO(text, newline=None).read(), path)


def peek_text(path: FilePath) -> str:
    """The start of a file, which is enough to tell its kind. Standard input still has it after."""
    if path != "-" and not Path(path).is_file():
        return ""  # a pipe can be read only once
    with _opened(path) as stream:
        if hasattr(stream, "peek"):
            data: bytes = stream.peek(PEEK_BYTES)
        else:
            data = stream.read(PEEK_BYTES)
            stream.seek(-len(data), io.SEEK_CUR)
    return data.decode(json.detect_encoding(data), "replace").replace("\ufeff", "")


def read_lines(path: FilePath, limit: int = MAX_FILE_SIZE) -> Iterator[str]:
    """The lines of a JSON file, in any of JSON's encodings. Only a line's length is limited."""
    with _opened(path) as stream:
        buffer: Any = stream if hasattr(stream, "peek") else io.BufferedReader(stream)
        reader = io.TextIOWrapper(buffer, json.detect_encoding(buffer.peek(4)), "replace")
        try:
            for number, line in enumerate(iter(lambda: reader.readline(limit + 1), ""), 1):
                if len(line) > limit:
                    raise InputError(
                        f"{file_name(path)}, line {number}: "
                        f"longer than the limit of {limit:,} characters"
                    )
                yield _plain(line, path)
        finally:
            if not buffer.closed:
                reader.detach()  # standard input is not ours to close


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
    """Importing Polars has the system go back to waiting for input after Ctrl-C."""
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
