"""The games that have a name. Each is a TOML file in this folder."""

import tomllib
from functools import cache
from pathlib import Path

import msgspec

from simkit.rules.option import Value

GAMES = ("manzana", "samba", "classic")


class Preset(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A game's table sizes and the value of every option."""

    title: str
    table_sizes: tuple[int, ...]
    players: int
    """The usual table size."""
    options: dict[str, Value]
    options_by_players: dict[int, dict[str, Value]] = {}
    readings: dict[str, str] = {}
    """The options whose value is a † reading of the game's sources, each with a sentence."""

    def values(self, players: int) -> dict[str, Value]:
        return self.options | self.options_by_players.get(players, {})


@cache
def preset(game: str) -> Preset:
    """The preset of one of `GAMES`."""
    text = Path(__file__).with_name(f"{game}.toml").read_text(encoding="utf-8")
    return msgspec.convert(tomllib.loads(text), Preset, str_keys=True)
