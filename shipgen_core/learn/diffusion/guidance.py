"""Guides steer the sampler. Each gives the gradient, by the noised codes, of what it wants."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...geometry.arrays import Array
from .network import Floats, Tape, Weights, forward, level, pull_back, sigmoid
from .regressor import Regressor

_MARGIN = 1.0  # aim this many of the regressor's errors inside a bound
_PACE = 2.0
_FRONTIER = 4.0  # standard deviations; further from its data, the regressor is not believed

# From a regressor's predictions, (n, names): how far each sample is past a bound, (n,), and
# the gradient of that by the predictions.
Bound = Callable[[Array], tuple[Array, Array]]


def feasibility(classifier: Weights, codes: Floats, angle: float, *, log: bool = True) -> Floats:
    """Towards vectors that break no rule: by the log of that probability, or by itself."""
    tape: Tape = []
    risks = sigmoid(forward(classifier, codes, level(angle), tape=tape))
    scale = 1 if log else np.prod(1 - risks, axis=1, keepdims=True)
    return pull_back(classifier, tape, (-risks * scale) @ classifier["head"].T)


def linear_bound(normal: Array, most: float) -> Bound:
    return lambda predicted: (predicted @ normal - most, np.tile(normal, (len(predicted), 1)))


@dataclass(frozen=True)
class Performance:
    """Towards a low weighted sum of standardised figures, within bounds."""

    regressor: Regressor
    weights: Array  # (n, names)
    bounds: tuple[Bound, ...] = ()


class Prediction:
    """What the regressor expects of a batch of noised codes, and which way that improves."""

    def __init__(self, aim: Performance, codes: Floats, angle: float) -> None:
        net = aim.regressor
        self.aim = aim
        self.angle = angle
        self.error = net.error(angle)
        outputs, self.by_codes = net.read(codes, angle)
        self.predicted = net.mean + net.deviation * outputs
        size = np.linalg.norm(aim.weights, axis=1) + 1e-9
        self.standard_score = (outputs * aim.weights).sum(axis=1) / size

    def gradient(self) -> Floats:
        """(n, codes): the gradient of the weighted sum, fading to nothing at the frontier."""
        trust = np.clip(self.standard_score + _FRONTIER, 0, 1)[:, None]
        return self.by_codes(trust * self.aim.weights)

    def gradient_over_error(self) -> Floats:
        """That gradient over the sum's uncertainty: gentle at first, firm as the noise clears."""
        gradient = self.gradient()
        usual = np.linalg.norm(self.aim.weights * self.error, axis=1).astype(np.float32)
        here = float(np.sin(self.angle)) * np.linalg.norm(gradient, axis=1)
        return gradient / (np.maximum(usual, here)[:, None] + 1e-9)

    def project(self, push: Floats, beta: float) -> Floats:
        """The nearest push that heads inside every bound; `beta` is the step's noise variance."""
        net = self.aim.regressor
        half_spaces = []
        for bound in self.aim.bounds:
            past, direction = bound(self.predicted)
            slope = self.by_codes(direction * net.deviation)
            steepness = (slope * slope).sum(axis=1) + 1e-12
            uncertainty = np.linalg.norm(direction * net.deviation * self.error, axis=1)
            # Close the gap to a safe distance inside the bound, faster as the outcome firms up.
            pace = np.minimum(_PACE * beta * steepness / uncertainty**2, 1)
            half_spaces.append((slope, steepness, -pace * (past + _MARGIN * uncertainty)))
        push = push.copy()
        multipliers = np.zeros((len(half_spaces), len(push)))
        for _ in range(4):  # Hildreth's method
            for (slope, steepness, room), multiplier in zip(half_spaces, multipliers, strict=True):
                change = np.maximum(((slope * push).sum(axis=1) - room) / steepness, -multiplier)
                multiplier += change
                push -= change[:, None] * slope
        return push
