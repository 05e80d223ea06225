"""The four jobs of `simkit table`, in a real browser."""

import json
import re
import tomllib
from contextlib import ExitStack
from pathlib import Path

import pytest
from clicking import choose, click, follow_the_hint, hand, press, put, record_turn, settled

import simkit
from run_tools import ROOT, cli
from simkit_analysis import advise, review
from simkit_cli.table import open_table
from simkit_cli.table.serving import redirect_file

pytestmark = pytest.mark.slow
PATIENCE, COMPILING = 60_000, 400_000  # in milliseconds. The first table may wait for a compile


@pytest.fixture
def visit(browser, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    trouble = []
    with ExitStack() as stack:

        def opened(*source, width=1280, height=800, motion="reduce", **options):
            table = stack.enter_context(open_table(*source, **options))
            context = browser.new_context(
                viewport={"width": width, "height": height}, reduced_motion=motion
            )
            page = stack.enter_context(context).new_page()
            page.set_default_timeout(COMPILING)
            page.on("pageerror", trouble.append)
            page.on("request", lambda r: r.url.startswith(table.url[:-1]) or trouble.append(r.url))
            page.goto(table.url)
            page.wait_for_selector("main form")
            page.set_default_timeout(PATIENCE if source else COMPILING)
            return page

        yield opened
    assert not trouble


def go(page, button, until=".position"):
    page.get_by_role("button", name=button, exact=True).click()
    page.wait_for_selector(until)


def download(page, link):
    with page.expect_download() as coming:
        page.get_by_role("link", name=link).click()
    coming.value.save_as(path := Path(coming.value.suggested_filename))
    return path


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def in_view(page, *selectors):
    """Whether a tap near the corner of each of these would reach it, with no scrolling."""
    reached = """parts => parts.length > 0 && parts.every(part => {
        const box = part.getBoundingClientRect();
        return part.contains(document.elementFromPoint(box.x + 6, box.y + 8));
    })"""
    return all(page.locator(selector).evaluate_all(reached) for selector in selectors)


def saved_turns():
    return json.loads(Path("game/play.json").read_text(encoding="utf-8"))["deals"][0]


def test_a_deal_is_played_by_mouse_scored_and_reviewed(visit):
    page = visit("samba", seed=3, out="game")
    before = Path("game/play.json").read_bytes()
    choose(page, hand(page)[:1])
    click(page, ".pile button")
    assert page.inner_text("#notice")
    assert page.locator(".hand :checked").count() == 1
    assert Path("game/play.json").read_bytes() == before
    while not page.locator(".chief").count():
        follow_the_hint(page)
    log = json.loads(Path("game/deals.jsonl").read_text(encoding="utf-8"))
    assert any("plays" in turn for turn in log["turns"] if turn["seat"] == 0)
    for sheet, score in zip(
        page.locator(".sheet").all(), simkit.check_deal(log).scores, strict=True
    ):
        cells = sheet.locator("tr > :last-child").all_inner_texts()
        total, *lines = (int(cell.replace("−", "-").replace(",", "")) for cell in cells)
        assert total == sum(lines) == score
        assert all(sheet.locator("small").all_inner_texts())
        assert sheet.locator(".counted").count()
    assert not page.locator(".other .back").count()
    go(page, "Review my play", "#verdict p")
    assert page.locator("#felt .hand .card").count() >= 15
    assert "You" in page.inner_text("#verdict")
    page.get_by_role("link", name="Back to the table").click()
    assert "the deal by" in page.inner_text("#prompt")


def test_a_turn_by_keyboard_at_a_phones_width_under_house_rules(visit):
    page = visit(width=320)
    page.select_option("[name=game]", "bolivia")
    page.click("text=House rules")
    settled(page)
    assert (
        page.get_attribute("[name=target]", "placeholder")
        == f"{simkit.load_rules('bolivia').target:,}"
    )
    page.fill("[name=hand_size]", "99")
    press(page, "Deal")
    assert "out of range" in page.inner_text("#notice")
    page.fill("[name=hand_size]", "20")
    page.fill("[name=opening_points]", "0 0 0 0 0")
    page.fill("[name=opening_from]", "1 2 3 4")
    assert fits(page)
    go(page, "Deal")
    for key in ("h", "d"):
        page.keyboard.press(key)
        settled(page)
    cards = hand(page)
    assert len(cards) == 22
    assert fits(page)
    page.locator(".hand input").first.focus()
    for key in ("ArrowRight", "Space", "x"):
        page.keyboard.press(key)
    settled(page)
    assert hand(page) == cards[:1] + cards[2:]
    assert page.locator("#news li").count() == 3


def test_a_phone_has_all_in_view_and_shows_the_others_turns_as_they_happen(visit):
    page = visit("samba", seed=3, width=390, height=720, motion="no-preference")
    press(page, "Draw")
    by_rank = hand(page)
    choose(page, by_rank[:1])
    press(page, "Sort by suit")
    suits = [card[-1] for card in hand(page) if card[0] not in "23" and card != "JK"]
    assert (suits, sorted(hand(page))) == (sorted(suits, key="CDSH".index), sorted(by_rank))
    press(page, "Hint")
    page.wait_for_selector("#figures")
    assert (
        page.locator(".hand :checked").evaluate_all("all => all.map(c => c.value)") == by_rank[:1]
    )
    press(page, "Discard")
    page.wait_for_selector(".stage .left.moving")
    assert page.locator("#news li:visible").count() < 3
    page.keyboard.press("h")
    page.wait_for_selector("#figures")
    assert not page.locator(".stage").count()
    assert in_view(page, ".hand .card", ".pile .heap", "#news li:last-child", ".bar button")
    one, two = (page.locator(".hand .card").nth(n).bounding_box()["x"] for n in (0, 1))
    assert two - one >= 40
    page.get_by_role("link", name="First page").click()
    go(page, "Set up a position")
    put(page, ["4C", "KH", "JK", "9S"])
    assert in_view(page, ".hand .card", ".picker .card:visible", ".bar > button")
    assert page.locator(".picker .card:visible").first.bounding_box()["width"] >= 44


def test_no_reload_double_click_or_second_tab_loses_or_repeats_a_move(visit):
    page = visit("manzana", seed=3, against="random", out="game")
    other = page.context.new_page()
    other.goto(page.url)
    page.locator(".stock button").dblclick(delay=40)
    settled(page)
    cards = hand(page)
    assert (len(cards), page.inner_text("#notice")) == (8, "")
    other.evaluate("send('draw')")
    assert "out of date" in other.inner_text("#notice")
    assert hand(other) == cards
    page.reload()
    page.get_by_role("link", name="First page").click()
    page.go_back()
    assert hand(page) == cards
    choose(page, cards[:1])
    page.get_by_role("button", name="Discard", exact=True).last.dblclick(delay=40)
    settled(page)
    assert [turn["seat"] for turn in saved_turns()] == [0, 1]
    assert (hand(page), page.inner_text("#notice")) == (cards[1:], "")


def test_a_position_is_set_up_advised_saved_and_loaded(visit):
    page = visit()
    page.select_option("[name=game]", "manzana")
    go(page, "Set up a position")
    put(page, ["8", "8", "K", "K", "5", "J", "9", "2"])
    page.click(".pile [value='place pile 0']")
    put(page, ["?", "J", "8"])
    click(page, "[value='place their_melds 0']")
    put(page, ["Q", "Q", "Q"])
    press(page, "Advise")
    assert "drawn" in page.inner_text("#notice")
    press(page, "Take away 9")
    page.get_by_label("Cards in the whole pile").fill("about 5")
    page.get_by_label("Our red threes").fill("1")
    page.wait_for_selector(".ours .threes")
    assert "4 to 6 cards" in page.inner_text(".pile")
    go(page, "Advise", "#answer h2")
    assert "capture the pile" in page.inner_text("#answer").lower()
    assert "The pile is taken to have" in page.inner_text("#answer")
    file = download(page, "Save as a position file")
    assert tomllib.loads(file.read_text(encoding="utf-8")) == {
        "game": "manzana",
        "players": 2,
        "hand": "8 8 K K 5 J 2",
        "pile": "? J 8",
        "their_melds": ["Q Q Q"],
        "pile_size": "about 5",
        "our_red_threes": 1,
    }
    assert advise(file, worlds=100).turns
    drawn = page.inner_text(".hand") + page.inner_text(".theirs") + page.inner_text(".pile")
    page.get_by_role("link", name="First page").click()
    page.set_input_files("[name=file]", file)
    go(page, "Load it")
    assert page.inner_text(".hand") + page.inner_text(".theirs") + page.inner_text(".pile") == drawn


@pytest.mark.parametrize("width", [320, 1280])
def test_a_large_hand_and_twenty_melds_fit(visit, width):
    ranks = ["4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"]
    melds = json.dumps([f"{rank} {rank} {rank} {rank}" for rank in ranks])
    hand = " ".join(f"{rank}H {rank}S {rank}D" for rank in ranks)
    pile = "? " * 45 + "AS"
    Path("big").mkdir()
    Path("big/position.toml").write_text(
        f'game = "samba"\nhand = "{hand}"\npile = "{pile}"\n'
        f"our_melds = {melds}\ntheir_melds = {melds}\n"
    )
    page = visit("big", width=width)
    assert page.locator(".melds .heap").count() == 20
    assert len({card.bounding_box()["y"] for card in page.locator(".pile .card").all()}) == 1
    assert width < 1280 or in_view(page, ".pile .card:last-child", ".melds .heap", ".hand .card")
    assert fits(page)
    assert width < 1280 or page.locator(".position").bounding_box()["height"] < 750


def test_a_deal_is_recorded_corrected_saved_and_reviewed(visit):
    simkit.run("manzana", "greedy", deals=1, seed=12, out="run")
    lines = cli("replay", "run", "--deal", 0, "--seat", 0, "--record").stdout.splitlines()
    # Manzana's picker has no suits.
    turns = [line for line in map(without_suits, lines) if line.startswith(("me:", "them:"))]
    page = visit()
    page.select_option("[name=game]", "manzana")
    go(page, "Record a deal")
    put(page, next(without_suits(line).split()[1:] for line in lines if line.startswith("hand")))
    for line in lines:
        if line.startswith("red threes"):
            page.get_by_label("Your opponent: red threes dealt").fill(str(len(line.split()) - 3))
    page.select_option("[name=first]", turns[0].partition(":")[0])
    press(page, "Begin the deal")
    theirs = next(number for number, line in enumerate(turns) if line.startswith("them"))
    for line in turns[:theirs]:
        record_turn(page, line)
    put(page, ["K", "Q", "4"])
    press(page, "Melded")
    assert page.inner_text("#notice")
    for _ in range(3):
        click(page, ".picked button")
    put(page, ["JK"])
    press(page, "Discarded")
    press(page, f"Correct turn {theirs}")
    for line in turns[theirs:]:
        record_turn(page, line)
    assert "The deal is over" in page.inner_text("#prompt")
    for label, score in zip(("Our score", "Their score"), lines[-1].split()[1:], strict=True):
        page.get_by_label(label).fill(score)
    go(page, "Review", "#verdict p")
    assert page.locator("#account").is_visible()
    page.get_by_role("link", name="Back to the table").click()
    file = download(page, "Save as a typed record")
    (reviewed,), (log,) = review(file, worlds=100), simkit.replay("run", 0)
    assert len(reviewed.log.turns) == len(log["turns"]) > 8
    assert list(reviewed.log.scores) == log["scores"]


def test_a_refused_upload_is_sent_again_and_edits_in_the_text_box_outlast_clicks(visit):
    page, file = visit(), Path("mine.txt")
    file.write_text("manzana\ntotals 1200\nhand 4 6 9 9 Q A 2\n")
    page.set_input_files("[name=file]", file)
    press(page, "Load it")
    assert "two numbers" in page.inner_text("#notice")
    file.write_text("manzana\nhand 4 6 9 9 Q A 2\nme: draw K; discard 4\n")
    press(page, "Load it")
    assert "Choose it again" in page.inner_text("#notice")
    page.set_input_files("[name=file]", file)
    go(page, "Load it")
    page.click("#text summary")
    edited = page.input_value("textarea").replace("discard 4", "discard 6")
    page.fill("textarea", edited)
    put(page, ["5"])
    assert (page.input_value("textarea"), page.is_visible("#behind")) == (edited, False)
    press(page, "Discarded")
    assert (page.input_value("textarea"), page.is_visible("#behind")) == (edited, True)
    press(page, "Use this text")
    assert "discard 6" in page.inner_text(".record")
    put(page, ["7"])
    press(page, "Discarded")
    assert "discard 7" in page.input_value("textarea")


def test_the_redirect_file_leads_to_the_table(browser, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with open_table() as table, redirect_file(table.url) as address, browser.new_page() as page:
        page.goto(address)
        page.wait_for_selector("form.home")
        assert page.url == table.url


def without_suits(line):
    return re.sub(r"\b(10|[24-9JQKA])[CDHS]\b", r"\1", line)


def test_an_upload_is_reviewed_as_far_as_it_goes_and_its_text_stays_text(visit):
    text = (ROOT / "examples/kitchen-table.txt").read_bytes() + b"<img src=x>: draw; discard 4\n"
    page = visit()
    file = {"name": "<b>last night.txt", "mimeType": "text/plain", "buffer": text}
    page.set_input_files("[name=file]", file)
    go(page, "Review it", "#verdict p")
    assert page.inner_text(".partial").startswith(
        "<b>last night.txt: line 11: no seat is called '<img"
    )
    assert page.locator("#seats tbody tr").count() == 1
    saved = download(page, "Save this page").read_text(encoding="utf-8")
    assert ("The first page" in saved, "no seat is called" in saved) == (False, True)
