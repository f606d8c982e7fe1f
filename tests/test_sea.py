"""The sea wets what it can reach: appendages, open water, open boats and faulty plating."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from manifold3d import Manifold
from pytest import approx
from solids import afloat, arrays, below, box, centroid, lever, manifold, measure, pontoon, union

import shipgen_core as shipgen
from shipgen_core import ShipGenError
from shipgen_core.geometry.mesh import Mesh
from shipgen_core.geometry.search import pierce
from shipgen_core.geometry.topology import half_edges, unmatched

UPRIGHT = {"up": "z", "bow": "x"}


def as_stl(vertices, faces, rng):
    """Loose triangles in single precision, wound either way."""
    faces = np.where(rng.random((len(faces), 1)) < 0.5, faces, faces[:, ::-1])
    corners = vertices[rng.permutation(faces)].reshape(-1, 3).astype(np.float32)
    return corners, np.arange(len(corners)).reshape(-1, 3)


def without(vertices, faces, gone):
    """Less the faces whose corners all satisfy a test of x, y and z."""
    return vertices, faces[~gone(*vertices.T)[faces].all(axis=1)]


def joined(*meshes):
    firsts = np.cumsum([0, *(len(vertices) for vertices, _ in meshes)])
    faces = [mesh[1] + first for mesh, first in zip(meshes, firsts, strict=False)]
    return np.vstack([vertices for vertices, _ in meshes]), np.vstack(faces)


def sheet(*corners):
    return np.array(corners, dtype=float), np.array([[0, 1, 2], [0, 2, 3]])


def assembly(rng):
    parts = [pontoon(rng.uniform(30, 45), rng.uniform(7, 12), rng.uniform(4, 6))]
    kinds = Manifold.cube([1, 1, 1], True), Manifold.cylinder(1, 0.5, 0.5, 24, True)
    for kind in rng.integers(4, size=rng.integers(1, 8)):
        if kind == 3:  # on whole metres, so that faces, edges and corners coincide
            low = rng.integers([0, -6, -2], [30, 5, 4])
            parts.append(box(*np.transpose([low, low + rng.integers(1, 6, 3)])))
        else:
            solid = (*kinds, Manifold.sphere(0.5, 20))[kind].scale(
                rng.uniform(0.3, 1, 3) * [14, 6, 5]
            )
            solid = solid.rotate(rng.uniform(-180, 180, 3) * rng.choice([0, 0.1, 1]))
            parts.append(solid.translate(rng.uniform([2, -8, -1], [36, 8, 6])))
    return parts


@settings(max_examples=25)
@given(seed=st.integers(0, 10**6))
def test_assemblies_agree_with_an_exact_clip(seed):
    rng = np.random.default_rng(seed)
    parts = assembly(rng)
    whole, level = union(*parts), rng.uniform(1, 3.2)
    vertices, faces = as_stl(*arrays(*parts), rng) if seed % 2 else arrays(*parts)
    # Turn them to any of a file's axes, and move them.
    order, signs = np.roll([0, 1, 2], seed % 3), np.array([[1, 1, 1], [-1, -1, 1], [1, -1, -1]])
    signs, shift = signs[seed // 3 % 3], rng.uniform(-100, 100, 3)
    moved = np.empty_like(vertices, dtype=float)
    moved[:, order] = vertices * signs + shift
    bow, _, up = (
        "+-"[int(sign < 0)] + "xyz"[axis] for sign, axis in zip(signs, order, strict=True)
    )

    hull = shipgen.shape_from(moved, faces, up=up, bow=bow)
    draft = hull.draft_at(level * signs[2] + shift[2])
    (e,) = shipgen.evaluate(hull, draft=draft, kg=draft, speeds=[1], curves=True)
    volume, area = afloat(whole, level)
    assert e.volume == approx(volume, rel=1e-3)
    assert e.wetted_area == approx(area, rel=5e-3)
    gravity = [*centroid(below(whole, level))[:2], level]
    exact = [lever(whole, volume, gravity, heel) for heel in (10, 30, 55)]
    assert [e.stability.gz[k] for k in (2, 6, 11)] == approx(exact, abs=0.01)
    assert not len(unmatched(*half_edges(shipgen.mesh(hull).faces)))


@settings(max_examples=10)
@given(seed=st.integers(0, 10**6))
def test_assemblies_turned_at_any_angle(seed):
    rng = np.random.default_rng(seed)
    turn = rng.uniform([-20, -3, -180], [20, 3, 180])
    parts = [part.rotate(turn) for part in assembly(rng)]
    e = measure(*arrays(*parts), UPRIGHT, waterline=2.5)
    assert (e.volume, e.wetted_area) == approx(afloat(union(*parts), 2.5), rel=1e-3)


def shaft(y):
    return Manifold.cylinder(12, 0.2, 0.2, 16).rotate([0, 83, 0]).translate([1, y, -1.1])


def bodies():
    return {
        "rudders and shafts": [pontoon(), shaft(2), shaft(-2), box((1, 3), (1.9, 2.1), (-2, 1))],
        "semi-submersible": [
            *(box((0, 80), (y - 6, y + 6), (0, 1.5)) for y in (-24, 24)),
            *(box((x, x + 9), (y - 4, y + 4), (1, 20)) for x in (10, 61) for y in (-24, 24)),
            box((8, 72), (-28, 28), (20, 25)),
        ],
        "dock": [
            box((0, 60), (-10, 10), (0, 1.5)),
            *(box((0, 60), (y, y + 2), (0, 8)) for y in (-10, 8)),
        ],
        "well under a deck": [pontoon(60, 14, 8) - box((-1, 20), (-4, 4), (1, 6))],
        "well with a skylight": [
            pontoon(60, 14, 8) - box((-1, 30), (-4, 4), (1, 4)) - box((15, 30), (-4, 4), (2, 9))
        ],
        "moonpool": [pontoon(60, 14, 6) - box((20, 28), (-3, 3), (-1, 7))],
        "thruster tunnel": [
            pontoon()
            - Manifold.cylinder(20, 0.6, 0.6, 20, True).rotate([90, 0, 0]).translate([31, 0, 1.2])
        ],
        "deck awash": [pontoon(depth=1.5), box((0, 28), (-2, 2), (0, 6))],
        "bulwark": [pontoon(depth=4.2) - pontoon(39, 9.7, 5, 3).translate([0.15, 0, 0])],
        "casings": [pontoon(depth=3), *(box((4, 16), (y - 1, y + 1), (3, 9)) for y in (-3.5, 3.5))],
    }


@pytest.mark.parametrize("loose", [False, True])
@pytest.mark.parametrize("name", list(bodies()))
def test_open_water_is_not_hull(name, loose):
    whole, mesh = union(*bodies()[name]), arrays(*bodies()[name])
    mesh = as_stl(*mesh, np.random.default_rng(0)) if loose else mesh
    e = measure(*mesh, waterline=2.2, kg=2, curves=True)
    volume, area = afloat(whole, 2.2)
    assert (e.volume, e.wetted_area) == approx((volume, area), rel=1e-4)
    assert e.waterplane_area == approx(whole.slice(2.2).area(), rel=1e-4)
    gravity = [*centroid(below(whole, 2.2))[:2], 2 + e.source.keel]
    exact = [lever(whole, volume, gravity, heel) for heel in (15, 40)]
    assert [e.stability.gz[3], e.stability.gz[8]] == approx(exact, abs=0.002)
    assert e.stability.flooding == 90


def test_a_bulwark_with_no_thickness_holds_no_buoyancy():
    deck = without(*arrays(pontoon(depth=3)), lambda x, y, z: z < 2.9)
    deck = deck[0], deck[1][(deck[0][deck[1], 2] > 2.9).all(axis=1)]
    sides = without(*arrays(pontoon(depth=4.1)), lambda x, y, z: z > 4)
    found, wanted = (
        measure(*mesh, draft=2.4, kg=2.5, curves=True)
        for mesh in (joined(sides, deck), arrays(pontoon(depth=3)))
    )
    assert found.depth == approx(3)
    assert found.stability.gz == approx(wanted.stability.gz, abs=0.002)


def open_shell():
    return pontoon(6, 2, 0.8) - pontoon(5.8, 1.9, 1, 0.05).translate([0.05, 0, 0])


def boats():
    outer = pontoon(6, 2, 0.8)
    thwarts = [box((x, x + 0.25), (-0.97, 0.97), (0.5, 0.54)) for x in (1, 3)]
    frames = [box((x, x + 0.05), (-0.97, 0.97), (0.02, 0.2)) for x in (0.5, 2, 3.5)]
    bulkhead = sheet((2, -1, 0), (2, 1, 0), (2, 1, 0.7), (2, -1, 0.7))
    planks = [
        open_shell() - box((-1, 7), (-2, 2), (-1, 0.05)),
        pontoon(6, 2, 0.05),
    ]
    return {
        "one skin": without(*arrays(outer), lambda x, y, z: z > 0.7),
        "one skin, fitted out": joined(
            without(*arrays(outer), lambda x, y, z: z > 0.7), arrays(*thwarts), bulkhead
        ),
        "a thick shell": arrays(open_shell()),
        "a thick shell, fitted out": arrays(open_shell(), *thwarts, *frames),
        "bottom and sides apart": arrays(*planks),
    }


@pytest.mark.parametrize("name", list(boats()))
def test_an_open_boat_displaces_until_its_gunwale_goes_under(name):
    e = measure(*boats()[name], draft=0.45, kg=0.4, curves=True)
    decked = measure(*arrays(pontoon(6, 2, 0.8)), draft=0.45, kg=0.4, curves=True)
    assert (e.volume, e.wetted_area, e.km) == approx(
        (decked.volume, decked.wetted_area, decked.km), rel=1e-3
    )
    assert e.depth == approx(0.8, rel=0.01)
    assert e.stability.flooding == approx(np.degrees(np.arctan(0.35)), abs=1.5)
    assert e.stability.heel[-1] <= e.stability.flooding
    assert e.stability.gz[:4] == approx(decked.stability.gz[:4], abs=1e-3)
    assert e.stability.criteria[3].met is False and e.stability.limiting_kg is None
    assert measure(*boats()[name], mass=e.displacement).draft == approx(0.45, rel=1e-4)
    with pytest.raises(ShipGenError, match="gunwale"):
        measure(*boats()[name], draft=0.85)
    closed = measure(*boats()[name], draft=0.45, kg=0.4, curves=True, decked=True)
    assert closed.stability.gz == approx(decked.stability.gz, abs=0.01)


def test_a_deep_centreboard_does_not_make_the_floor_a_deck():
    board = box((2.5, 3), (-0.02, 0.02), (-1.5, 0.03))
    e = measure(*arrays(open_shell(), board), waterline=0.45)
    assert (e.volume, e.wetted_area) == approx(afloat(union(pontoon(6, 2, 0.8), board), 0.45))
    assert e.canoe_draft == approx(0.45, abs=0.01)


def test_a_boat_floods_at_the_lowest_part_of_its_rim():
    notched = open_shell() - box((-1, 0.1), (-0.25, 0.25), (0.6, 1))
    e = measure(*arrays(notched), draft=0.3, kg=0.3, curves=True)
    decked = measure(*arrays(pontoon(6, 2, 0.8)), draft=0.3, kg=0.3, curves=True)
    assert e.volume == approx(decked.volume)
    assert e.stability.gz[:6] == approx(decked.stability.gz[:6], abs=0.005)
    with pytest.raises(ShipGenError, match="gunwale"):
        measure(*arrays(notched), draft=0.65)


def test_a_half_decked_boat_floods_at_its_cockpit():
    cockpit = pontoon(5.8, 1.9, 0.75, 0.05).translate([0.05, 0, 0]) + box(
        (1, 3.5), (-0.5, 0.5), (0.5, 1)
    )
    e = measure(*arrays(pontoon(6, 2, 0.8) - cockpit), draft=0.3, kg=0.3, curves=True)
    decked = measure(*arrays(pontoon(6, 2, 0.8)), draft=0.3, kg=0.3, curves=True)
    assert e.volume == approx(decked.volume)
    assert 40 < e.stability.flooding < 70
    assert e.stability.gz[:9] == approx(decked.stability.gz[:9], abs=0.002)


def test_plates_count_on_both_sides_and_displace_nothing():
    plates = [
        sheet((8, 0, 1), (14, 0, 1), (14, 0, -1), (8, 0, -1)),  # a skeg, half inside the hull
        *(sheet((10, y, 0.5), (25, y, 0.5), (25, 1.1 * y, 0), (10, 1.1 * y, 0)) for y in (-5, 5)),
        *(sheet((2, 5 * s, 1), (4, 5 * s, 1), (4, 6 * s, 1), (2, 6 * s, 1)) for s in (-1, 1)),
    ]
    e = measure(*joined(arrays(pontoon()), *plates), waterline=2)
    volume, area = afloat(pontoon(), 2)
    assert e.volume == approx(volume)
    assert e.wetted_area == approx(area + 2 * (6 + 2 * 15 * 0.5**0.5 + 2 * 2), rel=1e-4)


@pytest.fixture(scope="module")
def plating(ship):
    mesh = shipgen.mesh(ship, 3000)
    return mesh.vertices, mesh.faces, measure(mesh.vertices, mesh.faces, draft=5)


@pytest.mark.parametrize("axis, at, width", [(0, 50, 1.5), (0, 20, 0.01), (1, 0, 0.1), (2, 3, 0.2)])
def test_cracks_anywhere(plating, axis, at, width):
    vertices, faces, whole = plating
    solid = manifold(vertices, faces)
    slab = [(-200, 200)] * 3
    slab[axis] = (at - width / 2, at + width / 2)
    cut = arrays(solid - box(*slab))
    e = measure(*without(*cut, lambda *p: np.abs(p[axis] - at) < 0.5001 * width), draft=5)
    assert (e.volume, e.wetted_area, e.km) == approx(
        (whole.volume, whole.wetted_area, whole.km), rel=1e-3
    )


def test_a_missing_side_is_taken_from_the_other(plating):
    vertices, faces, whole = plating
    mesh = without(vertices, faces, lambda x, y, z: (np.abs(x - 70) < 12) & (y > 1) & (z < 7))
    e = measure(*mesh, draft=5)
    assert (e.volume, e.wetted_area) == approx((whole.volume, whole.wetted_area), rel=3e-3)


def test_too_much_missing_is_refused(plating):
    vertices, faces, _ = plating
    mesh = without(
        vertices, faces, lambda x, y, z: (np.abs(x - 50) < 20) & (np.abs(y) > 3) & (z < 4)
    )
    with pytest.raises(ShipGenError, match="missing"):
        measure(*mesh, draft=5)


def test_each_face_twice_and_a_second_copy(plating, ship):
    vertices, faces, whole = plating
    other = shipgen.mesh(ship, 2000)
    for mesh in (
        (vertices, np.vstack([faces, faces[:, ::-1]])),
        (vertices, np.vstack([faces, faces])),
        joined((vertices, faces), (other.vertices, other.faces)),
    ):
        e = measure(*mesh, draft=5)
        assert (e.volume, e.wetted_area) == approx((whole.volume, whole.wetted_area), rel=3e-3)


def test_appendages_on_an_open_half_add_their_own_area(plating):
    vertices, faces, _ = plating
    half = without(vertices, faces, lambda x, y, z: (y <= 0) | (z > 8.999))
    rudder = box((1, 5), (2.9, 3.1), (0.5, 6))
    e = measure(*joined(half, arrays(rudder)), draft=5)
    assert e.source.half
    exact = afloat(union(manifold(vertices, faces), rudder, rudder.mirror([0, 1, 0])), 5)
    assert (e.volume, e.wetted_area) == approx(exact, rel=1e-4)


def test_rays_that_crowd_on_a_tiny_feature_each_enter_and_leave_it():
    """CAD programs can spend most of a mesh's faces on one small blend."""
    mesh = Mesh(*arrays(pontoon(), Manifold.sphere(0.01, 400).translate([20, 0, 5])))
    origins = mesh.centres - 1e-6 * mesh.normals
    hits = pierce(mesh, origins, np.array([0.0123, 1.0, 0.0371]))
    ahead = np.bincount(hits.line, hits.distance > 0, len(mesh.faces))
    assert (ahead == 1).all() and len(hits.line) == 2 * len(mesh.faces)


def test_a_waterline_in_metres_on_a_hull_in_millimetres_is_a_question():
    vertices, faces = arrays(pontoon().scale([1000] * 3))
    assert measure(vertices, faces, {"units": "mm"}, waterline=2000).draft == approx(2)
    with pytest.raises(shipgen.Unsettled, match="give it in mm"):
        measure(vertices, faces, {"units": "mm"}, waterline=2)
