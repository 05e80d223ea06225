"""The games that have a name. Each is a TOML file in this folder."""

import tomllib
from functools import cache
from pathlib import Path

import msgspec

from simkit.rules.option import Value

MAIN_GAMES = ("manzana", "samba", "classic")
GAMES = (*MAIN_GAMES, "samba-international", "samba-american", "bolivia")


class Preset(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A game's table sizes and its options."""

    title: str
    table_sizes: tuple[int, ...]
    players: int
    """The usual table size."""
    options: dict[str, Value]
    options_by_players: dict[int, dict[str, Value]] = {}
    readings: dict[str, str] = {}
    """The options whose value is a † reading of the game's sources, each with a sentence."""

    based_on: str | None = None
    """The game whose options hold wherever this one has none of its own."""

    def values(self, players: int) -> dict[str, Value]:
        return self.options | self.options_by_players.get(players, {})


@cache
def preset(game: str) -> Preset:
    """The preset of one of `GAMES`."""
    text = Path(__file__).with_name(f"{game}.toml").read_text(encoding="utf-8")
    own = msgspec.convert(tomllib.loads(text), Preset, str_keys=True)
    if own.based_on is None:
        return own
    return msgspec.structs.replace(own, options=preset(own.based_on).options | own.options)


def lineage(game: str) -> list[str]:
    """A game, the one that it is based on, and so on."""
    parent = preset(game).based_on
    return [game, *(lineage(parent) if parent else ())]
