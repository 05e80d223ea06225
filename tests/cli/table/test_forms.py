"""What the table's forms keep, and what they refuse."""

import json
import random
import re
import shutil
import threading
import tomllib
from collections import Counter
from itertools import product
from pathlib import Path

import pytest
from forms import Visitor

import simkit
from simkit import defaults
from simkit.notation.cards import UNKNOWN
from simkit.notation.logs.reading import parse_log
from simkit.notation.logs.seat_logs import as_seen_by
from simkit.notation.records.writing import record_text
from simkit.rules.presets import GAMES
from simkit.runs.workers.jobs import local_threads
from simkit_analysis import review
from simkit_analysis.coaching.screening import MIN_WORLDS
from simkit_analysis.sitting import live
from simkit_cli.table import app, position

pytestmark = pytest.mark.slow
CLICKS = 50
DEALT = "manzana\nhand 4 6 9 9 Q A 2\n"
TWO_TURNS = f"{DEALT}me: draw K; discard 4\nthem: draw; discard 5\n"
TYPED = (
    "", "", "0", "0", "1", "2", "5", "11", "40", "165", "1,500", "-3", "about 0", "about 165",
    "3-9", "?", "7H 9S", "7 777", "1e9", "9" * 30, "true", "lots", '"\\', "#", "a\nb", "🂡",
)  # fmt: skip
LINES = (
    "totals 1200", "scores 950", "totals 0 0", "totals 1500 -20", "scores 5 5", "totals", "scores",
    "hand", "hand ? ?", "pile ZZ", "pile 3H 2C 9D", "red threes bob 1", "red threes me 1",
    "red threes", "players 2", "players 3", "seats ann, bob", "seats me a b c", "rule jokers=0",
    "rule x", "deal x", "format 2", "samba", "1. hand: draw", "bob: draw", "me:", "them: pass",
    "# Being written: turn 1, begun by me: draw 7", "# Being written: turn -1, begun by x:",
    "# Set aside: turn 2: meld", "hand a red three 4", "🂡",
)  # fmt: skip
KEYS = (
    "stock_size = 0", "pile_size = 0", 'pile_size = "about 165"', "other_hands = [0]",
    "other_hands = [1, 2, 3, 4]", 'known = ["?", "4", "", "JK"]', 'our_melds = ["? ? ?", "3H"]',
    "totals = 1200", "totals = [0, 5]", 'stock = "? 4"', "players = 2", "idle_turns = 0", "[x",
)  # fmt: skip


