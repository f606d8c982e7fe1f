"""Runs the tests in `inside/` in real Blender and FreeCAD.

SHIPGEN_HOSTS names a folder of their environments, which `.ci/hosts` makes. Without it, these skip.
"""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from pytest import approx

ROOT = Path(__file__).resolve().parents[1]
INSIDE = ROOT / "tests" / "inside"
HOSTS = Path(os.environ.get("SHIPGEN_HOSTS", ""))
WINDOW = ["xvfb-run", "-a", "-s", "-screen 0 1500x1150x24"]
pytestmark = pytest.mark.skipif(
    "SHIPGEN_HOSTS" not in os.environ, reason="SHIPGEN_HOSTS is not set"
)


def run(*command, folder, quiet=True, **variables):
    environment = os.environ | {name: str(value) for name, value in variables.items()}
    done = subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, text=True, timeout=600
    )
    output = done.stdout + done.stderr
    # FreeCAD logs a traceback for any feature that is invalid, however clear its message.
    crashes = output.count("Traceback") - output.count("FreeCADError'>")
    assert done.returncode == 0 and not (quiet and crashes), output


def run_tests(host, file, folder, **variables):
    options = "-q", "-x", "--noconftest", "-p", "no:cacheprovider", "-c", os.devnull
    # As it shuts down, the bpy 4.2 module crashes if any class was ever registered, by anyone.
    abrupt = "-uc", "import os, pytest; os._exit(pytest.main())"
    start = abrupt if host == "blender-4.2" else ("-m", "pytest")
    run(
        HOSTS / host / "bin" / "python", *start, *options, INSIDE / file, folder=folder, **variables
    )


@pytest.fixture(scope="module")
def dist(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, ROOT / "tools" / "package.py", folder, folder=folder)
    return folder


@pytest.mark.parametrize("host", ["blender-4.2", "blender-4.5", "blender-5.0"])
def test_blender(host, dist, tmp_path):
    archive = dist / "shipgen-blender.zip"
    assert archive.stat().st_size < 15e6 and zipfile.is_zipfile(archive)
    assert "SPDX:GPL-3.0-or-later" in zipfile.Path(archive, "blender_manifest.toml").read_text()
    run(
        sys.executable,
        next((HOSTS / host).rglob("blender_ext.py")),
        "validate",
        archive,
        folder=tmp_path,
    )
    run_tests(
        host, "test_blender.py", tmp_path, SHIPGEN_ZIP=archive, BLENDER_USER_RESOURCES=tmp_path
    )


def test_blender_in_a_window(tmp_path):
    options = "--factory-startup --enable-event-simulate -p 0 0 1500 1150 --python"
    command = *WINDOW, "blender", *options.split(), INSIDE / "blender_window.py", "--", tmp_path
    run(*command, folder=tmp_path, PATH=os.defpath)  # or Blender would take our Python for its own
    record = json.loads((tmp_path / "record.json").read_text())
    assert record["cancelled"] and record["hulls"] == 4 and record["repaired"] > 0
    assert record["heel"] < -1 and record["level"] == 0
    assert record["sliced"] and (tmp_path / "hull.nurbs").exists()
    assert (record["volume"], record["widened"]) == approx((8800, 1.1 * 8800), rel=0.003)


@pytest.fixture
def freecad_home(dist, tmp_path):
    with zipfile.ZipFile(dist / "shipgen-freecad.zip") as archive:
        archive.extractall(tmp_path / "Mod")
    return tmp_path


@pytest.mark.parametrize("host", ["freecad-1.0", "freecad-1.1"])
def test_freecad(host, freecad_home):
    variables = {"FREECAD_USER_HOME": freecad_home, "PYTHONPATH": HOSTS / host / "lib"}
    run_tests(host, "test_freecad.py", freecad_home, **variables)


@pytest.mark.parametrize(
    ("host", "other"), [("freecad-1.0", "freecad-1.1"), ("freecad-1.1", "freecad-1.0")]
)
def test_freecad_in_a_window_from_a_clone(host, other, tmp_path):
    (tmp_path / "Mod").mkdir()
    (tmp_path / "Mod" / "ShipGen").symlink_to(ROOT)
    run(
        *WINDOW,
        HOSTS / host / "bin" / "freecad",
        INSIDE / "freecad_window.py",
        folder=tmp_path,
        FREECAD_USER_HOME=tmp_path,
    )
    # The other version opens what it saved with live features, and with their shapes without us.
    script = """import FreeCAD, sys
hull = FreeCAD.openDocument("ship.FCStd").Hull
before = hull.Shape.Volume
hull.LOA *= 2
hull.Document.recompute()
sys.exit(before < 1e9 or abs(hull.Shape.Volume / before - float(sys.argv[1])) > 0.01)"""
    (tmp_path / "bare").mkdir()
    for home, growth in ((tmp_path, "8"), (tmp_path / "bare", "1")):
        variables = {"FREECAD_USER_HOME": home, "PYTHONPATH": HOSTS / other / "lib"}
        run(
            HOSTS / other / "bin" / "python",
            "-c",
            script,
            growth,
            folder=tmp_path,
            quiet=growth == "8",
            **variables,
        )
