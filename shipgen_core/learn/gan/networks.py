"""The fully connected and PointNet layers. Training and sampling run these same lines."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from ..diffusion.network import Floats, Weights

LATENT = 100
LEAK = 0.2


@dataclass(frozen=True)
class Operations:
    """What numpy and torch spell differently."""

    activate: Callable[[Any], Any]
    peak: Callable[[Any], Any]  # over the points of each cloud
    join: Callable[[list[Any]], Any]  # along the last axis


NUMPY = Operations(
    lambda x: np.maximum(x, LEAK * x), lambda x: x.max(axis=-2), lambda x: np.concatenate(x, -1)
)


def layers(
    sizes: Sequence[int], rng: np.random.Generator, name: str = "layer"
) -> dict[str, Floats]:
    """Fresh weights, for the number of inputs and then of each layer's outputs."""
    weights = {}
    for number, (inputs, outputs) in enumerate(pairwise(sizes)):
        gain = np.sqrt((1.8 if number < len(sizes) - 2 else 0.3) / inputs)
        weights[f"{name}{number}"] = gain * rng.standard_normal((inputs, outputs))
        weights[f"bias_{name}{number}"] = np.zeros(outputs)
    return {key: array.astype(np.float32) for key, array in weights.items()}


def dense(weights: Weights, x: Any, ops: Operations = NUMPY, name: str = "layer") -> Any:
    for number in range(sum(key.startswith(name) for key in weights)):
        x = (ops.activate(x) if number else x) @ weights[f"{name}{number}"]
        x = x + weights[f"bias_{name}{number}"]
    return x


def pointnet_layers(
    each: Sequence[int], extras: int, head: Sequence[int], rng: np.random.Generator
) -> dict[str, Floats]:
    return layers(each, rng, "point") | layers([2 * each[-1] + extras, *head], rng)


def pointnet(weights: Weights, points: Any, extras: Any, ops: Operations = NUMPY) -> Any:
    """The same layers for each of (n, k, inputs) points, pooled, then a head that sees `extras`."""
    features = ops.activate(dense(weights, points, ops, "point"))
    return dense(weights, ops.join([ops.peak(features), features.mean(-2), extras]), ops)
