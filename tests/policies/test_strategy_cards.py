"""Strategy cards: policies that are lines of points, with conditions on facts."""

import itertools
import json
from pathlib import Path

import polars as pl
import pytest

import simkit
from playing import assert_refereed, cell_of
from run_tools import cli
from simkit.expressions.reading import read_condition
from simkit.policies import load_policy, parameters_of, save_policy
from simkit.policies.strategy_cards import MAX_LINES, clauses_of
from simkit.runs.workers.chunk import play_chunk
from simkit.strategies.blitz.facts import FACTS
from simkit_analysis import compare, sweep, tune

CARD = """\
format = 1
take = "blitz"
play = "blitz"
[discard]
"black_three" = 12
"held = 1 and pile_size < 14" = 4
wild = -9
"""
WHOLE = """
[take]
"pile_size >= 4 or wilds > 1" = 1
[play]
true = 1
"wilds_used > 0 and canastas = 0 and not goes_out" = -2
[discard]
"held + in_pile = 1" = 1
"""
# Each condition, with the same said of the view.
SAME = {
    "wild": "is_wild(card)",
    "joker or black_three": "rank == JOKER or is_black_three(card)",
    "points > 5 and rank != 12": "points(card) > 5 and rank != 12",
    "held = 2": "view.held(rank) == 2",
    "unseen > in_pile + 1": "view.unseen(rank) > view.in_pile(rank) + 1",
    "our_group and not their_group": "view.has_group(US, rank) and not view.has_group(THEM, rank)",
    "their_tabled > our_tabled": "view.tabled(THEM, rank) > view.tabled(US, rank)",
    "next_holds > 0": "view.known(seat, rank) > 0",
    "dead": "rank > 3 and view.known(seat, rank) + view.unseen(rank) < 2",
    "next_threw and next_hand > 4": ("view.thrown(seat, rank) and view.cards_held(seat) > 4"),
    "joker and they_need < 2": "rank == JOKER and view.canastas_lacking(THEM) < 2",
    "their_run_gap <= 1": "view.run_gap(THEM, card) <= 1",
    "our_run_gap = 0": ("view.run_gap(US, card) == 0"),
    "natural and lead > 100": "rank > 3 and view.table_score(US) - view.table_score(THEM) > 100",
    "rank in (4, 9) and stock_size > 20": "rank in (4, 9) and view.stock_size > 20",
}


