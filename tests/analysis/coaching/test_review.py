"""Reviews: their verdicts, their luck, and their page in a real browser."""

import json
import re
from pathlib import Path

import numpy as np
import pytest

import simkit
from playing import cell_of, logs_of
from run_tools import cli
from simkit_analysis import review
from simkit_analysis.coaching.review_page import review_html
from simkit_analysis.coaching.screening import over_worlds
from simkit_analysis.report.position import card_symbols

pytestmark = pytest.mark.slow
QUICK = {"worlds": 100, "seed": 1}


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def lines(*words):
    done = cli(*words, "--json")
    assert done.exit_code == 0, done.output
    return [json.loads(line) for line in done.stdout.splitlines()]


@pytest.mark.parametrize("game", ["manzana", "samba"])
def test_a_seats_log_gets_the_verdicts_of_the_whole_log(game):
    simkit.run(game, ["master", "club"], deals=2, seed=3, out="run")
    (seen,) = lines("replay", "run", "--deal", 1, "--seat", 1)
    Path("seen.json").write_text(json.dumps(seen))
    options = "--worlds", 100, "--seed", 1
    (whole,) = lines("review", "run", "--deal", 1, *options)
    (own,) = lines("review", "seen.json", *options, "--threads", 1)
    assert own["turns"] == [row for row in whole["turns"] if row["seat"] == 1] != []
    assert own["seats"][0]["cost"] == whole["seats"][1]["cost"]
    assert own["seats"][0]["cost"] == pytest.approx(sum(row["cost"] for row in own["turns"]))
    assert own["seats"] == lines("review", "run", "--deal", 1, "--seat", 1, *options)[0]["seats"]
    for row in whole["turns"]:
        assert row["cost_low"] <= row["cost"] <= row["cost_high"]
        assert row["mistake"] == (row["cost_low"] > 0)
        assert (row["best"] != row["played"]) == (row["cost"] > 0) == bool(row["reason"])
        grade = "blunder" if row["cost"] >= 250 else "mistake" if row["cost"] >= 80 else "slip"
        assert row["grade"] == (grade if row["mistake"] else None)
    account = {entry["item"]: entry["points"] for entry in whole["account"]["entries"]}
    scores = next(simkit.replay("run", 1))["scores"]
    assert sum(account.values()) == pytest.approx(scores[0] - scores[1])
    assert account["side 1's errors"] == pytest.approx(sum(s["cost"] for s in whole["seats"][1::2]))
    assert account["side 0's luck"] == pytest.approx(sum(s["luck"] for s in whole["seats"][::2]))
    Path("seen.txt").write_text(cli("replay", "run", "--deal", 1, "--seat", 1, "--record").stdout)
    assert lines("review", "seen.txt", *options) == [own]


def test_worse_players_are_charged_more_and_luck_averages_nothing():
    costs, lucks = [], []
    for name in ("master", "greedy", "random"):
        simkit.run("manzana", [name, "master"], deals=8, seed=2, out=name)
        found = list(review(name, range(8), seat=0, **QUICK))
        costs.append(sum(each.seats[0].cost for each in found))
        lucks += [each.seats[0].luck for each in found]
    assert costs == sorted(costs)
    luck = over_worlds(np.array(lucks), 0.999)
    assert luck.low < 0 < luck.high


def test_a_hand_of_wilds_is_lucky():
    ((_, log),) = logs_of(cell_of("manzana", one="club"), 1)
    cards = sorted([*log["hands"][0], *log["hands"][1], *log["stock"]], key=lambda c: c[0] != "2")
    others = [card for card in cards[4:] if card not in ("3H", "3D")]
    hands = [cards[:4] + others[:3], others[3:10]]
    Path("deal.json").write_text(
        json.dumps(log | {"hands": hands, "stock": [*others[10:], "3H", "3D"], "turns": []})
    )
    (found,) = review("deal.json", **QUICK)
    assert found.seats[0].luck_low > max(found.seats[1].luck_high, 200)


