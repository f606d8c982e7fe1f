"""Split faces where other patches cross or overlap them, so that each piece is wet or is not."""

import numpy as np

from ..errors import TooLarge
from ..geometry.arrays import CHUNK, Array, Indices, Mask, cross, dot, norm, unit
from ..geometry.cuts import from_lone_corner, spans_in_chunks
from ..geometry.mesh import Mesh
from ..geometry.search import MAX_PAIRS, overlapping
from ..geometry.topology import Patches
from .outwards import CONTACT

_SLIVER = 1e-6  # of the length: no thinner piece is split off
_FLUSH = 0.999  # the cosine between the normals of faces that lie on each other
_T_JUNCTION = 1e-3  # of the length: the edge of an open patch meets a face this near


def _cut_edges(corners: Array, heights: Array, over: Mask) -> tuple[Array, Array, Array]:
    """(3, 3, n) triangles from their lone corner, and where the edges from it reach height 0."""
    order, _ = from_lone_corner(over)
    corners = np.take_along_axis(corners, order[:, None], axis=0)
    heights = np.take_along_axis(heights, order, axis=0)
    share = np.clip(heights[0] / (heights[0] - heights[1:]), 0, 1)
    after, before = corners[0] + share[:, None] * (corners[1:] - corners[0])
    return corners, after, before


def _cuts(
    mesh: Mesh, face: Indices, other: Indices, reach: Array, yielding: Mask
) -> tuple[Indices, Array, Mask]:
    """For pairs of faces: the faces to cut and (2, 3, n) segments to cut along, and which pairs
    lie flush with the first `yielding`. The other face cuts where it is within reach.
    """
    normal = mesh.normals[:, face]
    corners = mesh.corners(other)
    heights = np.einsum("cin,in->cn", corners - mesh.centres[:, face], normal)
    heights *= np.where(heights.max(axis=0) < -heights.min(axis=0), -1, 1)
    cosine = dot(normal, mesh.normals[:, other])
    over = heights > np.minimum(reach, 0.1 * heights.max(axis=0)).clip(_SLIVER * mesh.size)
    crossing = over.any(axis=0) & ~over.all(axis=0)
    level = np.abs(dot(mesh.centres[:, face] - corners[0], mesh.normals[:, other]))
    flush = (cosine > _FLUSH) & (np.minimum(level, heights.max(axis=0)) < CONTACT * mesh.size)
    crossing &= ~flush
    flush &= yielding
    _, *ends = _cut_edges(corners[..., crossing], heights[:, crossing], over[:, crossing])
    outline = corners[..., flush]
    segments = [np.array(ends), *(outline[[k - 1, k]] for k in range(3))]
    cut = np.concatenate([face[crossing], np.tile(face[flush], 3)])
    return cut, np.concatenate(segments, axis=-1), flush


