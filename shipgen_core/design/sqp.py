"""Sequential quadratic programming with a trust region, for batches of designs in the unit cube.

Each step minimises a quadratic model under the linearised constraints (Nocedal and Wright,
Numerical Optimization, 2006, chapter 18). Constraints are quadratic penalties, so there is a step
even when they conflict. The Hessian is Gauss and Newton's for the squares, and otherwise a
diagonal that grows as the trust region shrinks.

The trust region is a box of move limits. A variable's limit shrinks when it oscillates and grows
when it does not, as the asymptotes do in Svanberg's method of moving asymptotes (1987).
A step that makes both the cost and the violation worse is rejected, as by a filter (Fletcher and
Leyffer, 2002), and the whole box shrinks.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ..geometry.arrays import Array
from ..jobs import Job, Progress, staged
from .derivatives import forward_differences
from .interior_point import solve_qp

LEEWAY = 0.006  # by which a preference may stay missed when constraints are restored
_CONSTRAINT_PENALTY, _PREFERENCE_PENALTY, _RULE_PENALTY = 2e5, 2e3, 1e7
_MARGIN = 2e-4  # inside an inequality
_CLEARANCE = 1.5e-3  # from a rule, as a distance in the unit cube
_NEAREST_RULES = 20
_LARGEST_RADIUS, _RUNG_RADIUS = 0.4, 0.2
_SHRINK, _GROW = 0.45, 1.1
_RESTORING_RADIUS, _RESTORING_CURVATURE = 0.2, 0.3
_FEASIBLE = 0.01  # the violation at which restoration can take over
_MOST_STEPS = 9  # to reach that
_UNDEFINED = 99.0  # the cost, or violation, of a design that has none


class Terms(NamedTuple):
    """A programme's values, each (..., k), or their Jacobians, each (..., k, v)."""

    objectives: Array  # the first is minimised, with any weights that a design gives the rest
    residuals: Array  # and so is half the sum of their squares
    equalities: Array  # zero where they hold; relative errors, or of that order
    inequalities: Array  # at most zero, and of the same order
    preferences: Array  # soft inequalities, which give way to the others
    rules: Array  # at most zero; of any scale, and many, so that a step heeds only the nearest

    @classmethod
    def of(cls, count: int, **given: Array) -> "Terms":
        """For so many designs, with none of the kinds that are not given."""
        return cls(*(given.get(kind, np.zeros((count, 0))) for kind in cls._fields))

    def cost(self) -> Array:
        cost = self.objectives[..., :1].sum(axis=-1) + 0.5 * (self.residuals**2).sum(axis=-1)
        return np.nan_to_num(cost + self.preferences.clip(0).sum(axis=-1), nan=_UNDEFINED)

    def violation(self) -> Array:
        total = np.abs(self.equalities).sum(axis=-1) + self.inequalities.clip(0).sum(axis=-1)
        return np.nan_to_num(total + 0.1 * self.rules.clip(0, 0.2).sum(axis=-1), nan=_UNDEFINED)


class Programme(ABC):
    """A nonlinear programme, evaluated for (n, v) designs x at a time."""

    stride = 3  # designs stepped between reports of progress
    curvature = 0.004  # assumed of the objective, times the trust radius
    least_radius = 0.01
    tolerated_rise = 0.03  # in the cost, before a step is rejected

    @abstractmethod
    def terms(self, x: Array, objectives: bool = True) -> Terms:
        """Without `objectives`, those may be left as zeros."""

    def bounds(self, x: Array) -> tuple[Array, Array]:
        return np.zeros_like(x), np.ones_like(x)

    def linearise(self, x: Array, objectives: bool = True) -> tuple[Terms, Terms]:
        """The terms, and their Jacobians."""
        free = np.less(*self.bounds(x))
        values, jacobians = forward_differences(lambda at: self.terms(at, objectives), x, free)
        return Terms(*values), Terms(*jacobians)

    def preview(self, x: Array) -> object:
        """A glimpse of the best of some designs, which come in order."""
        return None


@dataclass(eq=False)
class Iterate:
    """One design under way. Its cost, violation and terms are from before its last step."""

    x: Array  # (v,)
    cost: float
    violation: float
    weights: Array | float = 0.0  # of the objectives after the first
    proximal: float = 0.0  # the weight of half its squared distance from where it began
    origin: Array = field(init=False)
    radius: Array = field(init=False)
    step: Array = field(init=False)
    values: Terms = field(init=False)
    jacobians: Terms = field(init=False)

    def __post_init__(self) -> None:
        self.origin = self.x
        self.radius = np.full(len(self.x), _LARGEST_RADIUS)
        self.step = np.zeros(len(self.x))

    @property
    def merit(self) -> float:
        return self.cost + 2 * self.violation


