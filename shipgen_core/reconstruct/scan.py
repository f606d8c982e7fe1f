"""A point cloud, thinned, rid of outliers and set upright."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..errors import ShipGenError
from ..geometry.arrays import Array, Indices, norm
from .axes import Axes, find_axes
from .reading import Reading

FEWEST_POINTS, MAX_POINTS = 500, 20_000_000
_FITTED = 10_000  # a larger cloud is thinned evenly to about this many
_NEIGHBOURS, _RADIUS = 4, 4.5  # an outlier's nth neighbour is this many times further than usual
_BLOCK = 128  # points whose distances are taken at once


@dataclass(frozen=True)
class Scan:
    """(3, n) points in m and the usual axes: all, and an even selection without outliers."""

    points: Array
    even: Array
    axes: Axes


def nearest(points: Array, nodes: Array) -> Indices:
    """For each of (d, n) points, the nearest of (d, k) nodes: the greatest p·q - q·q/2."""
    centre = nodes.mean(axis=1, keepdims=True)
    nodes = nodes - centre
    targets = np.vstack([nodes, -0.5 * norm(nodes) ** 2]).astype(np.float32)
    sources = np.vstack([points - centre, np.ones(points.shape[1])]).T.astype(np.float32)
    blocks = (sources[first : first + _BLOCK] for first in range(0, len(sources), _BLOCK))
    return np.concatenate([(block @ targets).argmax(axis=1) for block in blocks])


def _every_nth(points: np.ndarray, most: int) -> np.ndarray:
    return points[:, :: 1 + points.shape[1] // most]


def voxel_downsample(points: Array, most: int) -> Array:
    """At most so many of (3, n) points: the mean in each cell of a grid, which lessens noise."""
    points = _every_nth(points, 400_000)
    low, high = np.percentile(_every_nth(points, 20_000), [1, 99], axis=1)
    size = (high - low).max() / 400 or 1.0
    while points.shape[1] > most:
        i, j, k = np.clip((points - low[:, None]) / size + 2**19, 0, 2**20).astype(np.int64)
        keys = (i << 42) + (j << 21) + k
        cells, cell, counts = np.unique(keys, return_inverse=True, return_counts=True)
        if len(cells) <= most:
            return np.array([np.bincount(cell, axis) / counts for axis in points])
        size *= max(np.sqrt(len(cells) / most), 1.1)
    return points


def remove_outliers(points: Array) -> Array:
    """Radius outlier removal: those of (3, n) points that have a few neighbours near them.

    The radius is a multiple of the distance within which a typical point has that many.
    """
    centred = points - np.median(points, axis=1, keepdims=True)
    squares = norm(centred) ** 2
    ones = np.ones_like(squares)
    # The product of these two is each pair's squared distance.
    sources = np.vstack([centred, squares, ones]).astype(np.float32)
    others = _every_nth(np.vstack([-2 * centred, ones, squares]), 3000).astype(np.float32)
    typical = np.partition(_every_nth(sources, 400).T @ others, _NEIGHBOURS)[:, _NEIGHBOURS]
    limit = np.float32(_RADIUS**2 * np.percentile(typical, 60))
    blocks = np.array_split(sources.T, 1 + len(ones) // _BLOCK)
    counts = [(block @ others <= limit).sum(axis=1, dtype=np.uint16) for block in blocks]
    return points[:, np.concatenate(counts) > _NEIGHBOURS]


def scan(cloud: ArrayLike, reading: Reading, declared: str | None = None) -> Scan:
    """From (n, 3) points in any order."""
    points = np.asarray(cloud, dtype=float)
    if points.ndim != 2 or points.shape[1] != 3:
        raise ShipGenError(f"a cloud is (n, 3) points, not an array of shape {points.shape}")
    if not FEWEST_POINTS <= len(points) <= MAX_POINTS:
        raise ShipGenError(
            f"it has {len(points):,} points; a fit takes {FEWEST_POINTS} to {MAX_POINTS:,}"
        )
    if not np.abs(points).max() < 1e15:
        raise ShipGenError("some of its coordinates are NaN or infinite")
    even = remove_outliers(voxel_downsample(points.T, _FITTED)).T
    axes = find_axes(even, reading, declared)
    return Scan(axes.place(points), axes.place(even), axes)
