"""The table's server: whom it answers, what it gives away, and what it keeps."""

import http.client
import io
import json
import os
import queue
import re
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from dataclasses import replace
from html import unescape
from itertools import pairwise
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest
from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart

import simkit
from run_tools import DISCARD, ENV, cli
from simkit.notation.logs.reading import parse_log
from simkit.notation.logs.seat_logs import as_seen_by
from simkit.notation.orders import read_orders
from simkit.notation.records.writing import record_text
from simkit.rules.presets import GAMES
from simkit_analysis import resume_play
from simkit_analysis.sitting.record_draft import RecordDraft
from simkit_cli.table import open_table
from simkit_cli.table.app import MAX_UPLOAD

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def fetch(url, form=None, **headers):
    """Returns the status and the text, after any redirection."""
    address, body = urlsplit(url), None
    if form is not None:
        boundary, body = encode_multipart(form)
        headers["Content-Type"] = f"multipart/form-data; boundary={boundary}"
    connection = http.client.HTTPConnection(address.netloc, timeout=300)
    connection.request("GET" if form is None else "POST", address.path, body, headers)
    answer = connection.getresponse()
    status, text, onward = answer.status, answer.read().decode(), answer.getheader("Location")
    connection.close()
    return fetch(f"http://{address.netloc}{onward}") if onward else (status, text)


def page_at(url):
    while "data-poll" in (text := fetch(url)[1]):
        time.sleep(0.1)
    return text


def order(url, words, **form):
    step = re.search(r'name="step" value="(\d+)"', page_at(url))[1]
    return fetch(url, {"step": step, "order": words, **form})


def hand(text):
    return re.findall(r'name="card" value="(\w+)"', text)


def notice(text):
    return unescape(re.search(r'id="notice"[^>]*>(.*?)</p>', text, re.DOTALL)[1])


def upload(text, name="mine.txt"):
    return FileStorage(io.BytesIO(text.encode()), name)


def test_only_its_own_pages_with_the_token_are_answered():
    with open_table("manzana", seed=1) as table:
        address = urlsplit(table.url)
        root, token = f"http://{address.netloc}", address.path.split("/")[1]
        assert (address.hostname, len(token)) == ("127.0.0.1", 32)
        for path in ("/", "/1", "/table.js", f"/{token[:-1]}/1", f"/{token}x/", "/%C3%A9/"):
            assert fetch(root + path)[0] == 403
        assert fetch(table.url, Host=f"example.org:{address.port}")[0] == 403
        for origin in ("http://example.org", "null", "http://127.0.0.1:1"):
            assert fetch(table.url, {"order": "draw", "step": "1"}, Origin=origin)[0] == 403
        assert fetch(table.url, Origin=root)[0] == 200
        assert fetch(f"{root}/{token}/2")[0] == 404
        assert len(hand(page_at(table.url))) == 7


@pytest.mark.posix
def test_the_browser_is_given_a_private_file_and_not_the_token(monkeypatch):
    opened = queue.Queue()

    def look_and_close(_):
        seen["address"] = opened.get(timeout=60)
        file = seen["file"] = Path(url2pathname(urlsplit(seen["address"]).path))
        seen["text"], seen["mode"] = file.read_text(), file.stat().st_mode & 0o777
        raise SystemExit

    seen = {}
    monkeypatch.setattr("webbrowser.open", opened.put)
    monkeypatch.setattr("simkit_cli.commands.table.time", SimpleNamespace(sleep=look_and_close))
    done = cli("table", "manzana", "--out", "mine", "--json")
    url = json.loads(done.stdout.splitlines()[0])["url"]
    assert "is saved in mine" in done.stderr
    assert url.split("/")[3] not in seen["address"]
    assert (url in seen["text"], seen["mode"], seen["file"].exists()) == (True, 0o600, False)


