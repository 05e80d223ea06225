"""Network files: plain numbers, with a format number and a checksum.

A file is a line that says what it is, a line of JSON, the numbers compressed with zlib, and the
SHA-256 of all that.
"""

import functools
import hashlib
import threading
import zlib
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import msgspec
import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from simkit.errors import InputError
from simkit.inputs.messages import naming, quoted
from simkit.inputs.text import read_bytes
from simkit.policies.policy import NetworkFile, Policy
from simkit.policies.shipped import built_in_policy, shipped_for, with_network
from simkit.rules.ruleset import Rules, preset_rules
from simkit.strategies import master
from simkit.strategies.master.features import ROWS
from simkit.strategies.master.mind import Mind
from simkit.strategies.master.network import BLOCK, HIDDEN, MAX_WIDTH, WEIGHT_BITS, Network

FORMAT = 1
SUFFIX = ".net"
MAX_NETWORK_BYTES = 12_000_000
SHIPPED = Path(master.__file__).parent / "networks"
MAX_UNIT = 100_000
_MAGIC = b"canasta-simkit network\n"
_CHECKSUM_BYTES = 32
_KEPT = 16  # files whose bytes this process holds on to

_contents: dict[str, bytes] = {}
_lock = threading.Lock()


class Numbers(NamedTuple):
    """A network's layers, in the whole numbers that it plays with."""

    rows: NDArray[np.int16]  # by row and unit
    weights: NDArray[np.int16]  # by hidden unit and unit
    biases: NDArray[np.int16]
    outputs: NDArray[np.int16]
    unit: int

    @property
    def width(self) -> int:
        return int(self.rows.shape[1])


class _Header(msgspec.Struct, frozen=True):
    format: int
    rows: int
    width: Annotated[int, msgspec.Meta(ge=BLOCK, le=MAX_WIDTH, multiple_of=BLOCK)]
    unit: Annotated[int, msgspec.Meta(ge=1, le=MAX_UNIT)]
    game: str
    players: int
    rules: dict[str, Any]


def encode_network(numbers: Numbers, rules: Rules) -> bytes:
    """The file of a network that was trained for these rules."""
    header = _Header(
        FORMAT, ROWS, numbers.width, numbers.unit, rules.game, rules.players, rules.changes()
    )
    flat = np.concatenate([layer.ravel() for layer in numbers[:4]]).astype(np.int32)
    # Most numbers are small, so with the sign in the lowest bit their high bytes are all alike.
    folded = (flat << 1 ^ flat >> 31).astype("<u2")
    planes = folded.view(np.uint8).reshape(-1, 2).T.tobytes()
    packer = zlib.compressobj(strategy=zlib.Z_RLE)
    body = _MAGIC + msgspec.json.encode(header) + b"\n" + packer.compress(planes) + packer.flush()
    return body + hashlib.sha256(body).digest()


def _opened(data: bytes) -> tuple[_Header, bytes]:
    if not data.startswith(_MAGIC):
        raise InputError("it is not a network of canasta-simkit")
    body = data[:-_CHECKSUM_BYTES]
    if hashlib.sha256(body).digest() != data[-_CHECKSUM_BYTES:]:
        raise InputError("the network is damaged or cut short: its checksum is wrong")
    line, _, packed = body.removeprefix(_MAGIC).partition(b"\n")
    try:
        fields = msgspec.json.decode(line, type=dict)
        if (number := fields.get("format")) != FORMAT:
            raise InputError(
                f"this version reads networks of format {FORMAT}, not {quoted(number)}"
            )
        header = msgspec.convert(fields, _Header)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise InputError(f"the network's header is damaged: {error}") from None
    if header.rows != ROWS:
        raise InputError(f"the network has {header.rows:,} inputs, where master has {ROWS:,}")
    return header, packed


def decode_network(data: bytes) -> Numbers:
    header, packed = _opened(data)
    ends = np.cumsum([ROWS * header.width, HIDDEN * header.width, HIDDEN, HIDDEN])
    try:
        planes = zlib.decompressobj().decompress(packed, 2 * int(ends[-1]) + 1)
    except zlib.error:
        planes = b""
    if len(planes) != 2 * ends[-1]:
        raise InputError("the network's numbers don't fit its header")
    low, high = np.frombuffer(planes, np.uint8).reshape(2, -1).astype(np.uint16)
    folded = high << 8 | low
    flat = (folded >> 1 ^ -(folded & 1)).view(np.int16)
    rows, weights, biases, outputs = np.split(flat, ends[:-1])
    return Numbers(
        rows.reshape(ROWS, -1), weights.reshape(HIDDEN, -1), biases, outputs, header.unit
    )


def _read(path: Path) -> bytes:
    data = read_bytes(path, MAX_NETWORK_BYTES)
    with naming(str(path)):
        _opened(data)
    return data


def hold(data: bytes) -> str:
    """Keep a file's bytes, so that it plays whatever becomes of the file. Returns its digest."""
    digest = data[-_CHECKSUM_BYTES:].hex()
    with _lock:
        _contents[digest] = _contents.pop(digest, data)
        while len(_contents) > _KEPT:
            del _contents[next(iter(_contents))]
    return digest


def open_network(path: Path) -> NetworkFile:
    """Check a file through and through, and say what it is."""
    data = _read(path)
    with naming(str(path)):
        header, _ = _opened(data)
        rules = preset_rules(header.game, header.players, header.rules)
        file = NetworkFile(
            hold(data), rules.game, rules.players, header.rules, str(path.absolute())
        )
        record_of(file)
    return file


def bytes_of(file: NetworkFile) -> bytes:
    if data := _contents.get(file.digest):
        return data
    data = _read(Path(file.path))
    if hold(data) != file.digest:
        raise InputError(f"{file.path} is no longer the network that it was")
    return data


def fill_record(network: Network, numbers: Numbers) -> None:
    record: Any = network
    network.width, network.unit = numbers.width, numbers.unit
    record.rows[: numbers.rows.size] = numbers.rows.ravel()
    by_pairs = numbers.weights.reshape(HIDDEN, -1, 2).transpose(1, 0, 2)
    record.weights[: by_pairs.size] = by_pairs.ravel()
    record.biases[:] = numbers.biases.astype(np.int32) << WEIGHT_BITS
    record.outputs[:] = numbers.outputs


@functools.lru_cache(maxsize=_KEPT)
def record_of(file: NetworkFile) -> Network:
    """The network as compiled code reads it."""
    network = Network.new()
    fill_record(network, decode_network(bytes_of(file)))
    return network


def mind_of(file: NetworkFile | None) -> list[Any]:
    """A mind for the parts of `master`, and the network that it points to."""
    if file is None:
        raise InputError("a part of master has no network")
    mind, network = Mind.new(), record_of(file)
    mind.network = network.pointer
    return [mind, network]


@functools.cache
def shipped_network(game: str, players: int) -> NetworkFile:
    return open_network(shipped_for(game, players, SHIPPED, SUFFIX))


def playing_with(data: bytes, rules: Rules, name: str = "master", path: str = "") -> Policy:
    """`master` with a network that was just trained for these rules."""
    file = NetworkFile(hold(data), rules.game, rules.players, rules.changes(), path)
    return replace(with_network(built_in_policy("master", rules), file), name=name)
