"""Opening run folders: old ones, other people's, and things that are none."""

import json
import re
import shutil
from pathlib import Path

import pytest

import simkit
from run_tools import ROOT, contents, edited_manifest, rows
from simkit import InputError
from simkit.store.columns import TABLES

KEPT = Path(__file__).parents[1] / "format-1"


@pytest.fixture
def folder(tmp_path):
    return Path(shutil.copytree(KEPT / "rows", tmp_path / "run [1]"))


def test_options_and_keys_from_other_releases_do_no_harm(folder):
    with edited_manifest(folder) as manifest:
        del manifest["cells"][0]["rules"]["stall_turns"]
        manifest["new"] = manifest["cells"][0]["new"] = True
    run = simkit.open_run(folder)
    assert run.cells[0].rules == simkit.open_run(KEPT / "rows").cells[0].rules
    stored = rows(KEPT / "rows")["deals"]
    assert run.deals.select(stored.columns).collect().equals(stored)


def test_what_is_no_run_folder_is_named(tmp_path):
    (tmp_path / "file").touch()
    causes = {"nowhere": "does not exist", "file": "is a file", ".": "has no manifest.json"}
    for name, cause in causes.items():
        for opener in (simkit.open_run, simkit.resume):
            with pytest.raises(InputError, match=cause):
                opener(tmp_path / name)
    assert [path.name for path in tmp_path.iterdir()] == ["file"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (b'{"name": "an app", "format": 1}', "is not canasta-simkit's"),
        (b"[1, 2]", "is not canasta-simkit's"),
        (b'{"format": 1, "product": "canasta-simkit"}', "damaged.*kind"),
        (b'{"format": 2, "product": "canasta-simkit"}', "format 2, which is newer"),
        (b'{"format": 1, "prod', "damaged"),
        (b'"\xff"', "damaged"),
        (b"", "damaged"),
        pytest.param(b"[" * 100_000, "damaged", id="deep"),
    ],
)
def test_a_foreign_or_damaged_manifest_is_named(folder, text, cause):
    (folder / "manifest.json").write_bytes(text)
    with pytest.raises(InputError, match=cause):
        simkit.open_run(folder)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"game": "rules.toml"}, "unknown game"),
        ({"rules": {"decks": 40}}, "decks"),
        ({"rules": {"wild_canastas": True}}, "unknown option"),
        ({"units": -1}, "number of"),
    ],
)
def test_an_impossible_cell_is_named(folder, change, cause):
    with edited_manifest(folder) as manifest:
        manifest["cells"][0] |= change
    with pytest.raises(InputError, match=cause):
        simkit.open_run(folder)


@pytest.mark.parametrize(
    "way", ["folder", "absolute", "name", pytest.param("link", marks=pytest.mark.posix)]
)
def test_no_policy_file_is_read_from_outside(folder, way):
    outside = folder.parent / "private.py"
    outside.write_text("private")
    if way == "link":
        (folder / "link").symlink_to(folder.parent)
    place, name = {
        "folder": ("..", outside.name),
        "absolute": (str(outside.parent), outside.name),
        "name": ("policies", "../../private.py"),
        "link": ("link", outside.name),
    }[way]
    with edited_manifest(folder) as manifest:
        part = {"name": name, "folder": place, "files": {name: "0"}}
        manifest["cells"][0]["policies"][0]["discard"] = part
    with pytest.raises(InputError, match="leads out"):
        simkit.open_run(folder)


@pytest.mark.posix
def test_resume_writes_nothing_through_a_link(tmp_path):
    run = simkit.run("manzana", deals=5, out=tmp_path / "run")
    elsewhere = (run.path / "melds").rename(tmp_path / "elsewhere")
    (run.path / "melds").symlink_to(elsewhere)
    before = contents(elsewhere)
    with pytest.raises(InputError, match="leads out"):
        simkit.resume(run.path, deals=10)
    assert contents(elsewhere) == before


def test_the_manual_lists_every_column_and_key():
    page = (ROOT / "docs" / "data.md").read_text(encoding="utf-8")
    named = set(re.findall(r"`(\w+)`", page))
    columns = {re.sub("_[01]$", "_0", column) for table in TABLES.values() for column in table}
    assert columns <= named
    assert set(json.loads((KEPT / "rows" / "manifest.json").read_text())) <= named
