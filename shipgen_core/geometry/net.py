"""A hull's port side as a grid of points: the form behind its quad mesh, cage and NURBS."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from .arrays import Array, Mask

HAIR = 2e-5  # of the length: the half-breadth of a knife edge that is not on the profile
_KNIFE = 1e-4  # of the length: a keel or a sternpost this narrow is sharp


def rising(values: Array, gaps: Array | float) -> Array:
    """Values moved apart by at least `gaps` along the last axis, between the same two ends."""
    floor = np.zeros_like(values)
    floor[..., 1:] = np.cumsum(np.broadcast_to(gaps, floor[..., 1:].shape), axis=-1)
    free = np.clip(values - floor, values[..., :1], values[..., -1:] - floor[..., -1:])
    up = np.maximum.accumulate(free, axis=-1)
    down = np.minimum.accumulate(free[..., ::-1], axis=-1)[..., ::-1]
    return 0.5 * (up + down) + floor


@dataclass(frozen=True)
class Net:
    """(3, rows, columns) points in m. Rows run from stern to bow, and stack from keel to deck.

    Flat strips across to the mirror image close the bottom, the transom and the deck.
    """

    points: Array
    seams: tuple[int, ...]  # the rows between patches, with the first and the last

    @property
    def length(self) -> float:
        return float(np.ptp(self.points[0]))

    @property
    def on_centre(self) -> Mask:
        return self.points[1] == 0

    def untangled(self) -> "Net":
        """With x rising along each row, and y = 0 only where the two sides join.

        If rows are level and rising too, no surface over such a net can cross itself.
        """
        (x, y, z), length = self.points, self.length
        centre = np.zeros(y.shape, dtype=bool)
        centre[:, -1] = True
        centre[0] |= y[0].max() < _KNIFE * length
        for foot, head in pairwise(self.seams):
            centre[foot : head + 1, 0] |= y[foot : head + 1, 0].max() < _KNIFE * length
        gap = np.minimum(0.25 * HAIR * length, (x[:, -1:] - x[:, :1]) / (2 * x.shape[1]))
        y = np.where(centre, 0, np.maximum(y, HAIR * length))
        return Net(np.array([rising(x, gap), y, z]), self.seams)
