import json
import logging
import os
import subprocess
import sys
from pathlib import Path

import click
import numpy as np
import pytest
from click.testing import CliRunner

import simkit
from simkit_analysis.document.blocks import DataTable, Document
from simkit_analysis.document.result import PlainResult
from simkit_cli import options, output
from simkit_cli.commands import rules as rules_module
from simkit_cli.main import COMMANDS, main

ROOT = Path(__file__).parents[2]
SOURCES = os.pathsep.join(str(ROOT / folder) for folder in (".", "cli", "analysis"))
HOSTILE = "[bold]x[/red] :smile: \x1b[2J"
SHOWN = r"[bold]x[/red] :smile: \x1b[2J"


def invoke(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


def python(*arguments, stdout=subprocess.PIPE):
    env = os.environ | {"PYTHONPATH": SOURCES, "PYTHONIOENCODING": "cp437"}  # it has no †
    command = [sys.executable, *arguments]
    return subprocess.run(command, env=env, stdout=stdout, stderr=subprocess.PIPE, encoding="cp437")


def with_imports(*arguments):
    result = python("-X", "importtime", "-m", "simkit_cli", *arguments)
    return result, {line.split("|")[-1].strip() for line in result.stderr.splitlines()}


@pytest.fixture
def as_command(monkeypatch):
    """Runs a function inside the frame, in the place of a real command."""

    def run(function, *arguments):
        monkeypatch.setattr(rules_module, "command", click.command()(function))
        return invoke("rules", *arguments)

    return run


@pytest.fixture
def parse(as_command):
    def parse(*arguments):
        @options.rule_option
        @click.option("--deals", type=options.COUNT)
        @options.seed_option
        @options.totals_option
        @options.threads_option
        def show(**values):
            output.print_json(values)

        return as_command(show, *arguments)

    return parse


@pytest.mark.slow
def test_a_report_does_not_load_the_compiler(tmp_path):
    folder = Path(__file__).parents[1] / "format-1/tallies"
    _, imported = with_imports("report", folder, "--out", tmp_path)
    assert (tmp_path / "report.html").is_file()
    assert "matplotlib" in imported
    assert "numba" not in imported


def test_help_lists_every_command_without_loading_a_heavy_library():
    result, imported = with_imports("--help")
    assert "click" in imported
    assert not imported & {"numba", "numpy", "polars", "matplotlib", "scipy", "jinja2"}
    modules = {path.stem for path in Path(rules_module.__file__).parent.glob("*.py")}
    assert all(f"\n  {name} " in result.stdout for name in modules & set(COMMANDS))


def test_version():
    assert invoke("--version").stdout == f"simkit {simkit.__version__}\n"


def test_every_public_name_exists():
    assert set(simkit.__all__) < set(dir(simkit))
    assert [getattr(simkit, name).__name__ for name in simkit.__all__] == simkit.__all__
    assert not hasattr(simkit, "load_rulez")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("ruls", "did you mean rules?"),
        ("rules smba --json", "did you mean samba?"),
        ("rules absent.toml", "there is no file absent.toml"),
        ("rules samba --players 5", "2, 4 or 6 players"),
        ("rules samba --rule jokers", "KEY=VALUE"),
        ("rules samba --rule jokers=10", "jokers: 10 is out of range (0 to 9)"),
        ("rules samba --toml --json", "--toml and --json can't"),
        ("rules --toml", "Name a game"),
    ],
)
def test_bad_input_gets_one_message_and_status_2(arguments, cause):
    result = invoke(*arguments.split())
    assert (result.exit_code, result.stdout, result.stderr.count("Error:")) == (2, "", 1)
    assert cause in result.stderr


def test_shared_options_are_parsed(parse):
    typed = f"--deals 1,000,000 --seed {2**64 - 1} --totals -50,1500 --rule Draw=1 --rule draw=3"
    assert json.loads(parse(*typed.split()).stdout) == {
        "deals": 10**6,
        "seed": 2**64 - 1,
        "totals": [-50, 1500],
        "rules": {"draw": "3"},
        "threads": None,
    }


@pytest.mark.parametrize(
    "typed",
    ["--deals 0", "--seed -1", f"--seed {2**64}", "--totals 5", "--totals a,b", "--threads 0"],
)
def test_shared_options_are_refused_by_name(parse, typed):
    result = parse(*typed.split())
    assert result.exit_code == 2
    assert f"Invalid value for '{typed.split()[0]}'" in result.stderr


def test_json_is_alone_on_standard_output(as_command):
    def work():
        logging.getLogger("simkit.engine").info("Compiling %s", "the engine")
        output.print_json({"n": np.int64(3), "mean": float("nan"), "folder": Path("out")})

    for _ in range(2):  # a handler left behind would print the notice twice
        result = as_command(work)
        assert result.stdout == '{"n": 3, "mean": null, "folder": "out"}\n'
        assert result.stderr == "Compiling the engine\n"


def test_users_text_stays_text(as_command, monkeypatch):
    def work():
        table = DataTable(HOSTILE, [HOSTILE], [[HOSTILE]], HOSTILE)
        document = Document("", [HOSTILE], blocks=[table, HOSTILE], notes=[HOSTILE])
        output.show(PlainResult(document, {}), as_json=False)
        output.print_text(HOSTILE)
        raise simkit.InputError(HOSTILE)

    monkeypatch.setenv("FORCE_COLOR", "1")
    result = as_command(work)
    assert (result.stdout.count(SHOWN), result.stderr) == (8, f"Error: {SHOWN}\n")
    assert "\x1b" not in result.stdout


@pytest.mark.parametrize(
    ("error", "status", "message"),
    [(KeyboardInterrupt(), 130, "Interrupted"), (OSError(28, "No space left"), 2, "No space left")],
)
def test_other_endings_have_no_traceback(as_command, error, status, message):
    def work():
        raise error

    result = as_command(work)
    assert result.exit_code == status
    assert message in result.stderr


def test_a_closed_pipe_ends_quietly():
    reading, writing = os.pipe()
    os.close(reading)
    result = python("-m", "simkit_cli", "rules", stdout=writing)
    os.close(writing)
    assert (result.returncode, result.stderr) == (141, "")


def test_a_console_without_unicode_still_gets_the_table():
    result = python("-m", "simkit_cli", "rules", "manzana")
    assert (result.returncode, result.stderr) == (0, "")
    assert "single_draws" in result.stdout


def test_rules_marks_readings_and_changes():
    rows = [
        line.split()[:2] for line in invoke("rules", "manzana", "--rule=draw=2").stdout.split("\n")
    ]
    assert ["jokers", "2†"] in rows
    assert ["draw", "2*"] in rows
    assert ["decks", "1"] in rows


def test_rules_sets_the_games_side_by_side():
    assert ["jokers", "2†", "6", "4"] in [
        line.split()[:4] for line in invoke("rules").stdout.split("\n")
    ]
    games = json.loads(invoke("rules", "--json").stdout)["games"]
    assert [game["options"]["jokers"]["value"] for game in games] == [2, 6, 4, 6, 6, 6]


def test_rules_writes_a_file_that_it_reads(tmp_path):
    written = invoke("rules", "classic", "--players", "2", "--rule", "runs=yes", "--toml").stdout
    (tmp_path / "house.toml").write_text(written)
    data = json.loads(invoke("rules", str(tmp_path / "house.toml"), "--json").stdout)
    assert (data["game"], data["players"], data["changes"]) == ("classic", 2, {"runs": True})
