"""Rival runs, users' own files, closed pipes and folders that cannot be written to."""

import errno
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest

import shipgen_core as core
from shipgen_core.atomic import new_file
from shipgen_core.files import folders, results
from shipgen_core.locks import locked_file, locked_folder

GENERATE = "generate", "--steps", 8, "--seed", 1, "--count"
STORED = Path(__file__).parent / "stored"
WRITERS = {
    "generate": "generate --out OUT",
    "raw": "generate --raw --out OUT",
    "fit": "fit absent.ply --out OUT",
    "sample": "cloud sample --out OUT",
    "blend": "cloud blend --out OUT",
    "family": "cloud family --out OUT",
    "dataset": "dataset --out OUT",
    "improve": "improve --out OUT",
}
FILE_WRITERS = {
    "evaluate": "evaluate absent.stl --report OUT/a.html",
    "export": "export absent.stl OUT/a.obj",
    "train": "train DATA --out OUT/a.npz",
}


def contents(folder):
    return {file.name: file.read_bytes() for file in Path(folder).iterdir() if file.is_file()}


def command(*arguments):
    return [sys.executable, "-m", "shipgen_core", *map(str, arguments)]


def words(line, out):
    return [STORED / "dataset-1" if w == "DATA" else w.replace("OUT", out) for w in line.split()]


@pytest.fixture(params=["hard links", "none"])
def file_system(request, monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.EPERM, "Operation not permitted")

    if request.param == "none":
        monkeypatch.setattr(os, "link", refuse)


def test_two_runs_at_once_take_a_default_folder_each(tmp_path):
    runs = [subprocess.Popen(command(*GENERATE, count), cwd=tmp_path) for count in (1, 2)]
    assert [run.wait() for run in runs] == [0, 0]
    meshes = [len(list(tmp_path.glob(f"{name}/*.stl"))) for name in ("hulls", "hulls-2")]
    assert sorted(meshes) == [1, 2]


@pytest.mark.parametrize("writer", WRITERS)
def test_a_second_run_to_a_folder_is_refused_before_its_work(shipgen, writer):
    with locked_folder(Path("taken")):
        status, _, error = shipgen(*words(WRITERS[writer], "taken"))
    assert status == 1 and "another run is writing to taken" in error
    assert not list(Path().iterdir())


def test_a_second_training_of_one_model_is_refused(shipgen):
    with locked_file(Path("a.checkpoint.npz")):
        assert "another run" in shipgen("train", STORED / "dataset-1", "--out", "a.npz")[2]


def test_a_killed_run_leaves_no_lock_that_blocks(shipgen):
    script = "import os, pathlib, shipgen_core.locks as locks\n"
    script += "with locks.locked_folder(pathlib.Path('hulls')): os._exit(9)"
    assert subprocess.call([sys.executable, "-c", script]) == 9 and contents("hulls")
    assert shipgen(*GENERATE, 1, "--raw")[0] == 0
    assert set(contents("hulls")) == {"hulls.csv", folders.MANIFEST}


def test_writers_that_race_for_a_file_all_keep_their_work(tmp_path, file_system):
    path = tmp_path / "a.csv"
    writers = [new_file(path) for _ in range(8)]
    for number, writer in enumerate(writers):
        writer.__enter__().write(b"%d" % number)

    def close(writer):
        with suppress(core.ShipGenError):
            writer.__exit__(None, None, None)
            return "won"

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(close, writers)).count("won") == 1
    assert sorted(contents(tmp_path).values()) == [b"%d" % number for number in range(8)]


def test_a_file_that_appears_during_the_work_stays(shipgen, monkeypatch, file_system):
    def report(*_):
        Path("hulls/hulls.csv").write_text("mine")
        yield from ()
        return "page"

    monkeypatch.setattr(results, "report", report)
    status, _, error = shipgen(*GENERATE, 1)
    assert status == 1 and "unsaved" in error and contents("hulls") == {"hulls.csv": b"mine"}
    assert set(contents("hulls/unsaved")) == {"hulls.csv", "hull-000.stl", "report.html"}


