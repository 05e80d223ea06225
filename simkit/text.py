"""What users save and type: text files in any usual encoding, numbers, switches and names."""

import codecs
import difflib
import io
import re
import reprlib
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from decimal import Decimal
from os import PathLike
from pathlib import Path
from typing import BinaryIO, TypeAlias

from simkit.errors import InputError

FilePath: TypeAlias = str | PathLike[str]

MAX_FILE_SIZE = 1_000_000
MAX_COUNT = 10**15

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),  # before UTF-16, whose mark it starts with
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_NUMBER = re.compile(
    r"(?P<digits>[+-]?(?:[1-9]\d{0,2}(?:[,'\s]\d{3})+|\d+(?:_\d+)*)(?:\.\d+)?(?:e\+?\d{1,2})?)"
    r"\s?(?P<scale>[kmbg]?)",
    re.IGNORECASE,
)
_SCALES = {"": 1, "k": 10**3, "m": 10**6, "b": 10**9, "g": 10**9}
_SWITCHES = {
    **dict.fromkeys(("true", "yes", "y", "on", "1"), True),
    **dict.fromkeys(("false", "no", "n", "off", "0"), False),
}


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


@contextmanager
def naming(place: str) -> Iterator[None]:
    """Put `place` before the message of any `InputError` from within."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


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


def parse_integer(value: object) -> int:
    """A whole number, or one typed as `1500`, `1,500`, `1_500`, `1.5e3` or `1.5k`."""
    if type(value) is int:
        if value.bit_length() > 128:
            raise InputError("the number is far too large")
        return value
    text = unquoted(value).replace("\N{MINUS SIGN}", "-")
    if re.fullmatch(r"[+-]?[1-9]\d{0,2}(\.\d{3})+", text):
        raise InputError(
            f"{quoted(value)} can be read in two ways: for thousands, write {text.replace('.', '')}"
        )
    match = _NUMBER.fullmatch(text) if len(text) <= 40 else None
    if match:
        numerator, denominator = Decimal(re.sub(r"[,'\s]", "", match["digits"])).as_integer_ratio()
        number, rest = divmod(numerator * _SCALES[match["scale"].lower()], denominator)
        if not rest:
            return number
    raise InputError(f"{quoted(value)} is not a whole number")


def parse_integers(value: object) -> tuple[int, ...]:
    """A list of whole numbers, or one typed as `0,1500`, `[0, 1,500]`, `0 1500` or `0; 1500`."""
    if isinstance(value, list | tuple):
        return tuple(parse_integer(item) for item in value)
    text = unquoted(value).strip("[]()").strip().removesuffix(",")
    # Where spaces or semicolons part the numbers, a bare comma may mark thousands.
    spaced = re.search(r"[;\s]", text)
    commas = r"(?<!\d),|,(?!\d{3}\b)|(?<=\d{4}),|(?<=\b0)," if spaced else ","
    items = re.split(f"{commas}|;", text)
    if len(items) == 1:
        items = text.split()
    if any(re.fullmatch(r"0\d\d", item.strip()) for item in items):
        raise InputError(
            f"{quoted(value)} can be read in two ways: write its numbers with no thousands marks"
        )
    return tuple(parse_integer(item) for item in items)


def parse_count(value: object) -> int:
    """How many of something, at least 1: `1000000`, `1_000_000`, `1,000,000`, `1e6` or `1M`."""
    count = parse_integer(value)
    if not 1 <= count <= MAX_COUNT:
        raise InputError(f"a count must be from 1 to {MAX_COUNT:,}, not {quoted(value)}")
    return count


def parse_boolean(value: object) -> bool:
    """A switch, typed in any case as true or false, yes or no, on or off, 1 or 0."""
    switch = _SWITCHES.get(unquoted(value).lower())
    if switch is None:
        raise InputError(f"{quoted(value)} is neither true nor false")
    return switch


def parse_name(value: object, names: Iterable[str], what: str) -> str:
    """The one of `names` that is meant, in any case and with `-` or a space for `_`."""
    known = list(names)
    name = plain_name(value)
    if name in known:
        return name
    nearest = difflib.get_close_matches(name[:80], known, n=1)
    hint = f"did you mean {nearest[0]}?" if nearest else f"choose from {listed(known)}"
    raise InputError(f"unknown {what} {quoted(value)}: {hint}")


def plain_name(value: object) -> str:
    """A name in the spelling that the program uses: `Hand-size` is `hand_size`."""
    return re.sub(r"[\s-]+", "_", unquoted(value).lower())


def unquoted(value: object) -> str:
    """The value as text, without the spaces and quotation marks around it."""
    text = quoted(value) if value is None or isinstance(value, int | list | dict) else str(value)
    return text.strip().strip("\"'\u2018\u2019\u201c\u201d\u201e").strip()


def quoted(value: object) -> str:
    """A user's value for a message: short, and with control characters spelt out."""
    if isinstance(value, int) and value.bit_length() > 128:
        return "a huge number"
    if value is None:
        return "null"
    text = repr(value[:60]) if isinstance(value, str) else reprlib.repr(value)
    return text if len(text) <= 60 else f"{text[:57]}..."


def listed(items: Iterable[object], word: str = "or") -> str:
    """`2, 4 or 6`."""
    texts = list(map(str, items))
    return f" {word} ".join(filter(None, (", ".join(texts[:-1]), *texts[-1:])))


def counted(number: int, noun: str, plural: str = "") -> str:
    """`1 deal`, `2,000 deals`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