@pytest.mark.posix
def test_a_process_with_many_open_files_can_serve():
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with ExitStack() as stack:
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 2048), hard))
        stack.callback(resource.setrlimit, resource.RLIMIT_NOFILE, (soft, hard))
        for _ in range(1100):
            stack.callback(os.close, os.open(os.devnull, os.O_RDONLY))
        with open_table() as table:
            assert fetch(table.url)[0] == 200


def test_no_hidden_card_and_no_seed_is_sent():
    with open_table("samba", seed=987654321, against="club", partner="club", out="game") as table:
        order(table.url, "draw")
        order(table.url, "hint")
        text = page_at(table.url)
    (log,) = simkit.replay(simkit.run("samba", "club", deals=1, seed=987654321, out="run").path, 0)
    letters = text.translate(str.maketrans("♣♦♥♠", "CDHS")).replace("</b>", "")
    named = set(re.findall(r"\b(?:10|[2-9JQKA])[CDHS]", letters))
    seen = {*hand(text), *log["pile"], "3H", "3D"}
    assert "Hint</h2>" in text
    assert set(log["hands"][1]) - seen
    assert set(hand(text)) - {"JK"} <= named <= seen
    assert "987654321" not in text


def test_a_page_can_name_no_file():
    Path("mine.py").write_text(f"open('ran', 'w')\n{DISCARD}")
    Path("club.toml").write_text('game = "manzana"')
    rule_file = Path("club.toml").absolute().as_posix()
    game = {"order": "play", "game": "manzana", "against": "club", "partner": "club"}
    refused = [
        (game | {"against": "mine.py"}, "not on offer"),
        (game | {"partner": "club:discard=mine.py"}, "not on offer"),
        (game | {"game": "club.toml"}, "nknown game"),
        ({"order": "load", "file": upload(f'game = "{rule_file}"\nhand = "4"')}, "can't be opened"),
        ({"order": "load", "file": upload(f"game {rule_file}\nhand 4")}, "can't be opened"),
        ({"order": "review", "file": upload(f"manzana\nhand 4\n{rule_file}")}, "can't be opened"),
        ({"order": "load", "file": upload("a = 1\n" + "#" * 100_000)}, "limit of 100,000"),
        ({"order": "review", "file": upload(" " * (MAX_UPLOAD + 60_000))}, "4,000,000 bytes"),
        ({"order": "review"}, "choose a file"),
    ]
    with open_table() as table:
        for form, cause in refused:
            status, text = fetch(table.url, form)
            assert (status in (413, 422), cause in notice(text)) == (True, True), notice(text)
        assert (
            fetch(table.url, game | {"rule_file": upload('game = "classic"\njokers = 1')})[0] == 200
        )
        assert "Classic" in page_at(f"{table.url}1")
    assert not Path("ran").exists()


def test_a_game_goes_on_after_a_kill_and_between_the_terminal_and_the_page():
    words = ["table", "manzana", "--seed", "3", "--out", "game", "--no-browser", "--json"]
    with subprocess.Popen(
        [sys.executable, "-m", "simkit_cli", *words], env=ENV, stdout=subprocess.PIPE
    ) as server:
        try:
            printed = json.loads(server.stdout.readline())
            cards = hand(order(printed["url"], "draw")[1])
        finally:
            server.kill()
    assert (sorted(printed), len(cards)) == (["folder", "url"], 8)
    with open_table("game") as table:
        old = page_at(table.url)
        assert hand(old) == cards
        said = iter([f"discard {cards[0]}", "quit"])
        resume_play("game", ask=lambda _: next(said), tell=print)
        step = re.search(r'name="step" value="(\d+)"', old)[1]
        status, text = fetch(table.url, {"step": step, "order": "discard", "card": cards[1]})
        assert (status, hand(text)) == (409, cards[1:])


