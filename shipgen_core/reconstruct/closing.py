"""Close a mesh whose faces all look outwards: stitch its cracks, and cap its openings.

Stitching is progressive gap closing (Borodin, Novotni and Klein, 2002), except that faces are
added and no vertex moves. Each added face takes the place of some of the border, so that the
result is closed however the cracks were paired.
"""

import numpy as np

from ..errors import ShipGenError
from ..geometry.arrays import Array, Indices, cross, divided, dot, norm, sums_by, unit
from ..geometry.envelope import Envelope
from ..geometry.mesh import Mesh
from ..geometry.search import overlapping
from ..geometry.topology import components, half_edges, merged, numbered, unmatched

_GAPS = 0.04 / 4.0 ** np.arange(6, -1, -1)  # of the length, in the order in which they are closed
_CRACK = 0.003  # of the length: the widest gap at a corner, or in a deck
_FLAT = 1e-5  # of the length: a loop this near to a plane is capped in it
_ROUNDS = 5  # at each width
_HATCH = 0.02  # of the plan: a smaller hole in the top lets in no water
_MOST_MENDED = 0.3  # of the area
_MOST_DOUBT = 0.005  # of the volume


class _Border:
    """The edges that still have a face on one side only, and the faces added so far."""

    def __init__(self, mesh: Mesh) -> None:
        self.points = mesh.points
        self.size = mesh.size
        start, end = half_edges(mesh.faces)
        left = unmatched(start, end)
        self.start = start[left]
        self.end = end[left]
        self.face = left % len(mesh.faces)  # whose plating each edge continues; -1 for none
        self.normals = np.pad(mesh.normals, ((0, 0), (0, 1))) if len(left) else mesh.normals
        self.added = [np.zeros((4, 0), dtype=np.intp)]  # three corners, and that face

    def _add(self, a: Indices, b: Indices, c: Indices, face: Indices) -> None:
        self.added.append(np.array([a, b, c, face])[:, (a != b) & (b != c) & (c != a)])

    def _cancel(self) -> None:
        left = np.flatnonzero(self.start != self.end)
        left = left[unmatched(self.start[left], self.end[left])]
        self.start, self.end, self.face = self.start[left], self.end[left], self.face[left]

    def _slide(self, start: Indices, end: Indices) -> None:
        """Move each edge to new ends, and plate the strip that it sweeps."""
        self._add(self.end, self.start, start, self.face)
        self._add(self.end, start, end, self.face)
        self.start, self.end = start, end

    def _insert(self, vertex: Indices, edge: Indices, share: Array) -> None:
        """Lead edges through more vertices, each a share of the way along."""
        edge = np.append(edge, np.arange(len(self.start)))
        order = np.lexsort([np.append(share, np.ones(len(self.start))), edge])
        edge = edge[order]
        end = np.append(vertex, self.end)[order]
        start = np.where(np.diff(edge, prepend=-1) > 0, self.start[edge], np.roll(end, 1))
        self._add(self.start[edge], start, end, self.face[edge])
        self.start, self.end, self.face = start, end, self.face[edge]

    def _facing(self, gap: float) -> tuple[Indices, Indices, Array]:
        """Vertices within a gap of an edge that runs the other way, that edge, and the gap."""
        a, b = self.points[:, self.start], self.points[:, self.end]
        way = unit(b - a)
        heading = np.vstack([way, -way]).argmax(axis=0)
        one, other = overlapping(np.minimum(a, b), np.maximum(a, b) + gap, heading)
        opposed = dot(way[:, one], way[:, other]) < -0.5
        one, other = one[opposed], other[opposed]
        first, second = self.normals[:, self.face[one]], self.normals[:, self.face[other]]
        in_plating = (dot(first, second) > 0.3) & (first[2] + second[2] < 1.4)
        widest = np.tile(np.where(in_plating, gap, min(gap, _CRACK * self.size)), 4)

        vertex = np.concatenate(
            [self.start[one], self.end[one], self.start[other], self.end[other]]
        )
        edge = np.concatenate([other, other, one, one])
        offset = self.points[:, vertex] - a[:, edge]
        along = np.clip(dot(offset, way[:, edge]), 0, norm(b - a)[edge])
        distance = norm(offset - along * way[:, edge])
        near = (distance <= widest) & (vertex != self.start[edge]) & (vertex != self.end[edge])
        near = np.flatnonzero(near)
        near = near[np.lexsort([distance[near], vertex[near]])]
        near = near[np.diff(vertex[near], prepend=-1) > 0]
        return vertex[near], edge[near], distance[near]

    def _zip(self, gap: float) -> bool:
        """Join each vertex to the nearest end or point of a facing edge. False if none faces."""
        vertex, edge, distance = self._facing(gap)
        if not len(vertex):
            return False
        ends = np.array([self.start[edge], self.end[edge]])
        reach = norm(self.points[:, ends] - self.points[:, None, vertex])
        at_end = reach.min(axis=0) <= 1.5 * distance
        nearer = np.where(reach[0] < reach[1], *ends)
        target = components(self.points.shape[1], vertex[at_end], nearer[at_end])
        self._slide(target[self.start], target[self.end])
        share = reach[0] / reach.sum(axis=0)
        self._insert(target[vertex[~at_end]], edge[~at_end], share[~at_end])
        self._cancel()
        return True

    def stitch(self, gaps: Array) -> None:
        for gap in gaps * self.size:
            for _ in range(_ROUNDS):
                if not len(self.start) or not self._zip(gap):
                    break

    def _loops(self) -> tuple[Indices, Array]:
        """Each edge's loop, and each loop's (3, loops) centre."""
        loop = numbered(components(self.points.shape[1], self.start, self.end)[self.start])
        a, b = self.points[:, self.start], self.points[:, self.end]
        weights = norm(b - a) + 1e-12 * self.size
        return loop, sums_by(loop, weights * (a + b) / 2) / np.bincount(loop, weights)

    def _new_vertices(self, points: Array) -> Indices:
        kept, group = merged(points)
        first = self.points.shape[1]
        self.points = np.hstack([self.points, points[:, kept]])
        return first + group

    def cap_openings(self) -> Array:
        """Tell open decks and transoms from holes, and rule the warped ones straight across.

        Returns (3, n) points on the gunwales.
        """
        if not len(self.start):
            return np.zeros((3, 0))
        loop, centres = self._loops()
        a, b = (self.points[:, ends] - centres[:, loop] for ends in (self.start, self.end))
        areas = sums_by(loop, 0.5 * cross(b, a))
        around = sums_by(loop, norm(b - a) * self.normals[:, self.face])
        flush = dot(unit(areas), around) > 0.35 * np.bincount(loop, norm(b - a))
        hatch = areas[2] > _HATCH * np.ptp(self.points[:2], axis=1).prod()
        opening = (hatch | ~flush)[loop]

        # An open transom shares the gunwale's loop, but the plating there runs aft and not up.
        normal = self.normals[:, self.face]
        rising = cross(unit(b - a), normal)[2] > 0.6
        gunwale = hatch[loop] & (rising | (normal[2] > 0.7))
        rim = self.points[:, np.union1d(self.start[gunwale], self.end[gunwale])]

        self.face = np.where(opening, -1, self.face)
        warped = np.abs(dot(a, unit(areas)[:, loop])) > _FLAT * self.size
        if (ruled := opening & (np.bincount(loop, warped) > 0)[loop]).any():
            ends = np.array([self.start, self.end])
            inboard = self.points[:, ends[:, ruled]]
            inboard[1] = centres[1, loop[ruled]]
            ends[:, ruled] = self._new_vertices(inboard.reshape(3, -1)).reshape(2, -1)
            self._slide(*ends)
            self._cancel()
            self.stitch(_GAPS[[1, 4]])
        return rim

    def cap_holes(self) -> None:
        """Fan whatever is left from the centre of its loop."""
        if len(self.start):
            loop, centres = self._loops()
            self._slide(*[self._new_vertices(centres)[loop]] * 2)


