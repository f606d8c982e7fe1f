"""One hull, whatever it came from, for every measure, drawing and writer."""

import numpy as np
import pytest
from pytest import approx

import shipgen_core as shipgen
from shipgen_core.errors import NeedsFit
from shipgen_core.forms.hulls import as_hull


@pytest.fixture(scope="module")
def forms(ship):
    mesh = shipgen.mesh(ship)
    return {
        "parameters": ship,
        "hull": as_hull(ship),
        "surface": shipgen.nurbs(ship),
        "faces": shipgen.shape_from(mesh.vertices, mesh.faces),
    }


@pytest.mark.parametrize("name", ["hull", "surface", "faces"])
def test_every_form_gives_the_same_figures_and_files(forms, name, tmp_path):
    wanted, found = shipgen.evaluate([forms["parameters"], forms[name]], draft=4, curves=True)
    assert (found.volume, found.wetted_area, found.km, found.depth) == approx(
        (wanted.volume, wanted.wetted_area, wanted.km, wanted.depth), rel=2e-3
    )
    assert found.resistance[4].total == approx(wanted.resistance[4].total, rel=0.02)
    assert found.stability.limiting_kg == approx(wanted.stability.limiting_kg, abs=0.02)

    x, z = np.meshgrid(np.linspace(-5, 90, 20), [-1, 1, 2.5, 7, 10])
    exact = shipgen.offsets(forms["parameters"], x, z)
    assert np.abs(shipgen.offsets(forms[name], x, z) - exact).mean() < 0.02

    for kind in ("stl", "obj", "csv"):
        shipgen.export(path := tmp_path / f"hull.{kind}", forms[name])
        (back,) = shipgen.evaluate(shipgen.read_shape(path), draft=4)
        assert back.volume == approx(wanted.volume, rel=5e-3)
    shipgen.export(tmp_path / "lines.svg", forms[name])
    assert "Body plan" in (tmp_path / "lines.svg").read_text(encoding="utf-8")


def test_a_hull_stands_for_its_parameters(forms, tmp_path):
    assert shipgen.check(forms["hull"])[0].fair
    shipgen.write_hulls(tmp_path / "hulls.csv", [forms["hull"]] * 2)
    assert (shipgen.read_hulls(tmp_path / "hulls.csv") == forms["parameters"]).all()
    with pytest.raises(shipgen.ShipGenError, match="no parameters"):
        shipgen.check(forms["faces"])


def test_faces_are_fitted_before_they_have_a_surface(forms):
    with pytest.raises(NeedsFit):
        shipgen.nurbs(forms["faces"])
    surface = shipgen.fit(forms["faces"], parameters=False).surface
    wanted, found = shipgen.evaluate([forms["faces"], surface], draft=4)
    assert found.volume == approx(wanted.volume, rel=5e-3)
