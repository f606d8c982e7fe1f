"""Cubic B-splines with uniform knots: the only kind that Blender, FreeCAD and STEP all hold."""

from collections.abc import Callable
from functools import cache

import numpy as np

from .arrays import Array

# From a number of spans, and (n,) places from 0 to 1, to the (n, poles) weights of the poles.
Basis = Callable[[int, Array], Array]
SAMPLES = 4  # in each span, when fitting
_BLEND = np.array([[1, 4, 1, 0], [-3, 0, 3, 0], [3, -6, 3, 0], [-1, 3, -3, 1]]) / 6


def _unclamped(spans: int, at: Array) -> Array:
    position = at * spans
    span = np.clip(position.astype(int), 0, spans - 1)
    weights = np.zeros((len(at), spans + 3))
    local = np.vander(position - span, 4, increasing=True) @ _BLEND
    np.put_along_axis(weights, span[:, None] + np.arange(4), local, axis=1)
    return weights


@cache
def _unclamp(spans: int) -> Array:
    """Takes the poles of a clamped curve to those of the same curve on unclamped knots."""
    knots = np.clip(np.arange(-3.0, spans + 4), 0, spans) / spans
    at = (np.arange(4 * spans) + 0.5)[:, None] / (4 * spans)
    weights = 1.0 * ((knots[:-1] <= at) & (at < knots[1:]))
    for degree in (1, 2, 3):  # Cox and de Boor's recurrence
        reach = knots[degree:] - knots[:-degree]
        rising = (at - knots[:-degree]) / np.where(reach > 0, reach, np.inf)
        weights = rising[:, :-1] * weights[:, :-1] + (1 - rising[:, 1:]) * weights[:, 1:]
    return np.linalg.lstsq(_unclamped(spans, at[:, 0]), weights, rcond=None)[0]


def clamped(spans: int, at: Array) -> Array:
    """A NURBS curve's basis, with spans + 3 poles."""
    return _unclamped(spans, at) @ _unclamp(spans)


def subdivided(spans: int, at: Array) -> Array:
    """The basis of Catmull and Clark's limit curve between two sharp corners: spans + 1 poles."""
    weights = _unclamped(spans, at)
    weights[:, 1:3] += weights[:, :1] * [2, -1]
    weights[:, -3:-1] += weights[:, -1:] * [-1, 2]
    return weights[:, 1:-1]


def places(spans: int) -> Array:
    return np.linspace(0, 1, SAMPLES * spans + 1)


@cache
def fitting(basis: Basis, spans: int) -> tuple[Array, Array]:
    """Matrices from values at `places` to the least-squares poles that keep both ends, and back."""
    weights = basis(spans, places(spans))
    ends = np.eye(len(weights))[[0, -1]]
    inner = np.linalg.pinv(weights[:, 1:-1]) @ (np.eye(len(weights)) - weights[:, [0, -1]] @ ends)
    return np.vstack([ends[0], inner, ends[1]]), weights


def chained(blocks: list[Array], shared_rows: int = 1) -> Array:
    """One matrix for curves joined end to end, whose blocks overlap in a column, and in a row."""
    overlap, corner = np.array([shared_rows, 1]), np.zeros(2, dtype=int)
    whole = np.zeros(np.sum([block.shape - overlap for block in blocks], axis=0) + overlap)
    for block in blocks:
        whole[corner[0] :, corner[1] :][: block.shape[0], : block.shape[1]] = block
        corner += block.shape - overlap
    return whole
