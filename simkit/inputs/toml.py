"""Reading TOML: as it is written if it is valid, and otherwise as people type it."""

import json
import re
import tomllib
from collections.abc import Callable
from typing import Any, TypeVar

from simkit.errors import InputError
from simkit.inputs.messages import NOT_UTF_8, STRAY_BYTE
from simkit.inputs.text import visible

MAX_KEY_PARTS = 16
T = TypeVar("T")

# The parser's time and memory grow with the square of a dotted key's length.
_DOTTED_KEY = re.compile(
    rf"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){{{MAX_KEY_PARTS}}}"""
)
_SETTING = re.compile(
    r"""(?P<string>"{3}(?s:.*?)(?:"{3}|\Z)|'{3}(?s:.*?)(?:'{3}|\Z))"""
    r"""|^[ \t]*+(?P<key>\w[\w -]*+)=[ \t]*+(?P<value>\[[^\[\]="']*+\]|[^\s"'#{\[][^#\n]*+)""",
    re.MULTILINE,
)


def read_toml(text: str, make: Callable[[dict[str, Any]], T]) -> T:
    """What `make` makes of a file's table. Fractions reach it as text, since 1.500 may be 1500.

    A file that is no use as TOML is read again with its bare values as text, which allows `yes`,
    an unquoted name, and `[0, 1,500]`.
    """
    text = visible(text)
    if _DOTTED_KEY.search(text):
        raise InputError(f"a key has more than the limit of {MAX_KEY_PARTS} dotted parts")
    try:
        table = _parse(text)
    except InputError:
        return make(_parse(_with_bare_values_quoted(text)))
    try:
        return make(table)
    except InputError as error:
        if not re.search(r"\d,\d{3}\b", text):
            raise
        try:
            return make(_parse(_with_bare_values_quoted(text)))
        except InputError:
            raise error from None


def _parse(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text + "\n", parse_float=str)
    except tomllib.TOMLDecodeError as error:
        cause = str(error).replace("Cannot overwrite a value", "An option is given twice")
        cause = re.sub(r", column \d+", "", cause)
        if STRAY_BYTE in re.sub(r"#.*", "", text):
            cause += f", and {NOT_UTF_8}"
        raise InputError(f"{cause}. Each line should read name = value") from None
    except (RecursionError, ValueError):
        raise InputError("a value is too long or too deeply nested") from None


def _with_bare_values_quoted(text: str) -> str:
    def quoted(setting: re.Match[str]) -> str:
        if setting["string"]:
            return setting[0]
        value = json.dumps(re.sub(r"#.*", "", setting["value"]).strip(), ensure_ascii=False)
        lines_spanned = "\n" * setting["value"].count("\n")  # keeps later line numbers true
        return f'"{setting["key"].strip()}" = {value}{lines_spanned}'

    return _SETTING.sub(quoted, text.replace("\N{NO-BREAK SPACE}", " "))
