import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import shipgen_core as core
from shipgen_core import COLUMN
from shipgen_core.design.brief import presets
from shipgen_core.forms.shipd.variables import build, describe

SHIP = {"length": 100, "beam": 16, "depth": 9, "draft": 5, "volume": 4800, "speed": 8}
OWN = {"run": lambda hulls: hulls[:, COLUMN["Ls"]]}


def evaluations(count=4, **brief):
    fleet = core.generate(count, seed=1, **brief)
    assert len(fleet.hulls) == count and all(
        verdict.fair for verdict in core.check(fleet.parameters)
    )
    return fleet.parameters, core.evaluate(
        fleet.parameters, kg=brief.get("kg"), speeds=[fleet.speed], curves=True
    )


@pytest.mark.parametrize("name", presets())
def test_presets_are_met(name):
    brief = core.preset(name)
    for e in evaluations(**brief)[1]:
        for size in ("length", "beam", "depth", "draft"):
            assert getattr(e, size) == approx(brief[size], rel=0.001)
        assert e.volume == approx(brief.get("volume", e.volume), rel=0.002) and e.gm > 0
        assert e.displacement == approx(brief.get("displacement", e.displacement), rel=0.002)
        assert e.length < 24 or all(c.value >= c.least for c in e.stability.criteria)


def test_hulls_are_ranked_differ_and_beat_a_plain_one(ship):
    (plain,) = core.evaluate(ship, speeds=[8])
    hulls, found = evaluations(12, **SHIP | {"volume": plain.volume})
    totals = [e.resistance[0].total for e in found]
    assert totals == sorted(totals) and totals[0] < 0.9 * plain.resistance[0].total
    assert found[0].resistance[0].holtrop < plain.resistance[0].holtrop
    y = np.array([core.offsets(hull, np.arange(100)[:, None], np.arange(1, 9)) for hull in hulls])
    gaps = np.sqrt(((y[:, None] - y) ** 2).mean(axis=(2, 3)))
    assert gaps[np.triu_indices(12, 1)].min() > 0.1


def test_waterline_coefficients_and_stability():
    brief = {"lwl": 60, "bwl": 11, "draft": 3.5, "block": 0.55, "prismatic": 0.63, "lcb": -2.5}
    for e in evaluations(**brief, kg=4.2, gm=1.0, speed=6)[1]:
        assert (e.lwl, e.bwl, e.draft) == approx((60, 11, 3.5), rel=0.001)
        assert (e.block_coefficient, e.prismatic_coefficient) == approx((0.55, 0.63), rel=0.003)
        assert e.lcb_percent == approx(-2.5, abs=0.2) and e.gm >= 1


def test_box_features_and_fixed_parameters():
    features = {"bow_bulb": False, "stern_bulb": True, "transom": True, "bilge": "round"}
    hulls, _ = evaluations(**SHIP, **features, box=(55, 12, 6.5), fix={"Lb": 0.35, "Beta": 2})
    assert (
        hulls[:, [COLUMN[n] for n in ("bit_BB", "bit_SB", "Lb", "Beta")]] == [0, 1, 0.35, 2]
    ).all()
    for hull in hulls:
        wide = (
            core.offsets(hull, np.arange(0, 100, 0.05)[:, None], np.linspace(2.5, 9, 20)).min(
                axis=1
            )
            >= 6
        )
        assert 0.05 * wide.sum() > 54.8


def test_chine_and_pointed_stern():
    hulls, _ = evaluations(length=8, beam=2.2, speed=2.5, bilge="chine", transom=False)
    assert (hulls[:, COLUMN["Rc"]] == 0).all() and (hulls[:, COLUMN["Bs"]] < 0.001).all()


@pytest.mark.parametrize(
    "brief",
    [
        {"displacement": 900},
        {"beam": 3},
        {"length": 200, "speed": 10},
        {"draft": 2, "speed": [4, 6]},
    ],
)
def test_gaps_get_sensible_values(brief):
    for e in evaluations(2, **brief)[1]:
        assert (
            2.5 < e.lwl / e.bwl < 11
            and 1.8 < e.bwl / e.draft < 5.5
            and 0.29 < e.draft / e.depth < 0.73
        )


