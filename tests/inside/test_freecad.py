"""Runs in FreeCAD's own Python, with the workbench in a clean profile's Mod folder."""

import importlib
import os
import shutil
from pathlib import Path

import FreeCAD
import numpy as np
import pytest
from pytest import approx

Part, shipgen, core = map(importlib.import_module, ("Part", "freecad.shipgen", "shipgen_core"))
BRIEF = {"length": 40, "beam": 8, "depth": 4.5, "draft": 2.5, "volume": 430}


def cubic_metres(quantity):
    return quantity.getValueAs("m^3").Value


@pytest.fixture(scope="module")
def fleet():
    return core.generate(2, seed=1, speed=12 * core.KNOT, bow_bulb=True, **BRIEF)


@pytest.fixture
def document():
    document = FreeCAD.newDocument()
    document.UndoMode = 1
    yield document
    for name in list(FreeCAD.listDocuments()):
        FreeCAD.closeDocument(name)


@pytest.fixture
def hull(document, fleet):
    return shipgen.make_hull(document, fleet.parameters[0])


def test_generate_matches_the_core_and_is_one_step(document, fleet):
    assert os.environ["FREECAD_USER_HOME"] in core.__file__
    hulls = shipgen.generate(document, count=2, speed=12, bow_bulb="yes", **BRIEF)
    for hull, wanted in zip(hulls, fleet.hulls, strict=True):
        e = wanted.evaluation
        found = [
            getattr(hull, n).getValueAs(u).Value
            for n, u in (("Displacement", "t"), ("Drag", "N"), ("Power", "W"), ("GM", "m"))
        ]
        assert found == approx(
            [e.displacement, e.resistance[0].total, e.resistance[0].power, e.gm], rel=1e-3
        )
    assert len(shipgen.more_like(hulls[0], 1)) == 1
    document.undo()
    document.undo()
    assert not document.Objects


def test_solids_survive_booleans_and_step(document, tmp_path):
    count = int(os.environ.get("SHIPGEN_SOLIDS", 3))
    for parameters in core.generate(count, seed=2, favour={}, length=60).parameters:
        hull, (e,) = shipgen.make_hull(document, parameters), core.evaluate(parameters)
        whole = core.evaluate(parameters, draft=e.depth)[0].volume
        assert hull.Shape.isValid() and hull.Shape.Volume / 1e9 == approx(whole, rel=0.002)
        water = Part.makeBox(2e5, 2e5, 1e4 + 1000 * e.draft, FreeCAD.Vector(-1e5, -1e5, -1e4))
        wet = hull.Shape.common(water)
        assert wet.isValid() and wet.Volume == approx(hull.DisplacedVolume.Value, rel=0.002)
        hull.Shape.exportStep(str(tmp_path / "a.step"))
        assert [solid.isValid() for solid in Part.read(str(tmp_path / "a.step")).Solids] == [True]
        document.removeObject(hull.Name)


def test_expressions_drive_it_and_read_it(document, hull):
    sheet = document.addObject("Spreadsheet::Sheet", "Sheet")
    sheet.set("A1", "=80 m")
    before = hull.DisplacedVolume.Value * (80_000 / hull.LOA.Value) ** 3
    hull.setExpression("LOA", "Sheet.A1")
    hull.Placement.Base = FreeCAD.Vector(0, 0, 9000)
    box = document.addObject("Part::Box", "Box")
    box.setExpression("Length", "Hull.GM")
    document.recompute()
    assert hull.DisplacedVolume.Value == approx(before) and box.Length == hull.GM
    assert hull.Shape.optimalBoundingBox().ZMin == approx(9000, abs=20)
    assert "ReadOnly" in hull.getTypeOfProperty("Drag")


def test_a_broken_rule_is_named_and_repaired(document, hull):
    hull.setExpression("Lb", "0.5")
    hull.Ls = 0.55
    document.recompute()
    assert not hull.isValid() and "onstraint 0" in hull.getStatusString() and hull.Drag.Value == 0
    shipgen.repair(hull)
    assert hull.isValid() and hull.Lb == 0.5 and hull.Drag.Value > 0
    with pytest.raises(core.ShipGenError, match="not sound"):
        shipgen.make_hull(document, [10] + [0] * 44)
    assert document.Objects == [hull]


