"""Finding what a policy file keeps from one deal to the next.

Both legs of a pair are played with the same cards, so such a policy could know its opponent's hand.
"""

import hashlib
import inspect
import random
from collections import deque
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from simkit.policies.policy import Policy
from simkit.policies.user.files import modules_of

MAX_DEPTH = 8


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
