"""A real Dask scheduler and real workers, on the loopback interface only."""

import json
import shutil
import socket
import subprocess
import sys

import pytest
from polars.testing import assert_frame_equal

import simkit
from run_tools import DISCARD, ENV, ROOT, assert_same_rows, process, small_shards, wait_until
from simkit import SimkitError
from simkit.policies import load_policy
from simkit.runs.rows.tallies import FULL
from simkit.runs.workers import chunk, cluster

distributed = pytest.importorskip("distributed")

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


def dask_process(home, *arguments):
    env = ENV | {"DASK_TEMPORARY_DIRECTORY": str(home)}
    return process("-m", "dask", *arguments, *LOOPBACK, **QUIET, cwd=home, env=env)


def worker(home, address):
    return dask_process(home, "worker", address, "--nthreads", 1, "--no-nanny")


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    """A client of a scheduler with one worker. Tests add a second."""
    home = tmp_path_factory.mktemp("cluster")
    card = home / "scheduler.json"
    with dask_process(home, "scheduler", "--port", 0, "--scheduler-file", card) as scheduler:
        wait_until(lambda: card.exists() and card.read_text().endswith("}"), scheduler)
        address = json.loads(card.read_text())["address"]
        with worker(home, address), distributed.Client(address, set_as_default=False) as client:
            client.wait_for_workers(1, timeout=120)
            yield client


@pytest.mark.slow
def test_a_worker_killed_in_mid_run_changes_no_row(client, tmp_path, monkeypatch):
    run = {"game": "manzana", "deals": 6000, "seed": 4}
    local = simkit.run(**run, out=tmp_path / "local")
    small_shards(monkeypatch, 200)
    address = client.scheduler.address
    with worker(tmp_path, address) as doomed:
        client.wait_for_workers(2, timeout=120)

        def kill(done, wanted):
            if done >= 1000:
                doomed.kill()

        remote = simkit.run(**run, out=tmp_path / "remote", scheduler=address, progress=kill)
        assert doomed.poll() is not None
    assert_same_rows(remote.path, local.path)
    assert_frame_equal(remote.tallies(FULL)[0], local.tallies(FULL)[0])


@pytest.mark.slow
def test_a_policy_file_travels_with_its_jobs(client, tmp_path):
    file = tmp_path / "mine.py"
    file.write_text(DISCARD)
    policy = load_policy(f"club:discard={file}")
    run = {"game": "manzana", "policies": policy, "matches": 20, "seed": 4}
    local = simkit.run(**run, out=tmp_path / "local")
    file.unlink()
    remote = simkit.run(**run, out=tmp_path / "remote", scheduler=client.scheduler.address)
    assert_same_rows(remote.path, local.path)


@pytest.mark.slow
def test_a_worker_with_other_code_is_refused(client, tmp_path):
    # `python -m` looks in the working directory first, so this worker runs the edited copy.
    shutil.copytree(ROOT / "simkit", tmp_path / "simkit")
    with (tmp_path / "simkit" / "cards.py").open("a") as cards:
        cards.write("RANK_POINTS = (0, 40, *RANK_POINTS[2:])\n")
    address, known = client.scheduler.address, set(client.nthreads())
    with worker(tmp_path, address) as odd:
        wait_until(lambda: set(client.nthreads()) - known, odd)
        (name,) = set(client.nthreads()) - known
        with pytest.raises(SimkitError, match=f"worker {name} differs .*other code"):
            simkit.run("manzana", deals=10, scheduler=address, out=tmp_path / "run")
    assert not (tmp_path / "run").exists()


def test_a_worker_that_plays_otherwise_is_refused(client, tmp_path, monkeypatch):
    monkeypatch.setattr(chunk, "signature", lambda cell: "only here")
    with pytest.raises(SimkitError, match=r"differs .*other play"):
        simkit.run("manzana", deals=10, scheduler=client.scheduler.address, out=tmp_path)
    assert simkit.open_run(tmp_path).deal_count == 0


def test_a_missing_extra_is_named(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(SimkitError, match=r".\[dask\]"):
        simkit.run("manzana", scheduler="tcp://127.0.0.1:0", out=tmp_path)


def test_an_unreachable_scheduler_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(SimkitError, match=f"No Dask scheduler answers at {address}"):
            simkit.run("manzana", scheduler=address, out=tmp_path)
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("address", ["", "nonsense://", "127.0.0.1", "tcp://127.0.0.1:port"])
def test_what_is_no_address_is_named(tmp_path, address):
    with pytest.raises(SimkitError, match="no scheduler's address"):
        simkit.run("manzana", scheduler=address, out=tmp_path)


@pytest.mark.slow
def test_a_network_travels_with_its_jobs(client, tmp_path):
    other = shutil.copy(ROOT / "simkit/strategies/master/networks/classic-2.net", tmp_path)
    policy = load_policy(other, simkit.load_rules("manzana"))
    (tmp_path / "classic-2.net").unlink()
    run = {"game": "manzana", "policies": [policy, "master"], "deals": 500, "seed": 4}
    simkit.run(**run, out=tmp_path / "local")
    simkit.run(**run, out=tmp_path / "remote", scheduler=client.scheduler.address)
    assert_same_rows(tmp_path / "local", tmp_path / "remote")


ADAPTIVE = """
import sys
from distributed import LocalCluster
import simkit

if __name__ == "__main__":
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=0, threads_per_worker=1, **loopback) as cluster:
        cluster.adapt(minimum=0, maximum=2, interval="0.2s")

        def watch(done, wanted):
            if len(cluster.workers) == 2:
                print("grew")
                raise KeyboardInterrupt

        address, out = cluster.scheduler_address, sys.argv[1]
        simkit.run("samba", "expert", deals="2M", scheduler=address, out=out, progress=watch)
"""


@pytest.mark.slow
def test_an_adaptive_cluster_grows_from_nothing(tmp_path):
    (tmp_path / "adaptive.py").write_text(ADAPTIVE)
    with process(tmp_path / "adaptive.py", tmp_path / "run", cwd=tmp_path) as child:
        out, errors = child.communicate(timeout=300)
    assert out == "grew\n", errors[-2000:]


def test_workers_that_die_are_not_blamed_on_the_release(client):
    talking = cluster._Cluster(client, client.scheduler.address, FULL)._talking()
    with pytest.raises(SimkitError, match=r"workers died.*memory"), talking:
        raise distributed.KilledWorker("job", None, 3)
