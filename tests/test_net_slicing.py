"""Surfaces measured from their own splines, against closed forms and exact clips of meshes."""

from dataclasses import replace

import numpy as np
import pytest
import trimesh
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from trimesh.intersections import slice_faces_plane

import shipgen_core as shipgen
from shipgen_core.analysis.hydrostatics import hydrostatics
from shipgen_core.files.meshes import read_mesh
from shipgen_core.geometry.net import Net
from shipgen_core.geometry.net_slicing import fine_columns, is_stack, sketch_nets
from shipgen_core.geometry.net_surface import NetSurface
from shipgen_core.geometry.spline import clamped, fitting, places


def net_of(*patches, rows=6, columns=12):
    """The net of patches, each a function from places (up, along) to (x, y, z)."""
    up, along = np.meshgrid(places(rows), places(columns), indexing="ij")
    to_rows, to_columns = fitting(clamped, rows)[0], fitting(clamped, columns)[0]
    poles = [to_rows @ np.array(np.broadcast_arrays(*f(up, along))) @ to_columns.T for f in patches]
    points = np.concatenate([poles[0], *(patch[:, 1:] for patch in poles[1:])], axis=1)
    return Net(points, tuple(range(0, points.shape[1], rows + 2)))


def boat(rocker=0.5, sheer=0.4, chine=0.5, transom=0.6, flat=0.0):
    """10 m long, with an overhang at each end, and a chine that rises to the stem."""

    def curves(v):
        plan = (1 - v**3) * (transom + (1 - transom) * (1 - (1 - v) ** 3))
        keel = np.array([9 * v, flat * plan, rocker * (2 * v - 1) ** 2])
        knuckle = np.array([9.5 * v, 1.2 * plan, keel[2] + 0.2 + chine * v**3])
        return keel, knuckle, np.array([10 * v, 1.5 * plan, 1.5 + sheer * (2 * v - 0.6) ** 2])

    def ruled(first):
        return lambda u, v: (1 - u) * curves(v)[first] + u * curves(v)[first + 1]

    return net_of(ruled(0), ruled(1), rows=3)


def afloat(surface, draft):
    return hydrostatics(surface.slices(draft).below(draft))


def assert_as_clipped(surface, draft):
    mesh, down = surface.mesh(60_000), np.array([0, 0, -1.0])
    vertices, faces, _ = slice_faces_plane(mesh.vertices + draft * down, mesh.faces, down, 0 * down)
    wet = trimesh.Trimesh(vertices, faces, process=False)
    (e,) = shipgen.evaluate(surface, draft=draft)
    assert e.volume == approx(wet.volume, rel=1e-3)
    assert e.wetted_area == approx(wet.area, rel=5e-3)
    assert e.waterplane_area == approx(-wet.area_faces @ wet.face_normals[:, 2], rel=2e-3)
    assert e.lcb == approx(wet.center_mass[0], abs=2e-4 * surface.length)


@pytest.mark.parametrize("skew", [0, 0.7])
def test_wigley_hull_however_its_rows_run(skew):
    def side(u, v):
        z = u + skew * u * (1 - u) * (2 * v - 1)
        return 100 * v, 5 * 4 * v * (1 - v) * z * (2 - z), 6.25 * z

    net = net_of(side)
    fine = afloat(NetSurface(net), 6.25)
    coarse = hydrostatics(sketch_nets(net.points[None], net.seams, np.array([6.25])))
    for e, tolerance in ((fine, 2e-4), (coarse, 3e-3)):  # of the chords that stand for curves
        assert e.volume == approx(4 / 9 * 100 * 10 * 6.25, rel=tolerance)
        assert e.waterplane_area == approx(2 / 3 * 100 * 10, rel=tolerance)
        assert e.kb == approx(5 / 8 * 6.25, rel=tolerance)
        assert e.ixx == approx(4 / 105 * 100 * 10**3, rel=3 * tolerance)
        assert e.wetted_area == approx(0.14879 * 100**2, rel=tolerance)


@pytest.mark.parametrize("draft", [0.2, 0.6, 1.0])
def test_cap_of_a_sphere_whose_waterlines_end_on_the_keel(draft):
    def side(u, v):
        radius = np.sin(np.pi * v)
        across, down = np.sin(0.5 * np.pi * u), np.cos(0.5 * np.pi * u)
        return -np.cos(np.pi * v), radius * across, 1 - radius * down

    e = afloat(NetSurface(net_of(side)), draft)
    assert e.volume == approx(np.pi * draft**2 * (1 - draft / 3), rel=1e-3)
    assert e.wetted_area == approx(2 * np.pi * draft, rel=2e-3)
    assert e.lwl == approx(2 * np.sqrt(draft * (2 - draft)), rel=1e-3)


