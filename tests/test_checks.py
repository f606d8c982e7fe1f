import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import shipgen_core as shipgen
from shipgen_core.forms.shipd import fair_space, shipd_space
from shipgen_core.forms.shipd.checks import RULES, broken, passes
from shipgen_core.forms.shipd.form import Form
from shipgen_core.forms.shipd.parameters import NAMES
from shipgen_core.forms.shipd.repair import repair
from shipgen_core.geometry.arrays import quietly

BOW_BULB = {"bit_BB": 1, "Lbb": 0.03, "Hbb": 0.5, "Bbb": 0.2, "Rbb": 0.2}
STERN_BULB = {"bit_SB": 1, "Lsb": 0.02, "HSBOA": 0.6, "Hsb": 0.5, "Bsb": 0.1, "Kappa_SB": 1}


@pytest.mark.parametrize("changes", [{}, BOW_BULB, STERN_BULB])
def test_plain_hull_is_fair(hull, changes):
    (verdict,) = shipgen.check(hull(**changes))
    assert (verdict.feasible, verdict.sound, verdict.fair, verdict.violations) == (1, 1, 1, ())


@pytest.mark.parametrize(
    ("index", "changes"),
    [
        (0, {"Lb": 0.8}),
        (1, {"WL": 1.2}),
        (3, {"Rc": -0.1}),
        (4, {"Bc": -0.1}),
        (5, {"Beta": -10}),
        (8, {"Rk": 0}),
        (10, {"Cdrft": 95}),
        (11, {"Cdrft": -1}),
        (12, {"Bdrft": 2}),
        (14, {"Adrft": -8, "Bdrft": 8}),
        (18, {"BK_z": -0.1}),
        (19, {"BK_z": 1.1}),
        (31, {"Bc_trans": 0.01, "Bs": 0.05, "SK_z": 0.5, "Rc_trans": -0.1}),
        (32, {"Bc_trans": -0.1}),
        (33, {"SK_z": -0.1}),
        (38, BOW_BULB | {"Bbb": 1.2}),
        (44, STERN_BULB | {"Bsb": 1.2}),
        (45, STERN_BULB | {"SK_z": 0.1}),
    ],
)
def test_violation_has_its_index_and_names_a_parameter_at_fault(hull, index, changes):
    (verdict,) = shipgen.check(hull(**changes))
    violation = next(v for v in verdict.violations if v.index == index)
    assert not verdict.feasible
    assert set(violation.parameters) & set(changes)


@pytest.mark.parametrize(
    ("words", "changes"),
    [
        ("swells", {"Cdrft": 60}),
        ("ledge", {"bit_EP_S": 1, "SK_z": 0.5}),
        ("transom is wider", {"Bs": 1.2, "SK_z": 0.5, "Bc_trans": 0.1}),
        ("bow bulb is wider", BOW_BULB | {"Bc": 0.05, "Hbb": 0.9, "Bbb": 1}),
        ("shelf", {"SK_z": 0.5, "Bs": 0.8, "Bc_trans": 0.15, "Beta_trans": 3}),
        ("fall in", {"Bd": 0.12}),
        ("stem doubles", {"Abow": -0.8, "Bbow": 0.8}),
        ("fore shoulder doubles", {"Adel_bow": 1.5, "Bdel_bow": -1.5}),
        ("aft shoulder doubles", {"Adel_stern": 1.5, "Bdel_stern": -1.5}),
        ("juts out", BOW_BULB | {"Lbb": 0.15}),
        ("sternpost misses", STERN_BULB | {"Kappa_SB": 0.5}),
    ],
)
def test_unfair_features(hull, words, changes):
    (verdict,) = shipgen.check(hull(**changes))
    assert verdict.sound and not verdict.fair
    assert any(words in v.message and v.index is None for v in verdict.violations)


def test_an_infinitely_wide_bow_is_unsound(hull):
    (verdict,) = shipgen.check(hull(Cdrft=90))
    assert verdict.feasible and "reaches 90°" in verdict.violations[0].message


def test_rules_name_real_parameters():
    assert {name for rule in RULES for name in rule.parameters.split()} <= set(NAMES)


@quietly
def test_soundness_agrees_with_a_dense_grid():
    hulls = shipd_space.feasible_draws(1500, np.random.default_rng(0))
    form = Form(hulls)
    z = np.linspace(0, 1, 2001)[:, None] ** 2 * form.depth
    gaps = [form.bow(z) - form.fore_shoulder(z), form.aft_shoulder(z) - form.stern(z)]
    gaps, flagged = np.max(gaps, axis=1).T, broken(hulls, "sound")[:, 49:51]
    assert flagged.sum() > 5
    assert flagged[gaps > 1e-9].all()
    assert (gaps[flagged] > -0.01).all()  # the grid can step over a narrow peak


def test_fair_hulls_have_one_hump_of_sectional_area():
    hulls = fair_space.build(np.random.default_rng(0).random((40, fair_space.TRAITS)))
    for hull in hulls[passes(hulls, "fair")]:
        z = np.linspace(0, 10 * hull[shipgen.COLUMN["Dd"]], 200)
        area = shipgen.offsets(hull, np.linspace(-1, 11, 121)[:, None], z).sum(axis=1)
        hump = np.minimum(np.maximum.accumulate(area), np.maximum.accumulate(area[::-1])[::-1])
        assert (hump - area).max() < 0.01 * area.max()


@given(seed=st.integers(0, 10**6), length=st.floats(0.05, 5000))
def test_constraints_do_not_depend_on_length(seed, length):
    hulls = shipd_space.plain_draws(20, np.random.default_rng(seed))
    scaled = np.column_stack([np.full(20, length), hulls[:, 1:]])
    assert np.array_equal(shipgen.constraints(scaled), shipgen.constraints(hulls[:, 1:]))


def test_repair_mends_near_misses_and_leaves_good_hulls_alone():
    hulls = fair_space.build(np.random.default_rng(1).random((300, fair_space.TRAITS)))
    good, mended = passes(hulls, "fair"), repair(hulls, "fair")
    assert np.array_equal(mended[good], hulls[good])
    assert passes(mended[~good], "fair").mean() > 0.8


@pytest.mark.parametrize(
    ("changes", "words"),
    [({"Lb": np.nan}, "Lb is nan"), ({"bit_BB": 0.5}, "0 or 1"), ({"LOA": -1}, "LOA")],
)
def test_non_vectors_are_refused_by_row_and_column(hull, changes, words):
    with pytest.raises(shipgen.ShipGenError, match=f"row 1: .*{words}"):
        shipgen.check([hull(), hull(**changes)])
