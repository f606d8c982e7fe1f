import numpy as np
import pytest
from pytest import approx

import shipgen_core as shipgen
from shipgen_core.analysis.hydrostatics import hydrostatics
from shipgen_core.analysis.resistance.drag import drag
from shipgen_core.analysis.resistance.holtrop import Particulars, form_factor, holtrop
from shipgen_core.analysis.resistance.savitsky import Prism, savitsky
from shipgen_core.analysis.water import KNOT, WATERS, Water
from shipgen_core.forms.shipd.slicing import sketch

EXAMPLE_WATER = Water(1025, 1.1883e-6)


def test_holtrop_1982_example():
    ship = Particulars(205, 32, 10, 37500, 7381.45, -0.75, 0.98, 0.75, 20, 4, 16, 10, 50, 1.5)
    parts = holtrop(ship, np.array([25 * KNOT]), EXAMPLE_WATER, 1982)
    assert form_factor(ship, 1982) == approx(1.156, abs=5e-4)
    assert (parts.wave[0], parts.total[0]) == approx((557_110, 1_793_260), rel=1e-3)
    assert holtrop(ship, np.array([25 * KNOT]), EXAMPLE_WATER).total == approx(1_815_330, rel=1e-3)


def test_holtrop_1984_example():
    ship = Particulars(50, 12, 3.2, 900, 584.9, -4.5, 0.78, 0.8, 0, 0, 10, 0, 50, 3, 0.2)
    total = holtrop(ship, KNOT * np.arange(25, 36, 2), EXAMPLE_WATER).total
    assert total / 1000 == approx([662, 715, 756, 807, 864, 925], rel=1e-3)


def test_savitsky_example():
    foot, pound = 0.3048, 4.44822
    hull = Prism(60_000 * pound, 14 * foot, 10, 29 * foot, 2 * foot, 4, 0.5 * foot)
    found = savitsky(hull, np.array([67.5 * foot]), Water(1.94 * 515.379, 1e-5 * foot**2))
    assert (*found.trim, *found.wetted_length) == approx((2.264, 3.439), rel=1e-3)
    assert found.resistance == approx(8859 * pound, rel=1e-3) and found.valid


def test_container_ship_in_the_towing_tank(benchmark_hull):
    speeds = [1.335, 1.401, 1.469, 1.535, 1.602, 1.668]
    shape = shipgen.read_shape(benchmark_hull("DTC-scaled.stl"))
    (e,) = shipgen.evaluate(shape, draft=0.244, water="fresh", speeds=speeds)
    assert [p.total for p in e.resistance] == approx(
        [20.34, 22.06, 24.14, 26.46, 28.99, 31.83], rel=0.08
    )
    assert all(p.roughness == 0 for p in e.resistance)


def test_a_thin_ship_keeps_michells_waves(benchmark_hull):
    speeds = np.array([0.25, 0.267, 0.289, 0.30, 0.316, 0.35, 0.408, 0.45]) * 9.81**0.5
    (e,) = shipgen.evaluate(
        shipgen.read_shape(benchmark_hull("wigley.stl")), waterline=0, speeds=speeds
    )
    found = [1000 * p.wave / (0.5 * 1026.02 * p.speed**2 * 0.148791) for p in e.resistance]
    assert found == approx([1.064, 0.976, 1.987, 2.14, 1.831, 1.2486, 3.030, 4.154], rel=0.01)


def test_a_blunt_stern_costs_drag(hull):
    def total(run):
        (e,) = shipgen.evaluate(
            hull(Ls=run, Bd=0.12, Bc=0.12, bit_EP_S=run < 0.1, Cdrft=10), speeds=[1.5]
        )
        return e.resistance[0].transom / e.resistance[0].total, e.resistance[0].total / e.volume

    (fine_share, fine), (blunt_share, blunt) = total(0.4), total(0.03)
    assert blunt > 1.3 * fine and blunt_share > 0.3 > 3 * fine_share


def test_methods_say_when_they_are_out_of_range(ship, hull):
    assert shipgen.evaluate(ship, speeds=[7], kg=3)[0].warnings == ()
    planing = hull(
        Lb=0.7,
        Kappa_bow=0.5,
        BK_z=0.5,
        Cdrft=5,
        Ls=0,
        SK_z=0,
        Bs=1,
        Bc_trans=0.25,
        Bd=0.25,
        Bc=0.25,
        Beta=15,
        Beta_trans=15,
        Rk=0.01,
        Rk_trans=0.01,
    )
    (e,) = shipgen.evaluate(planing, draft=0.45, speeds=[3, 6, 16])
    assert [p.savitsky is None for p in e.resistance] == [True, False, False]
    assert "Holtrop's range" in shipgen.evaluate(ship, draft=2, speeds=[7])[0].warnings[0]
    assert 0.08 < e.resistance[2].savitsky / (9810 * e.displacement) < 0.25
    assert all(any(words in note for note in e.warnings) for words in ("break down", "lifts"))


@pytest.mark.parametrize("froude", [0.15, 0.25, 0.4])
def test_sketches_agree_with_the_full_slices(any_hull, froude):
    hulls, speeds = np.array([any_hull(2 * seed) for seed in range(20)]), np.array([9.9 * froude])
    wet = sketch(hulls)
    quick = drag(wet, hydrostatics(wet), speeds, WATERS["sea"]).total[:, 0]
    full = [e.resistance[0].total for e in shipgen.evaluate(hulls, speeds=speeds)]
    assert np.median(np.abs(quick / full - 1)) < 0.02
