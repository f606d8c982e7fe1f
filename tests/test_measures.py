import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.integrate import quad

import shipgen_core as shipgen
from shipgen_core.analysis.condition import Condition
from shipgen_core.analysis.curvature import gaussian_curvature
from shipgen_core.analysis.evaluation import evaluate_each
from shipgen_core.analysis.hydrostatics import hydrostatics
from shipgen_core.analysis.objectives import DRAFTS, objectives_of
from shipgen_core.analysis.resistance.michell import wave_drag_area
from shipgen_core.forms.shipd.body import shipd_hull
from shipgen_core.forms.shipd.checks import unsound
from shipgen_core.forms.shipd.parameters import BITS, HIGH, LOW
from shipgen_core.forms.shipd.slicing import Resolution, slice_hulls
from shipgen_core.geometry.slices import LEVELS, Slices

seeds = st.integers(0, 10**6)
TRANSOM = {"Ls": 0, "SK_z": 0, "Bs": 1, "Bc_trans": 0.2}


def stack(half_breadth, depth, bands=4):
    """Slices of a body given by a formula on 0 <= x <= 1."""
    edges = np.linspace(0, depth, bands + 1)
    z = (edges[:-1, None] + np.diff(edges)[:, None] * LEVELS).ravel()
    x = np.tile(np.linspace(0, 1, 201), (len(z), 1))
    return Slices(edges, z, x, half_breadth(x, z[:, None]))


@pytest.fixture(scope="module")
def wigley():
    return stack(lambda x, z: 0.05 * 4 * x * (1 - x) * (1 - (1 - z / 0.0625) ** 2), 0.0625)


def test_wigley_hydrostatics(wigley):
    afloat = hydrostatics(wigley)
    assert afloat.volume == approx(4 / 9 * 0.1 * 0.0625, rel=1e-4)
    assert afloat.wetted_area == approx(0.148791, rel=2e-4)
    assert afloat.kb == approx(5 / 8 * 0.0625)
    assert afloat.ixx == approx(4 / 105 * 0.1**3, rel=2e-4)
    assert afloat.iyy == approx(0.1 / 30, rel=2e-4)
    assert (afloat.lcb, afloat.lcf) == approx((0.5, 0.5))


def test_wigley_wave_drag(wigley):
    froude = np.array([[0.25, 0.267, 0.289, 0.30, 0.316, 0.35, 0.408, 0.45]])
    area = wave_drag_area([(wigley, 0)], np.array([0.0625]), froude**-2.0)
    known = [1.064, 0.976, 1.987, 2.14, 1.831, 1.2486, 3.030, 4.154]
    assert 1000 * area[0] / 0.148791 == approx(known, rel=0.003)


@pytest.mark.parametrize("froude", [0.05, 0.1, 0.2, 0.5, 1.5])
@pytest.mark.parametrize("open_stern", [False, True])
def test_wedge_wave_drag_against_direct_quadrature(froude, open_stern):
    breadth, draft, k0 = 0.05, 0.06, froude**-2
    wedge = stack(lambda x, z: breadth * (1 - x) + 0 * z, draft)
    t = np.linspace(0, 8, 400_001)
    k = k0 * np.cosh(t)
    along = breadth * ((not open_stern) - (np.exp(1j * k) - 1) / (1j * k))
    down = -np.expm1(-draft * k * k / k0) * k0 / k**2
    exact = 8 / np.pi * np.mean(np.abs(along * down * k) ** 2) * t[-1]
    area = wave_drag_area(
        [(wedge if open_stern else wedge.closed(), 0)], np.array([draft]), np.array([[k0]])
    )
    assert area[0, 0] == approx(exact, rel=0.03 if froude < 0.15 else 0.005)


def test_wall_sided_hull_in_closed_form(hull):
    (e,) = shipgen.evaluate(hull(), draft=0.4)
    plane = 2 * (1.5 + 4 + 2)
    entrance = quad(lambda t: np.hypot(3, 6 * t * (1 - t)), 0, 1)[0]
    run = quad(lambda t: np.hypot(3, 2 * t), 0, 1)[0]
    assert e.waterplane_area == approx(plane, rel=1e-4)
    assert e.volume == approx(0.4 * plane, rel=1e-4)
    assert e.wetted_area == approx(plane + 0.8 * (entrance + 4 + run), rel=1e-4)
    assert (e.kb, e.bwl, e.length, e.kg) == approx((0.2, 2, 10, 0.55))
    assert e.gm == approx(0.2 + e.ixx / e.volume - 0.55)


