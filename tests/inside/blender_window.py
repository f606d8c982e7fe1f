"""Drives the extension in a real Blender window: timers, a modal job, Esc and drawing.

blender --factory-startup --enable-event-simulate --python blender_window.py -- FOLDER

It leaves screenshots and `record.json` in FOLDER. The Blender that has a window here is too old
for extensions, so this loads ours from the checkout.
"""

import json
import os
import sys
import traceback
from pathlib import Path

import bmesh
import bpy
from mathutils import Euler

ROOT, OUT = Path(__file__).resolve().parents[2], Path(sys.argv[-1])
sys.path[:0] = [str(ROOT), str(ROOT / "addon")]
record = {}


def view():
    area = next(
        a for a in bpy.context.window_manager.windows[0].screen.areas if a.type == "VIEW_3D"
    )
    regions = {region.type: region for region in area.regions}
    return area, regions


def within(region="WINDOW"):
    area, regions = view()
    return bpy.context.temp_override(
        window=bpy.context.window_manager.windows[0], area=area, region=regions[region]
    )


def press(key, window=0, **where):
    window = bpy.context.window_manager.windows[window]
    if where:
        window.event_simulate("MOUSEMOVE", "NOTHING", **where)
    for value in ("PRESS", "RELEASE"):
        window.event_simulate(key, value, **where)


def shot(name):
    view()[0].tag_redraw()
    yield 3.0
    with within():
        bpy.ops.screen.screenshot_area(filepath=str(OUT / f"{name}.png"))


def look(centre, distance, angles=(1.2, 0, 0.55)):
    camera = view()[0].spaces[0].region_3d
    camera.view_location, camera.view_distance = centre, distance
    camera.view_rotation = Euler(angles).to_quaternion()


def caught_up(live, hull):
    """The volume, once the timer has worked it out."""
    for _ in range(100):
        if found := live.known(bpy.context, hull):
            return found.figures["volume"]
        yield 0.05


def script():
    import blender_addon as addon

    addon.register()
    job, live = addon.base.JobOperator, addon.live
    bpy.data.batch_remove(list(bpy.data.objects))
    scene, space = bpy.context.scene, view()[0].spaces[0]
    space.show_region_ui, space.show_region_toolbar, space.overlay.show_floor = True, False, False
    scene.shipgen.preset, scene.shipgen.count = "ferry", 4
    look((85, 20, 0), 190)
    yield 0.5
    sidebar = view()[1]["UI"]
    press("LEFTMOUSE", x=sidebar.x + sidebar.width - 10, y=sidebar.y + sidebar.height - 150)
    yield 0.5

    with within():
        bpy.ops.shipgen.generate("INVOKE_DEFAULT", True)
    yield 0.3
    press("ESC")
    yield 0.3
    record["cancelled"] = job.running is None and not scene.objects

    with within():
        bpy.ops.shipgen.generate("INVOKE_DEFAULT", True)
    while addon.overlay.ghost is None:
        yield 0.01
    yield from shot("designing")
    while job.running:
        yield 0.02
    record["hulls"] = len(scene.objects)
    for mesh in bpy.data.meshes:  # later versions keep sharp edges sharp by themselves
        mesh.use_auto_smooth = True
    yield 0.5
    hull = bpy.context.view_layer.objects.active
    record["volume"] = yield from caught_up(live, hull)
    for other in scene.objects:
        yield from caught_up(live, other)
    yield from shot("candidates")

    look((80, 0, 6), 135)
    own = hull.shipgen
    own.lcg, own.tcg = own.lcb - 3, 0.3
    for name in ("stations", "waterlines", "buttocks"):
        setattr(scene.shipgen, f"show_{name}", True)
    record["heel"] = own.heel
    yield from shot("floating")
    with within():
        for name in ("lcg", "tcg"):
            bpy.ops.shipgen.use_default(value=name)
    for name in ("stations", "waterlines", "buttocks", "water", "isophotes"):
        setattr(scene.shipgen, f"show_{name}", name == "isophotes")
    scene.unit_settings.system = "IMPERIAL"
    record["level"] = own.heel
    look((85, 0, 3), 120, (1.85, 0, 0.6))
    yield from shot("fairness")
    look((80, 0, 6), 135)
    scene.unit_settings.system = "METRIC"
    scene.shipgen.show_isophotes, scene.shipgen.show_stations = False, True
    with within():
        bpy.ops.object.mode_set(mode="EDIT")
        bpy.ops.mesh.select_all(action="DESELECT")
    for vertex in bmesh.from_edit_mesh(hull.data).verts:
        vertex.co.y *= 1.1
    bmesh.update_edit_mesh(hull.data)
    yield 0.2
    record["widened"] = yield from caught_up(live, hull)
    scene.shipgen.show_box = True
    yield from shot("editing")

    with within():
        bpy.ops.object.mode_set(mode="OBJECT")
        bpy.ops.shipgen.rebuild(copy=False)
    hull.shipgen.Cdrft += 15
    # Open the folded panels, so that each is drawn at least once.
    for panel in addon.panels.CLASSES[::-1]:
        bpy.utils.unregister_class(panel)
    for panel in addon.panels.CLASSES:
        if "_PT_" in panel.__name__:
            panel.bl_idname, panel.bl_options = f"{panel.__name__}_open", set()
            if hasattr(panel, "bl_parent_id"):
                panel.bl_parent_id += "_open"
            if any(name in panel.__name__ for name in ("generate", "candidates", "condition")):
                panel.bl_options = (
                    {"DEFAULT_CLOSED"} if not hasattr(panel, "bl_parent_id") else set()
                )
        bpy.utils.register_class(panel)
    yield from shot("shape")

    with within():
        bpy.ops.shipgen.repair()
    record["repaired"] = yield from caught_up(live, hull)

    # After the file browser, the fit runs in slices.
    hull.scale.y = 1.1
    with within():
        bpy.ops.shipgen.write_nurbs("INVOKE_DEFAULT", filepath=str(OUT / "hull.nurbs"))
    yield 1.5
    press("RET", window=-1, x=500, y=300)
    for _ in range(2000):
        record["sliced"] = record.get("sliced") or job.running is not None
        if (OUT / "hull.nurbs").exists():
            break
        yield 0.02
    addon.unregister()
    yield from shot("disabled")


def run(steps):
    try:
        return next(steps)
    except StopIteration:
        (OUT / "record.json").write_text(json.dumps(record))
        os._exit(0)
    except Exception:
        traceback.print_exc()
        os._exit(1)


bpy.context.preferences.view.show_splash = False
bpy.app.timers.register(lambda steps=script(): run(steps), first_interval=0.5)  # noqa: B008
