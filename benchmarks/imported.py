"""Imported hulls and clouds, on one core, beside their peers. Needs navaltoolbox and cadquery.

python benchmarks/imported.py FOLDER    with DTC-scaled.stl.gz and dtmb5415.stl.gz
"""

import os
import sys
import tempfile
from pathlib import Path

os.environ["RAYON_NUM_THREADS"] = "1"

import navaltoolbox
import numpy as np
import trimesh
from speed import best, command, show
from threadpoolctl import threadpool_limits
from trimesh.intersections import slice_faces_plane

import shipgen_core as shipgen
from shipgen_core.analysis.condition import Condition
from shipgen_core.analysis.evaluation import with_curves
from shipgen_core.analysis.hydrostatics import clipped
from shipgen_core.files.meshes import read_mesh
from shipgen_core.geometry.mesh import Mesh
from shipgen_core.geometry.topology import welded
from shipgen_core.learn.train.dataset import draw
from shipgen_core.reconstruct.watertight import envelope_of

HULL = shipgen.generate(1, seed=1, **shipgen.preset("container-ship")).parameters[0]


def by_trimesh(solid, draft):
    """Volume, centre, area and waterplane. The cut lies at z = 0, so it needs no cap."""
    down = np.array([0, 0, -1.0])
    vertices, faces, _ = slice_faces_plane(
        solid.vertices + draft * down, solid.faces, down, np.zeros(3)
    )
    wet = trimesh.Trimesh(vertices, faces, process=False)
    return wet.volume, wet.center_mass, wet.area, wet.area_faces @ wet.face_normals[:, 2]


def peers(folder):
    mesh, draft, speeds = shipgen.mesh(HULL, 10_000), 11.0, np.linspace(5, 13, 20)
    shipgen.export(folder / "hull.stl", HULL, quads=10_000)
    solid = trimesh.load(folder / "hull.stl")
    vessel = navaltoolbox.Vessel(navaltoolbox.Hull(str(folder / "hull.stl")))
    calculator = navaltoolbox.HydrostaticsCalculator(vessel, 1025.0)
    theirs = {
        "navaltoolbox": best(lambda: calculator.from_draft(draft), 7),
        "trimesh": best(lambda: by_trimesh(solid, draft), 7),
    }

    def outside():
        return envelope_of(welded(Mesh(mesh.vertices, mesh.faces)))

    def whole():
        hull = shipgen.shape_from(mesh.vertices, mesh.faces)
        return shipgen.evaluate(hull, draft=draft, speeds=speeds)[0]

    envelope, one, ten = outside(), np.array([draft]), np.linspace(2, 18, 10)
    for peer, seconds in theirs.items():
        show(
            "a first draft, from bare faces",
            best(lambda: clipped(outside(), one), 7),
            peer,
            seconds,
        )
        show("a further draft", best(lambda: clipped(envelope, one), 7), peer, seconds)
        show(
            "ten drafts, from bare faces",
            best(lambda: clipped(outside(), ten), 7),
            peer,
            10 * seconds,
        )
    show("axes, hydrostatics and 20 speeds", best(whole, 7), "navaltoolbox", theirs["navaltoolbox"])

    hull, e = shipgen.shape_from(mesh.vertices, mesh.faces), whole()
    stability, heels = navaltoolbox.StabilityCalculator(vessel, 1025.0), list(range(0, 91, 5))
    levers = best(lambda: stability.gz_curve(1025 * e.volume, (e.lcb, 0, e.kg), heels))
    ours = best(lambda: with_curves(e, hull, Condition()))
    show("GZ curve and table, with slicing", ours, "navaltoolbox's GZ", levers)


