"""Training the mesh constructor: its decoder in closed form, and then its encoder."""

from dataclasses import replace
from typing import Any

import numpy as np
import torch

from ...jobs import Job
from ..gan.boxed import POINTS
from ..gan.constructor import GROUP, Constructor
from ..gan.networks import pointnet, pointnet_layers
from .checkpoint import Checkpoint
from .descent import descend, trainable
from .gan import TORCH

_MODES = 62  # the most that are learned afresh
_ADDED = 24  # the most that tuning adds
_FAINTEST = 0.004  # of the strongest mode; a fainter one is noise
_SIZE = 3.0  # the deviation of a code along the strongest mode
_BATCH = 32
_RATE = 4e-3


def _modes(moves: np.ndarray, most: int, strongest: float = 0.0) -> np.ndarray:
    """The principal components of (n, 3v) moves, padded for the proportions.

    A mode's size is the root of its strength, so that the GAN heeds faint ones, but less.
    """
    with torch.random.fork_rng():
        torch.manual_seed(0)
        _, singular_values, directions = torch.svd_lowrank(
            torch.tensor(moves), min(most + 16, len(moves)), 4
        )
    strength = singular_values.numpy()[:most] / np.sqrt(len(moves))
    strongest = strongest or max(float(strength[0]), 1e-3)
    kept = strength > _FAINTEST * strongest
    modes = directions.numpy().T[:most] * np.sqrt(strength * strongest)[:, None] / _SIZE
    return np.pad(modes[kept], ((0, 0), (2, 0))).astype(np.float16).astype(np.float32)  # as stored


def decoder(forms: np.ndarray, rng: np.random.Generator) -> Constructor:
    """The best linear decoder for (n, 2 + 3v) forms, beside an encoder that knows nothing."""
    mean = forms.mean(axis=0)
    proportions = np.eye(2, forms.shape[1], dtype=np.float32)
    proportions[:, :2] *= forms[:, :2].std(axis=0) + 0.01
    modes = np.vstack([proportions, _modes((forms - mean)[:, 2:], _MODES)])
    modes = modes.astype(np.float16).astype(np.float32)  # as it will be stored
    return Constructor(mean, modes, pointnet_layers([3, 48, 96], 0, [256, 256, len(modes)], rng))


def widened(constructor: Constructor, forms: np.ndarray) -> Constructor:
    """With further modes, for what these forms have that it cannot yet make."""
    rest = forms - constructor.decode(constructor.project(forms))
    added = _modes(rest[:, 2:], _ADDED, _SIZE * float(np.linalg.norm(constructor.modes[2:3])))
    encoder = with_outputs(constructor.encoder, len(added))
    return Constructor(constructor.mean, np.vstack([constructor.modes, added]), encoder)


def with_outputs(weights: Any, count: int) -> dict[str, np.ndarray]:
    """The same network, with so many more outputs of zero."""
    last = max(name for name in weights if name.startswith("layer"))
    return weights | {
        last: np.pad(weights[last], ((0, 0), (0, count))),
        f"bias_{last}": np.pad(weights[f"bias_{last}"], (0, count)),
    }


def train_encoder(
    constructor: Constructor,
    clouds: np.ndarray,
    codes: np.ndarray,
    steps: int,
    seed: int,
    checkpoint: Checkpoint,
) -> Job[Constructor]:
    """From (n, POINTS, 3) clouds in their boxes, to their codes."""
    sizes = np.linalg.norm(constructor.modes, axis=1) * (np.arange(len(constructor.modes)) >= 2)

    def loss(weights: dict[str, Any], rng: np.random.Generator) -> torch.Tensor:
        rows = rng.integers(len(clouds), size=_BATCH)
        points = torch.tensor(clouds[rows[:, None], rng.integers(POINTS, size=(_BATCH, GROUP))])
        predicted = pointnet(weights, points.float(), torch.zeros(_BATCH, 0), TORCH)
        return ((predicted - torch.tensor(codes[rows])) * torch.tensor(sizes)).norm(dim=1).mean()

    weights = trainable(constructor.encoder)
    encoder = yield from descend("encoder", weights, loss, steps, _RATE, seed, checkpoint)
    return replace(constructor, encoder=encoder)
