"""`simkit run` and `simkit resume`, as a terminal and a script see them."""

import json
import os
import re
import signal
import subprocess

import pytest

import simkit
from run_tools import ENV, ROOT, assert_same_rows, cli, process, wait_until

ENDLESS = """
def discard(view, card):
    count = card
    while view.hand_size > 0:
        count = (count * 5 + 1) % 1024
        if count > 2000:
            break
    return count
"""


def test_json_alone_goes_to_standard_output_and_the_seed_is_told(tmp_path):
    options = ["--players", 6, "--policy", "greedy", "--policy", "random", "--rule", "jokers=0"]
    options += ["--totals", "1500,-5", "--deals", "0.1k", "--out", tmp_path / "cli", "--json"]
    result = cli("run", "samba", *options)
    seed = json.loads(result.stdout)["seed"]
    assert f"seed {seed}" in result.stderr
    assert "\x1b" not in result.stderr
    same = {"players": 6, "rules": {"jokers": 0}, "totals": (1500, -5), "deals": 100, "seed": seed}
    run = simkit.run("samba", ["greedy", "random"], out=tmp_path / "python", **same)
    assert_same_rows(run.path, tmp_path / "cli")
    assert run.deals.select("minimum_0", "minimum_1").unique().collect().rows() == [(90, 15)]


@pytest.mark.parametrize(
    "start",
    [
        ["run", "manzana"],
        ["run", "manzana", "--summary-only"],
        ["compare", "manzana", "club", "greedy", "random"],
        ["sweep", "manzana", "--vary", "jokers=0,2"],
    ],
    ids=" ".join,
)
@pytest.mark.slow
def test_resume_prints_what_the_whole_command_would_have(tmp_path, start):
    whole = cli(*start, "--seed", 1, "--deals", 60, "--out", tmp_path / "a").stdout
    cli(*start, "--seed", 1, "--deals", 25, "--out", tmp_path / "b")
    resumed = cli("resume", tmp_path / "b", "--deals", 60).stdout
    assert str(tmp_path / "a") in whole
    assert resumed == whole.replace(str(tmp_path / "a"), str(tmp_path / "b"))


def test_a_policys_prints_come_once_and_stay_out_of_the_json(tmp_path):
    file = tmp_path / "talks.py"
    file.write_text("def discard(view):\n    print('thinking')\n    return min(view.cards)\n")
    options = ["--policy", file, "--uncompiled", "--deals", 1, "--seed", 1, "--json"]
    played = cli("run", "manzana", *options, "--out", tmp_path / "run")
    replayed = cli("replay", tmp_path / "run", "--deal", 0, "--trust", "--json")
    assert json.loads(played.stdout)["deals"] == 1
    assert json.loads(replayed.stdout)["deal"] == 0
    assert played.stderr.count("thinking") == replayed.stderr.count("thinking") > 0


@pytest.mark.posix
@pytest.mark.slow
def test_a_terminal_gets_a_bar_and_nothing_heavy_is_imported(tmp_path):
    script = """
import sys
from simkit_cli.main import main
main(standalone_mode=False)
print("heavy:", *{"matplotlib", "jinja2", "scipy.special", "distributed"} & sys.modules.keys())
"""
    screen, terminal = os.openpty()
    arguments = ["run", "manzana", "--deals", 1000, "--out", tmp_path]
    env = ENV | {"TERM": "xterm", "COLUMNS": "80"}
    with process("-c", script, *arguments, stderr=terminal, env=env) as child:
        out, _ = child.communicate(timeout=300)
    os.set_blocking(screen, False)
    shown = os.read(screen, 100_000).decode()
    os.close(screen)
    os.close(terminal)
    assert "1,000 of 1,000 deals" in shown
    assert out.endswith("heavy:\n")
    assert len(out.splitlines()) <= 24


@pytest.mark.posix
@pytest.mark.slow
def test_ctrl_c_ends_a_compiled_policy_that_never_returns(tmp_path):
    script = """
from pathlib import Path
from simkit.runs.workers import chunk
from simkit_cli.main import main
play = chunk.play_chunk
chunk.play_chunk = lambda *unit, **options: Path("playing").touch() or play(*unit, **options)
main()
"""
    (tmp_path / "endless.py").write_text(ENDLESS)
    with process("-c", script, "run", "manzana", "--policy", "endless.py", cwd=tmp_path) as child:
        wait_until((tmp_path / "playing").exists, child)
        with pytest.raises(subprocess.TimeoutExpired):
            child.wait(0.3)
        child.send_signal(signal.SIGINT)
        _, err = child.communicate(timeout=30)
    assert child.returncode == 130
    assert "Traceback" not in err


def test_the_manuals_python_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs" / "runs.md").read_text(encoding="utf-8")
    simkit.run("samba", deals=50, seed=1, out="four")
    for code in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(code, {})
    assert simkit.open_run("second").deal_count == 3000
    assert "turns" in capsys.readouterr().out