def own_meshes():
    hulls, speeds, rows = (
        draw("fair", 300, np.random.default_rng(2027))[0],
        np.linspace(0.2, 0.45, 6) * 9.9,
        [],
    )
    for hull, exact in zip(hulls, shipgen.evaluate(hulls, speeds=speeds), strict=True):
        mesh = shipgen.mesh(hull)
        (e,) = shipgen.evaluate(
            shipgen.shape_from(mesh.vertices, mesh.faces, bow="x"), draft=exact.draft, speeds=speeds
        )
        waves = [a.wave / b.wave - 1 for a, b in zip(e.resistance, exact.resistance, strict=True)]
        rows.append([100 * abs(e.volume / exact.volume - 1), 100 * np.abs(waves).max()])
    print(f"{len(rows)} own meshes: volume and wave drag, %; median, 95%, worst")
    print(
        np.percentile(rows, [50, 95, 100], axis=0).round(2).tolist(),
        "over 0.2%, 3%:",
        (np.array(rows) > [0.2, 3]).sum(axis=0),
    )


def fits(folder):
    rng = np.random.default_rng(2027)
    meshes = {
        name: read_mesh(Path(folder, f"{name}.stl.gz")).mesh for name in ("DTC-scaled", "dtmb5415")
    }
    meshes |= {f"fair {n}": shipgen.mesh(hull) for n, hull in enumerate(draw("fair", 20, rng)[0])}
    rows = {}
    for name, mesh in meshes.items():
        length = np.ptp(mesh.vertices[:, 0])
        points = mesh.sample(2500, rng) + rng.normal(0, 5e-4 * length, (2500, 3))
        result, seconds = (
            shipgen.fit(points, bow="x"),
            best(lambda p=points: shipgen.fit(p, parameters=False, bow="x"), 1),
        )
        fitted = shipgen.mesh(result.surface)
        ours, truth = (
            trimesh.Trimesh(v, m.faces)
            for m, v in (
                (fitted, fitted.vertices + [0, 0, result.source.keel]),
                (mesh, mesh.vertices),
            )
        )
        gaps = np.concatenate([apart(a, b) for a, b in ((ours, truth), (truth, ours))])
        rows[name] = [
            100 * np.sqrt(np.mean(gaps**2)) / length,
            100 * abs(ours.volume / truth.volume - 1),
            100 * result.parameter_rms / length,
            seconds,
        ]
    print("surface RMS and volume error, %; parameters' RMS from the points, %; seconds")
    for name in list(rows)[:2]:
        print(name, np.round(rows.pop(name), 3))
    print(
        "20 fair hulls, median and worst",
        np.percentile(list(rows.values()), [50, 100], axis=0).round(3).tolist(),
    )


def apart(solid, other):
    from scipy.spatial import KDTree

    points, (samples, faces) = solid.sample(3000), trimesh.sample.sample_surface(other, 200_000)
    near = faces[KDTree(samples).query(points, 8)[1]].ravel()
    closest = trimesh.triangles.closest_point(other.triangles[near], np.repeat(points, 8, axis=0))
    return np.linalg.norm(closest.reshape(-1, 8, 3) - points[:, None], axis=2).min(axis=1)


def large(folder):
    bare = min(command("-c", "import numpy, trimesh") for _ in range(3))[0]
    shipgen.write_hulls(table := folder / "hulls.csv", HULL)
    for name, option in (
        ("big.stl", "--quads 1000000"),
        ("big.obj", "--quads 1000000"),
        ("cloud.ply", "--points 2000000"),
        ("cloud.xyz", "--points 2000000"),
    ):
        command("-m", "shipgen_core", "export", table, folder / name, *option.split())
        line = (
            ["evaluate", folder / name, "--draft", "11"]
            if "big" in name
            else ["fit", folder / name, "--out", folder / name[-3:]]
        )
        seconds, memory = command("-m", "shipgen_core", *line)
        show(
            f"shipgen {line[0]} {name}, {memory:.0f} MB", seconds, "importing numpy, trimesh", bare
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, threadpool_limits(1):
        large(Path(scratch))
        peers(Path(scratch))
        own_meshes()
        fits(sys.argv[1])
