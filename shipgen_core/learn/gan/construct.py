"""From a scan to a closed surface: encode it, and refine the code until the sphere fits."""

from dataclasses import replace

import numpy as np

from ...errors import ShipGenError
from ...geometry.arrays import Array, Indices, norm
from ...geometry.sphere import SphereSurface, sphere
from ...jobs import Job, Progress
from ...reconstruct.scan import Scan, nearest
from ...reconstruct.wrap import MAPPED, Wrap, judged
from .boxed import POINTS, Box
from .constructor import untangled
from .model import CloudModel
from .shrink import uncrowded

_ROUNDS, _LOOSE = 10, 3  # with the modes, and then with every vertex free
_PRIOR = np.geomspace(1.0, 0.05, _ROUNDS)  # how firmly the code keeps to the encoder's
_BLUR = 5  # passes over the neighbours, for what the modes cannot make


def _gaps(vertices: Array, points: Array) -> tuple[Indices, Array, Array]:
    """For (3, n) points: the nearest of (3, v) vertices, its normal, and the gap along that."""
    near = nearest(points, vertices)
    normals = sphere().normals(vertices)[:, near]
    return near, normals, ((points - vertices[:, near]) * normals).sum(axis=0)


def _deviations(surface: SphereSurface, points: Array) -> Array:
    """Of (n, 3) points, from the plane of the face that is nearest."""
    dots, normals = (v.T for v in surface.mesh().scatter(20_000, np.random.default_rng(0)))
    near = nearest(points.T, dots)
    gaps = points.T - dots[:, near]
    square = (gaps * normals[:, near]).sum(axis=0)
    return np.copysign(np.maximum(np.abs(square), norm(gaps) - 0.01 * surface.length), square)


def construct(model: CloudModel, scan: Scan) -> Job[Wrap]:
    """For any body in the model's family, of one hull or two."""
    cloud = scan.even.T[np.random.default_rng(0).permutation(scan.even.shape[1])[: 2 * POINTS]]
    if scan.axes.half:
        cloud[::2, 1] *= -1
    box, maker, ball = Box.around(cloud), model.constructor, sphere()
    points, vertices = box.enter(cloud).T, maker.decode(maker.encode(cloud))[2:].reshape(-1, 3).T
    # The box of a noisy cloud is not quite the body's, so the body may shift and stretch too.
    rigid = [np.eye(3)[:, None] * field for field in (np.ones_like(vertices.T), vertices.T)]
    learned = maker.modes[2:, 2:] * (model.known[:, 2:].std(axis=0) + 0.05)[:, None]
    modes = np.vstack([learned.reshape(len(learned), -1, 3), *(0.03 * np.array(rigid))])
    amounts = np.zeros(len(modes))
    for done, prior in enumerate(_PRIOR):
        yield Progress("Morphing a sphere", done, _ROUNDS + _LOOSE)
        near, normals, gaps = _gaps(vertices, points)
        trust = 1 / np.sqrt(1 + (gaps / (8 * np.median(np.abs(gaps)) + 0.01)) ** 2)
        slopes = np.einsum("knd,dn->kn", modes[:, near], normals * trust)
        stiff = slopes @ slopes.T + prior * np.eye(len(modes))
        step = np.linalg.solve(stiff, slopes @ (gaps * trust) - prior * amounts)
        amounts, vertices = amounts + step, vertices + np.tensordot(step, modes, 1).T
    for done in range(_LOOSE):
        yield Progress("Morphing a sphere", _ROUNDS + done, _ROUNDS + _LOOSE)
        near, normals, gaps = _gaps(vertices, points)
        pulls = np.vstack([normals * np.clip(gaps, -0.1, 0.1), np.ones(len(gaps))])
        sums = np.array([np.bincount(near, pull, vertices.shape[1]) for pull in pulls])
        for _ in range(_BLUR):
            sums = 0.2 * (sums + sums[:, ball.neighbours].sum(axis=1))
        vertices = vertices + sums[:3] / (sums[3] + 0.1)

    placed = box.leave(uncrowded(vertices).T)
    if model.constructor.symmetric:
        centre = float(placed[:, 1].mean())
        placed = 0.5 * (placed + placed[ball.mirror] * [1, -1, 1])
    else:
        centre = 0.0
    origin = np.array([0, centre, placed[:, 2].min()])
    surface = SphereSurface(untangled(placed - origin * [0, 0, 1]))
    if fault := surface.fault():
        raise ShipGenError(f"no morphed sphere fits these points: {fault}")
    yield Progress("Morphing a sphere", 1, 1)
    shown = scan.points.T[:: 1 + (scan.points.shape[1] - 1) // (MAPPED // 5)] - origin
    gaps = _deviations(surface, shown)
    rms, _, notes = judged(gaps, surface.length, scan)
    axes = replace(scan.axes, centre=scan.axes.centre + centre)
    return Wrap(surface, shown, gaps, rms, axes, origin[2], notes)
