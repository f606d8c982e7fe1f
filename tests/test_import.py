"""Hulls that users bring, in every state of repair."""

import gzip
import json

import numpy as np
import pytest
import trimesh
from pytest import approx

import shipgen_core as shipgen
from shipgen_core import ShipGenError

FIGURES = ("volume", "wetted_area", "waterplane_area", "lwl", "bwl", "kb", "km")


def measure(vertices, faces, draft=5, **reading):
    return shipgen.evaluate(shipgen.shape_from(vertices, faces, **reading), draft=draft)[0]


def assert_same(found, wanted, rel=0.003):
    for name in FIGURES:
        assert getattr(found, name) == approx(getattr(wanted, name), rel=rel), name


def box(length, beam, depth, y=0.0, z=0.0):
    solid = trimesh.creation.box([length, beam, depth]).apply_translation([0, y, z + depth / 2])
    return solid


@pytest.fixture(scope="module")
def solid(ship):
    mesh = shipgen.mesh(ship)
    return trimesh.Trimesh(mesh.vertices, mesh.faces, process=False)


@pytest.fixture(scope="module")
def exact(ship):
    return shipgen.evaluate(ship)[0]


def test_hulls_through_their_own_meshes(any_hull):
    speeds, errors = np.array([0.2, 0.3, 0.45]) * 9.9, []
    for hull in map(any_hull, range(100, 180, 2)):
        (wanted,), mesh = shipgen.evaluate(hull, speeds=speeds), shipgen.mesh(hull)
        shape = shipgen.shape_from(mesh.vertices, mesh.faces)
        (found,) = shipgen.evaluate(shape, draft=wanted.draft, speeds=speeds)
        assert (found.source.up, found.source.bow) == ("+z", "+x")
        assert (found.volume, found.depth) == approx((wanted.volume, wanted.depth), rel=0.002)
        pairs = zip(found.resistance, wanted.resistance, strict=True)
        errors.append(max(abs(a.wave / b.wave - 1) for a, b in pairs))
    # A barely immersed transom is sensitive to the mesh, and a few such hulls miss 3%.
    assert np.mean(np.array(errors) < 0.03) >= 0.95 and max(errors) < 0.07


def _mixed(m, rng):
    return m.vertices, np.where(rng.random((len(m.faces), 1)) < 0.5, m.faces, m.faces[:, ::-1])


def _open_deck(m, _=None):
    return m.vertices, m.faces[m.face_normals[:, 2] < 0.999]


def _cracked(m, rng):
    corners = m.triangles + 0.02 * (m.triangles_center[:, None] - m.triangles)
    return corners.reshape(-1, 3), np.arange(3 * len(corners)).reshape(-1, 3)


def _holed(m, rng):
    hole = np.linalg.norm(np.abs(m.triangles_center) - [60, 8, 3.5], axis=1) < 1.2
    return m.vertices, m.faces[~hole & (rng.random(len(hole)) > 0.01)]


def _half(m, _):
    return m.vertices, m.faces[m.triangles_center[:, 1] < 0]


def _doubled(m, _):
    return np.vstack([m.vertices, m.vertices + 1e-3]), np.vstack(
        [m.faces, m.faces[::3] + len(m.vertices)]
    )


def _solidified(m, _):
    vertices, faces = _open_deck(m)
    inner = (vertices - [50, 0, 9]) * [0.99, 0.96, 0.97] + [50, 0, 9]
    return np.vstack([vertices, inner]), np.vstack([faces, faces[:, ::-1] + len(vertices)])


def _with_house(m, _):
    both = m + box(20, 9, 8, z=8.5).apply_translation([45, 0, 0])
    return both.vertices, both.faces


@pytest.mark.parametrize(
    "spoil", [_mixed, _open_deck, _cracked, _holed, _half, _doubled, _solidified, _with_house]
)
def test_faults_do_not_change_the_figures(solid, exact, spoil):
    found = measure(*spoil(solid, np.random.default_rng(0)))
    assert_same(found, exact, rel=0.006)
    assert found.depth == approx(9, rel=0.01)


