"""`simkit rules`: a game's options and their meanings."""

from collections.abc import Mapping

from simkit.errors import InputError
from simkit.inputs.text import FilePath
from simkit.rules.presets import GAMES, preset
from simkit.rules.rule_sheet import option_rows, readings, surprises
from simkit.rules.ruleset import Rules, load_rules
from simkit_analysis.document.blocks import DataTable, Document, TableRow
from simkit_analysis.document.result import PlainResult, Result
from simkit_analysis.tables.numbers import Shown

_DAGGER = "† The program's reading, where the game's sources are silent or unclear"


def rules(
    game: FilePath | None = None,
    *,
    players: int | None = None,
    rules: Mapping[str, object] | None = None,
) -> Result:
    """List the options of a game or of a rule file, or without one those of all the games."""
    if game is not None:
        return _of_one(load_rules(game, players, rules))
    if rules or players is not None:
        raise InputError("Name a game, as in: simkit rules samba")
    games = [load_rules(name) for name in GAMES]
    options = zip(*map(option_rows, games), strict=True)
    rows: list[TableRow] = [("players", *(Shown(str(each.players)) for each in games))]
    rows += [(own[0].name, *(Shown(row.marked) for row in own)) for own in options]
    table = DataTable("", ["option", *(each.game for each in games)], rows, f"{_DAGGER}.")
    document = Document(
        "Games", blocks=[table], closing="`simkit rules GAME` explains each option."
    )
    return PlainResult(document, {"games": [_of_one(each).data() for each in games]})


def _of_one(rules: Rules) -> Result:
    options, unclear, notes = option_rows(rules), readings(rules), surprises(rules)
    table = DataTable(
        f"{preset(rules.game).title} for {rules.players} players",
        ["option", "value", "meaning (range)"],
        [(row.name, row.marked, f"{row.meaning} ({row.range})") for row in options],
        f"* Differs from the {rules.game} preset." if rules.changes() else "",
    )
    blocks = [table, DataTable("", [_DAGGER], [[sentence] for sentence in unclear])]
    data = {"game": rules.game, "players": rules.players, "changes": rules.changes()}
    data |= {"options": {row.name: row for row in options}, "readings": unclear, "notes": notes}
    return PlainResult(Document("Rules", blocks=blocks, notes=notes), data)
