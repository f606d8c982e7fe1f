"""One step of constrained descent for each of a batch of designs, from finite differences."""

from collections.abc import Callable

import numpy as np

from ..geometry.arrays import Array, Mask

NUDGE = 2e-3  # of a variable's range: well above the noise of single-precision wave drag
FIRM = 1e7  # the stiffness of a rule
_CLEARANCE = 1.5e-3  # from a rule, in the variables' ranges
_JUMP = 200.0  # a steeper slope is a rule switching on or off
_NEAREST = 20
_ITERATIONS = 13


def differences(
    function: Callable[[Array], list[Array]], x: Array, free: Mask
) -> list[tuple[Array, Array]]:
    """Each of the function's (n, k) values at x, (n, v) in 0 to 1, with its (n, k, v) slopes."""
    rows, columns = np.nonzero(free)
    nudges = np.where(x[rows, columns] > 0.5, -NUDGE, NUDGE)
    trials = np.vstack([x, x[rows]])
    trials[len(x) + np.arange(len(rows)), columns] += nudges
    found = []
    for values in function(trials):
        slopes = np.zeros((len(x), values.shape[1], x.shape[1]))
        slopes[rows, :, columns] = (values[len(x) :] - values[rows]) / nudges[:, None]
        found.append((values[: len(x)], np.where(np.abs(slopes) < _JUMP, slopes, 0)))
    return found


def nearest_rules(values: Array, slopes: Array) -> tuple[Array, Array]:
    """The rules closest to being broken, as distances past them and unit normals."""
    size = np.linalg.norm(slopes, axis=2)
    live = (size > 1e-7) & np.isfinite(values)
    past = np.where(live, np.nan_to_num(values) / np.maximum(size, 1e-7) + _CLEARANCE, -10).clip(
        -10, 10
    )
    chosen = np.argsort(-past, axis=1)[:, :_NEAREST]
    normals = slopes * (live / np.maximum(size, 1e-7))[..., None]
    return np.take_along_axis(past, chosen, 1), np.take_along_axis(normals, chosen[..., None], 1)


def constrained_step(
    curvature: Array,
    gradient: Array,
    past: Array,
    normals: Array,
    stiffness: Array,
    low: Array,
    high: Array,
) -> Array:
    """(n, v) steps d from `low` to `high` that minimise a quadratic, with past + normals·d ≤ 0.

    An interior-point method. Each constraint gives way as a spring would, so there is always
    an answer.
    """
    count, size = gradient.shape
    eye = np.broadcast_to(np.eye(size), (count, size, size))
    a = np.concatenate([normals, eye, -eye], axis=1)
    room = np.hstack([-past, high + 1e-7, 1e-7 - low])[..., None]
    give = np.append(1 / stiffness, np.full(2 * size, 0.01 / FIRM))[:, None]
    d, at = np.zeros((count, size, 1)), a.transpose(0, 2, 1)
    slack = np.maximum(room, 0.1)
    force = np.full_like(room, 1 + np.abs(gradient).max(axis=1)[:, None, None])
    for _ in range(_ITERATIONS):
        centre = 0.1 * (slack * force).mean(axis=1, keepdims=True)
        weight = 1 / (slack / force + give)
        wanted = weight * (a @ d - room + slack + centre / force)
        move = np.linalg.solve(
            curvature + at @ (weight * a), -(curvature @ d + gradient[..., None] + at @ wanted)
        )
        more = wanted + weight * (a @ move) - force
        looser = (centre - slack * more) / force - slack
        worst = np.maximum(-more / force, -looser / slack).max(axis=1, keepdims=True)
        share = np.minimum(1, 0.995 / np.maximum(worst, 1e-9))
        d, force, slack = d + share * move, force + share * more, slack + share * looser
    return np.clip(d[..., 0], low, high)
