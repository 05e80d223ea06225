"""What the manual promises to programs: Python names, the view, commands, flags and JSON keys.

After adding to the manual, record the additions: python tests/surface.py
"""

import inspect
import re
from importlib import import_module
from pathlib import Path

import click

from json_keys import MARK, json_keys
from run_tools import ROOT
from simkit.policies.catalogue import catalogue
from simkit.policies.user.manual import view_members
from simkit.view.table import RulesInForce
from simkit_cli.main import main

RELEASED = Path(__file__).with_name("released.txt")
MODULES = (
    "simkit",
    "simkit.env",
    "simkit.frontend",
    "simkit.policies",
    "simkit.view",
    "simkit_analysis",
    "simkit_cli.table",
)


def python_names():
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
    yield from (f"fact {name}" for name in listing.pop("facts"))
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


def in_the_manual(lines):
    """The lines that the manual shows, with one for a JSON key that every option or figure has."""
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md")]
    text = "\n".join(page.read_text("utf-8") for page in pages if page.stem != "architecture")
    code = " ".join(re.findall(r"```.*?```|`[^`]+`", text, re.DOTALL))
    words, keys = set(re.findall(r"\w+", re.sub(r"\b-\b", "_", code))), set()
    for line in lines:
        command, mark, path = line.partition(MARK)
        names = re.findall(r"[A-Za-z_]\w*", path or line)
        if mark:
            if names[-1] in words and (key := (command, names[0], names[-1])) not in keys:
                keys.add(key)
                yield line
        elif names[-1] in words or not line.startswith(("simkit.", "simkit_")) or "=" in line:
            yield line  # stored policy files and commands rest on all that is not Python


if __name__ == "__main__":
    lines = RELEASED.read_text(encoding="utf-8").splitlines()  # none is ever dropped
    lines = dict.fromkeys([*lines, *in_the_manual([*surface(), *json_keys()])])
    RELEASED.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