def test_a_match_shows_each_deals_score_and_ends():
    options = {"rules": {"target": 3000}, "against": "greedy", "seed": 2, "out": "game"}
    with open_table("manzana", match=True, **options) as table:
        text, sheets = page_at(table.url), set()
        while "Review my play<" not in text:
            sheets |= set(re.findall(r"The score of deal (\d+)", text))
            takes = re.findall(r'value="(top|pass|next)"', text)
            if "draw" in re.findall(r'value="(\w+)"', text) or takes:
                text = order(table.url, takes[0] if takes else "draw")[1]
            else:
                text = order(table.url, "discard", card=hand(text)[0])[1]
            assert not notice(text)
    deals = Path("game/deals.jsonl").read_text(encoding="utf-8").splitlines()
    assert len(sheets) == len(deals) - 1 > 0
    assert "You lose the match by" in text


def test_a_port_in_use_and_a_foreign_folder_are_refused_clearly():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = cli("table", "manzana", "--port", port, "--no-browser")
    assert (done.exit_code, f"port {port} is in use" in done.output) == (2, True)
    assert not Path("results").exists()
    Path("photos").mkdir()
    assert "not from a table" in cli("table", "photos", "--no-browser").output
    assert "name one" in cli("table", "--match", "--no-browser").output


def after(draft, *steps):
    for step in steps:
        draft = draft.after(*read_orders(step, draft.rules.draw))
    return draft


@pytest.mark.parametrize("game", GAMES)
def test_a_record_made_step_by_step_is_the_deal_and_can_be_left_at_any_step(game):
    (log,) = simkit.replay(simkit.run(game, "greedy", deals=1, seed=4, out="run").path, 0)
    whole = RecordDraft.read(record_text(as_seen_by(parse_log(log), 1), 0))
    draft = replace(whole, lines=whole.lines[: whole.turns[0].number - 1], at=0)
    for number, turn in enumerate(whole.turns):
        for step in turn.words.split("; "):
            draft = after(draft, step)
            if number == 3:
                assert RecordDraft.read(draft.text).text == draft.text
        draft = draft if draft.at > number else after(draft, "done")
    assert draft.reading.is_over
    assert draft.reading.turns == whole.reading.turns


def test_a_seat_that_draws_only_a_red_three_moves_again_in_a_record():
    run = simkit.run("manzana", "random", deals=60, seed=1, out="run")
    log = next(
        log
        for log in simkit.replay(run.path, range(60))
        if any(one["seat"] == other["seat"] for one, other in pairwise(log["turns"]))
    )
    whole = RecordDraft.read(record_text(as_seen_by(parse_log(log), 0), 0))
    assert whole.reading.is_over
    movers = [whole.at_turn(number).mover for number in range(len(whole.turns))]
    assert movers == [line.key for line in whole.turns]


def test_a_correction_keeps_later_turns_and_stops_at_one_that_no_longer_fits():
    text = "manzana\nhand 4 6 9 9 Q A 2\nme: draw K; discard 4\nthem: draw; discard 5\n"
    draft = RecordDraft.read(f"{text}me: draw 7; discard K\nthem: draw; discard 8")
    draft = after(draft.at_turn(0), "draw J", "discard 4")
    assert (draft.at, len(draft.turns)) == (2, 4)
    assert "K" in draft.slip[1]
    assert after(draft, "draw 7", "discard J").at == 4


def test_titles_and_comments_outlast_the_clicks():
    text = "Friday at the club\nmanzana  # old rules\nhand 4 6 9 9 Q A 2 # poor\n\n# I began\n"
    draft = RecordDraft.read(f"{text}me: draw K;  discard 4  # rash\n# tea\n")
    draft = after(draft.at_turn(0), "draw J", "discard 6", "discard 5")
    assert draft.with_headings({"hand": ["4 6 9 9 K A 2"]}).text == (
        f"{text.replace('Q', 'K')}players 2\nme: draw J; discard 6  # rash\n# tea\n"
        "them: draw; discard 5\n"
    )
