"""Each way of making vectors that the paper compares, on data drawn by Ship-D's recipe."""

from dataclasses import dataclass, field, replace

import numpy as np
from scipy.spatial.distance import cdist

from shipgen_core.forms.shipd.checks import passes
from shipgen_core.forms.shipd.parameters import BITS, HIGH, LOW
from shipgen_core.forms.spaces import SPACES
from shipgen_core.jobs import finish
from shipgen_core.learn.diffusion.model import shipped_model
from shipgen_core.learn.diffusion.network import forward, initial_weights, level
from shipgen_core.learn.diffusion.normaliser import Normaliser
from shipgen_core.learn.diffusion.sampler import BATCH, PAPER_STEPS, Sampler

WATCHED = 20  # steps between looks at feasibility


def scaled(hulls):
    return 2 * (hulls[:, 1:] - LOW[1:]) / (HIGH - LOW)[1:] - 1


def nearest(points, others):
    """The squared distance from each point to the nearest of the others."""
    others, sizes = others.astype("f4"), (others**2).sum(axis=1, dtype="f4")
    blocks = np.array_split(points.astype("f4"), len(points) // 500 + 1)
    least = np.concatenate([(sizes - 2 * block @ others.T).min(axis=1) for block in blocks])
    return least + (points**2).sum(axis=1)


def midpoints(data, count, rng, neighbours):
    """Between random hulls, or a hull and its nearest. A switch is on only if both are."""
    first, second = rng.integers(len(data), size=(2, count))
    if neighbours:
        points = scaled(data)
        second = np.array([cdist(points[[row]], points)[0].argpartition(1)[1] for row in first])
    hulls = 0.5 * (data[first] + data[second])
    hulls[:, BITS] = np.where(hulls[:, BITS] == 0.5, 0, hulls[:, BITS])
    return hulls


def ctgan(data, count, epochs):
    import pandas
    from ctgan import CTGAN

    table = pandas.DataFrame(data[:, 1:]).rename(columns=str)
    model = CTGAN(epochs=epochs)
    model.set_random_state(0)
    model.fit(table, [str(bit - 1) for bit in BITS])
    return np.column_stack([np.full(count, data[0, 0]), model.sample(count).to_numpy()])


@dataclass(frozen=True)
class Watched(Sampler):
    """The paper's update, which notes on its way how many of the noised vectors are feasible."""

    shares: list = field(default_factory=list)

    def _nudge(self, model, aim, x, angle, beta):
        due = len(self.shares) % WATCHED == 0
        self.shares.append(passes(model.normaliser.decode(x), "feasible").mean() if due else 0)
        return super()._nudge(model, aim, x, angle, beta)


def ddpm(count, gamma, rng, model=None):
    """The hulls, and the feasible share at every WATCHED steps and at the end."""
    model, sampler = model or shipped_model("shipd"), Watched(PAPER_STEPS, gamma, 0, paper=True)
    sizes = map(len, np.array_split(range(count), -(-count // BATCH)))
    codes = np.vstack([finish(sampler.sample(model, size, rng, None)) for size in sizes])
    hulls = model.normaliser.decode(codes)
    shares = np.reshape(sampler.shares, (-1, PAPER_STEPS)).mean(axis=0)[::WATCHED]
    return hulls, np.append(shares, passes(hulls, "feasible").mean())


def conditional_model(data, rejects, steps, rng):
    """One denoiser for both kinds of vector, told which it has; then told "feasible" for good."""
    import torch

    from shipgen_core.learn.train.checkpoint import Checkpoint
    from shipgen_core.learn.train.descent import descend, trainable
    from shipgen_core.learn.train.tasks import Examples, denoising

    normaliser = Normaliser.fit(data, SPACES["shipd"])
    tasks = [denoising(Examples(part, normaliser, rng)) for part in (data, rejects)]
    start = initial_weights(normaliser.width, 160, 192, 5, normaliser.width, rng)
    start["level"] = np.vstack([start["level"], 0.3 * rng.standard_normal((1, 160), "f4")])

    def loss(weights, rng):
        batches = [task.batch(size, rng) for task, size in zip(tasks, (192, 128), strict=True)]
        noised, angles, targets = map(
            np.concatenate, zip(*(vars(b).values() for b in batches), strict=True)
        )
        told = np.column_stack([level(angles), np.arange(len(angles)) < 192]).astype("f4")
        outputs = forward(weights, torch.tensor(noised), torch.tensor(told), torch.sigmoid)
        return (outputs - torch.tensor(targets)).square().mean()

    weights = finish(descend("", trainable(start), loss, steps, 4e-3, 0, Checkpoint(None, {})))
    weights["level"][0] += weights["level"][-1]  # the first feature of a level is a constant 1
    weights["level"] = weights["level"][:-1]
    return replace(shipped_model("shipd"), normaliser=normaliser, denoiser=weights)
