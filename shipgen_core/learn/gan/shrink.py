"""Shrink the sphere onto points with normals, coarse to fine. This teaches the constructor.

Bodies are first stretched to fill the box from -1 to 1, so that a slender one is no harder than
a stout one, and like parts of different bodies come to own the same vertices.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np

from ...geometry.arrays import Array, Indices, norm
from ...geometry.sphere import CELLS, sphere
from ...jobs import Job, Progress
from ...reconstruct.scan import nearest


@dataclass(frozen=True)
class _Stage:
    cells: tuple[int, int, int]
    facing: Array  # in each round, the weight of a normal beside a position in matching
    tension: float  # how firmly a vertex keeps to its neighbours
    cling: float  # and to its nearest point, beside the pull of a point on its nearest vertex


_STAGES = (
    _Stage((10, 10, 4), np.geomspace(1.2, 0.4, 16), tension=0.3, cling=0.03),
    _Stage((20, 20, 8), np.geomspace(0.4, 0.25, 8), tension=0.6, cling=0.1),
    _Stage(CELLS, np.full(3, 0.2), tension=1.0, cling=0.2),
)
_GRIP = 0.05  # the pull of a point along its own plane, beside that across it
_SIGHT = 0.1  # how far to its sides a vertex of the box looks
_SWEEPS = 8
_CROWDED = 0.3  # of the mean area round a vertex
_POINTS = 3  # matched for each vertex


@cache
def _refinement(coarse: tuple[int, int, int], fine: tuple[int, int, int]) -> Indices:
    """(4, v): for each fine vertex, the coarse ones of which it is the mean."""
    number = np.zeros(np.add(coarse, 1), dtype=np.intp)
    own, at = (np.rint(500 * (sphere(c).places + 1) * coarse) / 1000 for c in (coarse, fine))
    number[tuple(own.astype(int).T)] = np.arange(len(own))
    rounded = np.array([np.floor(at), np.ceil(at)]).astype(int)
    picks = ((0, 0, 0), (0, 1, 1), (1, 0, 1), (1, 1, 0))
    return np.array([number[tuple(rounded[pick, :, (0, 1, 2)])] for pick in picks])


@cache
def _guides(cells: tuple[int, int, int]) -> Indices:
    """(4, v) neighbours. After the first stage the box's edges heed only their own, to crease."""
    ball = sphere(cells)
    on = np.abs(ball.places) == 1
    along = (
        (on[ball.neighbours] >= on).all(axis=2)
        | (on.sum(axis=1) != 2)
        | (cells == _STAGES[0].cells)
    )
    return np.where(along, ball.neighbours, np.arange(len(on)))


def _settle(
    vertices: Array, points: Array, normals: Array, stage: _Stage, facing: float, symmetric: bool
) -> Array:
    """Match (3, v) vertices and (3, n) points both ways, and move each vertex onto its planes.

    A vertex that meets the planes of two faces settles on the crease between them.
    """
    ball, tension = sphere(stage.cells), stage.tension
    own = np.flatnonzero((ball.places[:, 1] >= 0) | (not symmetric))
    guides = _guides(stage.cells)[:, own]
    ours = np.vstack([vertices, facing * ball.normals(vertices)])[:, own]
    theirs = np.vstack([points, facing * normals])
    vertex = np.append(nearest(theirs, ours), np.arange(len(own)))
    point = np.append(np.arange(points.shape[1]), nearest(ours, theirs))
    p, n = points[:, point], normals[:, point]
    rows = np.vstack([(n[:, None] * n).reshape(9, -1), n * (n * p).sum(axis=0) + _GRIP * p])
    pull = np.where(np.arange(len(vertex)) < points.shape[1], 1, stage.cling)
    sums = np.array([np.bincount(vertex, row) for row in rows * pull]).T
    planes = sums[:, :9].reshape(-1, 3, 3) + _GRIP * np.bincount(vertex, pull)[
        :, None, None
    ] * np.eye(3)
    inverse, vertices = np.linalg.inv(planes + tension * np.eye(3)), vertices.copy()
    for _ in range(_SWEEPS):
        around = vertices.take(guides, axis=1).mean(axis=1)
        moved = np.einsum("vij,vj->iv", inverse, sums[:, 9:] + tension * around.T)
        if symmetric:
            moved[1] = np.maximum(moved[1], 0) * (ball.places[own, 1] > 0)
            vertices[:, ball.mirror[own]] = moved * [[1], [-1], [1]]
        vertices[:, own] = moved
    return vertices


def _dented(points: Array, normals: Array, symmetric: bool) -> Array:
    """The first stage's box, with each vertex pushed in to the first point that faces it."""
    places = sphere(_STAGES[0].cells).places
    vertices, seen = (
        places.copy(),
        np.where(symmetric & (places[:, 1:2] < 0), [1, -1, 1], 1) * places,
    )
    for axis, side in product(range(3), (-1, 1)):
        own, ahead = places[:, axis] == side, points[:, side * normals[axis] > 0.3]
        gaps = np.delete(seen[own, :, None] - ahead, axis, axis=1)
        depths = np.where(np.abs(gaps).max(axis=1) < _SIGHT, side * ahead[axis], -np.inf)
        reach = depths.max(axis=1, initial=-np.inf)
        vertices[own, axis] = side * np.where(np.isfinite(reach), reach, 1)
    return vertices.T


def _smoothed(vertices: Array, steps: Sequence[Array | float]) -> Array:
    for step in steps:
        vertices = vertices + step * (vertices.take(_guides(CELLS), axis=1).mean(axis=1) - vertices)
    return vertices


def uncrowded(vertices: Array) -> Array:
    """(3, v) vertices in the box, smoothed where quads crowd together and so tend to fold."""
    areas = norm(sphere().areas(vertices))
    return _smoothed(vertices, [np.clip(1 - areas / (_CROWDED * areas.mean()), 0, 0.8)] * 12)


def shrink(points: Array, normals: Array, symmetric: bool) -> Job[Array]:
    """(v, 3) vertices on (n, 3) points that fill the box, in random order, with unit normals."""
    flip = np.where(symmetric & (points[:, 1:2] < 0), [1, -1, 1], 1)
    points, normals, cells = (points * flip).T, (normals * flip).T, _STAGES[0].cells
    vertices = _dented(points[:, :2000], normals[:, :2000], symmetric)
    for number, stage in enumerate(_STAGES):
        vertices, cells = vertices[:, _refinement(cells, stage.cells)].mean(axis=1), stage.cells
        count = _POINTS * vertices.shape[1] // (1 + symmetric)
        for done, facing in enumerate(stage.facing):
            yield Progress("Morphing a sphere", number + done / len(stage.facing), len(_STAGES))
            some = np.arange(done * count, (done + 1) * count) % points.shape[1]
            vertices = _settle(
                vertices, points[:, some], normals[:, some], stage, facing, symmetric
            )
    return _smoothed(uncrowded(vertices), (0.8, -0.8) * 3).T  # Taubin's steps, which do not shrink
