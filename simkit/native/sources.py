"""The sources of compiled code, as they were when the package was imported.

A notebook may outlive an upgrade or an edit, and what it then compiles is still the old code.
"""

import functools
import os
import sys
from collections.abc import Iterator

COMPILED = (
    ("native", "engine"),
    ("inference", "view", "strategies", "policies"),
    ("tracing", "counting"),
    ("learning",),
    ("judging",),
    ("env",),
)
"""The packages with compiled code, in tiers. An edit to one costs no compile of those before it."""

_PACKAGE = os.path.dirname(os.path.dirname(__file__))


def _read() -> dict[str, dict[str, bytes]]:
    """Each package's files, by their paths within it. Paths are text, since every start waits."""
    files = {name: [*_python_files(name)] for tier in COMPILED for name in tier}
    files["cards"] = ["/cards.py", "/rules/ruleset.py"]  # these shape records
    return {name: {path: _contents(path) for path in paths} for name, paths in files.items()}


def _python_files(package: str) -> Iterator[str]:
    for folder, inner, names in os.walk(f"{_PACKAGE}/{package}"):
        inner[:] = (name for name in inner if name != "__pycache__")
        yield from (f"{folder[len(_PACKAGE) :]}/{name}" for name in names if name.endswith(".py"))


def _contents(path: str) -> bytes:
    try:
        with open(_PACKAGE + path, "rb", buffering=0) as file:
            return file.readall()
    except OSError:  # such as an editor's lock, or a file that an upgrade has just removed
        return b""


AT_IMPORT = _read()


def changed() -> set[str]:
    """The packages of which this process may have imported a later version than `AT_IMPORT`."""
    return _changed(len(sys.modules))


@functools.lru_cache(maxsize=1)
def _changed(modules: int) -> set[str]:
    """The packages whose files now differ, which holds until another module is imported."""
    return {package for package, files in _read().items() if files != AT_IMPORT[package]}
