"""Register the sphere to points with normals, by non-rigid ICP from coarse to fine.

This teaches the constructor. Bodies are first stretched to fill the box from -1 to 1, so that a
slender one is no harder than a stout one, and like parts of different bodies come to own the same
vertices. Vertices are (3, v), and points and normals (3, n), unless stated.

Amberg, Romdhani and Vetter (2007), Optimal step nonrigid ICP algorithms for surface registration.
Garland and Heckbert (1997), Surface simplification using quadric error metrics.
Taubin (1995), A signal processing approach to fair surface design.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np

from ...geometry.arrays import Array, Indices, dot, norm
from ...geometry.sphere import CELLS, sphere
from ...jobs import Job, Progress
from ...reconstruct.scan import nearest

STAGE = "Morphing a sphere"


@dataclass(frozen=True)
class _Level:
    cells: tuple[int, int, int]
    normal_weights: Array  # in each round, the weight of a normal beside a position in matching
    stiffness: float  # how firmly a vertex keeps to its neighbours
    reverse_weight: float  # of a vertex's nearest point, beside a point's nearest vertex


_LEVELS = (
    _Level((10, 10, 4), np.geomspace(1.2, 0.4, 16), stiffness=0.3, reverse_weight=0.03),
    _Level((20, 20, 8), np.geomspace(0.4, 0.25, 8), stiffness=0.6, reverse_weight=0.1),
    _Level(CELLS, np.full(3, 0.2), stiffness=1.0, reverse_weight=0.2),
)
_POINT_TO_POINT = 0.05  # the weight of that distance, beside the point-to-plane one
_JACOBI_SWEEPS = 8
_POINTS = 3  # matched for each vertex
_RAY_WIDTH, _RAY_POINTS = 0.1, 2000  # in projecting the first box onto the points
_CROWDED = 0.3  # of the mean area round a vertex
_TAUBIN = (0.8, -0.8) * 3  # steps that smooth without shrinking


@cache
def _prolongation(coarse: tuple[int, int, int], fine: tuple[int, int, int]) -> Indices:
    """(4, v): for each fine vertex, the coarse ones of which it is the mean."""
    number = np.zeros(np.add(coarse, 1), dtype=np.intp)
    own, at = (np.rint(500 * (sphere(c).places + 1) * coarse) / 1000 for c in (coarse, fine))
    number[tuple(own.astype(int).T)] = np.arange(len(own))
    rounded = np.array([np.floor(at), np.ceil(at)]).astype(int)
    picks = ((0, 0, 0), (0, 1, 1), (1, 0, 1), (1, 1, 0))
    return np.array([number[tuple(rounded[pick, :, (0, 1, 2)])] for pick in picks])


@cache
def _stencil(cells: tuple[int, int, int]) -> Indices:
    """(4, v) neighbours. After the first level the box's edges heed only their own, to crease."""
    ball = sphere(cells)
    if cells == _LEVELS[0].cells:
        return ball.neighbours
    on_face = np.abs(ball.places) == 1
    on_edge = on_face.sum(axis=1) == 2
    along_edge = (on_face[ball.neighbours] >= on_face).all(axis=2)
    return np.where(along_edge | ~on_edge, ball.neighbours, np.arange(len(on_face)))


def _quadrics(
    vertex: Indices, points: Array, normals: Array, weights: Array
) -> tuple[Array, Array]:
    """(v, 3, 3) A and (v, 3) b. A vertex's squared distance to its points is least where Ax = b."""
    planes = (normals[:, None] * normals + _POINT_TO_POINT * np.eye(3)[..., None]).reshape(9, -1)
    targets = normals * dot(normals, points) + _POINT_TO_POINT * points
    rows = np.vstack([planes, targets]) * weights
    sums = np.array([np.bincount(vertex, row) for row in rows], dtype=float).T
    return sums[:, :9].reshape(-1, 3, 3), sums[:, 9:]


