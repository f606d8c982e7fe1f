"""Closed triangle meshes and point clouds, in m, with the bow towards +x and the keel at z = 0."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..errors import ShipGenError
from ..hull.checks import as_sound_hull
from ..hull.parameters import Array, Indices
from .slices import Resolution, Slices, slice_hulls

MESH_RESOLUTION = Resolution(segments=32)
MAX_POINTS = 10_000_000
_WELD = 2e-6  # of the length; above float32's resolution, so STL readers weld just as we do
_LEDGE = 1e-4  # of the depth: waterlines closer than this are at one level


@dataclass(frozen=True)
class Mesh:
    """`vertices` (v, 3), and `faces` (f, 3) wound anticlockwise as seen from outside."""

    vertices: Array
    faces: Indices

    @property
    def area_vectors(self) -> Array:
        """(f, 3): each face's outward normal times its area."""
        a, b, c = self.vertices[self.faces.T]
        return 0.5 * np.cross(b - a, c - a)

    def sample(self, count: int, rng: np.random.Generator) -> Array:
        """(count, 3) points spread uniformly over the surface."""
        areas = np.linalg.norm(self.area_vectors, axis=1)
        faces = self.faces[rng.choice(len(areas), count, p=areas / areas.sum())]
        weights = rng.dirichlet(np.ones(3), count)
        return sum((weights[:, [k]] * self.vertices[faces[:, k]] for k in range(3)), np.zeros(3))


def _split(points: Array, quads: Indices) -> Indices:
    """Triangles from (q, 4) quads, along whichever diagonal folds less."""

    def area(first: int) -> Array:
        a, b, c, d = points[np.roll(quads, -first, axis=1).T]
        return np.linalg.norm(np.cross([b - a, d - a], c - a), axis=-1).sum(axis=0)

    turned = np.where((area(1) < area(0))[:, None], np.roll(quads, -1, axis=1), quads)
    return np.vstack([turned[:, [0, 1, 2]], turned[:, [0, 2, 3]]])


def _rows(slices: Slices, weld: float) -> tuple[Array, Array, Array]:
    """(x, y, z) of the distinct waterlines, at strictly rising heights.

    A ledge gets a barely sloping face, so the side is single-valued and cannot cross itself.
    """
    x, y, z = slices.x, slices.y, slices.z
    gap = _LEDGE * slices.edges[-1]
    level = np.diff(z) < gap
    inner = np.append(False, level) & np.append(level, False)
    x, y, z = x[~inner], y[~inner], z[~inner]
    change = (np.abs(np.diff(x, axis=0)) + np.abs(np.diff(y, axis=0))).max(axis=1)
    distinct = np.append(True, (np.diff(z) >= gap) | (change > 20 * weld))
    x, y, z = x[distinct], y[distinct], z[distinct]
    z[0], z[-1] = slices.edges[[0, -1]]
    ramp = 0.5 * gap * np.arange(len(z))
    return x, y, np.minimum(np.maximum.accumulate(z - ramp), z[-1] - ramp[-1]) + ramp


def mesh_of(slices: Slices) -> Mesh:
    """Join the waterlines of both sides, and close the bottom, transom and deck."""
    weld = _WELD * float(np.ptp(slices.x))
    x, y, z = _rows(slices, weld)
    fresh = np.ones(x.shape, dtype=bool)
    fresh[:, 1:] = np.abs(np.diff(x)) + np.abs(np.diff(np.maximum(y, weld))) > weld
    grid = np.cumsum(fresh).reshape(x.shape) - 1
    points = np.stack(np.broadcast_arrays(x, y, z[:, None]), axis=-1)[fresh]
    # The sides meet only along the profile. A knife edge elsewhere keeps a hair's breadth.
    centre = np.zeros(len(points), dtype=bool)
    centre[grid[:, -1]] = True
    centre[grid[y[:, 0] < weld, 0]] = True
    centre[grid[0]] |= y[0].max() < weld
    points[:, 1] = np.where(centre, 0, np.maximum(points[:, 1], weld))
    mirror = np.where(centre, 0, len(points)) + np.arange(len(points))

    quads = np.stack([grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]], axis=-1)
    side = _split(points, quads.reshape(-1, 4))
    rim = np.concatenate([grid[0, ::-1], grid[:, 0], grid[-1]])  # bottom, transom, deck
    a, b = rim[:-1], rim[1:]
    caps = [np.column_stack([b, a, mirror[a]]), np.column_stack([b, mirror[a], mirror[b]])]
    side = side[~centre[side].all(axis=1)]  # corners of the profile that enclose nothing
    faces = np.vstack([side, mirror[side][:, ::-1], *caps])
    faces = faces[(faces != np.roll(faces, 1, axis=1)).all(axis=1)]
    used, faces = np.unique(faces, return_inverse=True)
    return Mesh(np.vstack([points, points * [1, -1, 1]])[used], faces.reshape(-1, 3))


def mesh(hull: ArrayLike) -> Mesh:
    """The closed mesh of one sound hull."""
    return mesh_of(next(slice_hulls(as_sound_hull(hull), resolution=MESH_RESOLUTION)))


def point_cloud(hull: ArrayLike, count: int = 2500, seed: int = 0) -> Array:
    """(count, 3) points spread uniformly over one sound hull, deck included."""
    if not 1 <= count <= MAX_POINTS:
        raise ShipGenError(f"the number of points must be from 1 to {MAX_POINTS:,}, not {count}")
    return mesh(hull).sample(count, np.random.default_rng(seed))
