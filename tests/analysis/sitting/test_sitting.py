"""`LiveSitting`, driven order by order, and the folder that it keeps."""

import json
import re
import shutil
from pathlib import Path

import pytest

from run_tools import cli
from simkit import InputError, load_rules
from simkit.cards import card_name
from simkit.engine.convert import cards_of
from simkit.engine.state import Table
from simkit.engine.worlds import sample_world
from simkit.notation.orders import read_orders
from simkit.notation.positions.building import build_position
from simkit.notation.positions.position_file import parse_position
from simkit.notation.turn import TurnInProgress
from simkit.policies import load_policy
from simkit.store.saved import rules_as_fields
from simkit_analysis.coaching.saved_game import SavedGame
from simkit_analysis.sitting.live import sit_again, sit_down
from simkit_analysis.sitting.wording import prompt_for

KEPT = Path(__file__).parents[2] / "formats-0.2"
GAME = Path("game")


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def begin(against="random", players=2, *, game="manzana", match=False, out=GAME, seed=1):
    rules = load_rules(game, players)
    policy = load_policy(against, rules)
    return sit_down(
        SavedGame(
            **rules_as_fields(rules),
            partner=policy,
            against=policy,
            seed=seed,
            match=match,
            totals=(0, 0),
        ),
        out,
    )


def say(sitting, text):
    return [card_name(card) for order in read_orders(text) for card in sitting.apply(order)]


def hand(sitting):
    return [card_name(card) for card in cards_of(sitting.position.hand)]


def step(sitting):
    """One order of a person who draws, and throws the last card."""
    list(sitting.play_on())
    if sitting.waits:
        prompt = prompt_for(sitting.position)
        take = "done" if "done" in prompt else prompt.split(" or ")[0]
        say(sitting, f"discard {hand(sitting)[-1]}" if "discard" in prompt else take)


def saved(folder=GAME):
    return json.loads((folder / "play.json").read_text())


def test_orders_are_obeyed_refused_and_taken_back():
    with begin() as sitting:
        with pytest.raises(InputError, match="not your turn"):
            say(sitting, "draw")
        assert list(sitting.play_on()) == ["You are side 0."]
        assert say(sitting, "draw") == ["KD"]
        assert not sitting.undo()
        say(sitting, "discard 4D")
        assert not sitting.waits
        assert list(sitting.play_on()) == ["Your opponent draws; discards 9C."]
        say(sitting, "draw; discard 5S")
        assert list(sitting.play_on()) == ["Your opponent draws; discards AS."]  # as in 0.2.0
        say(sitting, "draw")
        held, before = hand(sitting), saved()
        with pytest.raises(InputError, match="three cards"):
            say(sitting, "meld KD")
        assert (hand(sitting), saved()) == (held, before)
        say(sitting, "meld 6 6 2")
        assert (len(hand(sitting)), len(saved()["begun"]["plays"])) == (5, 1)
        assert sitting.undo()
        assert (hand(sitting), saved()) == (held, before)


@pytest.mark.slow
def test_a_hint_can_be_obeyed_and_changes_nothing():
    with begin() as sitting:
        step(sitting)
        before = sitting.position.memory.tobytes(), saved()
        best = sitting.hint().turns[0]
        assert (sitting.position.memory.tobytes(), saved()) == before
        say(sitting, best.text)
        assert saved()["deals"][0][0]["discard"][:-1] == best.discard[:-1]


def test_a_capture_before_opening_is_refused_with_what_it_needs():
    with begin(players=4, game="classic", seed=2) as sitting:
        list(sitting.play_on())
        with pytest.raises(InputError, match=r"a natural pair .* an opening of 50"):
            say(sitting, "capture")
        assert sitting.begun is None


