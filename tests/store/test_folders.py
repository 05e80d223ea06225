"""A command can be given twice, its stored form needs only its folder, and folders are listed."""

import json
import re
import shlex
import shutil
from dataclasses import fields
from pathlib import Path

import pytest
from msgspec.structs import replace

import simkit
from run_tools import (
    DISCARD,
    ROOT,
    assert_same_rows,
    cli,
    contents,
    edited_manifest,
    small_shards,
    stop_after,
)
from simkit import InputError
from simkit.policies import load_policy, save_policy, with_settings
from simkit.strategies import library
from simkit_analysis import compare, discover, play, resume, runs, sweep, train, tune
from simkit_analysis.kinds import record_in

TUNING = {"deals": 10, "generations": 2, "population": 4, "check": 10, "seed": 1}
NETWORK = ROOT / "tests/formats-0.2/training/trained.net"


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def leave(prompt):
    raise EOFError


def test_the_same_request_finishes_its_folder_and_then_plays_no_more(monkeypatch):
    small_shards(monkeypatch, 50)
    asked = {"deals": 400, "seed": 1, "rules": {"jokers": 1}}
    with pytest.raises(KeyboardInterrupt):
        simkit.run("manzana", **asked, out="a", progress=stop_after(100))
    assert simkit.run("manzana", **asked, out="a", threads=1).complete
    assert_same_rows("a", simkit.run("manzana", **asked, out="b").path)
    before, told = contents(Path("a")), []
    simkit.run("manzana", **asked, out="a", progress=lambda done, wanted: told.append(done))
    assert (contents(Path("a")), told) == (before, [400])


@pytest.mark.parametrize(
    "command",
    [
        "run manzana --matches 2 --summary-only --title Mine",
        "compare manzana club greedy --precision 200",
        pytest.param("compare manzana club greedy --deals 20 --why", marks=pytest.mark.slow),
        "sweep manzana --vary jokers=0..1 --deals 20",
        pytest.param("sweep manzana --vary jokers=1 --retrain 9 --deals 9", marks=pytest.mark.slow),
        "tune manzana club --deals 10 --generations 1 --population 4 --check 10",
        pytest.param("train manzana --deals 20 --check 10", marks=pytest.mark.slow),
    ],
)
def test_a_command_that_is_given_twice_prints_the_same(command):
    words = [*command.split(), "--seed", 1, "--out", "a", "--json"]
    first, before = cli(*words), record_in(Path("a"))
    second = cli(*words)
    assert (first.exit_code, second.exit_code, second.stdout) == (0, 0, first.stdout)
    stored = cli(*shlex.split(json.loads(_record_of("a"))["command"])[1:], "--out", "a", "--json")
    assert stored.stdout == first.stdout
    assert record_in(Path("a")) == before
    assert "its seed is 1" in cli(*command.split(), "--out", "a").stderr


def _record_of(folder):
    """The part of a folder's record that has its command."""
    data = json.loads(Path(folder, record_in(Path(folder)).FILE).read_text())
    return json.dumps(data.get("plan") or data.get("course") or data)


@pytest.mark.parametrize(
    ("other", "told"),
    [
        ({"deals": 20}, "deals: 10 there, 20 here"),
        (
            {"deals": None, "matches": 10},
            "deals: 10 there, none here; matches: none there, 10 here",
        ),
        ({"seed": 2}, "its seed is 1"),
        ({"rules": {"decks": 3}}, "decks: 2 there, 3 here"),
        ({"game": "samba"}, "game: manzana there, samba here"),
        (
            {"policies": ["mine.toml", "greedy"]},
            "policies: mine.toml there, mine.toml and greedy here",
        ),
        ({"totals": (0, 50)}, "totals: 0 and 0 there, 0 and 50 here"),
        ({"summary_only": True}, "summary only: no there, yes here"),
        ({"title": "New"}, "title: none there, New here"),
        ({}, "policies: mine.toml is not what it was"),
    ],
)
def test_any_other_request_is_refused_with_what_differs(other, told):
    save_policy(load_policy("club"), "mine.toml")
    asked = {"game": "manzana", "policies": "mine.toml", "deals": 10, "seed": 1, "out": "a"}
    asked["rules"] = {"decks": 2}
    before = contents(simkit.run(**asked).path)
    if not other:
        save_policy(load_policy("club:min_pile=9"), "mine.toml")
    with pytest.raises(InputError, match=re.escape(told) + "[);]"):
        simkit.run(**asked | other)
    assert contents(Path("a")) == before


def test_another_command_is_refused_and_an_extension_is_a_new_request():
    pair = "manzana", ["club", "greedy"]
    compare(*pair, precision=200, seed=1, out="a")
    with pytest.raises(InputError, match=r"\(the command: compare there, run here\)"):
        simkit.run(*pair, seed=1, out="a")
    with pytest.raises(InputError, match="holds no tuning"):
        tune("manzana", "club", **TUNING, out="a")
    resume("a", deals=3000)
    with pytest.raises(InputError, match="precision: none there, 200 here"):
        compare(*pair, precision=200, seed=1, out="a")
    assert compare(*pair, deals=3000, seed=1, out="a").run.deal_count == 6000


