"""`simkit rules`: a game's options and their meanings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from simkit.errors import InputError
from simkit.inputs.text import FilePath
from simkit.rules.presets import GAMES, preset
from simkit.rules.readings import readings, surprises
from simkit.rules.rule_sheet import option_rows
from simkit.rules.ruleset import Rules, load_rules
from simkit_analysis.document.blocks import DataTable, Document
from simkit_analysis.document.result import Result
from simkit_analysis.tables.numbers import Shown

_DAGGER = "† The program's reading, where the game's sources are silent or unclear"


@dataclass(frozen=True)
class RuleSheet(Result):
    """The options of one game."""

    rules: Rules

    def _fields(self) -> dict[str, Any]:
        return {
            "game": self.rules.game,
            "players": self.rules.players,
            "changes": self.rules.changes(),
            "options": {row.name: row for row in option_rows(self.rules)},
            "readings": readings(self.rules),
            "notes": surprises(self.rules),
        }

    def document(self) -> Document:
        own = self.rules
        table = DataTable(
            f"{preset(own.game).title} for {own.players} players",
            ["option", "value", "meaning (range)"],
            [(row.name, row.marked, f"{row.meaning} ({row.range})") for row in option_rows(own)],
            f"* Differs from the {own.game} preset." if own.changes() else "",
        )
        unclear = DataTable("", [_DAGGER], [[sentence] for sentence in readings(own)])
        return Document("Rules", blocks=[table, unclear], notes=surprises(own))


@dataclass(frozen=True)
class GameList(Result):
    """The options of all the games, side by side."""

    games: Sequence[Rules]

    def _fields(self) -> dict[str, Any]:
        return {"games": [RuleSheet(game).data() for game in self.games]}

    def document(self) -> Document:
        options = zip(*map(option_rows, self.games), strict=True)
        table = DataTable(
            "",
            ["option", *(game.game for game in self.games)],
            [
                ("players", *(Shown(str(game.players)) for game in self.games)),
                *((rows[0].name, *(Shown(row.marked) for row in rows)) for rows in options),
            ],
            f"{_DAGGER}.",
        )
        return Document(
            "Games", blocks=[table], closing="`simkit rules GAME` explains each option."
        )


def rules(
    game: FilePath | None = None,
    *,
    players: int | None = None,
    rules: Mapping[str, object] | None = None,
) -> RuleSheet | GameList:
    """List the options of a game or of a rule file, or without one those of all the games."""
    if game is not None:
        return RuleSheet(load_rules(game, players, rules))
    if rules or players is not None:
        raise InputError("Name a game, as in: simkit rules samba")
    return GameList([load_rules(name) for name in GAMES])
