"""A mesh's mirror plane, from rays athwartships."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..geometry.arrays import Array, Indices, Mask, cross, unit
from ..geometry.cuts import extremes
from ..geometry.mesh import Mesh
from ..geometry.search import pierce

_RAYS = 300
_STEPS = 12
_NO_YAW, _NO_HEEL = 3e-4, 2e-3  # radians: the noise of a mesh whose sides were faceted differently
_ON_PLANE = 0.01  # of the breadth


@dataclass(frozen=True)
class Chords:
    """Rays along the second of a frame's axes, from their first face to their last."""

    frame: Array  # (3, 3): rows point forward, to port and up
    x: Array
    z: Array
    ends: Array  # (2, n) y
    normals: Array  # (2, 3, n) in the frame
    single: Mask  # the ray meets one surface only
    breadth: float
    middle: float  # the y halfway across the mesh
    fullness: float  # the share of its rectangle that the profile fills

    @property
    def middles(self) -> Array:
        return self.ends.mean(axis=0)

    @cached_property
    def centre(self) -> float:
        """The y of the mirror plane, if there is one."""
        return float(np.median(self.middles if self.single.all() else self.middles[~self.single]))

    @property
    def symmetry(self) -> float:
        """The share of the rays through two surfaces that have their middle on that plane."""
        if self.single.mean() > 0.7:
            return 0.0
        offsets = np.abs(self.middles[~self.single] - self.centre)
        return float(np.mean(offsets < _ON_PLANE * self.breadth))

    @property
    def wholly_symmetric(self) -> bool:
        return self.symmetry > 0.97 and abs(self.centre - self.middle) < _ON_PLANE * self.breadth

    def spread(self, places: Array) -> float:
        """The standard deviation of x or z over the volume, in which a mast has little part."""
        weights = np.diff(self.ends, axis=0)[0] + 1e-3 * self.breadth
        return float(np.sqrt(np.cov(places, aweights=weights)))


def chords(mesh: Mesh, frame: Array) -> Chords | None:
    """Spread evenly over the profile. None if that has no area."""
    seen = np.cumsum(np.abs(frame[1] @ mesh.normals) * mesh.areas)
    faces = np.searchsorted(seen, seen[-1] * (np.arange(_RAYS) + 0.5) / _RAYS)
    weights = np.random.default_rng(0).dirichlet(np.ones(3), _RAYS)
    origins = np.einsum("nc,cin->in", weights, mesh.corners(faces))
    hits = pierce(mesh, origins, frame[1])
    low, high = extremes(hits.line, hits.distance, _RAYS)
    met = low <= high
    if met.sum() < _RAYS / 2:
        return None
    outer: Indices = np.zeros((2, _RAYS), dtype=np.intp)
    for side, end in zip(outer, (low, high), strict=True):
        first = hits.distance == end[hits.line]
        side[hits.line[first]] = hits.face[first]
    x, y, z = frame @ origins[:, met]
    ends = y + np.array([low, high])[:, met]
    normals = frame @ mesh.normals[:, outer[:, met]].swapaxes(0, 1)
    points = frame @ mesh.points
    length, breadth, height = np.ptp(points, axis=1).tolist()
    middle = float(points[1].min() + breadth / 2)
    profile = seen[-1] * np.mean(1 / np.bincount(hits.line, minlength=_RAYS)[met])
    single = ends[1] - ends[0] < 1e-3 * breadth
    return Chords(frame, x, z, ends, normals, single, breadth, middle, profile / (length * height))


def _misalignment(rays: Chords) -> tuple[float, float] | None:
    """The mirror plane's dy/dx and dy/dz, by a Gauss-Newton step with Cauchy's weights."""
    both = ~rays.single & (np.abs(rays.normals[:, 1]).min(axis=0) > 0.2)
    if both.sum() < 30:
        return None
    x, z, middles, normals = rays.x[both], rays.z[both], rays.middles[both], rays.normals[..., both]
    # Turning the rays also slides their ends along the sloping sides.
    half_breadth = 0.5 * np.diff(rays.ends[:, both], axis=0)[0]
    slopes = normals[:, ::2] / normals[:, 1:2]
    slide = 0.5 * half_breadth * (slopes[0] - slopes[1])
    columns = np.vstack([np.array([x - x.mean(), z - z.mean()]) + slide, np.ones(len(x))]).T
    squareness = np.abs(normals[:, 1]).min(axis=0)
    residuals = middles - np.median(middles)
    for _ in range(6):
        scale = 2 * np.median(np.abs(residuals)) + 1e-6 * rays.breadth
        weights = squareness / np.hypot(1, residuals / scale)
        fit = np.linalg.lstsq(columns * weights[:, None], middles * weights, rcond=1e-6)[0]
        residuals = middles - columns @ fit
    return float(fit[0]), float(fit[1])


def squared(mesh: Mesh, rays: Chords, roll: bool) -> Chords:
    """The rays in the nearest frame that is square to a mirror plane, perhaps by a `roll`."""
    usual_up = rays.frame[2]
    for _ in range(_STEPS):
        if np.mean(np.abs(rays.middles - rays.centre) < 1e-5 * rays.breadth) > 0.97:
            break
        if (slopes := _misalignment(rays)) is None:
            break
        yaw, heel = np.clip([slopes[0], slopes[1] * roll], -0.15, 0.15)
        if abs(yaw) < _NO_YAW and abs(heel) < _NO_HEEL:
            break
        forward, port, up = rays.frame
        port = port - yaw * forward - heel * up
        lean = port @ usual_up
        port = unit(port - lean * usual_up * (abs(lean) < _NO_HEEL))
        forward = unit(cross(port, usual_up))
        if (turned := chords(mesh, np.array([forward, port, cross(forward, port)]))) is None:
            break
        rays = turned
    return rays