def test_a_folder_of_the_first_release_answers_its_own_request():
    shutil.copytree(ROOT / "tests/format-1/sweep", "old")
    again = sweep("manzana", {"jokers": "0,2"}, "club", deals=5, seed=1, out="old")
    assert again.table.filter(measure="score")["value"].to_list() == [608.5, 417]


def test_a_tuning_says_what_differs():
    tune("manzana", "club", **TUNING, out="a")
    with pytest.raises(InputError, match=r"\(generations: 2 there, 3 here\)"):
        tune("manzana", "club", **TUNING | {"generations": 3}, out="a")


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    [
        "run house.toml --policy mine.py --policy saved.toml:caution=0.5 --totals 0,900",
        "run manzana --policy club:discard=mine.py,take=always --policy Net=own.net",
        "compare manzana mine.py saved.toml greedy --against saved.toml",
        "compare manzana mine.py --discards --against careful",
        "sweep house.toml --vary discard=mine.py,lowest --vary target=500;1;600",
        "sweep manzana --policy mine.py --vary discard=lowest,highest",
        "sweep samba --vary players=2,4 --rule hand_size=15",
    ],
)
def test_a_stored_command_needs_only_its_folder(command, tmp_path, monkeypatch):
    Path("house.toml").write_text('game = "manzana"\njokers = 1\n')
    Path("mine.py").write_text(DISCARD)
    save_policy(load_policy("club:min_pile=7,keep_pairs=false"), "saved.toml")
    shutil.copy(NETWORK, "own.net")
    assert cli(*command.split(), "--deals", 8, "--out", "a").exit_code == 0
    monkeypatch.chdir(shutil.move("a", tmp_path / "sent"))
    for file in filter(Path.is_file, tmp_path.iterdir()):
        file.unlink()
    again = cli(*shlex.split(record_in(Path()).command)[1:], "--out", "again")
    assert again.exit_code == 0, again.stderr
    assert_same_rows(".", "again")


def test_a_policy_that_was_changed_in_python_is_saved_for_the_command():
    policy = replace(with_settings(load_policy("club"), {"min_pile": 9}), name="club")
    command = simkit.run("manzana", policy, deals=1, out="a").manifest.command
    assert load_policy(f"a/{command.split('--policy club=')[1].split()[0]}").parts == policy.parts


@pytest.mark.slow
def test_a_stored_command_shows_that_it_runs_code():
    Path("mine.py").write_text(DISCARD)
    command = simkit.run("manzana", "club:discard=mine.py", deals=1, out="a").manifest.command
    assert "--trust" in command.split()
    with pytest.raises(InputError, match="add --trust"):
        load_policy(next(Path("a/policies").glob("*.toml")))


@pytest.mark.slow
def test_a_search_keeps_no_path_and_its_command_needs_only_its_folder(tmp_path, monkeypatch):
    Path("mine.py").write_text(DISCARD)
    shutil.copy(NETWORK, "own.net")
    against = ["mine.py", "master"]
    results = {
        "a": tune("manzana", "club", against=[*against, "own.net"], **TUNING, out="a"),
        "b": train("manzana", start="own.net", against=against, deals=20, check=9, out="b"),
    }
    Path("mine.py").unlink()
    Path("own.net").unlink()
    for name, result in results.items():
        record = _record_of(tmp_path / name)
        assert set(re.findall(r'"(?:path|folder)": ("[^"]*")', record)) == {'""'}
        monkeypatch.chdir(tmp_path / name)
        again = json.loads(cli(*shlex.split(json.loads(record)["command"])[1:], "--json").stdout)
        assert again["opponents"] == result.data()["opponents"]


@pytest.mark.slow
def test_the_default_policy_has_one_source_and_is_always_named(monkeypatch):
    monkeypatch.setattr(library, "DEFAULT", "greedy")
    for command in ("run", "sweep --vary jokers=1", "compare --discards"):
        folder = json.loads(cli(*command.split(), "manzana", "--deals", 2, "--json").stdout)[
            "folder"
        ]
        manifest = record_in(Path(folder))
        assert "greedy" in manifest.command.split()
        assert manifest.cells[0].policies[0].take.name == "always"


@pytest.mark.parametrize(
    ("kind", "typed", "added"),
    [
        ("run", "--deals 2", " --policy club"),
        ("run", "--policy=greedy", ""),
        ("sweep", "--vary jokers=1", " --policy club"),
        ("sweep", "--retrain 5", ""),
        ("compare", "--discards mine.py --against club", " club"),
        ("compare", "--discards club", ""),
        ("compare", "greedy random", ""),
    ],
)
def test_an_old_command_that_names_no_policy_gets_club(kind, typed, added):
    with edited_manifest(simkit.run("manzana", deals=2, out="a").path) as manifest:
        manifest |= {"kind": kind, "command": f"simkit {kind} manzana {typed}"}
    assert record_in(Path("a")).command == f"simkit {kind} manzana {typed}{added}"


