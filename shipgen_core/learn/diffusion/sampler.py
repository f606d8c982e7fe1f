"""Ancestral sampling (Ho, Jain and Abbeel, 2020), with guidance.

A noise level is an angle: a noised code is `code·cos(angle) + noise·sin(angle)`. The denoiser
predicts the velocity `noise·cos(angle) - code·sin(angle)` (Salimans and Ho, 2022).
"""

from dataclasses import dataclass

import numpy as np

from ...geometry.arrays import Array
from ...jobs import Job, Progress
from .guidance import Performance, Prediction, feasibility
from .model import Model
from .network import Floats, forward, level

STEPS, PAPER_STEPS = 48, 1000
BATCH = 256  # larger batches fall out of the cache
# The classifier's weight at γ = 1. It fades at angles above the onset, or it would steer away
# from whole kinds of hull, but keeps a floor in step with the performance guide that it opposes.
_GAMMA_GAIN, _GAMMA_ONSET, _GAMMA_FLOOR = 300.0, 0.12, 1.5
_LONGEST_PUSH = 2.0  # guidance moves a code no further in one step, in units of the step's noise
_PAPER_ANGLE = 0.3  # the paper's guides do not know the noise level, so they always assume this


@dataclass(frozen=True)
class Given:
    """A condition, imposed by inpainting: each code follows its own noising down to an angle."""

    codes: Array  # (codes,) or (n, codes)
    until: Array  # 0 holds a code to the end, and π/2 leaves it free


@dataclass(frozen=True)
class Sampler:
    """By default, guides tilt the learned distribution, whatever the number of steps.

    With `paper`, the update is equation 15 of Bagazinski and Ahmed (2023): the guides'
    gradients are added whole at each step, and γ also damps the noise.
    """

    steps: int
    gamma: float
    strength: float  # of the performance weights
    paper: bool

    def angles(self) -> Array:
        """(steps + 1,), from nearly pure noise down to zero."""
        if self.paper:
            betas = np.linspace(1e-4, 0.02, PAPER_STEPS)
            taken = np.linspace(PAPER_STEPS - 1, 0, self.steps).round().astype(int)
            kept = np.cumprod(1 - betas)[taken]
            return np.append(np.arccos(np.sqrt(kept)), 0)
        return np.append(np.linspace(1.47**0.5, 0.012**0.5, self.steps) ** 2, 0)

    def _tilt(
        self, model: Model, aim: Performance | None, x: Floats, angle: float, beta: float
    ) -> Floats:
        """The guides' part of a default step: their gradients are added to the learned score."""
        push, scale = np.zeros_like(x), beta / (1 - beta) ** 0.5
        if self.gamma:
            gain = _GAMMA_GAIN / (1 + (angle / _GAMMA_ONSET) ** 2)
            gain += _GAMMA_FLOOR * self.strength if aim and aim.weights.any() else 0
            push += scale * self.gamma * gain * feasibility(model.classifier, x, angle)
        if aim:
            prediction = Prediction(aim, x, angle)
            push = prediction.project(
                push - scale * self.strength * prediction.gradient_over_error(), beta
            )
        size = np.linalg.norm(push, axis=1, keepdims=True) / (_LONGEST_PUSH * beta**0.5)
        return push / np.maximum(size, 1)

    def _nudge(
        self, model: Model, aim: Performance | None, x: Floats, angle: float, beta: float
    ) -> Floats:
        """The guides' part of the paper's step."""
        push = self.gamma * feasibility(model.classifier, x, _PAPER_ANGLE, log=False)
        if aim:
            prediction = Prediction(aim, x, _PAPER_ANGLE)
            push = prediction.project(push - self.strength * prediction.gradient(), beta)
        return push

    def sample(
        self,
        model: Model,
        count: int,
        rng: np.random.Generator,
        performance: Performance | None,
        given: Given | None = None,
    ) -> Job[Array]:
        """(count, codes)."""
        x = rng.standard_normal((count, model.normaliser.width), dtype=np.float32)
        angles = self.angles().tolist()
        for step, (angle, after) in enumerate(zip(angles, angles[1:], strict=False)):
            cos, sin = float(np.cos(angle)), float(np.sin(angle))
            if given:
                noised = given.codes * cos + sin * rng.standard_normal(x.shape)
                x = np.where(angle > given.until, noised, x).astype(np.float32)
            beta = 1 - (cos / float(np.cos(after))) ** 2
            noise = cos * forward(model.denoiser, x, level(angle)) + sin * x
            push = (self._nudge if self.paper else self._tilt)(model, performance, x, angle, beta)
            x = (x - beta / sin * noise) / (1 - beta) ** 0.5 + push
            if after:
                spread = beta**0.5 * (1 - self.gamma if self.paper else 1)
                x += spread * rng.standard_normal(x.shape, dtype=np.float32)
            yield Progress("Sampling", step + 1, self.steps)
        return x.astype(float)
