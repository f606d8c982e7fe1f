"""The fitters' own methods, each against a known answer."""

from dataclasses import dataclass

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.spatial import KDTree
from test_net_slicing import net_of

from shipgen_core.errors import UnsettledUp
from shipgen_core.geometry.approximate import approximate
from shipgen_core.geometry.loft import Rows
from shipgen_core.geometry.net_surface import NetSurface
from shipgen_core.geometry.sphere import SphereSurface, sphere
from shipgen_core.geometry.spline import clamped
from shipgen_core.jobs import finish
from shipgen_core.learn.gan.explore import invert_generator
from shipgen_core.learn.gan.model import cloud_model
from shipgen_core.learn.gan.networks import LATENT
from shipgen_core.learn.gan.registration import register_sphere
from shipgen_core.learn.gan.sphere_fit import fit_modes
from shipgen_core.notes import Note
from shipgen_core.reconstruct.initial_side import initial_side
from shipgen_core.reconstruct.least_squares import cauchy_weights, solve_block_tridiagonal
from shipgen_core.reconstruct.projection import foot_points, surface_points
from shipgen_core.reconstruct.reading import OUR_AXES
from shipgen_core.reconstruct.scan import nearest, remove_outliers, scan, voxel_downsample
from shipgen_core.reconstruct.spline_fit import fit_spline, thin_plate_energy
from shipgen_core.reconstruct.surface_fit import accepted

SEEDS = st.integers(0, 2**32 - 1)


def wigley(x, z):
    """The half-breadth of Wigley's hull, 100 m long, 10 m wide and 6.25 m deep."""
    return 5 * (1 - (x / 50 - 1) ** 2) * (1 - (z / 6.25 - 1) ** 2)


def wigley_points(count, rng):
    x, z = rng.uniform(0, 100, count), rng.uniform(0, 6.25, count)
    return np.array([x, wigley(x, z) * rng.choice([-1, 1], count), z])


def directions(count, rng):
    vectors = rng.normal(size=(count, 3))
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


@given(SEEDS, st.integers(1, 30), st.integers(1, 7))
def test_block_elimination_solves_as_a_dense_solver_does(seed, count, size):
    rng = np.random.default_rng(seed)
    block = np.arange(count) // size
    factor = rng.normal(size=(count, count)) * np.isin(block[:, None] - block, (0, 1))
    matrix, right = factor @ factor.T + np.eye(count), rng.normal(size=count)
    expected = np.linalg.solve(matrix, right)
    assert solve_block_tridiagonal(matrix, right, size) == approx(expected)


def test_reweighting_finds_a_mean_in_spite_of_outliers():
    values = np.append(np.linspace(2.9, 3.1, 80), np.full(20, 50))
    mean = values.mean()
    for _ in range(20):
        mean = np.average(values, weights=cauchy_weights(values - mean, 0.2) ** 2)
    assert mean == approx(3, abs=1e-3)


@given(SEEDS)
def test_nearest_nodes_are_a_trees(seed):
    points, nodes = np.random.default_rng(seed).normal(1000, 1, (2, 3, 300))
    found = np.linalg.norm(points - nodes[:, nearest(points, nodes)], axis=0)
    assert found == approx(KDTree(nodes.T).query(points.T)[0], abs=1e-4)  # single precision


def test_downsampling_evens_a_cloud_and_averages_its_noise():
    rng = np.random.default_rng(0)
    x = np.append(rng.uniform(0, 1, 80_000), rng.uniform(1, 2, 20_000))
    points = np.array([x, rng.random(len(x)), rng.normal(0, 1e-3, len(x))])
    even = voxel_downsample(points, 2000)
    assert 1000 < even.shape[1] <= 2000 and np.mean(even[0] < 1) == approx(0.5, abs=0.1)
    assert np.median(np.abs(even[2])) < 0.5 * np.median(np.abs(points[2]))


def test_outlier_removal_takes_the_outliers_and_no_more():
    rng = np.random.default_rng(0)
    surface, outliers = directions(2000, rng), directions(20, rng) * rng.uniform(2, 5, (20, 1))
    assert remove_outliers(np.vstack([outliers, surface]).T).T.tolist() == surface.tolist()


def test_foot_points_on_a_cylinder_and_on_its_deck():
    def side(u, v):
        return 10 * v, np.sin(0.5 * np.pi * u), 1 - np.cos(0.5 * np.pi * u)

    rng, poles = np.random.default_rng(0), net_of(side).points
    up, along = rng.uniform(0.1, 0.8, (2, 200))
    distance = rng.uniform(-0.05, 0.05, 200)
    outward = np.array([0 * up, np.sin(0.5 * np.pi * up), -np.cos(0.5 * np.pi * up)])
    feet = foot_points(poles, surface_points(poles, up, along) + distance * outward)
    assert feet.distance == approx(distance, abs=1e-6)
    assert np.array([feet.up, feet.along]) == approx(np.array([up, along]), abs=1e-3)
    assert feet.normal == approx(outward, abs=1e-3)
    over_deck = np.array([10 * along, 0.5 * up, 1 + distance])
    assert foot_points(poles, over_deck).distance == approx(distance)


