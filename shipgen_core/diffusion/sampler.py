"""Ancestral sampling (Ho, Jain and Abbeel, 2020), with guidance.

A noise level is an angle: a noised code is `code·cos(angle) + noise·sin(angle)`. The denoiser
predicts the velocity `noise·cos(angle) - code·sin(angle)` (Salimans and Ho, 2022).
"""

from dataclasses import dataclass

import numpy as np

from ..hull.parameters import Array
from ..jobs import Job, Progress
from .guidance import Performance, feasibility
from .model import Model
from .network import Floats, forward, level
from .normaliser import WIDTH

BATCH = 256
_GAMMA_GAIN = 8.0  # the classifier's weight at γ = 1
_GAMMA_ONSET = 0.15  # at greater angles it fades, or it would steer away from whole kinds of hull
_LONGEST_PUSH = 4.0  # guidance moves a code no further in one step, in units of the step's noise


@dataclass(frozen=True)
class Sampler:
    """By default, guides tilt the learned distribution, whatever the number of steps.

    With `paper`, the update is equation 15 of Bagazinski and Ahmed (2023): the gradients of
    guides that take the code for clean are added whole at each step, and γ also damps the noise.
    """

    steps: int = 48
    gamma: float = 0.5
    strength: float = 1.0  # of the performance weights
    paper: bool = False

    def angles(self) -> Array:
        """(steps + 1,), from nearly pure noise down to zero."""
        if self.paper:
            betas = np.linspace(1e-4, 0.02, 1000)
            kept = np.cumprod(1 - betas)[np.linspace(999, 0, self.steps).round().astype(int)]
            return np.append(np.arccos(np.sqrt(kept)), 0)
        return np.append(np.linspace(1.47**0.5, 0.012**0.5, self.steps) ** 2, 0)

    def _push(
        self, model: Model, performance: Performance | None, x: Floats, angle: float, beta: float
    ) -> Floats:
        """The guides' part of one step."""
        seen, scale = (0.0, 1.0) if self.paper else (angle, beta / (1 - beta) ** 0.5)
        push = np.zeros_like(x)
        if self.gamma:
            gain = self.gamma * (
                1 if self.paper else _GAMMA_GAIN / (1 + (angle / _GAMMA_ONSET) ** 2)
            )
            push = scale * gain * feasibility(model.classifier, x, seen, log=not self.paper)
        if performance:
            # In units of the regressor's error: gentle while it cannot tell, and firm once it can.
            gain = 1 if self.paper else self.strength / (performance.doubt(angle) or 1)
            push = performance.push(x, seen, scale * gain, push, beta)
        if self.paper:
            return push
        size = np.linalg.norm(push, axis=1, keepdims=True) / (_LONGEST_PUSH * beta**0.5)
        return push / np.maximum(size, 1)

    def sample(
        self, model: Model, count: int, rng: np.random.Generator, performance: Performance | None
    ) -> Job[Array]:
        """(count, 44) codes. Batches of more than BATCH fall out of the cache."""
        x = rng.standard_normal((count, WIDTH), dtype=np.float32)
        angles = self.angles().tolist()
        for step, (angle, after) in enumerate(zip(angles, angles[1:], strict=False)):
            cos, sin = float(np.cos(angle)), float(np.sin(angle))
            beta = 1 - (cos / float(np.cos(after))) ** 2
            noise = cos * forward(model.denoiser, x, level(angle)) + sin * x
            push = self._push(model, performance, x, angle, beta)
            x = (x - beta / sin * noise) / (1 - beta) ** 0.5 + push
            if after:
                spread = beta**0.5 * (1 - self.gamma if self.paper else 1)
                x += spread * rng.standard_normal(x.shape, dtype=np.float32)
            yield Progress("Sampling", step + 1, self.steps)
        return x.astype(float)
