"""Turn each patch of a mesh towards the sea, whichever way its file has it.

A closed patch must enclose a positive volume. An open one faces the side from which more rays
escape (Takayama, Jacobson, Kavan and Sorkine-Hornung, 2014).
"""

import numpy as np

from ..geometry.arrays import Array, Indices, Mask, divided, dot, sums_by
from ..geometry.mesh import Mesh
from ..geometry.search import pierce
from ..geometry.topology import Patches, components, half_edges, numbered, patches, unmatched

CONTACT = 3e-5  # of the length: faces nearer than this touch
_SAMPLES = 1500
_SKY = 0.1  # the weight of a ray that escapes upwards, as those inside an open boat do
_BOTH_SIDES = 0.3  # of the rays that escape from each side of a plate
# Azimuth and elevation in degrees, off the axes so that no ray runs along an edge.
_AZIMUTHS, _ELEVATIONS = np.radians(
    [[4, 47, 78, 103, 134, 171, 31, 152, 268, 95], [-6, 8, -9, 7, -8, 5, 41, 52, 37, 81]]
)
_LINES = np.column_stack(
    [
        np.cos(_AZIMUTHS) * np.cos(_ELEVATIONS),
        np.sin(_AZIMUTHS) * np.cos(_ELEVATIONS),
        np.sin(_ELEVATIONS),
    ]
)


def _volumes(mesh: Mesh, part: Indices) -> Array:
    """Of each numbered part if it is closed, and else of its cone from the mesh's middle."""
    corner = mesh.points.take(mesh.faces[:, 0], axis=1) - mesh.points.mean(axis=1, keepdims=True)
    return sums_by(part, dot(corner, mesh.normals) * mesh.areas / 3)


def _as_solids(mesh: Mesh, parts: Patches) -> Patches | None:
    """The mesh as it is wound, if that closes it: solids may share edges and faces."""
    start, end = half_edges(mesh.faces)
    if len(unmatched(start, end)):
        return None
    solid = numbered(components(len(mesh.vertices), start, end)[mesh.faces[:, 0]])
    volumes = _volumes(mesh, solid)
    if np.abs(volumes).sum() < CONTACT * mesh.size * mesh.areas.sum():  # each face is there twice
        return None
    return Patches(mesh.turned(volumes[solid] < 0), parts.patch, np.ones_like(parts.closed))


def _distinct(mesh: Mesh) -> Mask:
    """The first of each set of faces that have the same corners."""
    corners = np.sort(mesh.faces, axis=1)
    order = np.lexsort(corners.T)
    first = np.ones(len(order), dtype=bool)
    first[order[1:]] = np.diff(corners[order], axis=0).any(axis=1)
    return first


def _samples(parts: Patches) -> tuple[Indices, Array]:
    """Faces and (3, n) points, evenly by area over the open patches, with some on each."""
    areas = parts.totals(parts.mesh.areas)
    counts = np.ceil(_SAMPLES * np.sqrt(areas) / np.sqrt(areas).sum()).astype(int) * ~parts.closed
    patch = np.repeat(np.arange(len(counts)), counts)
    share = (np.arange(len(patch)) - (np.cumsum(counts) - counts)[patch] + 0.5) / counts[patch]
    order = parts.patch.argsort(kind="stable")
    wanted = (np.cumsum(areas) - areas)[patch] + share * areas[patch]
    face = order[
        np.searchsorted(np.cumsum(parts.mesh.areas[order]), wanted).clip(max=len(order) - 1)
    ]
    weights = np.random.default_rng(0).dirichlet(np.full(3, 2.0), len(face))
    return face, np.einsum("nc,cin->in", weights, parts.mesh.corners(face))


def _escapes(parts: Patches) -> tuple[Array, Array]:
    """(2 sides, patches) shares of the rays that escape: of those to the sea, and to the sky."""
    mesh = parts.mesh
    face, points = _samples(parts)
    count = len(parts.closed)
    cast, escaped = np.zeros((2, 2, 2 * count))
    for line in _LINES:
        hits = pierce(mesh, points, line)
        cosine = line @ mesh.normals[:, face]
        clear = np.abs(hits.distance * cosine[hits.line]) > CONTACT * mesh.size
        for way in (1, -1):
            blocked = np.bincount(hits.line[clear & (way * hits.distance > 0)], minlength=len(face))
            side = parts.patch[face] + count * (way * cosine < 0)
            upward = int(way * line[2] > 0)
            cast[upward] += np.bincount(side, np.abs(cosine), 2 * count)
            escaped[upward] += np.bincount(side, np.abs(cosine) * (blocked == 0), 2 * count)
    sea, sky = (divided(escaped, cast)).reshape(2, 2, count)
    return sea, sky


def outwards(mesh: Mesh) -> tuple[Patches, Mask]:
    """From a welded mesh: its patches, less any open ones that are hidden, and which of them are
    plates with the sea on both sides, such as bilge keels.
    """
    parts = patches(mesh)
    if not parts.closed.all() and len(parts.closed) > 1:
        if solids := _as_solids(mesh, parts):
            return solids, ~solids.closed
        if not (distinct := _distinct(mesh)).all():
            parts = patches(mesh.only(distinct))
    inward = _volumes(parts.mesh, parts.patch) < 0
    hidden = plate = np.zeros_like(inward)
    if not parts.closed.all() and len(parts.closed) > 1:
        sea, sky = _escapes(parts)
        front, back = sea + _SKY * sky
        inward = np.where(parts.closed, inward, back > front)
        hidden = ~parts.closed & (front + back == 0)
        plate = (sea.min(axis=0) > _BOTH_SIDES) & (sea.min(axis=0) > 0.5 * sea.max(axis=0))
        plate &= np.bincount(parts.patch) > 1
    parts = Patches(parts.mesh.turned(inward[parts.patch]), parts.patch, parts.closed)
    return parts.only(~hidden[parts.patch]) if hidden.any() else parts, plate
