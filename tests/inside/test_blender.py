"""Runs in Blender's own Python, with the zip named by SHIPGEN_ZIP installed in a clean profile."""

import importlib
import math
import os
import sys
from pathlib import Path

import bpy
import numpy as np
import pytest
from pytest import approx

addon_utils, bmesh = map(importlib.import_module, ("addon_utils", "bmesh"))  # which bpy provides
MODULE = "bl_ext.user_default.shipgen"
bpy.ops.extensions.package_install_files(
    filepath=os.environ["SHIPGEN_ZIP"], repo="user_default", enable_on_install=True
)
core = importlib.import_module("shipgen_core")
ops = bpy.ops.shipgen
BRIEF = {"length": 40, "beam": 8, "depth": 4.5, "draft": 2.5, "volume": 430}


def hulls():
    return [obj for obj in bpy.context.scene.objects if obj.shipgen.is_hull]


def parameters(obj):
    return np.array(obj["shipgen_parameters"])


def vertices(obj):
    return np.array([vertex.co for vertex in obj.data.vertices])


def select(*objects):
    for obj in bpy.context.scene.objects:
        obj.select_set(obj in objects)
    bpy.context.view_layer.objects.active = objects[0]


@pytest.fixture(autouse=True)
def empty_scene():
    if bpy.context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    bpy.ops.wm.read_homefile(use_empty=True)


@pytest.fixture(scope="module")
def fleet():
    return core.generate(3, seed=1, speed=12 * core.KNOT, bow_bulb=True, **BRIEF)


@pytest.fixture
def table(fleet, tmp_path):
    core.write_hulls(tmp_path / "é hulls.csv", fleet.parameters)
    return str(tmp_path / "é hulls.csv")


@pytest.fixture
def hull(table):
    ops.load(filepath=table)
    bpy.context.object.shipgen.speed = 12
    return bpy.context.object


def test_it_is_the_bundled_core_and_keeps_the_platform_rules():
    assert os.environ["BLENDER_USER_RESOURCES"] in core.__file__
    assert addon_utils._extensions_warnings_get() == {}


def test_generate_matches_the_core(fleet):
    assert ops.generate(count=3, speed=12, bow_bulb="yes", **BRIEF) == {"FINISHED"}
    assert bpy.context.object == hulls()[0] and len(hulls()) == 3
    for obj, wanted in zip(hulls(), fleet.hulls, strict=True):
        assert parameters(obj) == approx(wanted.parameters)
        assert vertices(obj) == approx(core.quad_mesh(wanted.parameters, 3000).vertices, abs=1e-5)
        e = wanted.evaluation
        figures = obj.shipgen.drag, obj.shipgen.power, obj.shipgen.displacement, obj.shipgen.gm
        assert figures == approx(
            (e.resistance[0].total, e.resistance[0].power, e.displacement, e.gm), rel=1e-3
        )
    assert np.diff([obj.location.y for obj in hulls()]).min() > 8
    assert not {"torch", "scipy", "trimesh"} & set(sys.modules)


def test_defaults_presets_and_scene_units():
    ops.generate()
    assert len(hulls()) == 8
    ops.discard_unkept()
    settings = bpy.context.scene.shipgen
    bpy.context.scene.unit_settings.scale_length = 0.001
    settings.preset, settings.count = "kayak", 1
    assert settings.length == approx(5200)
    ops.generate()
    assert bpy.context.object.dimensions.x == approx(5200, rel=1e-3)
    assert bpy.context.object.shipgen.displacement == approx(0.125, rel=0.002)


def test_errors_leave_the_scene_alone(hull, tmp_path):
    before = set(bpy.data.objects), set(bpy.data.meshes)
    (tmp_path / "bad.csv").write_text("no hulls here")
    for call, words in (
        (lambda: ops.generate(**BRIEF | {"draft": 9}), "more than the depth"),
        (lambda: ops.load(filepath=str(tmp_path / "bad.csv")), "not a table"),
        (lambda: ops.load(filepath=str(tmp_path / "none.csv")), "none.csv"),
        (lambda: ops.evaluate(draft=30), "under water"),
        (lambda: ops.save(filepath=str(tmp_path / "bad.csv")), "exists already"),
        (ops.blend, "two hulls"),
    ):
        with pytest.raises(RuntimeError, match=words) as error:
            call()
        assert "Traceback" not in str(error.value)
    assert (set(bpy.data.objects), set(bpy.data.meshes)) == before and hull.shipgen.draft == 0


