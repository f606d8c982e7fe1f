"""Keeping a hull's own axes on its vertices, when a host rewrites their coordinates.

Moving the origin, or applying a transform, takes every vertex through one affine map. An edit
leaves some where they were. A few vertices, the anchors, tell the two apart.
"""

import numpy as np

from shipgen_core.errors import ShipGenError
from shipgen_core.geometry.arrays import Array, Indices, Mask

from .drawing import transformed

_COUNT = 48
_ROUNDING = 1e-6  # of the greatest coordinate, in single precision
_ALIKE = 1e-4  # scale factors this close are the same
_TRIALS = 40  # of a random sample consensus


def choose(count: int) -> Indices:
    """The anchors among so many vertices."""
    return np.sort(np.random.default_rng(0).choice(count, min(count, _COUNT), replace=False))


def coincide(first: Array, second: Array) -> Mask:
    """Which of two sets of (n, 3) points are the same, but for a host's rounding."""
    return np.abs(first - second).max(axis=1) <= 4 * _ROUNDING * np.abs(second).max(initial=0)


def _affine(before: Array, after: Array) -> Array:
    """(4, 4) by least squares; the nearest to no change, if the points lie in a plane."""
    start, end = before.mean(axis=0), after.mean(axis=0)
    shifts = (after - end) - (before - start)
    matrix = np.eye(4)
    matrix[:3, :3] += np.linalg.lstsq(before - start, shifts, rcond=_ROUNDING)[0].T
    matrix[:3, 3] = end - matrix[:3, :3] @ start
    return matrix


def flattened(before: Array, after: Array) -> bool:
    """Whether (n, 3) anchors have lost a dimension, as they do on the way to a mirror image."""
    if not len(before):
        return False
    spreads = (
        np.linalg.svd(each - each.mean(axis=0), compute_uv=False) for each in (before, after)
    )
    had, has = (np.count_nonzero(spread > _ALIKE * spread[0]) for spread in spreads)
    return bool(has < had)


def movement(before: Array, after: Array) -> Array:
    """(4, 4): the map that took a whole hull's (n, 3) anchors along; none, for an edit."""
    unmoved = coincide(before, after)
    if unmoved.all() or flattened(before, after):
        return np.eye(4)

    def followers(sample: Indices | slice) -> Mask:
        return coincide(transformed(_affine(before[sample], after[sample]), before), after)

    agreed = followers(slice(None))
    if not agreed.all() and not unmoved.any():  # it was edited and moved, with no look between
        samples = np.random.default_rng(0).integers(len(before), size=(_TRIALS, 5))
        agreed = max(map(followers, samples), key=np.count_nonzero)
    if not (agreed.all() if unmoved.any() else agreed.mean() > 0.5):
        return np.eye(4)
    return _affine(before[agreed], after[agreed])


def squared(matrix: Array) -> tuple[Array, Array]:
    """A (4, 4) map of a hull, as a rigid one after a (3, 3) stretch that keeps waterlines level."""
    if not abs(np.linalg.det(matrix[:3, :3])) > 0:
        raise ShipGenError("it is scaled flat")
    rotation, stretch = np.linalg.qr(matrix[:3, :3])
    signs = np.sign(stretch.diagonal())
    signs[1] = signs[0] * signs[2] * np.sign(np.linalg.det(rotation))  # a mirror image is in y
    rigid = matrix.copy()
    rigid[:3, :3] = rotation * signs
    return rigid, signs[:, None] * stretch


def scale_of(stretch: Array) -> float | None:
    """The one factor by which a (3, 3) map enlarges, or None if it distorts."""
    spread = np.linalg.svd(stretch, compute_uv=False)
    if np.ptp(spread) > _ALIKE * spread[0]:
        return None
    return 1.0 if abs(spread[1] - 1) < _ALIKE else float(spread[1])
