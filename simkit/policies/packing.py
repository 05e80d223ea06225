"""The form that networks and `blitz`'s tables share on disk.

A file is a line that says what it is, a line of JSON with a format number, whole numbers
compressed with zlib, and the SHA-256 of all that.
"""

import hashlib
import zlib
from collections.abc import Sequence
from typing import Any, TypeVar

import msgspec
import numpy as np
from numpy.typing import NDArray

from simkit.errors import InputError
from simkit.inputs.messages import listed, quoted

CHECKSUM_BYTES = 32


class Header(msgspec.Struct, frozen=True, omit_defaults=True):
    """Its `rules` are the stored options of those that the numbers were learnt for."""

    format: int
    rows: int
    game: str
    players: int
    rules: dict[str, Any]


H = TypeVar("H", bound=Header)


def first_line(kind: str) -> bytes:
    return f"canasta-simkit {kind}\n".encode()


def pack(kind: str, header: object, numbers: NDArray[np.int16]) -> bytes:
    flat = numbers.astype(np.int32)
    # Most numbers are small, so with the sign in the lowest bit their high bytes are all alike.
    folded = (flat << 1 ^ flat >> 31).astype("<u2")
    planes = folded.view(np.uint8).reshape(-1, 2).T.tobytes()
    packer = zlib.compressobj(strategy=zlib.Z_RLE)
    body = first_line(kind) + msgspec.json.encode(header) + b"\n"
    body += packer.compress(planes) + packer.flush()
    return body + hashlib.sha256(body).digest()


def header_of(data: bytes, kind: str, shape: type[H], formats: Sequence[int]) -> H:
    """A file's header, once its checksum and its format have been checked."""
    if not data.startswith(first_line(kind)):
        raise InputError("it is not a network of canasta-simkit")
    if hashlib.sha256(data[:-CHECKSUM_BYTES]).digest() != data[-CHECKSUM_BYTES:]:
        raise InputError("the network is damaged or cut short: its checksum is wrong")
    try:
        fields = msgspec.json.decode(data.split(b"\n", 2)[1], type=dict)
        if (number := fields.get("format")) not in formats:
            raise InputError(
                f"this version reads networks of format {listed(formats)}, not {quoted(number)}"
            )
        return msgspec.convert(fields, shape)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise InputError(f"the network's header is damaged: {error}") from None


def numbers_in(data: bytes, size: int) -> NDArray[np.int16]:
    """The numbers of a file whose header says that it has so many."""
    packed = data[:-CHECKSUM_BYTES].split(b"\n", 2)[-1]
    try:
        planes = zlib.decompressobj().decompress(packed, 2 * size + 1)
    except zlib.error:
        planes = b""
    if len(planes) != 2 * size:
        raise InputError("the network's numbers don't fit its header")
    low, high = np.frombuffer(planes, np.uint8).reshape(2, -1).astype(np.uint16)
    folded = high << 8 | low
    numbers: NDArray[np.int16] = (folded >> 1 ^ -(folded & 1)).view(np.int16)
    return numbers
