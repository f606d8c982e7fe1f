"""One residual network serves as denoiser, classifier and regressor.

It sees a code noised to `code·cos(angle) + noise·sin(angle)`, and that angle. The forward pass
uses only operators that numpy and torch share, so training and sampling run the same lines.
"""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Weights = Mapping[str, Any]  # numpy arrays or torch tensors
Tape = list[tuple[Floats, ...]]
_FREQUENCIES = np.array([0.5, 1.0, 2.0])


def initial_weights(
    codes: int, width: int, hidden: int, blocks: int, outputs: int, rng: np.random.Generator
) -> dict[str, Floats]:
    def matrix(rows: int, columns: int, gain: float = 1.0) -> NDArray:
        return gain * rng.standard_normal((rows, columns)) / np.sqrt(rows)

    weights = {"code": matrix(codes, width), "level": matrix(len(level(0.0)), width, 0.5)}
    for block in range(blocks):
        for part in ("gate", "value"):
            weights[f"{part}{block}"] = matrix(width, hidden)
            weights[f"{part}_bias{block}"] = np.zeros(hidden)
        weights[f"merge{block}"] = matrix(hidden, width, 0.3)
    weights |= {"head": matrix(width, outputs, 0.1), "head_bias": np.zeros(outputs)}
    return {name: array.astype(np.float32) for name, array in weights.items()}


def level(angle: NDArray | float) -> Floats:
    """(..., 10) features of the noise angle."""
    angle = np.asarray(angle)[..., None]
    log = np.log(angle + 0.01) + 1.5
    waves = log * _FREQUENCIES
    features = [np.ones_like(angle), np.cos(angle), np.sin(angle), 0.5 * log]
    return np.concatenate([*features, np.cos(waves), np.sin(waves)], axis=-1).astype(np.float32)


def sigmoid(x: NDArray) -> NDArray:
    return 1 / (1 + np.exp(np.minimum(-x, 60)))


def trunk(
    weights: Weights,
    codes: Any,
    levels: Any,
    squash: Callable[[Any], Any] = sigmoid,
    tape: Tape | None = None,
) -> Any:
    """(n, width) features, from gated blocks. A tape collects what `pull_back` needs."""
    h = codes @ weights["code"] + levels @ weights["level"]
    for block in range(sum(name.startswith("merge") for name in weights)):
        gain = ((h * h).mean(-1)[:, None] + 1e-5) ** -0.5
        unit = h * gain
        gate = unit @ weights[f"gate{block}"] + weights[f"gate_bias{block}"]
        value = unit @ weights[f"value{block}"] + weights[f"value_bias{block}"]
        opening = squash(gate)
        active = gate * opening
        h = h + (active * value) @ weights[f"merge{block}"]
        if tape is not None:
            tape.append((gain, unit, opening, active, value))
    return h


def forward(
    weights: Weights,
    codes: Any,
    levels: Any,
    squash: Callable[[Any], Any] = sigmoid,
    tape: Tape | None = None,
) -> Any:
    """(n, outputs) for (n, codes) noised codes and their `level` features."""
    return trunk(weights, codes, levels, squash, tape) @ weights["head"] + weights["head_bias"]


def pull_back(weights: Weights, tape: Tape, gradient: NDArray) -> Floats:
    """Turn a gradient by the trunk's features, (n, width), into one by the codes, (n, codes)."""
    h = gradient.astype(np.float32)
    for block, (gain, unit, opening, active, value) in reversed(list(enumerate(tape))):
        inner = h @ weights[f"merge{block}"].T
        by_unit = (inner * value * (opening + active * (1 - opening))) @ weights[f"gate{block}"].T
        by_unit += (inner * active) @ weights[f"value{block}"].T
        h += gain * (by_unit - unit * (by_unit * unit).mean(-1)[:, None])
    return h @ weights["code"].T


def add_noise(codes: NDArray, angles: NDArray, noise: NDArray) -> Floats:
    """(n, codes) codes noised to their (n,) angles."""
    return (codes * np.cos(angles)[:, None] + noise * np.sin(angles)[:, None]).astype(np.float32)
