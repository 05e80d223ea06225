"""The files of the learnt players: networks, and `blitz`'s tables.

A network of format 2 names its sets of features and its planner, and may hold an opponent model.
One that format 1 can hold is written in it.

A file is a line that says what it is, a line of JSON with a format number, whole numbers
compressed with zlib, and the SHA-256 of all that.
"""

import functools
import hashlib
import threading
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, TypeVar, cast

import msgspec
import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from simkit.errors import InputError
from simkit.inference.weights import WEIGHTS, OpponentModel
from simkit.inputs.messages import listed, naming, quoted
from simkit.inputs.text import read_bytes
from simkit.policies.policy import NetworkFile, Policy
from simkit.policies.shipped import built_in_policy, shipped_for, with_network
from simkit.rules.ruleset import Rules, stored_rules
from simkit.strategies import library
from simkit.strategies.blitz.choosing import Scorer
from simkit.strategies.blitz.tables import ENTRIES, ROWS, Tables
from simkit.strategies.master.decision import NetworkContext
from simkit.strategies.master.features import FEATURE_SETS
from simkit.strategies.master.network import BLOCK, HIDDEN, MAX_WIDTH, WEIGHT_BITS, Network

CHECKSUM_BYTES = 32

FORMAT, TABLES_FORMAT = 2, 1
QUICK, WIDE = "quick", "wide"
BASIC, READING = FEATURE_SETS
SUFFIX = ".net"
MAX_NETWORK_BYTES = 20_000_000
SHIPPED = {name: Path(library.__file__).parent / name / "networks" for name in library.LEARNERS}
MAX_UNIT = 100_000
_NETWORK, _TABLES = "network", "tables"
_KEPT = 16  # files whose bytes this process holds on to

_contents: dict[str, bytes] = {}
_lock = threading.Lock()


class Header(msgspec.Struct, frozen=True, omit_defaults=True):
    """The start of a file. Its `rules` are the stored options that the numbers were learnt for."""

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


class QuantizedNetwork(NamedTuple):
    """A network's layers, in the whole numbers that it plays with."""

    rows: NDArray[np.int16]  # by row and unit
    weights: NDArray[np.int16]  # by hidden unit and unit
    biases: NDArray[np.int16]
    outputs: NDArray[np.int16]
    unit: int
    opponent_model: NDArray[np.int16] | None = None
    """A network has them if it has the features that read hands."""
    planner: str = QUICK

    @property
    def features(self) -> list[str]:
        return [BASIC] if self.opponent_model is None else [BASIC, READING]

    @property
    def inputs(self) -> int:
        return FEATURE_SETS[self.features[-1]][0]

    @property
    def slots(self) -> int:
        return FEATURE_SETS[self.features[-1]][1]

    @property
    def width(self) -> int:
        return int(self.rows.shape[1])


class NetworkHeader(Header, frozen=True):
    width: Annotated[int, msgspec.Meta(ge=BLOCK, le=MAX_WIDTH, multiple_of=BLOCK)]
    unit: Annotated[int, msgspec.Meta(ge=1, le=MAX_UNIT)]
    features: tuple[str, ...] = (BASIC,)
    planner: Literal["quick", "wide"] = "quick"


def encode_network(numbers: QuantizedNetwork, rules: Rules) -> bytes:
    """The file of a network that was trained for these rules."""
    shape = {"rows": len(numbers.rows), "width": numbers.width, "unit": numbers.unit}
    header = {"format": 1, **shape, **_table_of(rules)}
    if (numbers.features, numbers.planner) != ([BASIC], QUICK):
        header["format"] = FORMAT
        header |= {"features": numbers.features} if numbers.opponent_model is not None else {}
        header |= {"planner": numbers.planner} if numbers.planner != QUICK else {}
    layers = [*numbers[:4], *([] if numbers.opponent_model is None else [numbers.opponent_model])]
    return pack(_NETWORK, header, np.concatenate([layer.ravel() for layer in layers]))


def encode_tables(entries: NDArray[np.int16], rules: Rules) -> bytes:
    """The file of `blitz`'s tables for these rules."""
    return pack(_TABLES, {"format": TABLES_FORMAT, "rows": ROWS, **_table_of(rules)}, entries)


def _table_of(rules: Rules) -> dict[str, Any]:
    return {"game": rules.game, "players": rules.players, "rules": rules.stored_options()}


def _header(data: bytes) -> Header:
    if data.startswith(first_line(_TABLES)):
        return header_of(data, _TABLES, Header, [TABLES_FORMAT])
    return _network_header(data)


def _network_header(data: bytes) -> NetworkHeader:
    header = header_of(data, _NETWORK, NetworkHeader, [1, FORMAT])
    if header.features not in ((BASIC,), (BASIC, READING)):
        raise InputError(f"this version does not know the features {quoted(header.features)}")
    if header.rows != (rows := FEATURE_SETS[header.features[-1]][0]):
        raise InputError(f"the network has {header.rows:,} inputs, where it should have {rows:,}")
    return header


def decode_network(data: bytes) -> QuantizedNetwork:
    header = _network_header(data)
    sizes = [header.rows * header.width, HIDDEN * header.width, HIDDEN, HIDDEN]
    ends = np.cumsum([*sizes, WEIGHTS if READING in header.features else 0])
    rows, weights, biases, outputs, model = np.split(numbers_in(data, int(ends[-1])), ends[:-1])
    layers = rows.reshape(header.rows, -1), weights.reshape(HIDDEN, -1), biases, outputs
    return QuantizedNetwork(*layers, header.unit, model if model.size else None, header.planner)


