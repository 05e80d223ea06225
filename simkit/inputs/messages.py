"""Putting users' values and counts into messages."""

import math
import re
import reprlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from types import MappingProxyType

from simkit.errors import InputError

MOST_PROBLEMS = 20
STRAY_BYTE = "\N{REPLACEMENT CHARACTER}"
NOT_UTF_8 = "the file is not UTF-8: choose that encoding in your editor's Save As"


@contextmanager
def naming(place: str) -> Iterator[None]:
    """Put `place` before the message of any `InputError` from within."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


Labels = Mapping[str | tuple[str, bool], str]
"""What a form calls each key of a file, and each switch when it is on or off."""
_LABELS: ContextVar[Labels] = ContextVar("labels", default=MappingProxyType({}))


@contextmanager
def labelling(labels: Labels) -> Iterator[None]:
    """Let the messages that are made within use a form's labels, and not a file's keys."""
    token = _LABELS.set(labels)
    try:
        yield
    finally:
        _LABELS.reset(token)


def key_name(key: str, mark: str = "") -> str:
    """What a message calls a key of a rule or position file: its label, or itself between marks."""
    return _LABELS.get().get(key, f"{mark}{key}{mark}")


def switch_text(key: str, is_on: bool) -> str:
    """How a message says that a switch is on or off: by its label, or as in `runs = true`."""
    return _LABELS.get().get((key, is_on), f"{key} = {str(is_on).lower()}")


_CONTROL_CODE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: object) -> str:
    """Text with its control codes spelt out, so that a file's name can't drive the terminal."""
    return _CONTROL_CODE.sub(lambda code: repr(code[0])[1:-1], str(text))


def quoted(value: object) -> str:
    """A user's value for a message: short, and with control characters spelt out."""
    if isinstance(value, int) and value.bit_length() > 128:
        return "a huge number"
    if value is None:
        return "null"
    text = repr(value[:60]) if isinstance(value, str) else reprlib.repr(value)
    text = text if len(text) <= 60 else f"{text[:57]}..."
    return f"{text} ({NOT_UTF_8})" if STRAY_BYTE in text else text


def listed(items: Iterable[object], word: str = "or") -> str:
    """Join items as in `2, 4 or 6`."""
    texts = list(map(str, items))
    return f" {word} ".join(filter(None, (", ".join(texts[:-1]), *texts[-1:])))


def counted(number: int, noun: str, plural: str = "") -> str:
    """A number with its noun: `1 deal`, `2,000 deals`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def byte_size(size: float) -> str:
    """A size in words: `12 kB`, `3.4 MB`, `1,200.0 GB`."""
    if size < 1e6:
        return f"{math.ceil(size / 1e3):,} kB"
    return f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{size / 1e6:,.1f} MB"


class Problems:
    """Gathers what is wrong with a file, so that all of it can be told at once."""

    def __init__(self) -> None:
        self.found: list[str] = []

    @contextmanager
    def noting(self, key: str = "") -> Iterator[None]:
        """Keep any `InputError` from within, as that of any `key`, and go on after the block."""
        try:
            yield
        except InputError as error:
            self.found.append(f"{key_name(key)}: {error}" if key else str(error))

    def raise_any(self) -> None:
        found = list(dict.fromkeys(self.found))
        if len(found) > 1:
            shown = "".join(f"\n- {problem}" for problem in found[:MOST_PROBLEMS])
            raise InputError(f"there are {len(found)} problems:{shown}")
        if found:
            raise InputError(found[0])
