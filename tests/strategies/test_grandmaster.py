"""`grandmaster`: its strength, its reading of hands, its files and its training."""

import json
import random
from collections import Counter
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import simkit
from playing import FAMILY, TABLES, assert_refereed, cell_of, positions_of, reshuffle_hidden
from run_tools import cli, stop_after
from simkit import InputError, load_rules
from simkit.engine.convert import cards_of, counted_in, listed
from simkit.engine.state import Table
from simkit.engine.worlds import sample_world
from simkit.inference.worlds import Beliefs, form_beliefs, make_likely
from simkit.policies import load_policy, networks, save_policy
from simkit.runs.workers.chunk import play_chunk, signature
from simkit_analysis import compare, resume_training, sweep, train

EVERY_TABLE = [*TABLES, *FAMILY]
QUICK = {"deals": 1600, "check": 20, "seed": 3}


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def least_margin(game, players, other, pairs):
    options = {"players": players, "deals": pairs, "seed": 77, "summary_only": True}
    return compare(game, ["grandmaster", other], **options).pairs["low"][0]


@pytest.mark.parametrize(("game", "pairs"), [("manzana", 15_000), ("samba", 3000)])
@pytest.mark.slow
def test_it_beats_master(game, pairs):
    assert least_margin(game, None, "master", pairs) > 0


@pytest.mark.parametrize(("game", "players"), FAMILY)
@pytest.mark.slow
def test_it_beats_expert_by_far_in_the_other_sambas(game, players):
    assert least_margin(game, players, "expert", 600) > 300


@pytest.mark.parametrize(("game", "players"), EVERY_TABLE)
@pytest.mark.slow
def test_the_referee_confirms_its_deals(game, players):
    assert_refereed(cell_of(game, players, "grandmaster", "grandmaster:noise=200,breadth=999"), 10)
    assert_refereed(cell_of(game, players, "grandmaster:worlds=2", "club:discard=wary"), 2)


def test_every_table_has_its_own_network_and_all_are_small():
    for game, players in EVERY_TABLE:
        file = load_policy("grandmaster", load_rules(game, players)).network
        adapted = (game, players) in (("samba-american", 2), ("bolivia", 4))
        assert (file.game, file.players) == (game, players)
        assert file.rules == ({"joins": "groups"} if adapted else {})
    for game, players in FAMILY:
        assert load_policy("master", load_rules(game, players)).network.game == game
    assert sum(f.stat().st_size for f in networks.SHIPPED["grandmaster"].iterdir()) < 15_000_000


def hands_of(table):
    return [cards_of(table.hands[seat]) for seat in range(table.position.rules.players)]


def likely_world(position, model, key):
    world, beliefs = Table.new(), Beliefs.new()
    form_beliefs(position, model, beliefs)
    sample_world(world, position, key)
    make_likely(world, beliefs)
    return hands_of(world), listed(world.stock)


@pytest.mark.parametrize("game", ["manzana", "samba"])
def test_a_read_world_agrees_with_what_is_known_and_owes_nothing_to_the_rest(game):
    cell, rng, moved = cell_of(game, one="grandmaster"), random.Random(1), 0
    model, plain = networks.opponent_model_for(None, cell.rules), Table.new()
    for key, table in enumerate(positions_of(cell, 4)):
        position = table.position
        hands, stock = likely_world(position, model, key)
        twin = reshuffle_hidden(table, rng)
        assert (hands, stock) == likely_world(twin.position, model, key)
        sample_world(plain, position, key)
        dealt = hands_of(plain)
        assert sorted(sum(hands, stock)) == sorted(sum(dealt, listed(plain.stock)))
        assert list(map(len, hands)) == list(map(len, dealt))
        for seat in set(range(cell.rules.players)) - {position.seat}:
            assert Counter(counted_in(position.seats[seat].known)) <= Counter(hands[seat])
        moved += hands != dealt
    assert moved > 40


