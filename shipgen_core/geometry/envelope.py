"""A body's watertight outside, and its exact part below any water plane."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from .arrays import Array, Indices, chunks, cross, divided, dot, norm, sums_by
from .cuts import cut_faces, cut_segments, from_lone_corner
from .mesh import Mesh

_AWASH = 1e-7  # of the size: a vertex this near the water plane is dry, whatever its rounding


@dataclass(frozen=True)
class Immersed:
    """Below each of k water planes, in that plane's own axes. SI units."""

    volume: Array
    buoyancy: Array  # (3, k): its centre
    wetted_area: Array
    waterplane_area: Array
    flotation: Array  # (2, k): its centre
    inertia: Array  # (2, k): ∫x² dA and ∫y² dA, about that centre
    product: Array  # ∫xy dA
    plane: Indices  # of each segment of the waterlines,
    waterlines: Array  # (2 ends, 2, segments), which run anticlockwise


def _integrals(a: Array, b: Array, c: Array, plating: Array | float) -> Array:
    """(5, n) for triangles: each one's cone from the origin, by volume and moments; its area."""
    area = 0.5 * cross(b - a, c - a)
    volume = dot(a, area) / 3
    return np.vstack([volume, 0.25 * volume * (a + b + c), plating * norm(area)])


@dataclass(frozen=True, eq=False)
class Envelope:
    """Closed and facing outwards, with nothing inside it. In m and the usual axes.

    Where a hole was closed, faces may overlap and cancel, so only signed sums over them hold.
    """

    mesh: Mesh
    plating: Array  # (f,) what each face's area counts for: 0 across an opening
    gunwale: Array = field(default_factory=lambda: np.zeros((3, 0)))  # points round an open top

    mended: float = 0.0  # the share of its plating that was missing, and was made up

    @classmethod
    def of(cls, mesh: Mesh) -> "Envelope":
        """A mesh that is closed, faces outwards and has nothing inside it."""
        return cls(mesh, np.ones(len(mesh.faces)))

    def moved(self, turn: Array, shift: Array) -> "Envelope":
        gunwale = turn @ self.gunwale + shift[:, None]
        return replace(self, mesh=self.mesh.moved(turn, shift), gunwale=gunwale)

    def only(self, faces: Indices) -> "Envelope":
        """A part that is closed below the water."""
        return Envelope(self.mesh.only(faces), self.plating[faces])

    @property
    def _awash(self) -> float:
        return _AWASH * self.mesh.size

    @cached_property
    def _origin(self) -> Array:
        """On the keel line amidships, to keep the sums small."""
        points = self.mesh.points
        return 0.5 * (points.min(axis=1) + points.max(axis=1)) * [1, 1, 0]

    @cached_property
    def _points(self) -> Array:
        return self.mesh.points - self._origin[:, None]

    @cached_property
    def _table(self) -> Array:
        table = np.empty((5, len(self.plating)))
        for some in chunks(len(self.plating)):
            a, b, c = (self._points.take(corner, axis=1) for corner in self.mesh.faces[some].T)
            table[:, some] = _integrals(a, b, c, self.plating[some])
        return table

    def immerse(self, frames: Array, levels: Array) -> Immersed:
        """`frames` (k, 3, 3) turn the body to each plane's axes, in which it is at z = level."""
        count = len(levels)
        origins = frames @ self._origin
        levels = levels - origins[:, 2]
        up = frames[:, 2].T
        dry = np.empty((self._points.shape[1], count), dtype=np.uint8)
        for some in chunks(len(dry)):
            dry[some] = self._points[:, some].T @ up > levels - self._awash

        # Faces that are mostly wet count whole, and the tip of each cut one is added or taken off.
        sums = np.zeros((5, count))
        cut = []
        for rows in chunks(len(self.mesh.faces)):
            a, b, c = (dry.take(corner, axis=0) for corner in self.mesh.faces[rows].T)
            dry_corners = a + b + c
            sums += self._table[:, rows] @ (dry_corners < 2).astype(float)
            cut.append(rows.start * count + np.flatnonzero(dry_corners - np.uint8(1) < 2))
        face, plane = np.divmod(np.concatenate(cut), count)
        corners = self.mesh.faces.T.take(face, axis=1)
        order, tip_dry = from_lone_corner(dry[corners, plane] > 0)
        corners = np.take_along_axis(corners, order, axis=0)
        tip, *others = (self._points.take(corner, axis=1) for corner in corners)
        tip_height, *other_heights = (dot(p, up[:, plane]) - levels[plane] for p in (tip, *others))
        after, before = (
            tip + np.clip(tip_height / (tip_height - height), 0, 1) * (other - tip)
            for other, height in zip(others, other_heights, strict=True)
        )

        def totals(values: Array) -> Array:
            return sums_by(plane, values, count)

        sums += totals(
            np.where(tip_dry, -1, 1) * _integrals(tip, after, before, self.plating[face])
        )

        # The waterplane's moments follow from its outline by Green's theorem.
        ends = np.where(tip_dry, [after, before], [before, after])
        start, stop = ends = np.einsum("nij,ejn->ein", frames[plane, :2], ends)
        twice = start[0] * stop[1] - start[1] * stop[0]
        area = totals(twice / 2)
        first = totals(twice * (start + stop) / 6)
        second = totals(twice * (start * start + start * stop + stop * stop) / 12)
        (x0, y0), (x1, y1) = ends
        product = totals(twice * (2 * x0 * y0 + x0 * y1 + x1 * y0 + 2 * x1 * y1) / 24)
        flotation = divided(first, area)

        # The cone from the origin to the waterplane closes the immersed part.
        volume = sums[0] + area * levels / 3
        moments = np.einsum("kij,jk->ik", frames, sums[1:4])
        moments += 0.25 * levels * np.vstack([first, area * levels])
        return Immersed(
            volume=volume,
            buoyancy=divided(moments, volume) + origins.T,
            wetted_area=sums[4],
            waterplane_area=area,
            flotation=flotation + origins.T[:2],
            inertia=second - first * flotation,
            product=product - first[0] * flotation[1],
            plane=plane,
            waterlines=ends + origins.T[:2, plane],
        )

    def upright(self, drafts: Array) -> Immersed:
        return self.immerse(np.broadcast_to(np.eye(3), (len(drafts), 3, 3)), drafts)

    def section_areas(self, stations: Array, drafts: Array) -> Array:
        """(drafts, stations) immersed areas, m², at rising x."""
        station, ((y0, z0), (y1, z1)) = cut_faces(self.mesh.points, self.mesh.faces, 0, stations)
        first, second = drafts[:, None] - z0, drafts[:, None] - z1
        depths = np.maximum(first, 0) + np.maximum(second, 0)
        wet = divided(depths, np.abs(first) + np.abs(second))
        strips = 0.5 * depths * wet * (y1 - y0)
        return sums_by(station, strips, len(stations))

    def waterline_sides(self, stations: Array, draft: float) -> Array:
        """(2k, stations): y of the starboard and the port side of each of k bodies abreast.

        Both sides of a body are at the same y where it is absent.
        """
        _, ends = cut_faces(self.mesh.points, self.mesh.faces, 2, np.array([draft]) - self._awash)
        _, station, y = cut_segments(ends, stations)
        order = np.lexsort([y, station])
        station, y = station[order], y[order]
        place = np.arange(len(y)) - np.searchsorted(station, station)
        sides = np.full((place.max(initial=1) + 1, len(stations)), np.nan)
        sides[place, station] = y
        # Beyond a body's ends, its sides stay where they met.
        for pair in sides.reshape(-1, 2, len(stations)):
            found = np.isfinite(pair).all(axis=0)
            middle = pair[:, found].mean(axis=0) if found.any() else np.zeros(1)
            pair[:, ~found] = np.interp(
                stations[~found], stations[found] if found.any() else [0], middle
            )
        return sides

    def open_area(self, draft: float) -> float:
        """Of the openings under water that were closed without plating, as seen from astern."""
        across = self.mesh.only(self.plating == 0)
        if not len(across.faces):
            return 0.0
        aft = Envelope(across, -across.normals[0])
        return abs(float(aft.upright(np.array([draft])).wetted_area[0]))
