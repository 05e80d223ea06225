"""The page, its files, and the commands that print or write them."""

import csv
import json
import re
import subprocess
import sys
from html.parser import HTMLParser
from itertools import combinations

import msgspec
import polars as pl
import pytest
from click.testing import CliRunner
from matplotlib.text import Text

import simkit
from run_tools import ENV, small_shards, stop_after
from simkit.policies import load_policy
from simkit.runs.playing.runner import play_run
from simkit.runs.request.spec import Cell, RunSpec
from simkit_analysis import chart, summary, table, write_report
from simkit_analysis.document import files
from simkit_analysis.document.images import headed
from simkit_analysis.report import contents
from simkit_analysis.report.contents import common_chart
from simkit_analysis.tables.catalogue import CHARTS, TABLES, Frames
from simkit_analysis.tables.figures import shown
from simkit_analysis.tables.subjects import Subjects
from simkit_cli.main import main

SAMBA_CHARTS = [name for name in CHARTS if name != "wild_melds"]
AWKWARD = ["=1+<script>alert(1)</script>", "_cost $\\frac{$ & more"]


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.text = set(), [], ""
        self.feed(path.read_text(encoding="utf-8"))
        self.text = " ".join(self.text.split())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


def invoke(*words):
    return CliRunner().invoke(main, list(map(str, words)))


def named(rules, text, name):
    return msgspec.structs.replace(load_policy(text, rules=rules), name=name)


@pytest.fixture
def no_charts(monkeypatch):
    """Drawing takes most of a small report's time."""
    monkeypatch.setattr(contents, "common_chart", lambda name, frames: None)


@pytest.fixture(scope="module")
def samba(tmp_path_factory):
    rules = simkit.load_rules("samba", options={"jokers": 9})
    policies = named(rules, "club", AWKWARD[0]), named(rules, "random", AWKWARD[1])
    spec = RunSpec("run", (Cell(rules, policies, 3, matches=True),), (60,))
    command = "simkit run samba --out here --matches 60 --seed 3"
    return play_run(spec, tmp_path_factory.mktemp("samba"), command=command)


@pytest.fixture(scope="module")
def manzana(tmp_path_factory):
    return simkit.run("manzana", deals=2000, seed=3, out=tmp_path_factory.mktemp("manzana"))


@pytest.fixture(scope="module")
def written(samba):
    result = invoke("report", samba.path, "--json")
    assert result.exit_code == 0, result.output
    assert json.loads(result.stdout)["page"] == str(samba.path / "report" / "report.html")
    return samba.path / "report"


@pytest.mark.slow
def test_the_page_needs_nothing_beside_it(written):
    page = Page(written / "report.html")
    assert sum(link.startswith("data:image/svg") for link in page.links) == len(SAMBA_CHARTS)
    assert all(link.startswith(("data:", "#")) for link in page.links)
    assert "url(" not in page.text


@pytest.mark.slow
def test_each_chart_and_table_has_its_files(written, samba):
    charts = {path.name: path.read_bytes()[:5] for path in (written / "charts").iterdir()}
    starts = {"png": b"\x89PNG\r", "svg": b"<?xml"}
    assert charts == {
        f"{name}.{kind}": start for name in SAMBA_CHARTS for kind, start in starts.items()
    }
    assert {path.stem for path in (written / "tables").iterdir()} == {*TABLES, "rules"} - {
        "wild_melds"
    }
    numbers = "value", "low", "high", "count", "of"
    saved = pl.read_csv(written / "tables" / "bonuses.csv")
    assert saved[numbers].equals(table("bonuses", samba)[numbers])


def test_the_page_opens_with_findings_and_ends_with_their_source(written, samba):
    text = Page(written / "report.html").text
    turns = shown(table("closure", samba).filter(name="turns").row(0, named=True), digits=3)
    order = [
        f"{AWKWARD[0]} beats {AWKWARD[1]} by",
        f"A deal lasts {turns.value} turns ({turns.interval})",
        "not the game as such",
        "with a match as one observation",
        "jokers 9*",
        "The pile becomes the new stock unshuffled.",
        "simkit run samba --matches 60 --seed 3",
    ]
    places = [text.index(words) for words in order]
    assert places == sorted(places)


def test_names_stay_text(written, samba):
    assert "script" not in Page(written / "report.html").tags
    with (written / "tables" / "melds.csv").open(encoding="utf-8-sig") as file:
        assert {row["policy"] for row in csv.DictReader(file)} == {f"'{AWKWARD[0]}", AWKWARD[1]}
    labels = chart("opening_curve", samba).legends[0].get_texts()
    assert "_cost $\\frac{$" in labels[1].get_text()
    assert not labels[1].get_parse_math()


