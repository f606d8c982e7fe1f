"""Dragging poles, and their curvature combs, without a host."""

import numpy as np
import pytest
from pytest import approx
from shipgen_addon import poles

from shipgen_core.analysis.hydrostatics import volume
from shipgen_core.geometry.net import Net
from shipgen_core.geometry.net_surface import NetSurface
from shipgen_core.geometry.spline import clamped, fitting, places


@pytest.fixture
def trough():
    """20 m long, with sections that are semicircles of radius 2 m."""
    angle = places(9) * np.pi / 2
    y, z = np.array([2 * np.sin(angle), 2 - 2 * np.cos(angle)]) @ fitting(clamped, 9)[0].T
    x = np.linspace(0, 20, 30)
    return NetSurface(Net(np.array(np.broadcast_arrays(x, y[:, None], z[:, None])), (0, 11)))


@pytest.mark.parametrize("seed", range(5))
def test_a_dragged_pole_stays_under_the_pointer(seed):
    point, start, sight = np.random.default_rng(seed).normal(size=(3, 3))
    step = poles.dragged(point, np.array([start, start + sight]), "freely")
    assert np.cross(point + step - start, sight) == approx(0, abs=1e-9)
    assert step @ sight == approx(0, abs=1e-9)
    aim = point + [0, 0.7, 0]
    assert poles.dragged(point, np.array([start, aim]), "along y") == approx([0, 0.7, 0])


def test_an_axis_seen_end_on_cannot_be_dragged():
    ray = np.array([[1, 0, 0], [1.01, 1, 0]])
    assert not poles.dragged(np.zeros(3), ray, "along y").any()


def test_a_row_moves_together_and_the_stem_stays_shut():
    net = np.ones((4, 5, 3))
    net[:, -1, 1] = 0
    step = poles.shifted(net, (2, 1), "row", np.array([0, 0.5, 0.25])) - net
    assert step[2].tolist() == [[0, 0.5, 0.25]] * 4 + [[0, 0, 0.25]]
    assert not step[[0, 1, 3]].any()
    assert poles.shifted(net, (2, 1), "column", np.array([0, -9, 0]))[:, 1, 1].tolist() == [0] * 4


def test_a_circles_comb_is_even_and_a_straight_lines_is_bare(trough):
    along, up = poles.combs(trough, (6, 12))
    assert along[:, 1] == approx(along[:, 0], abs=1e-4)
    radii = np.linalg.norm(up[..., 1:] - [0, 2], axis=2)
    assert radii[:, 0] == approx(2, rel=1e-4) and radii[:, 1] == approx(2.4, rel=0.002)


def test_any_surface_takes_a_shell(trough):
    _, cavity = NetSurface(trough.net.untangled()).shell(0.1)
    middle = cavity.slices(2.0).below(2.0)
    assert middle.section_areas(np.array([10.0])) == approx(np.pi / 2 * 1.9**2, rel=0.005)
    assert volume(middle) < np.pi / 2 * 1.9**2 * 19.8
