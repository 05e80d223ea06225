"""The sources of compiled code, as they were when the package was imported.

A notebook may outlive an upgrade or an edit, and what it then compiles is still the old code.
"""

import functools
import sys
from pathlib import Path

COMPILED = (
    ("native", "engine"),
    ("inference", "view", "strategies", "policies"),
    ("tracing", "counting"),
    ("learning",),
    ("judging",),
    ("env",),
)
"""The packages with compiled code, in tiers. An edit to one costs no compile of those before it."""

_PACKAGE = Path(__file__).parent.parent


def _read() -> dict[str, dict[str, bytes]]:
    """Each package's files, by their paths within it."""
    files = {name: [*(_PACKAGE / name).rglob("*.py")] for tier in COMPILED for name in tier}
    files["cards"] = [_PACKAGE / "cards.py", _PACKAGE / "rules" / "ruleset.py"]  # shape records
    start = len(str(_PACKAGE))
    return {
        name: {str(path)[start:]: _contents(path) for path in paths}
        for name, paths in files.items()
    }


def _contents(path: Path) -> bytes:
    try:
        return path.read_bytes()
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
