"""Network files: plain numbers, with a format number and a checksum.

A file is a line that says what it is, a line of JSON, the numbers compressed with zlib, and the
SHA-256 of all that. Format 2 names its sets of features and its planner, and may hold habits.
A network that format 1 can hold is written in it.
"""

import functools
import hashlib
import threading
import zlib
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

import msgspec
import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from simkit.errors import InputError
from simkit.habits.weights import WEIGHTS, Habits
from simkit.inputs.messages import naming, quoted
from simkit.inputs.text import read_bytes
from simkit.policies.policy import NetworkFile, Policy
from simkit.policies.shipped import built_in_policy, shipped_for, with_network
from simkit.rules.ruleset import Rules, stored_rules
from simkit.strategies import library
from simkit.strategies.master.features import FEATURE_SETS
from simkit.strategies.master.mind import Mind
from simkit.strategies.master.network import BLOCK, HIDDEN, MAX_WIDTH, WEIGHT_BITS, Network

FORMAT = 2
QUICK, WIDE = "quick", "wide"
BASIC, READING = FEATURE_SETS
SUFFIX = ".net"
MAX_NETWORK_BYTES = 20_000_000
SHIPPED = {name: Path(library.__file__).parent / name / "networks" for name in library.LEARNERS}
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
    habits: NDArray[np.int16] | None = None
    """A network has them if it has the features that read hands."""
    planner: str = QUICK

    @property
    def features(self) -> list[str]:
        return [BASIC] if self.habits is None else [BASIC, READING]

    @property
    def inputs(self) -> int:
        return FEATURE_SETS[self.features[-1]][0]

    @property
    def slots(self) -> int:
        return FEATURE_SETS[self.features[-1]][1]

    @property
    def width(self) -> int:
        return int(self.rows.shape[1])


class _Header(msgspec.Struct, frozen=True, omit_defaults=True):
    format: int
    rows: int
    width: Annotated[int, msgspec.Meta(ge=BLOCK, le=MAX_WIDTH, multiple_of=BLOCK)]
    unit: Annotated[int, msgspec.Meta(ge=1, le=MAX_UNIT)]
    game: str
    players: int
    rules: dict[str, Any]
    features: tuple[str, ...] = (BASIC,)
    planner: Literal["quick", "wide"] = "quick"


def encode_network(numbers: Numbers, rules: Rules) -> bytes:
    """The file of a network that was trained for these rules."""
    number = 1 if (numbers.features, numbers.planner) == ([BASIC], QUICK) else FORMAT
    table = rules.game, rules.players, rules.stored_options()
    header = _Header(number, len(numbers.rows), numbers.width, numbers.unit, *table)
    if number > 1:
        header = replace(header, features=tuple(numbers.features), planner=numbers.planner)
    layers = [*numbers[:4], *([] if numbers.habits is None else [numbers.habits])]
    flat = np.concatenate([layer.ravel() for layer in layers]).astype(np.int32)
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
        if (number := fields.get("format")) not in (1, FORMAT):
            raise InputError(
                f"this version reads networks of format 1 or {FORMAT}, not {quoted(number)}"
            )
        header = msgspec.convert(fields, _Header)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise InputError(f"the network's header is damaged: {error}") from None
    if header.features not in ((BASIC,), (BASIC, READING)):
        raise InputError(f"this version does not know the features {quoted(header.features)}")
    if header.rows != (rows := FEATURE_SETS[header.features[-1]][0]):
        raise InputError(f"the network has {header.rows:,} inputs, where it should have {rows:,}")
    return header, packed


def decode_network(data: bytes) -> Numbers:
    header, packed = _opened(data)
    sizes = [header.rows * header.width, HIDDEN * header.width, HIDDEN, HIDDEN]
    ends = np.cumsum([*sizes, WEIGHTS if READING in header.features else 0])
    try:
        planes = zlib.decompressobj().decompress(packed, 2 * int(ends[-1]) + 1)
    except zlib.error:
        planes = b""
    if len(planes) != 2 * ends[-1]:
        raise InputError("the network's numbers don't fit its header")
    low, high = np.frombuffer(planes, np.uint8).reshape(2, -1).astype(np.uint16)
    folded = high << 8 | low
    flat = (folded >> 1 ^ -(folded & 1)).view(np.int16)
    rows, weights, biases, outputs, habits = np.split(flat, ends[:-1])
    layers = rows.reshape(header.rows, -1), weights.reshape(HIDDEN, -1), biases, outputs
    return Numbers(*layers, header.unit, habits if habits.size else None, header.planner)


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
        rules = stored_rules(header.game, header.players, header.rules)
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
    network.width, network.unit, network.slots = numbers.width, numbers.unit, numbers.slots
    record.habits.weights[:] = 0 if numbers.habits is None else numbers.habits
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


def learner_in(data: bytes) -> str:
    """The player whose planner a file names."""
    return library.GRANDMASTER if _opened(data)[0].planner == WIDE else library.MASTER


def mind_of(file: NetworkFile | None) -> list[Any]:
    """A mind for the parts of a player that learns, and the network that it points to."""
    if file is None:
        raise InputError("a part of a learnt player has no network")
    mind, network = Mind.new(), record_of(file)
    mind.network = network.pointer
    return [mind, network]


@functools.cache
def shipped_network(game: str, players: int, learner: str = library.MASTER) -> NetworkFile:
    """Where `master` has no network of its own for a game, it plays with `grandmaster`'s."""
    folders = [SHIPPED[learner], SHIPPED[library.GRANDMASTER]]
    return open_network(shipped_for(game, players, folders, SUFFIX))


def habits_for(file: NetworkFile | None, rules: Rules) -> Habits:
    """Those of a policy's own network if it has any, or else `grandmaster`'s."""
    if file is None or record_of(file).slots == FEATURE_SETS[BASIC][1]:
        file = shipped_network(rules.game, rules.players, library.GRANDMASTER)
    habits = Habits.new()
    habits.memory[:] = record_of(file).habits.memory
    return habits


def playing_with(data: bytes, rules: Rules, name: str = "", path: str = "") -> Policy:
    """The player of a network that was just trained for these rules."""
    file = NetworkFile(hold(data), rules.game, rules.players, rules.stored_options(), path)
    policy = with_network(built_in_policy(learner_in(data), rules), file)
    return replace(policy, name=name or policy.name)
