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
Vector, Placement, Rotation = FreeCAD.Vector, FreeCAD.Placement, FreeCAD.Rotation
STORED = Path(__file__).parents[1] / "stored"
BRIEF = {"length": 40, "beam": 8, "depth": 4.5, "draft": 2.5, "volume": 430}


def cubic_metres(quantity):
    return quantity.getValueAs("m^3").Value


def figures(obj):
    assert obj.isValid(), obj.getStatusString()
    names = "DisplacedVolume", "Drag", "GM", "Trim", "Heel", "Speed"
    return [getattr(obj, name).Value for name in names]


def add_box(document, sizes, corner=(0, 0, 0)):
    box = document.addObject("Part::Box", "Box")
    box.Length, box.Width, box.Height = (1000 * size for size in sizes)
    box.Placement.Base = Vector(*corner) * 1000
    document.recompute()
    return box


def reopened(document, path):
    document.saveAs(str(path))
    FreeCAD.closeDocument(document.Name)
    return FreeCAD.openDocument(str(path))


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
    assert not hull.isValid() and "Entrance" in hull.getStatusString() and hull.Drag.Value == 0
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
    stored = shutil.copy(STORED / "hull-1.FCStd", tmp_path)
    document = FreeCAD.openDocument(stored)
    document.Hull.LOA *= 2
    document.Surface.touch()
    document.recompute()
    volumes = [cubic_metres(obj.DisplacedVolume) for obj in (document.Hull, document.Surface)]
    assert all(obj.isValid() for obj in document.Objects) and len(document.Objects) == 3
    assert volumes == approx([8 * 430, 430], rel=2e-3)
    assert (document.Hull.Given, document.Hull.Beam.Value) == ([], approx(16_000))
    assert document.Hull.Draft.Value == approx(5000) and "Draft" in document.Surface.Given


def test_a_stored_document_of_format_2(tmp_path):
    document = FreeCAD.openDocument(shutil.copy(STORED / "hull-2.FCStd", tmp_path))
    stored = [figures(obj) for obj in document.Objects]
    for obj in document.Objects:
        obj.touch()
    document.recompute()
    for obj, before in zip(document.Objects, stored, strict=True):
        assert figures(obj) == approx(before, rel=0.01, abs=0.01)
        assert (obj.Mass.Value, obj.Knots, obj.Water) == (110, 4, "fresh") and obj.Trim < -0.1
    new = shipgen.make_hull(document, document.Hull.Proxy.parameters(document.Hull))
    assert set(new.PropertiesList) <= {*document.Hull.PropertiesList, "ShapeMaterial"}


def test_the_condition_shows_the_values_in_use(document, hull):
    assert (hull.Draft.Value, hull.KG.Value, hull.Given) == (approx(2500), approx(2475), [])
    hull.Mass, hull.Knots = "300 t", 9
    document.recompute()
    assert hull.Displacement.Value == approx(3e5, rel=1e-4) and hull.Draft.Value < 2200
    assert hull.Speed.Value == approx(9000 * core.KNOT) and hull.Resistance.endswith(" kN")
    document.openTransaction("Draft")
    hull.Draft = 2000
    document.recompute()
    document.commitTransaction()
    assert hull.Given == ["Draft", "Speed"] and hull.Mass.Value == approx(hull.Displacement.Value)
    document.undo()
    assert hull.Given == ["Mass", "Speed"] and hull.Mass.Value == 3e5
    hull.Mass = 0
    hull.LCG, hull.TCG = hull.LCG.Value + 500, -50
    document.recompute()
    assert hull.Draft.Value == approx(2500) and hull.Trim > 0.2 and hull.Heel > 0.2
    schema = FreeCAD.Units.getSchema()
    FreeCAD.Units.setSchema(7)  # feet
    document.recompute()
    FreeCAD.Units.setSchema(schema)
    assert hull.Resistance.endswith(" lbf") and hull.EffectivePower.endswith(" hp")


