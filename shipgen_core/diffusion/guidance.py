"""Guides steer the sampler. Each gives the gradient, by the noised codes, of what it wants."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..hull.parameters import Array
from .network import Floats, Tape, Weights, forward, level, pull_back, sigmoid
from .regressor import Regressor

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
        return predicted[:, column] - limit, np.eye(predicted.shape[1])[column]

    return bound


@dataclass(frozen=True)
class Performance:
    """Towards a low weighted sum of standardised figures, within bounds."""

    regressor: Regressor
    weights: Array  # (n, names)
    bounds: tuple[Bound, ...] = ()

    def gradient(self, codes: Floats, angle: float, strength: float) -> Floats:
        net, tape = self.regressor, Tape()
        predicted = net.mean + net.deviation * forward(net.weights, codes, level(angle), tape=tape)
        error = net.deviation * net.error(angle)
        wanted = -strength * self.weights
        for bound in self.bounds:
            # The log of the chance of ending within the bound, with a normal error. Its pull is
            # gentle while the outcome is uncertain, and stiffens as the noise clears.
            past, direction = bound(predicted)
            doubt = np.linalg.norm(direction * error, axis=-1)
            pull = 0.5 * np.logaddexp(0, 2 * past / doubt + 4) / doubt
            wanted = wanted - pull[:, None] * direction * net.deviation
        return pull_back(net.weights, tape, wanted)