def start(programme: Programme, x: Array) -> Job[list[Iterate]]:
    iterates: list[Iterate] = []
    size = 22 * programme.stride  # about as much work as a step
    for first in range(0, len(x), size):
        some = x[first : first + size]
        terms = programme.terms(some)
        iterates += map(Iterate, some, terms.cost().tolist(), terms.violation().tolist())
        yield Progress("Starting", len(iterates), len(x))
    return iterates


def _nearest_rules(values: Array, jacobian: Array) -> tuple[Array, Array]:
    """The rules closest to being broken, as distances past them and unit normals."""
    size = np.linalg.norm(jacobian, axis=2)
    live = size > 1e-7
    size = np.maximum(size, 1e-7)
    past = np.where(live, values / size + _CLEARANCE, -10).clip(-10, 10)
    normals = jacobian * (live / size)[..., None]
    chosen = np.argsort(-past, axis=1)[:, :_NEAREST_RULES]
    return np.take_along_axis(past, chosen, 1), np.take_along_axis(normals, chosen[..., None], 1)


def _subproblem(
    programme: Programme,
    x: Array,
    model: tuple[Terms, Terms],
    gradient: Array,
    diagonal: Array,
    radius: Array | float,
) -> Array:
    """(n, v) steps, for the terms and their Jacobians, and the objective's own derivatives."""
    values = Terms(*map(np.nan_to_num, model[0]))
    jacobians = model[1]
    hessian = diagonal[..., None] * np.eye(x.shape[1])
    for weight, value, jacobian in (
        (1.0, values.residuals, jacobians.residuals),
        (_CONSTRAINT_PENALTY, values.equalities, jacobians.equalities),
    ):
        hessian = hessian + weight * jacobian.transpose(0, 2, 1) @ jacobian
        gradient = gradient + weight * np.einsum("nk,nkv->nv", value, jacobian)
    rules, rule_normals = _nearest_rules(values.rules, jacobians.rules)
    excesses = [values.inequalities + _MARGIN, values.preferences, rules]
    normals = np.hstack([jacobians.inequalities, jacobians.preferences, rule_normals])
    penalties = np.repeat(
        [_CONSTRAINT_PENALTY, _PREFERENCE_PENALTY, _RULE_PENALTY],
        [excess.shape[1] for excess in excesses],
    )
    low, high = programme.bounds(x)
    box = np.maximum(low - x, -radius), np.minimum(high - x, radius)
    steps, converged = solve_qp(hessian, gradient, normals, -np.hstack(excesses), penalties, box)
    return np.where(converged[:, None], steps, 0.5 * np.nan_to_num(steps))


def _stacked(terms: Iterable[Terms]) -> Terms:
    return Terms(*map(np.array, zip(*terms, strict=True)))


def _accept_or_reject(
    programme: Programme, iterate: Iterate, values: Terms, jacobians: Terms, objectives: bool
) -> None:
    """Judge the last step by the terms where it ended. A rejected one is taken back."""
    cost = float(values.cost()) if objectives else iterate.cost
    violation = float(values.violation())
    # A design with aims of its own may well raise the common cost.
    judged = iterate.step.any() and not iterate.proximal
    restoring = iterate.violation > 0 and violation <= iterate.violation
    if judged and not restoring and cost > iterate.cost + programme.tolerated_rise:
        iterate.x = iterate.x - iterate.step
        iterate.radius = np.minimum(iterate.radius, 0.5 * np.abs(iterate.step).max())
    else:
        iterate.values = values
        iterate.jacobians = jacobians
        iterate.cost = cost
        iterate.violation = violation