def test_like_stays_near_its_model(ship):
    hulls, found = evaluations(like=ship, length=110)
    x, z = np.arange(100)[:, None], np.arange(1, 9)
    for hull, e in zip(hulls, found, strict=True):
        assert e.volume == approx(1.1**3 * core.evaluate(ship)[0].volume, rel=0.002)
        gap = core.offsets(hull, 1.1 * x, 1.1 * z) / 1.1 - core.offsets(ship, x, z)
        assert np.sqrt(np.mean(gap**2)) < 0.6


@pytest.fixture(scope="module")
def unfavoured():
    return core.generate(2, seed=1, **SHIP, objectives=OWN)


@pytest.mark.parametrize(
    ("name", "gain"), [("max_box", 0.03), ("curvature", 0.3), ("area_full", 0.015), ("run", 0.1)]
)
def test_a_favoured_objective_improves_at_a_moderate_cost_in_drag(unfavoured, name, gain):
    best = core.generate(1, seed=1, **SHIP, objectives=OWN, favour={name: 1}).hulls[0]
    usual = unfavoured.hulls[0]
    assert best.objectives[name] < usual.objectives[name] - gain
    assert best.evaluation.resistance[0].total < 1.2 * usual.score


@pytest.mark.parametrize("extra", [{"favour": {"specific_drag": 1}}, {"limit": {"max_box": 0}}])
def test_low_drag_or_a_slack_limit_leaves_a_brief_as_it_is(extra):
    brief = {"seed": 1, "length": 20, "speed": 4}
    assert np.array_equal(
        core.generate(1, **brief, **extra).parameters, core.generate(1, **brief).parameters
    )


def test_a_binding_limit_is_a_constraint(unfavoured):
    most = unfavoured.hulls[0].objectives["max_box"] - 0.05
    fleet = core.generate(3, seed=1, **SHIP, limit={"max_box": most})
    assert len(fleet.hulls) == 3
    assert core.objectives(fleet.parameters)["max_box"].max() <= most
    assert fleet.hulls[0].objectives["max_box"] > most - 0.01  # no more is paid for than was asked
    assert fleet.hulls[0].score < 1.1 * unfavoured.hulls[0].score


@given(seed=st.integers(0, 10**6))
def test_variables_describe_the_hull_that_they_build(any_hull, seed):
    hull = any_hull(2 * seed)
    if hull[COLUMN["Beta_trans"]] < 60 and hull[COLUMN["SK_z"]] < 0.9:
        assert build(np.nan_to_num(describe(hull[None])), {})[0] == approx(hull, rel=1e-3, abs=1e-3)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"volume": 8001}, "more than L·B·T"),
        ({"draft": 10}, "draft, 10, is more than the depth"),
        ({"lwl": 101}, "lwl"),
        ({"box": (50, 17, 3)}, "box's beam"),
        ({"displacement": 4}, "not both"),
        ({"block": 0.5}, "block is 0.5"),
        ({"fix": {"Lbow": 1}}, "not one of the 45"),
        ({"fix": {"Lb": 5}}, "no candidate passed the checks; most often, the .*Lb"),
        ({"space": "shipd"}, "fair space"),
        ({"gm": 9}, r"missed a GM of 9 m.*the best of those had \d"),
        ({"limit": {"max_box": -2}}, r"the limit max_box=-2; the best was -0\.[5-9]"),
        ({"depth": 6, "kg": 6, "gm": 0}, r"criterion for .*the best of those had -?\d.*KG of 6 m"),
        ({"volume": 7900}, r"missed a volume of 7900; the best of those had \d"),
    ],
)
def test_impossible_briefs_name_the_conflict(change, words):
    with pytest.raises(core.ShipGenError, match=words):
        core.generate(2, seed=1, **SHIP | change)


def test_command_line_amends_a_brief_file(shipgen):
    Path("brief.toml").write_text('preset = "trawler"\ndisplacement = 340\nwater = "fresh"')
    options = "--beam 8 --speed 9 11 --bow-bulb no --fix lb=0.4 --count 2 --seed 1 --json"
    status, out, err = shipgen("generate", "--brief", "brief.toml", *options.split())
    assert (status, err) == (0, "")
    for hull in json.loads(out):
        assert (hull["beam"], hull["displacement"]) == approx((8, 340), rel=0.002)
        assert hull["resistance"][0]["speed"] == approx(10 * core.KNOT)
        assert (hull["parameters"]["Lb"], hull["parameters"]["bit_BB"]) == (0.4, 0)
    assert Path("hulls/report.html").read_text(encoding="utf-8").count("<title>Trade-off") == 2
