"""`simkit policies`: list the built-in policies, and start and check your own."""

from typing import Any

import click

import simkit_analysis
from simkit_cli import options, output, playing

NOT_REPEATABLE = 1


@click.group("policies", invoke_without_command=True)
@options.json_option
@click.pass_context
def command(context: click.Context, as_json: bool) -> None:
    """List the built-in policies and their parts, or start and check your own."""
    if not context.invoked_subcommand:
        output.show(simkit_analysis.policies(), as_json)


@command.command("new")
@click.argument("file", type=options.NAME_OR_PATH)
@options.json_option
def new(file: str, as_json: bool) -> None:
    """Write a working policy to FILE, for you to change."""
    output.show(simkit_analysis.new_policy(file), as_json)


@command.command("view")
@options.json_option
def view(as_json: bool) -> None:
    """List all that a policy can ask of its view, and do with it."""
    output.show(simkit_analysis.policy_view(), as_json)


@command.command("check")
@click.argument("file", type=options.NAME_OR_PATH)
@click.option(
    "--game",
    metavar="GAME",
    type=options.NAME_OR_PATH,
    help="Try only this game or rule file, and not each of the main games.",
)
@options.players_option
@options.rule_option
@options.uncompiled_option
@playing.policy_trust_option
@options.json_option
def check(file: str, uncompiled: bool, as_json: bool, **others: Any) -> None:
    """Try the policy in FILE for legality, repeatability and speed. It runs the file's code."""
    with playing.stoppable():
        checked = simkit_analysis.try_policy(file, compiled=not uncompiled, **others)
    output.show(checked, as_json)
    if checked.fault:
        output.notice(checked.fault)
        raise click.exceptions.Exit(NOT_REPEATABLE)
