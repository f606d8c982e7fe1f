"""How the faces of a mesh are joined."""

from dataclasses import dataclass

import numpy as np

from .arrays import Array, Indices, Mask, chunks, dot, sums_by
from .mesh import Mesh

_CELLS = 2**21 - 1  # along the mesh, within each of which vertices are one
_FOLDED = -1 + 1e-6  # the cosine between the normals of a face and of one folded flat upon it


def components(count: int, first: Indices, second: Indices) -> Indices:
    """For each of so many nodes, the least one that pairs of nodes connect it to.

    By hooking and pointer jumping (Shiloach and Vishkin, 1982).
    """
    label = np.arange(count)
    while len(first):
        np.minimum.at(label, np.maximum(first, second), np.minimum(first, second))
        label = roots(label)
        first, second = label[first], label[second]
        apart = first != second
        first, second = first[apart], second[apart]
    return label


def roots(parent: Indices) -> Indices:
    """Where each chain of parents ends."""
    while ((further := parent[parent]) != parent).any():
        parent = further
    return parent


def numbered(label: Indices) -> Indices:
    """Labels as 0, 1, 2 and so on, in the same order."""
    return (np.cumsum(np.bincount(label) > 0) - 1)[label]


def merged(points: Array) -> tuple[Indices, Indices]:
    """For (3, n) points: one of each group that coincides, and each point's group."""
    low = points.min(axis=1, keepdims=True)
    scale = _CELLS / ((points.max(axis=1, keepdims=True) - low).max() or 1)
    keys = np.empty(points.shape[1], dtype=np.int64)
    for some in chunks(len(keys)):
        i, j, k = ((points[:, some] - low) * scale + 0.5).astype(np.int64)
        keys[some] = (k << 42) + (j << 21) + i
    order = keys.argsort()
    keys = keys[order]
    new = np.append(True, keys[1:] != keys[:-1])
    group = np.empty_like(order)
    group[order] = np.cumsum(new) - 1
    return order[new], group


def welded(mesh: Mesh) -> Mesh:
    """With coincident vertices merged, and without the faces that then collapse."""
    kept, vertex = merged(mesh.points)
    a, b, c = corners = vertex[mesh.faces.T]
    whole = (a != b) & (b != c) & (c != a)
    return Mesh(
        mesh.points.take(kept, axis=1).T,
        (corners if whole.all() else corners.compress(whole, axis=1)).T,
    )


def half_edges(faces: Indices) -> tuple[Indices, Indices]:
    """The start and end of each edge of each face. Number n belongs to face n % len(faces)."""
    return faces.T.ravel(), faces.T[[1, 2, 0]].ravel()


def by_edge(start: Indices, end: Indices) -> tuple[Indices, Indices]:
    """An order that brings together the half-edges of each edge, and where each edge begins."""
    keys = np.minimum(start, end).astype(np.int64, copy=False)
    keys <<= 32
    keys += np.maximum(start, end)
    order = keys.argsort()
    keys = keys[order]
    return order, np.flatnonzero(np.append(True, keys[1:] != keys[:-1]))


def unmatched(start: Indices, end: Indices) -> Indices:
    """The half-edges that are left when those that run against each other cancel."""
    if not len(start):
        return start
    order, begins = by_edge(start, end)
    direction = np.sign(end - start)[order]
    excess = np.add.reduceat(direction, begins)
    edge = np.repeat(np.arange(len(begins)), np.diff(begins, append=len(order)))
    left = np.flatnonzero(direction * excess[edge] > 0)
    edge = edge[left]
    place = np.arange(len(left)) - np.searchsorted(edge, edge)
    return order[left[place < np.abs(excess[edge])]]


@dataclass(frozen=True)
class Patches:
    """A mesh in parts, each joined along edges that just two faces share, and wound one way."""

    mesh: Mesh
    patch: Indices  # (f,)
    closed: Mask  # (patches,)

    def totals(self, values: Array) -> Array:
        """Of a value for each face, by patch."""
        return sums_by(self.patch, values, len(self.closed))

    def only(self, faces: Mask) -> "Patches":
        return Patches(self.mesh.only(faces), self.patch[faces], self.closed)


def patches(mesh: Mesh) -> Patches:
    """Of a welded mesh. A face that is folded flat upon its neighbour is not joined to it."""
    count = len(mesh.faces)
    start, end = half_edges(mesh.faces)
    order, begins = by_edge(start, end)
    paired = begins[np.diff(begins, append=len(order)) == 2]
    one, other = order[paired], order[paired + 1]
    first, second = one % count, other % count
    clash = start[one] == start[other]
    cosine = np.empty(len(first))
    for some in chunks(len(first)):
        cosine[some] = dot(*(mesh.normals.take(face[some], axis=1) for face in (first, second)))
    joined = np.where(clash, -cosine, cosine) > _FOLDED
    if clash.any():  # then each face is two nodes, as it is and turned over
        ends = first[joined], (second + count * clash)[joined]
        both = (np.append(nodes, (nodes + count) % (2 * count)) for nodes in ends)
        as_is, turned = components(2 * count, *both).reshape(2, count)
        mesh = mesh.turned(turned < as_is)
        patch = numbered(np.minimum(as_is, turned))
    else:
        patch = numbered(components(count, first[joined], second[joined]))
    sewn = np.zeros(3 * count, dtype=bool)
    sewn[one] = sewn[other] = patch[first] == patch[second]
    closed = np.ones(patch.max() + 1, dtype=bool)
    closed[patch[np.flatnonzero(~sewn) % count]] = False
    return Patches(mesh, patch, closed)
