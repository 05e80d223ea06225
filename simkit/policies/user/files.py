"""Reading a user's policy file with the files that it imports, and running them from their text.

It also finds what a file keeps from one deal to the next. Both legs of a pair are played with the
same cards, so such a policy could know its opponent's hand.
"""

import ast
import builtins
import functools
import hashlib
import inspect
import linecache
import random
import sys
import traceback
from collections import deque
from collections.abc import Iterable
from pathlib import Path, PurePosixPath
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from simkit.errors import InputError, PolicyError
from simkit.inputs.text import read_text
from simkit.native.jit import own_settings
from simkit.policies.built_in_calls import asked_for
from simkit.policies.policy import Part, Policy
from simkit.strategies.library import WHOLE

MAX_FILES = 50
TOO_DEEP = "an expression is too long or too deeply nested. Split it up, or use a loop."

MAX_DEPTH = 8


def read_sources(path: Path) -> dict[str, str]:
    """The text of a file and of those beside it that it imports, by relative path."""
    sources: dict[str, str] = {}
    waiting = [path.name]
    while waiting:
        name = waiting.pop()
        if name in sources:
            continue
        if len(sources) == MAX_FILES:
            raise InputError(f"{path} imports more than the limit of {MAX_FILES} files")
        sources[name] = read_text(path.parent / name)
        try:
            tree = ast.parse(sources[name], str(path.parent / name))
        except SyntaxError as error:
            raise PolicyError(f"{error.filename}, line {error.lineno}: {error.msg}") from None
        except (RecursionError, MemoryError):
            raise PolicyError(f"{path.parent / name}: {TOO_DEEP}") from None
        _check_brackets(tree, path.parent / name)
        for module in _imported(tree, PurePosixPath(name).parent.parts):
            for depth in range(1, len(module) + 1):
                waiting += [f for f in _files_of(module[:depth]) if (path.parent / f).is_file()]
    return sources


def _check_brackets(tree: ast.AST, path: Path) -> None:
    """Refuse a line that is only `view.go_out`, which would compile and do nothing."""
    for node in ast.walk(tree):
        match node:
            case ast.Expr(ast.Attribute(ast.Name("view"), name)):
                raise PolicyError(
                    f"{path}, line {node.lineno}: `view.{name}` alone does nothing. "
                    "A method needs its brackets."
                )