def test_sliders_keep_the_hull_valid_and_can_hold_its_displacement(document, hull):
    for name, factor in (("Beam", 1.01), ("Beam", 1.3), ("Length", 0.8), ("Depth", 1.2)):
        wanted = factor * getattr(hull, name).Value
        setattr(hull, name, 1)  # as while it is being typed
        setattr(hull, name, wanted)
        document.recompute()
        assert hull.isValid() and getattr(hull, name).Value == approx(wanted)
    assert hull.Shape.optimalBoundingBox().YLength == approx(8000 * 1.01 * 1.3, rel=0.005)
    hull.Entrance = "90 m"
    document.recompute()
    assert hull.isValid() and hull.Entrance < hull.Length and "Entrance" in hull.Warnings[0]
    hull.HoldDisplacement = True
    for draft in (0, 2000):
        hull.Draft = draft
        document.recompute()
        before = hull.Displacement.Value
        hull.Beam *= 0.95
        document.recompute()
        assert hull.Displacement.Value == approx(before, rel=1e-3)
    hull.setExpression("Beam", "Length / 4")
    hull.Length = "36 m"
    document.recompute()
    assert hull.Bd == approx(0.25)
    hull.setExpression("Entrance", "2 * Length")
    document.recompute()
    assert not hull.isValid() and "Entrance" in hull.getStatusString()


def test_a_slider_is_undone_even_if_it_was_recomputed_later(document, hull):
    before = figures(hull)
    document.openTransaction("Beam")
    hull.Beam = "9 m"
    document.commitTransaction()
    document.recompute()
    for step, beam in ((document.undo, 8000), (document.redo, 9000), (document.undo, 8000)):
        step()
        document.recompute()
        assert hull.Shape.optimalBoundingBox().YLength == approx(beam, rel=0.005)
        assert hull.Beam.Value == approx(beam)
    assert figures(hull) == approx(before)


def test_a_hull_set_upright_by_its_part(document, hull):
    hull.Placement.Rotation = Rotation(0, 0, 90)
    part = document.addObject("App::Part", "Part")
    part.addObject(hull)
    part.Placement = Placement(Vector(1, 2, 3000), Rotation(30, 0, -90))
    assert figures(shipgen.make_analysis(hull)) == approx(figures(hull), rel=0.01, abs=0.01)
    box = add_box(document, (20, 5, 3))
    analysis = shipgen.make_analysis(box, draft=1)
    part.addObject(box)
    document.recompute()
    assert cubic_metres(analysis.DisplacedVolume) == approx(60, rel=1e-3)
    part.Placement.Rotation = Rotation()
    document.recompute()
    assert cubic_metres(analysis.DisplacedVolume) == approx(100, rel=1e-3)
    assert analysis.Shape.BoundBox.ZMin == approx(4000)


def test_an_invalid_source_leaves_no_old_figures(document, hull):
    analysis = shipgen.make_analysis(hull)
    before, run = figures(analysis), hull.Ls
    for spoil, mend in (
        (lambda: setattr(hull, "Ls", 0.99), lambda: setattr(hull, "Ls", run)),
        (lambda: hull.setExpression("Ls", "1 m + 1 kg"), lambda: hull.setExpression("Ls", None)),
    ):
        spoil()
        document.recompute()
        assert not analysis.isValid() and "Hull, which is invalid" in analysis.Warnings[0]
        assert analysis.Drag.Value == hull.Drag.Value == 0 and not analysis.Resistance
        mend()
        document.recompute()
        assert figures(analysis) == approx(before)


def test_groups_and_links(document, hull):
    link = document.addObject("App::Link", "Link")
    link.LinkedObject = hull
    link.Placement = Placement(Vector(0, 12_000, 0), Rotation())
    group = document.addObject("App::DocumentObjectGroup", "Group")
    group.addObjects([hull, link, shipgen.make_analysis(link)])
    assert figures(document.Analysis) == approx(figures(hull), rel=0.01, abs=0.01)
    catamaran = shipgen.make_analysis(group)
    assert cubic_metres(catamaran.DisplacedVolume) == approx(860, rel=0.003)
    hull.Visibility = link.Visibility = False
    catamaran.touch()
    document.recompute()
    assert cubic_metres(catamaran.DisplacedVolume) == approx(860, rel=0.003)


