"""The networks' part: guided design vectors, as yet unchecked."""

from dataclasses import replace

import numpy as np

from ..errors import ShipGenError
from ..forms.shipd.checks import passes
from ..geometry.arrays import Array
from ..jobs import Job, staged
from ..learn.diffusion.model import Model
from ..learn.diffusion.regressor import Regressor
from ..learn.diffusion.sampler import BATCH, PAPER_STEPS, STEPS, Given, Sampler
from .aims import Aims
from .request import Objective, Request

_EXAMPLES = 1024  # hulls on which a user's objective is learned


def propose(
    aims: Aims, model: Model, count: int, rng: np.random.Generator, given: Given | None = None
) -> Job[Array]:
    """(count, 45) design vectors with LOA = 10."""
    request, paper = aims.request, aims.request.update == "paper"
    steps = request.steps or (PAPER_STEPS if paper else STEPS)
    sampler, batches = Sampler(steps, request.gamma, aims.strength, paper), []
    for start in range(0, count, BATCH):
        size = min(BATCH, count - start)
        job = sampler.sample(model, size, rng, aims.guide(size, rng), given)
        batches.append((yield from staged(job, "Sampling", start, size, count)))
    return model.normaliser.decode(np.vstack(batches))


def call_objective(name: str, objective: Objective, hulls: Array) -> Array:
    """(n,) values of a user's objective, which gets its own copy of the hulls."""
    values = np.asarray(objective(hulls.copy()), dtype=float)
    if values.shape != (len(hulls),) or not np.isfinite(values).all():
        raise ShipGenError(f"objective {name} must return one finite number for each hull")
    return values


def learn_objectives(request: Request, model: Model, rng: np.random.Generator) -> Job[Regressor]:
    """The model's regressor, with a new head for each of the user's objectives."""
    regressor = model.regressor
    if request.objectives:
        unguided = Aims(Request(space=model.space, favour={}, gm=None, steps=24), regressor)
        job = propose(unguided, model, _EXAMPLES, rng)
        hulls = yield from staged(job, "Learning your objectives", 0, 1, 1)
        hulls = hulls[passes(hulls, "sound")]
        codes = model.normaliser.encode(hulls, rng)
        for name, objective in request.objectives.items():
            values = call_objective(name, objective, hulls)
            if not np.ptp(values):
                raise ShipGenError(f"objective {name} is the same for every hull")
            regressor = yield from regressor.with_head(name, codes, values, rng)
    return regressor


def raw_vectors(request: Request, model: Model) -> Job[Array]:
    """The sampler's own vectors. They are guided to stability only if a KG or GM is given."""
    for name in ["length"] * (request.length is not None) + request.demands:
        raise ShipGenError(f"{name} needs measured hulls, so it cannot be set for raw vectors")
    if request.gm == "auto" and request.kg is None:
        request = replace(request, gm=None)
    rng = np.random.default_rng(request.seed)
    aims = Aims(request, (yield from learn_objectives(request, model, rng)))
    return (yield from propose(aims, model, request.count, rng))
