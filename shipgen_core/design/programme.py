"""A problem over a design space, as the optimiser sees it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..forms.space import DesignSpace, Figures
from ..geometry.arrays import Array, quietly
from .constraints import CRITERION_SCALE, Constraint
from .derivatives import Secants, forward_differences
from .figures import estimate, measure, objectives_at
from .intact import INITIAL_GM, cross_curves, estimated_criteria, exact_criteria
from .problem import Problem
from .sqp import Programme, Terms

_INSIDE = 1e-3  # a further margin within a criterion or a limit, whose slopes are rough
_FARTHEST = 0.05  # outside one, so that a hopeless one does not wreck the hull
# Errors of the criteria on levers below which a design steps without heeding them; below which
# its neighbours are not even estimated; and below which the estimate needs no correction. The
# estimate of a lever errs on the safe side, but that of the heel need not.
_CLEAR = -CRITERION_SCALE * np.array([0.6, 0.6, 0.6, 0.6, 0.1])
_FAR = -CRITERION_SCALE * np.array([1.0, 1.0, 1.0, 1.0, 0.35])
_SURE = -CRITERION_SCALE * np.array([0, 0, 0, 0, 0.06])
_NEIGHBOURHOOD = 0.25  # root mean square distance


def _errors(constraints: Sequence[Constraint], figures: Figures, count: int) -> Array:
    return np.reshape([constraint.error(figures) for constraint in constraints], (-1, count)).T


class HullProgramme(Programme):
    """Its objectives are the cost, and -ln KM for designs that are to value stiffness too.

    Hydrostatics and resistance come from coarse slices, and are differenced at every step. The
    righting levers and the steering objectives cost more, so their Jacobians are reused. They
    follow the problem's own inequalities, in that order.
    """

    tolerated_rise = 0.5  # long early steps overshoot, but lead to better hulls than short ones

    def __init__(self, problem: Problem, space: DesignSpace) -> None:
        self.problem = problem
        self.space = space
        self.stride = 1 if problem.steering else Programme.stride
        self._criteria = problem.criteria[:-1]  # the last is on GM, which needs no levers
        self._inequalities = [*problem.inequalities, *problem.criteria[-1:]]
        self._stability_secants = Secants(self._stability, step=0.02, reuse=0.2)
        self._steering_secants = Secants(self._steering, step=0.04, reuse=0.15)
        self._far_within = np.zeros((0, len(space.variables)))
        self._spare_gm = np.zeros(0)
        self._tolerated: Array | float = 0.0
        if space.parent is not None:  # a hull to resemble may keep its own departures
            own = self._smooth(space.parent[None], objectives=False).preferences
            self._tolerated = np.fmax(own + 0.002, 0)

    def bounds(self, x: Array) -> tuple[Array, Array]:
        return self.space.bounds(x)

    def preview(self, x: Array) -> object:
        table = self.space.build(x)
        return next(iter(table[self.space.valid(table)]), None)

    @quietly
    def _smooth(self, x: Array, objectives: bool) -> Terms:
        table = self.space.build(x)
        figures = estimate(self.problem, self.space, table, objectives)
        figures[INITIAL_GM] = figures["gm"]
        departures = [guideline(figures) for guideline in self.problem.guidelines]
        departures += list(self.space.guidelines(x, table, figures).T)
        return Terms.of(
            len(x),
            objectives=np.column_stack([figures["cost"], -np.log(figures["km"])]),
            equalities=_errors(self.problem.equalities, figures, len(x)),
            inequalities=_errors(self._inequalities, figures, len(x)),
            preferences=np.reshape(departures, (-1, len(x))).T - self._tolerated,
            rules=self.space.rules(table),
        )

    def _stability(self, x: Array) -> Array:
        """The errors of the criteria that need righting levers."""
        table = self.space.build(x)
        sizes = self.space.sizes(table)
        kn = cross_curves(self.space, table)
        figures = estimated_criteria(kn, self.problem.kg_of(sizes.depth)) | vars(sizes)
        return _errors(self._criteria, figures, len(x))

    def _stability_if_in_doubt(self, x: Array, smooth: Terms) -> Array:
        """A design is far within the criteria if a neighbour of about its GM was found to be."""
        errors = np.tile(_FAR[: len(self._criteria)], (len(x), 1))
        if not self._criteria:
            return errors
        spare_gm = -smooth.inequalities[:, -1]
        near = np.mean((x[:, None] - self._far_within) ** 2, axis=2) < _NEIGHBOURHOOD**2
        doubtful = ~(near & (spare_gm[:, None] > 0.75 * self._spare_gm)).any(axis=1)
        if doubtful.any():
            errors[doubtful] = self._stability(x[doubtful])
            found = doubtful & (errors < _FAR).all(axis=1)
            self._far_within = np.vstack([self._far_within, x[found]])
            self._spare_gm = np.append(self._spare_gm, spare_gm[found])
        return errors

    def _steering(self, x: Array) -> Array:
        """The favoured objectives' part of the cost, and then the errors of the limits."""
        if not self.problem.steering:
            return np.zeros((len(x), 1))
        figures = objectives_at(self.problem, self.space, x)
        favoured = np.broadcast_to(self.problem.favoured(figures), len(x))
        return np.column_stack([favoured, _errors(self.problem.limit_constraints, figures, len(x))])

    @staticmethod
    def _joined(smooth: Terms, stability: Array, steering: Array) -> Terms:
        """For values or Jacobians."""
        smooth.objectives[:, 0] += steering[:, 0]
        return smooth._replace(
            inequalities=np.hstack([smooth.inequalities, stability, steering[:, 1:]])
        )

    def _values(self, smooth: Terms, stability: Array, steering: Array) -> Terms:
        terms = self._joined(smooth, stability, steering)
        rough = terms.inequalities[:, len(self._inequalities) :]
        np.minimum(rough + _INSIDE, _FARTHEST, out=rough)
        return terms

    def terms(self, x: Array, objectives: bool = True) -> Terms:
        smooth = self._smooth(x, objectives)
        return self._values(smooth, self._stability_if_in_doubt(x, smooth), self._steering(x))

    def linearise(self, x: Array, objectives: bool = True) -> tuple[Terms, Terms]:
        free = np.less(*self.bounds(x))
        values, jacobians = forward_differences(lambda at: self._smooth(at, objectives), x, free)
        smooth = Terms(*values)
        stability = self._stability_if_in_doubt(x, smooth)
        steering = self._steering(x)
        by_stability, by_steering = (
            np.zeros((*v.shape, x.shape[1])) for v in (stability, steering)
        )
        for row, design in enumerate(x):
            if self._criteria and (stability[row] > _CLEAR).any():
                by_stability[row] = self._stability_secants.jacobian(design, free[row])
            if self.problem.limits or (self.problem.weights and objectives):
                by_steering[row] = self._steering_secants.jacobian(design, free[row])
        return (
            self._values(smooth, stability, steering),
            self._joined(Terms(*jacobians), by_stability, by_steering),
        )

    @quietly
    def exact_terms(self, x: Array) -> Terms:
        """With the constraints of sound hulls measured exactly."""
        smooth = self._smooth(x, objectives=False)
        stability = self._stability_if_in_doubt(x, smooth)
        table = self.space.build(x)
        nearest, sound = self.space.sound(table)
        rows = np.flatnonzero(sound & (nearest == table).all(axis=1))
        if hulls := self.space.hulls(table[rows]):
            figures = measure(self.problem, hulls)
            figures[INITIAL_GM] = figures["gm"]
            smooth.equalities[rows] = _errors(self.problem.equalities, figures, len(rows))
            smooth.inequalities[rows] = _errors(self._inequalities, figures, len(rows))
            for row, hull, kg, beam in zip(
                rows, hulls, figures["kg"], figures["beam"], strict=True
            ):
                if self._criteria and (stability[row] > _SURE).any():
                    exact: dict[str, Any] = exact_criteria(hull, kg) | {"beam": beam}
                    stability[row] = _errors(self._criteria, exact, 1)
        return self._values(smooth, stability, self._steering(x))
