"""The two models that the loop can improve, behind one interface."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Protocol

import numpy as np

from ...archives import read_arrays
from ...design.propose import raw_vectors
from ...design.request import Request
from ...forms.hulls import HullLike
from ...forms.shipd.parameters import HIGH, LOW
from ...forms.spaces import SPACES
from ...geometry.arrays import Array
from ...jobs import Job
from ..diffusion.model import Model, load_model, shipped_model
from ..gan.boxed import POINTS
from ..gan.constructor import morph
from ..gan.explore import shape_of
from ..gan.model import CloudModel, cloud_model
from ..gan.networks import LATENT
from ..train import tasks
from ..train.checkpoint import Checkpoint
from ..train.cloud_model import raw_outputs
from ..train.fit import train_network
from ..train.gan import train_gan
from ..train.plans import GAN_PLANS, Plan

_RETRAINING = 0.15  # of a GAN's steps
_STAND_INS = 4000  # a diffusion model keeps no data, so so many of its own samples stand in


class Learner(Protocol):
    """Its designs and training set are (n, d) arrays, in terms of its own."""

    @property
    def afloat(self) -> bool: ...
    @property
    def length(self) -> float: ...
    def training_set(self) -> Job[Array]: ...
    def propose(self, count: int, seed: int) -> Job[Array]: ...
    def design(self, row: Array) -> HullLike: ...
    def features(self, rows: Array) -> Array: ...  # in which like designs are close
    def retrain(self, rows: Array, effort: float, seed: int) -> Job["Learner"]: ...
    def save(self, stream: IO[bytes]) -> None: ...


@dataclass(frozen=True)
class Gan:
    model: CloudModel

    @property
    def afloat(self) -> bool:
        return self.model.kind == "hull"

    @property
    def length(self) -> float:
        return self.model.length

    def training_set(self) -> Job[Array]:
        yield from ()
        if not self.model.raw:
            return self.model.known
        forms = self.model.constructor.decode(self.model.known)
        rng = np.random.default_rng(0)
        return raw_outputs(np.array([morph(f, 1).mesh().sample(POINTS, rng) for f in forms]))

    def propose(self, count: int, seed: int) -> Job[Array]:
        yield from ()
        return self.model.outputs(np.random.default_rng(seed).standard_normal((count, LATENT)))

    def design(self, row: Array) -> HullLike:
        return shape_of(self.model, row, self.length)

    def features(self, rows: Array) -> Array:
        return self.model.codes(rows)

    def retrain(self, rows: Array, effort: float, seed: int) -> Job[Learner]:
        model = self.model
        plan = GAN_PLANS[self.model.recipe["name"]]
        steps = plan.steps(len(rows), effort * (1 if plan.raw else _RETRAINING))
        generator, discriminator = yield from train_gan(
            (model.generator, model.discriminator),
            rows,
            model.constructor,
            plan,
            steps,
            seed,
            Checkpoint(None, {}),
        )
        known = model.codes(rows)
        return Gan(replace(model, generator=generator, discriminator=discriminator, known=known))

    def save(self, stream: IO[bytes]) -> None:
        self.model.save(stream)


@dataclass(frozen=True)
class Diffusion:
    model: Model
    afloat = True
    length = 100.0

    def training_set(self) -> Job[Array]:
        return self.propose(_STAND_INS, 0)

    def propose(self, count: int, seed: int) -> Job[Array]:
        request = Request(count, seed=seed, space=self.model.space, favour={}, gm=None)
        return raw_vectors(request, self.model)

    def design(self, row: Array) -> HullLike:
        return np.append(self.length, row[1:])

    def features(self, rows: Array) -> Array:
        return rows / (HIGH - LOW + 1e-9)

    def retrain(self, rows: Array, effort: float, seed: int) -> Job[Learner]:
        examples = tasks.Examples(rows, self.model.normaliser, np.random.default_rng(seed))
        plan = Plan(0, 0, 0, steps=max(round(600 * effort), 1), batch=256, rate=4e-4)
        denoiser = yield from train_network(
            "denoiser",
            self.model.denoiser,
            plan,
            tasks.denoising(examples),
            seed,
            Checkpoint(None, {}),
        )
        return Diffusion(replace(self.model, denoiser=denoiser))

    def save(self, stream: IO[bytes]) -> None:
        self.model.save(stream)


def learner_of(model: Path | str) -> Learner:
    """From a file of either kind; or the shipped "clouds", "fair" or "shipd"."""
    if model == "clouds":
        return Gan(cloud_model(None))
    if model in SPACES:
        return Diffusion(shipped_model(str(model)))
    is_diffusion = "quantiles" in read_arrays(Path(model), "a model")
    return Diffusion(load_model(model)) if is_diffusion else Gan(cloud_model(model))
