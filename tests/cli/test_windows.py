"""What Windows does in its own way, acted out on any system. `.ci/on_wine.py` tries it for real."""

import errno
import ntpath
import os
import shutil
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

import simkit
from run_tools import DISCARD, ROOT, assert_same_rows, cli, contents
from simkit.inputs import shells
from simkit.policies import load_policy, save_policy
from simkit.store import files
from simkit_cli.main import main


@pytest.fixture(autouse=True)
def windows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(shells, "WINDOWS", True)
    monkeypatch.setattr(files, "WAITS", (0, 0, 0))
    monkeypatch.delenv("PYTHONIOENCODING", raising=False)


def hold_open(patch, name, call, tries=1000):
    """Have `os.replace`, `os.unlink` or `os.open` refuse a file for so many tries."""
    real, refusals = getattr(os, call), iter(range(tries))

    def refusing(*arguments, **options):
        if any(str(each).endswith(name) for each in arguments) and next(refusals, -1) >= 0:
            raise PermissionError(errno.EACCES, "Access is denied")
        return real(*arguments, **options)

    patch.setattr(os, call, refusing)


@pytest.mark.parametrize("call", ["replace", "open"])
def test_a_file_that_stays_open_is_named_and_nothing_is_lost(call, monkeypatch):
    simkit.run("manzana", deals=20, seed=1, out="whole")
    simkit.run("manzana", deals=10, seed=1, out="run")
    with monkeypatch.context() as patch:
        hold_open(patch, "shards.jsonl", call)
        refused = cli("resume", "run", "--deals", 20)
    assert refused.exit_code == 2
    assert "shards.jsonl is read-only, or another program has it open" in refused.stderr
    assert simkit.open_run("run").deal_count == 10
    assert cli(*refused.stderr.rpartition("To finish: simkit")[2].split()).exit_code == 0
    assert_same_rows("run", "whole")


@pytest.mark.parametrize(
    ("call", "change", "left"),
    [
        ("replace", lambda: files.write_whole(Path(), "a.csv", b"new"), [b"new"]),
        ("open", lambda: files.append(Path(), "a.csv", b"er"), [b"older"]),
        ("unlink", lambda: files.remove(Path(), "a.csv"), []),
    ],
)
def test_a_file_that_is_soon_closed_is_waited_for(call, change, left, monkeypatch):
    Path("a.csv").write_bytes(b"old")
    hold_open(monkeypatch, "a.csv", call, tries=len(files.WAITS))
    change()
    assert list(contents(Path()).values()) == left


@pytest.mark.slow
def test_a_report_names_the_table_that_is_open_in_a_spreadsheet(monkeypatch):
    shutil.copytree(ROOT / "tests/format-1/tallies", "run")
    hold_open(monkeypatch, ".csv", "replace")
    refused = cli("report", "run")
    assert refused.exit_code == 2
    assert ".csv is read-only, or another program has it open" in refused.stderr


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("tune manzana club --only risk*", "tune manzana club --only risk*"),
        ("tune --only risk* manzana risk*", "tune --only risk* manzana risky.py"),
        ("ask run-1* r* --by r* --where ~", "ask run-1 r* --by r* --where ~"),
        ("report run-? --json none*", "report run-1 run-2 --json none*"),
        ("report run-[1]", "report run-[1]"),
        ("compare manzana --why *.py club", "compare manzana --why mine.py risky.py club"),
        ("policies check mi* --game ~/a.toml", "policies check mine.py --game HOME/a.toml"),
        ("run ~/a.toml --policy ~/b.py --out", "run HOME/a.toml --policy HOME/b.py --out"),
        ("train manzana --from mi* --out ~/x", "train manzana --from mine.py --out HOME/x"),
    ],
)
def test_only_paths_are_expanded(typed, meant, monkeypatch):
    for name in ("risky.py", "mine.py", "run-1", "run-2", "run-[1]"):
        Path(name).touch()
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, "HOME")
    name, _, words = main.resolve_command(click.Context(main), typed.split())
    assert [name, *words] == meant.split()


def test_click_is_told_to_expand_nothing_itself(monkeypatch):
    monkeypatch.setattr(click.Group, "main", lambda self, **options: options)
    assert main() == {"windows_expand_args": False}


@pytest.mark.parametrize(("chosen", "name"), [("", "Č.py".encode()), ("cp1252", rb"\u010c.py")])
def test_a_pipe_gets_utf_8_unless_another_encoding_was_chosen(chosen, name):
    runner = CliRunner(charset="cp1252", env={"PYTHONIOENCODING": chosen})
    assert name in runner.invoke(main, ["policies", "new", "Č.py"]).stdout_bytes
    assert name in runner.invoke(main, ["policies", "new", "Č.py"]).stderr_bytes


def saved_and_loaded(file):
    Path("mine.py").write_text(DISCARD, encoding="utf-8")
    save_policy(load_policy("mine.py"), file)
    return load_policy(file).discard.sources


def test_a_policy_is_saved_on_another_drive(monkeypatch):
    relpath = ntpath.relpath
    monkeypatch.setattr(os.path, "relpath", lambda *paths: relpath("C:/mine.py", "D:/"))
    Path("other").mkdir()
    assert saved_and_loaded("other/saved.toml") == {"mine.py": DISCARD}


@pytest.mark.posix
def test_a_policy_is_saved_in_a_folder_that_is_a_link():
    Path("private/scratch").mkdir(parents=True)
    Path("scratch").symlink_to("private/scratch")
    assert saved_and_loaded("scratch/saved.toml") == {"mine.py": DISCARD}
