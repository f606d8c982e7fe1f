"""Triangle meshes, in m."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..errors import ShipGenError
from .arrays import Array, Indices, Mask, chunks, cross, divided, norm


@dataclass(frozen=True)
class Mesh:
    """`vertices` (v, 3), and `faces` (f, 3). Ours are wound anticlockwise as seen from outside."""

    vertices: Array
    faces: Indices

    @cached_property
    def points(self) -> Array:
        """(3, v): the vertices, an axis to a row."""
        return np.ascontiguousarray(self.vertices.T)

    @cached_property
    def size(self) -> float:
        """The greatest extent along an axis."""
        return float(np.ptp(self.points, axis=1).max())

    def corners(self, faces: Indices | slice = slice(None)) -> Array:
        """(3 corners, 3 axes, f)."""
        return self.points.take(self.faces[faces].T, axis=1).swapaxes(0, 1)

    @cached_property
    def _facets(self) -> tuple[Array, Array]:
        normals, areas = np.empty((3, len(self.faces))), np.empty(len(self.faces))
        for some in chunks(len(self.faces)):
            a, b, c = self.corners(some)
            vectors = 0.5 * cross(b - a, c - a)
            areas[some] = norm(vectors)
            normals[:, some] = divided(vectors, areas[some])
        return normals, areas

    def moved(self, turn: Array, shift: Array, scale: float = 1.0) -> "Mesh":
        """Turned by a (3, 3) rotation, shifted, and then scaled. What is known of it is kept."""
        if scale == 1 and not shift.any() and (turn == np.eye(3)).all():
            return self
        mesh = Mesh((scale * (turn @ self.points + shift[:, None])).T, self.faces)
        vars(mesh)["_facets"] = turn @ self.normals, scale**2 * self.areas
        return mesh

    @property
    def normals(self) -> Array:
        """(3, f) unit vectors, or zero for a face with no area."""
        return self._facets[0]

    @property
    def areas(self) -> Array:
        return self._facets[1]

    @cached_property
    def centres(self) -> Array:
        """(3, f)."""
        return np.hstack([self.corners(some).mean(axis=0) for some in chunks(len(self.faces))])

    def only(self, faces: Mask | Indices) -> "Mesh":
        """These faces, with the same vertices."""
        return Mesh(self.points.T, self.faces[faces])

    def compacted(self) -> "Mesh":
        """Without the vertices that no face uses."""
        used = np.zeros(len(self.vertices), dtype=bool)
        used[self.faces] = True
        if used.all():
            return self
        return Mesh(self.points.compress(used, axis=1).T, (np.cumsum(used) - 1)[self.faces])

    def turned(self, faces: Mask) -> "Mesh":
        """With these faces wound the other way."""
        if not faces.any():
            return self
        return Mesh(self.points.T, np.where(faces[:, None], self.faces[:, ::-1], self.faces))

    def mirrored(self) -> "Mesh":
        """About y = 0."""
        return Mesh(self.vertices * [1, -1, 1], self.faces[:, ::-1])

    def __add__(self, other: "Mesh") -> "Mesh":
        faces = np.vstack([self.faces, other.faces + len(self.vertices)])
        return Mesh(np.hstack([self.points, other.points]).T, faces)

    @property
    def area_vectors(self) -> Array:
        """(f, 3): each face's outward normal times its area."""
        a, b, c = (self.vertices.take(corner, axis=0).T for corner in self.faces.T)
        return 0.5 * cross(b - a, c - a).T

    @property
    def area(self) -> float:
        return float(norm(self.area_vectors.T).sum())

    @property
    def volume(self) -> float:
        """Of a closed mesh; negative if it faces inwards."""
        corners = self.vertices[self.faces[:, 0]] - self.vertices[0]
        return float(np.einsum("fk,fk->", corners, self.area_vectors)) / 3

    def scatter(self, count: int, rng: np.random.Generator) -> tuple[Array, Array]:
        """(count, 3) points spread uniformly over the surface, and the unit normals there."""
        vectors = self.area_vectors
        areas = norm(vectors.T)
        if not areas.sum() > 0:
            raise ShipGenError("its faces have no area")
        chosen = rng.choice(len(areas), count, p=areas / areas.sum())
        faces, weights = self.faces[chosen], rng.dirichlet(np.ones(3), count)
        points = sum((weights[:, [k]] * self.vertices[faces[:, k]] for k in range(3)), np.zeros(3))
        return points, vectors[chosen] / areas[chosen, None]

    def sample(self, count: int, rng: np.random.Generator) -> Array:
        return self.scatter(count, rng)[0]


def formatted(pattern: str, values: np.ndarray) -> str:
    return pattern * len(values) % tuple(values.ravel().tolist())


def obj_text(vertices: Array, faces: Indices) -> str:
    face = "f" + " %d" * faces.shape[1] + "\n"
    return formatted("v %.9g %.9g %.9g\n", vertices) + formatted(face, faces + 1)
