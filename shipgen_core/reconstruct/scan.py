"""A point cloud, cleaned and set upright, and a first rough net around it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..errors import ShipGenError
from ..geometry.arrays import Array, Indices, clustered, norm
from ..geometry.cuts import extremes
from .axes import Axes, find_axes
from .reading import Reading

FEWEST_POINTS, MAX_POINTS = 500, 20_000_000
_FITTED = 10_000  # a larger cloud is thinned evenly to about this many
_NEIGHBOURS, _STRAY = 4, 4.5  # a stray's nth neighbour is this many times further than is usual
_SECTIONS, _SLABS, _BINS = 16, 12, 16


@dataclass(frozen=True)
class Scan:
    """(3, n) points in m and the usual axes: all of them, and an even selection without strays."""

    points: Array
    even: Array
    axes: Axes


def nearest(points: Array, nodes: Array) -> Indices:
    """For each of (d, n) points, the nearest of (d, k) nodes."""
    centre = nodes.mean(axis=1, keepdims=True)
    nodes = nodes - centre
    targets = np.vstack([nodes, -0.5 * norm(nodes) ** 2]).astype(np.float32)
    sources = np.vstack([points - centre, np.ones(points.shape[1])]).T.astype(np.float32)
    return np.concatenate(
        [(sources[i : i + 128] @ targets).argmax(axis=1) for i in range(0, len(sources), 128)]
    )


def _thinned(points: Array) -> Array:
    """The mean of the points in each cell of a grid, which also averages their noise away."""
    points = points[:, :: 1 + points.shape[1] // 400_000]
    low, high = np.percentile(points[:, :: 1 + points.shape[1] // 20_000], [1, 99], axis=1)
    size = max((high - low).max() / 400, 1e-300)
    while points.shape[1] > _FITTED:
        i, j, k = np.clip((points - low[:, None]) / size + 2**19, 0, 2**20).astype(np.int64)
        cells, cell, counts = np.unique(
            (i << 42) + (j << 21) + k, return_inverse=True, return_counts=True
        )
        if len(cells) <= _FITTED:
            return np.array([np.bincount(cell, axis) / counts for axis in points])
        size *= max(np.sqrt(len(cells) / _FITTED), 1.1)
    return points


def _without_strays(points: Array) -> Array:
    centred = points - np.median(points, axis=1, keepdims=True)
    squares, ones = norm(centred) ** 2, np.ones(points.shape[1])
    # Their product is each pair's squared distance.
    sources = np.vstack([centred, squares, ones]).T.astype(np.float32)
    others = np.vstack([-2 * centred, ones, squares])[:, :: 1 + len(ones) // 3000].astype(
        np.float32
    )
    some = sources[:: 1 + len(ones) // 400] @ others
    reach = _STRAY**2 * np.percentile(np.partition(some, _NEIGHBOURS)[:, _NEIGHBOURS], 60)
    blocks = np.array_split(sources, 1 + len(ones) // 128)
    near = [(block @ others <= np.float32(reach)).sum(axis=1, dtype=np.uint16) for block in blocks]
    return points[:, np.concatenate(near) > _NEIGHBOURS]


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
    even = _without_strays(_thinned(points.T)).T
    axes = find_axes(even, reading, declared)
    return Scan(axes.place(points), axes.place(even), axes)


def _binned(position: Array, values: Array, count: int, at: Array) -> Array:
    """The greatest value near each of `at`, for positions from 0 to 1, bridging any gaps."""
    top = extremes(np.clip((position * count).astype(int), 0, count - 1), values, count)[1]
    known = np.flatnonzero(np.isfinite(top))
    return np.interp(at, (known + 0.5) / count, top[known])


def rough_side(points: Array, rows: int, columns: int) -> Array:
    """(3, rows, columns) points near the port side of (3, n) folded points, keel to deck."""
    x, y, z = points
    along, places = (x - x.min()) / np.ptp(x), np.linspace(0, 1, 65)
    side = y > 0.6 * np.minimum(
        _binned(along, y, _SECTIONS, along), _binned(along, y, 3 * _SECTIONS, along)
    )
    deck = _binned(along[side], z[side], _SECTIONS, places)
    bottom = -_binned(along, -z, 2 * _SECTIONS, places)
    keel = np.minimum(
        bottom, np.percentile(bottom[16:49], 25)
    )  # it dips for a dome, but never rises
    low, high = np.interp(along, places, keel), np.interp(along, places, deck)
    height = np.clip((z - low) / np.maximum(high - low, 1e-9 * np.ptp(z)), 0, 1)

    stations = 0.75 * clustered(columns - 1) + 0.25 * np.linspace(0, 1, columns)
    bounds, lines = np.linspace(0, 1, _SLABS + 1) ** 1.3, []
    for foot, head in zip(bounds, bounds[1:], strict=False):
        slab = (height >= foot) & (height <= head)
        if slab.sum() < 8 or not np.ptp(x[slab]):
            continue
        share = (along[slab] - along[slab].min()) / np.ptp(along[slab])
        breadth = _binned(share, y[slab], _BINS, stations)
        breadth *= np.minimum((1 - stations) * _BINS, 1) ** 0.7
        stern = y[slab][share < 0.015].max()
        breadth = np.where(
            stations < 0.5 / _BINS, stern + (breadth - stern) * 2 * _BINS * stations, breadth
        )
        lines.append(
            [
                along[slab].min() + np.ptp(along[slab]) * stations,
                breadth,
                0 * stations + 0.5 * (foot + head),
            ]
        )
    if len(lines) < 3:
        raise ShipGenError("its points do not cover a hull's side")
    grid = np.array([lines[0], *lines, lines[-1]]).transpose(1, 0, 2)
    grid[1, 0], grid[2, 0], grid[2, -1] = 0, 0, 1
    low, high = np.interp(grid[0], places, keel), np.interp(grid[0], places, deck)
    grid[0], grid[2] = x.min() + np.ptp(x) * grid[0], low + grid[2] * (high - low)

    girth = np.append(0, np.cumsum(np.mean(norm(np.diff(grid[1:], axis=1)), axis=1) ** 0.75 + 1e-9))
    blend = np.array(
        [np.interp(np.linspace(0, girth[-1], rows), girth, row) for row in np.eye(len(girth))]
    )
    return blend.T @ grid
