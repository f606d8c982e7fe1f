from pathlib import Path

import numpy as np
import pytest
from hypothesis import settings

from shipgen_core.cli.main import main
from shipgen_core.hull.checks import passes
from shipgen_core.hull.parameters import NAMES
from shipgen_core.train.dataset import draw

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
