"""Runs in Blender's own Python, with the zip named by SHIPGEN_ZIP installed in a clean profile."""

import importlib
import math
import os
import random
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
STORED = Path(__file__).parents[1] / "stored"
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
        (lambda: ops.load(filepath=str(tmp_path / "bad.csv")), "bad.csv"),
        (lambda: ops.load(filepath=str(tmp_path / "none.csv")), "none.csv"),
        (lambda: ops.evaluate(draft=30), "under water"),
        (lambda: ops.save(filepath=str(tmp_path / "bad.csv")), "exists already"),
        (ops.blend, "two hulls"),
    ):
        with pytest.raises(RuntimeError, match=words) as error:
            call()
        assert "Traceback" not in str(error.value)
    assert (set(bpy.data.objects), set(bpy.data.meshes)) == before
    assert hull.shipgen.draft == approx(2.5)


def test_parameters_reshape_and_repair(hull):
    volume = hull.shipgen.volume
    hull.shipgen.LOA *= 2
    assert hull.shipgen.volume == approx(8 * volume, rel=1e-4)
    assert vertices(hull) == approx(core.quad_mesh(parameters(hull), 3000).vertices, abs=1e-4)
    hull.shipgen.Ls = 1.02 - hull.shipgen.Lb
    assert core.check(parameters(hull))[0].sound
    hull["shipgen_parameters"][core.COLUMN["Ls"]] = 1.02 - hull.shipgen.Lb
    hull.update_tag()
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
    assert (made.shipgen.draft, made.shipgen.speed) == approx((2.5, 12), rel=0.01)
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
    ops.load(filepath=str(tmp_path / "a.nurbs"))
    loaded = bpy.context.object.shipgen
    assert (loaded.volume, loaded.speed) == approx((1.2 * 430, 12), rel=0.005)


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
    bpy.ops.wm.open_mainfile(filepath=str(STORED / "hull-1.blend"))
    (hull,) = hulls()
    assert (hull.shipgen.volume, hull.shipgen.speed) == approx((430, 11), rel=1e-3)
    hull.shipgen.LOA *= 2
    assert hull.shipgen.volume == approx(8 * 430, rel=1e-3)


@pytest.mark.parametrize("appended", [False, True])
def test_each_form_of_format_1_keeps_its_figures(appended):
    """The volume and GM that 0.2.0 showed, with typed, default and scaled conditions."""
    shown = {
        "Box": (50, 3.417),
        "Converted": (510.651, 0.122),
        "Lowered": (374.333, 0.663),
        "Parametric": (327.47, 1.1),
    }
    if appended:
        bpy.context.scene.unit_settings.scale_length = 0.5
        for name in shown:
            bpy.ops.wm.append(directory=str(STORED / "forms-1.blend" / "Object"), filename=name)
    else:
        bpy.ops.wm.open_mainfile(filepath=str(STORED / "forms-1.blend"))
    for name, wanted in shown.items():
        select(obj := bpy.data.objects[name])
        bpy.ops.object.origin_set(type="ORIGIN_GEOMETRY")
        assert (obj.shipgen.volume, obj.shipgen.gm) == approx(wanted, rel=1e-3, abs=0.005), name
    assert (obj.shipgen.water, obj.shipgen.draft, obj.shipgen.kg) == ("fresh", 4, approx(4.4))
    obj.shipgen.beam = 17
    assert obj.shipgen.bwl > 8.1


def test_a_stored_file_of_format_2():
    bpy.ops.wm.open_mainfile(filepath=str(STORED / "hull-2.blend"))
    own = hulls()[0].shipgen
    assert (own.displacement, own.gm, own.trim) == approx((400, 0.968, -1.424), rel=0.01)
    own.beam = 17
    assert own.displacement == approx(400, rel=1e-4) and own.gm > 1.1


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


def figures(obj):
    names = ("volume", "gm", "drag", "lwl", "draft", "kg", "speed")
    return {name: getattr(obj.shipgen, name) for name in names}


def add_skeg(hull):
    """2 m³ of it lie below the keel."""
    bpy.ops.mesh.primitive_cube_add(size=1, location=np.add(hull.location, (12, 0, 0)))
    bpy.context.object.scale = (10, 0.2, 2)
    select(hull, bpy.context.object)
    bpy.ops.object.join()


