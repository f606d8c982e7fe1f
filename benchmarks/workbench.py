"""The FreeCAD workbench beside FreeCAD's own Part. Run it with FreeCAD's Python, once installed.

PYTHONPATH=FREECAD/lib FREECAD/bin/python benchmarks/workbench.py
"""

import importlib
import resource
import timeit

import FreeCAD

Part, shipgen, core = map(importlib.import_module, ("Part", "freecad.shipgen", "shipgen_core"))
document = FreeCAD.newDocument()


def best(action, repeat=3):
    return min(timeit.repeat(action, number=1, repeat=repeat))


def by_cuts(hull, depth):
    for tenth in range(1, 11):
        water = Part.makeBox(1e6, 1e6, 1e4 + 99.9 * tenth * depth, FreeCAD.Vector(-5e5, -5e5, -1e4))
        wet = hull.Shape.common(water).Solids[0]
        yield wet.Volume, wet.CenterOfMass, wet.Area


def change(hull):
    hull.Lb -= 0.001
    document.recompute()


for preset in ("container-ship", "kayak"):
    (hull,) = shipgen.generate(document, preset, count=1)
    depth = hull.Proxy.measured.evaluation.depth
    cuts, table = (
        best(lambda h=hull, d=depth: list(by_cuts(h, d)), 1),
        best(lambda h=hull: shipgen.hydrostatic_table(h)),
    )
    print(
        f"{preset}: table {1000 * table:.0f} ms, {cuts / table:.0f} times as fast as ten cuts;",
        end=" ",
    )
    print(f"recompute {1000 * best(lambda h=hull: change(h)):.0f} ms")

baseline = best(lambda: Part.makeSphere(1000).common(Part.makeBox(900, 900, 900)).tessellate(1))
for what, action in {
    "generate 8": lambda: shipgen.generate(document, "ferry"),
    "generate 80": lambda: shipgen.generate(document, "ferry", count=80),
    "sample 6": lambda: shipgen.sample(document, shapes=6),
    "sample 60": lambda: shipgen.sample(document, shapes=60),
    "morph two": lambda: shipgen.morph(document.Objects[-2:]),
    "evaluate a mesh": lambda: shipgen.make_analysis(document.Objects[-1]),
    "2,500 points to a solid": lambda: shipgen.convert(shipgen.make_points(hull)),
    "25,000 points to a solid": lambda: shipgen.convert(shipgen.make_points(hull, 25_000)),
    "lines plan": lambda: shipgen.lines_plan(hull),
}.items():
    seconds, memory = best(action, 1), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{what}: {seconds:.2f} s, {seconds / baseline:.0f} x a cut sphere; peak {memory:.0f} MB")
