"""Quad meshes, cages, NURBS and drawings."""

import re
from collections import Counter, defaultdict
from xml.etree import ElementTree

import ezdxf
import numpy as np
import pytest
import trimesh
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy.interpolate import BSpline
from scipy.spatial import KDTree

import shipgen_core as shipgen
from shipgen_core.files import cad
from shipgen_core.geometry.spline import clamped

seeds = st.integers(0, 10**6)
needs_cad = pytest.mark.skipif(not cad.available(), reason="cadquery is not installed")


def whole_volume(hull):
    return shipgen.evaluate(hull, draft=hull[0] * hull[shipgen.COLUMN["Dd"]], speeds=[1])[0].volume


def distances(points, mesh):
    """Upper bounds on the distances to a mesh, of which the greatest is exact."""
    solid = trimesh.Trimesh(mesh.vertices, mesh.faces, process=False)
    samples, faces = trimesh.sample.sample_surface(solid, 100_000, seed=0)
    samples, faces = (
        np.vstack([samples, solid.triangles_center]),
        np.append(faces, range(len(mesh.faces))),
    )
    near = faces[KDTree(samples).query(points, 12)[1]].ravel()
    closest = trimesh.triangles.closest_point(solid.triangles[near], np.repeat(points, 12, axis=0))
    found = np.linalg.norm(closest.reshape(-1, 12, 3) - points[:, None], axis=2).min(axis=1)
    low, high = solid.triangles.min(axis=1), solid.triangles.max(axis=1)
    for _ in range(200):  # samples can miss a long sliver, so the furthest points try every face
        point, reach = points[worst := found.argmax()], found.max()
        around = solid.triangles[((low - reach <= point) & (point <= high + reach)).all(axis=1)]
        gaps = trimesh.triangles.closest_point(around, np.tile(point, (len(around), 1))) - point
        found[worst] = np.linalg.norm(gaps, axis=1).min()
        if found.argmax() == worst:
            break
    return found


def subdivide(points, faces, creases, corners):
    """One round of Catmull and Clark's rules, with sharp creases."""
    centres, beside, around = points[faces].mean(axis=1), defaultdict(list), defaultdict(list)
    for face, quad in enumerate(faces.tolist()):
        for a, b in zip(quad, quad[1:] + quad[:1], strict=True):
            beside[min(a, b), max(a, b)].append(face)
            around[a].append((b, face))
    sharp = {(min(edge), max(edge)) for edge in creases}
    index = {edge: len(points) + len(faces) + number for number, edge in enumerate(beside)}
    middles = [
        np.mean([*points[list(e)], *(() if e in sharp else centres[f])], axis=0)
        for e, f in beside.items()
    ]
    moved = points.copy()
    for vertex, ring in around.items():
        others, nearby = np.transpose(ring)
        along = [b for b in others if (min(vertex, b), max(vertex, b)) in sharp]
        if len(along) == 2 and vertex not in corners:
            moved[vertex] = 0.75 * points[vertex] + points[along].sum(axis=0) / 8
        elif len(along) < 2 and vertex not in corners:
            pull = points[others].mean(axis=0) + centres[nearby].mean(axis=0)
            moved[vertex] = ((len(ring) - 2) * points[vertex] + pull) / len(ring)
    finer = [
        [
            q[k],
            index[tuple(sorted((q[k], q[k - 3])))],
            len(points) + f,
            index[tuple(sorted((q[k], q[k - 1])))],
        ]
        for f, q in enumerate(faces.tolist())
        for k in range(4)
    ]
    halves = [(end, index[edge]) for edge in sharp for end in edge]
    return np.vstack([moved, centres, middles]), np.array(finer), halves, corners


@given(seed=seeds, quads=st.sampled_from([500, 3000, 9000]))
def test_quad_meshes_are_closed_and_untangled(any_hull, seed, quads):
    mesh = shipgen.quad_mesh(any_hull(seed), quads)
    edges = Counter(
        map(tuple, np.stack([mesh.faces, np.roll(mesh.faces, -1, 1)], -1).reshape(-1, 2).tolist())
    )
    assert len(mesh.faces) <= quads and all(len(set(quad)) == 4 for quad in mesh.faces.tolist())
    assert all(count == 1 == edges[b, a] for (a, b), count in edges.items())
    assert all(edges[a, b] for a, b in mesh.creases.tolist())
    # Seen from abeam no face is turned over, so each side is a graph over the profile.
    triangles = mesh.triangles()
    side = triangles.vertices[triangles.faces, 1].mean(axis=1)
    assert (triangles.area_vectors[:, 1] * np.sign(side)).min() > -1e-12


