"""The sea wets what it can reach: from faces in any state of repair to their outside."""

from dataclasses import replace

import numpy as np

from ..geometry.arrays import Array, Indices, Mask, norm, sums_by
from ..geometry.cuts import extremes
from ..geometry.envelope import Envelope
from ..geometry.mesh import Mesh
from ..geometry.search import pierce
from ..geometry.topology import Patches, components, half_edges, numbered, welded
from .closing import closed
from .crossings import split_at_crossings
from .outwards import CONTACT, outwards
from .wells import bulwarks, dry_faces

_ATHWARTSHIPS = np.array([0.0123, 1.0, 0.0371])  # off the axes, to run along no edge


def _winding_beside(solids: Mesh, mesh: Mesh, faces: Indices, side: int) -> Array:
    """How many of the solids enclose a point just outside (1) or inside (-1) each of some faces."""
    points = mesh.corners(faces).mean(axis=0) + side * CONTACT * mesh.size * mesh.normals[:, faces]
    hits = pierce(solids, points, _ATHWARTSHIPS)
    leaving = np.sign(_ATHWARTSHIPS @ solids.normals[:, hits.face]) * (hits.distance > 0)
    return sums_by(hits.line, leaving, points.shape[1])


def _representatives(mesh: Mesh, near: Mask) -> Indices:
    """For each face, one that is wet just if it is. Only those `near` another patch can differ
    from their neighbours.
    """
    face = np.arange(len(near))
    far = face[~near]
    region = components(len(mesh.vertices), *half_edges(mesh.faces[far]))[mesh.faces[far, 0]]
    greatest = extremes(region, mesh.areas[far], len(mesh.vertices))[1]
    largest = mesh.areas[far] == greatest[region]
    chosen = np.zeros(len(mesh.vertices), dtype=np.intp)
    chosen[region[largest]] = far[largest]
    face[far] = chosen[region]
    return face


def _free_sheets(solids: Mesh, pieces: Patches, candidates: Mask) -> Mask:
    """Which patches are flat, and have no body behind their candidate faces, as a level fin."""
    mesh = pieces.mesh
    areas = pieces.totals(mesh.areas * candidates)
    flat = norm(pieces.totals(mesh.areas * candidates * mesh.normals)) > 0.999 * areas
    if not len(tried := np.flatnonzero(candidates & flat[pieces.patch])):
        return np.zeros_like(flat)
    hollow = _winding_beside(solids, mesh, tried, -1) < 1
    return sums_by(pieces.patch[tried], mesh.areas[tried] * hollow, len(areas)) > 0.9 * areas


def _rejoined(whole: Mesh, pieces: Mesh, parent: Indices, kept: Mask) -> Mesh:
    """The kept pieces, except that a face which lost none of its own stays in one."""
    count = len(whole.faces)
    intact = sums_by(parent, pieces.areas * kept, count) >= (1 - 1e-9) * whole.areas
    intact &= np.bincount(parent[kept], minlength=count) > 0
    return welded((whole.only(intact) + pieces.only(kept & ~intact[parent])).compacted())


def _union(parts: Patches, plate: Mask) -> tuple[Mesh, Mesh]:
    """The pieces with open water just outside them: of the bodies, and of the plates."""
    pieces, parent, near = split_at_crossings(parts)
    mesh = pieces.mesh
    thin = plate[pieces.patch] | bulwarks(pieces, plate)
    sheets = ~pieces.closed[pieces.patch] & ~thin
    solids = parts.mesh.only(parts.closed[parts.patch])
    if sheets.any():
        solids += closed(welded(mesh.only(sheets)), strict=False).mesh

    # Any face may pass through the cap of an open patch.
    representative = _representatives(mesh, near | sheets.any())
    asked = np.flatnonzero(np.bincount(representative))
    wet = (_winding_beside(solids, mesh, asked, 1) < 1)[numbered(representative)]
    loose = np.bincount(parts.patch, minlength=len(plate)) == 1  # a face that a crack set free
    thin |= _free_sheets(solids, pieces, sheets & wet & ~loose[pieces.patch])[pieces.patch]
    return _rejoined(parts.mesh, mesh, parent, wet & ~thin), mesh.only(wet & thin)


def _with_plates(envelope: Envelope, plates: Mesh) -> Envelope:
    both_sides = Mesh(plates.vertices, np.vstack([plates.faces, plates.faces[:, ::-1]]))
    plating = np.append(envelope.plating, np.ones(len(both_sides.faces)))
    return replace(envelope, mesh=envelope.mesh + both_sides.compacted(), plating=plating)


def envelope_of(mesh: Mesh) -> Envelope:
    """For a welded mesh that stands upright in the usual axes."""
    parts, plate = outwards(mesh)
    several = len(parts.closed) > 1
    skin, plates = _union(parts, plate) if several else (parts.mesh, None)
    envelope = closed(skin) if several or not parts.closed[0] else Envelope.of(skin)
    if (dry := dry_faces(envelope)).any():
        kept = ~dry & (envelope.plating != 0)
        envelope = closed(envelope.mesh.only(kept))
    if plates and len(plates.faces):
        envelope = _with_plates(envelope, plates)
    return replace(envelope, mesh=envelope.mesh.compacted())
