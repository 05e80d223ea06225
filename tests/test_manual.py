"""The manual's commands run, its links lead somewhere, and the studies' pages are up to date."""

import ast
import re
import shlex
import shutil
from importlib import import_module
from pathlib import Path

import pytest

from results.scripts import pages
from results.scripts.__main__ import STUDIES
from results.scripts.study import Study
from run_tools import ROOT, cli
from surface import MODULES

PAGES = [ROOT / "README.md", *ROOT.glob("docs/*.md"), ROOT / "results/README.md"]
PAGES += [ROOT / "results" / name / "README.md" for name in STUDIES]


def follow(page, **added):
    """Saves a page's files and runs its commands, with any words `added` to those of that name.

    Returns the page's text and all that the commands printed.
    """
    text, printed = (ROOT / "docs" / page).read_text(encoding="utf-8"), ""
    for name, source in re.findall(r"```\w+\n# (\S+\.\w+)\n(.*?)```", text, re.DOTALL):
        Path(name).write_text(source, encoding="utf-8")
    for line in re.findall(r"^simkit (.+)$", text, re.MULTILINE):
        command, _, file = line.partition(" > ")
        words = shlex.split(command, comments=True)
        done = cli(*words, *added.get(words[0], ()))
        assert done.exit_code == 0, (command, done.output)
        if file:
            Path(file).write_text(done.stdout, encoding="utf-8")
        printed += done.stdout
    return text, printed


@pytest.mark.slow
def test_the_tutorial_gives_the_answers_that_it_quotes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # A search takes a minute, so only the names of its options are checked.
    text, printed = follow("tutorial.md", discover=["--help"])
    quotes = re.findall(r"```text\n(.*?)```", text, re.DOTALL)
    assert len(quotes) == 3
    for quote in quotes:
        assert " ".join(quote.split()) in " ".join(printed.split())
    assert Path("first/report/report.html").exists()
    assert list(Path("first/answers").glob("*.png"))


@pytest.mark.slow
def test_the_commands_that_judge_turns_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "examples", "examples")
    fewer = ["--worlds", "100"]
    assert "cost" in follow("advice.md", advise=fewer, review=fewer)[1].lower()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_every_link_leads_to_a_file_and_its_heading(page):
    for link in re.findall(r"\]\((?!https:)(\S+?)\)", page.read_text(encoding="utf-8")):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.+)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


@pytest.mark.parametrize("name", STUDIES)
def test_a_studys_page_is_written_from_its_tables(name, monkeypatch):
    monkeypatch.chdir(ROOT)
    study = Study(name)
    assert pages.page_of(study) == (study.folder / "README.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("unit", "ends", "agrees", "text"),
    [
        ("gain", (315.2, 303.1, 327.3), True, "+315 ± 12"),
        ("gain", (-0.2, -8.1, 7.7), False, "0 ± 8 ✗"),
        ("share", (0.8261, 0.825, 0.8271), None, "83% ± 1"),
        ("share", (0.978, 0.97, 0.985), True, "97.8% ± 0.8"),
        ("per deal", (0.7208, 0.7194, 0.7223), True, "0.72 ± 0.01"),
    ],
)
def test_a_studys_figure_is_rounded_and_marked_only_if_in_doubt(unit, ends, agrees, text):
    row = dict(zip(("value", "low", "high"), ends, strict=True), unit=unit, agrees=agrees)
    assert pages.figure(row).split() == text.split()


def test_the_studies_import_only_public_names():
    scripts = set(ROOT.glob("results/scripts/*.py")) - {ROOT / "results/scripts/networks.py"}
    imports = [
        (node.module, alias.name)
        for script in scripts
        for node in ast.walk(ast.parse(script.read_text(encoding="utf-8")))
        if isinstance(node, ast.ImportFrom) and node.module.startswith("simkit")
        for alias in node.names
    ]
    assert len(imports) > 10
    assert [
        (m, n) for m, n in imports if m not in MODULES or n not in import_module(m).__all__
    ] == []