def move(obj, rng, _):
    obj.location = [rng.uniform(-60, 60) for _ in range(3)]


def turn(obj, rng, _):
    obj.rotation_euler.z += rng.choice([math.pi, math.pi / 2, rng.uniform(0, 6)])


def apply(*_):
    bpy.ops.object.transform_apply()


def set_origin(_, rng, __):
    bpy.context.scene.cursor.location = [rng.uniform(-30, 30) for _ in range(3)]
    bpy.ops.object.origin_set(type=rng.choice(["ORIGIN_GEOMETRY", "ORIGIN_CURSOR"]))


def duplicate(*_):
    bpy.ops.object.duplicate()


def parent(obj, rng, _):
    if not obj.parent:
        bpy.ops.object.empty_add(location=(3, 4, 5))
        obj.parent = bpy.context.object
    turn(obj.parent, rng, _)
    select(obj)


def convert(_, rng, __):
    ops.convert(to=rng.choice(["MESH", "NURBS"]))


def reopen(_, __, folder):
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "a.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(folder / "a.blend"))


def change_unit(obj, rng, _):
    units = bpy.context.scene.unit_settings
    new = rng.choice([1, 0.001, 0.3048])
    obj.scale *= units.scale_length / new
    units.scale_length = new


@pytest.mark.parametrize("seed", range(4))
def test_harmless_actions_leave_the_figures_unchanged(hull, seed, tmp_path):
    def in_metres(obj):
        unit, found = bpy.context.scene.unit_settings.scale_length, figures(obj)
        lengths = {name: found[name] * unit for name in ("draft", "kg")}
        return found | lengths | {"trim": obj.shipgen.trim, "heel": obj.shipgen.heel}

    rng = random.Random(seed)
    if seed % 2:
        hull.shipgen.mass, hull.shipgen.kg = 400, 2.4
        hull.shipgen.lcg, hull.shipgen.tcg = hull.shipgen.lcb - 0.4, 0.05
    if seed > 1:
        hull.modifiers.new("As faces", "TRIANGULATE")
    before = in_metres(hull)
    actions = [move, turn, apply, set_origin, duplicate, parent, reopen, change_unit] * 2
    actions.append(convert)
    rng.shuffle(actions)
    for action in actions:
        action(bpy.context.object, rng, tmp_path)
        if action is convert:  # to within the faceting of a mesh
            assert in_metres(bpy.context.object) == approx(before, rel=0.02, abs=0.04)
            before = in_metres(bpy.context.object)
        assert in_metres(bpy.context.object) == approx(before, rel=1e-3, abs=1e-3), action.__name__


def test_sliders_survive_a_new_origin_an_applied_turn_and_a_uv_map(hull):
    points = vertices(hull)
    uv = hull.data.uv_layers.new(name="Side")
    uv.data.foreach_set("uv", points[[loop.vertex_index for loop in hull.data.loops], ::2].ravel())
    hull.rotation_euler.z, hull.location = math.pi / 2, (0, 0, 0)
    bpy.ops.object.transform_apply()
    bpy.ops.object.origin_set(type="ORIGIN_GEOMETRY")
    hull.shipgen.entrance *= 0.8
    hull.shipgen.beam *= 1.01
    assert hull.shipgen.bwl == approx(core.evaluate(parameters(hull))[0].bwl)
    wanted = core.quad_mesh(parameters(hull), 3000).vertices
    x, y, z = (vertices(hull) + hull.location).T
    assert np.column_stack([y, -x, z]) == approx(wanted, abs=1e-3)
    assert np.ptp(x) == approx(8.08, rel=1e-3)
    mapped = np.array([each.uv for each in hull.data.uv_layers["Side"].data])
    assert np.ptp(mapped, axis=0) == approx([40, 4.5], rel=0.03)


def test_the_water_follows_a_hull_through_edit_mode(hull):
    before = figures(hull)
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="SELECT")
    bpy.ops.transform.translate(value=(1, 2, 3))
    bpy.ops.mesh.sort_elements(type="RANDOMIZE", elements={"VERT"})
    bpy.ops.object.mode_set(mode="OBJECT")
    bpy.ops.object.origin_set(type="ORIGIN_GEOMETRY")
    assert figures(hull) == approx(before, rel=0.01)


