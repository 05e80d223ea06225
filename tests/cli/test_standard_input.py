"""Commands that wait for input: when it is closed, when it is noise, and at Ctrl-C."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from click.testing import CliRunner

from run_tools import process
from simkit_cli.main import main

PLAY = "play", "manzana", "--against", "club", "--seed", "1", "--out", "game"
KEPT = Path(__file__).parents[1] / "formats-0.2"
on_posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and handles")


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "words",
    [
        PLAY,
        ("resume", str(KEPT / "stopped-game")),
        *((command, "-") for command in ("score", "replay", "review", "advise")),
    ],
)
def test_closed_input_is_named(words, monkeypatch, capsys, tmp_path):
    monkeypatch.setattr(sys, "stdin", None)  # as Python leaves it after <&-
    assert main(words, standalone_mode=False) == 2
    assert "standard input is closed" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_bytes_that_are_no_text_are_just_a_wrong_order():
    done = CliRunner().invoke(main, PLAY, input=b"\xff\xfe\ndraw\n", catch_exceptions=False)
    assert done.stdout.index("Not allowed") < done.stdout.index("You draw")


@on_posix
@pytest.mark.slow
def test_input_that_cannot_be_read_is_not_blamed_on_the_folder():
    with (
        Path(os.devnull).open("w") as sink,
        process("-m", "simkit_cli", *PLAY, stdin=sink) as child,
    ):
        assert "can't read standard input" in child.communicate()[1]


@on_posix
@pytest.mark.slow
@pytest.mark.parametrize("words", [(*PLAY, "--json"), ("replay", "-", "--json")])
def test_ctrl_c_ends_a_wait_on_an_open_pipe(words):
    with process("-m", "simkit_cli", *words, stdin=subprocess.PIPE) as child:
        if "play" in words:
            next(line for line in child.stderr if "Your hand" in line)
        else:
            print((KEPT / "seat.jsonl").read_text(), file=child.stdin, flush=True)
            assert json.loads(child.stdout.readline())["seat"] == 1
        time.sleep(0.3)  # for it to reach its read
        child.send_signal(signal.SIGINT)
        assert child.wait(60) == 130
