"""What both panels do, without a host."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from manifold3d import Manifold
from pytest import approx
from scipy.spatial.transform import Rotation
from shipgen_addon import (
    anchors,
    documents,
    drawing,
    messages,
    results,
    settings,
    surfaces,
    textures,
)
from shipgen_addon.units import IMPERIAL, METRIC
from solids import arrays, box, pontoon

import shipgen_core as core
from shipgen_core.analysis.design_condition import DesignCondition
from shipgen_core.design.request import Request
from shipgen_core.errors import ShipGenError, UnsettledBow
from shipgen_core.files.nets import read_design
from shipgen_core.forms.hulls import as_hull
from shipgen_core.geometry.mesh import Mesh
from shipgen_core.jobs import finish
from shipgen_core.options import options_of

STORED = Path(__file__).parent / "stored"
BARGE = (0, 40), (-5, 5), (0, 4)


def faces(*solids):
    return results.faces_hull(*arrays(*solids), ours=True)


def rows(measured):
    return {row.label: row for row in measured.rows}


def with_skeg(mesh):
    both = mesh + Mesh(*arrays(box((15, 40), (-0.3, 0.3), (-2.5, 3))))
    return results.faces_hull(both.vertices, both.faces, ours=True)


def test_a_note_belongs_to_the_speed_shown(ship):
    def notes(froude):
        speed = froude * (9.81 * 100) ** 0.5 / core.KNOT
        return " ".join(rows(results.measure(as_hull(ship), {"speed": speed}))["Drag"].warnings)

    assert "Fn 0.5" not in notes(0.42) and "Savitsky" not in notes(0.42)
    assert "Above Fn 0.5" in notes(0.55)


def test_notes_stand_by_their_figures():
    found = rows(results.measure(faces(box(*BARGE)), {"draft": 2, "kg": 9}))
    assert "does not float upright" in found["GM"].warnings[0]
    assert found["Heel"].text == "It capsizes or floods" and not found["Volume"].warnings


def test_advice_is_in_a_panels_words():
    assert messages.sentence(UnsettledBow("no bow", "set --bow")) == "No bow; set Bow"
    assert messages.sentence(ShipGenError("it is odd", "check --up")) == "It is odd"
    assert messages.sentence("a file named --bow") == "A file named --bow"


def test_units():
    assert METRIC.text("force", 14812.75) == "14.8 kN"
    assert METRIC.text("mass", 0.125) == "125 kg"
    assert IMPERIAL.text("power", 745.7) == "1.00 hp"
    assert IMPERIAL.text("mass", 101.605) == "100 LT"
    found = rows(results.measure(faces(box(*BARGE)), {"draft": 3.048}).in_units(IMPERIAL))
    assert (found["Keel draft"].text, found["Waterline"].text) == ("10.0 ft", "131 × 32.8 ft")


def test_the_values_in_use_give_the_same_figures(ship):
    first = results.measure(as_hull(ship), {})
    assert (first.in_use.draft, first.in_use.kg) == approx((5, 0.55 * 9))
    again = results.measure(as_hull(ship), first.in_use)
    assert again.figures == approx(first.figures, rel=1e-4, abs=0.01)


def test_a_barge_floats_trims_and_heels_by_its_weight():
    load = DesignCondition(mass=800 * 0.9991, kg=2, lcg=20.5, tcg=-0.1, water="fresh")
    found = results.measure(faces(box(*BARGE)), load)
    gm, gml = 1 + 10**2 / 24 - 2, 1 + 40**2 / 24 - 2
    assert (found.in_use.draft, found.figures["gm"]) == approx((2, gm), rel=1e-4)
    angles = np.degrees(np.arctan([0.5 / gml, 0.1 / gm]))  # for small angles
    assert (found.figures["trim"], found.figures["heel"]) == approx(angles, rel=0.01)
    for points in (found.water_plane, found.lines["waterline"].reshape(-1, 3)):
        x, y, z = points.T
        assert z == approx(2 + (x - 20) * 0.5 / gml - y * 0.1 / gm, abs=0.003)


@pytest.mark.parametrize("given", [{}, {"draft": 2, "kg": 2.2}, {"mass": 700}])
def test_an_unballasted_skeg_moves_neither_the_weight_nor_the_water(given):
    skeg = box((5, 25), (-0.02, 0.02), (-1.5, 1))
    bare, fitted = (
        results.measure(faces(*solids), given, baseline=0)
        for solids in ([pontoon()], [pontoon(), skeg])
    )
    assert fitted.keel == approx(-1.5) and fitted.in_use.kg == approx(2.2)
    assert fitted.in_use.draft == approx(bare.in_use.draft, abs=0.005)
    assert fitted.figures["gm"] == approx(bare.figures["gm"], abs=0.02)


def test_a_draft_and_a_mass_oust_each_other():
    assert DesignCondition(draft=1).given("mass", 2) == DesignCondition(mass=2)
    assert DesignCondition(mass=2).given("draft", 1).given("kg", 3) == DesignCondition(1, kg=3)
    assert DesignCondition(mass=2).given("draft", None) == DesignCondition(mass=2)


def test_the_condition_survives_a_conversion_and_a_file(ship, tmp_path):
    mesh = core.mesh(ship, 3000)
    hull = results.faces_hull(mesh.vertices * [-1, -1, 1] + [7, 3, -4], mesh.faces, False, "-x")
    load = DesignCondition(draft=5, kg=6, lcg=41, speed=14, water="fresh")
    before = results.measure(hull, load, baseline=-4.5)
    made = finish(surfaces.convert_hull(hull))
    assert "both ways" in made.verdict() and made.gaps.lost.max() < 0.3
    documents.write_nurbs(tmp_path / "a.nurbs", made, before, overwrite=False)
    surface, condition = read_design(tmp_path / "a.nurbs")
    after = results.measure(as_hull(surface), condition)
    assert (condition.speed, condition.water) == (14, "fresh")
    for name in ("volume", "gm", "trim"):
        assert after.figures[name] == approx(before.figures[name], rel=0.005, abs=0.02)
    assert core.read_shape(tmp_path / "a.nurbs").draft == approx(4.5, abs=0.02)


@pytest.mark.parametrize("parameters", [False, True])
def test_a_conversion_to_another_shape_is_refused(ship, parameters):
    with pytest.raises(ShipGenError, match="another shape"):
        finish(surfaces.convert_hull(with_skeg(core.mesh(ship, 3000)), parameters))


def test_a_scan_without_a_deck_converts(ship):
    points = core.point_cloud(ship, 4000)
    made = finish(surfaces.convert_cloud(points[points[:, 2] < 8.99], "+x"))
    assert np.quantile(made.gaps.added, 0.95) < 0.05


def test_a_surface_is_evaluated_in_its_own_condition_unless_another_is_given():
    hull = core.read_shape(STORED / "surface-2.nurbs")
    (own,) = core.evaluate(hull)
    assert (own.displacement, own.kg) == approx((6, 0.4), 1e-4)
    assert own.volume == approx(6 / 0.9991, 1e-4)
    assert [drag.speed for drag in own.resistance] == approx([7 * core.KNOT])
    (other,) = core.evaluate(hull, draft=0.3, kg=0.5)
    assert (other.draft, other.kg) == approx((0.3, 0.5))
    (doubled,) = core.evaluate(core.read_shape(STORED / "surface-2.nurbs", scale=2))
    assert (doubled.draft, doubled.gm) == approx((2 * own.draft, 2 * own.gm), 1e-4)


def test_stored_surfaces(tmp_path):
    assert read_design(STORED / "surface-1.nurbs")[1] == DesignCondition()
    surface, condition = read_design(STORED / "surface-2.nurbs")
    assert condition == DesignCondition(draft=0.5, mass=6, kg=0.4, speed=7, water="fresh")
    assert results.measure(as_hull(surface), condition).figures["displacement"] == approx(6, 1e-4)
    record = json.loads((STORED / "surface-2.nurbs").read_text())
    for bad in ([], {"draft": "deep"}, {"mass": -1}, {"cargo": 1}, {"kg": float("nan")}):
        (tmp_path / "bad.nurbs").write_text(json.dumps(record | {"condition": bad}))
        with pytest.raises(ShipGenError, match="bad.nurbs"):
            read_design(tmp_path / "bad.nurbs")


def test_lines_lie_on_the_hull_at_even_spaces():
    stations = drawing.lines_of(Mesh(*arrays(box(*BARGE))), "stations")
    assert np.unique(stations[..., 0]) == approx(np.arange(2, 40, 2))
    assert np.linalg.norm(np.diff(stations, axis=1), axis=2).sum() == approx(19 * 18)


def test_settings_come_from_the_declared_options():
    by_name = {setting.name: setting for setting in settings.GENERATE}
    assert by_name["lcb"].high == options_of(Request)["lcb"].range[1]
    assert by_name["bilge"].choices == ("any", "round", "chine")
    asked = Request(
        **settings.request_of({"beam": 2, "bow_bulb": "no", "use_lcb": True, "seed": 0})
    )
    assert asked == replace(Request(count=8, seed=0), beam=2, bow_bulb=False, lcb=0)


def placed(rng):
    matrix = np.eye(4)
    matrix[:3, :3] = Rotation.random(rng=rng).as_matrix() * rng.uniform(0.5, 2, 3)
    matrix[:3, 3] = rng.uniform(-50, 50, 3)
    return matrix


@pytest.mark.parametrize("seed", range(10))
def test_anchors_tell_a_new_origin_from_an_edit(seed):
    rng = np.random.default_rng(seed)
    before = rng.uniform(0, [7, 2, 1], (48, 3))
    raised = before + (before[:, 2:] > 0.2) * [0, 0, 0.3]
    dented = before + (before[:, :1] > 6) * rng.normal(0, 0.1, (48, 3))
    matrix = placed(rng)
    assert (anchors.movement(before, raised) == np.eye(4)).all()
    assert (anchors.movement(before, before * [1, 1, 0]) == np.eye(4)).all()
    for edited in (before, dented):
        after = drawing.transformed(matrix, edited).astype(np.float32).astype(float)
        assert anchors.movement(before, after) == approx(matrix, abs=1e-4)


@pytest.mark.parametrize("mirror", [1, -1])
def test_a_map_parts_into_a_turn_and_a_stretch(mirror):
    matrix = placed(np.random.default_rng(1)) * [mirror, 1, 1, 1]
    rigid, stretch = anchors.squared(matrix)
    assert rigid[:3, :3] @ stretch == approx(matrix[:3, :3])
    assert np.linalg.det(rigid) == approx(1) and np.sign(stretch.diagonal()).tolist() == [
        1,
        mirror,
        1,
    ]
    assert anchors.scale_of(stretch) is None and anchors.scale_of(3 * rigid[:3, :3]) == approx(3)


@pytest.mark.parametrize("turn", [0, 90, -90])
def test_the_way_up_of_a_hull_on_its_side(ship, turn):
    mesh, rotation = core.mesh(ship, 2000), Rotation.from_euler("x", turn, degrees=True)
    up = results.way_up(rotation.apply(mesh.vertices), mesh.faces)
    assert up == approx(rotation.apply([0, 0, 1]))


def test_a_uv_map_is_carried_to_another_mesh(ship):
    old, new = (surfaces.polygons(core.quad_mesh(ship, quads)) for quads in (3000, 2000))
    (uv,) = textures.carried([old.vertices[old.corners, ::2]], old, new)
    assert np.quantile(np.abs(uv - new.vertices[new.corners, ::2]), 0.95) < 0.1  # of 100 m


def test_the_isophotes_of_a_sphere_are_circles():
    sphere = Mesh(*arrays(Manifold.sphere(1, 96)))
    points = drawing.isophotes(sphere).reshape(-1, 3)
    points = points[(points[:, 1] > 0.2) & (points[:, 2] < 0.7)]
    steps = (178 - np.degrees(np.arccos(points @ [0.8, 0.36, -0.48]))) / 3.5
    assert np.quantile(np.abs(steps - steps.round()), 0.9) < 0.1
