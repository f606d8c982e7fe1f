"""The pipeline and the fitter, on a second design space that shares nothing with Ship-D."""

from dataclasses import dataclass

import numpy as np
from pytest import approx

import shipgen_core as core
from shipgen_core.design import constraints
from shipgen_core.design.intact import HEELS, cross_curves
from shipgen_core.design.nearest import Fitting, nearest_design
from shipgen_core.design.pipeline import search
from shipgen_core.design.problem import Problem
from shipgen_core.design.strategies import Shaping
from shipgen_core.forms.space import DesignSpace, Sizes, Variable
from shipgen_core.geometry.arrays import clustered
from shipgen_core.geometry.body import Body
from shipgen_core.geometry.hull import Hull
from shipgen_core.geometry.slices import LEVELS, Slices
from shipgen_core.jobs import finish

LENGTH, DEPTH, DRAFT = 20.0, 2.0, 1.0


def waterlines(table, z, segments):
    """Wigley's hull, with any powers along and down, and upright sides above the water."""
    beam, along, down = table.T[..., None, None]
    u = np.linspace(-1, 1, 2 * segments + 1)
    y = 0.5 * beam * (1 - np.abs(u) ** along) * (1 - (1 - z[..., None] / DRAFT).clip(0) ** down)
    return np.broadcast_to(0.5 * LENGTH * (u + 1), y.shape), y


def volume(beam, along, down):
    return LENGTH * beam * DRAFT * along / (along + 1) * down / (down + 1)


@dataclass(frozen=True, eq=False)
class WigleyBody(Body):
    row: np.ndarray
    length = LENGTH
    depth = DEPTH

    def slices(self, *drafts):
        edges = np.unique([0, DRAFT, DEPTH, *drafts])
        z = (edges[:-1, None] + np.diff(edges)[:, None] * LEVELS).ravel()
        (x,), (y,) = waterlines(self.row[None], z[None], 100)
        return Slices(edges, z, x, y)


class Wigley(DesignSpace):
    def __init__(self):
        super().__init__(
            [Variable("beam", 1, 4), Variable("along", 1.5, 6), Variable("down", 2, 8)]
        )

    def hulls(self, table):
        return [Hull(WigleyBody(row), DRAFT, row) for row in table]

    def sizes(self, table):
        one = np.ones(len(table))
        return Sizes(LENGTH * one, table[:, 0], DEPTH * one, DRAFT * one, 0 * one)

    def sketch(self, table):
        z = np.tile(DRAFT * clustered(6), (len(table), 1))
        return Slices(z[:, [0, -1]], z, *waterlines(table, z, 16))

    def waterlines(self, table, z, segments):
        return waterlines(table, z, segments)

    def rules(self, table):
        return table[:, 2:] - 3 * table[:, 1:2]


def test_the_pipeline_finds_the_best_hull_of_another_space():
    space, rng = Wigley(), np.random.default_rng(0)
    problem = Problem(
        speeds=np.array([3.8, 4.0, 4.2]),
        equalities=[constraints.equal("volume", 30.0)],
        inequalities=[constraints.least_gm(lambda _: 0.2)],
        kg=0.9,
    )

    def proposer(count):
        yield from ()
        return space.values(rng.random((count, 3)))

    kept, _ = finish(search(Shaping(problem, 2, space, proposer, rng)))
    assert len(kept) == 2
    for candidate in kept:
        assert volume(*candidate.hull.parameters) == approx(30, rel=0.001)
        assert candidate.evaluation.gm >= 0.2

    shapes = [(a, d) for a in np.linspace(1.5, 4, 11) for d in np.linspace(2, 8, 7) if d <= 3 * a]
    grid = space.hulls(np.array([(30 / volume(1, *shape), *shape) for shape in shapes]))
    stable = [e for e in core.evaluate(grid, kg=0.9, speeds=problem.speeds) if e.gm >= 0.2]
    assert kept[0].score < 1.005 * min(np.mean([p.total for p in e.resistance]) for e in stable)


def test_fitting_recovers_the_variables_of_another_space():
    space, row = Wigley(), np.array([2.7, 3.2, 4.5])
    fitting = Fitting(space, WigleyBody(row).slices(), DEPTH)
    assert finish(nearest_design(fitting, np.full((1, 3), 0.1))) == approx(row, rel=0.01)


def test_cross_curves_of_a_box_follow_the_wall_sided_formula():
    class Box(Wigley):
        def waterlines(self, table, z, segments):
            x, y = waterlines(table, z, segments)
            return x, np.full_like(y, 1.5)

    heel = np.radians(HEELS[HEELS <= 30])  # the deck edge goes under at 33.7°
    bm = 3.0**2 / (12 * DRAFT)
    expected = np.sin(heel) * (DRAFT / 2 + bm * (1 + np.tan(heel) ** 2 / 2))
    kn = cross_curves(Box(), np.array([[3.0, 2, 2]]))[0]
    assert kn[: len(heel)] == approx(expected, abs=0.01)
