"""Shaping a parametric hull by hand."""

import numpy as np
import pytest
from pytest import approx
from shipgen_addon import shaping

import shipgen_core as core

SLIDERS = [slider for group in shaping.GROUPS.values() for slider in group]
MAIN = ("length", "beam", "depth", "design_draft")


@pytest.fixture(scope="module")
def best():
    """An optimised hull, which lies against several of its rules."""
    return core.generate(1, seed=1, length=7, beam=2.2, draft=0.35, speed=3).parameters[0]


@pytest.mark.parametrize("name", MAIN)
@pytest.mark.parametrize("factor", [0.85, 1.01, 1.25])
def test_a_main_size_moves_alone_and_the_hull_stays_fair(best, name, factor):
    sizes = {size: shaping.value(best, size) for size in MAIN}
    hull = shaping.moved(best, name, factor * sizes[name])
    sizes[name] *= factor
    assert {size: shaping.value(hull, size) for size in MAIN} == approx(sizes)
    assert core.check(hull)[0].fair
    (e,) = core.evaluate(hull)
    assert (e.beam, e.depth, e.draft) == approx([sizes[size] for size in MAIN[1:]], rel=1e-3)


@pytest.mark.parametrize("seed", range(4))
def test_no_run_of_moves_makes_a_hull_invalid(any_hull, seed):
    rng, hull = np.random.default_rng(seed), any_hull(seed)
    for slider in rng.choice(SLIDERS, 25):
        now = shaping.value(hull, slider.name)
        low, high = slider.usual or (-0.2 * now, 3 * now)
        wanted = 1 - now if slider.kind == "switch" else rng.uniform(low, high)
        hull = shaping.moved(hull, slider.name, wanted)
        assert core.check(hull)[0].sound
        reached = shaping.value(hull, slider.name)
        assert min(now, wanted) - 1e-9 <= reached <= max(now, wanted) + 1e-9


def test_a_parameter_moves_alone_where_it_can(ship):
    hull = shaping.moved(ship, "Lb", 0.34)
    assert np.flatnonzero(hull != ship).tolist() == [core.COLUMN["Lb"]]


@pytest.mark.parametrize("name", ["beam", "design_draft", "length", "entrance"])
def test_the_displacement_can_be_held(best, name):
    wanted = 1.08 * shaping.value(best, name)
    hull = shaping.moved(best, name, wanted, hold_volume=True)
    assert shaping.value(hull, name) == approx(wanted)
    assert core.evaluate(hull)[0].volume == approx(core.evaluate(best)[0].volume, rel=3e-4)


def test_faults_are_told_by_the_sliders_labels(hull):
    sound, faults = shaping.faults(hull(Lb=0.6, Ls=0.6))
    assert not sound and "(Size: Entrance, Run)" in faults[0]
