"""Which of many boxes overlap, and which faces many rays pierce."""

from dataclasses import dataclass

import numpy as np

from ..errors import TooLarge
from .arrays import Array, Indices, chunks
from .cuts import spans, spans_in_chunks
from .mesh import Mesh

MAX_PAIRS = 20_000_000
_LEAST_CELLS = 4096
_CHILDREN = np.array([[0, 0, 1, 1], [0, 1, 0, 1]])[..., None]  # the four pairs under a pair


def _morton(centres: Array) -> Indices:
    """Keys that order (3, n) points along Morton's curve."""
    low = centres.min(axis=1, keepdims=True)
    cells = ((centres - low) * (1023 / (np.ptp(centres, axis=1).max() or 1))).astype(np.int64)
    for shift, mask in ((16, 0x30000FF), (8, 0x300F00F), (4, 0x30C30C3), (2, 0x9249249)):
        cells = (cells | cells << shift) & mask
    return cells[0] << 2 | cells[1] << 1 | cells[2]


def overlapping(low: Array, high: Array, group: Indices) -> tuple[Indices, Indices]:
    """The pairs of (3, n) boxes that overlap and are of different groups, each once.

    A bounding-volume hierarchy is walked against itself, a level at a time.
    """
    count = len(group)
    large = np.bincount(group)[group] > np.sqrt(count)  # such groups get branches of their own
    order = (((group + 1) * large).astype(np.int64) << 30 | _morton(low + high)).argsort()
    # A node holds its least coordinates and group, and the negatives of its greatest.
    levels = [np.vstack([low, group, -high, -group]).take(order, axis=1)]
    while levels[-1].shape[1] > 1:
        if levels[-1].shape[1] % 2:
            levels[-1] = np.pad(levels[-1], ((0, 0), (0, 1)), constant_values=np.inf)
        levels.append(np.minimum(levels[-1][:, ::2], levels[-1][:, 1::2]))

    pairs = np.zeros((2, 1), dtype=np.intp)
    for nodes in levels[-2::-1]:
        found = [pairs[:, :0]]
        for some in chunks(pairs.shape[1]):
            children = 2 * pairs[:, None, some] + _CHILDREN
            a, b = children.reshape(2, -1)
            one, other = nodes.take(a, axis=1), nodes.take(b, axis=1)
            kept = (np.maximum(one[:3] + other[4:7], other[:3] + one[4:7]) <= 0).all(axis=0)
            kept &= np.minimum(one[3], other[3]) < -np.minimum(one[7], other[7])
            kept &= a <= b
            found.append(np.array([a[kept], b[kept]]))
        pairs = np.hstack(found)
        if pairs.shape[1] > MAX_PAIRS:
            raise TooLarge(f"its faces overlap in more than the limit of {MAX_PAIRS:,} pairs")
    first, second = order[pairs[:, pairs[0] != pairs[1]]]
    return first, second


@dataclass(frozen=True)
class Hits:
    """Where lines pass through faces."""

    line: Indices
    face: Indices
    distance: Array  # from the line's origin, in lengths of its direction


def _grid_lines(values: Array, count: int) -> Array:
    """Lines that part values into equal shares, however they crowd, and have none outside."""
    values = np.sort(values)
    ranks = np.arange(count) * len(values) // count
    return np.append(values[ranks], np.nextafter(values[-1], np.inf))


def pierce(mesh: Mesh, origins: Array, direction: Array) -> Hits:
    """For parallel lines, both ways from (3, n) origins. A grid finds the candidates."""
    axis = int(np.abs(direction).argmax())
    shear = np.eye(3) - np.outer(direction, np.eye(3)[axis]) / direction[axis]
    view = np.vstack([np.delete(shear, axis, axis=0), np.eye(3)[axis] / direction[axis]])
    points, origins = view @ mesh.points, view @ origins

    size = np.maximum(np.ptp(origins[:2], axis=1), 1e-3 * np.ptp(points, axis=1).max())
    cell = np.sqrt(size.prod() / max(2 * origins.shape[1], _LEAST_CELLS))
    across, along = (_grid_lines(origins[k], int(size[k] / cell) + 1) for k in (0, 1))
    columns, rows = len(across) + 1, len(along) + 1

    def cells(places: Array) -> Indices:
        found = across.searchsorted(places[0], "right"), along.searchsorted(places[1], "right")
        return np.array(found, dtype=np.int32)

    column, row = cells(origins)
    order = (row * columns + column).argsort()
    starts = np.append(0, np.cumsum(np.bincount(row * columns + column, minlength=rows * columns)))
    grid = cells(points)
    found = []
    for some in chunks(len(mesh.faces)):
        corners = mesh.faces[some].T
        corner_cells = grid.take(corners, axis=1)
        left, bottom = corner_cells.min(axis=1)
        right, top = corner_cells.max(axis=1)
        strip, row = spans(bottom, top + 1)
        row *= columns
        for member, place in spans_in_chunks(
            starts[row + left[strip]], starts[row + right[strip] + 1]
        ):
            face, line = strip[member], order[place]
            around = corners.take(face, axis=1)
            u, v = (points[k][around] - origins[k][line] for k in (0, 1))
            weights = u[[1, 2, 0]] * v[[2, 0, 1]] - u[[2, 0, 1]] * v[[1, 2, 0]]
            hit = np.flatnonzero((weights > 0).all(axis=0) | (weights < 0).all(axis=0))
            weights = weights[:, hit]
            depth = (weights * points[2][around[:, hit]]).sum(axis=0) / weights.sum(axis=0)
            found.append((line[hit], some.start + face[hit], depth - origins[2][line[hit]]))
    return Hits(*map(np.concatenate, zip(*found, strict=True)))