@pytest.mark.parametrize("aft, fore", [(0, 1), (1, 0)])
def test_punt_with_a_sloping_flat_bottom(aft, fore):
    def side(u, v):
        return 10 * v, 1, 2 * u + (1 - u) * (aft + (fore - aft) * v)

    e = afloat(NetSurface(net_of(side)), 0.5)
    assert (e.volume, e.lwl) == approx((2.5, 5), rel=1e-6)
    assert e.wetted_area == approx(2 * np.hypot(5, 0.5) + 2.5 + 1, rel=1e-6)


@settings(max_examples=12)
@given(*[st.floats(0, 0.6)] * 5, st.floats(0.1, 1))
def test_boats_with_sheer_rocker_and_a_rising_chine(rocker, sheer, chine, transom, flat, share):
    surface = NetSurface(boat(rocker, sheer, chine, transom, flat).untangled())
    assert surface.depth == approx(1.5, rel=1e-4)
    assert_as_clipped(surface, share * surface.depth)


def test_slices_hold_the_sheer_above_the_depth():
    surface = NetSurface(boat().untangled())
    slices = surface.slices()
    assert hydrostatics(slices.below(2.2)).lwl < 1 and np.ptp(slices.x) == approx(10)
    assert slices.section_areas(np.linspace(0, 10, 501)).mean() * 10 == approx(
        surface.mesh().volume, rel=3e-3
    )


@pytest.mark.parametrize("seed", range(6))
def test_nurbs_evaluate_as_their_hull_does(any_hull, seed):
    hull = any_hull(seed)
    speeds = np.array([0.25, 0.35, 0.45]) * np.sqrt(9.81 * hull[0])
    exact, e = shipgen.evaluate([hull, shipgen.nurbs(hull)], speeds=speeds)
    assert e.draft == exact.draft and e.depth == approx(exact.depth, rel=1e-14)
    assert e.volume == approx(exact.volume, rel=1e-3)
    assert e.wetted_area == approx(exact.wetted_area, rel=5e-3)
    assert [r.wave for r in e.resistance] == approx([r.wave for r in exact.resistance], rel=0.03)


@settings(max_examples=10)
@given(st.integers(0, 2**32 - 1))
def test_poles_moved_by_hand(ship, seed):
    surface, rng = shipgen.nurbs(ship), np.random.default_rng(seed)
    points = surface.net.points.copy()
    for row, column in rng.integers(0, points.shape[1:], (3, 2)):
        points[:, row, column] += rng.normal(0, 0.5, 3)
    moved = replace(surface, net=Net(points, surface.net.seams).untangled())
    assert_as_clipped(moved, 5)


def test_water_under_an_arched_keel_is_not_hull():
    def side(u, v):
        return 10 * v, 4 * v * (1 - v) * u, u + (1 - u) * 0.4 * np.sin(np.pi * v) ** 2

    assert_as_clipped(NetSurface(net_of(side).untangled()), 0.8)


def test_a_tunnel_is_left_to_the_mesh():
    def side(u, v):
        return 10 * v, 4 * v * (1 - v) * u * (2 - u), 0.4 - 2 * u + 2.6 * u * u

    surface = NetSurface(net_of(side).untangled())
    assert not is_stack(fine_columns(surface.net, 0.7))
    assert is_stack(fine_columns(boat(), 0.7))


def test_fitted_hull_with_a_dome_below_its_keel_line(benchmark_hull):
    points = read_mesh(benchmark_hull("dtmb5415.stl")).mesh.sample(2500, np.random.default_rng(0))
    surface = shipgen.fit(points, parameters=False).surface
    assert surface.slices().edges[0] < -2
    assert_as_clipped(surface, 6.15)


def test_a_batch_is_sketched_as_each_hull_alone():
    nets = [boat(), boat(rocker=0, chine=0), boat(rocker=0.2, transom=0, flat=0.4)]
    poles, drafts = np.array([net.points for net in nets]), np.array([0.4, 0.1, 0.9])
    batch = hydrostatics(sketch_nets(poles, nets[0].seams, drafts))
    for row, net in enumerate(nets):
        alone = hydrostatics(sketch_nets(poles[[row]], net.seams, drafts[[row]]))
        fine = afloat(NetSurface(net), drafts[row])
        for name in ("volume", "wetted_area", "lwl", "km", "lcb"):
            assert getattr(batch, name)[row] == approx(getattr(alone, name)[0], rel=1e-9)
            assert getattr(batch, name)[row] == approx(getattr(fine, name), rel=0.01)


@pytest.mark.parametrize("variable", ["rocker", "chine"])
def test_sketches_vary_smoothly_enough_for_finite_differences(variable):
    def measure(values):
        poles = np.array([boat(**{variable: value}).points for value in values])
        return hydrostatics(sketch_nets(poles, boat().seams, np.full(len(poles), 0.4)))

    values = np.linspace(0.45, 0.7, 26)
    here, nudged = measure(values), measure(values + 1e-6)
    for name in ("volume", "wetted_area", "lwl", "ixx"):
        figure = getattr(here, name)
        slopes = (getattr(nudged, name) - figure) / 1e-6
        trend = np.gradient(figure, values, edge_order=2)
        assert slopes == approx(trend, abs=0.05 * figure.mean())
