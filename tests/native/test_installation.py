"""The compiled-code cache, in copies of the package that are edited or can't be written to."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

import simkit
from simkit.native import cache

ROOT = Path(__file__).parents[2]
ASK = """
import logging
logging.basicConfig(level="INFO")
from simkit.engine.pack.rng import branch
print(branch(1, 2))
"""


@pytest.fixture
def install(tmp_path):
    folder = tmp_path / "site"
    for package in ("simkit", "cli/simkit_cli"):
        target = folder / Path(package).name
        shutil.copytree(ROOT / package, target, ignore=shutil.ignore_patterns("__pycache__"))
    return folder


def python(install, cache_folder, *arguments):
    env = os.environ | {"PYTHONPATH": str(install), "SIMKIT_CACHE": str(cache_folder)}
    command = [sys.executable, "-B", *arguments]
    return subprocess.run(command, env=env, cwd=install, capture_output=True, text=True, check=True)


@pytest.mark.slow
def test_an_edit_to_a_callee_in_another_file_is_never_served_stale(install, tmp_path):
    first, again = (python(install, tmp_path / "cache", "-c", ASK) for _ in range(2))
    assert "Compiling the engine" in first.stderr
    assert (again.stdout, again.stderr) == (first.stdout, "")

    for file in (tmp_path / "cache").rglob("*.nbc"):
        file.write_bytes(file.read_bytes()[:100])
    assert python(install, tmp_path / "cache", "-c", ASK).stdout == first.stdout

    callee = install / "simkit/native/bits.py"
    stamp = callee.stat()
    callee.write_text(callee.read_text().replace("builder.add(left", "builder.sub(left"))
    os.utime(callee, ns=(stamp.st_atime_ns, stamp.st_mtime_ns))
    assert python(install, tmp_path / "cache", "-c", ASK).stdout != first.stdout


EDITING = """
import pathlib, simkit
{before}
file = pathlib.Path("simkit/native/bits.py")
text = file.read_text()
file.write_text(text.replace("builder.add(left", "builder.sub(left"))
from simkit.engine.pack.rng import branch
print(branch(1, 2))
{after}
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("before", "after"),
    [("import simkit.engine.pack.rng", ""), ("", "file.write_text(text)")],
    ids=["old code under the new hash", "new code under the old hash"],
)
def test_an_edit_after_the_import_spoils_no_later_process(install, tmp_path, before, after):
    during = python(install, tmp_path / "cache", "-c", EDITING.format(before=before, after=after))
    assert python(install, tmp_path / "cache", "-c", ASK).stdout != during.stdout


def test_a_user_without_a_home_folder_has_no_cache(monkeypatch):
    def homeless(name):
        raise RuntimeError("could not determine the home directory")

    monkeypatch.delenv("SIMKIT_CACHE", raising=False)
    monkeypatch.setattr(cache.platformdirs, "user_cache_dir", homeless)
    assert cache._folder("of-nobody") is None


@pytest.mark.posix
@pytest.mark.slow
def test_a_read_only_install_runs_with_nowhere_to_cache(install, tmp_path):
    log = (ROOT / "tests/cases/legal.jsonl").read_text().splitlines()[0]
    (tmp_path / "deal.json").write_text(log)
    files = sorted(install.rglob("*"))
    for path in files:
        path.chmod(0o555)
    nowhere = tmp_path / "deal.json" / "cache"  # not even root can make a folder in a file
    done = python(install, nowhere, "-m", "simkit_cli", "score", "../deal.json", "--json")
    assert json.loads(done.stdout)["scores"] == json.loads(log)["scores"]
    assert sorted(install.rglob("*")) == files
    for path in files:
        path.chmod(0o755)


def test_only_old_cache_folders_beyond_the_newest_are_pruned(tmp_path):
    for age in range(cache.KEEP_FOLDERS + 3):
        (folder := tmp_path / f"compiled-{age}").mkdir()
        then = time.time() - (age * cache.KEEP_SECONDS if age > cache.KEEP_FOLDERS else age)
        os.utime(folder, (then, then))
    (tmp_path / "other").mkdir()
    cache._prune(tmp_path)
    kept = {f"compiled-{age}" for age in range(cache.KEEP_FOLDERS + 1)}
    assert {path.name for path in tmp_path.iterdir()} == kept | {"other"}


FAR_REACHING = """
import math
import numpy as np

def discard(view, card):
    names = {str(card): 1.0, "other": 2.0}
    square = np.eye(2) * (1 + card)
    return np.linalg.det(square @ square) % 7 + names[str(card)] + math.erf(card) + len({card, 3})
"""
PLAYING = """
import sys, simkit
run = simkit.run("manzana", "mine.py", deals=20, seed=1)
print(run.deals.collect()["score_0"].sum(), "numba.np.polynomial" in sys.modules)
"""


@pytest.mark.slow
def test_a_cached_policy_that_reaches_far_into_numba_plays_without_importing_all_of_it(tmp_path):
    (file := tmp_path / "mine.py").write_text(FAR_REACHING)
    here = simkit.run("manzana", str(file), deals=20, seed=1, out=tmp_path / "here")
    there = subprocess.check_output([sys.executable, "-c", PLAYING], cwd=tmp_path, text=True)
    assert there.split() == [str(here.deals.collect()["score_0"].sum()), "False"]
