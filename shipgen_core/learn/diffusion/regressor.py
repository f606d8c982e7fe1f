"""The performance regressor: what a noised code will probably measure, and how sure that is."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from ...geometry.arrays import Array
from ...jobs import Job, Progress
from .network import Floats, Tape, Weights, add_noise, level, pull_back, trunk

ANGLES = 0.5 * np.pi * np.linspace(0, 1, 12) ** 2  # at which errors and added heads are tabulated
_FREQUENCIES = np.array([0.6, 1.2, 2.2], dtype=np.float32)
_NOISINGS, _RIDGE = 3, 0.01


def _at(angle: float, table: np.ndarray) -> np.ndarray:
    """Interpolate along a first axis that runs over ANGLES."""
    shares = np.array([np.interp(angle, ANGLES, row) for row in np.eye(len(ANGLES))], table.dtype)
    return np.tensordot(shares, table, 1)


def _waves(codes: np.ndarray) -> tuple[Floats, Floats]:
    """(n, 6, codes) sines and cosines of each code, and their slopes."""
    phase = codes[:, None].astype(np.float32) * _FREQUENCIES[:, None]
    sin, cos, rate = np.sin(phase), np.cos(phase), _FREQUENCIES[:, None]
    return np.hstack([sin, cos]), np.hstack([rate * cos, -rate * sin])


def _features(hidden: Floats, waves: Floats) -> Floats:
    """What an added head reads: the trunk knows the physics, and waves any single parameter."""
    return np.hstack([hidden, waves.reshape(len(waves), -1), np.ones_like(hidden[:, :1])])


@dataclass(frozen=True)
class Regressor:
    """One trunk with a head for each name. Outputs and errors are in standard deviations."""

    weights: Weights
    names: tuple[str, ...]
    mean: Array  # (names,) over the data set
    deviation: Array
    errors: Array  # (ANGLES, names), root mean square
    added: tuple[Floats, ...] = ()  # (ANGLES, features) for each of the last names

    def read(self, codes: np.ndarray, angle: float) -> tuple[Floats, Callable[[Array], Floats]]:
        """(n, names) outputs, and a function from a gradient by them to one by the codes."""
        tape, head = Tape(), self.weights["head"]
        hidden = trunk(self.weights, codes, level(angle), tape=tape)
        outputs = hidden @ head + self.weights["head_bias"]
        if not self.added:
            return outputs, lambda gradient: pull_back(self.weights, tape, gradient @ head.T)
        (waves, slopes), added = _waves(codes), _at(angle, np.stack(self.added, axis=-1))

        def by_codes(gradient: Array) -> Floats:
            trained, own = np.split(gradient.astype(np.float32), [head.shape[1]], axis=1)
            by_hidden, by_waves, _ = np.split(own @ added.T, [len(head), -1], axis=1)
            direct = (by_waves.reshape(slopes.shape) * slopes).sum(axis=1)
            return pull_back(self.weights, tape, trained @ head.T + by_hidden) + direct

        return np.hstack([outputs, _features(hidden, waves) @ added]), by_codes

    def predict(self, codes: Array) -> Array:
        """(n, names) for clean codes, in the labels' own units."""
        return self.mean + self.deviation * self.read(codes, 0.0)[0]

    def error(self, angle: float) -> Array:
        return _at(angle, self.errors)

    def with_head(
        self, name: str, codes: Array, values: Array, rng: np.random.Generator
    ) -> Job["Regressor"]:
        """Learn one more figure from examples, by ridge regression at each noise level."""
        target = np.tile((values - values.mean()) / values.std(), _NOISINGS).astype(np.float32)
        heads, errors = [], []
        for angle, noised in zip(
            ANGLES, noisings(np.tile(codes, (_NOISINGS, 1)), rng), strict=True
        ):
            features = _features(trunk(self.weights, noised, level(angle)), _waves(noised)[0])
            normal = (features.T @ features).astype(float)
            normal += _RIDGE * np.diag(normal.diagonal())
            heads.append(np.linalg.solve(normal, target @ features).astype(np.float32))
            errors.append(np.sqrt(np.mean((features @ heads[-1] - target) ** 2)))
            yield Progress(f"Learning {name}", len(heads), len(ANGLES))
        return replace(
            self,
            names=(*self.names, name),
            mean=np.append(self.mean, values.mean()),
            deviation=np.append(self.deviation, values.std()),
            errors=np.column_stack([self.errors, errors]),
            added=(*self.added, np.array(heads)),
        )


def noisings(codes: Array, rng: np.random.Generator) -> list[Floats]:
    """The codes noised to each of ANGLES."""
    return [add_noise(codes, np.full(1, a), rng.standard_normal(codes.shape)) for a in ANGLES]
