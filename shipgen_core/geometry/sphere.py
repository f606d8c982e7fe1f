"""A sphere of quads, laid out as the six faces of a box, and the bodies that it morphs into."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from .arrays import Array, Indices, cross, norm, unit
from .body import DEFAULT_QUADS
from .mesh import Mesh
from .quads import QuadMesh, quads_of, split
from .surface import Patch, Surface

CELLS = (40, 20, 16)  # along x, y and z
_FACES = ("aft", "fore", "starboard", "port", "bottom", "top")
_FOLDED = 0.005  # of the area: the most that may face against its surroundings
_CREASE = np.cos(np.radians(40))


@dataclass(frozen=True)
class Sphere:
    places: Array  # (v, 3): the vertices, on the box from -1 to 1
    grids: tuple[Indices, ...]  # each face's vertices; its two directions cross to point outwards
    quads: Indices  # (f, 4)
    neighbours: Indices  # (4, v); a corner, which has three, is its own fourth
    mirror: Indices  # (v,) across y = 0

    @cached_property
    def edges(self) -> tuple[Indices, Indices]:
        """(e, 2) vertices, and the (2, e) quads on either side."""
        ends = np.sort(np.dstack([self.quads, np.roll(self.quads, -1, axis=1)]).reshape(-1, 2))
        halves = np.lexsort(ends.T).reshape(-1, 2).T
        return ends[halves[0]], halves // 4

    def areas(self, points: Array) -> Array:
        """(3, v): eight times the outward vector area round each of the vertices, at (3, v)."""
        a, b, c, d = (points.take(corner, axis=1) for corner in self.quads.T)
        areas = np.repeat(cross(c - a, d - b), 4, axis=1)
        return np.array([np.bincount(self.quads.ravel(), axis) for axis in areas])

    def normals(self, points: Array) -> Array:
        return unit(self.areas(points))

    def symmetrised(self, vertices: Array) -> Array:
        """The mean of (v, 3) vertices and their mirror image in y = 0."""
        return 0.5 * (vertices + vertices[self.mirror] * [1, -1, 1])


@cache
def sphere(cells: tuple[int, int, int] = CELLS) -> Sphere:
    lattice = np.indices([count + 1 for count in cells]).transpose(1, 2, 3, 0)
    outside = ((lattice == 0) | (lattice == cells)).any(axis=-1)
    number = np.cumsum(outside).reshape(outside.shape) - 1
    grids = (
        *(number[0].T, number[-1]),
        *(number[:, 0], number[:, -1].T),
        *(number[:, :, 0].T, number[:, :, -1]),
    )
    quads = quads_of(grids)
    order = quads.ravel().argsort(kind="stable")
    start, end = quads.ravel()[order], np.roll(quads, -1, axis=1).ravel()[order]
    neighbours = np.tile(np.arange(outside.sum()), (4, 1))
    neighbours[np.arange(len(start)) - np.searchsorted(start, start), start] = end
    return Sphere(
        2 * lattice[outside] / cells - 1, grids, quads, neighbours, number[:, ::-1][outside]
    )


@dataclass(frozen=True)
class SphereSurface(Surface):
    """A closed body: the (v, 3) places of the sphere's vertices, in m."""

    vertices: Array

    @property
    def length(self) -> float:
        return float(np.ptp(self.vertices[:, 0]))

    def fault(self) -> str | None:
        """Why it is no sound surface, if it is not."""
        ball, points = sphere(), self.vertices.T
        if not np.isfinite(points).all():
            return "some of its vertices are not finite"
        a, b, c, d = (points.take(corner, axis=1) for corner in ball.quads.T)
        own, around = cross(c - a, d - b), ball.areas(points).take(ball.quads.T, axis=1).sum(axis=1)
        folded = norm(own) @ ((own * around).sum(axis=0) < 0) / norm(own).sum()
        sound = folded < _FOLDED and (own * (a + c)).sum() > 0
        return None if sound else "the surface folds through itself"

    def _diagonals(self) -> tuple[Array, Array]:
        a, b, c, d = (self.vertices.take(corner, axis=0).T for corner in sphere().quads.T)
        return c - a, d - b

    def _quads(self) -> Indices:
        """Each splits along its shorter diagonal, so that mirror images split alike."""
        first, second = self._diagonals()
        quads = sphere().quads
        return np.where((norm(second) < norm(first))[:, None], np.roll(quads, -1, axis=1), quads)

    def mesh(self, quads: int = DEFAULT_QUADS) -> Mesh:
        return Mesh(self.vertices, split(self._quads()))

    def cage(self) -> QuadMesh:
        return self.quad_mesh()

    def quad_mesh(self, quads: int = DEFAULT_QUADS) -> QuadMesh:
        normals = unit(cross(*self._diagonals()))
        edges, (first, second) = sphere().edges
        sharp = (normals[:, first] * normals[:, second]).sum(axis=0) < _CREASE
        return QuadMesh(self.vertices, self._quads(), edges[sharp], np.zeros(0, dtype=np.intp))

    @property
    def patches(self) -> list[Patch]:
        """Six NURBS patches, with the vertices as poles so that none can overshoot a crease."""
        grids = zip(_FACES, sphere().grids, strict=True)
        return [Patch(name, self.vertices[grid]) for name, grid in grids]