def test_thin_plate_energy_is_nothing_for_a_plane_and_grows_as_curvature_squared():
    x, y, z = net_of(lambda u, v: (3 * u - 2 * v + 1, v * v, u * v)).points
    energy = thin_plate_energy(*x.shape)

    def of(values):
        return values.T.ravel() @ energy @ values.T.ravel()

    assert of(x) == approx(0, abs=1e-9) and of(y + x) == approx(of(y)) and of(y) > 0
    # In spans, the twist is 1/72 over an area of 72, and has a weight of 0.3.
    assert of(z) == approx(0.3 / 72)
    assert np.linalg.eigvalsh(energy)[3] > 1e-6  # so planes alone are free


def test_the_first_guess_is_near_the_side():
    x, y, z = initial_side(np.abs(wigley_points(3000, np.random.default_rng(0))), 20, 40)
    assert np.ptp(x) == approx(100, rel=0.01) and np.ptp(z) == approx(6.25, rel=0.02)
    assert np.abs(y - wigley(x, z)).mean() < 0.5


@pytest.mark.parametrize("noise", [0, 0.05])
def test_a_spline_recovers_wigleys_hull_and_its_centre_plane(noise):
    rng = np.random.default_rng(0)
    points = wigley_points(3000, rng) + rng.normal(0, noise, (3, 3000)) + [[0], [7], [2]]
    fit = finish(fit_spline(scan(points.T, OUR_AXES)))
    x, y, z = surface_points(fit.surface.net.points, *rng.uniform(0.1, 0.9, (2, 500)))
    back = fit.axes.back(fit.keel)
    assert back[1, 3] == approx(7, abs=0.01)
    assert (y - wigley(x, z + back[2, 3] - 2)).std() < 0.005 + 0.5 * noise
    assert fit.rms == approx(noise, abs=0.01) and not fit.warnings
    assert fit.surface.depth == approx(6.25, rel=0.05)  # with no deck to hold its edge up


def test_a_few_outliers_are_noted_and_many_are_refused():
    points = wigley_points(1000, np.random.default_rng(0)).T
    surface = NetSurface(net_of(lambda u, v: (100 * v, wigley(100 * v, 6.25 * u), 6.25 * u)))

    def fit(outliers):
        deviations = np.where(np.arange(1000) < outliers, 3, -0.1)
        return accepted(surface, points, deviations, scan(points, OUR_AXES).axes, np.zeros(3))

    assert (fit(20).rms, fit(20).surface.deviation) == approx((0.1, 0.1))
    (note,) = fit(20).warnings
    assert isinstance(note, Note) and "2.0%" in note
    with pytest.raises(UnsettledUp) as refusal:
        fit(200)
    assert "--up" in refusal.value.advice and "--" not in refusal.value.cause


@dataclass
class EllipticLoft:
    """Half an ellipsoid, 20 by 4 by 1 m, cut short of its bottom."""

    length = 20.0
    seams = np.array([0.05, 1])

    def levels(self):
        return np.linspace(*self.seams, 30)

    def rows(self, z):
        reach = np.sqrt(1 - (1 - z[:, None]) ** 2)
        anchors = 10 * reach * [-1, 0, 1]
        return Rows(z, anchors, lambda x: 2 * np.sqrt(np.maximum(reach**2 - (x / 10) ** 2, 0)))


def test_approximation_meets_its_tolerance_with_more_poles_as_that_tightens():
    sizes = []
    for tolerance in (0.02, 0.002):
        net, deviation = approximate(EllipticLoft(), clamped, tolerance, 5000)
        points = surface_points(net.points, *np.random.default_rng(0).random((2, 5000)))
        scaled = (points.T - [0, 0, 1]) / [10, 2, 1]
        slopes = np.linalg.norm(2 * scaled / [10, 2, 1], axis=1)
        distances = np.abs((scaled**2).sum(axis=1) - 1) / slopes
        assert deviation <= tolerance and distances.max() <= tolerance
        sizes.append(net.points[0].size)
    assert sizes[0] < sizes[1] < 1000


@pytest.mark.parametrize("symmetric", [False, True])
def test_registration_to_a_ball(symmetric):
    points = directions(16_000, np.random.default_rng(0))
    vertices = finish(register_sphere(points, points, symmetric))
    assert np.linalg.norm(vertices, axis=1) == approx(1, abs=0.02)
    assert not SphereSurface(vertices).fault()
    assert not symmetric or sphere().symmetrised(vertices) == approx(vertices)


def test_registration_keeps_the_edges_of_a_box():
    points, normals = (
        SphereSurface(sphere().places).mesh().scatter(16_000, np.random.default_rng(0))
    )
    surface = SphereSurface(finish(register_sphere(points, normals, True)))
    assert surface.mesh().volume == approx(8, rel=0.02)  # a ball would have 4.2


def test_modes_stretch_a_ball_onto_an_ellipsoid_in_spite_of_outliers():
    rng, semi_axes = np.random.default_rng(0), np.array([1.1, 0.9, 1.05])
    ball = sphere().places / np.linalg.norm(sphere().places, axis=1, keepdims=True)
    points = np.vstack([directions(2000, rng) * semi_axes, 2 * directions(100, rng)])
    vertices = finish(fit_modes(ball.T, np.eye(3)[:, None] * ball, points.T))
    assert vertices.max(axis=1) == approx(semi_axes, abs=0.003)


def test_inversion_finds_latents_for_the_generators_own_codes():
    model = cloud_model(None)
    ends = model.outputs(np.random.default_rng(5).standard_normal((2, LATENT)))
    found = model.outputs(finish(invert_generator(model, ends)))
    assert np.linalg.norm(found - ends) < 0.25 * np.linalg.norm(ends[0] - ends[1])