def test_a_line_of_orders_is_obeyed_whole_or_not_at_all():
    with begin() as sitting:
        list(sitting.play_on())
        with pytest.raises(InputError, match="by itself"):
            sitting.apply(*read_orders("draw; discard 4D"))
        say(sitting, "draw")
        held, before = hand(sitting), saved()
        for line in ("meld 6 6 2; discard JK JK", "discard 4D; meld 6 6 2"):
            with pytest.raises(InputError):
                sitting.apply(*read_orders(line))
            assert (hand(sitting), saved()) == (held, before)


@pytest.mark.slow
def test_a_hint_finishes_a_half_laid_opening():
    with begin("master", 4, game="samba", seed=231345284) as sitting:
        list(sitting.play_on())
        say(sitting, "capture with QC QD")
        assert "points more" in prompt_for(sitting.position)
        sitting.apply(*read_orders(sitting.hint().turns[0].text))
        turn = saved()["deals"][0][-1]
        assert (turn["take"], len(turn["plays"]) > 1, "discard" in turn) == ("pile", True, True)


def test_one_undo_takes_back_a_capture_with_its_first_play():
    with begin("greedy", 4, game="samba", seed=231345284) as sitting:
        list(sitting.play_on())
        say(sitting, "capture with QC QD")
        assert (sitting.undo(), sitting.begun) == (True, None)


def test_black_threes_are_refused_as_a_meld_unless_the_hand_can_go_out():
    def melded(melds):
        text = (
            f"game='classic'\nhand='3 3 3 9'\ndrawn=true\nour_melds={melds}\nother_hands=[11,11,11]"
        )
        sample_world(table := Table.new(), build_position(parse_position(text)), 0)
        return TurnInProgress(table).after(*read_orders("meld 3 3 3"))

    assert melded(["K K K K K K K", "A A A"]).after(*read_orders("discard 9")).is_over
    with pytest.raises(InputError, match="only when going out"):
        melded(["K K K K K K", "A A A"])


def test_a_turn_is_saved_as_soon_as_it_is_whole():
    with begin() as sitting:
        list(sitting.play_on())
        say(sitting, "draw; discard 4D")
    with sit_again(GAME, False) as sitting:
        assert list(sitting.play_on())[-1] == "Your opponent draws; discards 9C."
        assert "4D" not in hand(sitting)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("against", "game", "players"),
    [("random", "manzana", 2), ("master:noise=50", "manzana", 2), ("random", "classic", 4)],
)
def test_a_game_that_is_left_after_every_order_is_the_unbroken_one(against, game, players):
    with begin(against, players, game=game, out="whole") as sitting:
        while not sitting.finished:
            step(sitting)
    with begin(against, players, game=game) as sitting:
        pass
    while not sitting.finished:
        with sit_again(GAME, False) as sitting:
            step(sitting)
    assert saved() == saved(Path("whole"))
    assert Path("game/deals.jsonl").read_text() == Path("whole/deals.jsonl").read_text()


def test_a_saved_turn_stands_though_its_policy_would_now_make_another():
    """Release 0.2.0 saved such turns once a game had been resumed."""
    with begin() as sitting:
        pass
    cards = "4D", "9C", "5S", "9D"
    turns = [{"seat": n % 2, "take": "stock", "discard": card} for n, card in enumerate(cards)]
    (GAME / "play.json").write_text(json.dumps(saved() | {"deals": [turns]}))
    with sit_again(GAME, False) as sitting:
        assert list(sitting.play_on())[-1] == "Your opponent draws; discards 9D."
        while not sitting.finished:
            step(sitting)
    assert json.loads(cli("replay", GAME, "--json").stdout)["turns"][:4] == turns


def play_into_second_deal():
    with begin("club", match=True) as sitting:
        while len(sitting.saved.deals) < 2 or len(sitting.saved.deals[1]) < 4:
            step(sitting)
        list(sitting.play_on())


