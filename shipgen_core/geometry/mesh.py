"""Triangle meshes, in m."""

from dataclasses import dataclass

import numpy as np

from ..errors import ShipGenError
from .arrays import Array, Indices, cross, norm


@dataclass(frozen=True)
class Mesh:
    """`vertices` (v, 3), and `faces` (f, 3). Ours are wound anticlockwise as seen from outside."""

    vertices: Array
    faces: Indices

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
