"""A generated hull of 24 m or more meets the IMO's general criteria."""

import pytest

import shipgen_core as core

PATROL = {"length": 40, "displacement": 300, "speed": 12 * core.KNOT}


def missed(hull, **condition):
    (e,) = core.evaluate(hull, curves=True, speeds=[1.0], **condition)
    return [c.name for c in e.stability.criteria if c.value < c.least]


@pytest.mark.parametrize(
    "request_",
    [PATROL, PATROL | {"kg": 2.6, "gm": 0}, {"length": 24}, {"length": 30, "space": "shipd"}],
)
def test_ships_meet_the_criteria_and_so_do_their_meshes(request_, tmp_path):
    fleet = core.generate(3, seed=1, **request_)
    assert len(fleet.hulls) == 3
    for row, hull in enumerate(fleet.hulls):
        e = hull.evaluation
        core.export(path := tmp_path / f"{row}.stl", hull.parameters)
        assert not missed(hull.parameters, kg=e.kg)
        assert not missed(
            core.read_shape(path, units="m", up="+z", bow="+x"), kg=e.kg, draft=e.draft
        )


def test_the_criteria_can_be_lifted_and_do_not_apply_to_boats():
    assert missed(core.generate(1, seed=1, **PATROL, gm=None).parameters)
    assert missed(core.generate(1, seed=1, **core.preset("kayak")).parameters)
