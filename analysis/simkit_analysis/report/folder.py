"""Writing a report's files into a folder that may hold an older report, and a user's files too."""

import base64
import hashlib
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import msgspec

from simkit.errors import InputError
from simkit.inputs.messages import listed
from simkit.store.files import inside, remove, write_whole
from simkit_analysis.document.files import SVG_FRAME
from simkit_analysis.document.page import PAGE

LIST = ".report-files.json"
"""By file, the digests that a report has given it. A file with any other is the user's."""

Digests = dict[str, list[str]]

_START = 20  # bytes: a table's first headings, or a PNG up to its width


def write_files(folder: Path, contents: Mapping[str, bytes]) -> None:
    """Replace the older report. If a file that it didn't write is in the way, nothing changes."""
    folder.mkdir(parents=True, exist_ok=True)
    patterns = (PAGE, "charts/*", "tables/*")
    names = [path.relative_to(folder).as_posix() for at in patterns for path in folder.glob(at)]
    recorded = _recorded(folder)
    if recorded is None:
        recorded = _told_by_page(folder, names, contents)
    new = {name: [_digest(data)] for name, data in contents.items()}
    either = {name: [*recorded.get(name, ()), *new.get(name, ())] for name in recorded | new}
    ours = [name for name in names if name in either and _is_among(folder / name, either[name])]
    if others := [name for name in contents if name not in ours and inside(folder, name).exists()]:
        named = others if len(others) <= 3 else [*others[:2], f"{len(others) - 2} more"]
        raise InputError(
            f"The report would overwrite {listed(named, 'and')} in {folder}, which no report left "
            "like that. Move what is yours away, or name another folder with --out."
        )
    write_whole(folder, LIST, msgspec.json.encode(either))  # in case the writing is cut short
    for name in ours:
        if name not in contents:
            remove(folder, name)
    for name, data in contents.items():
        write_whole(folder, name, data)
    write_whole(folder, LIST, msgspec.json.encode(new))


def _recorded(folder: Path) -> Digests | None:
    if (path := inside(folder, LIST)).is_file():
        with suppress(msgspec.DecodeError):
            return msgspec.json.decode(path.read_bytes(), type=Digests)
    return None


def _told_by_page(folder: Path, names: list[str], contents: Mapping[str, bytes]) -> Digests:
    """The files of a report that has no list, from the copies of them within its page.

    A page has no copy of what it doesn't show, such as a long table. Such a file is taken for the
    report's only if the new report has one of that name, which starts alike.
    """
    page = (folder / PAGE).read_bytes() if (folder / PAGE).is_file() else b""
    if b'<section id="findings"' not in page:
        return {}
    data = re.findall(rb";base64,((?:[A-Za-z0-9+/]{4})*+(?:[A-Za-z0-9+/]{2,3}=)?)", page)
    copies = [_digest(base64.b64decode(each + b"==")) for each in data]
    saved = {name.decode() for name in re.findall(rb'<a download="([\w.]+)"', page)}
    found = {PAGE: [_digest(page)]}
    for name in names:
        path = folder / name
        if path.name.replace(".svg", ".png") in saved:
            found[name] = copies
        elif name in contents and name != PAGE and path.is_file():
            old = path.read_bytes()
            found[name] = [_digest(old)] if old[:_START] == contents[name][:_START] else []
    return found


def _is_among(path: Path, digests: list[str]) -> bool:
    return path.is_file() and _digest(path.read_bytes()) in digests


def _digest(data: bytes) -> str:
    """A file's digest, without an SVG's frame, since the copy within a page is cropped."""
    return hashlib.sha256(SVG_FRAME.sub(b"", data, count=1)).hexdigest()[:32]
