"""Real OpenFOAM, on small cases."""

import json
from contextlib import closing
from pathlib import Path

import psutil
import pytest
from pytest import approx

import shipgen_core as core
from shipgen_core.analysis.cfd.bodies import body_of
from shipgen_core.analysis.cfd.case import Flow
from shipgen_core.analysis.cfd.simulate import simulate
from shipgen_core.analysis.condition import Condition
from shipgen_core.forms.hulls import as_hull

QUICK = "--preset", "quick"


def test_without_openfoam_it_says_how_to_install_it(shipgen, ship, tmp_path, monkeypatch):
    monkeypatch.setenv("SHIPGEN_OPENFOAM", str(tmp_path))
    core.write_hulls(tmp_path / "a.csv", ship)
    status, _, error = shipgen("cfd", "a.csv")
    assert status == 1 and "conda-forge" in error


def test_a_measured_form_factor_replaces_the_estimate(ship):
    (r,) = core.evaluate(ship, speeds=[5], form_factor=1.2)[0].resistance
    assert r.total == approx(1.2 * r.friction + r.wave + r.roughness)


def test_a_batch_goes_on_past_a_failure_and_is_cached(foam, shipgen, hull, tmp_path):
    name = '=é "#codeStream" $x {.csv'
    core.write_hulls(tmp_path / name, [hull(Ls=0.9), hull(Bd=0.1, Bc=0.1, Lb=0.45, Ls=0.45)])
    command = "cfd", name, "absent.stl", "--out", "my cases é", "--json", "--workers", 1, *QUICK
    status, out, error = shipgen(*command)
    unsound, solved, absent = json.loads(out)
    assert status == 1 and not unsound["valid"] and not absent["valid"] and "row 0" in error
    assert solved["friction_coefficient"] == approx(0.003, rel=0.15)
    assert 1 < solved["form_factor"] < 1.5  # its square bilges shed vortices
    files = {f: f.stat().st_mtime_ns for f in Path(solved["case"]).rglob("*") if f.is_file()}
    assert {"case.foam", "U", "points"} <= {file.name for file in files}
    assert not any(b"codeStream" in file.read_bytes() for file in files)
    assert shipgen(*command)[1] == out and all(f.stat().st_mtime_ns == t for f, t in files.items())


def test_a_slender_hull_does_not_slip_between_the_coarsest_cells(foam, hull, tmp_path):
    body = body_of(as_hull(hull(Bd=0.05, Bc=0.05, Dd=0.05)), "hull", Condition(), 0)
    with closing(simulate(body, Flow("quick"), tmp_path)) as job:
        assert any(progress.stage == "Solving" for progress in job)


def test_a_body_at_an_angle_lifts(foam, gliders, shipgen):
    status, out, _ = shipgen(
        "cfd", min(gliders[0].iterdir()), "--kind", "body", "--angle", 8, "--json", *QUICK
    )
    (result,) = json.loads(out)
    assert status == 0 and result["lift_coefficient"] > result["drag_coefficient"] > 0.003


def test_a_time_limit_and_cancelling_leave_nothing_running(foam, ship, tmp_path):
    body = body_of(as_hull(ship), "hull", Condition(), 0)
    before = psutil.Process().children()
    with pytest.raises(core.ShipGenError, match="time limit"):
        list(simulate(body, Flow("quick", time_limit=0.3), tmp_path))
    job = simulate(body, Flow("quick"), tmp_path)
    next(progress for progress in job if progress.done)
    assert psutil.Process().children() != before
    job.close()
    assert psutil.Process().children() == before and not list(tmp_path.rglob("result.json"))
