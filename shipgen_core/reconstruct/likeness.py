"""Whether one shape follows another: the distances from each to the other."""

from dataclasses import dataclass

import numpy as np

from ..geometry.arrays import Array, cross, divided, dot, norm, unit
from ..geometry.cuts import extremes
from ..geometry.envelope import Envelope
from ..geometry.mesh import Mesh
from ..jobs import Job, Progress
from .scan import nearest

_PROBES = 4000  # points on each shape
_PAIRS = 200_000  # of a probe and a face, between reports of progress
_REACH = 1.5  # mean spacings over which a point of a cloud stands for its surface
_FACING = 0.5  # a face whose normal has less than this across the hull may be a deck or a transom


@dataclass(frozen=True)
class Gaps:
    """(n,) distances in m, from points spread evenly over each shape to the other."""

    lost: Array  # from the source
    added: Array  # from the copy
    heights: tuple[Array, Array]  # of each set of points

    def below(self, z: float) -> "Gaps":
        own, other = (heights < z for heights in self.heights)
        return Gaps(
            self.lost[own], self.added[other], (self.heights[0][own], self.heights[1][other])
        )


def _to_triangles(points: Array, corners: Array) -> Array:
    """From each of (3, n) points to its own of (3 corners, 3 axes, n) triangles."""
    edges, offsets = np.roll(corners, -1, axis=0) - corners, points - corners
    normal = unit(cross(edges[0], edges[1]))
    inside, to_edges = np.ones(points.shape[1], dtype=bool), []
    for edge, offset in zip(edges, offsets, strict=True):
        inside &= dot(cross(edge, offset), normal) > 0
        along = np.clip(divided(dot(offset, edge), dot(edge, edge)), 0, 1)
        to_edges.append(norm(offset - along * edge))
    return np.where(inside, np.abs(dot(offsets[0], normal)), np.min(to_edges, axis=0))


def _to_mesh(probes: Array, mesh: Mesh) -> Job[Array]:
    """Exactly. A face is tried if its bounding sphere is nearer than the nearest face's centre."""
    corners, centres = mesh.corners(), mesh.centres
    radii = np.linalg.norm(corners - centres, axis=1).max(axis=0)
    squares, step, found = dot(centres, centres), 1 + _PAIRS // len(radii), []
    for first in range(0, probes.shape[1], step):
        yield Progress("Checking", first, probes.shape[1])
        some = probes[:, first : first + step]
        apart = np.sqrt(np.abs(dot(some, some)[:, None] - 2 * some.T @ centres + squares))
        probe, face = np.nonzero(apart - radii <= apart.min(axis=1, keepdims=True))
        distances = _to_triangles(some[:, probe], corners[..., face])
        found.append(extremes(probe, distances, some.shape[1])[0])
    return np.concatenate(found)


def _scatter(mesh: Mesh) -> tuple[Array, Array]:
    points, normals = mesh.scatter(_PROBES, np.random.default_rng(1))
    return points.T, normals.T


def gaps_from_faces(source: Envelope, copy: Mesh) -> Job[Gaps]:
    """A copy may close the source's openings as its envelope does, but need not."""
    points, probes = (_scatter(mesh)[0] for mesh in (source.mesh.only(source.plating > 0), copy))
    lost = yield from _to_mesh(points, copy)
    added = yield from _to_mesh(probes, source.mesh)
    return Gaps(lost, added, (points[2], probes[2]))


def gaps_from_cloud(source: Array, copy: Mesh) -> Job[Gaps]:
    """For (n, 3) points. A scan may lack the deck, the transom, or the side opposite."""
    points = source[:: 1 + len(source) // _PROBES].T
    lost = yield from _to_mesh(points, copy)
    probes, normals = _scatter(copy)
    shell = probes[:, (np.abs(normals[1]) > _FACING) | (normals[2] < -_FACING)]
    both_sides = np.hstack([points, points * [[1], [-1], [1]]])
    apart = norm(shell - both_sides[:, nearest(shell, both_sides)])
    spacing = np.sqrt(copy.area / points.shape[1])
    return Gaps(lost, np.maximum(apart - _REACH * spacing, 0), (points[2], shell[2]))
