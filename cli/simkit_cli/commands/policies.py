"""`simkit policies`: list the built-in policies, and start and check your own."""

from typing import Any

import click

from simkit.inputs.shells import command_line
from simkit_cli import options, output, playing

NOT_REPEATABLE = 1


@click.group("policies", invoke_without_command=True)
@options.json_option
@click.pass_context
def command(context: click.Context, as_json: bool) -> None:
    """List the built-in policies and their parts, or start and check your own."""
    if context.invoked_subcommand:
        return
    from simkit.policies.catalogue import catalogue

    listing = catalogue()
    if as_json:
        output.print_json(listing)
        return
    output.print_table(
        ["policy", "take", "play", "discard", ""],
        [(name, *policy.values()) for name, policy in listing["policies"].items()],
    )
    for role in ("take", "play", "discard"):
        output.print_text()
        rows = [row for item in listing[role].items() for row in _rows(*item)]
        output.print_table([role, ""], rows)
    output.print_text(
        "\nMix them as in club:discard=safest,min_pile=4, or start your own: "
        "simkit policies new mine.py"
    )


def _rows(name: str, strategy: dict[str, Any]) -> list[tuple[str, str]]:
    parameters = strategy["parameters"]
    if name == "expert":
        return [(name, f"{strategy['sentence']} --json lists its {len(parameters)} weights.")]
    rows = [(name, strategy["sentence"])]
    for key, parameter in parameters.items():
        limits = f"{parameter['low']:g} to {parameter['high']:g}"
        limits = "true or false" if parameter["type"] == "bool" else limits
        default = str(parameter["default"]).lower()
        rows.append((f"  {key}={default}", f"  {parameter['meaning']} ({limits})"))
    return rows


@command.command("new")
@click.argument("file")
@options.json_option
def new(file: str, as_json: bool) -> None:
    """Write a working policy to FILE, for you to change."""
    from simkit.policies.user.manual import write_starter

    write_starter(file)
    if as_json:
        output.print_json({"file": file})
    else:
        output.print_text(f"Wrote {file}. Next: simkit policies check {command_line(file)}")


@command.command("view")
@options.json_option
def view(as_json: bool) -> None:
    """List all that a policy can ask of its view, and do with it."""
    from simkit.policies.user.manual import view_members

    if as_json:
        output.print_json({heading: dict(members) for heading, members in view_members()})
        return
    for heading, members in view_members():
        output.print_text(f"\n{heading}")
        output.print_table(["", ""], members)


@command.command("check")
@click.argument("file")
@click.option("--game", help="Try this game or rule file, in place of manzana, samba and classic.")
@options.players_option
@options.rule_option
@options.uncompiled_option
@playing.policy_trust_option
@options.json_option
def check(
    file: str,
    game: str | None,
    players: int | None,
    rules: dict[str, str],
    uncompiled: bool,
    as_json: bool,
) -> None:
    """Try the policy in FILE for legality, repeatability and speed. It runs the file's code."""
    from simkit.rules.presets import MAIN_GAMES
    from simkit.rules.ruleset import load_rules
    from simkit.runs.playing.policy_check import check_policy

    if players is not None and not game:
        raise click.UsageError("--players needs --game.")
    games = [load_rules(name, players, rules) for name in ([game] if game else MAIN_GAMES)]
    with playing.stoppable():
        trials = check_policy(file, games, compiled=not uncompiled)
    if as_json:
        output.print_json({"trials": trials})
    else:
        output.print_table(
            ["game", "legal deals", "repeatable", "speed against club"],
            [
                (t.game, f"{t.deals:,}", "yes" if t.repeatable else "NO", f"about {t.speed:.2g}×")
                for t in trials
            ],
            align="lrrr",
        )
    if kept := sorted({name for trial in trials for name in trial.remembers}):
        output.notice(
            f"This outlives a deal: {', '.join(kept)}. A comparison plays the same cards from both "
            "sides, so what a policy remembers may be its opponent's hand. Keep nothing from one "
            "call to the next: the view has the deal's history."
        )
        raise click.exceptions.Exit(NOT_REPEATABLE)
    if not all(trial.repeatable for trial in trials):
        output.notice(
            "The same deal was played in two ways, the second time perhaps uncompiled. Take random "
            "numbers from view.random(), and keep nothing from one call to the next."
        )
        raise click.exceptions.Exit(NOT_REPEATABLE)
