"""Sampling a cloud model, and moving through its latent space."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...errors import ShipGenError
from ...geometry.arrays import Array
from ...geometry.hull import LENGTH_RANGE, Hull
from ...geometry.solid import solid
from ...geometry.sphere import SphereSurface
from ...jobs import Job, Progress
from ...options import Option, check_options, option
from .boxed import POINTS, Box, example
from .constructor import form_of, morph
from .model import CloudModel
from .networks import LATENT

SHARES = (-0.5, 0.0, 0.25, 0.5, 0.75, 1.0, 1.5)
SHARE = Option("λ: 0 is the first shape, and 1 the second", range=(-0.5, 1.5))
SEED = Option("", range=(0, 2**32 - 1), whole=True)
_TRIES = 20  # latents for each sample, until one gives a sound mesh
_STEPS = 12  # of the search for two shapes' latents
_PRIOR = 0.1  # how firmly they keep to where it starts
_DAMPING = 1.0
_NUDGE = 0.01  # of a latent, for finite differences
_LINE_WEIGHTS = np.array([[1], [0.5], [0.5], [0.5], [1]])  # at even steps from one to the other


@dataclass(frozen=True)
class Draw:
    count: int = option(16, "how many shapes", range=(1, 10_000), whole=True)
    seed: int | None = option(
        None,
        "the same seed gives the same shapes (default: a new one)",
        range=SEED.range,
        whole=True,
    )
    length: float | None = option(
        None, "(default: that of the training shapes)", unit="m", range=LENGTH_RANGE
    )

    def __post_init__(self) -> None:
        check_options(self)


@dataclass(frozen=True)
class Sample:
    """In m, with the nose towards +x and the lowest point at z = 0."""

    surface: SphereSurface
    cloud: Array  # (POINTS, 3)


def _scattered(surface: SphereSurface) -> Sample:
    return Sample(surface, surface.mesh().sample(POINTS, np.random.default_rng(0)))


def _codes(model: CloudModel, latents: Array) -> Array:
    return model.codes(model.outputs(latents))


def shape_of(model: CloudModel, output: Array, length: float) -> SphereSurface:
    return morph(model.constructor.decode(model.codes(output[None]))[0], length)


def sampling(model: CloudModel, count: int, seed: int, length: float | None) -> Job[list[Sample]]:
    """Each has a seed of its own, so a larger count only adds to them. Folded ones are redrawn."""
    length = length or model.length
    samples = []
    for number in range(count):
        yield Progress("Sampling", number, count)
        for latent in np.random.default_rng([seed, number]).standard_normal((_TRIES, 1, LATENT)):
            (output,) = model.outputs(latent)
            if not (surface := shape_of(model, output, length)).fault():
                break
        else:
            raise ShipGenError(f"the model gives no sound mesh: {surface.fault()}; train it longer")
        if model.raw:
            box = Box.around(surface.vertices)
            cloud = output.reshape(-1, 3)
            samples.append(Sample(surface, box.leave(Box.around(cloud).enter(cloud))))
        else:
            samples.append(_scattered(surface))
    return samples


def invert_generator(model: CloudModel, ends: Array) -> Job[Array]:
    """GAN inversion: (2, LATENT) latents for (2, k) codes, by damped Gauss-Newton steps.

    Many latents give each end. We want two whose line takes no detour through other shapes, so
    the codes at points along that line are fitted to the straight line between the ends.
    """
    blends = np.linspace([1, 0], [0, 1], len(_LINE_WEIGHTS))
    targets = blends @ ends
    trials = np.random.default_rng(0).standard_normal((100 if model.raw else 2000, LATENT))
    misses = np.square(_codes(model, trials) - ends.mean(axis=0)).sum(axis=1)
    start = trials[misses.argmin()]
    latents = np.array([start, start])
    nudges = _NUDGE * np.eye(LATENT + 1, LATENT)  # the last row is zero
    for step in range(_STEPS):
        yield Progress("Finding latents", step, _STEPS)
        codes = np.array([_codes(model, latent + nudges) for latent in blends @ latents])
        differences = codes[:, :-1] - codes[:, -1:]  # (blends, LATENT, k)
        jacobian = np.einsum("be,blk->elbk", blends * _LINE_WEIGHTS, differences) / _NUDGE
        jacobian = jacobian.reshape(2 * LATENT, -1)
        residuals = (_LINE_WEIGHTS * (targets - codes[:, -1])).ravel()
        matrix = jacobian @ jacobian.T + _DAMPING * np.eye(2 * LATENT)
        descent = jacobian @ residuals - _PRIOR * (latents - start).ravel()
        latents = latents + np.linalg.solve(matrix, descent).reshape(2, LATENT)
    return latents


@dataclass(frozen=True)
class Path:
    """The line between two latents. What the generator misses of either shape goes along too."""

    model: CloudModel
    latents: Array  # (2, LATENT)
    residuals: Array  # (2, 2 + 3v)
    lengths: Array  # (2,) m

    def at(self, share: float) -> Sample:
        SHARE.check("λ", share)
        weights = np.array([1 - share, share])
        (form,) = self.model.constructor.decode(_codes(self.model, weights[None] @ self.latents))
        surface = morph(form + weights @ self.residuals, float(np.prod(self.lengths**weights)))
        if fault := surface.fault():
            raise ShipGenError(f"at λ = {share:g} {fault}; keep nearer to either shape")
        return _scattered(surface)


def path_between(
    model: CloudModel, shapes: Sequence[Hull], length: float | None = None
) -> Job[Path]:
    examples = []
    for shape in shapes:
        yield Progress("Reading", 0, 1)
        examples.append((yield from example(solid(shape))))
    forms = np.array([form_of(each.box, each.vertices) for each in examples])
    latents = yield from invert_generator(model, model.constructor.project(forms))
    residuals = forms - model.constructor.decode(_codes(model, latents))
    return Path(
        model, latents, residuals, np.array([length or each.box.size[0] for each in examples])
    )


def random_path(model: CloudModel, seed: int, length: float | None) -> Path:
    latents = np.random.default_rng(seed).standard_normal((2, LATENT))
    return Path(model, latents, np.zeros((2, 1)), np.full(2, length or model.length))