def test_parameters_reshape_and_repair(hull):
    volume = hull.shipgen.volume
    hull.shipgen.LOA *= 2
    assert hull.shipgen.volume == approx(8 * volume, rel=1e-4)
    assert vertices(hull) == approx(core.quad_mesh(parameters(hull), 3000).vertices, abs=1e-4)
    hull.shipgen.Ls = 1.02 - hull.shipgen.Lb
    assert math.isnan(hull.shipgen.volume)
    ops.repair()
    assert core.check(parameters(hull))[0].sound
    assert hull.shipgen.volume == approx(core.evaluate(parameters(hull))[0].volume, rel=1e-5)


def test_figures_follow_edits_and_edits_are_never_lost(hull):
    volume, drag, original = hull.shipgen.volume, hull.shipgen.drag, parameters(hull)
    bpy.ops.object.mode_set(mode="EDIT")
    assert (hull.shipgen.volume, hull.shipgen.drag) == approx((volume, drag), rel=0.01)
    edit = bmesh.from_edit_mesh(hull.data)
    for vertex in edit.verts:
        vertex.co.y *= 1.1
    bmesh.update_edit_mesh(hull.data)
    assert hull.shipgen.volume == approx(1.1 * volume, rel=0.002)
    bpy.ops.object.mode_set(mode="OBJECT")
    edited = vertices(hull)
    hull.shipgen.Lb = 0.2
    ops.discard_unkept()
    assert (
        hulls() == [hull]
        and (vertices(hull) == edited).all()
        and (parameters(hull) == original).all()
    )
    ops.rebuild(copy=True)
    assert (vertices(hull) == edited).all() and bpy.context.object.shipgen.volume == approx(volume)
    select(hull)
    ops.rebuild(copy=False)
    assert hull.shipgen.volume == approx(volume)
    hull.shipgen.draft = 2
    assert hull.shipgen.volume == approx(core.evaluate(original, draft=2)[0].volume, rel=1e-5)


def test_evaluate_applies_modifiers_transform_and_units():
    bpy.ops.mesh.primitive_cube_add(size=1, location=(5, 7, -3), rotation=(0, 0, 0.5))
    box = bpy.context.object
    box.scale, bpy.context.scene.unit_settings.scale_length = (100, 40, 20), 0.1
    box.modifiers.new("Twice", "ARRAY")
    ops.evaluate(draft=5)
    assert (box.shipgen.volume, box.shipgen.lwl, box.shipgen.bwl) == approx((40, 20, 4), rel=1e-3)
    box.modifiers["Twice"].count = 3
    assert box.shipgen.volume == approx(60, rel=1e-3)


def test_candidates(hull):
    first, second, third = hulls()
    select(first, second)
    ops.blend(share=0.25)
    blend = bpy.context.object
    assert blend.shipgen.Lb == approx(0.75 * first.shipgen.Lb + 0.25 * second.shipgen.Lb, abs=0.02)
    blend.shipgen.blend = 1
    assert parameters(blend) == approx(parameters(second))
    select(third)
    ops.discard()
    select(first)
    ops.more_like_this(count=2)
    assert len(hulls()) == 5 and bpy.context.object.shipgen.volume == approx(430, rel=0.003)
    first.shipgen.kept = True
    ops.discard_unkept()
    assert hulls() == [first] and len(bpy.data.meshes) == 1


@pytest.mark.parametrize("form", ["MESH", "CAGE", "NURBS", "HULL"])
@pytest.mark.parametrize("through_points", [False, True])
def test_convert(hull, form, through_points):
    volume = hull.shipgen.volume
    hull.location, hull.rotation_euler.z = (3, -20, 1), 2
    bpy.context.view_layer.update()
    if through_points:
        ops.convert(to="CLOUD")
        assert (len(bpy.context.object.data.vertices), len(bpy.context.object.data.polygons)) == (
            2500,
            0,
        )
    ops.convert(to=form)
    made = bpy.context.object
    made.shipgen.draft = 2.5
    assert made.shipgen.volume == approx(volume, rel=0.01) and hull.hide_get()
    assert np.array(made.matrix_world) == approx(np.array(hull.matrix_world), abs=0.3)
    if form == "CAGE":
        assert [m.type for m in made.modifiers] == ["MIRROR", "SUBSURF"] and len(
            made.data.polygons
        ) < 400
    if form == "NURBS" and not through_points:
        patches = core.nurbs(parameters(hull)).patches
        assert sorted(len(s.points) for s in made.data.splines) == sorted(
            p.poles[..., 0].size for p in patches
        )
    if form in ("MESH", "CAGE"):
        closed = bmesh.new()
        closed.from_object(made, bpy.context.evaluated_depsgraph_get())
        assert (
            all(edge.is_manifold for edge in closed.edges)
            and closed.calc_volume(signed=True) > volume
        )


