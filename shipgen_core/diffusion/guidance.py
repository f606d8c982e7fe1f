"""Guides steer the sampler. Each gives the gradient, by the noised codes, of what it wants."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..hull.parameters import Array
from .network import Floats, Tape, Weights, forward, level, pull_back, sigmoid
from .regressor import Regressor

_MARGIN = 1.0  # aim this many of the regressor's errors inside a bound
_PACE = 2.0

# From a regressor's predictions, (n, names): how far each sample is past a bound, (n,), and
# the gradient of that by the predictions.
Bound = Callable[[Array], tuple[Array, Array]]


def feasibility(classifier: Weights, codes: Floats, angle: float, *, log: bool = True) -> Floats:
    """Towards vectors that break no rule: by the log of that probability, or by itself."""
    tape: Tape = []
    risks = sigmoid(forward(classifier, codes, level(angle), tape=tape))
    scale = 1 if log else np.prod(1 - risks, axis=1, keepdims=True)
    return pull_back(classifier, tape, -risks * scale)


def upper_bound(column: int, limit: float) -> Bound:
    def bound(predicted: Array) -> tuple[Array, Array]:
        return predicted[:, column] - limit, np.eye(predicted.shape[1])[[column] * len(predicted)]

    return bound


@dataclass(frozen=True)
class Performance:
    """Towards a low weighted sum of standardised figures, within bounds."""

    regressor: Regressor
    weights: Array  # (n, names)
    bounds: tuple[Bound, ...] = ()

    def push(self, codes: Floats, angle: float, gain: float, other: Floats, beta: float) -> Floats:
        """Go `gain` down the gradient, add the `other` guides' push, and bend to the bounds.

        `beta` is the variance of the step's noise.
        """
        net, tape = self.regressor, Tape()
        predicted = net.mean + net.deviation * forward(net.weights, codes, level(angle), tape=tape)
        push = other - gain * pull_back(net.weights, tape, self.weights)
        error, walls = net.deviation * net.error(angle), []
        for bound in self.bounds:
            past, direction = bound(predicted)
            slope = pull_back(net.weights, tape, direction * net.deviation)
            steepness = (slope * slope).sum(axis=1) + 1e-12
            doubt = np.linalg.norm(direction * error, axis=-1)
            # Close the gap to a safe distance inside the bound, faster as the outcome firms up.
            pace = np.minimum(_PACE * beta * steepness / doubt**2, 1)
            walls.append((slope, steepness, -pace * (past + _MARGIN * doubt)))
        # Hildreth's method: the nearest push that every wall allows.
        held = np.zeros((len(walls), len(codes)), dtype=np.float32)
        for _ in range(4 if len(walls) > 1 else 1):
            for (slope, steepness, room), force in zip(walls, held, strict=True):
                more = np.maximum(((slope * push).sum(axis=1) - room) / steepness, -force)
                force += more
                push -= more[:, None] * slope
        return push

    def doubt(self, angle: float) -> float:
        """The typical error of the weighted sum at this noise."""
        return float(np.linalg.norm(self.weights * self.regressor.error(angle), axis=1).mean())