@pytest.fixture(autouse=True)
def card(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("card.toml").write_text(CARD)


def deals_of(game, policy):
    return play_chunk(cell_of(game, one=policy), 0, 300)["deals"]


@pytest.mark.parametrize("game", ["manzana", "samba"])
@pytest.mark.slow
def test_a_card_discards_as_the_same_points_do_in_python(game):
    points = [-30, 7, 3, -5, 2, -6, 4, -9, 8, 5, 11, -4, -7, 1, 6]
    lines = [f'"{text}" = {each}' for text, each in zip(SAME, points, strict=True)]
    sums = [f"({each} if {code} else 0)" for code, each in zip(SAME.values(), points, strict=True)]
    Path("card.toml").write_text("\n".join(["[discard]", *lines]))
    Path("same.py").write_text(
        "from simkit.view import *\ndef discard(view, card):\n    rank = rank_of(card)\n"
        f"    seat = view.next_seat\n    return {' + '.join(sums)}\n"
    )
    assert deals_of(game, "card.toml").equals(deals_of(game, "same.py"))
    assert not deals_of(game, "card.toml").equals(deals_of(game, "club"))


@pytest.mark.parametrize(
    "condition",
    [
        "held != 2 and not wild",
        "held > unseen or wild and held = 1",
        "not (held between 2 and 3 and unseen < 4)",
        "held < 5 and (held > 1 and unseen % 2 = 0)",
        "true",
    ],
)
def test_a_conditions_clauses_hold_just_once_where_it_does(condition):
    rows = itertools.product(range(13), range(13), (False, True))
    frame = pl.DataFrame(list(rows), ["held", "unseen", "wild"], orient="row")
    truths = frame.with_columns(holds=read_condition(condition, frame.schema).expr)
    for row in truths.iter_rows(named=True):
        clauses = clauses_of("discard", condition)
        met = [all(low <= row[name] <= high for name, (low, high) in c.items()) for c in clauses]
        assert sum(met) == row["holds"]


@pytest.mark.parametrize("game", ["manzana", "samba", "classic", "bolivia"])
@pytest.mark.slow
def test_a_whole_card_plays_legally_and_as_it_says(game):
    Path("card.toml").write_text(WHOLE)
    assert_refereed(cell_of(game, one="card.toml"), 15)
    assert deals_of(game, "card.toml")["groups_0"].mean() > 1
    idle = deals_of(game, "card.toml:take_1=-1,play_1=0")
    assert idle["captures_0"].sum() == 0 == (idle["end"] == "out").sum()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('"hold = 1" = 4', "line 8: .*unknown fact 'hold': did you mean held"),
        ('"opens" = 4', "line 8: opens is a fact of the play, not of the discard"),
        ('"held" = 4', "line 8: .*true or false, as in: held > 0"),
        ('"held > 20" = 4', "line 8: .* can never hold"),
        ('"held = 2" = 1.5', "line 8: .*not a whole number"),
        ('"held = 2" = 5000', "line 8: .*within ±1,000"),
        ("held = 2 and wild = 4", "line 8: put the condition in quotes"),
        ('"lead > pile_size + stock_size" = 1', "line 8: .*too many facts"),
        ('"lead % 2 = 0" = 1', "line 8: .*over 64 cases"),
        ("\n".join(f'"pile_size > {n}" = 1' for n in range(MAX_LINES)), "the limit is 30"),
    ],
)
def test_a_slip_is_named_with_its_line(line, cause):
    Path("card.toml").write_text(f"{CARD}{line}\n")
    with pytest.raises(simkit.InputError, match=cause):
        load_policy("card.toml", simkit.load_rules("manzana"))


def test_a_card_is_saved_alone_and_lends_its_part():
    rules = simkit.load_rules("samba")
    card = load_policy("card.toml:discard_2=6", rules)
    save_policy(card, "again.toml")
    assert sorted(path.name for path in Path().iterdir()) == ["again.toml", "card.toml"]
    assert load_policy("again.toml", rules).parts == card.parts
    mixed = load_policy("grandmaster:discard=again.toml", rules)
    assert (mixed.take.name, mixed.discard) == ("grandmaster", card.discard)
    assert [each.value for each in parameters_of(card).values()] == [12, 6, -9]


@pytest.mark.slow
def test_a_card_works_wherever_a_policy_does_and_needs_no_trust():
    run = simkit.run("manzana", "card.toml", deals=50, seed=1, out="run")
    assert compare("manzana", ["card.toml", "blitz"], deals=300, seed=1, out="c", why=True).text()
    assert sweep("manzana", {"discard_2": "0,4"}, "card.toml", deals=50, out="s").table.height
    tuned = tune("manzana", "card.toml", generations=1, deals=20, check=20, seed=1, out="t")
    assert load_policy(tuned.file, run.cells[0].rules).discard.conditions[0] == "black_three"
    Path("card.toml").unlink()
    (log,) = simkit.replay("run", 7)
    assert log["scores"][0] == run.deals.collect()["score_0"][7]


def test_the_facts_are_listed_and_in_the_manual():
    assert list(json.loads(cli("policies", "--json").stdout)["facts"]) == list(FACTS)
    page = (Path(__file__).parents[2] / "docs/cards.md").read_text(encoding="utf-8")
    assert [
        name for name, fact in FACTS.items() if f"| `{name}` | {fact.meaning}" not in page
    ] == []
