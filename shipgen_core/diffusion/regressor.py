"""The performance regressor: what a noised code will probably measure, and how sure that is."""

from dataclasses import dataclass, replace

import numpy as np

from ..hull.parameters import Array
from .network import Floats, Weights, add_noise, forward, level, trunk

ANGLES = 0.5 * np.pi * np.linspace(0, 1, 12) ** 2  # at which the errors are tabulated


@dataclass(frozen=True)
class Regressor:
    """One trunk with a head for each name. Outputs and errors are in standard deviations."""

    weights: Weights
    names: tuple[str, ...]
    mean: Array  # (names,) over the data set
    deviation: Array
    errors: Array  # (ANGLES, names), root mean square

    def predict(self, codes: Array) -> Array:
        """(n, names) for clean codes, in the labels' own units."""
        return self.mean + self.deviation * forward(self.weights, codes, level(0.0))

    def error(self, angle: float) -> Array:
        return np.array([np.interp(angle, ANGLES, column) for column in self.errors.T])

    def with_head(
        self, name: str, codes: Array, values: Array, rng: np.random.Generator
    ) -> "Regressor":
        """Learn one more figure from examples, by ridge regression on the frozen trunk."""
        mean, deviation = values.mean(), values.std()
        target = (values - mean) / deviation
        features = [
            np.column_stack([trunk(self.weights, noised, level(angle)), np.ones(len(codes))])
            for angle, noised in zip(ANGLES, noisings(codes, rng), strict=True)
        ]
        trust = 1 / (0.05 + np.sin(ANGLES) ** 2)
        normal = np.tensordot(trust, [f.T @ f for f in features], 1)
        moment = trust @ np.array([target @ f for f in features])
        ridge = 1e-4 * np.trace(normal) / len(normal) * np.eye(len(normal))
        head = np.linalg.solve(normal + ridge, moment).astype(np.float32)
        errors = [np.sqrt(np.mean((f @ head - target) ** 2)) for f in features]
        heads = {
            "head": np.column_stack([self.weights["head"], head[:-1]]),
            "head_bias": np.append(self.weights["head_bias"], head[-1]),
        }
        return replace(
            self,
            weights={**self.weights, **heads},
            names=(*self.names, name),
            mean=np.append(self.mean, mean),
            deviation=np.append(self.deviation, deviation),
            errors=np.column_stack([self.errors, errors]),
        )


def noisings(codes: Array, rng: np.random.Generator) -> list[Floats]:
    """The codes noised to each of ANGLES."""
    return [add_noise(codes, np.full(1, a), rng.standard_normal(codes.shape)) for a in ANGLES]