def test_a_slider_holds_the_displacement(hull):
    hull.shipgen.hold_displacement = True
    hull.shipgen.beam = 9
    assert (hull.shipgen.beam, hull.shipgen.volume) == approx((9, 430), rel=0.003)
    assert hull.shipgen.draft < 2.4


@pytest.mark.parametrize("applied", [False, True])
def test_a_hull_rescaled_into_a_scene_in_millimetres(hull, applied):
    bpy.context.scene.unit_settings.scale_length, hull.scale = 0.001, (1000, 1000, 1000)
    if applied:
        bpy.ops.object.transform_apply()
    assert hull.shipgen.beam == approx(8000)
    hull.shipgen.beam = 8080
    assert hull.shipgen.volume == approx(1.01 * 430, rel=0.003)
    assert hull.dimensions[:2] == approx((40_000, 8080), rel=0.003)


def test_it_floats_by_its_weight(hull):
    own = hull.shipgen
    assert (own.draft, own.mass, own.kg) == approx((2.5, 430 * 1.02602, 0.55 * 4.5), rel=0.003)
    own.mass, own.lcg, own.tcg = 300, own.lcb + 1, 0.05
    assert own.displacement == approx(300, 1e-4) and own.draft < 2.2 and own.trim > 0 > own.heel
    own.draft = 2.5
    ops.use_default(value="lcg")
    assert own.mass == approx(430 * 1.02602, rel=0.003) and abs(own.trim) < 0.02


def test_a_skeg_changes_little_and_is_never_converted_away(hull, tmp_path):
    before = figures(hull)
    add_skeg(hull)
    bpy.ops.object.origin_set(type="ORIGIN_GEOMETRY")
    after = figures(hull)
    assert (after["draft"], after["kg"]) == approx((before["draft"], before["kg"]), rel=1e-3)
    assert (after["volume"], after["gm"]) == approx((432, before["gm"] - 0.02), rel=0.03)
    with pytest.raises(RuntimeError, match="another shape"):
        ops.write_nurbs(filepath=str(tmp_path / "a.nurbs"))
    assert not (tmp_path / "a.nurbs").exists()


@pytest.mark.parametrize("way", ["eye", "monitor", "excluded"])
def test_hidden_hulls_are_measured_as_they_are(hull, way):
    def hide(hidden):
        if way == "eye":
            hull.hide_set(hidden)
        elif way == "monitor":
            hull.hide_viewport = hidden
        else:
            bpy.context.view_layer.layer_collection.children[0].exclude = hidden

    store = bpy.data.collections.new("Store")
    bpy.context.scene.collection.children.link(store)
    bpy.context.scene.collection.objects.unlink(hull)
    store.objects.link(hull)
    volume = hull.shipgen.volume
    hide(True)
    pair = hull.modifiers.new("Pair", "ARRAY")
    pair.relative_offset_displace = (0, 1.5, 0)
    assert hull.shipgen.volume == approx(2 * volume, rel=0.005)
    hull.scale.y = 1.5
    assert hull.shipgen.volume == approx(3 * volume, rel=0.005) and len(bpy.data.scenes) == 1
    hide(False)
    assert hull.shipgen.volume == approx(3 * volume, rel=0.005)
    hide(True)
    hull.modifiers.clear()
    hide(False)
    assert hull.shipgen.volume == approx(1.5 * volume, rel=0.005)


