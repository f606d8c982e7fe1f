"""Train a model's three networks on a data set, resumably."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from ...analysis.scores import LABELS
from ...atomic import new_file
from ...errors import ShipGenError
from ...forms.spaces import SPACES
from ...jobs import Job
from ..diffusion.model import Model
from ..diffusion.network import Floats, Weights, forward, initial_weights, level
from ..diffusion.normaliser import Normaliser
from ..diffusion.regressor import ANGLES, Regressor, noisings
from . import tasks
from .checkpoint import Checkpoint, resumable
from .dataset import Dataset
from .descent import descend, device_of, single_threaded, trainable
from .plans import PRESETS, Plan, Training

MIN_HULLS = 100
_HELD_OUT = 0.02  # of the labelled hulls; they measure the regressor's errors


def _loss(task: tasks.Task, batch: tasks.Batch, weights: dict[str, Any]) -> torch.Tensor:
    def tensor(array: np.ndarray) -> torch.Tensor:
        return torch.as_tensor(array, dtype=torch.float32, device=weights["head"].device)

    outputs = forward(weights, tensor(batch.noised), tensor(level(batch.angles)), torch.sigmoid)
    targets = tensor(batch.targets)
    if task.loss == "rules":
        return functional.binary_cross_entropy_with_logits(outputs, targets)
    if task.loss == "velocity":
        return functional.mse_loss(outputs, targets)
    # Errors that the noise makes unavoidable must not drown those on clean codes.
    uncertainty = tensor(np.hypot(0.12, np.sin(batch.angles)))[:, None]
    return functional.huber_loss(outputs / uncertainty, targets / uncertainty, delta=4.0)


def train_network(
    name: str,
    start: Weights,
    plan: Plan,
    task: tasks.Task,
    seed: int,
    checkpoint: Checkpoint,
    device: str = "cpu",
) -> Job[dict[str, Floats]]:
    def loss(weights: dict[str, Any], rng: np.random.Generator) -> torch.Tensor:
        return _loss(task, task.batch(plan.batch, rng), weights)

    return descend(name, trainable(start, device), loss, plan.steps, plan.rate, seed, checkpoint)


def train(data: Dataset, out: Path, settings: Training, overwrite: bool = False) -> Job[Model]:
    """Train a model and write it to `out`, carrying on from the checkpoint of an earlier run."""
    if len(data.hulls) < MIN_HULLS:
        raise ShipGenError(f"training needs {MIN_HULLS} hulls or more, not {len(data.hulls)}")
    recipe: dict[str, Any] = {name: asdict(plan) for name, plan in PRESETS[settings.preset].items()}
    recipe |= {"data": asdict(data.recipe), "seed": settings.seed}
    with resumable(out, recipe, overwrite) as checkpoint, single_threaded():
        model = yield from _train_model(data, settings, recipe, checkpoint)
        with new_file(out, overwrite) as stream:
            model.save(stream)
    return model


def _train_model(
    data: Dataset, settings: Training, recipe: dict[str, Any], checkpoint: Checkpoint
) -> Job[Model]:
    plans = PRESETS[settings.preset]
    seed = settings.seed
    space = data.recipe.space
    device = device_of(settings.device)
    rng = np.random.default_rng(seed)

    normaliser = Normaliser.fit(data.hulls, SPACES[space])
    examples = tasks.Examples(data.hulls, normaliser, rng)
    labelled = rng.permutation(np.flatnonzero(np.isfinite(data.labels).all(axis=1)))
    held_out, training = np.split(labelled, [max(int(_HELD_OUT * len(labelled)), 20)])
    mean = data.labels[training].mean(axis=0)
    deviation = data.labels[training].std(axis=0)
    standardised = (data.labels - mean) / deviation
    task_of = {
        "denoiser": tasks.denoising(examples),
        "classifier": tasks.classification(data, examples, normaliser, rng),
        "regressor": tasks.regression(
            tasks.Examples(data.hulls[training], normaliser, rng), standardised[training]
        ),
    }
    nets = {}
    for name, task in task_of.items():
        plan = plans[name]
        fresh = np.random.default_rng(seed)
        start = initial_weights(
            normaliser.width, plan.width, plan.hidden, plan.blocks, task.outputs, fresh
        )
        nets[name] = yield from train_network(name, start, plan, task, seed, checkpoint, device)

    residuals = [
        forward(nets["regressor"], noised, level(angle)) - standardised[held_out]
        for angle, noised in zip(ANGLES, noisings(examples.codes[held_out], rng), strict=True)
    ]
    errors = np.sqrt(np.mean(np.square(residuals), axis=1))
    regressor = Regressor(nets["regressor"], LABELS, mean, deviation, errors)
    return Model(space, normaliser, nets["denoiser"], nets["classifier"], regressor, recipe)
