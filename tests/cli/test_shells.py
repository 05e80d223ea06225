"""The commands in the manual, and those that are printed, can be pasted into any usual shell."""

import html
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

import simkit
from run_tools import ROOT, cli, edited_manifest, stop_after
from simkit.inputs import shells
from simkit.inputs.shells import command_line, stored_command_line
from simkit_cli.main import COMMANDS

PAGES = [ROOT / "README.md", *ROOT.glob("docs/*.md"), ROOT / "results/README.md"]
PAGES += ROOT.glob("results/*/README.md")

PROGRAMS = r"((\.venv/bin/)?(simkit|python3?)|pip|pipx|uv|dask)"
# Only what cmd.exe, PowerShell, sh and zsh all read alike.
WORD = r"""((?!=)[\w./:=+-]+|"([^"$`!%\\]|!=)+")"""
WILDCARD = r"[\w./-]*\*[\w./-]*"
PASTABLE = re.compile(rf"({PROGRAMS}|--[\w-]+)( {WORD}| {WILDCARD})*( > [\w.]+)?", re.ASCII)


def commands_in(text):
    blocks = re.findall(r"^ *```(\w*)\n(.*?)^ *```", text, re.DOTALL | re.MULTILINE)
    for language, block in blocks:
        if language in ("", "sh", "bash", "shell", "console"):
            yield from filter(None, map(str.strip, block.splitlines()))
    prose = re.sub(r"```.*?```", "", text, flags=re.DOTALL)
    for code in re.findall(r"`([^`]+)`", prose):
        if re.match(rf"({PROGRAMS}|source|export|--[\w-]+)\s", code):
            yield " ".join(code.split())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_every_command_in_the_manual_can_be_pasted(page):
    commands = commands_in(page.read_text(encoding="utf-8"))
    assert [command for command in commands if not PASTABLE.fullmatch(command)] == []


@pytest.mark.parametrize(
    "command",
    [
        "simkit replay first --where 'score_0 > 5000'",
        "simkit run samba  # a comment",
        "simkit run samba \\",
        "simkit sweep samba --vary players=2,4",
        "simkit tune samba club --only risk*,bait",
        'simkit report "$HOME"',
        "simkit run samba && simkit report",
        "pip install .[rl]",
        "source .venv/bin/activate",
    ],
)
def test_the_check_of_the_manual_sees_what_a_shell_would_mangle(command):
    found = list(commands_in(f"Type `{command}`, or:\n\n```sh\n{command}\n```\n"))
    assert len(found) == 2
    assert not any(map(PASTABLE.fullmatch, found))


@pytest.mark.parametrize("name", COMMANDS)
def test_no_help_shows_single_quotes(name):
    assert re.findall(r"\s'\S.*", cli(name, "--help").stdout) == []


@pytest.mark.parametrize("windows", [False, True])
def test_usual_words_are_printed_alike_everywhere(windows, monkeypatch):
    monkeypatch.setattr(shells, "WINDOWS", windows)
    words = ["Č/x", "a=0..4", "a=1,2", r"results\runs\x", "Ana's run", "a&b", "=x", "@x", "-x.y"]
    assert command_line(*words, Path("-x"), "") == (
        r"""Č/x a=0..4 "a=1,2" "results\runs\x" "Ana's run" "a&b" "=x" "@x" "-x.y" ./-x """ '""'
    )


@pytest.mark.parametrize(
    ("word", "printed"),
    [
        (r"\\host\c$\run!", r'"\\host\c$\run!"'),
        ("my run\\", r'"my run\\"'),
        ("$(it's)", "'$(it''s)'"),
        ("a“b’", "'a“b’’'"),
    ],
)
def test_odd_words_on_windows(word, printed, monkeypatch):
    monkeypatch.setattr(shells, "WINDOWS", True)
    assert command_line(word) == printed


@pytest.mark.posix
def test_sh_gets_every_word_back(tmp_path):
    signs = [chr(code) for code in range(9, 127)]
    words = [word for sign in signs for word in (sign, f"a{sign}b", f"{sign}{sign}a'", f"a {sign}")]
    line = command_line("printf", r"%s\0", *words)
    printed = subprocess.check_output(["sh", "-c", line], cwd=tmp_path).decode()
    assert printed.split("\0")[:-1] == words


def test_a_stopped_run_and_a_new_policy_print_commands_in_double_quotes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(KeyboardInterrupt, match=r'simkit resume "my run"$'):
        simkit.run("manzana", deals=5, out="my run", progress=stop_after(0))
    assert 'simkit policies check "my own.py"' in cli("policies", "new", "my own.py").stdout


@pytest.mark.slow
def test_a_report_requotes_the_command_that_an_older_release_stored(tmp_path):
    folder = shutil.copytree(ROOT / "tests/format-1/tallies", tmp_path / "run")
    with edited_manifest(folder) as manifest:
        words = ["simkit", "run", r"Ana's\rules.toml", "--out", "my run", "--totals", "1, 2"]
        manifest["command"] = shlex.join(words)
    assert cli("report", folder).exit_code == 0
    page = (folder / "report/report.html").read_text(encoding="utf-8")
    shown = html.unescape(re.sub("</?span>", "", page))
    assert r'''simkit run "Ana's\rules.toml" --totals "1, 2"''' in shown


def test_a_stored_command_that_no_shell_could_read_is_shown_as_it_is():
    assert stored_command_line("simkit run 'a") == "simkit run 'a"
