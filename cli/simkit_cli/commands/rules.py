"""`simkit rules`: a game's options and their meanings."""

from typing import TYPE_CHECKING

import click

from simkit_cli import options, output

if TYPE_CHECKING:
    from simkit.rules.ruleset import Rules

DAGGER = "† The program's reading, where the game's sources are silent or unclear"


@click.command("rules")
@click.argument("game", required=False)
@options.players_option
@options.rule_option
@click.option("--toml", "as_toml", is_flag=True, help="Print a commented rule file to start from.")
@options.json_option
def command(
    game: str | None, players: int | None, rules: dict[str, str], as_toml: bool, as_json: bool
) -> None:
    """Show a game's options and what they mean.

    GAME is a game's name or a TOML rule file. Without it, all the games are set side by side.
    """
    from simkit.rules.presets import GAMES
    from simkit.rules.rule_sheet import rules_toml
    from simkit.rules.ruleset import load_rules

    options.at_most_one(toml=as_toml, json=as_json)
    if game is None:
        if as_toml or rules or players is not None:
            raise click.UsageError("Name a game, as in: simkit rules samba")
        games = [load_rules(name) for name in GAMES]
        if as_json:
            output.print_json({"games": list(map(_data, games))})
        else:
            _print_games(games)
        return
    in_force = load_rules(game, players, rules)
    if as_toml:
        output.print_text(rules_toml(in_force).rstrip())
    elif as_json:
        output.print_json(_data(in_force))
    else:
        _print_game(in_force)


def _data(rules: "Rules") -> dict[str, object]:
    from simkit.rules.readings import readings, surprises
    from simkit.rules.rule_sheet import option_rows

    return {
        "game": rules.game,
        "players": rules.players,
        "changes": rules.changes(),
        "options": {row.name: row for row in option_rows(rules)},
        "readings": readings(rules),
        "notes": surprises(rules),
    }


def _print_game(rules: "Rules") -> None:
    from simkit.rules.presets import preset
    from simkit.rules.readings import readings, surprises
    from simkit.rules.rule_sheet import option_rows

    output.print_table(
        ["option", "value", "meaning (range)"],
        [(row.name, row.marked, f"{row.meaning} ({row.range})") for row in option_rows(rules)],
        title=f"{preset(rules.game).title} for {rules.players} players",
    )
    if rules.changes():
        output.print_text(f"\n* Differs from the {rules.game} preset.")
    for note in surprises(rules):
        output.print_text(f"Note: {note}")
    output.print_text(f"\n{DAGGER}:")
    for sentence in readings(rules):
        output.print_text(f"  {sentence}")


def _print_games(games: list["Rules"]) -> None:
    from simkit.rules.rule_sheet import option_rows

    for three in (games[:3], games[3:]):  # more don't fit a terminal
        options = zip(*map(option_rows, three), strict=True)
        output.print_table(
            ["option", *(rules.game for rules in three)],
            [
                ("players", *(rules.players for rules in three)),
                *((rows[0].name, *(row.marked for row in rows)) for rows in options),
            ],
        )
        output.print_text()
    output.print_text(f"{DAGGER}.\n`simkit rules GAME` explains each option.")
