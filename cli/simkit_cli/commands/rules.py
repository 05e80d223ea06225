"""`simkit rules`: a game's options and their meanings."""

import click

from simkit_cli import options, output


@click.command("rules")
@click.argument("game", required=False, type=options.NAME_OR_PATH)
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
    import simkit_analysis
    from simkit import load_rules, rules_toml

    options.at_most_one(toml=as_toml, json=as_json)
    if not as_toml:
        output.show(simkit_analysis.rules(game, players=players, rules=rules), as_json)
    elif game is None:
        raise click.UsageError("Name a game, as in: simkit rules samba --toml")
    else:
        output.print_text(rules_toml(load_rules(game, players, rules)).rstrip())
