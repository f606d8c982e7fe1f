"""Slices of a mesh. Rays run athwartships through a grid of stations and waterlines, and a
half-breadth is half the length of a ray that lies inside the hull.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Self

import numpy as np

from .arrays import Array, Indices, clustered
from .cuts import cut_faces, cut_segments, extremes, sense
from .datum import canoe_bottom
from .envelope import Envelope
from .mesh import Mesh
from .slices import LEVELS, Slices

_BANDS, _STATIONS = 8, 152
_STERN_POINTS = 10  # each waterline also has rays of its own, which follow a blunt stern's turn
_STERN = np.linspace(0, 1, _STERN_POINTS + 1) ** 2
_STERN_REACH = 0.02  # of the length
_INSET = 2e-6  # of the size; above the noise of single-precision files
_BUTTOCKS = 256
_APPENDAGE = 0.01  # of the volume: a smaller body abreast is not a hull


@dataclass(frozen=True, kw_only=True)
class MeshSlices(Slices):
    """The hull need not be symmetric or in one piece: `y` is half the sum of its breadths."""

    envelope: Envelope
    clear: Array  # like `y`: as far as the hull is unbroken from the centre plane, both ways
    _BREADTHS: ClassVar = ("y", "clear")

    def core(self) -> Slices:
        return Slices(self.edges, self.z, self.x, self.clear)

    def canoe_bottom(self) -> float:
        return canoe_bottom(0.0, self.z, self.y.max(axis=1))

    def scaled(self, factors: Array) -> Self:
        mesh = self.envelope.mesh
        envelope = replace(self.envelope, mesh=Mesh(mesh.vertices * factors, mesh.faces))
        return replace(super().scaled(factors), envelope=envelope)

    def hulls(self) -> list[tuple[Slices, float]]:
        return self._hulls

    @cached_property
    def _hulls(self) -> list[tuple[Slices, float]]:
        if self.dz @ self.clear.sum(axis=1) > (1 - _APPENDAGE) * self.dz @ self.y.sum(axis=1):
            return [(self, 0.0)]
        draft, whole = self.edges[-1:], self.envelope
        wet = np.flatnonzero(whole.mesh.points[2][whole.mesh.faces.T].min(axis=0) < draft)
        lane = _lanes(whole.mesh.points[1][whole.mesh.faces[wet].T])
        if not lane.any():
            return [(self, 0.0)]
        parts = [whole.only(wet[lane == number]) for number in np.unique(lane)]
        afloat = [part.upright(draft) for part in parts]
        least = _APPENDAGE * sum(float(each.volume[0]) for each in afloat)
        hulls = [
            (part, float(each.buoyancy[1, 0]))
            for part, each in zip(parts, afloat, strict=True)
            if each.volume[0] > least and each.waterplane_area[0] > 0
        ]
        if len(hulls) < 2:
            return [(self, 0.0)]
        return [(_sliced(part, self.edges, self.z), y) for part, y in hulls]


def _lanes(y: Array) -> Indices:
    """For (3, f) corners' y: a number for each strip of faces with open water to either side."""
    cells = ((y - y.min()) * (_BUTTOCKS / (np.ptp(y) or 1))).astype(np.intp)
    low, high = cells.min(axis=0), cells.max(axis=0) + 1
    entered, left = (np.bincount(ends, minlength=_BUTTOCKS + 2) for ends in (low, high))
    return np.cumsum(np.cumsum(entered - left) == 0)[low]


