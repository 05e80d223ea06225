"""Network files, and the folders that keep them."""

import hashlib
import shutil
import zlib

import numpy as np
import pytest

import simkit
from playing import TABLES
from run_tools import cli
from simkit import InputError, load_rules
from simkit.policies import load_policy, networks, save_policy

RULES = load_rules("manzana")


@pytest.fixture
def data():
    return (networks.SHIPPED["master"] / "manzana-2.net").read_bytes()


def resealed(data, old, new):
    body = data[:-32].replace(old, new, 1)
    return body + hashlib.sha256(body).digest()


def test_every_number_comes_back_from_its_file(data):
    numbers = networks.decode_network(data)
    extremes = numbers._replace(biases=np.resize(np.array([-32768, 32767, -1, 0], np.int16), 32))
    again = networks.decode_network(networks.encode_network(extremes, RULES))
    assert all(np.array_equal(one, other) for one, other in zip(again, extremes, strict=True))


@pytest.mark.parametrize(("game", "players"), TABLES)
def test_each_table_ships_a_small_network_that_was_made_for_it(game, players):
    file = load_policy("master", load_rules(game, players)).network
    assert (file.game, file.players, file.rules) == (game, players, {})
    assert len(networks.bytes_of(file)) < 2_000_000


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: data[:5000] + bytes([data[5000] ^ 1]) + data[5001:], "checksum"),
        (lambda data: data[:-1000], "cut short"),
        (lambda data: b"", "not a network"),
        (lambda data: b"\x80\x04\x95 a pickle", "not a network"),
        (lambda data: data + bytes(20_000_000), "larger than the limit"),
        (lambda data: resealed(data, b'"format":1', b'"format":3'), "format 1 or 2, not 3"),
        (lambda data: resealed(data, b'"rows":', b'"features":["x"],"rows":'), "know the features"),
        (lambda data: resealed(data, b'"rows":', b'"planner":"x","rows":'), "header is damaged"),
        (lambda data: resealed(data, b'"width":64', b'"width":64000'), "header is damaged"),
        (lambda data: resealed(data, b'"width":64', b'"width":128'), "don't fit"),
        (lambda data: resealed(data, b'"rows":', b'"rows":1'), "inputs"),
        (lambda data: resealed(data, b'"manzana"', b'"poker"'), "unknown game"),
        (
            lambda data: resealed(data, data[:-32].split(b"\n", 2)[2], zlib.compress(bytes(10**8))),
            "don't fit",
        ),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(spoil, cause, data, tmp_path):
    (tmp_path / "bad.net").write_bytes(spoil(data))
    with pytest.raises(InputError, match=f"bad.net.*{cause}"):
        load_policy(f"master:network={tmp_path / 'bad.net'}", RULES)


def test_master_needs_the_rules_and_other_policies_take_no_network():
    with pytest.raises(InputError, match="pass rules"):
        load_policy("master")
    with pytest.raises(InputError, match="unknown setting"):
        load_policy("club:network=any.net")


def test_a_saved_policy_takes_its_network_with_it(tmp_path):
    policy = load_policy("club:discard=master", RULES)
    (tmp_path / "here").mkdir()
    save_policy(policy, tmp_path / "here" / "mine.toml")
    moved = load_policy((tmp_path / "here").rename(tmp_path / "there") / "mine.toml")
    assert (moved.discard.network.digest, moved.take.network) == (policy.network.digest, None)


def test_saving_a_policy_keeps_the_files_beside_it(tmp_path):
    policy, theirs = load_policy("master", RULES), tmp_path / "mine.net"
    theirs.write_bytes(b"a week of training")
    for _ in range(2):
        save_policy(policy, tmp_path / "mine.toml")
    with pytest.raises(InputError, match=r"mine\.toml"):
        save_policy(policy, theirs)
    assert theirs.read_bytes() == b"a week of training"
    assert {path.name for path in tmp_path.iterdir()} == {"mine.net", "mine-2.net", "mine.toml"}
    assert load_policy(tmp_path / "mine.toml").network.digest == policy.network.digest


def forget():
    networks._contents.clear()
    networks.record_of.cache_clear()
    networks._record_from.cache_clear()


def test_a_run_replays_with_the_network_that_played_it(tmp_path):
    other = shutil.copy(networks.SHIPPED["master"] / "classic-2.net", tmp_path / "other.net")
    run = simkit.run("manzana", str(other), deals=20, seed=1, out=tmp_path / "run")
    other.unlink()
    forget()
    folder = run.path.rename(tmp_path / "moved")
    assert len(list(simkit.replay(folder, range(20)))) == 20
    assert str(tmp_path / "run") not in (folder / "manifest.json").read_text()

    (kept,) = (folder / "networks").iterdir()
    kept.write_bytes(kept.read_bytes()[:-1])
    forget()
    with pytest.raises(InputError, match=f"{kept.name}.*checksum"):
        list(simkit.replay(folder, 0))
    assert simkit.open_run(folder).deals.collect().height == 20


@pytest.mark.parametrize(
    ("words", "noted"),
    [
        ("run manzana --policy master", False),
        ("run manzana --policy master --rule jokers=4", True),
        ("run manzana --policy club --rule jokers=4", False),
        ("compare manzana expert club --rule jokers=4", True),
        ("sweep manzana --policy master --vary jokers=2,4", True),
    ],
)
def test_a_player_that_was_not_made_for_the_rules_is_pointed_out(words, noted, tmp_path):
    done = cli(*words.split(), "--deals", 10, "--out", tmp_path)
    assert ("not made for these rules" in done.stdout and "--retrain" in done.stdout) == noted
