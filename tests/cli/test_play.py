"""A person at the table, through a real terminal and from Python."""

import json
import os
import re
import sys
from pathlib import Path

import pexpect
import pytest

import referee
from simkit_analysis import play, resume_play

pytestmark = pytest.mark.slow
PROMPT = r"[a-z♣♦♥♠]> $"


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def terminal(*words):
    env = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "NO_COLOR": "1", "TERM": "dumb"}
    command = ["-m", "simkit_cli", *words]
    return pexpect.spawn(
        sys.executable, command, env=env, encoding="utf-8", codec_errors="replace", timeout=200
    )


def answer(child, line):
    child.sendline(line)
    child.expect([PROMPT, r"\[Y/n\] $"])
    return child.before + child.after


def hand_in(screen):
    return re.findall(r"Your hand +(.*)", screen)[-1].split()


@pytest.mark.posix
def test_a_deal_survives_ctrl_c_and_a_closed_terminal_and_ends_with_a_review():
    child = terminal("play", "manzana", "--against", "club", "--seed", "1", "--out", "game")
    child.expect(PROMPT)
    assert "begins with its take" in answer(child, "discard 5")
    screen = answer(child, "Draw")
    assert len(hand := hand_in(screen)) == 8
    assert "a meld needs three cards" in answer(child, f"meld {hand[0]}")
    assert "A draw stands" in answer(child, "undo")
    child.sendintr()
    child.expect("simkit resume game")
    for _ in range(2):
        child.close(force=True)
        child = terminal("resume", "game")
        child.expect(PROMPT)
        assert hand_in(child.before) == hand
    while "[Y/n]" not in screen:
        screen = answer(child, re.search(r"Hint: (.*)", answer(child, "hint"))[1].strip())
        assert "Not allowed" not in screen
    child.sendline("")
    child.expect("Report: game/review.html")
    assert "luck" in child.before
    assert referee.judge(json.loads(Path("game/deals.jsonl").read_text())).legal


class Person:
    """Says some lines, and then draws and throws its first card for ever or leaves."""

    def __init__(self, *lines, plays_on=False):
        self.lines, self.plays_on, self.heard = list(lines), plays_on, ""

    def tell(self, text):
        self.heard += text + "\n"

    def ask(self, prompt):
        if self.lines:
            return self.lines.pop(0)
        if not self.plays_on:
            raise EOFError
        if "discard" in prompt:
            return f"discard {hand_in(self.heard)[0]}"
        return "done" if "done" in prompt else prompt[:-2].split(" or ")[0]

    @property
    def talk(self):
        return {"ask": self.ask, "tell": self.tell}


def test_a_match_with_a_partner_goes_on_after_a_stop():
    options = {"match": True, "seed": 2, "rules": {"target": 3000}}
    whole = play("samba", **options, out="whole", **Person(plays_on=True).talk)
    assert whole.finished
    assert max(whole.totals) >= 3000
    assert not play("samba", **options, out="broken", **Person("draw").talk).finished
    person = Person("table", plays_on=True)
    assert resume_play("broken", **person.talk).scores == whole.scores
    assert "(partner)" in person.heard
    logs = map(json.loads, Path("broken/deals.jsonl").read_text().splitlines())
    assert [referee.judge(log).legal for log in logs] == [True] * len(whole.scores)


def test_an_opening_that_is_too_small_is_explained_and_taken_back():
    for seed in range(99):
        play("samba", seed=seed, out=f"{seed}", **(person := Person("draw")).talk)
        ranks = [card[:-1] for card in hand_in(person.heard)]
        if low := [rank for rank in "456789" if ranks.count(rank) >= 3]:
            break
    person = Person(
        f"meld {low[0] * 3}", "discard " + next(r for r in ranks if r not in low), "undo"
    )
    resume_play(f"{seed}", **person.talk)
    assert "below the side's minimum" in person.heard
    assert person.heard.count("Your hand") == 3
    assert [card[:-1] for card in hand_in(person.heard)] == ranks
