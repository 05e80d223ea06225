"""The arguments and options that mean the same in every command.

Each is a decorator. Its parameter's name and type are in the comment beside it.
"""

from collections.abc import Callable, Sequence
from functools import partial, reduce
from pathlib import Path
from typing import Any

import click

from simkit import InputError
from simkit.frontend import (
    MAX_SEED,
    MAX_THREADS,
    defaults,
    parse_count,
    parse_integer,
    plain_name,
    quoted,
)

Decorator = Callable[[Callable[..., None]], Callable[..., None]]


class Parsed(click.ParamType[Any]):
    """A type for click, from a function that raises `InputError`."""

    def __init__(self, name: str, parse: Callable[[Any], Any]) -> None:
        self.name = name
        self.parse = parse

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return self.parse(value)
        except InputError as error:
            self.fail(str(error), param, ctx)


class NameOrPath(click.types.StringParamType):
    """The type of a word that may name a file, and so has its wildcards expanded on Windows."""


def integer(low: int, high: int) -> Parsed:
    """The type of a whole number from `low` to `high`."""

    def parse(value: object) -> int:
        number = parse_integer(value)
        if not low <= number <= high:
            raise InputError(f"{number:,} is out of range ({low:,} to {high:,})")
        return number

    return Parsed("n", parse)


def together(*decorators: Decorator) -> Decorator:
    """One decorator for several options, which `--help` lists in this order."""
    return lambda command: reduce(lambda inner, each: each(inner), reversed(decorators), command)


def at_most_one(**given: object) -> None:
    """Refuse options that exclude each other, as in `at_most_one(toml=as_toml, json=as_json)`."""
    flags = [
        f"--{name.replace('_', '-')}"
        for name, value in given.items()
        if value is not None and value is not False
    ]
    if len(flags) > 1:
        raise click.UsageError(f"{' and '.join(flags)} can't be given together.")


def _totals(value: object) -> tuple[int, int]:
    from simkit import parse_totals

    return parse_totals(value)


def _deal_range(value: object) -> range:
    low, dash, high = str(value).replace("–", "-").partition("-")
    if not low.strip() or (dash and not high.strip()):
        raise InputError(f"{quoted(value)} should be a deal's number, from 0, or a range as in 3-7")
    first, last = parse_integer(low), parse_integer(high or low)
    if last < first:
        raise InputError(f"{quoted(value)} ends before it starts")
    return range(first, last + 1)


def _rule_changes(_ctx: object, _param: object, settings: Sequence[str]) -> dict[str, str]:
    changes = {}
    for setting in settings:
        key, equals, value = setting.partition("=")
        if not equals:
            raise click.BadParameter(f"{quoted(setting)} should be KEY=VALUE, as in jokers=0")
        changes[plain_name(key)] = value
    return changes


COUNT = Parsed("n", parse_count)
NAME_OR_PATH = NameOrPath()

naming_policy = partial(click.option, metavar="P", type=NAME_OR_PATH)
game_argument = click.argument("game", type=NAME_OR_PATH)  # game: str

players_option = click.option(  # players: int | None
    "--players", type=Parsed("n", parse_integer), help="Players at the table."
)
rule_option = click.option(  # rules: dict[str, str]
    "--rule",
    "rules",
    metavar="KEY=VALUE",
    multiple=True,
    callback=_rule_changes,
    help="Change an option that `simkit rules` lists. May be repeated.",
)
matches_option = click.option(  # matches: int | None
    "--matches", type=COUNT, help="How many whole matches to play, in place of single deals."
)
seed_option = click.option(  # seed: int | None
    "--seed",
    type=integer(0, MAX_SEED),
    metavar="S",
    help="From 0 to 2^64-1. Without it, one is chosen and printed.",
)
totals_option = click.option(  # totals: tuple[int, int]
    "--totals",
    type=Parsed("a,b", _totals),
    default=defaults.TOTALS,
    help="The sides' totals before play, which set their opening minimums.",
)
threads_option = click.option(  # threads: int | None
    "--threads",
    type=integer(1, MAX_THREADS),
    metavar="T",
    is_eager=True,  # --report needs it
    help="Threads to play on; by default one for each core. The results don't depend on it.",
)
out_option = click.option(  # out: Path | None
    "--out", type=click.Path(path_type=Path), metavar="DIR", help="The folder to write."
)
title_option = click.option(  # title: str
    "--title",
    metavar="TEXT",
    default="",
    help="A title for the first chart, in place of its finding, and for any page.",
)
deal_range_option = click.option(  # deal: range | None
    "--deal",
    type=Parsed("n[-m]", _deal_range),
    help="A deal's number, from 0, or a range with both ends included.",
)
seat_option = click.option(  # seat: int | None
    "--seat", type=integer(0, 5), metavar="S", help="Use only what this seat saw."
)
_player_option = partial(naming_policy, default=defaults.COMPUTER_PLAYER, show_default=True)

game_options = together(  # of a game with a person in it
    _player_option("--against", help="The other side."),
    _player_option("--partner", help="At a table of four or six."),
    click.option("--match", is_flag=True, help="Play a whole match, and not just one deal."),
    players_option,
    rule_option,
    totals_option,
    seed_option,
    out_option,
)


def judging_options(worlds: int) -> Decorator:
    """The options of `advise` and `review`, with the usual number of worlds."""
    reading = click.option(
        "--no-reading",
        "reading",
        is_flag=True,
        flag_value=False,
        default=True,
        help="Read nothing into how the others have played: take all worlds as equally likely.",
    )
    points = click.option(
        "--points",
        is_flag=True,
        help="Judge by the points of this deal alone, and not by the match.",
    )
    judge = naming_policy(
        "--policy",
        default=defaults.JUDGE,
        show_default=True,
        help="The trained player that judges, such as one that was trained for your house rules.",
    )
    how_many = click.option(
        "--worlds",
        type=COUNT,
        default=str(worlds),
        show_default=True,
        help="How many ways of dealing the unseen cards to try. Four times halves the intervals.",
    )
    return together(reading, points, judge, how_many, seed_option, threads_option)


json_option = click.option(  # as_json: bool
    "--json", "as_json", is_flag=True, help="Print the result as JSON, and nothing else."
)
uncompiled_option = click.option(  # uncompiled: bool
    "--uncompiled", is_flag=True, help="Run your policy files as plain Python, for print and pdb."
)
