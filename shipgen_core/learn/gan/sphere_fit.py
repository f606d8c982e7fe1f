"""Fit a morphed sphere to a scan, with the mesh constructor as a statistical shape model.

The encoder gives the first shape. Point-to-plane ICP then refines the amounts of the modes under
a Gaussian prior, and a few smoothed steps of every vertex add what the modes cannot make.
Vertices are (3, v) and points (3, n), in the box from -1 to 1.

Cootes, Taylor, Cooper and Graham (1995), Active shape models: their training and application.
Chen and Medioni (1992), Object modelling by registration of multiple range images.
"""

import numpy as np

from ...errors import ShipGenError
from ...geometry.arrays import Array, Indices, dot, norm
from ...geometry.sphere import SphereSurface, sphere
from ...jobs import Job, Progress
from ...reconstruct.least_squares import cauchy_weights
from ...reconstruct.scan import Scan, nearest
from ...reconstruct.surface_fit import SurfaceFit, accepted, mapped_points
from .boxed import POINTS, Box
from .constructor import untangled
from .model import CloudModel
from .registration import STAGE, relax_crowded

_PRIOR = np.geomspace(1.0, 0.05, 10)  # in each round, how firmly the code keeps to the encoder's
_FREE_ROUNDS = 3
_AFFINE = 0.03  # the prior's standard deviation of a shift or a stretch
_LONGEST_PULL = 0.1  # of a point on its vertex
_SMOOTHING = 5  # passes over the neighbours
_MAPPED = 10_000  # points in a map of deviations


def _correspondences(vertices: Array, points: Array) -> tuple[Indices, Array, Array]:
    """For each point: the nearest vertex, its normal, and the signed distance along that."""
    near = nearest(points, vertices)
    normals = sphere().normals(vertices)[:, near]
    return near, normals, dot(points - vertices[:, near], normals)


def _modes(model: CloudModel, vertices: Array) -> Array:
    """(k, v, 3) moves of the vertices, each of one standard deviation.

    The box of a noisy cloud is not quite the body's, so the last six shift and stretch it.
    """
    spread = model.known[:, 2:].std(axis=0) + 0.05
    learned = model.constructor.modes[2:, 2:] * spread[:, None]
    axes = _AFFINE * np.eye(3)[:, None]
    shifts, stretches = axes * np.ones_like(vertices.T), axes * vertices.T
    return np.vstack([learned.reshape(len(learned), -1, 3), shifts, stretches])


def fit_modes(vertices: Array, modes: Array, points: Array) -> Job[Array]:
    """The vertices, moved by (k, v, 3) modes, in reweighted Gauss-Newton steps."""
    amounts = np.zeros(len(modes))
    for done, prior in enumerate(_PRIOR):
        yield Progress(STAGE, done, len(_PRIOR) + _FREE_ROUNDS)
        near, normals, distances = _correspondences(vertices, points)
        weights = cauchy_weights(distances, 8 * np.median(np.abs(distances)) + 0.01)
        jacobian = np.einsum("knd,dn->kn", modes[:, near], normals * weights)
        matrix = jacobian @ jacobian.T + prior * np.eye(len(modes))
        step = np.linalg.solve(matrix, jacobian @ (distances * weights) - prior * amounts)
        amounts += step
        vertices = vertices + np.tensordot(step, modes, 1).T
    return vertices


def _free_step(vertices: Array, points: Array) -> Array:
    """Each vertex moves by a weighted mean of the pulls of the points round it."""
    near, normals, distances = _correspondences(vertices, points)
    pulls = normals * np.clip(distances, -_LONGEST_PULL, _LONGEST_PULL)
    rows = [*pulls, np.ones(len(near))]  # the last counts the points
    sums = np.array([np.bincount(near, row, vertices.shape[1]) for row in rows])
    for _ in range(_SMOOTHING):
        sums = 0.2 * (sums + sums[:, sphere().neighbours].sum(axis=1))
    return vertices + sums[:3] / (sums[3] + 0.1)


def _deviations(surface: SphereSurface, points: Array) -> Array:
    """Of (n, 3) points in m, from the plane of the face that is nearest."""
    samples, normals = (v.T for v in surface.mesh().scatter(20_000, np.random.default_rng(0)))
    near = nearest(points.T, samples)
    offsets = points.T - samples[:, near]
    signed = dot(offsets, normals[:, near])
    return np.copysign(np.maximum(np.abs(signed), norm(offsets) - 0.01 * surface.length), signed)


def fit_sphere(model: CloudModel, scan: Scan) -> Job[SurfaceFit]:
    """For any body in the model's family, of one hull or two."""
    cloud = scan.even.T[np.random.default_rng(0).permutation(scan.even.shape[1])[: 2 * POINTS]]
    if scan.axes.half:
        cloud[::2, 1] *= -1
    box = Box.around(cloud)
    points = box.enter(cloud).T
    vertices = model.constructor.decode(model.constructor.encode(cloud))[2:].reshape(-1, 3).T
    vertices = yield from fit_modes(vertices, _modes(model, vertices), points)
    for done in range(_FREE_ROUNDS):
        yield Progress(STAGE, len(_PRIOR) + done, len(_PRIOR) + _FREE_ROUNDS)
        vertices = _free_step(vertices, points)

    placed = box.leave(relax_crowded(vertices).T)
    centre = 0.0
    if model.constructor.symmetric:
        centre = float(placed[:, 1].mean())
        placed = sphere().symmetrised(placed)
    origin = np.array([0, centre, placed[:, 2].min()])
    surface = SphereSurface(untangled(placed - origin * [0, 0, 1]))
    if fault := surface.fault():
        raise ShipGenError(f"no morphed sphere fits these points: {fault}")
    yield Progress(STAGE, 1, 1)
    mapped = mapped_points(scan, origin, _MAPPED)
    return accepted(surface, mapped, _deviations(surface, mapped), scan.axes, origin)