@pytest.mark.parametrize("way", ["collection", "vertices", "nodes"])
def test_a_catamaran_by_instancing(hull, way):
    volume, sides = hull.shipgen.volume, [(0, -7, 0), (0, 7, 0)]
    if way == "collection":
        demihull = bpy.data.collections.new("Demihull")
        demihull.objects.link(hull)
        bpy.ops.object.empty_add(location=(0, 90, 0))
        boat = bpy.context.object
        for side in sides:
            bpy.ops.object.collection_instance_add(collection="Demihull", location=side)
            bpy.context.object.parent = boat
    elif way == "vertices":
        boat = bpy.data.objects.new("Boat", bpy.data.meshes.new("Boat"))
        boat.data.from_pydata(sides, [], [])
        bpy.context.collection.objects.link(boat)
        hull.parent, boat.instance_type = boat, "VERTS"
    else:
        boat = hull
        bpy.ops.node.new_geometry_nodes_modifier()
        tree = hull.modifiers[0].node_group
        start, end = tree.nodes["Group Input"], tree.nodes["Group Output"]
        line = tree.nodes.new("GeometryNodeMeshLine")
        line.inputs["Count"].default_value = 2
        line.inputs["Offset"].default_value = (0, 14, 0)
        copies = tree.nodes.new("GeometryNodeInstanceOnPoints")
        tree.links.new(line.outputs[0], copies.inputs["Points"])
        tree.links.new(start.outputs[0], copies.inputs["Instance"])
        tree.links.new(copies.outputs[0], end.inputs[0])
    select(boat)
    ops.evaluate()
    assert (boat.shipgen.volume, boat.shipgen.speed) == approx((2 * volume, 12), rel=0.005)
    hull.shipgen.beam *= 1.1
    assert boat.shipgen.volume == approx(2.2 * volume, rel=0.01)


def test_our_own_obj_is_stood_upright(fleet, tmp_path):
    core.export(tmp_path / "a.obj", fleet.parameters[0], quads=3000)
    bpy.ops.wm.obj_import(filepath=str(tmp_path / "a.obj"))
    ops.evaluate(draft=2.5)
    obj = bpy.context.object
    assert obj.shipgen.volume == approx(430, rel=0.005) and obj.shipgen.bow == "+x"
    assert np.array(obj.matrix_world) == approx(np.eye(4), abs=1e-5)
    drag = obj.shipgen.drag
    obj.rotation_euler.z = math.pi
    bpy.ops.object.transform_apply()
    assert obj.shipgen.drag == approx(drag, rel=1e-3) and obj.shipgen.bow == "-x"
    obj.shipgen.bow = "+x"
    assert obj.shipgen.volume == approx(430, rel=0.005) and obj.shipgen.drag != approx(drag, 0.01)


@pytest.mark.parametrize("by_variable", [True, False])
def test_a_driver_follows_the_figures(hull, by_variable, tmp_path):
    hull.name = "Boat"
    bpy.ops.object.empty_add()
    driver = bpy.context.object.driver_add("location", 2).driver
    if by_variable:
        driver.type = "SUM"
        target = driver.variables.new().targets[0]
        target.id, target.data_path = hull, "shipgen.volume"
    else:
        bpy.context.preferences.filepaths.use_scripts_auto_execute = True
        reopen(None, None, tmp_path)
        driver = bpy.context.object.animation_data.drivers[0].driver
        driver.variables.new().targets[0].id = bpy.data.objects["Boat"]
        driver.variables[0].targets[0].data_path = "shipgen.draft"
        driver.expression = "bpy.data.objects['Boat'].shipgen.volume + 0 * var"
    for volume in (430, 8 * 430):
        bpy.context.view_layer.update()
        assert bpy.context.object.matrix_world.translation.z == approx(volume, rel=0.003)
        bpy.data.objects["Boat"].shipgen.LOA *= 2
    reopen(None, None, tmp_path)
    bpy.context.scene.frame_set(2)
    bpy.context.view_layer.update()
    assert bpy.context.object.matrix_world.translation.z == approx(64 * 430, rel=0.003)


def test_discard_rest_spares_whatever_was_worked_on(hull, table):
    ops.load(filepath=table)
    tuned, renamed, original, loaded, held, spare = hulls()
    tuned.shipgen.beam *= 1.01
    renamed.name = "Mine"
    loaded.shipgen.mass = 400
    bpy.ops.object.empty_add()
    bpy.context.object.parent = held
    select(original)
    ops.convert(to="CAGE")
    kept = set(hulls()) - {spare}
    ops.discard_unkept()
    assert set(hulls()) == kept and len(kept) == 6


def test_paths_relative_to_the_file_raise_no_warning(hull, tmp_path, recwarn):
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    ops.write_offsets(filepath="//hull.csv")
    bpy.context.scene.shipgen.model = "//model.npz"
    assert (tmp_path / "hull.csv").exists() and not [w for w in recwarn if "//" in str(w.message)]
