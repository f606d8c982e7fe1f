"""Train a model's three networks on a data set, resumably."""

import json
import time
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from ..arrays import read_arrays
from ..diffusion.model import Model
from ..diffusion.network import Floats, forward, initial_weights, level
from ..diffusion.normaliser import Normaliser
from ..diffusion.regressor import ANGLES, Regressor, noisings
from ..errors import ShipGenError
from ..files.atomic import new_file, require_free
from ..jobs import Job, Progress
from ..measure.scores import LABELS
from . import lessons
from .dataset import Dataset
from .plans import PRESETS, Plan, Training

CHECKPOINT_FORMAT = 1
CHECKPOINT_SECONDS = 30.0
MIN_HULLS = 100
_HELD_OUT = 0.02  # of the labelled hulls; they measure the regressor's errors


def _loss(lesson: lessons.Lesson, batch: lessons.Batch, weights: dict[str, Any]) -> torch.Tensor:
    def tensor(array: np.ndarray) -> torch.Tensor:
        return torch.as_tensor(array, dtype=torch.float32, device=weights["head"].device)

    outputs = forward(weights, tensor(batch.noised), tensor(level(batch.angles)), torch.sigmoid)
    targets = tensor(batch.targets)
    if lesson.loss == "rules":
        return functional.binary_cross_entropy_with_logits(outputs, targets)
    if lesson.loss == "velocity":
        return functional.mse_loss(outputs, targets)
    # Errors that the noise makes unavoidable must not drown those on clean codes.
    doubt = tensor(np.hypot(0.12, np.sin(batch.angles)))[:, None]
    return functional.huber_loss(outputs / doubt, targets / doubt, delta=4.0)


class _Checkpoint:
    """Every network's weights, optimiser state and step, in one `.npz` beside the model."""

    def __init__(self, path: Path, recipe: dict[str, Any]) -> None:
        self.path, self.saved = path, time.monotonic()
        about = json.dumps({"format": CHECKPOINT_FORMAT, **recipe})
        self.arrays: dict[str, Any] = {"about": about}
        if path.exists():
            self.arrays = read_arrays(path, "a checkpoint")
            if str(self.arrays.get("about")) != about:
                raise ShipGenError(f"{path} is from training with other data or settings")

    def restore(self, network: str, tensors: dict[str, torch.Tensor]) -> int:
        """Load a network's saved tensors in place, and return the steps that it has taken."""
        steps = int(self.arrays.get(f"{network}/steps", 0))
        for name, tensor in tensors.items() if steps else ():
            tensor.data.copy_(torch.as_tensor(self.arrays[f"{network}/{name}"]))
        return steps

    def save(self, network: str, tensors: dict[str, torch.Tensor], steps: int) -> None:
        self.arrays[f"{network}/steps"] = steps
        self.arrays |= {f"{network}/{name}": t.numpy(force=True) for name, t in tensors.items()}
        with new_file(self.path, overwrite=True) as stream:
            np.savez(stream, **self.arrays)
        self.saved = time.monotonic()


def _moments(optimiser: torch.optim.AdamW, weights: dict[str, Any]) -> dict[str, torch.Tensor]:
    """The optimiser's state by name. A step of size zero makes it create that state."""
    optimiser.param_groups[0]["lr"] = 0.0
    for weight in weights.values():
        weight.grad = torch.zeros_like(weight)
    optimiser.step()
    return {
        f"{name}.{key}": tensor
        for name, weight in weights.items()
        for key, tensor in optimiser.state[weight].items()
    }


def _train(
    name: str, plan: Plan, lesson: lessons.Lesson, seed: int, device: str, checkpoint: _Checkpoint
) -> Job[dict[str, Floats]]:
    rng = np.random.default_rng(seed)
    start = initial_weights(plan.width, plan.hidden, plan.blocks, lesson.outputs, rng)
    weights = {key: torch.tensor(w, device=device, requires_grad=True) for key, w in start.items()}
    optimiser = torch.optim.AdamW(
        weights.values(), betas=(0.9, 0.99), weight_decay=0.03, fused=True
    )
    tensors = weights | _moments(optimiser, weights)
    for step in range(checkpoint.restore(name, tensors) + 1, plan.steps + 1):
        # Each step has its own seed, so a resumed run sees the same batches.
        batch = lesson.batch(plan.batch, np.random.default_rng([seed, step]))
        optimiser.zero_grad()
        _loss(lesson, batch, weights).backward()
        torch.nn.utils.clip_grad_norm_(weights.values(), 1.0)
        share = step / plan.steps
        optimiser.param_groups[0]["lr"] = plan.rate * min(share / 0.03, 1.002 - share)
        optimiser.step()
        if step == plan.steps or time.monotonic() - checkpoint.saved > CHECKPOINT_SECONDS:
            checkpoint.save(name, tensors, step)
        yield Progress(f"Training the {name}", step, plan.steps)
    return {key: weight.numpy(force=True) for key, weight in weights.items()}


def _device(name: str) -> str:
    if name == "cuda" and not torch.cuda.is_available():
        raise ShipGenError("device cuda: torch finds no CUDA GPU")
    return "cuda" if name != "cpu" and torch.cuda.is_available() else "cpu"


def train(data: Dataset, out: Path, settings: Training, overwrite: bool = False) -> Job[Model]:
    """Train a model and write it to `out`, carrying on from the checkpoint of an earlier run."""
    require_free(out, overwrite)
    if len(data.hulls) < MIN_HULLS:
        raise ShipGenError(f"training needs {MIN_HULLS} hulls or more, not {len(data.hulls)}")
    plans, seed, space = PRESETS[settings.preset], settings.seed, data.recipe.space
    recipe: dict[str, Any] = {name: asdict(plan) for name, plan in plans.items()}
    recipe |= {"data": asdict(data.recipe), "seed": seed}
    checkpoint = _Checkpoint(out.with_suffix(".checkpoint.npz"), recipe)
    device, rng = _device(settings.device), np.random.default_rng(seed)

    normaliser = Normaliser.fit(data.hulls, relative=space == "fair")
    examples = lessons.Examples(data.hulls, normaliser, rng)
    labelled = rng.permutation(np.flatnonzero(np.isfinite(data.labels).all(axis=1)))
    held, taught = np.split(labelled, [max(int(_HELD_OUT * len(labelled)), 20)])
    mean, deviation = data.labels[taught].mean(axis=0), data.labels[taught].std(axis=0)
    standardised = (data.labels - mean) / deviation
    curriculum = {
        "denoiser": lessons.denoising(examples),
        "classifier": lessons.classification(data, examples, normaliser, rng),
        "regressor": lessons.regression(
            lessons.Examples(data.hulls[taught], normaliser, rng), standardised[taught]
        ),
    }
    nets = {}
    for name, lesson in curriculum.items():
        nets[name] = yield from _train(name, plans[name], lesson, seed, device, checkpoint)

    misses = [
        forward(nets["regressor"], noised, level(angle)) - standardised[held]
        for angle, noised in zip(ANGLES, noisings(examples.codes[held], rng), strict=True)
    ]
    errors = np.sqrt(np.mean(np.square(misses), axis=1))
    regressor = Regressor(nets["regressor"], LABELS, mean, deviation, errors)
    model = Model(space, normaliser, nets["denoiser"], nets["classifier"], regressor, recipe)
    with new_file(out, overwrite) as stream:
        model.save(stream)
    checkpoint.path.unlink()
    return model