def test_a_skeg_moves_neither_the_water_nor_the_weight(document, hull):
    analysis = shipgen.make_analysis(hull)
    fused = document.addObject("Part::MultiFuse", "Fused")
    fused.Shapes = [hull, add_box(document, (14, 0.06, 3), (10, -0.03, -1.5))]
    analysis.Source = fused
    document.recompute()
    assert analysis.Baseline.Value == approx(1500, abs=20)
    for measured in (analysis, shipgen.make_analysis(fused)):
        assert cubic_metres(measured.DisplacedVolume) == approx(431.3, rel=0.003)
        assert measured.GM.Value == approx(hull.GM.Value, abs=25)
    with pytest.raises(core.ShipGenError, match="another shape"):
        shipgen.convert(fused)


def test_hollow_hulls(document, hull):
    before = figures(hull)
    plating = core.evaluate(hull.Proxy.parameters(hull), draft=4.5)[0].wetted_area
    hull.Thickness = 60
    surface = shipgen.convert(hull)
    columns = len(surface.Poles) // (surface.Seams[-1] + 1)
    sheer = [pole + Vector(0, 0, (pole.x / 1000 - 15) ** 2) for pole in surface.Poles[-columns:]]
    surface.Poles = surface.Poles[:-columns] + sheer
    document.recompute()
    assert figures(hull) == before and surface.Shape.BoundBox.ZMax > 5000
    for shape in (hull.Shape, surface.Shape):
        assert shape.isValid() and len(shape.Solids) == len(shape.Shells) == 1
        assert shape.isInside(Vector(20_000, 0, 30), 0.1, False)
        assert not shape.isInside(Vector(20_000, 0, 4490), 0.1, False)
    assert hull.Shape.Volume / 1e9 == approx(0.06 * plating, rel=0.05)
    hull.Thickness = 3000
    document.recompute()
    assert not hull.isValid() and "no room" in hull.getStatusString()


def _anywhere(random):
    return Placement(Vector(*random.uniform(-9e4, 9e4, 3)), Rotation(random.uniform(0, 360), 0, 0))


def _move(obj, random, _):
    obj.Placement = _anywhere(random)
    return obj


def _parent(obj, random, _):
    part = obj.Document.addObject("App::Part", "Part")
    part.Placement = _anywhere(random)
    part.addObject(obj)
    return obj


def _duplicate(obj, *_):
    return obj.Document.copyObject(obj)


def _convert(obj, random, _):
    return shipgen.convert(obj, random.choice(["solid", "faces", "mesh"]))


def _through_a_file(obj, random, folder):
    if not hasattr(obj, "Thickness"):
        return obj
    shipgen.save([obj], folder / "a.nurbs", overwrite=True)
    return shipgen.load(obj.Document, folder / "a.nurbs")[0]


def _reopen(obj, random, folder):
    name = obj.Name
    return reopened(obj.Document, folder / "a.FCStd").getObject(name)


@pytest.mark.parametrize("seed", range(int(os.environ.get("SHIPGEN_RUNS", 2))))
def test_harmless_actions_change_no_figure(document, hull, tmp_path, seed):
    random = np.random.default_rng(seed)
    setattr(hull, *[("Draft", "2.1 m"), ("Mass", "350 t")][seed % 2])
    hull.Knots, hull.KG, hull.LCG, hull.TCG = 10, 2200, hull.LCG.Value + 300, 30
    hull.Water = "fresh"
    document.recompute()
    before, obj = figures(hull), hull
    actions = [_move, _parent, _duplicate, _convert, _convert, _through_a_file, _reopen]
    for action in random.permutation(actions):
        obj = action(obj, random, tmp_path)
        obj.touch()
        obj.Document.recompute()
        measured = obj if hasattr(obj, "Drag") else shipgen.make_analysis(obj)
        # Another form lies within a few mm of the hull, which the drag and GM feel most. Its
        # LCB may move by 0.05% of the length, which is 0.03° of trim.
        assert figures(measured) == approx(before, rel=0.015, abs=0.03), action.__name__
        assert measured.DisplacedVolume.Value == approx(before[0], rel=0.003)
