"""A broken cluster or a missing solver ends a run with one message, and is no design's result."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pytest
from threadpoolctl import threadpool_limits

import shipgen_core as core
from shipgen_core import cluster
from shipgen_core.batches import Workers, spread
from shipgen_core.errors import MachineFault
from shipgen_core.learn.train.dataset import Recipe, load_dataset, make_dataset

pytestmark = pytest.mark.skipif(os.name == "nt", reason="it uses signals and shell scripts")
IMPROVE = "improve", "--count", 4, "--rounds", 1, "--evaluator", "cfd"
JOURNAL = Path("improved/round-1/cfd.jsonl")


@pytest.fixture
def dask(tmp_path):
    """Starts a scheduler and a worker on loopback. `package` is the code of their ShipGen."""

    def start(package=None):
        environment = dict(os.environ)
        if package:
            (tmp_path / "theirs").mkdir()
            (tmp_path / "theirs/shipgen_core.py").write_text(package)
            environment["PYTHONPATH"] = str(tmp_path / "theirs")
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        address, processes = f"tcp://127.0.0.1:{port}", []
        for line in (f"scheduler --port {port}", f"worker {address} --no-nanny --nthreads 1"):
            line += " --host 127.0.0.1 --no-dashboard --dashboard-address 127.0.0.1:0"
            command = [sys.executable, "-m", "dask", *line.split()]
            process = subprocess.Popen(command, cwd=tmp_path, env=environment)
            processes.append(running.enter_context(process))
            running.callback(process.kill)
        with cluster.dask_cluster(address):  # waits for both
            return address, *processes

    with ExitStack() as running, pytest.MonkeyPatch.context() as patch:
        patch.setattr(cluster, "PATIENCE", 60)
        yield start


@pytest.mark.parametrize(
    ("package", "words"),
    [
        ("raise ModuleNotFoundError('No module named shipgen_core')", "No module named"),
        ("__version__ = '0.1.0'", "it has ShipGen 0.1.0"),
    ],
    ids=["none", "another version"],
)
def test_a_worker_without_this_shipgen_is_an_error(dask, shipgen, package, words):
    status, _, error = shipgen("dataset", "--out", "a", "--count", 9, "--cluster", dask(package)[0])
    assert status == 1 and words in error and len(error.splitlines()) == 1


@pytest.mark.parametrize(
    ("victim", "sent", "words"),
    [(0, "SIGKILL", "was lost"), (0, "SIGSTOP", "was lost"), (1, "SIGKILL", "all its workers")],
)
def test_a_lost_cluster_is_an_error_and_not_a_hang(dask, monkeypatch, victim, sent, words):
    address, *processes = dask()
    monkeypatch.setattr(cluster, "PATIENCE", 3)
    monkeypatch.setattr(cluster, "_RESTART", 1)
    with pytest.raises(MachineFault, match=words):
        for _ in spread(time.sleep, [0.05] * 400, Workers(cluster=address)):
            processes[victim].send_signal(getattr(signal, sent))


def fake_openfoam(folder, monkeypatch, script):
    """blockMesh succeeds, and the next program runs the script."""
    (folder / "bin").mkdir(exist_ok=True)
    for program, text in {"simpleFoam": "", "blockMesh": "", "snappyHexMesh": script}.items():
        (folder / "bin" / program).write_text(f"#!/bin/sh\n{text}\n")
        (folder / "bin" / program).chmod(0o755)
    monkeypatch.setenv("SHIPGEN_OPENFOAM", str(folder))


def recorded():
    return [json.loads(line)["error"] for line in JOURNAL.read_text().splitlines()]


@pytest.mark.parametrize("script", ["exit 127", "kill -9 $$"])
def test_a_broken_solver_is_no_designs_result(shipgen, tmp_path, monkeypatch, script):
    fake_openfoam(tmp_path, monkeypatch, script)
    status, _, error = shipgen(*IMPROVE, "--workers", 1)
    assert status == 1 and "could not run here" in error and not recorded()


def test_a_worker_without_openfoam_is_no_designs_result(dask, shipgen, tmp_path, monkeypatch):
    monkeypatch.setenv("SHIPGEN_OPENFOAM", str(tmp_path))
    status, _, error = shipgen(*IMPROVE, "--cluster", dask()[0])
    assert status == 1 and "OpenFOAM was not found" in error and not recorded()

    old = {"design": 0, "error": "OpenFOAM was not found. Install it"}  # as version 0.2.0 had it
    JOURNAL.write_text(json.dumps(old) + "\n")
    fake_openfoam(tmp_path, monkeypatch, "exit 1")
    for _ in range(2):
        shipgen(*IMPROVE, "--workers", 1)
        assert len(recorded()) == 1 + 4


def test_a_longer_time_limit_retries_what_timed_out(shipgen, tmp_path, monkeypatch):
    fake_openfoam(tmp_path, monkeypatch, "exec sleep 60")
    for limit, records in ((0.05, 4), (0.05, 4), (0.1, 8)):
        shipgen(*IMPROVE, "--workers", 1, "--time-limit", limit)
        assert sum("time limit" in error for error in recorded()) == records


def test_results_do_not_depend_on_the_number_of_threads(tmp_path):
    found = []
    for threads in (1, 2):
        with threadpool_limits(threads):
            list(make_dataset(folder := tmp_path / str(threads), Recipe(count=100)))
            fleet = core.generate(2, seed=0, length=120, beam=19, draft=5, speed=9)
        found.append((load_dataset(folder).labels, fleet.parameters))
    assert all(map(np.array_equal, *found))