def test_a_spreadsheet_finds_no_formula_and_keeps_its_numbers():
    frame = pl.DataFrame({"@a": ["-2+3", " =A1", "Žarko", "a=b"], "b": [-1.5, 2, None, 0]})
    expected = "\ufeff'@a,b\n'-2+3,-1.5\n' =A1,2.0\nŽarko,\na=b,0.0\n"
    assert files.csv(frame).decode() == expected


def test_what_a_game_lacks_is_left_out(manzana, tmp_path, no_charts):
    text = Page(write_report(manzana, out=tmp_path)).text.partition("The options in force")[0]
    assert "Ends stalled" in text
    assert not re.search("samba|runs a|concealed|joins|new stock|match|by adding", text, re.I)
    with pytest.raises(simkit.InputError, match="nothing of that kind"):
        chart("run_spans", manzana)
    with pytest.raises(simkit.InputError, match="bonuses"):
        table("bonusses", manzana)


def test_classic_shows_what_is_new_in_it(tmp_path):
    run = simkit.run("classic", "greedy", players=2, deals=3000, seed=1, out=tmp_path)
    counts = dict(table("captures", run).filter(side="both")["name", "count"].rows())
    assert min(counts["by_wild"], counts["by_add"]) > 0
    assert counts["by_pair"] + counts["by_wild"] + counts["by_add"] == counts["captures"]
    concealed = table("bonuses", run).filter(side="both", name="concealed")["count"].item()
    assert concealed == run.deals.collect()["concealed"].sum()


@pytest.mark.slow
def test_one_deal_without_a_meld_gives_a_sound_report(tmp_path):
    hopeless = {"opening_points": [1000]}
    run = simkit.run("manzana", rules=hopeless, deals=1, seed=1, out=tmp_path)
    text = Page(write_report(run)).text
    assert "No canasta was made. The pile was never captured." in text
    assert "no interval" in text
    assert not re.search(r"\b(nan|inf|null)\b", text, re.I)


def test_runs_are_set_side_by_side(manzana, samba, tmp_path, no_charts):
    result = invoke("report", manzana.path, samba.path, "--out", tmp_path)
    assert result.exit_code == 0, result.output
    closure = pl.read_csv(tmp_path / "tables" / "closure.csv").filter(name="turns")
    assert closure["run", "of"].rows() == [(r.path.name, r.deal_count) for r in (manzana, samba)]
    assert f"for {manzana.path.name} and" in Page(tmp_path / "report.html").text


def test_tallies_alone_give_the_same_report(manzana, tmp_path, monkeypatch, no_charts):
    small_shards(monkeypatch, 700)
    out = tmp_path / manzana.path.name
    simkit.run("manzana", deals=2000, seed=3, out=out, summary_only=True)
    one, other = (
        {path.name: path.read_bytes() for path in write_report(run).parent.rglob("*.*")}
        for run in (manzana.path, out)
    )
    other["report.html"] = other["report.html"].replace(b" <span>--summary-only</span>", b"")
    del one[".report-files.json"], other[".report-files.json"]  # it has the page's digest
    assert len(one) > 15
    assert one == other
    assert summary(out).equals(summary(manzana))


def test_a_partial_run_says_so(tmp_path, monkeypatch, no_charts):
    small_shards(monkeypatch, 100)
    with pytest.raises(KeyboardInterrupt):
        simkit.run("manzana", deals=5000, seed=3, out=tmp_path, progress=stop_after(300))
    result = invoke("report", tmp_path)
    words = f"partial: it holds {simkit.open_run(tmp_path).deal_count:,} of 5,000 deals"
    assert words in result.stderr
    assert words in Page(tmp_path / "report" / "report.html").text


def test_a_folder_that_cannot_be_used_gets_its_cause(tmp_path, no_charts):
    def refusal(*words):
        result = invoke("report", *words)
        assert (result.exit_code, result.stdout) == (2, "")
        return result.stderr

    assert "does not exist" in refusal(tmp_path / "lost")
    assert "not a run folder" in refusal(tmp_path)
    with pytest.raises(KeyboardInterrupt):
        simkit.run("manzana", deals=50, out=tmp_path / "empty", progress=stop_after(0))
    assert "no deals yet" in refusal(tmp_path / "empty")
    run = simkit.run("manzana", deals=50, seed=1, out=tmp_path / "run")
    assert "it is a file" in refusal(run.path, "--out", run.path / "manifest.json")
    shard = next((run.path / "melds").iterdir())
    shard.write_bytes(shard.read_bytes()[::-1])
    assert f"damaged: melds/{shard.name}" in refusal(run.path)