def test_analysis_follows_its_source(document, hull):
    box = document.addObject("Part::Box", "Box")
    box.Length, box.Width, box.Height = 20_000, 5000, 3000
    box.Placement = FreeCAD.Placement(FreeCAD.Vector(1, 2, 3), FreeCAD.Rotation(25, 0, 0))
    document.recompute()
    with pytest.raises(core.ShipGenError, match="under water"):
        shipgen.make_analysis(box, draft=4)
    assert document.Objects == [hull, box]
    analysis = shipgen.make_analysis(box, draft=1)
    box.Width = 6000
    document.recompute()
    assert cubic_metres(analysis.DisplacedVolume) == approx(120, rel=1e-3)
    for source in (hull, shipgen.convert(hull, "mesh")):
        assert cubic_metres(shipgen.make_analysis(source, draft=2.5).DisplacedVolume) == approx(
            430, rel=0.003
        )


@pytest.mark.parametrize("form", ["solid", "faces", "hull"])
def test_points_become_surfaces(document, hull, form):
    hull.Placement = FreeCAD.Placement(FreeCAD.Vector(0, 9000, 0), FreeCAD.Rotation(40, 0, 0))
    made = shipgen.convert(shipgen.make_points(hull), form)
    made.Draft = 2500
    document.recompute()
    assert (
        made.Shape.isValid() and len(made.Shape.Solids) == (form != "faces") and "RMS" in made.Fit
    )
    assert (
        cubic_metres(made.DisplacedVolume) == approx(430, rel=0.01)
        and len(document.Deviation.Color) == 2500
    )
    assert (made.Shape.CenterOfGravity - hull.Shape.CenterOfGravity).Length < (
        900 if form == "faces" else 100
    )


def test_moving_poles_moves_the_figures(document, hull, tmp_path):
    core.export(tmp_path / "a.nurbs", hull.Proxy.parameters(hull))
    (surface,) = shipgen.load(document, tmp_path / "a.nurbs")
    surface.Poles, surface.Draft = (
        [FreeCAD.Vector(p.x, 1.1 * p.y, p.z) for p in surface.Poles],
        2500,
    )
    document.recompute()
    assert surface.Shape.isValid() and cubic_metres(surface.DisplacedVolume) == approx(
        473, rel=0.003
    )


def test_papers(document, hull, fleet, tmp_path):
    sheet = shipgen.hydrostatic_table(hull)
    assert ("draft m", approx(hull.Shape.Volume / 1e9, rel=0.002)) == (sheet.A1, sheet.B11)
    curves, page = shipgen.lines_plan(hull)
    assert len(curves.Shape.Wires) > 30 and "Body plan" in page.Views[0].Symbol
    assert all(svg.startswith("<svg") for svg in shipgen.plots(hull).values())
    shipgen.write(hull, "report", tmp_path / "a.html")
    shipgen.write(hull, "offsets", tmp_path / "a.csv")
    assert np.nanmax(np.genfromtxt(tmp_path / "a.csv", delimiter=",")[1:, 1:]) == approx(
        4, rel=0.002
    )
    with pytest.raises(core.ShipGenError, match="exists already"):
        shipgen.save([hull], tmp_path / "a.csv")
    shipgen.save([hull], tmp_path / "b.csv")
    (loaded,) = shipgen.load(document, tmp_path / "b.csv")
    assert loaded.Proxy.parameters(loaded) == approx(fleet.parameters[0], rel=1e-14)


def test_learned_shapes_are_sampled_morphed_and_made_solid(document):
    expected = core.sample_clouds(12, seed=3, length=50)
    meshes = shipgen.sample(document, shapes=12, shape_seed=3, shape_length=50)
    volumes = [each.surface.mesh().volume for each in expected]
    assert [obj.Mesh.Volume / 1e9 for obj in meshes] == approx(volumes, rel=1e-3)
    assert shipgen.morph(meshes[:2], 0).Mesh.Volume / 1e9 == approx(volumes[0], rel=0.02)
    twin = max(meshes, key=lambda obj: obj.Mesh.Area**1.5 / obj.Mesh.Volume)
    made = shipgen.convert(twin, "solid")
    assert made.Shape.isValid() and made.Shape.Volume == approx(twin.Mesh.Volume, rel=0.02)
    with pytest.raises(core.ShipGenError, match="select two"):
        shipgen.morph(meshes[:1])


def test_a_stored_document_of_format_1(tmp_path):
    stored = shutil.copy(Path(__file__).parents[1] / "stored/hull-1.FCStd", tmp_path)
    document = FreeCAD.openDocument(stored)
    document.Hull.LOA *= 2
    document.Surface.touch()
    document.recompute()
    volumes = [cubic_metres(obj.DisplacedVolume) for obj in (document.Hull, document.Surface)]
    assert all(obj.isValid() for obj in document.Objects) and len(document.Objects) == 3
    assert volumes == approx([8 * 430, 430], rel=2e-3)