def _split(mesh: Mesh, face: Indices, segments: Array) -> tuple[Mesh, Indices]:
    """A binary space partition of each face by its segments. Returns pieces, and their faces."""
    slack = _SLIVER * mesh.size
    start, run = segments[0], segments[1] - segments[0]
    way = unit(run)
    across = cross(mesh.normals[:, face], way)
    parent, piece = np.unique(face, return_inverse=True)
    corners = mesh.corners(parent)
    cut = np.random.default_rng(0).permutation(len(face))  # a random order keeps the tree shallow
    piece = piece[cut]
    whole = np.ones(len(mesh.faces), dtype=bool)
    done_corners, done_parents = [corners[..., :0]], [parent[:0]]
    fresh = False
    while len(cut):
        # Keep the segments that really pass through their piece.
        offsets = corners.take(piece, axis=2) - start[:, cut]
        sides = np.einsum("cin,in->cn", offsets, across[:, cut])
        through = np.flatnonzero((sides.max(axis=0) > slack) & (sides.min(axis=0) < -slack))
        sides = sides[:, through]
        turned, *ends = _cut_edges(offsets[..., through], sides, sides > 0)
        along = np.einsum("ein,in->en", np.array(ends), way[:, cut[through]])
        live = (along.max(axis=0) > slack) & (
            along.min(axis=0) < norm(run[:, cut[through]]) - slack
        )
        piece, cut = piece[through[live]], cut[through[live]]

        busy, first, piece = np.unique(piece, return_index=True, return_inverse=True)
        if fresh:
            done_corners.append(np.delete(corners, busy, axis=2))
            done_parents.append(np.delete(parent, busy))
        whole[parent[busy]] = False
        chosen = np.flatnonzero(live)[first]
        tip, b, c, after, before = np.array([*turned, *ends])[..., chosen] + start[:, cut[first]]
        corners = np.concatenate([[tip, after, before], [after, b, c], [after, c, before]], axis=2)
        parent = np.tile(parent[busy], 3)
        piece = (np.delete(piece, first)[:, None] + len(busy) * np.arange(3)).ravel()
        cut = np.repeat(np.delete(cut, first), 3)
        fresh = True
        if len(cut) > MAX_PAIRS:
            raise TooLarge(f"its faces cross in more than the limit of {MAX_PAIRS:,} places")
    if fresh:
        done_corners.append(corners)
        done_parents.append(parent)
    vertices = np.concatenate(done_corners, axis=2).transpose(2, 0, 1).reshape(-1, 3)
    pieces = mesh.only(whole) + Mesh(vertices, np.arange(len(vertices)).reshape(-1, 3))
    return pieces, np.concatenate([np.flatnonzero(whole), *done_parents])


def _covered(mesh: Mesh, pieces: Mesh, parent: Indices, face: Indices, other: Indices) -> Mask:
    """Which pieces have their centre on another face that lies flush with their own."""
    order = face.argsort()
    first, last = (np.searchsorted(face[order], parent, side) for side in ("left", "right"))
    covered = np.zeros(len(parent), dtype=bool)
    for piece, pair in spans_in_chunks(first, last):
        cover = other[order[pair]]
        normal = mesh.normals[:, cover]
        offsets = mesh.corners(cover) - pieces.centres[:, piece]
        on = np.abs(dot(offsets[0], normal)) < CONTACT * mesh.size
        for k in range(3):
            on &= dot(cross(offsets[k - 1], offsets[k]), normal) >= 0
        covered[piece[on]] = True
    return covered


def split_at_crossings(parts: Patches) -> tuple[Patches, Indices, Mask]:
    """The pieces, the face that each came from, and whether that is near another patch.

    Of faces that lie flush, those of an open patch are kept, and then those of the largest.
    """
    mesh = parts.mesh
    reach = np.where(parts.closed, CONTACT, _T_JUNCTION)[parts.patch] * mesh.size
    corners = mesh.corners()
    one, other = overlapping(corners.min(axis=0) - reach, corners.max(axis=0) + reach, parts.patch)
    near = np.zeros(len(mesh.faces), dtype=bool)
    near[one] = near[other] = True
    if not near.any():
        return parts, np.arange(len(near)), near
    rank = np.lexsort([-parts.totals(mesh.areas), parts.closed]).argsort()[parts.patch]
    one, other = np.append(one, other), np.append(other, one)
    batches = np.array_split(np.array([one, other]), 1 + len(one) // CHUNK, axis=1)
    found = [_cuts(mesh, a, b, reach[b], rank[a] > rank[b]) for a, b in batches]
    cut, segments, under = (np.concatenate(each, axis=-1) for each in zip(*found, strict=True))
    pieces, parent = _split(mesh, cut, segments)
    covered = _covered(mesh, pieces, parent, one[under], other[under])
    uncovered = Patches(pieces, parts.patch[parent], parts.closed).only(~covered)
    return uncovered, parent[~covered], near[parent[~covered]]