def test_going_out_into_a_lost_match_is_a_mistake():
    logs = (log for _, log in logs_of(cell_of("manzana", one="greedy", totals=(9500, 9900)), 300))
    log = next(
        log
        for log in logs
        if (log["end"], log["turns"][-1]["seat"]) == ("out", 0)
        and len(log["turns"]) < 16
        and 9500 + log["scores"][0] + 100 < 9900 + log["scores"][1] > 10_300
    )
    Path("deal.json").write_text(json.dumps(log))
    (found,) = review("deal.json", seat=0, worlds=400, seed=1)
    last = found.turns[-1]
    assert last.for_match
    assert last.mistake
    assert last.reason.startswith("Going out ")
    assert (last.played.endswith("go out"), last.best.endswith("go out")) == (True, False)
    assert any(row.played.startswith("draw from the stock; ") for row in found.turns)
    assert ("draw; " in found.text(), "draw from the stock" in found.text()) == (True, False)
    assert "played_steps" not in found.data()["turns"][0]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["run"], "--deal"),
        (["run", "--deal", 5], "no deal 5"),
        (["run", "--deal", 0, "--seat", 2], "seats are 0 to 1"),
        (["run", "--deal", 0, "--policy", "club"], "club can't judge"),
        (["missing.json"], "no file"),
    ],
)
def test_what_cannot_be_reviewed_is_refused(words, cause):
    simkit.run("manzana", deals=1, seed=1, out="run")
    done = cli("review", *words)
    assert done.exit_code == 2
    assert cause in done.output


def test_the_page_in_a_browser_at_desktop_and_phone_widths(browser):
    simkit.run("samba", ["random", "club"], deals=2, seed=1, out="run")
    first, second = lines(
        "review", "run", "--deal", "0-1", "--worlds", 100, "--seed", 1, "--report"
    )
    (log,) = simkit.replay("run", 0)
    mistakes = sorted((row for row in first["turns"] if row["mistake"]), key=lambda r: -r["cost"])
    worst = max(
        (
            (deal["deal"], row)
            for deal in (first, second)
            for row in deal["turns"]
            if row["mistake"]
        ),
        key=lambda each: each[1]["cost"],
    )
    for width in (1280, 320):
        page = browser.new_page(viewport={"width": width, "height": 800}, has_touch=True)
        trouble = []
        page.on("pageerror", trouble.append)
        page.on("console", trouble.append)
        page.goto(Path(first["report"]).absolute().as_uri())
        opened = page.input_value("#deal"), page.inner_text("#where")
        assert opened == (f"Deal {worst[0]}", f"Turn {worst[1]['turn']}")
        assert not re.search("[%±]", page.inner_text("#verdict"))
        assert "the other turns" in page.inner_text("#parts")
        page.select_option("#deal", "Deal 0")
        page.focus("#forward")
        page.keyboard.press("Home")
        assert page.locator("#graph circle").count() == len(mistakes) > 0
        assert page.locator(".moving .heap:not(.drawn) .card").count() == len(log["hands"][0])
        page.keyboard.press("ArrowRight")
        page.tap("#forward")
        assert page.inner_text("#where") == "Turn 2"
        page.keyboard.press("End")
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        page.tap("#mistake")
        assert page.inner_text("#where") == f"Turn {mistakes[0]['turn']}"
        assert card_symbols(mistakes[0]["best"]) in page.inner_text("#verdict")
        assert page.locator("#verdict mark").count() > 0
        assert page.locator(".moving .card").first.bounding_box()["y"] < 600
        assert page.locator("#graph .biggest").count() == 1
        for part in ("#mistake", "#seats", "#account"):
            box = page.locator(part).bounding_box()
            assert box["x"] + box["width"] <= width
        page.keyboard.press("Shift+M")
        assert page.inner_text("#where") == f"Turn {mistakes[1]['turn']}"
        page.select_option("#deal", "Deal 1")
        assert "the biggest of the deal" in page.inner_text("#verdict")
        page.focus("#forward")
        page.keyboard.press("End")
        assert page.evaluate("document.activeElement.id") == "forward"
        assert "Side 1 scores" in page.inner_text("#verdict")
        page.reload()
        page.goto("about:blank")
        page.go_back()
        assert (page.input_value("#deal"), page.inner_text("#where")) == ("Deal 1", "The end")
        assert not trouble


def test_the_page_calls_people_by_name_and_heads_each_deal_with_its_game():
    turns = "hand 4 6 9 9 Q A 2\n{}: draw K; discard 4\n{}: draw; discard 5\n"
    named = f"manzana\nseats Ana, Bojan\n{turns.format('ana', 'bojan')}"
    usual = (
        f"classic\nplayers 2\nrule hand_size=7\nrule draw=1\npile 8\n{turns.format('me', 'them')}"
    )
    Path("two.txt").write_text(named + usual)
    page = review_html(list(review("two.txt", **QUICK)))
    deals = json.loads(re.search(r'id="deals">(.*?)</script>', page)[1])
    assert [step["told"] for deal in deals for step in deal["steps"][:2]] == [
        "Ana draws K; discards 4.",
        "Bojan draws; discards 5.",
        "You draw K; discard 4.",
        "Your opponent draws; discards 5.",
    ]
    assert [deal["game"].split()[0] for deal in deals] == ["Canasta", "Classic"]