def test_transom_is_wetted_and_runs_dry_at_speed(hull):
    (e,) = shipgen.evaluate(hull(**TRANSOM), draft=0.5, speeds=[0.1, 20], water="fresh")
    entrance = quad(lambda t: np.hypot(3, 6 * t * (1 - t)), 0, 1)[0]
    assert e.wetted_area == approx(2 * 8.5 + (entrance + 7) + 2 * 0.5, rel=1e-4)
    slow, fast = e.resistance
    assert slow.transom == approx(0.2 * 0.5 * 999.1 * 0.1**2 * 1.0, rel=0.01)
    assert fast.transom == approx(999.1 * 9.81 * 0.25 * 1.0)
    assert fast.total == approx(
        fast.wave + fast.friction + fast.form + fast.transom + fast.roughness
    )
    assert fast.power == approx(20 * fast.total)


def test_friction_follows_the_ittc_line(hull):
    (e,) = shipgen.evaluate(hull(), speeds=[3])
    coefficient = 0.075 / (np.log10(3 * e.lwl / 1.1892e-6) - 2) ** 2
    assert e.resistance[0].friction == approx(0.5 * 1026.02 * 9 * e.wetted_area * coefficient)


def test_bulb_ridge_does_not_lengthen_the_design_waterline(hull):
    bulbous = hull(bit_BB=1, Lbb=0.05, Hbb=0.5, Bbb=0.2, Lbbm=0.5, Rbb=0.2, Cdrft=15)
    assert shipgen.evaluate(bulbous)[0].lwl == approx(10, abs=0.01)
    assert shipgen.evaluate(bulbous, draft=0.25)[0].lwl == approx(10.5, abs=0.01)


def test_max_box_between_two_parabolas(hull):
    # Tapers of 5 m with y = 1 - t²: the best box has half-breadth 2/3 and length 10/√3.
    shape = hull(Lb=0.5, Ls=0.5, Cdrft=np.degrees(np.arctan(0.4)))
    assert shipgen.evaluate(shape)[0].box.volume == approx(4 / 3 * 10 / 3**0.5, rel=1e-3)


@given(seed=seeds)
def test_max_box_fits(any_hull, seed):
    hull = any_hull(seed)
    (e,) = shipgen.evaluate(hull, speeds=[1])
    x = e.box.aft + e.box.length * np.linspace(0.002, 0.998, 60)[:, None]
    z = e.depth - e.box.height * np.linspace(0, 0.999, 60)
    assert shipgen.offsets(hull, x, z).min() > 0.995 * e.box.breadth / 2


def test_curvature_of_a_sphere_and_of_a_prism(hull):
    patch = stack(lambda x, z: np.sqrt(4 - (x - 0.5) ** 2 - (z - 0.5) ** 2), 1.0)
    assert gaussian_curvature(patch, 1.0) == approx(1 / 4, rel=0.01)
    assert gaussian_curvature(next(slice_hulls(hull()[None])), 10) < 1e-3


def test_objectives_converge(any_hull):
    hulls = np.array([any_hull(seed) for seed in range(20)])
    fine = [objectives_of(s, 10) for s in slice_hulls(hulls, DRAFTS, Resolution(192, 20, 0.025))]
    change = np.abs(np.column_stack(list(shipgen.objectives(hulls).values())) - fine)
    assert (change.max(axis=0) < [0.3, 0.005, 0.005, 0.001, 0.001, 0.01, 0.1]).all()


@given(seed=seeds, scale=st.floats(0.1, 40))
def test_froude_scaling(any_hull, seed, scale):
    model = any_hull(seed)
    ship = np.append(scale * model[0], model[1:])
    (small,), (large,) = shipgen.evaluate(model), shipgen.evaluate(ship)
    assert large.volume == approx(scale**3 * small.volume, rel=1e-5)
    assert large.wetted_area == approx(scale**2 * small.wetted_area, rel=1e-4)
    assert large.resistance[4].wave == approx(scale**3 * small.resistance[4].wave, rel=1e-3)


@given(seed=seeds)
def test_wild_vectors_give_finite_figures_or_a_reason(any_hull, seed):
    rng, hulls = np.random.default_rng(seed), np.tile(any_hull(seed), (30, 1))
    wild = LOW + (HIGH - LOW) * rng.choice([-0.5, 0, 0, 1e-9, 1, 1, 3], hulls.shape)
    wild[:, BITS] = rng.integers(2, size=(30, len(BITS)))
    hulls = np.where(rng.random(hulls.shape) < 0.06, wild, hulls)
    sound = np.delete(hulls, list(unsound(hulls)), axis=0)
    for result in evaluate_each(list(map(shipd_hull, sound)), Condition(speeds=[2])):
        if not isinstance(result, shipgen.ShipGenError):
            figures = [v for v in vars(result).values() if isinstance(v, float)]
            assert np.isfinite([*figures, result.box.volume, result.resistance[0].total]).all()
            assert result.volume > 0


@pytest.mark.parametrize(
    ("condition", "words"),
    [({"draft": 1.5}, "above the deck"), ({"speeds": [0]}, "speed"), ({"water": "oil"}, "water")],
)
def test_bad_conditions(hull, condition, words):
    with pytest.raises(shipgen.ShipGenError, match=words):
        shipgen.evaluate(hull(), **condition)
