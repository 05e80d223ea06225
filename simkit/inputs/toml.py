"""Reading TOML as people type it."""

import json
import re
import tomllib
from typing import Any

from simkit.errors import InputError

_SETTING = re.compile(
    r"^[ \t]*+(?P<key>\w[\w -]*+)=[ \t]*+(?P<value>\[[^\]=\"']*+\]|[^\s\"'#{\[][^#\n]*+)",
    re.MULTILINE,
)


def parse_toml(text: str) -> dict[str, Any]:
    """Bare values are read as text, since TOML refuses `yes` and misreads `[0, 1,500]`."""
    text = text.replace("\N{NO-BREAK SPACE}", " ")
    try:
        return tomllib.loads(_SETTING.sub(_as_text, text) + "\n")
    except tomllib.TOMLDecodeError as error:
        cause = str(error).replace("Cannot overwrite a value", "An option is given twice")
        cause = re.sub(r", column \d+", "", cause)
        raise InputError(f"{cause}. Each line should read name = value") from None
    except (RecursionError, ValueError):
        raise InputError("a value is too long or too deeply nested") from None


def _as_text(setting: re.Match[str]) -> str:
    value = json.dumps(re.sub(r"#.*", "", setting["value"]).strip(), ensure_ascii=False)
    lines_spanned = "\n" * setting["value"].count("\n")  # keeps later line numbers true
    return f'"{setting["key"].strip()}" = {value}{lines_spanned}'