def test_creases_follow_the_chine_and_the_deck_edge(hull):
    chined = hull(Beta=20, Rk=0.001, Bc=0.18, Cdrft=0)
    mesh = shipgen.quad_mesh(chined)
    edges = mesh.vertices[mesh.creases]
    amidships = edges[(np.abs(edges[..., 0] - 5) < 1.5).all(axis=1)].reshape(-1, 3)
    assert np.unique(amidships[:, 2].round(2)) == approx(
        [0, 0.9 * np.tan(np.radians(20)), 1], abs=0.006
    )


def test_subdivided_cage_lies_on_the_hull(ship):
    cage = shipgen.cage(ship)
    surface = cage.vertices, cage.faces, cage.creases.tolist(), set(cage.corners.tolist())
    for _ in range(3):
        surface = subdivide(*surface)
    assert len(cage.faces) < 800
    assert distances(surface[0], shipgen.mesh(ship, 50_000)).max() < 0.0015 * 100


@given(spans=st.integers(1, 30))
def test_basis_is_the_clamped_uniform_one(spans):
    at, knots = np.linspace(0, 1, 50), np.clip(np.arange(-3, spans + 4) / spans, 0, 1)
    assert clamped(spans, at) == approx(BSpline.design_matrix(at, knots, 3).toarray(), abs=1e-10)


@settings(max_examples=12)
@given(seed=seeds.map(lambda seed: 2 * seed))
def test_nurbs_lie_on_the_hull(any_hull, seed):
    surface, at = shipgen.nurbs(any_hull(seed)), np.linspace(0, 1, 41)
    points = np.vstack([patch.points(at, at).reshape(-1, 3) for patch in surface.patches])
    assert distances(points, shipgen.mesh(any_hull(seed), 100_000)).max() < 0.0005 * 10


@needs_cad
@pytest.mark.parametrize("kind", ["step", "iges"])
@pytest.mark.parametrize("seed", range(6))
def test_solids_read_back_at_true_size(any_hull, tmp_path, capfd, kind, seed):
    import cadquery

    shipgen.export(tmp_path / f"a.{kind}", any_hull(seed))
    shape = cadquery.Shape.cast(cad.read_shape(tmp_path / f"a.{kind}", kind)[0])
    assert shape.isValid() and len(shape.Solids()) == 1 and capfd.readouterr() == ("", "")
    assert shape.Volume(1e-6) / 1e9 == approx(whole_volume(any_hull(seed)), rel=0.002)


@needs_cad
def test_shell_has_its_thickness(ship, tmp_path):
    import cadquery

    from shipgen_core.forms.hulls import as_hull

    inside = as_hull(ship).body.shell(0.3)[1].resampled(3000).points.reshape(3, -1).T
    inside = inside[(inside[:, 2] < 8.5) & (inside[:, 1] > 0.05)]
    walls = distances(inside, shipgen.mesh(ship))
    assert np.percentile(walls, [1, 50, 95]) == approx(0.3, rel=0.1)
    shipgen.export(tmp_path / "a.step", ship, thickness=0.3)
    solid, plating = (
        cadquery.importers.importStep(str(tmp_path / "a.step")).val(),
        shipgen.evaluate(ship, draft=9)[0],
    )
    assert solid.isValid() and solid.Volume() / 1e9 == approx(0.3 * plating.wetted_area, rel=0.05)
    with pytest.raises(shipgen.ShipGenError, match="no room"):
        shipgen.export(tmp_path / "b.step", ship, thickness=6)


def test_lines_plans(ship, tmp_path):
    for kind in ("svg", "pdf", "dxf"):
        shipgen.export(tmp_path / f"a.{kind}", ship)
    assert len(ElementTree.parse(tmp_path / "a.svg").findall(".//{*}polyline")) > 100
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")
    drawing = ezdxf.readfile(tmp_path / "a.dxf")
    curves = [
        np.array(e.get_points("xy"))
        for e in drawing.modelspace().query('*[layer=="design waterline"]')
    ]
    x, y = max(curves, key=len).T
    (e,) = shipgen.evaluate(ship)
    assert drawing.units == ezdxf.units.M
    assert abs(np.sum(np.diff(x) * (y[1:] + y[:-1] - 2 * y.min()))) == approx(
        e.waterplane_area, rel=0.002
    )


def test_obj_keeps_quads_and_creases(ship, tmp_path):
    shipgen.export(tmp_path / "a.obj", ship, cage=True)
    text, cage = (tmp_path / "a.obj").read_text(), shipgen.cage(ship)
    assert len(re.findall(r"^f \d+ \d+ \d+ \d+$", text, re.M)) == len(cage.faces)
    assert text.count("t crease") == len(cage.creases)
