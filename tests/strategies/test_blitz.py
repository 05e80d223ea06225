"""`blitz`: that it plays legally and well, and that its tables are data which can be trained."""

import random
from pathlib import Path

import pytest

import simkit
from playing import FAMILY, TABLES, assert_refereed, cell_of
from referee.mutate import random_options
from simkit.policies import load_policy, save_policy
from simkit.policies.networks import SHIPPED
from simkit.runs.workers.chunk import play_chunk
from simkit_analysis import sweep, train

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def least_margin(cell, pairs):
    """The low end of the 95% interval of the first policy's margin."""
    deals = play_chunk(cell, 0, pairs, tables=["deals"])["deals"]
    margins = ((deals["score_0"] - deals["score_1"]) * (1 - 2 * deals["leg"])).to_numpy()
    by_pair = margins.reshape(-1, 2).mean(axis=1)
    return by_pair.mean() - 1.96 * by_pair.std(ddof=1) / pairs**0.5


@pytest.mark.parametrize(("game", "players"), TABLES + FAMILY)
def test_it_plays_legally_and_beats_the_scripted_players(game, players):
    assert_refereed(cell_of(game, players, "blitz"), 20)
    for other in ("greedy", "club", "expert"):
        assert least_margin(cell_of(game, players, "blitz", other, legs=2), 1000) > 0


def test_it_plays_legally_under_any_house_rules():
    for seed in range(120):
        game, players, options = random_options(random.Random(seed))
        cell = cell_of(game, players, "blitz", options=options, seed=seed)
        assert_refereed(cell, 2)
        assert play_chunk(cell, 0, 60)["deals"].height == 60


@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("manzana", {"jokers": 0}),
        ("manzana", {"decks": 2}),
        ("manzana", {"clean_to_go_out": 1}),
        ("samba", {"always_frozen": False}),
        ("samba", {"canastas_to_go_out": 3}),
        ("classic", {"draw": 2}),
    ],
)
def test_it_beats_club_under_a_house_rule(game, options):
    assert least_margin(cell_of(game, None, "blitz", "club", options, legs=2), 1500) > 0


@pytest.mark.parametrize("game", ["manzana", "samba"])
def test_its_figures_are_those_of_grandmaster(game):
    quick, best = (
        play_chunk(cell_of(game, one=p), 0, 6000)["deals"] for p in ("blitz", "grandmaster")
    )
    assert (quick["end"] == "out").mean() == pytest.approx((best["end"] == "out").mean(), abs=0.03)
    for figure in ("score", "clean", "dirty", "sambas"):
        own, wanted = ((each[f"{figure}_0"] + each[f"{figure}_1"]).mean() for each in (quick, best))
        assert own == pytest.approx(wanted, rel=0.15)
    assert quick["turns"].mean() == pytest.approx(best["turns"].mean(), rel=0.15)


@pytest.mark.parametrize(("game", "players"), TABLES)
def test_it_never_goes_out_into_a_lost_match(game, players):
    seats = play_chunk(cell_of(game, players, "blitz", totals=(0, 30_000)), 0, 2000)["deals"][
        "out_seat"
    ]
    assert (seats % 2 == 0).sum() == 0
    assert (seats % 2 == 1).sum() > 500


def test_a_policy_file_can_borrow_its_parts():
    Path("mine.py").write_text(
        "from simkit.policies import built_in\n"
        "theirs = built_in('discard', 'blitz')\n"
        "def discard(view, card):\n"
        "    return theirs(view, card)\n"
    )
    own, borrowed = (cell_of("samba", one=name) for name in ("blitz", "blitz:discard=mine.py"))
    assert play_chunk(own, 0, 200)["deals"].equals(play_chunk(borrowed, 0, 200)["deals"])


def test_damaged_and_foreign_tables_are_refused():
    rules = simkit.load_rules("manzana")
    save_policy(load_policy("blitz", rules), "mine.toml")
    assert load_policy("mine.net", rules).take.name == "blitz"
    with pytest.raises(simkit.InputError, match="is for blitz"):
        load_policy("master:network=mine.net", rules)
    Path("mine.net").write_bytes(Path("mine.net").read_bytes()[:-1])
    with pytest.raises(simkit.InputError, match="damaged"):
        load_policy("mine.toml", rules)


def test_the_shipped_tables_are_small_and_each_is_for_its_own_table():
    assert sum(file.stat().st_size for file in SHIPPED["blitz"].iterdir()) < 2_000_000
    for game, players in TABLES + FAMILY:
        network = cell_of(game, players, "blitz").policies[0].network
        assert (network.game, network.players) == (game, players)


def test_it_learns_from_nothing_and_alike_on_any_number_of_threads():
    options = {"kind": "blitz", "against": "club", "deals": 12_000, "check": 500, "seed": 1}
    one, two = (train("manzana", threads=n, out=f"on-{n}", **options) for n in (1, 2))
    assert one.opponents["low"][0] > 0
    assert one.policy.network.digest == two.policy.network.digest


def test_it_is_adapted_from_its_own_tables_only():
    swept = sweep("manzana", {"jokers": "0"}, "blitz", retrain=512, trainings=2, deals=20, out="s")
    assert swept.run.cells[0].policies[0].network.rules == {"jokers": 0}
    with pytest.raises(simkit.InputError, match="can't start from master"):
        train("manzana", kind="blitz", start="master")