def closed(mesh: Mesh, strict: bool = True) -> Envelope:
    """From a welded mesh. If `strict`, one with too much missing to be sure of is refused."""
    border = _Border(mesh)
    if not len(border.start):
        return Envelope.of(mesh)
    border.stitch(_GAPS)
    gunwale = border.cap_openings()
    border.cap_holes()

    *corners, face = np.hstack(border.added)
    added = Mesh(border.points.T, np.column_stack(corners))
    # A face that lies back upon the plating takes away area that was there twice.
    cosine = dot(added.normals, border.normals[:, face])
    plating = np.where(cosine < -0.5, -1.0, 1.0) * (face >= 0)
    whole = Mesh(border.points.T, np.vstack([mesh.faces, added.faces]))
    mended = float(plating @ added.areas / (plating @ added.areas + mesh.areas.sum()))
    if strict and (
        mended > _MOST_MENDED or _doubt(added, plating, cosine) > _MOST_DOUBT * abs(whole.volume)
    ):
        raise ShipGenError("too much of its plating is missing or tangled to be made up")
    return Envelope(whole, np.append(np.ones(len(mesh.faces)), plating), gunwale, mended)


def _doubt(added: Mesh, plating: Array, cosine: Array) -> float:
    """The volume that flat faces may cut off, where they cross wide holes in curved plating."""
    a, b, c = added.corners()
    longest = norm(np.stack([b - a, c - b, a - c], axis=1)).max(axis=0)
    width = divided(2 * added.areas, longest)
    return float((plating * added.areas * width) @ np.sqrt(np.clip(1 - cosine**2, 0, 1)) / 4)
