"""Total resistance against towing tanks, by kind of hull.

python benchmarks/tank.py FOLDER    with cases.json, runs.csv and the models' meshes
"""

import csv
import json
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np

import shipgen_core as shipgen
from shipgen_core.files.meshes import read_mesh

FOLDER = Path(sys.argv[1])
# Froude numbers that count, by a case's prefix. Below them the forces are a few newtons.
COUNTED = {"dsyhs": (0.29, 0.61), "soton": (0.29, np.inf)}


def model(case):
    mesh = read_mesh(FOLDER / case["mesh"]).mesh
    vertices, faces = mesh.vertices * case.get("stretch", 1), mesh.faces
    if "spacing" in case:
        offset = np.array([0, case["spacing"] / 2, 0])
        faces = np.vstack([faces, faces + len(vertices)])
        vertices = np.vstack([vertices + offset, vertices - offset])
    return shipgen.shape_from(vertices, faces, units="m", up="z", bow="x")


runs = defaultdict(list)
with (FOLDER / "runs.csv").open() as stream:
    for run in csv.DictReader(stream):
        least, most = COUNTED.get(run["case"].split("_")[0], (0, np.inf))
        if least <= float(run["froude"]) <= most:
            runs[run["case"]].append((float(run["speed"]), float(run["resistance"])))

errors = defaultdict(list)
for name, case in json.loads((FOLDER / "cases.json").read_bytes()).items():
    speeds, measured = np.array(runs[name]).T
    (found,) = shipgen.evaluate(
        model(case), waterline=case["waterline"], speeds=speeds, water="fresh"
    )
    errors[case["group"]] += list([drag.total for drag in found.resistance] / measured - 1)

for group, error in errors.items():
    mean = np.abs(error).mean()
    print(f"{group}: {len(error)} runs, mean {mean:.1%}, {min(error):+.0%} to {max(error):+.0%}")