def _edges(mesh: Mesh, drafts: tuple[float, ...], depth: float) -> Array:
    """Band edges: evenly spread in part, and in part crowded where the surface lies flat."""
    some = slice(None, None, 1 + len(mesh.faces) // 40_000)
    height = mesh.points[2][mesh.faces[some].T].mean(axis=0)
    order = height.argsort()
    shares = np.cumsum(np.abs(mesh.normals[2, some] * mesh.areas[some])[order])
    flats = height[order][np.searchsorted(shares, shares[-1] * np.linspace(0.04, 0.96, 12))]
    bottom, top = mesh.points[2].min(), mesh.points[2].max()
    # The finest bands go under water, which ends at the highest draft.
    water = max(drafts, default=depth)
    even = [*np.linspace(bottom, water, _BANDS + 1), *np.linspace(water, depth, _BANDS // 2 + 1)]
    edges = [bottom]
    for edge, room in [
        *((edge, 8 * _INSET) for edge in (*drafts, top, 0.0)),
        *((edge, 1e-3) for edge in (depth, *flats)),
        *((edge, 0.02) for edge in (*even, *np.linspace(depth, top, 4))),
    ]:
        if np.abs(np.array(edges) - edge).min() > room * (depth - bottom):
            edges.append(edge)
    return np.sort(edges)


def _crossings(
    row: Indices, ends: Array, stations: Array, x: Array
) -> tuple[Indices, Indices, Array]:
    """The segment, the ray and the y of each crossing. A ray's number is row · points + point."""
    segment, point, y = cut_segments(ends, stations)
    ray = row[segment] * x.shape[1] + point
    inner = (x.ravel()[ray] == stations[point]) & (point > _STERN_POINTS)
    inner &= stations[point] > x[row[segment], _STERN_POINTS]
    found = [(segment[inner], ray[inner], y[inner])]
    for first, last, shares in ((0, _STERN_POINTS, _STERN), (-1, 0, np.zeros(1))):
        along = (ends[:, 0] - x[row, first]) / np.abs(x[:, last] - x[:, first])[row]
        near = np.flatnonzero((along.min(axis=0) <= shares[-1]) & (along.max(axis=0) > 0))
        segment, point, y = cut_segments(np.stack([along[:, near], ends[:, 1, near]], 1), shares)
        found.append(
            (near[segment], row[near[segment]] * x.shape[1] + (first + point) % x.shape[1], y)
        )
    segment, ray, y = map(np.concatenate, zip(*found, strict=True))
    return segment, ray, y


def _sliced(envelope: Envelope, edges: Array, z: Array) -> MeshSlices:
    mesh = envelope.mesh
    start, length = mesh.points[0].min(), np.ptp(mesh.points[0])
    row, ends = cut_faces(mesh.points, mesh.faces, 2, z)
    aft, fore = extremes(np.tile(row, 2), ends[:, 0].ravel(), len(z))
    inset = _INSET * length
    cut = fore - aft > 4 * inset
    aft, fore = (np.interp(z, z[cut], end[cut])[:, None] for end in (aft + inset, fore - inset))
    # Stations crowd towards the ends, where waterlines turn fastest.
    spacing = 0.5 * clustered(_STATIONS) + 0.5 * np.linspace(0, 1, _STATIONS + 1)
    stations = start + length * np.pad(spacing, (_STERN_POINTS, 0))
    stern = aft + np.minimum(_STERN_REACH * length, (fore - aft) / 3) * _STERN
    x = np.hstack([stern[:, :-1], np.clip(stations[_STERN_POINTS:], stern[:, -1:], fore)])

    segment, ray, y = _crossings(row, ends, stations, x)
    leaving = sense(ends)[segment]
    half_breadth = np.bincount(ray, 0.5 * leaving * y, x.size).clip(0)
    astride = np.bincount(ray, leaving * (y > 0), x.size) > 0
    wall = leaving * y > 0
    clear = np.where(astride, extremes(ray[wall], np.abs(y[wall]), x.size)[0], 0)
    breadths = np.array([half_breadth, np.minimum(clear, half_breadth)]).reshape(2, *x.shape)
    for end in (_STERN_POINTS, -1):  # those rays stand in for all that fall beyond them
        breadths = np.where(x == x[:, end, None], breadths[..., end, None], breadths)
    # A last point closes each waterline across a square bow.
    half_breadth, clear = np.pad(breadths, ((0, 0), (0, 0), (0, 1)))
    x = np.hstack([x, x[:, -1:]])
    return MeshSlices(edges, z, x, half_breadth, envelope=envelope, clear=clear)


def slice_mesh(envelope: Envelope, drafts: tuple[float, ...], depth: float) -> MeshSlices:
    edges = _edges(envelope.mesh, drafts, depth)
    inset = _INSET * depth
    z = edges[:-1, None] + inset + (np.diff(edges)[:, None] - 2 * inset) * LEVELS
    return _sliced(envelope, edges, z.ravel())
