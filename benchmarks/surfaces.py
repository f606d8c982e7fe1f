"""Meshes and solids of many hulls. Needs cadquery.

python benchmarks/surfaces.py fair [N]           fresh fair hulls
python benchmarks/surfaces.py FILE.csv [N]       the sound hulls of a parameter file
python benchmarks/surfaces.py nets [N]           measuring batches of control nets, and of vectors
"""

import sys
import tempfile
import time
import timeit
from pathlib import Path

import cadquery
import numpy as np
import trimesh
from scipy.spatial import KDTree

import shipgen_core as shipgen
from shipgen_core.analysis.hydrostatics import hydrostatics, volume
from shipgen_core.files import cad
from shipgen_core.forms.shipd.checks import passes
from shipgen_core.forms.shipd.slicing import Resolution, sketch, slice_hulls
from shipgen_core.geometry.net import Net
from shipgen_core.geometry.net_slicing import sketch_nets
from shipgen_core.geometry.net_surface import NetSurface
from shipgen_core.learn.train.dataset import draw

COMPARED = 10  # every so many hulls, the NURBS are measured against a very fine mesh


def crossings(mesh):
    """Faces turned over as seen from abeam. With none, each side is a graph over the profile."""
    side = np.sign(mesh.vertices[mesh.faces, 1].mean(axis=1))
    return (mesh.area_vectors[:, 1] * side < -1e-12).sum()


def deviation(surface, hull):
    """The greatest distance of the port side from the exact surface, over the length."""
    mesh, at = shipgen.mesh(hull, 300_000), np.linspace(0, 1, 83)
    sides = [patch for patch in surface.patches if patch.name.startswith("port")]
    points = np.vstack([patch.points(at[::2], at).reshape(-1, 3) for patch in sides])
    corners = mesh.vertices[mesh.faces]
    corners = corners[corners[:, :, 1].max(axis=1) >= 0]
    tree, gaps = KDTree(corners.mean(axis=1)), np.full(len(points), np.inf)
    for count, least in ((6, 0), (300, 2e-4 * hull[0])):
        far = np.flatnonzero(gaps > least)
        near = tree.query(points[far], count)[1].ravel()
        closest = trimesh.triangles.closest_point(
            corners[near], np.repeat(points[far], count, axis=0)
        )
        gaps[far] = np.linalg.norm(closest.reshape(-1, count, 3) - points[far, None], axis=2).min(
            axis=1, initial=np.inf
        )
    return gaps.max() / hull[0]


def examine(row, hull, folder):
    exact, start = (
        volume(next(slice_hulls(hull[None], (), Resolution(128, 12, 0.04)))),
        time.perf_counter(),
    )
    quads = shipgen.quad_mesh(hull)
    meshed, mesh = time.perf_counter(), quads.triangles()
    solid = trimesh.Trimesh(mesh.vertices, mesh.faces)
    assert solid.is_volume and not crossings(mesh), "the mesh is open, or crosses itself"
    begun, surface = time.perf_counter(), shipgen.nurbs(hull)
    fitted, shape = time.perf_counter(), cad.solid(surface)
    for kind in ("step", "iges"):
        cad.write_solid(folder / "hull", shape, kind)
        back = cadquery.Shape.cast(cad.read_shape(folder / "hull", kind)[0])
        assert back.isValid() and len(back.Solids()) == 1, f"the {kind} solid is invalid"
    return {
        "quads": len(quads.faces),
        "mesh volume, %": 100 * abs(solid.volume / exact - 1),
        "mesh, ms": 1000 * (meshed - start),
        "NURBS, ms": 1000 * (fitted - begun),
        "patches": len(surface.patches),
        "poles of a side": surface.net.points[0].size,
        "solid volume, %": 100 * abs(back.Volume(1e-6) / 1e9 / exact - 1),
        "deviation, % of L": 100 * deviation(surface, hull) if row % COMPARED == 0 else np.nan,
    }


def deformations(surface, count, rng):
    """(count, 3, rows, columns) poles, stretched, and bent to give each some rocker and sheer."""
    poles = surface.net.points * rng.uniform(0.85, 1.15, (count, 3, 1, 1))
    along = poles[:, 0] / surface.length - 0.5
    poles[:, 2] += rng.uniform(0, 2 * surface.draft, (count, 1, 1)) * along**2
    return poles


def nets(count=256):
    """Slicing and hydrostatics, for each hull of a batch; and the error of the coarse volume."""
    count, rng = int(count), np.random.default_rng(2027)
    hulls = draw("fair", 2 * count, rng)[0][:count]

    def each(measure, *batch, size=count):
        runs = timeit.repeat(
            lambda: hydrostatics(measure(*batch)), timer=time.process_time, number=1
        )
        return 1000 * min(runs) / size

    def fine(body, draft):
        return body.slices(draft).below(draft)

    rows = []
    for hull in hulls[:20]:
        surface = shipgen.nurbs(hull)
        poles, seams = deformations(surface, count, rng), surface.net.seams
        drafts = np.full(count, surface.draft)
        first = NetSurface(Net(poles[0], seams))
        vector, net = each(sketch, hulls), each(sketch_nets, poles, seams, drafts)
        rough = volume(sketch_nets(poles[:1], seams, drafts[:1]))[0]
        rows.append(
            {
                "vector, coarse, ms": vector,
                "net, coarse, ms": net,
                "net over vector": net / vector,
                "net, fine, ms": each(fine, first, surface.draft, size=1),
                "vector's volume, %": 100
                * abs(volume(sketch(hull[None]))[0] / shipgen.evaluate(hull)[0].volume - 1),
                "net's volume, %": 100 * abs(rough / volume(fine(first, surface.draft)) - 1),
            }
        )
    summarise(f"20 batches of {count}", rows)


def summarise(title, rows):
    print(f"{title}; median, 99%, worst")
    for name in rows[0]:
        print(f"{name:<20}", np.nanpercentile([row[name] for row in rows], [50, 99, 100]).round(3))


def main(source, count=1000):
    fair = source == "fair"
    hulls = (
        draw("fair", 2 * int(count), np.random.default_rng(2027))[0]
        if fair
        else shipgen.read_hulls(source)
    )
    hulls, rows = hulls[passes(hulls, "fair" if fair else "sound")][: int(count)], []
    with tempfile.TemporaryDirectory() as folder:
        for row, hull in enumerate(hulls):
            try:
                rows.append(examine(row, hull, Path(folder)))
            except (AssertionError, shipgen.ShipGenError) as error:
                print(f"hull {row}: {error}", flush=True)
    summarise(f"{len(rows)} of {len(hulls)} passed", rows)


if __name__ == "__main__":
    if sys.argv[1] == "nets":
        nets(*sys.argv[2:])
    else:
        main(*sys.argv[1:])
