"""Damaged files, full disks, odd names and oversized input: a message, and nothing lost."""

import gzip
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import shipgen_core as core

STORED = Path(__file__).parent / "stored"
posix = pytest.mark.skipif(os.name == "nt", reason="it uses POSIX limits and signals")
READERS = {
    "hulls-2.csv": core.read_hulls,
    "brief-1.toml": lambda path: core.Request(**core.read_brief(path)),
    "offsets-1.csv": core.read_shape,
    "surface-1.nurbs": core.read_shape,
    "points.xyz": lambda path: core.fit(path, False, "wrap"),
    "model-1.npz": lambda path: core.sample(1, model=path, steps=4),
    "clouds-1.npz": lambda path: core.sample_clouds(1, model=path),
}
SCRAPS = [
    b"",
    b",",
    b";",
    b"\n",
    b'"',
    b"-",
    b".",
    b"e999",
    b"nan",
    b"\0",
    b"\xff",
    b"[",
    b"=",
    b"9" * 30,
]
edits = st.tuples(st.floats(0, 1), st.sampled_from([0, 1, 3, 40, 10**6]), st.sampled_from(SCRAPS))


@pytest.mark.parametrize("name", READERS)
@settings(
    max_examples=int(os.environ.get("SHIPGEN_FUZZ", 25)), suppress_health_check=list(HealthCheck)
)
@given(edits=st.lists(edits, min_size=1, max_size=3))
def test_a_damaged_file_is_read_or_refused(tmp_path, name, edits):
    data = (STORED / name).read_bytes()
    for place, cut, scrap in edits:
        start = int(place * len(data))
        data = data[:start] + scrap + data[start + cut :]
    (tmp_path / name).write_bytes(data)
    try:
        READERS[name](tmp_path / name)
    except core.ShipGenError as error:
        assert 10 < len(str(error)) < 1000


def test_a_bulb_with_a_flat_front_keeps_its_volume(ship):
    flat = ship.copy()
    flat[[core.COLUMN[name] for name in ("Lbb", "Bbb")]] = 0, 0.9
    (e,) = core.evaluate(flat, draft=flat[0] * flat[core.COLUMN["Dd"]])
    assert e.volume == pytest.approx(core.mesh(flat).volume, rel=0.002)


def start(*arguments, folder, **limits):
    def limit():
        import resource

        for name, value in limits.items():
            resource.setrlimit(getattr(resource, f"RLIMIT_{name}"), (value, value))

    command = [sys.executable, "-m", "shipgen_core", *map(str, arguments)]
    threads = {"OPENBLAS_NUM_THREADS": "1"}
    options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen(
        command, cwd=folder, preexec_fn=limit, env=os.environ | threads, **options
    )


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.glob("[!.]*")}


@posix
@pytest.mark.parametrize("command", ["generate --steps 8", "cloud sample"])
def test_a_full_disk_or_a_kill_loses_nothing(shipgen, tmp_path, command):
    command = *command.split(), "--out", "mes coques é", "--overwrite", "--count"
    assert shipgen(*command, 1)[0] == 0
    before = contents(out := tmp_path / "mes coques é")
    with start(*command, 2, folder=tmp_path, FSIZE=100_000) as run:
        assert len(run.communicate()[1].splitlines()) == 1 and run.returncode == 1
    assert {*before, ".shipgen.json"} == {file.name for file in out.iterdir()}
    with start(*command, 60, folder=tmp_path) as run:
        while run.poll() is None and not list(out.glob(".*/*.stl")):
            time.sleep(0.005)
        run.kill()
    assert run.returncode == -signal.SIGKILL and contents(out) == before


@posix
@pytest.mark.parametrize("name", ["a.csv", "a.stl", "a.xyz", "a.npy", "a.toml", "a.obj.gz"])
def test_a_file_past_the_limit_is_refused_within_caps(tmp_path, name):
    with (tmp_path / name).open("wb") as stream:
        if name.endswith("gz"):
            stream.write(gzip.compress(b"v 0 0 0\n" * 1_250_000, 1) * 110)
        else:
            if name == "a.npy":
                header = {"descr": "<f8", "fortran_order": False, "shape": (10**8, 3)}
                np.lib.format.write_array_header_1_0(stream, header)
            stream.truncate(2_500_000_000)
    command = {"csv": "check", "xyz": "fit", "npy": "fit", "oml": "generate --brief"}
    words = command.get(name[-3:], "evaluate --draft 1").split()
    with start(*words, name, folder=tmp_path, AS=2 * 10**9, CPU=20) as run:
        assert "limit" in run.communicate()[1] and run.returncode == 1


@pytest.mark.parametrize("name", ["=1+1 <b>&'x'", "船体 مركب"])
def test_a_files_name_stays_text_in_its_report(shipgen, ship, tmp_path, name):
    if os.name == "nt" and "<" in name:
        pytest.skip("Windows has no such names")
    core.export(tmp_path / f"{name}.stl", ship)
    assert shipgen("evaluate", f"{name}.stl", "--draft", 4, "--report", "r é.html")[0] == 0
    page = (tmp_path / "r é.html").read_text(encoding="utf-8")
    assert "<b>" not in page and name[:4] in page