@pytest.mark.parametrize(
    ("columns", "signs", "up", "bow"),
    [
        ([0, 1, 2], [-1, 1, 1], "+z", "-x"),
        ([0, 2, 1], [1, 1, 1], "+y", "+x"),
        ([1, 0, 2], [1, -1, 1], "+z", "-y"),
        ([1, 2, 0], [1, 1, 1], "+y", "+z"),
    ],
)
@pytest.mark.parametrize("spoil", [_mixed, _half])
def test_axes_are_found(solid, exact, spoil, columns, signs, up, bow):
    vertices, faces = spoil(solid, np.random.default_rng(0))
    found = measure(vertices[:, columns] * signs + [7, 3, -40], faces)
    assert_same(found, exact)
    assert (found.source.up, found.source.bow) == (up, bow)
    assert found.lcb_percent == approx(exact.lcb_percent, abs=0.1)


def test_what_the_file_cannot_settle_names_an_option(solid, exact):
    with pytest.raises(ShipGenError, match="--units"):
        measure(1000 * solid.vertices, solid.faces)
    assert_same(measure(1000 * solid.vertices, solid.faces, units="mm"), exact)
    assert_same(measure(solid.vertices / 25, solid.faces, scale=25), exact)
    with pytest.raises(ShipGenError, match="--up"):
        measure(solid.vertices * [1, 1, -1], solid.faces)
    shape = shipgen.shape_from(solid.vertices * [1, 1, -1] + 2, solid.faces, up="-z")
    assert_same(shipgen.evaluate(shape, waterline=-3)[0], exact)
    with pytest.raises(ShipGenError, match="--draft"):
        shipgen.evaluate(shape)
    for angle, axis in ((0.3, [1, 0, 0]), (0.05, [0, 0, 1])):
        askew = trimesh.transformations.rotation_matrix(angle, axis)[:3, :3]
        assert "askew" in measure(solid.vertices @ askew.T, solid.faces, up="z").warnings[0]


def test_box_barge_is_exact():
    barge = box(40, 10, 4)
    e = measure(barge.vertices, barge.faces, 2)
    assert (e.volume, e.wetted_area, e.km, e.lwl) == approx((800, 600, 1 + 100 / 24, 40), rel=1e-4)


@pytest.mark.parametrize("bridged", [False, True])
def test_twin_hulls(solid, exact, bridged):
    parts = [solid.copy().apply_translation([0, y, 0]) for y in (-20, 20)]
    twin = trimesh.util.concatenate(
        parts + [box(60, 40, 2, z=7).apply_translation([45, 0, 0])] * bridged
    )
    e = measure(twin.vertices, twin.faces)
    assert (e.volume, e.wetted_area) == approx((2 * exact.volume, 2 * exact.wetted_area), rel=0.003)
    assert e.ixx == approx(2 * (exact.ixx + 400 * exact.waterplane_area), rel=0.003)
    assert e.resistance[3].friction == approx(2 * exact.resistance[3].friction, rel=0.02)
    assert e.resistance[3].holtrop is None and any("multihull" in note for note in e.warnings)


def test_twin_hulls_interfere_only_when_close():
    x, z = np.meshgrid(np.linspace(-0.5, 0.5, 61), np.linspace(0, 0.1, 25))
    y = 0.04 * (1 - 4 * x**2) * (1 - np.maximum(1 - z / 0.0625, 0) ** 2)
    grid = np.arange(x.size).reshape(x.shape)
    quads = np.stack([grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]], -1).reshape(
        -1, 4
    )

    def waves(*offsets):
        sides = [np.stack([x, c + s * y, z], -1).reshape(-1, 3) for c in offsets for s in (1, -1)]
        faces = np.vstack([quads + k * x.size for k in range(len(sides))])
        shape = shipgen.shape_from(np.vstack(sides), faces, up="z", bow="x")
        return shipgen.evaluate(shape, draft=0.0625, speeds=[0.5 * 9.81**0.5])[0].resistance[0].wave

    assert waves(-1.0, 1.0) == approx(2 * waves(0), rel=0.02)
    assert 2.6 < waves(-0.1, 0.1) / waves(0) < 4  # touching, they would make one wave twice as high


