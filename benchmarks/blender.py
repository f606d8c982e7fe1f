"""How long the Blender extension keeps a user waiting. Run it with the Python of a `bpy` module.

BLENDER_USER_RESOURCES=EMPTY_FOLDER python benchmarks/blender.py dist/shipgen-blender.zip
"""

import importlib
import resource
import sys
import time
from pathlib import Path

import bpy

MODULE = "bl_ext.user_default.shipgen"


def peak():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


START = peak()


def timed(action):
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def show(what, seconds):
    print(f"{what:<50}{1000 * seconds:>8.0f} ms{seconds / BASELINE:>8.1f} x adding a sphere")


def steps(runner):
    """The time to the first preview and to the end, and the longest step."""
    times, first = [], None
    while not times or not hasattr(runner, "result"):
        times.append(timed(runner.step))
        first = first or (runner.preview is not None and sum(times))
    return first or sum(times), sum(times), max(times)


BASELINE = min(
    timed(lambda: bpy.ops.mesh.primitive_uv_sphere_add(segments=80, ring_count=40))
    for _ in range(5)
)
bpy.ops.extensions.package_install_files(
    filepath=str(Path(sys.argv[1]).resolve()), repo="user_default", enable_on_install=True
)
bpy.ops.preferences.addon_disable(module=MODULE)
for name in [name for name in sys.modules if "shipgen" in name]:
    del sys.modules[name]
show("enabling, with numpy loaded", timed(lambda: bpy.ops.preferences.addon_enable(module=MODULE)))

addon, bmesh = sys.modules[MODULE], importlib.import_module("bmesh")
Runner, settings = importlib.import_module("shipgen_addon.runner").Runner, addon.properties.settings
for preset in ("ferry", "kayak"):
    times = steps(Runner(addon.lazy.hulls.generate(settings.preset_values(preset))))
    for what, seconds in zip(("first hull", "all eight", "longest step"), times, strict=True):
        show(f"{preset}: {what}", seconds)

bpy.ops.shipgen.generate(preset="container-ship", count=1)
hull = bpy.context.object
faces = addon.lazy.results.faces_hull(*addon.datum.faces(bpy.context, hull), True)
_, whole, longest = steps(Runner(addon.lazy.surfaces.convert_hull(faces)))
show("fitting and checking a surface", whole)
show("fitting and checking a surface: longest step", longest)

for count in (6, 60):
    show(f"sampling {count} shapes", timed(lambda n=count: bpy.ops.shipgen.sample(shapes=n)))
ends = [(*addon.datum.faces(bpy.context, obj), True) for obj in (hull, bpy.context.object)]
_, whole, longest = steps(Runner(addon.lazy.clouds.morph(ends, 0.5, "")))
show("morphing two", whole)
show("morphing two: longest step", longest)
show("the same two, at another λ", steps(Runner(addon.lazy.clouds.morph(ends, 0.2, "")))[1])
addon.objects.remove(obj for obj in addon.objects.hulls_in(bpy.context) if obj != hull)
addon.objects.select(bpy.context, [hull])


def drag_parameter():
    hull.shipgen.Lb -= 0.001
    return hull.shipgen.drag


def move_vertex():
    next(iter(bmesh.from_edit_mesh(hull.data).verts)).co.z += 0.001
    bmesh.update_edit_mesh(hull.data)
    return hull.shipgen.drag


def median(action):
    return sorted(timed(action) for _ in range(9))[4]


show("a parameter, to new shape and figures", median(drag_parameter))
hull.shipgen.hold_displacement = True
show("the same, holding the displacement", median(drag_parameter))
hull.shipgen.hold_displacement, hull.shipgen.tcg = False, 0.1
show("the same, heeled by its weight", median(drag_parameter))
hull.shipgen.tcg = 0
for _ in range(199):
    bpy.context.collection.objects.link(hull.copy())
bpy.context.view_layer.update()
show(
    "200 hulls: longest slice of measuring them",
    max(timed(addon.live._catch_up) for _ in range(200)),
)
bpy.ops.object.mode_set(mode="EDIT")
show("a vertex, to new figures, among 200 hulls", median(move_vertex))
bpy.ops.preferences.addon_disable(module=MODULE)
print(f"peak memory: {peak():.0f} MB, from {START:.0f}")
