"""`master`: its arithmetic, its strength, its care for the match, and its parts in other hands."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from playing import TABLES, assert_refereed, cell_of, positions_of
from run_tools import ENV, cli
from simkit import PolicyError, load_rules, open_run
from simkit.cards import RANK_POINTS
from simkit.engine.convert import counted_in
from simkit.engine.scoring import table_score
from simkit.engine.state import OVER, WENT_OUT, Table
from simkit.engine.turn_loop import play_on
from simkit.engine.worlds import sample_world, unseen_copies
from simkit.notation.positions.building import build_position
from simkit.notation.positions.position_file import parse_position
from simkit.policies import load_policy
from simkit.policies.networks import bytes_of, decode_network
from simkit.policies.players import player_of
from simkit.runs.request.spec import Cell
from simkit.runs.workers.chunk import play_chunk
from simkit.strategies.master.decision import NetworkContext, NetworkJournal
from simkit.strategies.master.features import SLOTS


def margins(cell, pairs):
    deals = play_chunk(cell, 0, pairs)["deals"]
    lead = (deals["score_0"] - deals["score_1"]) * (1 - 2 * deals["leg"])
    return lead.to_numpy().reshape(-1, 2).mean(axis=1)


def twin_values(numbers, rows, leads):
    """The network in plain NumPy, from its file's numbers, in sixteenths of a point."""
    sums = numbers.rows[rows].sum(axis=1, dtype=np.int16).astype(np.int64)
    hidden = np.maximum(sums, 0) @ numbers.weights.T.astype(np.int64)
    hidden = np.maximum((hidden >> 10) + numbers.biases, 0)
    output = hidden @ numbers.outputs.astype(np.int64) + 256 * sums[:, 0]
    return 16 * leads + (output * numbers.unit >> 17)


@pytest.mark.parametrize("name", ["master", "grandmaster"])
@pytest.mark.parametrize(("game", "players"), [*TABLES, ("bolivia", 4)])
def test_every_value_is_that_of_a_plain_numpy_twin(game, players, name):
    cell = cell_of(game, players, name, totals=(4000, 8200))
    player, journal = player_of(cell.policies[0], cell.rules), NetworkJournal.new()
    for part in (player.take, player.play, player.discard):
        NetworkContext.at(part.context).journal = journal.pointer
    for table in positions_of(cell, 10):
        play_on(table.copied(), player, player, table.position.turns + 1)
    entries = journal.memory["entries"][0, : journal.size]
    numbers = decode_network(bytes_of(cell.policies[0].network))
    assert len(entries) > 150
    assert entries["rows"].shape[1] == SLOTS
    rows = entries["rows"].astype(np.uint16)[:, : numbers.slots]
    assert twin_values(numbers, rows, entries["lead"]).tolist() == entries["value"].tolist()


SIGN = """
from playing import TABLES, cell_of
from simkit.native import cache
from simkit.runs.workers.chunk import signature
cells = [(cell_of(*table, name), 1000) for table in TABLES for name in ("master", "grandmaster")]
cells.append((cell_of("samba", 4, "grandmaster:worlds=16", "club:discard=wary"), 100))
signatures = [signature(*cell) for cell in cells]
"""


