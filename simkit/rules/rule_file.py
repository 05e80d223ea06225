"""Reading a rule file."""

from typing import Any, NamedTuple

from simkit.errors import InputError
from simkit.inputs.messages import naming
from simkit.inputs.text import FilePath, read_text
from simkit.inputs.toml import parse_toml
from simkit.inputs.values import plain_name

MAX_RULE_FILE_SIZE = 100_000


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
