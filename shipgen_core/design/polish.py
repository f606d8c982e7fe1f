"""Close a batch of designs onto a target, and lower their resistance on the way."""

from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from ..forms.shipd.checks import passes
from ..forms.shipd.variables import BULB_VARIABLES, INDEX, SWITCHES
from ..geometry.arrays import Array, Mask
from .problem import Problem
from .steps import FIRM, constrained_step, differences, nearest_rules

_FIRST_REACH, _LONGEST_REACH = 0.4, 0.4  # of a variable's range, in one step
_CURVATURE = 0.004  # assumed of the cost, over the reach
_TIGHT, _LOOSE = 2e5, 2000.0  # the stiffness of the brief, and of a habit
LEEWAY = 0.006  # of a habit
_MARGIN = 2e-4  # inside a demand
_LEAST_DEADRISE = 0.5  # degrees; Ship-D's rules change abruptly at a flat bottom


@dataclass
class Designs:
    """n hulls under way. Variables are shares of their ranges, and the slopes are by them."""

    x: Array  # (n, VARIABLES)
    anchor: Array  # where each began,
    loyalty: Array  # (n,) and how strongly it is drawn back there
    stability: Array  # (n,) the weight of KM beside resistance
    reach: Array
    last: Array  # step
    cost: Array
    astray: Array  # (n,) how far from meeting the target
    slopes: Array  # (n, residuals + demands + habits + rules, VARIABLES)

    def __getitem__(self, rows: Any) -> "Designs":
        return Designs(*(getattr(self, field.name)[rows] for field in fields(self)))

    def __setitem__(self, rows: Any, other: "Designs") -> None:
        for field in fields(self):
            getattr(self, field.name)[rows] = getattr(other, field.name)


class Polisher:
    def __init__(self, problem: Problem) -> None:
        self.problem, target = problem, problem.target
        self.low, self.span = target.low, target.high - target.low
        self._parts = np.cumsum(
            [
                len(target.figures),
                len(problem.demands),
                problem(self.low[None] + 0.5 * self.span, False).habits.shape[1],
            ]
        )

    def variables(self, x: Array) -> Array:
        return self.low + self.span * x

    def hulls(self, x: Array) -> Array:
        return self.problem.hulls(self.variables(x))

    def shares(self, variables: Array) -> Array:
        x = (variables - self.low) / np.where(self.span > 0, self.span, np.inf)
        return np.clip(np.nan_to_num(x, nan=0.5), 0, 1)

    def values(self, x: Array, cost: bool = True) -> list[Array]:
        """(n, 2) cost and KM; then the residuals, demands, habits and rules side by side."""
        o = self.problem(self.variables(x), cost)
        return [
            np.column_stack([o.cost, o.km]),
            np.hstack([o.residuals, o.demands, o.habits, o.rules]),
        ]

    def astray(self, limits: Array) -> Array:
        residuals, demands, _, rules = np.split(limits, self._parts, axis=1)
        total = np.abs(residuals).sum(axis=1) + np.maximum(demands, 0).sum(axis=1)
        return np.nan_to_num(total + 0.1 * np.clip(rules, 0, 0.2).sum(axis=1), nan=9)

    def start(self, x: Array) -> Designs:
        aims, limits = self.values(x)
        none, astray = np.zeros(len(x)), self.astray(limits)
        slopes = np.zeros((*limits.shape, x.shape[1]))
        cost = np.nan_to_num(aims[:, 0], nan=99)
        return Designs(
            x, x.copy(), none, none.copy(), _FIRST_REACH + 0 * x, 0 * x, cost, astray, slopes
        )

    def free(self, x: Array) -> Mask:
        variables = self.variables(x)
        free = np.tile(self.span > 0, (len(x), 1))
        free[:, [INDEX[name] for name in SWITCHES]] = False
        for switch, columns in BULB_VARIABLES.items():
            free[variables[:, switch] == 0, columns] = False
        free[:, INDEX["Beta"]] &= variables[:, INDEX["Beta"]] > 0
        return free

    def step(
        self, x: Array, limits: Array, slopes: Array, gradient: Array, bend: Array, reach: Array
    ) -> Array:
        """The best step within reach and the linearised limits, for a cost's gradient and bend."""
        (residuals, demands, habits, rules), by = (
            np.split(np.nan_to_num(limits), self._parts, axis=1),
            np.split(slopes, self._parts, axis=1),
        )
        across = by[0].transpose(0, 2, 1)
        curvature = bend[..., None] * np.eye(x.shape[1]) + _TIGHT * across @ by[0]
        gradient = gradient + _TIGHT * (across @ residuals[..., None])[..., 0]
        past, normals = nearest_rules(rules, by[3])
        stiffness = np.repeat([_TIGHT, _LOOSE, FIRM], [v.shape[1] for v in (demands, habits, past)])
        floor, reach = np.zeros_like(x), reach * self.free(x)
        least = self.shares(np.full(len(self.low), _LEAST_DEADRISE))[INDEX["Beta"]]
        floor[:, INDEX["Beta"]] = np.minimum(least, x[:, INDEX["Beta"]])
        past, normals = (
            np.hstack([demands + _MARGIN, habits, past]),
            np.hstack([by[1], by[2], normals]),
        )
        low, high = np.maximum(floor - x, -reach), np.minimum(1 - x, reach)
        return constrained_step(curvature, gradient, past, normals, stiffness, low, high)

    def improve(self, d: Designs, cost: bool) -> None:
        """One step downhill. A variable's reach shrinks when it turns back, and grows otherwise."""
        (aims, by_aims), (limits, d.slopes) = differences(
            lambda x: self.values(x, cost), d.x, self.free(d.x)
        )
        habits = np.maximum(np.split(limits, self._parts, axis=1)[2], 0).sum(axis=1)
        d.cost, d.astray = np.nan_to_num(aims[:, 0] + habits, nan=99), self.astray(limits)
        pull = d.loyalty[:, None]
        gradient = by_aims[:, 0] - d.stability[:, None] * by_aims[:, 1] + pull * (d.x - d.anchor)
        step = self.step(d.x, limits, d.slopes, gradient, _CURVATURE / d.reach + pull, d.reach)
        d.reach = np.clip(d.reach * np.where(step * d.last < 0, 0.45, 1.1), 0.01, _LONGEST_REACH)
        d.x, d.last = d.x + step, step

    def close(self, x: Array, slopes: Array, exact: bool) -> Array:
        """The least move that meets the target, with the slopes of a point nearby."""
        limits = self.values(x, cost=False)[1]
        hulls = self.hulls(x)
        if exact and (sound := passes(hulls, "sound")).any():
            misses = self.problem.misses(self.problem.measured(hulls[sound]))
            limits[sound, : self._parts[1]] = np.hstack(misses)
        # A habit that was bent a little to save much drag stays bent.
        habits = limits[:, self._parts[1] : self._parts[2]]
        habits -= np.clip(habits, 0, LEEWAY)
        return x + self.step(x, limits, slopes, 0 * x, 0.3 + 0 * x, 0.2 + 0 * x)