@pytest.mark.compiles
@pytest.mark.slow
def test_a_build_for_a_generic_processor_plays_the_same_deals():
    env = ENV | {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": "", "LOKY_MAX_CPU_COUNT": "1"}
    tests = Path(__file__).parents[1]
    done = subprocess.run(
        [sys.executable, "-c", f"{SIGN}print(cache._processor(), *signatures)"],
        env=env,
        cwd=tests,
        capture_output=True,
        text=True,
    )
    processor, *signatures = done.stdout.split() or [done.stderr[-2000:]]
    assert processor.startswith("generic")
    exec(SIGN, here := {})
    assert signatures == here["signatures"]


@pytest.mark.parametrize("other", ["expert", "club", "greedy"])
@pytest.mark.parametrize(("game", "players"), TABLES)
@pytest.mark.slow
def test_it_beats_the_other_fast_players(game, players, other):
    pairs = margins(cell_of(game, players, "master", other, legs=2, seed=77), 500)
    assert pairs.mean() - 1.96 * pairs.std(ddof=1) / len(pairs) ** 0.5 > 0


@pytest.mark.parametrize(("game", "players"), TABLES)
def test_the_referee_confirms_its_deals(game, players):
    assert_refereed(cell_of(game, players, "master", "master:noise=200"), 12)


LOSING = """
game = "manzana"
hand = "9 9 9 5"
drawn = true
our_melds = ["K K K K"]
their_melds = ["A A A A", "Q Q Q"]
pile = "4 6 7"
other_hands = [5]
"""


@pytest.mark.parametrize(("totals", "goes_out"), [("9300, 9700", False), ("9700, 9300", True)])
def test_it_goes_out_to_win_the_match_and_not_to_lose_it(totals, goes_out):
    sheet, table = parse_position(f"{LOSING}totals = [{totals}]"), Table.new()
    sample_world(table, build_position(sheet), 1)
    player = player_of(load_policy("master", sheet.rules), sheet.rules)
    assert play_on(table, player, player, 1)
    assert (table.position.phase == OVER) == goes_out


@pytest.mark.parametrize("game", ["manzana", "samba", "classic"])
@pytest.mark.slow
def test_it_never_goes_out_into_a_match_that_is_lost_in_every_world(game):
    """Noise would make it try. A loss that it can't be sure of is one that some world avoids."""
    target, doubtful = load_rules(game).target, 0
    cell = cell_of(game, None, "master:noise=1000", totals=(target - 2500, target - 100))
    player, world = player_of(cell.policies[0], cell.rules), Table.new()
    for table in positions_of(cell, 150):
        after = table.copied()
        play_on(after, player, player, table.position.turns + 1)
        ended = after.position
        if ended.phase != OVER or ended.end != WENT_OUT or ended.seat % 2:
            continue
        doubtful += 1
        theirs = cell.totals[1] + table_score(ended, 1)
        sample_world(world, ended, 0)
        secret = sorted(RANK_POINTS[card // 4] for card in unseen_in(world))
        seats = range(1, cell.rules.players, 2)
        known = [RANK_POINTS[c // 4] for s in seats for c in counted_in(ended.seats[s].known)]
        held = sum(ended.seats[seat].hand_size for seat in seats) - len(known)
        theirs -= sum(known) + sum(secret[len(secret) - held :])
        assert theirs < target or theirs <= cell.totals[0] + table_score(ended, 0)
    assert doubtful


def unseen_in(world):
    position = world.position
    return [card for card in range(4, 60) for _ in range(unseen_copies(position, card))]


ASKS = """
from simkit.policies import built_in

{role}_part = built_in("{role}", "{name}")

def {role}({arguments}):
    return {role}_part({arguments})
"""


@pytest.mark.parametrize("compiled", [True, False])
@pytest.mark.parametrize(
    ("role", "name", "arguments"),
    [
        ("discard", "master", "view, card"),
        ("discard", "expert", "view, card"),
        ("discard", "random", "view"),
        ("take", "expert", "view"),
        ("play", "master", "view"),
        ("play", "grandmaster", "view"),
        ("discard", "wary", "view, card"),
    ],
)
def test_a_file_that_calls_a_built_in_part_plays_as_it_does(
    role, name, arguments, compiled, tmp_path
):
    (tmp_path / "mine.py").write_text(ASKS.format(role=role, name=name, arguments=arguments))
    rules = load_rules("manzana")
    mine = load_policy(tmp_path / "mine.py", rules, compiled=compiled)
    theirs = load_policy(f"club:{role}={name}", rules)
    rows = [play_chunk(Cell(rules, (each, each), 1), 0, 30)["deals"] for each in (mine, theirs)]
    same = (rows[0]["score_0"] == rows[1]["score_0"]).mean()
    # A file is asked about every card, and master itself doesn't try a wild on a small pile.
    assert same == 1 or ((role, name) == ("discard", "master") and same > 0.8)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ('t = built_in("take", "master")\ndef discard(view, card): return t(view)', "not its own"),
        (
            'd = built_in("discard", "master")\ndef discard(view, card): return d(view, 0)',
            "not in the hand",
        ),
        ('d = built_in("discard", "mister")', "did you mean master"),
        ("from simkit.policies.expert import discard", "built_in"),
        ("from simkit.strategies import master", "built_in"),
    ],
)
def test_a_wrong_call_of_a_built_in_part_is_named(source, cause, tmp_path):
    (tmp_path / "mine.py").write_text(f"from simkit.policies import built_in\n{source}\n")
    with pytest.raises(PolicyError, match=cause):
        play_chunk(cell_of("manzana", one=str(tmp_path / "mine.py")), 0, 5)


@pytest.mark.slow
def test_its_discard_joins_a_ranking_on_its_own_take_and_play(tmp_path):
    done = cli(
        "compare",
        "manzana",
        "--discards",
        "master",
        "--against",
        "master",
        "--deals",
        300,
        "--seed",
        1,
        "--out",
        tmp_path,
    )
    assert done.stdout.startswith(
        ("master beats all the others", "No policy is shown to beat master")
    )
    cells = open_run(tmp_path).cells
    assert {cell.policies[0].play.name for cell in cells} == {"master"}
