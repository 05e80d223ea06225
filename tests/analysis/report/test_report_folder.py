"""A report harms no file of its user's, and tells nothing of the machine that it was made on."""

import base64
import re
import shlex
from pathlib import Path

import pytest

import simkit
from run_tools import edited_manifest
from simkit import InputError
from simkit.policies import load_policy, save_policy
from simkit_analysis import compare, sweep, write_report
from simkit_analysis.report import contents, folder
from simkit_analysis.tables.names import shareable


@pytest.fixture(autouse=True)
def with_one_chart(tmp_path, monkeypatch):
    """Drawing takes most of a small report's time."""
    draw = contents.common_chart
    monkeypatch.setattr(
        contents,
        "common_chart",
        lambda name, frames: draw(name, frames) if name == "wild_melds" else None,
    )
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    games = "bolivia", "manzana"
    return [simkit.run(game, deals=60, seed=1, out=tmp_path_factory.mktemp(game)) for game in games]


def files_in(path):
    found = (file for file in Path(path).rglob("*") if file.is_file())
    return {file.relative_to(path).as_posix(): file.read_bytes() for file in found}


@pytest.mark.parametrize("listed", [True, False])
@pytest.mark.slow
def test_only_the_older_reports_own_files_go(runs, listed):
    write_report(runs[0], out="out")
    if not listed:  # as release 0.3.0 left it
        Path("out", folder.LIST).unlink()
    assert Path("out/charts/wild_melds.svg").exists()
    mine = [
        "tables/scores_2024.csv",
        "tables/leads.csv",
        "tables/run_suits.csv",
        "charts/leads.png",
    ]
    for name in mine:
        Path("out", name).write_text("mine")
    for out in ("out", "fresh"):
        write_report(runs[1], out=out)
    assert files_in("out") == files_in("fresh") | dict.fromkeys(mine, b"mine")


@pytest.mark.parametrize("name", ["report.html", "tables/scores.csv"])
@pytest.mark.parametrize("older", ["none", "listed", "unlisted"])
def test_a_users_file_in_the_way_stops_the_report_and_nothing_changes(runs, name, older):
    Path("out/tables").mkdir(parents=True)
    if older != "none":
        write_report(runs[1], out="out")
    if older == "unlisted":
        Path("out", folder.LIST).unlink()
    Path("out", name).write_text("run,setting,policy,side, and my own column")
    before = files_in("out")
    with pytest.raises(InputError, match=f"would overwrite {name}"):
        write_report(runs[1], out="out")
    assert files_in("out") == before


def test_a_report_that_was_cut_short_can_be_written_again(monkeypatch):
    def failing(home, name, data):
        if name == "tables/b.csv":
            raise KeyboardInterrupt
        write_whole(home, name, data)

    out, write_whole, names = Path("out"), folder.write_whole, ("tables/a.csv", "tables/b.csv")
    folder.write_files(out, dict.fromkeys(names, b"first"))
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(folder, "write_whole", failing)
        folder.write_files(out, dict.fromkeys(names, b"second"))
    folder.write_files(out, dict.fromkeys(names, b"third"))
    assert [(out / name).read_bytes() for name in names] == [b"third"] * 2


@pytest.mark.slow
def test_a_report_shows_no_path_and_no_scheduler(tmp_path):
    paths = [tmp_path / "Secret, Ann" / version / "mine.toml" for version in ("v1", "v2")]
    for size, path in enumerate(paths, 5):
        path.parent.mkdir(parents=True)
        save_policy(load_policy(f"club:min_pile={size}"), path)
    named = [str(paths[0]), f"{paths[1]}:min_pile=9", f"Third={paths[1]}"]
    folder = compare("manzana", named, deals=20, seed=1, out="c").run.path
    with edited_manifest(folder) as manifest:  # older releases stored a command as it was typed
        where = "--scheduler", "tcp://secret:1", "--out=secret"
        manifest["command"] = shlex.join(["simkit", "compare", "manzana", *named, *where])
    run = simkit.open_run(folder)
    written = files_in(write_report(run).parent)
    page = written["report.html"].decode()
    inner = map(base64.b64decode, re.findall(r';base64,([^"]*)', page))
    for data in (*inner, *written.values()):
        assert not re.search(rb"(?i)secret|scheduler", re.sub(rb';base64,[^"]*', b"", data))
    assert "compare manzana mine.toml mine.toml:min_pile=9 Third=mine.toml</pre>" in re.sub(
        "</?span>", "", page
    )


@pytest.mark.parametrize(
    ("typed", "told"),
    [
        ("--policy /home/ann/mine.py", "--policy mine.py"),
        ("--policy=~/ann/taught/", "--policy=taught/"),
        (r"'C:\Users\Ann\house.toml' --scheduler=tcp://big:1", "house.toml"),
        ("../../ann/a.py:discard=/ann/b.py,take=own/c.py", "a.py:discard=b.py,take=own/c.py"),
        ("--vary discard=/ann/a.py,own/b.py,/ann/c.py", "--vary discard=a.py,own/b.py,c.py"),
        ("--title /this/and/that --out /ann/run", "--title /this/and/that"),
    ],
)
def test_a_command_keeps_only_its_files_names(typed, told):
    run = simkit.run("manzana", deals=1)
    run.manifest.command = f"simkit run {typed}"
    assert shlex.split(shareable([run])[0].manifest.command)[2:] == told.split()


def test_files_of_one_name_keep_the_folder_that_tells_them_apart(tmp_path):
    paths = [tmp_path / version / "mine.toml" for version in ("v1", "v2")]
    for size, path in enumerate(paths, 5):
        path.parent.mkdir()
        save_policy(load_policy(f"club:min_pile={size}"), path)
    run = sweep("manzana", {"jokers": "2"}, [*map(str, paths)], deals=1).run
    assert shareable([run])[0].cells[0].names == ("v1/mine.toml", "v2/mine.toml")
