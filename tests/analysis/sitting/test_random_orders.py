"""Any order at any point of a turn gets a result, or a refusal that changes nothing."""

import json
import random
from collections import Counter

import pytest

import referee
from simkit import load_rules
from simkit.cards import card_name
from simkit.engine.convert import cards_of
from simkit.rules.presets import GAMES
from simkit_analysis.coaching.screening import MIN_WORLDS
from simkit_analysis.sitting import live
from simkit_analysis.sitting.play import SittingRequest, _converse

pytestmark = pytest.mark.slow
LINES = 250
PLAIN = ("draw", "capture", "top", "pass", "done", "go out", "undo", "undo all", "table", "")
NONSENSE = (
    "meld", "add", "join", "discard", "meld ?", "discard 3H", "add 2 to #0", "add 2 to #999",
    "join #1 to #1", "capture with", "top onto", "draw 7", "meld 4H-AH", "bridge", "\0", "🂡 " * 9,
)  # fmt: skip


class Restless:
    """Types at random, and checks what each line did when it is asked for the next."""

    def __init__(self, sitting, dice, lines, counts):
        self.sitting, self.dice, self.lines, self.counts = sitting, dice, lines, counts
        self.line, self.heard, self.before, self.advised = "", "", None, []
        self.is_advised = False

    def tell(self, text):
        self.heard += text + "\n"

    def state(self):
        sitting = self.sitting
        saved = (sitting.folder / "play.json").read_bytes()
        return sitting.begun, sitting.position.memory.tobytes(), saved

    def ask(self, prompt):
        if self.before:
            self.check()
        if not self.lines:
            raise EOFError
        self.lines -= 1
        self.is_advised = bool(self.advised) and self.dice.random() < 0.75
        self.line = self.advised.pop(0) if self.is_advised else self.any_line(prompt)
        self.heard, self.before = "", self.state()
        return self.line

    def check(self):
        is_same, begun = self.state() == self.before, self.before[0]
        where = f"{self.line!r} after {begun}: {self.heard}"
        if self.line in ("hint", "why"):
            assert is_same, where
            if self.heard.startswith("Hint: "):
                hint = self.heard.partition("\n")[0].removeprefix("Hint: ")
                self.advised = hint.removesuffix("; go out").split("; ")
                self.counts["hints after a play" if begun and begun.plays else "hints"] += 1
            else:
                assert begun.plays, where
                assert "Undo" in self.heard, where
        elif "Not allowed" in self.heard:
            assert is_same or self.heard.startswith("You draw"), where
            assert not self.is_advised, where
            self.advised = self.advised if is_same else []
            self.counts["refusals"] += 1
        elif not is_same:
            self.advised = self.advised if self.is_advised else []
            self.counts[self.line.partition(" ")[0]] += 1

    def any_line(self, prompt):
        dice, begun = self.dice, self.sitting.begun
        if dice.random() < (0.2 if begun and begun.plays else 0.03):
            return dice.choice(("hint", "why", *["undo"] * bool(begun and begun.plays)))
        if not begun and dice.random() < 0.5:
            return dice.choice(prompt.removesuffix("> ").split(" or "))
        return "; ".join(self.any_order() for _ in range(dice.choice((1, 1, 1, 1, 2, 3))))

    def any_order(self):
        dice = self.dice
        hand = [card_name(card) for card in cards_of(self.sitting.position.hand)]
        ranks = Counter(name[:-1] for name in hand)
        (rank,) = dice.choices(list(ranks), [count**3 for count in ranks.values()])
        alike = [name for name in hand if name[:-1] == rank]
        wilds = [name for name in hand if name == "JK" or name[:-1] == "2"]
        group = " ".join(alike + wilds[: dice.randint(0, 1)])
        some = " ".join(dice.sample(hand, dice.randint(1, min(len(hand), 4))))
        card, one, other = dice.choice(hand), f"#{dice.randint(1, 3)}", f"#{dice.randint(1, 4)}"
        return dice.choice([
            *[f"meld {group}", f"add {card}", f"discard {card}", dice.choice(PLAIN)] * 3,
            f"meld {some}", f"meld {rank} {rank} {rank}", f"add {card} to {one}", f"add {group}",
            f"add {some} to the {rank}s", f"capture with {group}", f"top onto {one}",
            f"join {one} to {other}", f"discard {some}", "capture", "undo", dice.choice(NONSENSE),
        ])  # fmt: skip


def sit_restlessly(rules, seed, lines):
    dice, counts = random.Random(f"{rules.game} {seed}"), Counter()
    saved = SittingRequest(
        rules, against="random", partner="random", match=True, seed=seed
    ).new_game()
    with live.sit_down(saved, None) as sitting:
        person = Restless(sitting, dice, lines, counts)
        _converse(sitting, person.ask, person.tell)
    with live.sit_again(sitting.folder, False) as again:
        list(again.play_on())
        assert again.result == sitting.result
        assert again.finished or again.begun == sitting.begun
    for deal in sitting.over:
        assert referee.judge(json.loads(json.dumps(deal.log))).legal
    return counts


@pytest.mark.parametrize("game", GAMES)
def test_random_orders_are_obeyed_or_refused(game, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(live, "HINT_WORLDS", MIN_WORLDS)
    floors = {"refusals": 50, "draw": 8, "discard": 8, "meld": 3, "undo": 1, "hints": 2}
    lacking = Counter(floors | {"hints after a play": 1})
    for seed in (2, 3):  # small hands may need a second sitting to meld often enough
        if lacking:
            lacking -= sit_restlessly(load_rules(game), seed, LINES)
    assert not lacking