@pytest.mark.parametrize("manifest", [True, False], ids=["today's", "version 0.2.0's"])
@pytest.mark.parametrize("writer", [GENERATE, ("cloud", "sample", "--count")], ids=lambda w: w[0])
def test_overwriting_removes_only_what_shipgen_wrote(shipgen, ship, writer, manifest):
    shipgen(*writer, 4, "--out", "out")
    if not manifest:
        Path("out", folders.MANIFEST).unlink()
    for name in ("hull-7.stl", "hull-020.obj", "hull-001.stl", "hull-002.stl"):
        Path("out", name).write_text(f"my {name}")
    core.export("out/hull-007.stl", ship)
    for name in ("hull-7.stl", "hull-020.obj", "hull-002.stl", "hull-007.stl"):
        os.utime(Path("out", name), (0, 0))  # as if moved here from elsewhere
    before = contents("out")
    status, _, error = shipgen(*writer, 2, "--out", "out", "--overwrite")
    after = contents("out")
    for name in ("hull-7.stl", "hull-020.obj", "hull-002.stl", "hull-007.stl"):
        assert after[name] == before[name]
    assert after["hull-001-2.stl"] == b"my hull-001.stl" and "hull-001-2.stl" in error
    assert status == 0 and len(error.splitlines()) == 1 and "hull-003.stl" not in after


def test_overwriting_a_fit_leaves_one_fit(shipgen):
    fit = core.fit(STORED / "points.xyz", False, "wrap")
    core.save_fit(fit, "fit")
    names = set(contents("fit"))
    Path("fit", folders.MANIFEST).unlink()  # as version 0.2.0 left it
    for _ in range(2):
        core.save_fit(fit, "fit", overwrite=True)
        assert set(contents("fit")) == names


@pytest.mark.parametrize("name", ["hull-001.stl", "hulls.csv"])
def test_a_failure_half_way_leaves_the_old_run_and_the_new(shipgen, monkeypatch, name):
    def move_new(file, path, move=folders.move_new):
        if path.name == name:
            raise PermissionError(errno.EACCES, "It is open in another program")
        move(file, path)

    shipgen(*GENERATE, 2, "--format", "obj")
    before = contents("hulls")
    monkeypatch.setattr(folders, "move_new", move_new)
    status, _, error = shipgen(*GENERATE, 3, "--overwrite")
    assert status == 1 and "another program" in error and contents("hulls") == before
    assert [path.name for path in Path("hulls").iterdir() if path.is_dir()] == ["unsaved"]
    assert len(contents("hulls/unsaved")) == 5


@pytest.mark.parametrize("writer", WRITERS | FILE_WRITERS)
def test_an_unwritable_folder_is_found_before_the_work(shipgen, monkeypatch, writer):
    def touch(*_, **__):
        raise OSError(errno.EROFS, "Read-only file system")

    line = (WRITERS | FILE_WRITERS)[writer]
    Path("notes").write_text("mine")
    assert "notes is a file, not a folder" in shipgen(*words(line, "notes/out"))[2]
    monkeypatch.setattr(Path, "touch", touch)
    assert "out cannot be written to: Read-only" in shipgen(*words(line, "out"))[2]
    assert list(Path().iterdir()) == [Path("notes")]


@pytest.mark.parametrize(
    ("line", "made"),
    [
        ("evaluate a.csv --quick --report a.html", "a.html"),
        ("cloud blend --seed 0 --at 0.5", "clouds/report.html"),
    ],
)
def test_a_closed_pipe_loses_no_file(ship, tmp_path, line, made):
    core.write_hulls(tmp_path / "a.csv", [ship] * 2)
    reader, writer = os.pipe()
    os.close(reader)
    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONUNBUFFERED": "1"}}
    done = subprocess.run(command(*line.split()), stdout=writer, stderr=subprocess.PIPE, **options)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")
    assert (tmp_path / made).read_bytes().count(b"data:image/png") == 1 + (made == "a.html")
