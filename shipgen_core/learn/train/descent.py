"""Gradient descent on one network, for any loss."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch

from ...errors import ShipGenError
from ...jobs import Job, Progress, one_blas_thread
from ..diffusion.network import Floats, Weights
from .checkpoint import Checkpoint, moments

Loss = Callable[[dict[str, Any], np.random.Generator], torch.Tensor]


def device_of(name: str) -> str:
    if name == "cuda" and not torch.cuda.is_available():
        raise ShipGenError("device cuda: torch finds no CUDA GPU")
    return "cuda" if name != "cpu" and torch.cuda.is_available() else "cpu"


@contextmanager
def single_threaded() -> Iterator[None]:
    """So that a seed gives one model on any number of cores, unless OMP_NUM_THREADS asks for more.

    On a busy machine torch's threads also spin for each other, many times slower than one.
    """
    threads = torch.get_num_threads()
    torch.set_num_threads(threads if "OMP_NUM_THREADS" in os.environ else 1)
    try:
        with one_blas_thread():
            yield
    finally:
        torch.set_num_threads(threads)


def trainable(weights: Weights, device: str = "cpu") -> dict[str, Any]:
    return {key: torch.tensor(w, device=device, requires_grad=True) for key, w in weights.items()}


def trained(weights: dict[str, Any]) -> dict[str, Floats]:
    return {key: weight.numpy(force=True) for key, weight in weights.items()}


def descend(
    name: str,
    weights: dict[str, Any],
    loss: Loss,
    steps: int,
    rate: float,
    seed: int,
    checkpoint: Checkpoint,
) -> Job[dict[str, Floats]]:
    """AdamW, with a rate that rises quickly and falls steadily."""
    optimiser = torch.optim.AdamW(
        weights.values(), betas=(0.9, 0.99), weight_decay=0.03, fused=True
    )
    tensors = weights | moments(optimiser, weights)
    for step in range(checkpoint.restore(name, tensors) + 1, steps + 1):
        optimiser.zero_grad()
        # Each step has its own seed, so a resumed run sees the same batches.
        loss(weights, np.random.default_rng([seed, step])).backward()
        torch.nn.utils.clip_grad_norm_(weights.values(), 1.0)
        optimiser.param_groups[0]["lr"] = rate * min(step / steps / 0.03, 1.002 - step / steps)
        optimiser.step()
        checkpoint.save(name, tensors, step, steps)
        yield Progress(f"Training the {name}", step, steps)
    return trained(weights)