DAMAGE = {
    "no take": lambda data: data["deals"][1][1].pop("take"),
    "no card": lambda data: data["deals"][1][1].update(discard="1X"),
    "wrong seat": lambda data: data["deals"][1][1].update(seat=5),
    "lost turn": lambda data: data["deals"][0].pop(),
    "extra turn": lambda data: data["deals"][0].append(data["deals"][0][0]),
    "extra deal": lambda data: data.update(match=False),
    "begun": lambda data: data.update(begun={"seat": 0}),
    "game": lambda data: data.update(game="bridge"),
    "players": lambda data: data.update(players=3),
    "option": lambda data: data.update(options={"decks": 9}),
    "seed": lambda data: data.update(seed=2**64 - 1),
    "totals": lambda data: data.update(totals=[10**12, 0]),
    "strategy": lambda data: data["against"]["take"].update(name="nothing"),
    "parameter": lambda data: data["against"]["take"]["parameters"].update(min_pile=-(10**15)),
    "network": lambda data: data["against"]["take"].update(name="master"),
    "source": lambda data: data["against"]["take"].update(sources={"other.py": ""}),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_damage_to_a_saved_game_names_the_file_and_costs_nothing(damage):
    play_into_second_deal()
    DAMAGE[damage](data := saved())
    (GAME / "play.json").write_text(json.dumps(data))
    finished = (GAME / "deals.jsonl").read_text()
    done = cli("resume", GAME, "--trust")
    assert done.exit_code == 2
    assert "play.json is damaged" in done.stderr
    assert (saved(), (GAME / "deals.jsonl").read_text()) == (data, finished)


def test_notes_in_the_finished_deals_are_kept_and_a_lost_file_is_written_again():
    shutil.copytree(KEPT / "game", GAME)
    file = GAME / "deals.jsonl"
    original = file.read_text()
    file.write_text(noted := json.dumps(json.loads(original) | {"note": "my best"}, indent=1))
    assert cli("resume", GAME).exit_code == 0
    assert file.read_text() == noted
    file.unlink()
    assert cli("resume", GAME).exit_code == 0
    assert file.read_text() == original


def test_a_deal_that_is_not_over_is_told_as_the_person_saw_it():
    play_into_second_deal()
    whole, begun = map(json.loads, cli("replay", GAME, "--json").stdout.splitlines())
    assert (begun["deal"], begun["totals"], begun["seat"]) == (1, whole["scores"], 0)
    assert (begun["hands"][1], "stock" in begun) == (None, False)
    discards = [
        [turn["discard"] for turn in turns] for turns in (begun["turns"], saved()["deals"][1])
    ]
    assert discards[0] == discards[1]
    other = cli("replay", GAME, "--seat", 1, "--json")
    assert (other.exit_code, json.loads(other.stdout)["deal"]) == (0, 0)
    assert "only what seat 0 saw" in cli("replay", GAME, "--seat", 1, "--deal", 1).stderr
    (data := saved())["deals"][1][3].pop("take")
    (GAME / "play.json").write_text(json.dumps(data))
    done = cli("replay", GAME, "--deal", 1, "--json")
    assert (done.exit_code, json.loads(done.stdout)["turns"]) == (2, begun["turns"][:3])
    assert "play.json is damaged: deal 1: turn 3" in done.stderr


@pytest.mark.slow
def test_a_game_that_was_quit_in_its_first_deal_is_reviewed_without_a_hidden_card():
    with begin() as sitting:
        for _ in range(5):
            step(sitting)
    done = cli("review", GAME, "--report", "--worlds", 100, "--seed", 1, "--json")
    assert [(row["turn"], row["seat"]) for row in json.loads(done.stdout)["turns"]] == [
        (0, 0),
        (2, 0),
    ]
    shown = done.stdout + (GAME / "review.html").read_text() + cli("replay", GAME).stdout
    assert "4 of diamonds" in shown
    hidden = "7C|JS|QC|9D|7 of clubs|J of spades|Q of clubs|9 of diamonds"  # the opponent's
    assert not re.search(rf"\b({hidden})\b", shown)