def test_every_stored_sample_is_listed():
    found = {
        f"{each.folder.parent.name}/{each.folder.name}": each
        for parent in ("format-1", "formats-0.2", "formats-0.3", "formats-0.4")
        for each in runs(ROOT / "tests" / parent).folders
    }
    assert {each.kind for each in found.values()} >= {
        "run",
        "compare",
        "sweep",
        "tune",
        "train",
        "discover",
        "play",
        "record",
        "position",
    }
    told = {name: (each.game, each.size, each.unit, each.state) for name, each in found.items()}
    assert told["format-1/rows"] == ("samba", 12, "deals", "complete")
    assert told["format-1/tuning"] == ("manzana", 2, "generations", "complete")
    assert told["formats-0.2/training"] == ("manzana", 512, "deals", "complete")
    assert told["formats-0.2/game"] == ("manzana", 1, "deals", "complete")
    assert told["formats-0.3/stopped-game"] == ("bolivia", 0, "deals", "unfinished")
    assert found["formats-0.3/record-draft"].state == "draft"
    assert found["formats-0.3/luck"].policies == ["Patient", "greedy"]


@pytest.mark.slow
def test_damaged_folders_are_named_among_the_others_and_nothing_changes():
    assert cli("runs").stdout.startswith("0 folders")
    for name in ("sound", "short", "torn", "bare"):
        simkit.run("manzana", deals=5, title="[b]Mine", out=f"results/runs/{name}")
    with pytest.raises(KeyboardInterrupt):
        tune("manzana", "club", **TUNING, out="results/runs/tuning", progress=stop_after(170))
    play("manzana", against="club", out="results/runs/game", ask=leave, tell=len)
    next(Path("results/runs/short/melds").iterdir()).unlink()
    Path("results/runs/torn/manifest.json").write_text("{")
    Path("results/runs/bare/manifest.json").unlink()
    Path("results/runs/photos").mkdir()
    before = contents(Path())
    rows = [json.loads(line) for line in cli("runs", "--json").stdout.splitlines()]
    assert rows == runs().data()["folders"]
    assert {Path(row["folder"]).name: (row["kind"], row["state"]) for row in rows} == {
        "sound": ("run", "complete"),
        "short": ("run", "damaged"),
        "torn": (None, "damaged"),
        "bare": (None, "damaged"),
        "tuning": ("tune", "unfinished"),
        "game": ("play", "unfinished"),
    }
    shown = cli("runs").stdout
    assert "[b]Mine" in shown
    assert re.search(r"short is damaged: melds/\S+ is missing", shown)
    assert contents(Path()) == before
    assert cli("runs", "nowhere").exit_code == 2


@pytest.mark.slow
def test_a_games_stored_command_deals_the_same_game_from_its_folder(monkeypatch):
    save_policy(load_policy("club:min_pile=7"), "saved.toml")
    asked = {"against": "saved.toml", "partner": "greedy", "match": True, "totals": (-50, 900)}
    play("classic", **asked, rules={"jokers": 2}, out="a", ask=leave, tell=len)
    Path("saved.toml").unlink()
    monkeypatch.chdir("a")
    first = record_in(Path())
    again = cli(*shlex.split(first.command)[1:], "--out", "again")
    assert again.exit_code == 0, again.stderr
    second = record_in(Path("again"))
    assert (second.rules, second.seed, second.match) == (first.rules, first.seed, True)
    assert (second.totals, second.against.parts) == ((-50, 900), first.against.parts)
    assert second.partner.name == "greedy"


def test_a_game_that_is_asked_for_again_goes_on():
    orders, heard = ["draw"], []

    def ask(prompt):
        heard.append(prompt)
        return orders.pop() if orders else "quit"

    for _ in range(2):
        play("manzana", against="club", seed=2, out="a", ask=ask, tell=len)
    assert heard[0] != heard[1] == heard[2]
    with pytest.raises(InputError, match="against: club there, greedy here"):
        play("manzana", against="greedy", seed=2, out="a", ask=leave, tell=len)


@pytest.mark.parametrize("function", [simkit.run, compare, sweep, tune, train, discover])
def test_a_commands_help_gives_the_defaults_of_its_request(function):
    request = function.__wrapped__
    usual = [getattr(request, "DEALS", None), *(field.default for field in fields(request))]
    told = cli(request.NAME, "--help").stdout
    numbers = [f"{value:,}" for value in usual if type(value) in (int, float)]
    assert numbers
    assert [number for number in numbers if number not in told] == []
