import numpy as np
import pytest
from pytest import approx
from scipy.integrate import simpson
from solids import arrays, box, lever, measure, union

import shipgen_core as shipgen

TONNES = 1.02602  # in a cubic metre of sea water


@pytest.fixture(scope="module")
def barge():
    """50 x 10 x 10 m, from x = -25 to 25."""
    return shipgen.shape_from(*arrays(box((-25, 25), (-5, 5), (-5, 5))))


def test_barge_follows_the_wall_sided_formula(barge):
    (e,) = shipgen.evaluate(barge, draft=5, kg=3.5, curves=True)
    heel, bm = np.radians(e.stability.heel[:10]), 100 / 60
    assert e.stability.gz[:10] == approx(
        np.sin(heel) * (bm - 1 + 0.5 * bm * np.tan(heel) ** 2), abs=1e-3
    )
    assert e.stability.gz[-1] == approx(1.5, abs=1e-3)
    cos = np.cos(np.radians(30))
    assert e.stability.criteria[0].value == approx(
        (bm - 1) * (1 - cos) + 0.5 * bm * (1 / cos + cos - 2), rel=2e-3
    )
    assert all(criterion.met for criterion in e.stability.criteria)


def test_barge_table_and_sections(barge):
    (e,) = shipgen.evaluate(barge, draft=3, curves=True)
    assert [row.volume for row in e.table] == approx(500 * np.arange(1, 11), rel=1e-4)
    assert (e.tpc, e.mct, e.kml) == approx(
        (5 * TONNES, TONNES * 10 * 50**2 / 1200, 1.5 + 2500 / 36), rel=1e-4
    )
    assert e.sections.area == approx([30] * 61, rel=1e-4)
    assert (e.block_coefficient, e.prismatic_coefficient, e.midship_coefficient) == approx(
        (1, 1, 1), rel=1e-4
    )


def test_floating_position(barge):
    (e,) = shipgen.evaluate(barge, mass=2000 * TONNES, kg=3, lcg=1)
    slope = 1 / (2 + 2500 / 48 - 3)
    assert e.draft == approx(4, rel=1e-4) and e.stability.floating.heel == 0
    assert (e.stability.floating.draft_aft, e.stability.floating.draft_forward) == approx(
        (4 - 25 * slope, 4 + 25 * slope), rel=1e-3
    )
    lean, bm = np.tan(np.radians(12)), 100 / 48
    (e,) = shipgen.evaluate(barge, draft=4, kg=3, tcg=lean * (bm - 1 + 0.5 * bm * lean**2))
    assert e.stability.floating.heel == approx(-12, abs=0.05)
    with pytest.raises(shipgen.ShipGenError, match="sinks"):
        shipgen.evaluate(barge, mass=6000)
    with pytest.raises(shipgen.ShipGenError, match="lcg"):
        shipgen.evaluate(barge, draft=4, lcg=40)


def test_loll_and_capsize(barge):
    (e,) = shipgen.evaluate(barge, draft=5, kg=2.5 + 100 / 60 + 0.1, curves=True)
    assert e.stability.floating.heel == approx(np.degrees(np.arctan(0.12**0.5)), abs=0.2)
    assert not e.stability.criteria[-1].met and any("IMO" in note for note in e.warnings)
    assert shipgen.evaluate(barge, draft=5, kg=9, curves=True)[0].stability.floating.heel is None


@pytest.mark.parametrize("seed", range(8))
def test_curve_starts_at_gm_and_mass_gives_the_draft(any_hull, seed):
    (e,) = shipgen.evaluate(any_hull(2 * seed), curves=True)
    assert e.stability.gz[1] / np.sin(np.radians(5)) == approx(e.gm, abs=0.08 * e.km)
    assert shipgen.evaluate(any_hull(2 * seed), mass=e.displacement)[0].draft == approx(
        e.draft, rel=1e-3
    )


def test_frigate_against_published_levers(benchmark_hull):
    shape = shipgen.read_shape(benchmark_hull("dtmb5415.stl"))
    (e,) = shipgen.evaluate(shape, mass=8635 * 1026.02 / 1025, kg=7.555, lcg=71.67)
    published = [0.171, 0.339, 0.505, 0.674, 0.848, 0.993, 1.069, 1.077, 1.025, 0.924, 0.789, 0.625]
    assert e.stability.gz[1:13] == approx(published, abs=0.035)


def test_an_assumed_kg_gives_a_limit_and_no_verdict(barge):
    (e,) = shipgen.evaluate(barge, draft=5, curves=True)
    assert [criterion.met for criterion in e.stability.criteria] == [None] * 6
    assert not any("IMO" in note for note in e.warnings)
    # The area to 30° governs, by the wall-sided formula.
    bm, cos = 100 / 60, np.cos(np.radians(30))
    gm = (0.055 - 0.5 * bm * (1 / cos + cos - 2)) / (1 - cos)
    assert e.stability.limiting_kg == approx(2.5 + bm - gm, abs=1e-3)


@pytest.mark.parametrize("flooding", [90, 35])
def test_the_limiting_kg_parts_passing_from_failing(ship, flooding):
    def passes(kg):
        (e,) = shipgen.evaluate(ship, kg=kg, flooding=flooding, curves=True)
        return all(criterion.met for criterion in e.stability.criteria)

    limit = shipgen.evaluate(ship, flooding=flooding, curves=True)[0].stability.limiting_kg
    assert passes(limit - 0.005) and not passes(limit + 0.005)


def test_every_criterion_ends_at_the_flooding_angle(barge):
    (e,) = shipgen.evaluate(barge, draft=5, kg=3.5, flooding=20, curves=True)
    bm, cos = 100 / 60, np.cos(np.radians(20))
    area = (bm - 1) * (1 - cos) + 0.5 * bm * (1 / cos + cos - 2)
    values = [criterion.value for criterion in e.stability.criteria]
    assert values[:5] == approx([area, area, 0, 0, 20], rel=2e-3)
    assert e.stability.flooding == 20 and e.stability.limiting_kg is None


def test_levers_are_the_same_whatever_holds_the_hull(ship):
    mesh = shipgen.mesh(ship, 30_000)
    forms = [ship, shipgen.nurbs(ship), shipgen.shape_from(mesh.vertices, mesh.faces)]
    *found, exact = shipgen.evaluate(forms, draft=5, kg=6, lcg=47, curves=True)
    for e in found:
        assert e.stability.gz == approx(exact.stability.gz, abs=0.01)
        assert e.stability.floating.trim == approx(exact.stability.floating.trim, abs=0.02)


def test_a_sharp_knee_in_the_curve_is_resolved():
    """A catamaran's lever peaks as one hull leaves the water, at 3° here."""
    twin = [box((0, 20), (y - 0.5, y + 0.5), (0, 2)) for y in (-6, 6)]
    e = measure(*arrays(*twin), {"up": "z"}, draft=0.3, kg=1, curves=True)
    heels = np.linspace(0, 30, 61)
    exact = [lever(union(*twin), 12, [10, 0, 1], heel) for heel in heels]
    assert e.stability.criteria[0].value == approx(simpson(exact, x=np.radians(heels)), rel=2e-3)
    assert e.stability.criteria[4].value == approx(heels[np.argmax(exact)], abs=0.6)
