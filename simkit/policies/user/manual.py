"""What there is to write a policy with: a starter file, and the view's members."""

import inspect
from collections.abc import Iterator
from pathlib import Path

from simkit import view
from simkit.errors import InputError
from simkit.inputs.text import FilePath
from simkit.native.jit import Compiled
from simkit.strategies.library import sentence
from simkit.view.table import RulesInForce


def write_starter(path: FilePath) -> None:
    """Write a working policy file. It never replaces one."""
    file = Path(path)
    if file.suffix != ".py":
        raise InputError(f"a policy file's name ends in .py, as in {file.stem or 'mine'}.py")
    text = Path(__file__).with_name("starter.py.txt").read_text(encoding="utf-8")
    name = file.name if file.stem.isidentifier() else "FILE"
    try:
        with file.open("x", encoding="utf-8") as stream:
            stream.write(text.replace("FILE", name))
    except FileExistsError:
        raise InputError(f"{path} is already there, and is left as it is") from None
    except OSError as error:
        raise InputError(f"can't write {path}: {error.strerror}") from None


def _call(name: str, function: Compiled) -> str:
    arguments = [
        argument.name if argument.default is argument.empty else f"[{argument.name}]"
        for argument in inspect.signature(function.function).parameters.values()
        if argument.name != "self"
    ]
    return f"{name}({', '.join(arguments)})"


def view_members() -> Iterator[tuple[str, list[tuple[str, str]]]]:
    """Headings, each with its members and what they mean."""
    helpers = {name: getattr(view, name) for name in view.__all__}
    yield (
        "Cards, imported from `simkit.view`",
        [(_call(name, f), sentence(f)) for name, f in helpers.items() if isinstance(f, Compiled)],
    )
    for part in view.View.__bases__:
        members = []
        for name, member in vars(part).items():
            if isinstance(member, property) and member.fget:
                members.append((f"view.{name}", sentence(member.fget)))
            elif isinstance(member, Compiled):
                members.append((f"view.{_call(name, member)}", sentence(member)))
            elif name == "rules":
                options = [n for n in vars(RulesInForce) if not n.startswith(("_", "layout"))]
                members.append(("view.rules.NAME", f"The rules in force: {', '.join(options)}."))
        yield sentence(part), members