def decode_tables(data: bytes) -> NDArray[np.int16]:
    header_of(data, _TABLES, Header, [TABLES_FORMAT])
    return numbers_in(data, ENTRIES)


def decode(data: bytes) -> QuantizedNetwork | NDArray[np.int16]:
    """The numbers of a file of either kind."""
    return decode_tables(data) if learner_in(data) == library.BLITZ else decode_network(data)


def _read(path: Path) -> bytes:
    data = read_bytes(path, MAX_NETWORK_BYTES)
    with naming(str(path)):
        _header(data)
    return data


def hold(data: bytes) -> str:
    """Keep a file's bytes, so that it plays whatever becomes of the file. Returns its digest."""
    digest = data[-CHECKSUM_BYTES:].hex()
    with _lock:
        _contents[digest] = _contents.pop(digest, data)
        while len(_contents) > _KEPT:
            del _contents[next(iter(_contents))]
    return digest


def open_network(path: Path) -> NetworkFile:
    """Check a file through and through, and say what it is."""
    data = _read(path)
    with naming(str(path)):
        header = _header(data)
        rules = stored_rules(header.game, header.players, header.rules)
        file = NetworkFile(
            hold(data), rules.game, rules.players, header.rules, str(path.absolute())
        )
        record_of(file) if isinstance(header, NetworkHeader) else tables_of(file)
    return file


def bytes_of(file: NetworkFile) -> bytes:
    if data := _contents.get(file.digest):
        return data
    data = _read(Path(file.path))
    if hold(data) != file.digest:
        raise InputError(f"{file.path} is no longer the network that it was")
    return data


def fill_record(network: Network, numbers: QuantizedNetwork) -> None:
    record: Any = network
    network.width, network.unit, network.slots = numbers.width, numbers.unit, numbers.slots
    record.opponent_model.weights[:] = (
        0 if numbers.opponent_model is None else numbers.opponent_model
    )
    record.rows[: numbers.rows.size] = numbers.rows.ravel()
    by_pairs = numbers.weights.reshape(HIDDEN, -1, 2).transpose(1, 0, 2)
    record.weights[: by_pairs.size] = by_pairs.ravel()
    record.biases[:] = numbers.biases.astype(np.int32) << WEIGHT_BITS
    record.outputs[:] = numbers.outputs


@functools.lru_cache(maxsize=_KEPT)
def record_of(file: NetworkFile) -> Network:
    """The network as compiled code reads it."""
    return _record_from(bytes_of(file))


@functools.lru_cache(maxsize=_KEPT)
def _record_from(data: bytes) -> Network:
    """Decode a network once, though each folder has its own copy of the file."""
    network = Network.new()
    fill_record(network, decode_network(data))
    return network


def learner_in(data: bytes) -> str:
    """The player that a file is for."""
    if not isinstance(header := _header(data), NetworkHeader):
        return library.BLITZ
    return library.GRANDMASTER if header.planner == WIDE else library.MASTER


@functools.lru_cache(maxsize=_KEPT)
def tables_of(file: NetworkFile) -> Tables:
    """`blitz`'s tables as compiled code reads them."""
    tables: Any = Tables.new()
    tables.entries[:] = decode_tables(bytes_of(file))
    return cast(Tables, tables)


def scorer_for(file: NetworkFile | None) -> list[Any]:
    """A scorer for the parts of `blitz`, and the tables that it points to."""
    if file is None:
        raise InputError("a part of blitz has no tables")
    scorer, tables = Scorer.new(), tables_of(file)
    scorer.tables = tables.pointer
    return [scorer, tables]


def context_of(file: NetworkFile | None) -> list[Any]:
    """A context for the parts of a player that learns, and the network that it points to."""
    if file is None:
        raise InputError("a part of a learnt player has no network")
    context, network = NetworkContext.new(), record_of(file)
    context.network = network.pointer
    return [context, network]


@functools.lru_cache(maxsize=512)
def shipped_network(rules: Rules, learner: str = library.MASTER) -> NetworkFile:
    """A learnt player's file for a table.

    Where `master` has no network of its own for a game, it plays with `grandmaster`'s usual one.
    """
    if (adapted := adapted_to_joins(rules, learner)).exists():
        return _opened_once(adapted)
    folders = [SHIPPED[learner], *[SHIPPED[library.GRANDMASTER]] * (learner == library.MASTER)]
    return _opened_once(shipped_for(rules.game, rules.players, folders, SUFFIX))


def adapted_to_joins(rules: Rules, learner: str) -> Path:
    """Where a network is shipped that is used only under one value of the option `joins`."""
    return SHIPPED[learner] / f"{rules.game}-{rules.players}-joins-{rules.joins}{SUFFIX}"


_opened_once = functools.cache(open_network)


def opponent_model_for(file: NetworkFile | None, rules: Rules) -> OpponentModel:
    """The opponent model of a policy's own network if it has one, or else `grandmaster`'s."""
    if file is None or record_of(file).slots == FEATURE_SETS[BASIC][1]:
        file = shipped_network(rules, library.GRANDMASTER)
    return record_of(file).opponent_model.copied()


def playing_with(data: bytes, rules: Rules, name: str = "", path: str = "") -> Policy:
    """The player of a network that was just trained for these rules."""
    file = NetworkFile(hold(data), rules.game, rules.players, rules.stored_options(), path)
    policy = with_network(built_in_policy(learner_in(data), rules), file)
    return replace(policy, name=name or policy.name)