def _imported(tree: ast.AST, package: tuple[str, ...]) -> list[list[str]]:
    modules = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            modules += [alias.name.split(".") for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            base = [*package[: len(package) + 1 - node.level]] if node.level else []
            base += node.module.split(".") if node.module else []
            modules += [[*base, alias.name] for alias in node.names]
    return [module for module in modules if module[0] != "simkit"]


def _files_of(module: list[str]) -> tuple[str, str]:
    return "/".join(module) + ".py", "/".join([*module, "__init__.py"])


def path_of(part: Part, name: str) -> str:
    return str(Path(part.folder) / name)


def _check_import(module: list[str], members: Iterable[str]) -> None:
    """Refuse the import of parts without their tuned weights, their network or their advisor."""
    for name in (*module[2:3], *members):
        if module[:2] in (["simkit", "policies"], ["simkit", "strategies"]) and name in WHOLE:
            raise ImportError(
                f'to call a part of {name}, write: part = built_in("discard", "{name}"), '
                "with `built_in` from simkit.policies"
            )


class _Program:
    """One policy's modules. They are private, so two policies may each have a `helpers.py`."""

    def __init__(self, part: Part) -> None:
        self.part = part
        text = repr((part.name, sorted(part.sources.items())))
        self.prefix = "simkit_policy_" + hashlib.sha256(text.encode()).hexdigest()[:16]
        self.modules: dict[str, ModuleType] = {}

    def run(self, dotted: str, file: str | None) -> ModuleType:
        module = self.modules[dotted] = ModuleType(f"{self.prefix}.{dotted}")
        sys.modules[module.__name__] = module
        if file:
            source, path = self.part.sources[file], path_of(self.part, file)
            linecache.cache[path] = (len(source), None, source.splitlines(keepends=True), path)
            package = PurePosixPath(file).parent.parts
            importer = functools.partial(self._import, package)
            vars(module).update(
                __file__=path, __builtins__=vars(builtins) | {"__import__": importer}
            )
            exec(compile(source, path, "exec"), vars(module))
        return module

    def _local(self, names: list[str]) -> ModuleType | None:
        dotted = ".".join(names)
        if dotted not in self.modules:
            file = next((file for file in _files_of(names) if file in self.part.sources), None)
            folder = "/".join([*names, ""])
            if not file and not any(name.startswith(folder) for name in self.part.sources):
                return None
            parent = self._local(names[:-1]) if names else None
            if dotted not in self.modules:
                self.run(dotted, file)
            if parent:
                setattr(parent, names[-1], self.modules[dotted])
        return self.modules[dotted]

    def _import(
        self,
        package: tuple[str, ...],
        name: str,
        globals: Any = None,
        locals: Any = None,
        fromlist: Any = (),
        level: int = 0,
    ) -> Any:
        names = [*(package[: len(package) + 1 - level] if level else ()), *name.split(".")]
        names = [word for word in names if word]
        _check_import(names, fromlist or ())
        module = self._local(names) if names[:1] != ["simkit"] else None
        if module is None:
            return builtins.__import__(name, globals, locals, fromlist, level)
        for member in fromlist or ():
            if not hasattr(module, member):
                self._local([*names, member])
        return module if fromlist else self._local(names[:1])


_loaded: dict[tuple[Any, ...], tuple[_Program, set[tuple[str, str]]]] = {}


def _load(part: Part) -> tuple[_Program, set[tuple[str, str]]]:
    key = (part.name, part.folder, *sorted(part.sources.items()))
    if key not in _loaded:
        token = asked_for.set(set())
        try:
            program = _Program(part)
            with own_settings(check_all=True):
                program.run(PurePosixPath(part.name).stem, part.name)
            _loaded[key] = program, asked_for.get()
        except (Exception, SystemExit) as error:
            raise PolicyError(describe(error, part)) from error
        finally:
            asked_for.reset(token)
    return _loaded[key]


def load_module(part: Part) -> ModuleType:
    """Run a part's file, once in each process."""
    return _load(part)[0].modules[PurePosixPath(part.name).stem]


def modules_of(part: Part) -> dict[str, ModuleType]:
    """A part's file and those of the user's that it imports, by their names."""
    return _load(part)[0].modules


def borrowed_by(part: Part) -> list[tuple[str, str]]:
    """The role and name of each built-in strategy that a part's file asks for."""
    return sorted(_load(part)[1])


def describe(error: BaseException, part: Part) -> str:
    """An exception, and the last line of the user's own that it passed through."""
    return f"{place_of(error, part)}\n{type(error).__name__}: {error}"


def place_of(error: BaseException, part: Part) -> str:
    paths = {path_of(part, name) for name in part.sources}
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename in paths]
    if not frames:
        return f"{path_of(part, part.name)}:"
    return f"{frames[-1].filename}, line {frames[-1].lineno}:\n    {frames[-1].line}"


def names_used(part: Part) -> set[str]:
    """The attributes that a user's files ask for, such as the members of the view."""
    return set().union(*map(_attributes_in, part.sources.values()))


@functools.lru_cache(maxsize=64)
def _attributes_in(text: str) -> set[str]:
    return {node.attr for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Attribute)}


def _contents(value: Any, depth: int, inside: set[int]) -> Any:
    """A value's contents as plain data, which can be compared with what they were before."""
    if isinstance(value, ModuleType) or id(value) in inside or depth > MAX_DEPTH:
        return None
    if isinstance(value, np.ndarray):
        return hashlib.sha256(value.tobytes()).digest()
    if isinstance(value, random.Random):
        return value.getstate()
    if isinstance(value, np.random.Generator):
        return repr(value.bit_generator.state)
    members: list[Any]
    if isinstance(value, dict):
        members = list(value.items())
    elif isinstance(value, list | tuple | set | deque):
        members = list(value)
    elif isinstance(value, FunctionType):
        cells = inspect.getclosurevars(value).nonlocals
        members = [vars(value), value.__defaults__, cells]
    elif _is_users(value):
        slots = [getattr(value, name, None) for name in getattr(value, "__slots__", ())]
        members = [dict(getattr(value, "__dict__", {})), slots]
    else:
        return repr(value)
    return [_contents(member, depth + 1, inside | {id(value)}) for member in members]


def _is_users(value: Any) -> bool:
    kind = value if isinstance(value, type) else type(value)
    return kind.__module__.startswith("simkit_policy_")


def memory_of(policy: Policy) -> dict[str, Any]:
    """All that the policy's files hold at their top level, by `file.name`."""
    return {
        f"{file}.{name}": _contents(value, 0, set())
        for part in policy.parts.values()
        if part.sources
        for file, module in modules_of(part).items()
        for name, value in vars(module).items()
        if not name.startswith("__")
    }
