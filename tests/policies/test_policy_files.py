"""Policies by name, and policies that users write."""

import json
import random
import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from playing import assert_refereed, cell_of
from referee.mutate import random_options
from run_tools import DISCARD
from simkit import InputError, PolicyError, check_policy, load_rules
from simkit.notation.positions.building import build_position
from simkit.notation.positions.position_file import parse_position
from simkit.policies import (
    discard_strategies,
    load_policy,
    parameters_of,
    players,
    save_policy,
    with_settings,
)
from simkit.policies.user import files
from simkit.runs.request.spec import Cell
from simkit.runs.workers.chunk import play_chunk, signature
from simkit_cli.main import main

GUIDE = (Path(__file__).parents[2] / "docs/policies.md").read_text(encoding="utf-8")


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def simkit(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


def scores(policy, compiled=True, deals=40):
    rules = cell_of("manzana").rules
    cell = Cell(rules, (load_policy(policy, compiled=compiled),) * 2, 1)
    return play_chunk(cell, 0, deals)["deals"]["score_0"].to_list()


def failure(source, compiled=True):
    Path("mine.py").write_text(source)
    with pytest.raises(PolicyError) as error:
        scores("mine.py", compiled)
    return str(error.value)


def test_parts_and_parameters_are_swapped_one_at_a_time():
    club, changed = load_policy("club"), load_policy("Club: Discard=safest, min-pile=4")
    assert (changed.play, changed.discard.name) == (club.play, "safest")
    assert changed.take.parameters == club.take.parameters | {"min_pile": 4}


def test_a_parameter_changes_play_and_compiles_nothing():
    usual = scores("club")
    compiled = len(players._parts)
    assert scores("club:min_pile=9") != usual
    assert len(players._parts) == compiled


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("clubb", "did you mean club"),
        ("club:discard=safe", "did you mean safest"),
        ("club:minpile=4", "did you mean min_pile"),
        ("club:min_pile=0", "out of range (1 to 60)"),
        ("club:caution=nan", "out of range"),
        ("club:min_pile=2.5", "not a whole number"),
        ("club:safest", "NAME=VALUE"),
        ("club:min_pile=2,min_pile=3", "twice"),
        ("missing.py", "there is no file"),
    ],
)
def test_a_wrong_name_or_setting_gets_its_cause(text, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        load_policy(text)


@pytest.mark.slow
def test_the_discard_strategies_all_differ_and_are_legal():
    cells = [cell_of("samba", one=f"club:discard={name}") for name in discard_strategies()]
    assert len(set(map(signature, cells))) == len(cells) >= 8
    listing = simkit("policies").stdout
    for cell, sentence in zip(cells, discard_strategies().values(), strict=True):
        assert_refereed(cell, 5)
        assert sentence in listing


def test_a_saved_policy_loads_as_it_was():
    policy = load_policy("club:discard=blend,risk_weight=1.25,keep_pairs=no")
    save_policy(policy, "saved.toml", "two\nlines")
    assert load_policy("saved.toml").parts == policy.parts


@pytest.mark.parametrize(
    ("file", "named"),
    [("tuned.toml", "t"), ("trained.toml", "t"), ("tuned-2.toml", "t/tuned-2.toml:min_pile=3")],
)
def test_the_code_of_a_tuned_or_trained_policy_runs_only_on_trust(file, named):
    play = load_policy("club").play.name
    Path("t").mkdir()
    Path("t/theirs.py").write_text(f"open('ran', 'w').close()\n{DISCARD}# {file}")
    Path("t", file).write_text(f'play = "{play}"\n[parameters]\nDiscard = "theirs.py"')
    for words in (("run", "manzana", "--policy"), ("tune", "manzana"), ("policies", "check")):
        refusal = simkit(*words, named)
        assert "theirs.py" in refusal.stderr and "--trust" in refusal.stderr
    assert not Path("ran").exists()
    assert simkit("run", "manzana", "--deals", "2", "--policy", named, "--trust").exit_code == 0
    assert load_policy(named, trust=True).discard.name == "theirs.py"
    with pytest.raises(InputError, match="trust=True"):
        load_policy(named)


def test_a_name_that_a_built_in_part_also_has_stays_apart():
    Path("mine.py").write_text("def discard(view, card, min_pile=99):\n    return card\n")
    policy = load_policy("mine.py:min_pile=70,take.min_pile=5")
    assert (policy.discard.parameters, policy.take.parameters["min_pile"]) == ({"min_pile": 70}, 5)
    save_policy(policy, "saved.toml")
    assert load_policy("saved.toml").parts == policy.parts


def test_values_read_from_a_data_file_are_never_cached_stale():
    Path("mine.py").write_text(
        "import json\nfrom simkit.view import points\nA, B, C = json.load(open('weights.json'))\n"
        "def discard(view, card):\n    return (A + B - 2 * C) * points(card)\n"
    )
    for weights, as_lowest in (("[1, 0, 0]", False), ("[1, 0, 1]", True)):
        Path("weights.json").write_text(weights)
        players._parts.clear()  # as in a new process
        files._loaded.clear()
        assert (scores("mine.py") == scores("club:discard=lowest")) == as_lowest


@pytest.mark.slow
def test_the_guide_runs_from_an_empty_file_to_a_verdict():
    for name, source in re.findall(r"```python\n# (\S+\.py)\n(.*?)```", GUIDE, re.DOTALL):
        Path(name).write_text(source)
    commands = re.findall(r"^simkit (.+?)(?:  +#.*)?$", GUIDE, re.MULTILINE)
    assert len(commands) >= 6
    for command in commands:
        result = simkit(*shlex.split(re.sub(r"--deals \d+k", "--deals 200", command)))
        assert result.exit_code == 0, (command, result.output)
    assert simkit("policies", "new", "starter.py").exit_code == 2
    assert scores("whole.py") == scores("whole.py", compiled=False) != scores("club")


def test_a_file_plays_like_the_built_in_that_it_copies():
    Path("mine.py").write_text(
        "from simkit.view import points\nimport helpers\n"
        "def discard(view, card, sign=-1):\n    return helpers.times(sign, points(card))\n"
    )
    Path("helpers.py").write_text("def times(a, b):\n    return a * b\n")
    assert scores("club:discard=mine.py") == scores("club:discard=lowest")
    assert parameters_of(load_policy("mine.py"))["sign"].kind is int

    Path("helpers.py").write_text("def times(a, b):\n    return -a * b\n")
    assert scores("mine.py:sign=1") == scores("club:discard=lowest")


@pytest.mark.parametrize(
    ("body", "line", "cause"),
    [
        ("    return (", 3, "never closed"),
        ("    x = 1\n    return view.pile_sise", 4, "pile_sise"),
        ("    return undefined(card)", 3, "undefined"),
        ("    view.pile_size = 0\n    return 0", 3, "does not compile"),
        ("    if view.turn == 3:\n        raise ValueError('tired')\n    return 0", 4, "tired"),
        ("    return 1 // (3 - view.turn)", 3, "ZeroDivisionError"),
        (
            "    return look(np.zeros(3), view.turn)\ndef look(a, i):\n    return a[i]",
            5,
            "IndexError",
        ),
        ("    x = 1\n    return view.known(card)", 4, "view.known: missing"),
        ("    pass", 2, "must return a number"),
        ("    return view.cards[0]", 3, "not []"),
        ("    return view.pile_size()", 3, "drop its brackets"),
        ("    return deep(card)\ndef deep(n):\n    return deep(n + 1)", 4, "calls itself"),
        ("    return view.held(card + 15)", 3, "no such rank"),
    ],
)
def test_a_failing_file_gets_its_line(body, line, cause):
    message = failure(f"import numpy as np\ndef discard(view, card):\n{body}\n")
    assert f"mine.py, line {line}" in message
    assert cause in message


@pytest.mark.parametrize("compiled", [True, False])
def test_an_illegal_play_gets_its_rule_line_and_position(compiled):
    message = failure(
        "def play(view):\n    view.pick(view.rarest_card)\n    view.lay()\n", compiled
    )
    assert "deal 0 of seed 1, at seat 0, turn 0" in message
    assert "mine.py, line 3" in message
    assert "a meld needs three cards" in message
    position = build_position(
        parse_position(message[message.index("game =") : message.index("To use")])
    )
    assert position.hand.size == (7 if compiled else 8)  # before the turn, or after its draw


@pytest.mark.parametrize(
    ("source", "rule"),
    [
        ("def discard(view):\n    return 1000\n", "not in the hand"),
        ("def play(view):\n    pass\n", "first play"),
        ("def take(view):\n    return view.open()\n", "before the take"),
        ("def play(view):\n    view.open(0)\n    view.table_everything()\n", "minimum"),
    ],
)
def test_every_turn_of_a_file_is_checked(source, rule):
    assert rule in failure(source, compiled=False)


def test_check_finds_play_that_does_not_repeat():
    Path("mine.py").write_text(
        "import random\ndef discard(view, card):\n    return random.random()\n"
    )
    result = simkit("policies", "check", "mine.py", "--game", "manzana", "--json")
    assert result.exit_code == 1
    assert json.loads(result.stdout)["trials"][0]["repeatable"] is False


JUMBLE = """
def play(view):
    if (view.random_below(2) and view.go_out()) or not view.open(view.random_below(4)):
        return
    for _ in range(view.random_below(9)):
        kind, number = view.random_below(6), view.random_below(17) - 2
        if kind == 0:
            view.table_rank(view.random_below(15), number)
        elif kind == 1:
            view.finish_canastas(number)
        elif kind == 2:
            view.lay_runs(number)
        elif kind == 3:
            view.extend_runs()
        elif kind == 4:
            view.join_melds()
        elif number < 3:
            view.table_everything(number > 0)
"""


@pytest.mark.slow
def test_the_views_tabling_is_legal_in_any_order_and_alike_with_and_without_checks():
    """Rows come from the kernel, which trusts planned plays, and logs from checked ones."""
    Path("jumble.py").write_text(JUMBLE)
    rng = random.Random(4)
    for seed in range(120):
        game, players, options = random_options(rng)
        assert_refereed(cell_of(game, players, "jumble.py", "greedy", options, seed), 4)


def test_expert_has_its_tuned_weights_however_it_is_named_or_is_refused():
    rules = load_rules("manzana")
    tuned = load_policy("expert", rules).discard
    Path("short.toml").write_text('discard = "expert"')
    save_policy(load_policy("expert", rules), "whole.toml")
    assert load_policy("short.toml", rules).discard == load_policy("whole.toml").discard == tuned
    assert with_settings(load_policy("club"), {"discard": "expert"}, rules).discard == tuned
    for text in ("expert", "club:discard=expert", "short.toml"):
        with pytest.raises(InputError, match="weights for each table"):
            load_policy(text)


def test_a_policy_is_checked_from_python_by_a_games_name():
    (trial,) = check_policy("greedy", "manzana")
    assert (trial.game, trial.repeatable) == ("manzana", True)


@pytest.mark.parametrize(
    ("source", "told"),
    [
        ("def take(view):\n    if view.pile_size > 3:\n        return True", "`take`, at line 1"),
        ("def discard(view, card):\n    if card > 30:\n        return 1", "on every path"),
        ("def take(view):\n    return view.can_capture", "without its brackets"),
        ("def play(view):\n    view.open()\n    view.go_out", "line 3: `view.go_out` alone"),
        ("def take(view):\n    return view.hand_sise > 3", "Did you mean view.hand_size?"),
    ],
)
def test_an_ordinary_slip_is_named(source, told):
    assert told in failure(source)


def test_a_misspelt_part_is_mentioned(caplog):
    Path("mine.py").write_text("def take(view):\n    return True\ndef discards(view):\n    pass")
    assert load_policy("mine.py").discard.name == "careful"
    assert "has `discards` but no `discard`" in caplog.text


OUTSIDE = """
import numba
import numpy as np

WORTH = np.zeros(3)

{decorator}
def worth(view, card):
    return WORTH[card]

def discard(view, card):
    return worth(view, card)
"""


@pytest.mark.parametrize("decorator", ["", "@numba.njit"])
def test_an_index_is_checked_whatever_numba_is_told(decorator, monkeypatch):
    monkeypatch.setenv("NUMBA_BOUNDSCHECK", "0")
    assert "IndexError" in failure(OUTSIDE.format(decorator=decorator) + f"# {decorator}")


def test_a_helper_that_was_given_to_numba_passes_the_check():
    helper = OUTSIDE.format(decorator="@numba.njit").replace("WORTH[card]", "-view.held(card // 4)")
    Path("mine.py").write_text(helper)
    (trial,) = check_policy("mine.py", "manzana")
    assert (trial.repeatable, trial.remembers) == (True, ())


@pytest.mark.parametrize(
    ("setup", "change", "name"),
    [
        ("SEEN = []", "SEEN[:] = view.cards", "SEEN"),
        ("turns = 0", "global turns; turns += 1", "turns"),
        ("class Box: pass", "Box.hand = view.cards", "Box"),
        ("", "discard.last = card", "discard"),
    ],
)
@pytest.mark.slow
def test_state_that_outlives_a_deal_is_named(setup, change, name):
    Path("mine.py").write_text(
        f"{setup}\ndef discard(view, card):\n    {change}\n    return card\n"
    )
    done = simkit("policies", "check", "mine.py", "--game", "manzana", "--uncompiled")
    assert done.exit_code == 1
    assert f"outlives a deal: mine.{name}." in done.stderr


def test_the_captured_card_is_named_until_it_is_played():
    Path("mine.py").write_text(
        "from simkit.view import NO_CARD, rank_of\n"
        "def play(view):\n"
        "    card = view.captured_card\n"
        "    assert (card != NO_CARD) == view.capturing\n"
        "    assert card == NO_CARD or view.held(rank_of(card)) >= 3\n"
        "    view.open()\n"
        "    assert view.captured_card == NO_CARD\n"
    )
    assert play_chunk(cell_of("manzana", one="mine.py"), 0, 50)["captures"].height > 10


@pytest.mark.parametrize("compiled", [True, False])
def test_an_endless_sum_gets_one_line(compiled):
    source = f"def discard(view, card):\n    return {' + '.join(['card'] * 3000)}\n"
    assert failure(source, compiled).endswith("Split it up, or use a loop.")


def test_an_edit_to_one_part_compiles_that_part_alone(caplog):
    source = (
        "def take(view):\n    return view.pile_size > 2\ndef discard(view, card):\n    return {}\n"
    )
    for score in (random.random(), random.random()):
        caplog.clear()
        Path("mine.py").write_text(source.format(f"card * {score}"))
        with caplog.at_level("INFO", "simkit"):
            scores("mine.py", deals=1)
    assert caplog.messages == ["Compiling the discard part of mine.py."]


@pytest.mark.slow
def test_a_policy_may_multiply_matrices():
    Path("mine.py").write_text(
        "import numpy as np\nWEIGHTS = np.array([1.0, -2.0])\n"
        "def discard(view, card):\n    return np.array([card, view.pile_size + 0.0]) @ WEIGHTS\n"
    )
    assert scores("mine.py") == scores("mine.py", compiled=False)