def assert_labels_fit(figure):
    figure.canvas.draw()
    hidden = {
        label
        for axes in figure.axes
        for axis in (axes.xaxis, axes.yaxis)
        for tick in axis.majorTicks
        if not axes.axison or tick not in axis._update_ticks()
        for label in (tick.label1, tick.label2)
    }
    texts = [
        t for t in figure.findobj(Text) if t.get_visible() and t.get_text() and t not in hidden
    ]
    boxes = [(text.get_window_extent().padded(-0.5), text.get_text()) for text in texts]
    for box, text in boxes:
        assert all(figure.bbox.contains(*corner) for corner in box.corners()), text
    for (one, first), (other, second) in combinations(boxes, 2):
        assert not one.overlaps(other), (first, second)


@pytest.mark.parametrize("count", [2, 12])
@pytest.mark.slow
def test_no_label_is_clipped_or_overlaps_another(count, tmp_path):
    rules = simkit.load_rules("samba")
    long = "club:discard=some/deep/folder/my_new_strategy.py,min_pile="
    first, *others = (named(rules, "club", f"{long}{number}") for number in range(count))
    cells = tuple(Cell(rules, (first, other), 1, legs=2, matches=True) for other in others)
    frames = Frames(Subjects([play_run(RunSpec("compare", cells, (8,) * len(cells)), tmp_path)]))
    for name in SAMBA_CHARTS:
        assert_labels_fit(headed(common_chart(name, frames), "")[0])


def test_the_chart_of_wild_melds_fits(tmp_path):
    run = simkit.run("bolivia", ["club", "greedy"], deals=200, seed=1, out=tmp_path)
    assert_labels_fit(chart("wild_melds", run))


def test_the_charts_of_a_single_policy_fit_too(manzana):
    for name in ("score_parts", "endings", "capture_sizes"):
        assert_labels_fit(chart(name, manzana))


@pytest.mark.slow
def test_the_summary_fits_a_screen_and_loads_no_heavy_library(manzana):
    script = (
        "import sys; from simkit_analysis import RunSummary;"
        "print(RunSummary(sys.argv[1]));"
        "assert not {'scipy', 'matplotlib', 'jinja2'} & set(sys.modules)"
    )
    command = [sys.executable, "-c", script, manzana.path]
    lines = subprocess.check_output(command, env=ENV, encoding="utf-8").splitlines()
    assert len(lines) < 24
    assert max(map(len, lines)) <= 80
    clean = shown(summary(manzana).filter(name="clean", side="both").row(0, named=True))
    assert f"Clean canastas a deal {clean.value} {clean.interval}" in [
        " ".join(line.split()) for line in lines
    ]


def test_the_summary_as_json_agrees_with_the_rows(tmp_path):
    result = invoke("run", "manzana", "--deals", 500, "--seed", 1, "--out", tmp_path, "--json")
    data, deals = json.loads(result.stdout), simkit.open_run(tmp_path).deals.collect()
    score = data["sides"][1]["score"]
    assert score["value"] == pytest.approx(deals["score_1"].mean())
    assert score["high"] - score["value"] == pytest.approx(
        1.965 * deals["score_1"].std() / 500**0.5, 1e-3
    )
    assert data["table"]["ended_out"]["count"] == (deals["end"] == "out").sum()


@pytest.mark.slow
def test_a_report_replaces_an_older_one_and_nothing_else(tmp_path):
    samba, manzana = (
        simkit.run(game, deals=60, seed=1, out=tmp_path / game) for game in ("samba", "manzana")
    )
    out, fresh = tmp_path / "out", tmp_path / "fresh"
    write_report(samba, out=out)
    (out / "charts/mine.png").write_text("mine")
    names = []
    for folder in (out, fresh):
        write_report(manzana, out=folder)
        names.append({path.relative_to(folder).as_posix() for path in folder.rglob("*")})
    assert names[0] - names[1] == {"charts/mine.png"}
    chart = (out / "charts/score_parts.svg").read_text(encoding="utf-8")
    assert "What a score is made of" in chart
    assert "60 deals of Canasta Manzana for 2, blitz on both sides" in chart
