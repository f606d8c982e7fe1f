"""Hollows that are open only to the sky: inside an open boat, or behind a bulwark.

One whose floor is in the lower part of its walls' height stays dry until the water is over its
gunwale. A higher floor is a deck, which drains and which the sea can wash.
"""

import numpy as np

from ..geometry.arrays import Array, Indices, Mask, divided
from ..geometry.envelope import Envelope
from ..geometry.mesh import Mesh
from ..geometry.search import pierce
from ..geometry.topology import Patches, components, half_edges, roots
from .outwards import CONTACT

_DECK = 0.55  # of the height from the bottom to the gunwale
_SHALLOWEST = 0.02  # of the beam
_LEAST_FLOOR = 0.02  # of the plan
_UP = np.array([1e-4, 2e-4, 1.0])


def _bottom(mesh: Mesh) -> float:
    """The height of the hull's own bottom, to which a fin or a rudder adds little."""
    some = slice(None, None, 1 + len(mesh.faces) // 5000)
    heights = mesh.corners(some)[:, 2].mean(axis=0)
    order = heights.argsort()
    plan = np.cumsum((-mesh.normals[2, some] * mesh.areas[some]).clip(0)[order])
    return float(heights[order][np.searchsorted(plan, 0.2 * plan[-1])])


class _Relief:
    """A closed mesh, as the parts into which it falls below a level."""

    def __init__(self, mesh: Mesh, z: Array) -> None:
        self.mesh = mesh
        self.z = z  # of each vertex, above the bottom
        start, end = half_edges(mesh.faces)
        self.start, self.end = start[start < end], end[start < end]
        self.lowest = np.take_along_axis(mesh.faces, self.z[mesh.faces].argmin(axis=1)[:, None], 1)

    def hollows(self, level: float) -> tuple[Indices, Mask]:
        """Each vertex's part, and whether that faces inwards: then the sea cannot reach it."""
        below = (self.z[self.start] < level) & (self.z[self.end] < level)
        part = components(len(self.z), self.start[below], self.end[below])
        # The mean depth of a triangle whose corners lie at a ≥ b ≥ c, with the dry part at zero.
        c, b, a = np.sort(level - self.z[self.mesh.faces], axis=1).T
        tip = divided(a.clip(0) ** 3, (a - b) * (a - c))
        rest = a + b + c - divided(c.clip(max=0) ** 3, (a - c) * (b - c))
        depth = np.where(b <= 0, tip, rest) / 3
        downward = -self.mesh.normals[2] * self.mesh.areas
        volume = np.bincount(part[self.lowest[:, 0]], downward * depth, len(self.z))
        return part, (volume < -1e-9 * self.mesh.size**3)[part] & (self.z < level)

    def inside(self, pit: int, level: float) -> Mask:
        """The vertices of a pit's hollow, which is one at this level, up to where it overflows."""
        levels = np.append(level, np.unique(self.z[self.z > level]) + 1e-9 * self.mesh.size)
        low, high = 0, len(levels)
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (middle, high) if self.hollows(levels[middle])[1][pit] else (low, middle)
        part, _ = self.hollows(levels[low])
        return part == part[pit]

    def walls(self, inside: Mask) -> Mask:
        """The faces of a hollow, and the steep ones above that slope down into it."""
        faces = self.mesh.faces
        downhill = np.arange(len(self.z))
        order = (-self.z[self.lowest[:, 0]]).argsort()
        downhill[faces[order].ravel()] = np.repeat(self.lowest[order, 0], 3)
        downhill = np.where(self.z[downhill] < self.z, downhill, np.arange(len(self.z)))
        steep = inside[roots(downhill)][faces].all(axis=1) & (np.abs(self.mesh.normals[2]) < 0.7)
        found = inside[faces].any(axis=1) | steep
        part = components(len(self.z), *half_edges(faces[found]))
        return found & np.isin(part, part[inside])[faces[:, 0]]


def _pits(mesh: Mesh, z: Array) -> Indices:
    """Vertices of upward faces that have no lower neighbour, low enough to be under water."""
    pit = np.zeros(len(z), dtype=bool)
    pit[mesh.faces[mesh.normals[2] > 0.1]] = True
    pit &= z < _DECK * z.max()
    corners = mesh.faces[pit[mesh.faces.T].any(axis=0)].T
    pit[corners[z[corners] > z[corners].min(axis=0) + 1e-7 * mesh.size]] = False
    pits = np.flatnonzero(pit)
    return pits[z[pits].argsort()]


def dry_faces(envelope: Envelope) -> Mask:
    """The faces inside open boats, holds and closed voids."""
    mesh = envelope.mesh
    dry = np.zeros(len(mesh.faces), dtype=bool)
    z = mesh.points[2] - _bottom(mesh)
    if not len(pits := _pits(mesh, z)):
        return dry
    relief = _Relief(mesh, z)
    upward = mesh.normals[2].clip(0) * mesh.areas
    least = _LEAST_FLOOR * np.ptp(mesh.points[:2], axis=1).prod()
    while len(pits):
        floor = z[pits[0]]
        level = max(floor / _DECK, floor + _SHALLOWEST * np.ptp(mesh.points[1]))
        _, hollow = relief.hollows(level)
        passed = ~hollow & (z < level)
        if hollow[pits[0]]:
            passed |= (inside := relief.inside(pits[0], level))
            walls = relief.walls(inside)
            dry |= walls & (upward[walls].sum() > least)
        pits = pits[~passed[pits]]
    return dry


def bulwarks(parts: Patches, plate: Mask) -> Mask:
    """Where plating with no thickness rises past a deck that covers the hull, the faces above."""
    mesh = parts.mesh
    sheet = ~(parts.closed | plate)[parts.patch]
    z = mesh.centres[2] - _bottom(mesh)
    plan = mesh.normals[2] * mesh.areas * ~plate[parts.patch]
    steep = sheet & (np.abs(mesh.normals[2]) < 0.8)
    found = np.zeros(len(z), dtype=bool)
    deck = plan > 0.8 * mesh.areas
    if not steep.any() or plan[deck].sum() < 0.8 * -plan[plan < 0].sum():
        return found
    faces = np.flatnonzero(steep & (z > z[deck].min()))
    if not len(faces):
        return found
    inboard = mesh.normals[:, faces] * [[1], [1], [0]] * 0.002 * mesh.size
    hits = pierce(mesh.only(deck), mesh.centres[:, faces] - inboard, _UP)
    beneath = (hits.distance < -CONTACT * mesh.size) & (
        -hits.distance < (1 - _DECK) * z[faces[hits.line]]
    )
    found[faces[hits.line[beneath]]] = True
    found[faces[hits.line[hits.distance > 0]]] = False
    return found
