"""Lines on a hull, as (n, 2, 3) segments for a host to draw."""

import numpy as np
from numpy.typing import ArrayLike

from shipgen_core.geometry.arrays import Array, sums_by, unit
from shipgen_core.geometry.cuts import cut_faces
from shipgen_core.geometry.mesh import Mesh

# The axis across which each kind of line is cut, and the number of spaces between its lines.
LINES = {"stations": (0, 20), "buttocks": (1, 8), "waterlines": (2, 8)}
_LIGHT = np.array([0.8, 0.36, -0.48])  # for isophotes: from ahead, abeam and below
_SHADES = np.cos(np.radians(np.arange(178, 0, -3.5)))
_DECK = 0.9  # a face whose normal has more than this upwards is deck
_SQUARE = 0.01  # a face whose normal has less than this across the hull may be a deck or a transom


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
    """One of LINES, evenly spaced, on a mesh in the usual axes but not on its deck."""
    axis, spaces = LINES[kind]
    along = mesh.points[axis]
    shell = mesh.only(mesh.normals[2] < _DECK)
    return cut(shell, axis, np.linspace(along.min(), along.max(), spaces + 1)[1:-1])


def _vertex_normals(mesh: Mesh) -> Array:
    """(3, v). Each face counts by its angle there, so it matters little how quads were split."""
    corners = mesh.corners()
    ahead, behind = (np.roll(corners, step, axis=0) - corners for step in (-1, 1))
    angles = np.arctan2(2 * mesh.areas, (ahead * behind).sum(axis=1))
    weighted = np.hstack([angle * mesh.normals for angle in angles])
    return unit(sums_by(mesh.faces.T.ravel(), weighted, len(mesh.vertices)))


def isophotes(mesh: Mesh) -> Array:
    """Lines along which the shell meets a light at one angle, on a mesh in the usual axes.

    They run smoothly over a fair surface, wander over a bump or a flat, and bunch at a knuckle.
    """
    _, across, up = mesh.normals
    shell = (np.abs(across) > _SQUARE) | (up < _SQUARE - 1)
    found = []
    for side in (1, -1):
        half = mesh.only(shell & (up < _DECK) & (side * mesh.centres[1] > 0))
        shade = (_LIGHT * [1, side, 1]) @ _vertex_normals(half)
        if len(half.faces):
            found.append(cut_faces(np.vstack([mesh.points, shade]), half.faces, 3, _SHADES)[1])
    return np.concatenate([np.zeros((2, 3, 0)), *found], axis=2).transpose(2, 0, 1)
