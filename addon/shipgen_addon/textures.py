"""Carrying a UV map over to a hull's new mesh."""

import numpy as np

from shipgen_core.geometry.arrays import Array, Indices, sums_by
from shipgen_core.reconstruct.scan import nearest

from .surfaces import Polygons


def _faces(mesh: Polygons) -> tuple[Indices, Array, Array]:
    """Each corner's face; and the (3, n) corners and the faces' centres, in a unit box."""
    low, size = mesh.vertices.min(axis=0), np.ptp(mesh.vertices, axis=0)
    corners = ((mesh.vertices - low) / size)[mesh.corners].T
    face = np.repeat(np.arange(len(mesh.counts)), mesh.counts)
    return face, corners, sums_by(face, corners, len(mesh.counts)) / mesh.counts


def carried(maps: list[Array], old: Polygons, new: Polygons) -> list[Array]:
    """(corners, 2) maps. A new face continues the map of the nearest old one, so seams stay cut."""
    _, old_corners, old_centres = _faces(old)
    face, corners, centres = _faces(new)
    firsts = (np.cumsum(old.counts) - old.counts)[nearest(centres, old_centres)]
    a, b, c = (old_corners[:, firsts + corner].T for corner in range(3))
    edges = np.stack([b - a, c - a], axis=1)
    gram = edges @ edges.transpose(0, 2, 1)
    gram += (1e-9 * np.trace(gram, axis1=1, axis2=2) + 1e-30)[:, None, None] * np.eye(2)
    shares = np.einsum("nea,na->ne", np.linalg.solve(gram, edges)[face], corners.T - a[face])
    weights = np.column_stack([1 - shares.sum(axis=1), shares])
    sources = firsts[face, None] + np.arange(3)
    return [np.einsum("nc,ncu->nu", weights, uv[sources]) for uv in maps]
