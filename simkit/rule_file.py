"""Reading TOML as people type it, and rule files in particular."""

import json
import re
import tomllib
from typing import Any, NamedTuple

from simkit.errors import InputError
from simkit.text import FilePath, naming, plain_name, read_text

MAX_RULE_FILE_SIZE = 100_000

_SETTING = re.compile(
    r"^[ \t]*+(?P<key>\w[\w -]*+)=[ \t]*+(?P<value>\[[^\]=\"']*+\]|[^\s\"'#{\[][^#\n]*+)",
    re.MULTILINE,
)


class RuleFile(NamedTuple):
    """What a rule file says, not yet checked."""

    game: object
    players: object
    options: dict[str, object]


def read_rule_file(path: FilePath) -> RuleFile:
    """The game, the table size (or None) and the options in a rule file."""
    text = read_text(path, MAX_RULE_FILE_SIZE)
    with naming(str(path)):
        settings = _settings(parse_toml(text))
        if "game" not in settings:
            raise InputError('a rule file must name the game that it changes, as in game = "samba"')
    return RuleFile(settings.pop("game"), settings.pop("players", None), settings)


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


def _settings(table: dict[str, Any]) -> dict[str, object]:
    """The settings by their plain names, with those under a `[rules]` heading among them."""
    settings: dict[str, object] = {}
    for key, value in table.items():
        is_heading = plain_name(key) in ("rules", "options") and isinstance(value, dict)
        for name, setting in value.items() if is_heading else [(key, value)]:
            if plain_name(name) in settings:
                raise InputError(f"{plain_name(name)}: given twice")
            settings[plain_name(name)] = setting
    return settings
