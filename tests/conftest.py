import os
from pathlib import Path

import numpy as np
import pytest
from hypothesis import settings

from shipgen_core import ShipGenError
from shipgen_core.analysis.cfd import openfoam
from shipgen_core.cli.main import main
from shipgen_core.forms.shipd.checks import passes
from shipgen_core.forms.shipd.parameters import NAMES
from shipgen_core.forms.shipd.variables import RANGES, SWITCHES, VARIABLES, build
from shipgen_core.learn.train.dataset import draw

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")
SHARED = Path(__file__).resolve().parents[2] / "shared" / "data"


@pytest.fixture(scope="session")
def reference():
    """Loads a published reference table by name."""
    if not SHARED.is_dir():
        pytest.skip("the Ship-D reference tables are not beside this checkout")
    return lambda name, header=1: np.loadtxt(SHARED / f"{name}.csv", delimiter=",", skiprows=header)


@pytest.fixture(scope="session")
def benchmark_hull():
    """The path of a real hull's file, by name."""
    if not SHARED.is_dir():
        pytest.skip("the benchmark hulls are not beside this checkout")
    return lambda name: SHARED.parent / "hulls" / f"{name}.gz"


@pytest.fixture(scope="session")
def ship():
    """A fair hull, 100 m long, with a bow bulb and a transom."""
    usual = {name: 0.5 * sum(ends) for name, ends in RANGES.items()} | dict.fromkeys(SWITCHES, 0)
    usual |= {"length": 100, "beam": 16, "depth": 9, "draft": 5, "bit_BB": 1, "Beta": 3, "Rk": 0.9}
    usual |= {"chine": 0.95, "bilge": 0.5, "Bs": 0.8, "BK_z": 0.3, "Rc_trans": 0.3, "run": 0.7}
    return build(np.array([[usual[name] for name in VARIABLES]]), {})[0]


@pytest.fixture(scope="session")
def hull():
    """Makes a wall-sided, flat-bottomed, double-ended hull, with changes by parameter name.

    It is 10 x 2 x 1 m. Its tapers are 3 m long: a smooth-step cubic, and a parabola.
    """
    base = dict.fromkeys(NAMES, 0.0) | {"LOA": 10, "Lb": 0.3, "Ls": 0.3, "Bd": 0.2, "Dd": 0.1}
    base |= {"WL": 0.5, "Bc": 0.2, "Rk": 0.1, "SK_z": 0.999999, "Kappa_stern": 1}
    return lambda **changes: np.array([(base | changes)[name] for name in NAMES], dtype=float)


@pytest.fixture(scope="session")
def any_hull():
    """Makes a sound hull of either space from a seed."""

    def make(seed):
        hulls = draw(("fair", "shipd")[seed % 2], 4, np.random.default_rng(seed))[0]
        return hulls[passes(hulls, "sound")][0]

    return make


@pytest.fixture
def shipgen(capsys, tmp_path, monkeypatch):
    """Runs the command in a scratch folder, and returns its status, stdout and stderr."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run


@pytest.fixture(scope="session")
def gliders(tmp_path_factory):
    """A folder of ten bodies, and a tiny cloud model of them."""
    folder = tmp_path_factory.mktemp("gliders")
    meshes, model = str(folder / "meshes"), str(folder / "model.npz")
    assert not main(["cloud", "family", "--family", "gliders", "--count", "10", "--out", meshes])
    assert not main(
        ["cloud", "train", meshes, "--kind", "body", "--effort", "0.005", "--out", model]
    )
    return Path(meshes), Path(model)


@pytest.fixture
def foam(monkeypatch):
    """OpenFOAM. Under SHIPGEN_HOSTS, as in CI, it must be there."""
    if "SHIPGEN_HOSTS" in os.environ:
        monkeypatch.setenv("SHIPGEN_OPENFOAM", str(Path(os.environ["SHIPGEN_HOSTS"], "openfoam")))
    else:
        try:
            openfoam.find()
        except ShipGenError:
            pytest.skip("OpenFOAM is not installed")


def pytest_configure(config):
    config.addinivalue_line("markers", "hosts: needs Blender, FreeCAD or OpenFOAM")


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: item.path.name != "test_hosts.py")  # the longest start first
    for item in items:
        if {"reference", "benchmark_hull"} & set(item.fixturenames):
            item.add_marker("reference")
        if (
            item.path.name == "test_hosts.py"
            or "foam" in item.fixturenames
            or "cfd.md" in item.name
        ):
            item.add_marker("hosts")