@pytest.fixture
def pool(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(defaults, "ADVISE_WORLDS", MIN_WORLDS)
    monkeypatch.setattr(live, "HINT_WORLDS", MIN_WORLDS)
    monkeypatch.setattr(app, "PATIENCE", 400)
    with local_threads(None, ()) as threads:
        yield threads


@pytest.fixture
def visitor(pool):
    yield (own := Visitor(pool))
    own.store.close()


def real_record(game, seed):
    (log,) = simkit.replay(simkit.run(game, "greedy", deals=1, seed=seed).path, 0)
    return record_text(as_seen_by(parse_log(log), 0), 0)


def test_a_0_in_any_field_of_a_position_is_kept_and_an_empty_one_says_nothing(visitor):
    visitor.begin("set up", "classic")
    names = [*position.NUMBERS, "other_hands"]
    for name in names:
        typed = ["", "0", ""] if name == "other_hands" else ["0"]
        assert not visitor.press("keep", **dict.fromkeys(names, "") | {name: typed})
        visitor.click("put 4")
        assert visitor.page.fields.getlist(name) == typed
        assert set(tomllib.loads(visitor.saved)) == {"game", "players", "hand", name}


def test_no_capture_is_advised_once_the_stock_is_said_to_be_empty(visitor):
    melds = "their_melds = ['4 4 4 4', '5 5 5 5', '6 6 6 6', '7 7 7 7']"
    assert not visitor.upload(
        f"game = 'manzana'\nhand = '8 8 K K Q J 9'\npile = '8'\npile_size = 20\n{melds}\n"
        "our_red_threes = 2\nother_hands = ['1-20']"
    )
    assert not visitor.press("advise", stock_size="0")
    assert {turn.take for turn in visitor.session.job.result.turns} == {"top", "none"}
    assert "<b>Stock</b> 0 cards" in visitor.page.text
    visitor.reopen(visitor.session.folder)
    assert visitor.page.fields["stock_size"] == "0"


@pytest.mark.parametrize("line", ["totals 1200", "scores 950", "red threes bob 1", "pile ZZ"])
def test_a_heading_that_cannot_be_read_is_refused_and_changes_nothing(visitor, line):
    assert "line 2" in visitor.upload(f"game manzana\n{line}").lower()
    assert not Path("results").exists()
    visitor.begin("record", "manzana")
    for text in (visitor.saved, TWO_TURNS):
        assert not visitor.press("text", text=text)
        before = visitor.saved
        assert visitor.press("text", text=f"{before}{line}\n")
        visitor.reload()
        assert visitor.saved == visitor.page.fields["text"] == before


def test_an_empty_score_is_not_0_and_a_false_one_is_refused(visitor):
    text, _, scores = real_record("manzana", 12).rpartition("scores ")
    ours, theirs = scores.split()
    assert not visitor.upload(text)
    before = visitor.saved
    for order in ("keep", "review"):
        assert "other side's score" in visitor.press(order, scores=[ours, ""])
        assert "can't have scored" in visitor.press(order, scores=[str(int(ours) + 430), theirs])
    refusal = visitor.press("text", text=f"{before}scores {int(ours) + 430} {theirs}")
    assert refusal.startswith(f"Line {before.count(chr(10)) + 1}: ")
    assert visitor.saved == before
    assert not visitor.press("keep", scores=[ours, theirs])
    assert not visitor.press("turn 1", scores=["", "5"])
    assert f"scores {ours} {theirs}" in visitor.saved


def test_a_stored_record_with_false_scores_opens_so_that_they_can_be_put_right(visitor):
    Path("kept").mkdir()
    Path("kept/record.txt").write_text(real_record("manzana", 12).rpartition(" ")[0] + " 9000\n")
    visitor.reopen(Path("kept"))
    assert "have scored 9,000" in visitor.page.text
    assert not visitor.press("keep", scores=["", ""])
    assert "scores" not in visitor.saved


def test_a_half_made_turn_outlasts_a_correction_and_a_break(visitor):
    assert not visitor.upload(TWO_TURNS)
    visitor.click("put 9", "drew", "put Q", "turn 1", "put 7", "discard")
    assert "Turn 2, You: draw 9; …" in visitor.page.words
    assert "lift picked 0" in visitor.page.orders
    visitor.click("turn -1")
    visitor.reopen(visitor.session.folder)
    visitor.click("begin")
    assert "Turn 2, You: draw 9; …" in visitor.page.words
    assert "discard 7" in visitor.saved
    visitor.reopen(visitor.session.folder)
    visitor.click("undo")
    assert "draw 9" not in visitor.saved


def test_undo_takes_back_one_wrong_card_and_only_then_the_step_before(visitor):
    assert not visitor.upload(f"{DEALT}me: draw K; discard 4\n")
    visitor.click("put 5", "discard")
    before = visitor.saved
    visitor.click("put 7", "put 8", "undo")
    assert [order for order in visitor.page.orders if "lift" in order] == ["lift picked 0"]
    visitor.click("undo")
    assert not visitor.press("undo", card="Q")
    assert visitor.saved == before
    visitor.click("undo")
    assert "discard 5" not in visitor.saved


def test_the_start_of_a_record_keeps_what_its_fields_do_not_show(visitor):
    assert not visitor.upload(TWO_TURNS.replace("hand", "red threes me 3D\nhand"))
    visitor.click("turn -1")
    assert not visitor.press("keep", red_threes="1", first="them")
    visitor.reopen(visitor.session.folder)
    assert (visitor.session.draft.red_threes("me"), visitor.page.fields["first"]) == (1, "them")


def test_many_presses_of_hint_take_one_thread_and_the_last_is_answered(visitor, monkeypatch):
    visitor.deal("manzana", 1)
    may_answer, asked = threading.Event(), []

    def slow_hint(*arguments):
        asked.append(threading.current_thread())
        may_answer.wait()
        return advice_on(*arguments)

    advice_on = live.advice_on
    monkeypatch.setattr(live, "advice_on", slow_hint)
    monkeypatch.setattr(app, "PATIENCE", 0)
    visitor.click(*["hint"] * 15, "draw", *["hint"] * 15)
    may_answer.set()
    visitor.session.job.wait(400)
    assert (len(asked), len(set(asked))) == (2, 1)
    assert visitor.session.job.result.turns[0].discard


def test_the_first_page_lists_what_was_saved_and_one_click_goes_on(pool, visitor):
    visitor.deal("manzana", 1, match=True)
    visitor.click("draw")
    cards = visitor.page.cards
    visitor.deal("manzana", 2)
    assert visitor.session.title.endswith("(2)")
    assert not visitor.upload(TWO_TURNS.replace("hand", "totals 300 50\nhand"))
    assert not visitor.upload("game = 'samba'\nhand = 'KS 4'")
    Path("results/runs/torn").mkdir()
    Path("results/runs/torn/play.json").write_text("{")
    tomorrow = Visitor(pool)
    page = tomorrow.first_page()
    for said in (
        "Deal 1 of a match, after 0 turns 0 to 0 Today",
        "2 turns recorded 300 to 50",
        "Holding 4 K♠",
        "Can't be read",
    ):
        assert said in page.words
    orders = sorted(order for order in page.orders if order.startswith("go on"))
    assert "is damaged" in tomorrow.press_on_first_page(orders.pop())
    game = f"go on {visitor.store.sessions[0].folder}"
    for order in (*orders, game):
        assert not tomorrow.press_on_first_page(order)
    assert (tomorrow.page.cards, len(tomorrow.store.sessions)) == (cards, 4)
    shutil.copytree(visitor.store.sessions[0].folder, "private")
    assert "no longer there" in tomorrow.press_on_first_page("go on private")


@pytest.mark.parametrize("game", GAMES)
def test_no_key_of_a_file_reaches_somebody_who_only_clicks(visitor, game):
    assert not visitor.press_on_first_page("keep", game=game)
    seen = [visitor.page.words]
    assert f"usually {simkit.load_rules(game).target:,}" in seen[0]
    for fields in ({"hand_size": "99"}, {"canasta_size": "4", "max_wilds": "6"}, {"decks": "0"}):
        seen.append(visitor.press_on_first_page("play", game=game, **fields))
    visitor.deal(game, 1, target=2000, red_three_points=0)
    assert "The total that ends a match: 2,000 (usually" in visitor.page.words
    seen.append(visitor.page.words)
    visitor.begin("set up", game)
    visitor.click("put 4", "put 5")
    for fields in ({}, {"our_red_threes": "x"}, {"pile_turned": "on", "idle_turns": "3"}):
        seen.append(visitor.press("advise", **fields))
    assert all(seen)
    assert not re.findall(r"\w+_\w+|`|drawn = |\b(?:true|false)\b", " ".join(seen))


@pytest.mark.parametrize(
    "changes",
    [
        {"opening_from": "5 4"},
        {"opening_points": "50"},
        {"decks": "1", "hand_size": "20", "players": "6"},
        {"runs": "false", "sambas_to_go_out": "1"},
        {"wild_to_go_out": "1"},
        {"wild_melds": "true", "twin_groups": "false", "wild_to_go_out": "2"},
        {"max_wilds": "0", "dirty_to_go_out": "1"},
    ],
)
def test_rules_that_do_not_fit_together_are_refused_by_their_labels(visitor, changes):
    refusal = visitor.press_on_first_page("play", game="samba", **changes)
    assert "“" in refusal
    assert not re.findall(r"\w+_\w+|\b(?:true|false)\b", refusal)


def test_what_was_typed_into_a_field_is_quoted_as_it_was(visitor):
    assert "'max_wilds'" in visitor.press_on_first_page("play", game="samba", decks="max_wilds")
    visitor.begin("set up", "samba")
    assert "'a_b'" in visitor.press("keep", idle_turns="a_b")


def test_a_side_is_told_all_that_it_needs_to_go_out(visitor):
    visitor.deal("bolivia", 1)
    assert "needs 2 canastas (1 samba among them) to go out" in visitor.page.words
    assert "A joker is 50, a two or an ace is 20" in visitor.page.words


def play_to_the_end_of_a_deal(visitor):
    prompts = set()
    while not {"next", "again"} & set(orders := visitor.page.orders):
        prompts.add(re.search(r'id="prompt">(.*?)</p>', visitor.page.text)[1])
        order = next(each for each in ("draw", "pass", "done", "discard") if each in orders)
        assert not visitor.press(order, card=visitor.page.cards[:1] * (order == "discard"))
    return prompts


def test_a_deal_waits_on_its_final_table_and_another_game_is_like_it(visitor):
    visitor.deal("manzana", 1, match=True, target=1500)
    play_to_the_end_of_a_deal(visitor)
    log = json.loads((visitor.session.folder / "deals.jsonl").read_text())
    assert f"total {log['scores'][1]:,} · " in visitor.page.words.replace("−", "-")
    assert "this deal is over" in visitor.press("draw").lower()
    visitor.reopen(visitor.session.folder)
    while "next" in visitor.page.orders:
        visitor.click("next")
        play_to_the_end_of_a_deal(visitor)
    assert "the match by" in visitor.page.words
    before = json.loads(visitor.saved)
    visitor.click("again")
    after = json.loads(visitor.saved)
    assert {key for key in before if before[key] != after[key]} == {"seed", "deals", "command"}


def test_the_last_turns_of_a_spent_stock_are_announced(visitor):
    never_out = {
        "canastas_to_go_out": 1,
        "hand_size": 20,
        "opening_points": [1000],
        "opening_from": [],
    }
    visitor.deal("manzana", 1, stock_end="turn_pile", **never_out)
    assert any("your last turn" in prompt for prompt in play_to_the_end_of_a_deal(visitor))
    visitor.deal("manzana", 1, **never_out)
    assert any("pass, which ends the deal" in p for p in play_to_the_end_of_a_deal(visitor))


def test_a_hint_speaks_plainly_and_its_move_is_not_graded(visitor):
    visitor.deal("manzana", 4)
    for _ in range(6):
        visitor.click("hint")
        answer = visitor.page.text.partition("<h2>Hint</h2>")[2].partition("</section>")[0]
        plain, _, figures = answer.partition("<details")
        assert not re.search("[%±]", plain)
        assert ("±" in figures, "of the match" in figures) == (True, False)
        visitor.click("follow")
    (found,) = review(visitor.session.folder, seat=0, worlds=MIN_WORLDS, seed=1)
    assert [(row.hinted, row.cost) for row in found.turns] == [(True, 0)] * len(found.turns) != []


def test_turns_are_inserted_and_deleted_and_the_others_move_up(visitor):
    hand = "4 4 5 5 6 6 8 9 9 10 J"
    head = f"classic\nseats me, Ana, Bo, Cy\nhand {hand}\npile K\n"
    assert not visitor.upload(
        f"{head}me: draw 7; discard 4\nana: draw; discard 5\nbo: draw; discard 9"
    )
    assert "join" not in visitor.page.orders
    visitor.click("insert 2", "put 7", "discard")
    assert visitor.saved.endswith("bo: draw; discard 7\ncy: draw; discard 9\n")
    assert "Turn 4, You" in visitor.page.words
    visitor.click("delete 1")
    assert visitor.saved.endswith("discard 4\nana: draw; discard 7\nbo: draw; discard 9\n")
    assert "Turn 3, Cy" in visitor.page.words
    assert visitor.press("put 3H") or visitor.press("meld").startswith("Turn 3: ")
    for line in ("hand 4 5", f"hand {hand}\nscores 5"):
        assert re.match(r"Line [23]: ", visitor.press("text", text=f"classic\n{line}"))


def test_a_turn_before_the_first_is_that_of_the_seat_before(visitor):
    assert not visitor.upload(TWO_TURNS)
    visitor.click("insert 0", "put 8", "discard")
    assert "them: draw; discard 8\nme: draw K" in visitor.saved
    assert "Turn 3, You" in visitor.page.words
    visitor.click("delete 0", "turn 0")
    assert "Turn 0, You" in visitor.page.words


def test_the_review_of_a_record_names_the_turn_that_stops_it(visitor):
    assert not visitor.upload(f"{TWO_TURNS}me: draw 7; discard J\n")
    visitor.click("review")
    assert "Turn 2: the hand has too few Js" in visitor.page.words


def changed(dice, text, lines):
    """With a line put in or taken out, or cut short."""
    own = text.splitlines()
    at = dice.randrange(len(own) + 1)
    before, after, new = own[:at], own[at:], dice.choice(lines)
    return "\n".join(dice.choice([before, before + after[1:], *[[*before, new, *after]] * 2]))


def held(draft):
    """All that a draft says, however its file spells it."""
    if not hasattr(draft, "typed"):
        return draft.text
    typed = draft.typed
    clicked = [[list(cards) for cards in draft.lists(key)] for key in ("our_melds", "their_melds")]
    assert (typed.hand, list(typed.melds)) == (list(draft.at(("hand", 0))), clicked)
    sizes = [typed.pile_sizes, typed.stock_sizes, *typed.hand_sizes]
    return typed._replace(
        pile=[card for card in typed.pile if card != UNKNOWN],
        pile_sizes=[each and each[0] for each in sizes],
        stock_sizes=None,
        hand_sizes=None,
    )


def click_at_random(visitor, dice, clicks, counts, text="", lines=()):
    """`text` is a true file, from which others are made to be uploaded or typed."""
    other = Visitor(visitor.pool)
    for _ in range(clicks):
        page, before, changes = visitor.page, visitor.saved, {}
        verbs = sorted({order.split()[0] for order in page.orders} - {"review", "again"})
        if not verbs:
            return
        verb = dice.choice([*verbs, "put", "put", "discard"])
        order = dice.choice([each for each in page.orders if each.startswith(verb)] or [verb])
        if page.cards and dice.random() < 0.7:
            changes["card"] = dice.sample(page.cards, min(dice.choice((1, 1, 3)), len(page.cards)))
        names = sorted(set(page.fields) - {"step", "text", "first"}) + page.ticks
        if names and dice.random() < 0.4:
            values = page.fields.getlist(name := dice.choice(names)) or [""]
            values[dice.randrange(len(values))] = dice.choice(TYPED)
            changes[name] = values
        if order == "text":
            changes["text"] = changed(dice, dice.choice((before, text)), lines)
        if text and dice.random() < 0.08:
            refusal = visitor.upload(changed(dice, dice.choice((before, text)), lines))
        else:
            refusal = visitor.press(order, **changes)
        assert "went wrong" not in visitor.page.text + refusal
        assert not refusal or visitor.saved == before, (order, changes)
        counts["refused" if refusal else "same" if visitor.saved == before else "saved"] += 1
        if visitor.saved != before:
            other.reopen(visitor.session.folder)
            assert not text or held(other.session.draft) == held(visitor.session.draft)
    other.store.close()


def fill_in_at_random(visitor, job, game, seed, clicks):
    visitor.deal(game, seed) if job == "play" else visitor.begin(job, game)
    text, lines, counts = "", (), Counter()
    if job == "record":
        text, lines = real_record(game, seed), LINES
    elif job == "set up":
        text, lines = f'game = "{game}"\nhand = "4 4 4 5 6 9 K"\npile = "4"', KEYS
    click_at_random(visitor, random.Random(f"{game} {seed}"), clicks, counts, text, lines)
    return counts


@pytest.mark.parametrize(
    ("job", "game"), [*product(("set up", "record"), GAMES), ("play", "manzana")]
)
def test_whatever_is_clicked_or_typed_the_file_loads_again(visitor, job, game):
    counts = fill_in_at_random(visitor, job, game, 1, CLICKS)
    assert min(counts["saved"], counts["refused"]) >= 5