def _icp_step(
    vertices: Array,
    points: Array,
    normals: Array,
    level: _Level,
    normal_weight: float,
    symmetric: bool,
) -> Array:
    """Match vertices and points both ways, and move each vertex onto its points' planes.

    A vertex that meets the planes of two faces settles on the crease between them.
    """
    ball = sphere(level.cells)
    own = np.flatnonzero((ball.places[:, 1] >= 0) | (not symmetric))
    source = np.vstack([vertices, normal_weight * ball.normals(vertices)])[:, own]
    target = np.vstack([points, normal_weight * normals])
    vertex = np.append(nearest(target, source), np.arange(len(own)))
    point = np.append(np.arange(points.shape[1]), nearest(source, target))
    weights = np.repeat([1, level.reverse_weight], [points.shape[1], len(own)])
    matrices, right = _quadrics(vertex, points[:, point], normals[:, point], weights)

    inverses = np.linalg.inv(matrices + level.stiffness * np.eye(3))
    stencil = _stencil(level.cells)[:, own]
    vertices = vertices.copy()
    for _ in range(_JACOBI_SWEEPS):
        around = vertices.take(stencil, axis=1).mean(axis=1)
        moved = np.einsum("vij,vj->iv", inverses, right + level.stiffness * around.T)
        if symmetric:
            moved[1] = np.maximum(moved[1], 0) * (ball.places[own, 1] > 0)
            vertices[:, ball.mirror[own]] = moved * [[1], [-1], [1]]
        vertices[:, own] = moved
    return vertices


def _mirroring(points: Array, symmetric: bool) -> Array:
    """Factors that take the (n, 3) points of a symmetric body to its port side."""
    return np.where(symmetric & (points[:, 1:2] < 0), [1.0, -1.0, 1.0], 1.0)


def _projected_box(points: Array, normals: Array, symmetric: bool) -> Array:
    """The first level's box, with each vertex pushed in to the first point that faces it."""
    places = sphere(_LEVELS[0].cells).places
    origins = places * _mirroring(places, symmetric)
    vertices = places.copy()
    for axis, side in product(range(3), (-1, 1)):
        own = places[:, axis] == side
        facing = points[:, side * normals[axis] > 0.3]
        offsets = np.delete(origins[own, :, None] - facing, axis, axis=1)
        hits = np.where(np.abs(offsets).max(axis=1) < _RAY_WIDTH, side * facing[axis], -np.inf)
        reach = hits.max(axis=1, initial=-np.inf)
        vertices[own, axis] = side * np.where(np.isfinite(reach), reach, 1)
    return vertices.T


def _laplacian_smoothed(vertices: Array, steps: Sequence[Array | float]) -> Array:
    for step in steps:
        around = vertices.take(_stencil(CELLS), axis=1).mean(axis=1)
        vertices = vertices + step * (around - vertices)
    return vertices


def relax_crowded(vertices: Array) -> Array:
    """Smooth the vertices where quads crowd together, and so tend to fold."""
    areas = norm(sphere().areas(vertices))
    step = np.clip(1 - areas / (_CROWDED * areas.mean()), 0, 0.8)
    return _laplacian_smoothed(vertices, [step] * 12)


def register_sphere(points: Array, normals: Array, symmetric: bool) -> Job[Array]:
    """(v, 3) vertices on (n, 3) points that fill the box, in random order, with unit normals."""
    mirroring = _mirroring(points, symmetric)
    points, normals = (points * mirroring).T, (normals * mirroring).T
    vertices = _projected_box(points[:, :_RAY_POINTS], normals[:, :_RAY_POINTS], symmetric)
    for number, level in enumerate(_LEVELS):
        coarser = _LEVELS[max(number - 1, 0)]
        vertices = vertices[:, _prolongation(coarser.cells, level.cells)].mean(axis=1)
        count = _POINTS * vertices.shape[1] // (1 + symmetric)
        for done, weight in enumerate(level.normal_weights):
            yield Progress(STAGE, number + done / len(level.normal_weights), len(_LEVELS))
            some = np.arange(done * count, (done + 1) * count) % points.shape[1]
            vertices = _icp_step(
                vertices, points[:, some], normals[:, some], level, weight, symmetric
            )
    return _laplacian_smoothed(relax_crowded(vertices), _TAUBIN).T