@pytest.mark.parametrize("game", ["manzana", "samba"])
@pytest.mark.slow
def test_read_risks_are_true_and_truer_than_counting(game):
    run = simkit.run(game, "grandmaster", deals=8000 if game == "manzana" else 2500, seed=5)
    after = pl.col("can_capture", "pile_size").shift(-1).over("deal")
    turns = run.turns.collect().with_columns(after).drop_nulls(["can_capture", "read_risk"])
    for sizes in ((1, 5), (6, 9), (10, 200)):
        part = turns.filter(pl.col("pile_size").is_between(*sizes))
        assert part["read_risk"].mean() == pytest.approx(part["can_capture"].mean(), rel=0.15)
    read, counted = (
        ((turns[c] - turns["can_capture"]) ** 2).mean() for c in ("read_risk", "capture_risk")
    )
    assert read < counted


@pytest.mark.parametrize("compiled", [True, False])
def test_a_policy_file_reads_the_risks_of_the_turns_table(compiled):
    Path("reader.py").write_text(
        "def discard(view, card):\n    return view.read_risk(card) * (view.read_risk(card) < 0.2)\n"
    )
    run = simkit.run("manzana", "reader.py", deals=15, seed=1, compiled=compiled)
    risks = run.turns.collect()["read_risk"].drop_nulls()
    assert (risks < 0.2).mean() > 0.9
    assert risks.mean() > 0.03


def test_a_network_file_says_which_player_it_is():
    rules = load_rules("manzana")
    for name in ("master", "grandmaster"):
        shipped = load_policy(name, rules)
        assert load_policy(shipped.network.path, rules).parts == shipped.parts
        numbers = networks.decode_network(networks.bytes_of(shipped.network))
        again = networks.decode_network(networks.encode_network(numbers, rules))
        assert numbers.features[-1] == ("basic" if name == "master" else "reading")
        assert all(np.array_equal(one, other) for one, other in zip(again, numbers, strict=True))


def test_with_no_breadth_it_is_master_with_its_network():
    path = load_policy("master", load_rules("samba")).network.path
    narrow = cell_of("samba", 4, f"grandmaster:breadth=0,network={path}")
    assert signature(narrow, 2000) == signature(cell_of("samba", 4, "master"), 2000)


def test_each_part_of_a_mixture_keeps_its_own_network():
    rules = load_rules("manzana")
    mixed = load_policy("master:discard=grandmaster", rules)
    assert mixed.play == load_policy("master", rules).play
    assert mixed.discard == load_policy("grandmaster", rules).discard
    save_policy(mixed, "mixed.toml")
    assert load_policy("mixed.toml", rules).parts == mixed.parts


def test_looking_ahead_changes_some_choices():
    cells = (cell_of("manzana", 2, name) for name in ("grandmaster", "grandmaster:worlds=32"))
    usual, ahead = (play_chunk(cell, 0, 30)["deals"]["score_0"] for cell in cells)
    assert (usual != ahead).any()


@pytest.mark.slow
def test_a_training_learns_habits_whatever_the_threads_and_stops():
    options = QUICK | {"start": "master", "kind": "grandmaster"}
    whole = train("manzana", **options, out="whole", threads=1)
    with pytest.raises(KeyboardInterrupt):
        train("manzana", **options, out="broken", threads=3, progress=stop_after(1100))
    assert resume_training("broken").policy.network.digest == whole.policy.network.digest
    assert load_policy("whole").play.name == "grandmaster"
    learnt, shipped = (
        networks.decode_network(networks.bytes_of(policy.network)).opponent_model
        for policy in (whole.policy, load_policy("grandmaster", load_rules("manzana")))
    )
    assert np.corrcoef(learnt, shipped)[0, 1] > 0.3


@pytest.mark.slow
def test_it_is_trained_on_and_retrained_as_what_it_is():
    words = "train manzana --from grandmaster --deals 600 --check 20 --seed 1 --out t --json"
    assert load_policy(json.loads(cli(*words.split()).stdout)["file"]).take.name == "grandmaster"
    result = sweep("manzana", {"jokers": [4]}, "grandmaster", retrain=600, deals=50, seed=1)
    network = result.run.cells[0].policies[0].network
    assert network.rules == {"jokers": 4}
    assert networks.learner_in(networks.bytes_of(network)) == "grandmaster"
    with pytest.raises(InputError, match="did you mean grandmaster"):
        train("manzana", kind="grandmister")
