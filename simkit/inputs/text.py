"""Text files, in any usual encoding."""

import codecs
import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import BinaryIO, TypeAlias

from simkit.errors import InputError

FilePath: TypeAlias = str | PathLike[str]

MAX_FILE_SIZE = 1_000_000

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),  # before UTF-16, whose mark it starts with
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_text(path: FilePath, limit: int = MAX_FILE_SIZE) -> str:
    """A file of at most `limit` bytes, with no byte order mark and `\\n` ending its lines.

    It may be UTF-8, UTF-16 or Windows-1252. The path `-` is standard input.
    """
    with _opened(path) as stream:
        data = stream.read(limit + 1)
    if len(data) > limit:
        raise InputError(f"{file_name(path)} is larger than the limit of {limit:,} bytes")
    return "".join(_decoded_lines(io.BufferedReader(io.BytesIO(data)), file_name(path), limit))


def read_lines(path: FilePath, limit: int = MAX_FILE_SIZE) -> Iterator[str]:
    """As `read_text`, but a line at a time: only a line's length is limited, not the file's."""
    with _opened(path) as stream:
        yield from _decoded_lines(stream, file_name(path), limit)


def file_name(path: FilePath) -> str:
    """What a message calls the file."""
    return "standard input" if path == "-" else str(path)


@contextmanager
def _opened(path: FilePath) -> Iterator[BinaryIO]:
    try:
        if path == "-":
            yield sys.stdin.buffer
        elif Path(path).is_dir():
            raise InputError(f"{path} is a folder, not a file")
        else:
            with Path(path).open("rb") as stream:
                yield stream
    except FileNotFoundError:
        raise InputError(f"there is no file {path}") from None
    except OSError as error:
        raise InputError(f"can't read {file_name(path)}: {error.strerror}") from None


def _decoded_lines(stream: BinaryIO, name: str, limit: int) -> Iterator[str]:
    buffer = stream if isinstance(stream, io.BufferedReader) else io.BufferedReader(stream)  # type: ignore[type-var]
    encoding = _encoding(buffer.peek(4)[:4])
    errors = "surrogateescape" if encoding == "utf-8" else "strict"
    reader = io.TextIOWrapper(buffer, encoding, errors)
    try:
        for number, line in enumerate(iter(lambda: reader.readline(limit + 1), ""), 1):
            if "\0" in line:
                raise InputError(f"{name} is not a text file")
            if len(line) > limit:
                raise InputError(
                    f"{name}, line {number}: longer than the limit of {limit:,} characters"
                )
            yield line if line.isascii() else _mended(line)
    except UnicodeError:
        raise InputError(f"{name} is not a text file, or is cut short") from None
    finally:
        if not buffer.closed:
            reader.detach()  # standard input is not ours to close


def _encoding(start: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if start.startswith(mark):
            return encoding
    # With no mark, UTF-16 shows in the zero half of a first character that is Latin.
    if len(start) > 1 and (start[0] == 0) != (start[1] == 0):
        return "utf-16-be" if start[0] == 0 else "utf-16-le"
    return "utf-8"


def _mended(line: str) -> str:
    """The line read as Windows-1252 if it is not UTF-8. Joined files have marks on any line."""
    line = line.lstrip("\ufeff")
    try:
        line.encode()
    except UnicodeEncodeError:
        return line.encode(errors="surrogateescape").decode("cp1252", errors="replace")
    return line
