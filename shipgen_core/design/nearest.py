"""The design that comes nearest to a given hull, by constrained least squares."""

import numpy as np

from ..forms.parametric import ParametricForm
from ..forms.space import DesignSpace
from ..geometry.arrays import Array, interpolate, norm, quietly
from ..geometry.slices import Slices
from ..jobs import Job, staged
from . import sqp
from .sqp import Programme, Terms

_LEVELS = np.linspace(0.07, 0.99, 18) ** 1.4  # of the depth
_STATIONS = 0.5 - 0.5 * np.cos(np.linspace(0.12, np.pi - 0.12, 30))  # of each waterline
_SEGMENTS = 16
_END_WEIGHT = 0.012  # of a gap in a waterline's end
_RUNGS = ((8, 5), (4, 5), (2, 12))  # so many starts take so many steps


class Fitting(Programme):
    """The residuals are gaps from the hull's waterlines, in hundredths of its length."""

    stride = 8
    curvature = 3e-3
    least_radius = 0.003

    def __init__(self, space: DesignSpace, slices: Slices, depth: float) -> None:
        self.space = space
        self.length = np.ptp(slices.x)
        rows = np.abs(slices.z - depth * _LEVELS[:, None]).argmin(axis=1)
        x = slices.x[rows] - slices.x.min()
        self.z = slices.z[rows]
        self.ends = x[:, [0, -1]]
        self.x = self.ends[:, :1] + np.diff(self.ends) * _STATIONS
        self.y = interpolate(self.x, x, slices.y[rows])
        # A gap in breadth counts by how squarely it meets the surface, and by the area around it.
        level = np.minimum(rows, len(slices.z) - 2)
        level -= (level + 1) % slices.band_rows == 0
        panels = slices.panels[:, level]
        facing = interpolate(self.x, x[:, 1:], np.abs(panels[1]) / (norm(panels) + 1e-300))
        area = np.gradient(self.x, axis=1) * np.gradient(self.z)[:, None]
        self.weight = np.sqrt(np.maximum(facing, 0.05) * area / area.sum())

    def bounds(self, x: Array) -> tuple[Array, Array]:
        return self.space.bounds(x)

    @quietly
    def terms(self, x: Array, objectives: bool = True) -> Terms:
        """With the aft ends together."""
        table = self.space.build(x)
        along, y = self.space.waterlines(table, np.tile(self.z, (len(x), 1)), _SEGMENTS)
        along = np.nan_to_num(along - self.space.sizes(table).stern[:, None, None])
        breadths = (interpolate(self.x, along, y) - self.y) * self.weight
        ends = (along[..., [0, -1]] - self.ends) * _END_WEIGHT
        gaps = np.hstack([breadths.reshape(len(x), -1), ends.reshape(len(x), -1)])
        return Terms.of(len(x), residuals=100 * gaps / self.length, rules=self.space.rules(table))


def nearest_design(programme: Fitting, x: Array) -> Job[Array | None]:
    """From starts x: the table row of the nearest valid hull, if one is found."""
    starts = yield from staged(sqp.start(programme, x), "Fitting parameters", 0, 0, 1)
    job = sqp.successive_halving(starts, [sqp.Rung(programme, *sizes) for sizes in _RUNGS])
    finalists = yield from staged(job, "Fitting parameters", 0, 1, 1)
    tried = [finalist.x - share * finalist.step for finalist in finalists for share in (0, 0.5, 1)]
    for _ in range(2):
        sqp.restore(programme, finalists, programme.terms(np.array([f.x for f in finalists])))
        tried += [finalist.x for finalist in finalists]
    x = np.array(tried)
    table = programme.space.build(x[programme.terms(x).cost().argsort()])
    return next(iter(table[programme.space.valid(table)]), None)


def nearest_hull(
    form: ParametricForm, slices: Slices, depth: float
) -> Job[tuple[Array, float] | None]:
    """Sound parameters of the same overall length and depth, and the x of their own origin."""
    space, starts = form.fitting_space(np.ptp(slices.x), 2 * slices.y.max(), depth)
    vector = yield from nearest_design(Fitting(space, slices, depth), starts)
    if vector is None:
        return None
    return vector, float(slices.x.min() - space.sizes(vector[None]).stern[0])