def test_files(hull, fleet, tmp_path):
    select(*hulls())
    ops.save(filepath=str(tmp_path / "a.csv"))
    assert (core.read_hulls(tmp_path / "a.csv") == fleet.parameters).all()
    hull.name, hull.scale.y = "<b>", 1.2
    for kind, name in {
        "report": "a.html",
        "lines": "a.svg",
        "offsets": "b.csv",
        "nurbs": "a.nurbs",
    }.items():
        getattr(ops, f"write_{kind}")(filepath=str(tmp_path / name))
    page = (tmp_path / "a.html").read_text(encoding="utf-8")
    assert (
        "&lt;b&gt;" in page
        and "GZ curve" in page
        and "Lines plan" in (tmp_path / "a.svg").read_text()
    )
    assert np.nanmax(np.genfromtxt(tmp_path / "b.csv", delimiter=",")[1:, 1:]) == approx(
        4.8, rel=0.01
    )
    (e,) = core.evaluate(core.read_shape(tmp_path / "a.nurbs"), draft=2.5)
    assert e.volume == approx(1.2 * 430, rel=0.005)


def test_learned_shapes_are_sampled_and_morphed():
    ops.sample(shapes=2, shape_seed=3, shape_length=50)
    pair = hulls()
    for obj, expected in zip(pair, core.sample_clouds(2, seed=3, length=50), strict=True):
        assert vertices(obj) == approx(expected.surface.vertices, abs=1e-4) and obj.shipgen.drag > 0
    for share, end in enumerate(pair):
        select(*pair)
        ops.morph(share=share)
        assert bpy.context.object.shipgen.volume == approx(end.shipgen.volume, rel=0.03)
    with pytest.raises(RuntimeError, match="Select two"):
        ops.morph()
    assert len(hulls()) == 4


def test_a_stored_file_of_format_1():
    bpy.ops.wm.open_mainfile(filepath=str(Path(__file__).parents[1] / "stored/hull-1.blend"))
    (hull,) = hulls()
    assert (hull.shipgen.volume, hull.shipgen.speed) == approx((430, 11), rel=1e-3)
    hull.shipgen.LOA *= 2
    assert hull.shipgen.volume == approx(8 * 430, rel=1e-3)


def test_duplicates_undo_and_reopening(hull, tmp_path):
    volume, name = hull.shipgen.volume, hull.name
    bpy.ops.object.duplicate(linked=True)
    copy = bpy.context.object
    copy.name = "Mine"
    copy.shipgen.LOA *= 2
    assert (hull.shipgen.volume, copy.shipgen.volume) == approx((volume, 8 * volume), rel=1e-4)
    bpy.ops.ed.undo_push()
    copy.shipgen.LOA /= 2
    assert copy.shipgen.volume == approx(volume, rel=1e-4)
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo()
    assert bpy.data.objects["Mine"].shipgen.volume == approx(8 * volume, rel=1e-4)
    bpy.context.scene.shipgen.beam = 3
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))

    bpy.ops.preferences.addon_disable(module=MODULE)
    assert not hasattr(bpy.types.Object, "shipgen") and not bpy.app.handlers.depsgraph_update_post
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    assert len(bpy.data.objects["Mine"].data.polygons) > 2000
    bpy.ops.preferences.addon_enable(module=MODULE)
    reopened = bpy.data.objects[name]
    assert (reopened.shipgen.volume, bpy.context.scene.shipgen.beam) == approx((volume, 3))
    reopened.shipgen.LOA *= 2
    assert reopened.shipgen.volume == approx(8 * volume, rel=1e-4)
