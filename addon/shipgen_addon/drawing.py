"""Lines on a hull, as (n, 2, 3) segments for a host to draw."""

import numpy as np
from numpy.typing import ArrayLike

from shipgen_core.geometry.arrays import Array
from shipgen_core.geometry.cuts import cut_faces
from shipgen_core.geometry.mesh import Mesh

# The axis across which each kind of line is cut, and the number of spaces between its lines.
LINES = {"stations": (0, 20), "buttocks": (1, 8), "waterlines": (2, 8)}


def transformed(matrix: Array, points: ArrayLike) -> Array:
    """(..., 3) points, through a (4, 4) matrix."""
    return np.asarray(points) @ matrix[:3, :3].T + matrix[:3, 3]


def cut(mesh: Mesh, axis: int, levels: Array) -> Array:
    """Where planes at rising levels of an axis cut a mesh."""
    level, ends = cut_faces(mesh.points, mesh.faces, axis, levels)
    return np.insert(ends, axis, levels[level], axis=1).transpose(2, 0, 1)


def cut_by_plane(mesh: Mesh, point: Array, axes: Array) -> Array:
    """The plane passes through a point, and holds the first two of three orthonormal rows."""
    return cut(Mesh((mesh.vertices - point) @ axes.T, mesh.faces), 2, np.zeros(1)) @ axes + point


def lines_of(mesh: Mesh, kind: str) -> Array:
    """One of LINES, evenly spaced, on a mesh in the usual axes."""
    axis, spaces = LINES[kind]
    along = mesh.points[axis]
    return cut(mesh, axis, np.linspace(along.min(), along.max(), spaces + 1)[1:-1])