def step(programme: Programme, iterates: Sequence[Iterate], objectives: bool = True) -> None:
    """Move each design once. Without `objectives`, it only heads for the constraints."""
    model = programme.linearise(np.array([iterate.x for iterate in iterates]), objectives)
    for row, iterate in enumerate(iterates):
        values, jacobians = (Terms(*(kind[row] for kind in terms)) for terms in model)
        _accept_or_reject(programme, iterate, values, jacobians, objectives)
    x = np.array([iterate.x for iterate in iterates])
    radius = np.array([iterate.radius for iterate in iterates])
    proximal = np.array([[iterate.proximal] for iterate in iterates])
    model = _stacked(it.values for it in iterates), _stacked(it.jacobians for it in iterates)
    gradient = proximal * (x - [iterate.origin for iterate in iterates])
    for row, slopes in enumerate(model[1].objectives):
        gradient[row] += slopes[:1].sum(axis=0) + (slopes[1:].T * iterates[row].weights).sum(axis=1)
    diagonal = programme.curvature / radius + proximal
    steps = _subproblem(programme, x, model, gradient, diagonal, radius)
    for iterate, move in zip(iterates, steps, strict=True):
        growth = np.where(move * iterate.step < 0, _SHRINK, _GROW)
        iterate.radius = np.clip(iterate.radius * growth, programme.least_radius, _LARGEST_RADIUS)
        iterate.x = iterate.x + move
        iterate.step = move


def _step_each(programme: Programme, iterates: Sequence[Iterate], objectives: bool) -> Job[None]:
    for first in range(0, len(iterates), programme.stride):
        step(programme, iterates[first : first + programme.stride], objectives)
        yield Progress("Optimising", first, len(iterates))


def _shorten(iterates: Sequence[Iterate], steps_left: int) -> None:
    for iterate in iterates:
        iterate.radius = np.minimum(iterate.radius, 0.05 * steps_left + 2 * iterate.violation)


def seek_feasibility(
    programme: Programme, iterates: Sequence[Iterate], steps: int = _MOST_STEPS // 3
) -> Job[None]:
    """Take up to so many steps towards the constraints, with the designs that are infeasible."""
    for _ in range(steps):
        iterates = [iterate for iterate in iterates if iterate.violation > _FEASIBLE]
        _shorten(iterates, 1)
        yield from staged(_step_each(programme, iterates, False), "Optimising", 1, 0, 1)


def minimise(
    programme: Programme, iterates: Sequence[Iterate], steps: int, settle: bool = True
) -> Job[None]:
    """Take so many steps.

    To `settle`, the last steps are short, and designs that are still infeasible take some more.
    """
    for done in range(steps):
        if settle:
            _shorten(iterates, steps - done)
        yield from staged(_step_each(programme, iterates, True), "Optimising", done, 1, steps)
    if settle:
        yield from seek_feasibility(programme, iterates, _MOST_STEPS - steps)


def restore(programme: Programme, iterates: Sequence[Iterate], values: Terms) -> None:
    """Feasibility restoration: the least move that meets the constraints, given their values.

    It uses the Jacobians of each design's last step, so the values may be more exact than those.
    """
    x = np.array([iterate.x for iterate in iterates])
    jacobians = _stacked(iterate.jacobians for iterate in iterates)
    values = values._replace(
        residuals=values.residuals[:, :0],
        preferences=values.preferences - values.preferences.clip(0, LEEWAY),
    )
    model = values, jacobians._replace(residuals=jacobians.residuals[:, :0])
    diagonal = np.full(x.shape, _RESTORING_CURVATURE)
    steps = _subproblem(programme, x, model, np.zeros(x.shape), diagonal, _RESTORING_RADIUS)
    for iterate, move, violation in zip(iterates, steps, values.violation(), strict=True):
        iterate.x = iterate.x + move
        iterate.violation = violation


def by_merit(iterates: Sequence[Iterate]) -> list[Iterate]:
    return sorted(iterates, key=lambda iterate: iterate.merit)


class Rung(NamedTuple):
    """So many designs take so many steps."""

    programme: Programme
    designs: int
    steps: int


def successive_halving(
    iterates: Sequence[Iterate],
    rungs: Sequence[Rung],
    promote: Callable[[Sequence[Iterate], int], list[Iterate]] = lambda it, _: by_merit(it),
) -> Job[list[Iterate]]:
    """A multistart that spends its steps on the best (Jamieson and Talwalkar, 2016).

    `promote` orders the candidates for the rung of a number. Returns those of the last rung, best
    first.
    """
    for rung, (programme, count, steps) in enumerate(rungs):
        iterates = promote(iterates, rung)[:count]
        for iterate in iterates:  # start afresh, so that a variable that stalled can move again
            iterate.radius = np.maximum(iterate.radius, _RUNG_RADIUS)
            iterate.step = np.zeros_like(iterate.step)
        job = minimise(programme, iterates, steps, settle=rung == len(rungs) - 1)
        yield from staged(job, "Optimising", rung, 1, len(rungs))
        best = programme.preview(np.array([iterate.x for iterate in by_merit(iterates)]))
        yield Progress("Optimising", rung + 1, len(rungs), best)
    return by_merit(iterates)
