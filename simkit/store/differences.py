"""How the request that a folder holds differs from another, in words."""

from collections.abc import Iterator

import msgspec

from simkit.inputs.messages import listed
from simkit.store.saved import FolderRecord

MOST_TOLD, LONGEST_LIST = 4, 6
_DECISIVE = ("the command", "game")  # whatever else differs may only follow from these


def differences(stored: FolderRecord, wanted: FolderRecord) -> str:
    """What differs, or nothing if both are of the same request."""
    told = list(_differences(stored.asked, wanted.asked))
    more = [f"{len(told) - MOST_TOLD} more"] if len(told) > MOST_TOLD else []
    return "; ".join([*told[:MOST_TOLD], *more])


def _differences(stored: dict[str, object], wanted: dict[str, object]) -> Iterator[str]:
    for name, new in wanted.items():
        old = stored.get(name, new)
        if _as_stored(old) == _as_stored(new):
            continue
        if name == "seed":  # the new one may have been drawn, and would then mean nothing
            yield f"its seed is {old}"
        elif _shown(old) == _shown(new):
            yield f"{name}: {_shown(_changed(old, new))} is not what it was"
        else:
            yield f"{name}: {_shown(old)} there, {_shown(new)} here"
        if name in _DECISIVE:
            return


def _as_stored(value: object) -> object:
    return msgspec.json.decode(msgspec.json.encode(value))


def _changed(old: object, new: object) -> object:
    """Of two lists that read alike, the first entry that differs."""
    if isinstance(old, list | tuple) and isinstance(new, list | tuple):
        return next(
            (a for a, b in zip(old, new, strict=False) if _as_stored(a) != _as_stored(b)), old
        )
    return old


def _shown(value: object) -> str:
    if isinstance(value, list | tuple):
        names = [_shown(each) for each in value]
        more = ["others"] if len(names) > LONGEST_LIST else []
        return listed([*names[:LONGEST_LIST], *more], "and") or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int):
        return f"{value:,}"
    return "none" if value in (None, "") else str(getattr(value, "name", value))
