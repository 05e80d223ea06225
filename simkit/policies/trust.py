"""Whether the Python that a tuning or a training keeps may run when it is named as a policy."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from simkit.policies.policy import FOLDER_FILES

_granted: list[bool] = []


@contextmanager
def trusting() -> Iterator[None]:
    """Trust every policy that this process loads meanwhile, as a command's `--trust` does."""
    _granted.append(True)
    try:
        yield
    finally:
        _granted.pop()


def is_trusted(path: Path) -> bool:
    """Whether a policy file may run the Python files that it names.

    The result of a tuning or a training is passed round as data, so it may not, unless asked.
    """
    name = re.sub(r"-\d+\.", ".", path.name.lower())
    return bool(_granted) or name not in FOLDER_FILES