def test_a_tunnel_is_not_filled():
    parts = trimesh.util.concatenate([box(40, 10, 3, z=1), box(40, 2, 1.5, 4), box(40, 2, 1.5, -4)])
    e = measure(parts.vertices, parts.faces, 2)
    assert (e.volume, e.wetted_area) == approx((560, 400 + 160 + 80 + 28), rel=0.002)


@pytest.mark.parametrize(
    "name", ["a.stl", "a.obj", "a.ply", "a.glb", "a.gltf", "a.3mf", "é b.STL.gz"]
)
def test_formats(solid, exact, tmp_path, name):
    if name.endswith(".gz"):
        (tmp_path / name).write_bytes(gzip.compress(solid.export(file_type="stl_ascii").encode()))
    else:
        solid.copy().apply_scale(1000 if name.endswith("3mf") else 1).export(tmp_path / name)
    assert_same(shipgen.evaluate(shipgen.read_shape(tmp_path / name), draft=5)[0], exact)


@pytest.mark.parametrize("kind", ["stl", "stl_ascii", "obj", "ply", "glb", "3mf", "gz"])
@pytest.mark.parametrize("share", [0, 0.3, 0.9])
def test_empty_and_truncated_files(solid, tmp_path, kind, share):
    data = solid.export(file_type=kind.replace("gz", "stl"))
    data = data.encode() if isinstance(data, str) else gzip.compress(data) if kind == "gz" else data
    path = tmp_path / f"a.{kind.replace('gz', 'stl.gz').removesuffix('_ascii')}"
    path.write_bytes(data[: int(share * len(data))])
    with pytest.raises(ShipGenError, match="truncated" if share else "empty"):
        shipgen.read_shape(path)


def test_bad_geometry_names_its_cause(solid):
    with pytest.raises(ShipGenError, match="flat sheet"):
        measure(solid.vertices * [1, 0, 1], solid.faces)
    with pytest.raises(ShipGenError, match="NaN"):
        measure(np.where(solid.vertices > 95, np.nan, solid.vertices), solid.faces)
    shape = shipgen.shape_from(solid.vertices, solid.faces)
    for waterline, words in ((-1, "keel line is above the water"), (12, "under water")):
        with pytest.raises(ShipGenError, match=words):
            shipgen.evaluate(shape, waterline=waterline)


@pytest.mark.parametrize(
    ("name", "options", "volume", "area", "slack"),
    [
        ("DTC-scaled.stl", "--draft 0.244", 0.82671, 6.2448, 1),
        ("wigley.stl", "--waterline 0", 0.0027689, 0.148735, 1),
        ("dtmb5415.stl", "--draft 6.15", 8386.5, 2985.4, 1),
        ("kvlcc2_half_rough.stl", "--draft 20.8", 312622, 27194, None),
        ("dtmb5415_model_half_mm.stl", "--waterline 0 --units mm --bow -x", 0.5495, 4.836, 1),
        ("dtmb5415_model_half.iges", "--waterline 0", 0.5495, 4.836, 1),
        ("npl_half_mm.stl", "--draft 1.681 --units mm", 99.21, 149.6, 1),
        ("npl_half.iges", "--waterline 0", 99.21, 149.6, 1),
        ("wigley_half.iges", "--waterline 0", 0.0434, 0.9299, 1),
    ],
)
def test_benchmark_hulls(request, benchmark_hull, name, options, volume, area, slack):
    run = request.getfixturevalue("shipgen")
    status, out, _ = run("evaluate", benchmark_hull(name), *options.split(), "--json")
    (record,) = json.loads(out)
    # The rough tanker is compared with the published ship, and the others with their own faces.
    assert status == 0 and record["volume"] == approx(volume, rel=0.005 if slack else 0.02)
    assert record["wetted_area"] == approx(area, rel=0.01 if slack else 0.02)
