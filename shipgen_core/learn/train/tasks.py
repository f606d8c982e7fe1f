"""What each network learns from: batches of noised codes, with their targets."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ...geometry.arrays import Array
from ..diffusion.network import Floats, add_noise
from ..diffusion.normaliser import Normaliser
from .dataset import Dataset

_NEAR_MISSES = 12  # for each hull


@dataclass(frozen=True)
class Batch:
    noised: Floats  # (n, 44)
    angles: Array  # (n,)
    targets: NDArray  # (n, outputs)


@dataclass(frozen=True)
class Task:
    outputs: int
    loss: Literal["velocity", "rules", "figures"]
    batch: Callable[[int, np.random.Generator], Batch]


class Examples:
    """Encoded vectors, from which noised ones are drawn."""

    def __init__(self, hulls: Array, normaliser: Normaliser, rng: np.random.Generator) -> None:
        self.codes = normaliser.encode(hulls, rng).astype(np.float32)
        self.idle = normaliser.idle(hulls)

    def draw(self, count: int, rng: np.random.Generator) -> tuple[NDArray, Floats, Floats]:
        """Rows, their codes and noise. Idle codes are redrawn, or they would name the hull."""
        rows = rng.integers(len(self.codes), size=count)
        filler, noise = rng.standard_normal((2, count, self.codes.shape[1]), dtype=np.float32)
        return rows, np.where(self.idle[rows], filler, self.codes[rows]), noise


def denoising(examples: Examples) -> Task:
    def batch(count: int, rng: np.random.Generator) -> Batch:
        _, codes, noise = examples.draw(count, rng)
        angles = 0.5 * np.pi * rng.uniform(0.07, 1, count) ** 2
        return Batch(add_noise(codes, angles, noise), angles, add_noise(noise, angles, -codes))

    return Task(examples.codes.shape[1], "velocity", batch)


def regression(examples: Examples, standardised: Array) -> Task:
    def batch(count: int, rng: np.random.Generator) -> Batch:
        rows, codes, noise = examples.draw(count, rng)
        angles = 0.5 * np.pi * np.maximum(rng.uniform(-0.3, 1, count), 0) ** 2
        return Batch(add_noise(codes, angles, noise), angles, standardised[rows])

    return Task(standardised.shape[1], "figures", batch)


def classification(
    data: Dataset, examples: Examples, normaliser: Normaliser, rng: np.random.Generator
) -> Task:
    """Which rules a vector breaks. Most rejects lie far outside the space, so near misses,
    made by disturbing real hulls, show the network where its boundary runs."""
    pool = [normaliser.encode(data.rejects, rng).astype(np.float32)]
    for _ in range(_NEAR_MISSES):
        _, codes, noise = examples.draw(len(data.hulls), rng)
        pool.append(add_noise(codes, rng.uniform(0, 0.75, len(codes)) ** 1.5, noise))
    violations = np.vstack([normaliser.form.broken(normaliser.decode(part)) for part in pool])
    vectors = np.vstack(pool)
    violations = violations[:, violations.any(axis=0)]

    def batch(count: int, rng: np.random.Generator) -> Batch:
        rows = rng.integers(len(vectors), size=count)
        noise = rng.standard_normal((count, normaliser.width), dtype=np.float32)
        angles = 0.5 * np.pi * rng.random(count) ** 4
        return Batch(add_noise(vectors[rows], angles, noise), angles, violations[rows])

    return Task(violations.shape[1], "rules", batch)
