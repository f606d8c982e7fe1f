"""The FreeCAD workbench beside FreeCAD's own Part. Run it with FreeCAD's Python, once installed.

PYTHONPATH=FREECAD/lib FREECAD/bin/python benchmarks/workbench.py
"""

import importlib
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
