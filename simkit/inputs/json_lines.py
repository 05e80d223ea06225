"""Streaming the JSON values of a file, whether each has a line or is spread over many."""

import json
from collections.abc import Iterable, Iterator

from simkit.errors import InputError
from simkit.inputs.messages import naming, quoted

_SPACES = str.maketrans("\xa0\ufffd", "  ")  # a no-break space, also as Windows saves it


def read_json_values(lines: Iterable[str], name: str, limit: int) -> Iterator[tuple[int, object]]:
    """Each value, of at most `limit` characters, with the number of its first line."""
    for start, text in _stretches(lines, limit):
        with naming(f"{name}, line {start}"):
            value = _parse(text, start, limit)
        yield start, value


def _stretches(source: Iterable[str], limit: int) -> Iterator[tuple[int, str]]:
    """Runs of lines that end where their brackets close, or on passing the limit."""
    lines: list[str] = []
    start = size = depth = 0
    for number, line in enumerate(source, 1):
        if not lines:
            if not line.strip():
                continue
            start, size, depth = number, 0, 0
        lines.append(line.translate(_SPACES))
        size += len(line)
        unescaped = line.replace("\\\\", "").replace('\\"', "")
        bare = "".join(unescaped.split('"')[::2])  # what is outside its strings
        depth += bare.count("{") + bare.count("[") - bare.count("}") - bare.count("]")
        if depth <= 0 or size > limit:
            yield start, "".join(lines)
            lines = []
    if lines:
        yield start, "".join(lines)


def _parse(text: str, start: int, limit: int) -> object:
    too_long = InputError(f"what starts here is longer than the limit of {limit:,} characters")
    body = text.rstrip()
    try:
        value = json.loads(body, object_pairs_hook=_object)
    except json.JSONDecodeError as error:
        if error.pos < len(body):
            place = f"line {start + error.lineno - 1}, column {error.colno}"
            found = quoted(body[error.pos : error.pos + 20])
            cause = error.msg.removesuffix(" at")
            raise InputError(f"bad JSON: {cause} at {place}, where it reads {found}") from None
        if len(text) > limit:
            raise too_long from None
        raise InputError("bad JSON: it stops before its brackets are closed") from None
    except InputError:
        raise
    except (RecursionError, ValueError):
        raise InputError("bad JSON: it is nested too deeply, or a number is too long") from None
    if len(text) > limit:
        raise too_long
    return value


def _object(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """Make an object, but refuse a key that comes twice, of which JSON would keep the last."""
    fields: dict[str, object] = {}
    for key, value in pairs:
        if fields.setdefault(key, value) is not value:
            raise InputError(f"the key {quoted(key)} is given twice")
    return fields
