"""Reading a rule file."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from simkit.errors import InputError
from simkit.inputs.messages import naming
from simkit.inputs.text import FilePath, read_text
from simkit.inputs.toml import read_toml
from simkit.inputs.values import plain_name

MAX_RULE_FILE_SIZE = 100_000
T = TypeVar("T")


class RuleFile(NamedTuple):
    """What a rule file says, not yet checked."""

    game: object
    players: object
    options: dict[str, object]


def read_rule_file(path: FilePath, make: Callable[[RuleFile], T]) -> T:
    """What `make` makes of the game, the table size (or None) and the options in a rule file."""

    def from_table(table: dict[str, Any]) -> T:
        settings = _settings(table)
        if "game" not in settings:
            raise InputError('a rule file must name the game that it changes, as in game = "samba"')
        return make(RuleFile(settings.pop("game"), settings.pop("players", None), settings))

    text = read_text(path, MAX_RULE_FILE_SIZE)
    with naming(str(path)):
        return read_toml(text, from_table)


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
