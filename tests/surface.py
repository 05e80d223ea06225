"""All that a program can be written against: Python names, the view, commands, flags, JSON keys.

After adding to it, record the additions: python tests/surface.py
"""

import inspect
from importlib import import_module
from pathlib import Path

import click

from json_keys import json_keys
from simkit.policies.catalogue import catalogue
from simkit.policies.user.manual import view_members
from simkit.view.table import RulesInForce
from simkit_analysis.tables import FULL
from simkit_cli.main import main

RELEASED = Path(__file__).with_name("released.txt")
MODULES = (
    "simkit",
    "simkit.env",
    "simkit.policies",
    "simkit.view",
    "simkit_analysis",
    "simkit_cli.table",
)


def python_names():
    yield f"simkit_analysis.tables.FULL = {FULL.name}"
    for module in map(import_module, MODULES):
        for name in module.__all__:
            value, path = getattr(module, name), f"{module.__name__}.{name}"
            yield f"{path} = {value}" if isinstance(value, int) else path
            if inspect.isfunction(value):
                for place, argument in enumerate(inspect.signature(value).parameters.values()):
                    where = "" if argument.kind is argument.KEYWORD_ONLY else f"{place}: "
                    yield f"{path}({where}{argument.name})"
            elif inspect.isclass(value) and name != "View":
                own = [each for each in value.__mro__ if each.__module__.startswith("simkit")]
                members = {m for c in own for m in (*vars(c), *getattr(c, "__annotations__", ()))}
                yield from (f"{path}.{each}" for each in sorted(members) if each[0] != "_")


def policy_names():
    calls = (call for _, members in view_members() for call, _ in members)
    yield from (call for call in calls if call != "view.rules.NAME")
    yield from (f"view.rules.{n}" for n in vars(RulesInForce) if not n.startswith(("_", "layout")))
    listing = catalogue()
    yield from (f"policy {name}" for name in listing.pop("policies"))
    for role, strategies in listing.items():
        for name, strategy in strategies.items():
            yield f"{role}={name}"
            yield from (f"{role}={name},{parameter}" for parameter in strategy["parameters"])


def flags(command=main, words="simkit"):
    yield words
    options = (option for option in command.params if isinstance(option, click.Option))
    yield from sorted(f"{words} {flag}" for option in options for flag in option.opts)
    if isinstance(command, click.Group):
        for name in command.list_commands(None):
            yield from flags(command.get_command(None, name), f"{words} {name}")


def surface():
    return [*python_names(), *policy_names(), *flags()]


if __name__ == "__main__":
    lines = RELEASED.read_text(encoding="utf-8").splitlines()  # none is ever dropped
    lines = dict.fromkeys([*lines, *surface(), *json_keys()])
    RELEASED.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
