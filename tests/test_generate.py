import re
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

import shipgen_core as shipgen
from shipgen_core.learn.train.dataset import draw


def column(fleet, name):
    return np.array([hull.objectives[name] for hull in fleet.hulls])


@pytest.fixture(scope="module")
def fleet():
    return shipgen.generate(seed=0)


def test_default_hulls_are_fair_stable_distinct_and_ranked(fleet):
    assert len(fleet.hulls) == 16
    assert all(verdict.fair for verdict in shipgen.check(fleet.parameters))
    assert all(e.gm >= 0.0499 * e.depth for e in shipgen.evaluate(fleet.parameters))
    assert (np.diff([hull.score for hull in fleet.hulls]) > 0).all()
    assert fleet.parameters[:, shipgen.COLUMN["Dd"]].max() <= 0.15
    assert fleet.parameters[:, shipgen.COLUMN["Bd"]].std() > 0.01


def test_figures_come_from_the_geometry(fleet):
    measured = shipgen.evaluate(fleet.parameters, speeds=[fleet.speed])
    for hull, evaluation in zip(fleet.hulls, measured, strict=True):
        assert hull.evaluation.volume == evaluation.volume
        assert hull.evaluation.resistance[0].total == approx(evaluation.resistance[0].total)
    for name, values in shipgen.objectives(fleet.parameters).items():
        assert column(fleet, name) == approx(values, abs=1e-4)


def test_default_hulls_have_less_drag_per_tonne_than_unguided_ones(fleet):
    def drag(hulls):
        evaluations = shipgen.evaluate(hulls, speeds=[fleet.speed])
        return np.median([e.resistance[0].total / e.displacement for e in evaluations])

    assert drag(fleet.parameters) < 0.75 * drag(draw("fair", 60, np.random.default_rng(0))[0])


def test_seed_fixes_the_hulls(fleet):
    assert np.array_equal(shipgen.generate(seed=0).parameters, fleet.parameters)
    assert not np.array_equal(shipgen.sample(2, seed=1), shipgen.sample(2, seed=2))


def test_low_wave_drag_at_full_volume():
    limit = {"volume_half": 4.78, "volume_full": 3.80}
    fleet = shipgen.generate(8, seed=0, favour={"wave_drag": 1}, limit=limit, gm=None)
    assert column(fleet, "wave_drag").mean() < -117
    assert all(column(fleet, name).max() <= value for name, value in limit.items())


def test_a_limit_that_every_hull_meets_changes_nothing(fleet):
    limit = {"wave_drag": column(fleet, "wave_drag").max() + 0.01}
    assert np.array_equal(shipgen.generate(seed=0, limit=limit).parameters, fleet.parameters)
    slack = shipgen.sample(4, seed=0, limit={"wave_drag": 0})
    assert np.array_equal(slack, shipgen.sample(4, seed=0))


def test_objectives_of_a_hull_do_not_depend_on_its_form(hull):
    vector = hull(Beta=10, Rc=0.2)  # without bulbs, so that LOA is its length overall
    exact = shipgen.objectives(vector)
    mesh = shipgen.mesh(vector)
    for form in (shipgen.nurbs(vector), shipgen.shape_from(mesh.vertices, mesh.faces, bow="+x")):
        found = shipgen.objectives(form)
        for name in exact.keys() - {"curvature"}:
            assert found[name] == approx(exact[name], rel=0.01), name


def test_length_kg_and_gm():
    fleet = shipgen.generate(4, seed=0, length=120, kg=7, gm=2)
    for e in shipgen.evaluate(fleet.parameters, kg=7):
        assert e.length == approx(120, rel=1e-3)
        assert e.gm >= 1.999


def test_ship_d_space_with_random_weights():
    fleet = shipgen.generate(4, seed=0, space="shipd", favour="random")
    assert [verdict.sound for verdict in shipgen.check(fleet.parameters)] == [True] * 4


def test_own_objective_steers_the_sampler():
    def misfit(hulls):
        return np.abs(hulls[:, shipgen.COLUMN["Beta"]] - 20)

    request = {"seed": 0, "objectives": {"misfit": misfit}, "favour": {"misfit": 1}}
    steered, plain = shipgen.sample(32, **request), shipgen.sample(32, seed=0)
    assert misfit(steered).mean() < 0.5 * misfit(plain).mean()


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"count": 0}, "count must be a whole number"),
        ({"gamma": float("nan")}, "gamma"),
        ({"favour": {"speed": 1}}, "unknown objective 'speed'"),
        ({"favour": {"max_box": -1}}, "negative"),
        ({"limit": {"max_box": -2}}, "limit max_box=-2; the best was -0"),
        ({"objectives": {"beta": np.sum}}, "beta is taken"),
        ({"gm": 500}, "least GM"),
        ({"objectives": {"one": lambda hulls: 1}}, "one finite number for each hull"),
    ],
)
def test_bad_requests_name_the_cause(settings, words):
    with pytest.raises(shipgen.ShipGenError, match=words):
        shipgen.generate(**{"count": 1, "seed": 0, "steps": 12} | settings)


def test_examples_in_the_manual_run(fleet, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = (Path(__file__).parents[1] / "docs" / "python.md").read_text(encoding="utf-8")
    names = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, flags=re.DOTALL)), names)
    assert column(names["roomy"], "deck").mean() < names["deck"](fleet.parameters).mean()
    assert (tmp_path / "patrol" / "report.html").exists()
