"""The search for a strategy card."""

import json
import re
from pathlib import Path

import numpy as np
import pytest

import simkit
from run_tools import cli
from simkit.learning.watching import SPAN, TERMS
from simkit.policies import load_policy
from simkit.policies.policy import ROLES
from simkit.policies.strategy_cards import clauses_of
from simkit_analysis import discover, resume
from simkit_analysis.discovering import plan, search, terms
from simkit_analysis.discovering.choices import Decisions, watch
from simkit_analysis.discovering.plan import Line

SMALL = {"deals": 40, "check": 200, "seed": 1}


@pytest.fixture(autouse=True)
def small(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(search, "WATCHED_DEALS", 300)
    for module in ("plan", "search", "discover"):
        monkeypatch.setattr(f"simkit_analysis.discovering.{module}.ROUNDS", plan.FITTING_ROUNDS + 2)
    monkeypatch.setattr(search, "MOST_ENTRANTS", 3)


@pytest.mark.parametrize("part", ROLES)
def test_every_term_is_a_condition_with_its_english(part):
    pairs = terms.pairs_of(part)
    assert max(len({term for pair in pairs for term in pair}), len(terms.SITUATIONS)) <= TERMS
    for term in {*terms.SITUATIONS, *(term for pair in pairs for term in pair)}:
        assert clauses_of(part, term)
    for pair in pairs:
        text = terms.in_english(Line(part, terms.condition_of([*pair, "pile_size < 6"]), 1))
        assert not re.search("[_<>=]", text)


@pytest.mark.parametrize("part", ROLES)
@pytest.mark.slow
def test_the_quick_count_of_a_lines_gain_is_what_adding_it_gains(part):
    rules, rng = simkit.load_rules("manzana"), np.random.default_rng(1)
    blitz = load_policy("blitz", rules)
    choices = Decisions.among(watch(rules, blitz, ROLES, blitz, 1, range(150)), part, 150)
    card = (Line(part, "held = 2", 2), Line(part, "pile_size > 5 and unseen < 2", -3))
    gains, situations = choices.gains(card, choices.pairs), list(terms.SITUATIONS)
    assert np.abs(gains).max() > 1
    for pair, weight, situation in rng.integers(gains.shape, size=(40, 3)).tolist():
        condition = terms.condition_of([*choices.pairs[pair], situations[situation]])
        try:
            longer = choices.worth((*card, Line(part, condition, weight - SPAN)))
        except simkit.InputError:  # the terms rule each other out
            continue
        assert longer - choices.worth(card) == pytest.approx(
            gains[pair, weight, situation], abs=0.1
        )


@pytest.mark.slow
def test_it_finds_a_short_card_that_beats_the_default_discard():
    words = ("--lines", 4, "--deals", 300, "--check", 800, "--seed", 1, "--out", "found")
    found = json.loads(cli("discover", "manzana", *words, "--json").stdout)
    assert found["low"] < found["margin"] < found["high"]
    careful = next(row for row in found["margins"] if row["a"] == "careful")
    assert found["margin"] > careful["high"]
    card = load_policy(found["file"], simkit.load_rules("manzana"))
    assert card.discard.conditions == tuple(line["condition"] for line in found["lines"])
    assert 1 < len(found["lines"]) == len(found["by_lines"]) <= 4
    for line in found["lines"]:
        assert len(terms.terms_of(line["condition"])) <= 3
        assert 0 < abs(line["points"]) <= SPAN
    assert max(line["worth_low"] for line in found["lines"]) > 0
    assert found["lines"][0]["text"].replace("'", "&#39;") in Path("found/card.html").read_text()
    assert Path("found/card.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.slow
def test_a_stopped_search_resumes_to_the_same_whole_card():
    def stop(done, _):
        if done == plan.FITTING_ROUNDS + 1:
            raise KeyboardInterrupt

    options = {"part": "all", "lines": 6, **SMALL}
    whole = discover("manzana", out="whole", threads=1, **options)
    with pytest.raises(KeyboardInterrupt, match="simkit resume"):
        discover("manzana", out="stopped", progress=stop, **options)
    assert resume("stopped").lines.equals(whole.lines)
    assert set(whole.lines["part"]) == set(ROLES)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"lines": 31}, "1 to 30 lines"),
        ({"part": "al"}, "did you mean all"),
        ({"out": "card.toml"}, "names a folder"),
    ],
)
def test_a_slip_is_refused_before_there_is_a_folder(options, cause):
    with pytest.raises(simkit.InputError, match=cause):
        discover("manzana", **options)
    assert list(Path().iterdir()) == []
