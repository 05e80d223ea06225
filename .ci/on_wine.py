"""Smoke-tests this checkout on Windows Python under Wine, against the Linux Python that runs this.

    python .ci/on_wine.py FOLDER

It needs wine, micromamba and ld. FOLDER keeps the Windows Python and its compiled code for the
next time. The commands are typed into cmd.exe.
"""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import polars as pl
from polars.testing import assert_frame_equal

ROOT, HOME = Path(__file__).resolve().parents[1], Path(sys.argv[1]).resolve()
PYTHON, WHEELS, WINDOWS, LINUX = (HOME / name for name in ("python", "wheels", "windows", "linux"))
WINE = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")} | {
    "WINEPREFIX": str(HOME / "prefix"),
    "WINEDEBUG": "-all",
    "WINEPATH": f"Z:{PYTHON};Z:{PYTHON}/Library/bin;Z:{PYTHON}/Scripts".replace("/", "\\"),
    # Wine's own C library lacks a function that NumPy calls.
    "WINEDLLOVERRIDES": "ucrtbase,vcruntime140,vcruntime140_1,msvcp140=n,b;winedbg.exe=d",
    "SIMKIT_CACHE": f"Z:{HOME}/cache",
    "LC_ALL": "C.UTF-8",
}
# Under Wine, output straight to a file fails.
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
LONG_RUN = "run manzana --policy master --deals 20k --seed 1 --threads 1 --out killed"


def call(*words, typed="", status=0, **options):
    done = subprocess.run(words, input=typed, **PIPES, **options)
    assert done.returncode == status, f"{words} ended with {done.returncode}:\n{done.stdout}"
    return done.stdout


def windows(line, **options):
    print(line, flush=True)
    # Wine would quote an argument anew, so one cmd.exe hands the bare line to another.
    return call(
        "wine", "cmd", "/c", "cmd /c %LINE%", env=WINE | {"LINE": line}, cwd=WINDOWS, **options
    )


def linux(line, **options):
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    return call("sh", "-c", line, env=os.environ | {"PATH": path}, cwd=LINUX, **options)


def both(line, **options):
    return windows(line, **options), linux(line, **options)


def same_rows(folder):
    for table in ("deals", "melds", "captures"):
        here, there = (pl.read_parquet(top / folder / table) for top in (LINUX, WINDOWS))
        assert here.height
        assert_frame_equal(here, there)


def install():
    for folder in (WINDOWS, LINUX):
        shutil.rmtree(folder, ignore_errors=True)
        shutil.copytree(ROOT / "examples", folder / "examples")
    if not PYTHON.exists():
        conda = ("--platform", "win-64", "-c", "conda-forge", "python=3.11", "pip")
        call("micromamba", "create", "-y", "-p", PYTHON, *conda)
    # Wine 8 lacks a library that Polars needs, whose one function is in another.
    shim = HOME / "shim.def"
    shim.write_text("LIBRARY bcryptprimitives\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n")
    call("ld", "-m", "i386pep", "--shared", "-e", "0", shim, "-o", PYTHON / "bcryptprimitives.dll")
    call("wine", "winecfg", "-v", "win10", env=WINE)

    pip = (sys.executable, "-m", "pip")
    call(*pip, "wheel", "--no-deps", "--wheel-dir", HOME, ROOT)
    wheel = max(HOME.glob("*.whl"), key=os.path.getmtime)
    platform = ("--platform", "win_amd64", "--python-version", "3.11", "--only-binary", ":all:")
    call(*pip, "download", "--dest", WHEELS, *platform, wheel, "colorama", "tzdata", "pip")
    windows("python -m ensurepip")
    for installed in PYTHON.glob("Lib/site-packages/*simkit*"):  # under Wine, pip leaves them
        shutil.rmtree(installed)
    windows(f"python -m pip install --no-index --no-compile -f ../wheels ../{wheel.name}")


def play_and_judge():
    printed, _ = both('simkit run samba --deals 2k --seed 1 --out "Č 1"')
    assert "Č 1" in printed
    same_rows("Č 1")
    assert "Deal " in windows('simkit replay "Č 1" --where "score_0 > 3000" --limit 1')
    windows("simkit report ?*1")
    assert (WINDOWS / "Č 1/report/report.html").stat().st_size

    both("simkit policies new risky.py")
    both("simkit compare manzana risky.py master --deals 500 --seed 1 --out duel")
    same_rows("duel")
    assert "risk*" in windows("simkit tune manzana club --only risk*", status=2)

    windows("simkit train manzana --deals 2k --seed 1 --out taught")
    windows(r"simkit run manzana --policy taught\trained.toml --deals 100")

    advice = both("simkit advise examples/position-manzana.toml --worlds 100 --seed 1 --json")
    # The two systems' mathematics may differ in an interval's last digit.
    rounded = json.JSONDecoder(parse_float=lambda number: round(float(number), 8))
    here, there = (rounded.decode(printed.splitlines()[-1]) for printed in advice)
    assert here == there, advice

    printed = windows("simkit play manzana --seed 1", typed="draw\nquit\n")
    assert "♠" in windows(
        printed[printed.rindex("simkit resume") :].splitlines()[0], typed="quit\n"
    )


def kill_and_resume():
    index = WINDOWS / "killed/shards.jsonl"
    words = ["wine", "python", "-m", "simkit_cli", *LONG_RUN.split()]
    with subprocess.Popen(words, stdin=subprocess.PIPE, env=WINE, cwd=WINDOWS, **PIPES) as run:
        while not (index.exists() and index.stat().st_size):
            assert run.poll() is None, run.stdout.read()
            time.sleep(0.05)
        run.kill()
    assert not json.loads((WINDOWS / "killed/manifest.json").read_bytes())["complete"]
    # cmd.exe holds the index open here, as an editor might.
    refusal = windows(r"simkit resume killed < killed\shards.jsonl", status=2)
    assert "shards.jsonl is read-only, or another program has it open" in refusal, refusal
    windows(refusal.rpartition("To finish: ")[2].strip())
    linux(f"simkit {LONG_RUN}")
    same_rows("killed")


def save_across_drives():
    save = "from simkit.policies import *; save_policy(load_policy('risky.py'), 'C:/saved.toml')"
    windows(f'python -c "{save}"')
    windows(r"simkit run manzana --policy C:\saved.toml --deals 100")


for step in (install, play_and_judge, kill_and_resume, save_across_drives):
    step()
print("All passed, and the rows are the same as on Linux.")
