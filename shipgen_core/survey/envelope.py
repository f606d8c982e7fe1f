"""Slice any mesh by what the sea can reach, so that its faults do not matter.

Rays run athwartships through a grid of stations and waterlines. Between its first and last
crossing a ray is inside the hull, except in a gap that is open to the sea below, as between
twin hulls. That ignores facing, overlaps, inner skins, and open decks and transoms.
"""

from dataclasses import dataclass

import numpy as np

from ..errors import ShipGenError
from ..hull.parameters import Array, Indices, Mask
from ..hull.waterline import clustered
from ..surface.slices import LEVELS, Slices
from .cuts import cut_faces, cut_segments, extremes

MAX_LANES = 8
_BANDS, _STATIONS, _BUTTOCKS = 16, 168, 128
_INSET = 2e-6  # of the size; above the noise of single-precision files
_SAME = 1e-4  # of the beam: crossings this close are one
_CRACK = 0.02  # of the length or height: narrower gaps in the side are closed
_NEGLIGIBLE = 2e-4  # of the volume: a smaller tunnel is not worth a lane


@dataclass(frozen=True)
class _Rays:
    """Stretches of rays from y = `low` to `high`. A ray's number is row · points + point."""

    ray: Indices
    low: Array
    high: Array

    def __getitem__(self, chosen: Mask) -> "_Rays":
        return _Rays(self.ray[chosen], self.low[chosen], self.high[chosen])


def _edges(points: Array, faces: Indices, cuts: tuple[float, ...]) -> Array:
    """Band edges: evenly spread in part, and in part crowded where the surface lies flat."""
    x, y, z = points.take(faces[:: 1 + len(faces) // 40_000].T, axis=1)
    plan = np.abs((x[1] - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (y[1] - y[0]))
    height = z.mean(axis=0)
    order = height.argsort()
    shares = np.cumsum(plan[order])
    flats = height[order][np.searchsorted(shares, shares[-1] * np.linspace(0.04, 0.96, 12))]
    bottom, top = points[2].min(), points[2].max()
    # The finest bands go under water, which ends at the highest cut.
    water = max(cuts, default=top)
    even = [*np.linspace(bottom, water, _BANDS // 2 + 1), *np.linspace(water, top, _BANDS // 2)]
    edges = [bottom]
    for edge, room in [
        *((edge, 8 * _INSET) for edge in (*cuts, top, 0.0)),
        *((edge, 1e-3) for edge in flats),
        *((edge, 0.02) for edge in even),
    ]:
        if np.abs(np.array(edges) - edge).min() > room * (top - bottom):
            edges.append(edge)
    return np.sort(edges)


def _crossings(row: Indices, ends: Array, stations: Array, x: Array) -> tuple[Indices, Array]:
    """The ray and y of each crossing. A row's end rays stand in for all those beyond them."""
    segment, point, y = cut_segments(ends, stations)
    rays, found = [row[segment] * len(stations) + point], [y]
    inner = x.ravel()[rays[0]] == stations[point]
    rays[0], found[0] = rays[0][inner], y[inner]
    (x0, y0), (x1, y1) = ends
    for end in (0, len(stations) - 1):
        at = x[row, end]
        hit = np.flatnonzero((x0 < at) != (x1 < at))
        rays.append(row[hit] * len(stations) + end)
        found.append(y0[hit] + (at - x0)[hit] / (x1[hit] - x0[hit]) * (y1[hit] - y0[hit]))
    return np.concatenate(rays), np.concatenate(found)


def _gaps(ray: Indices, y: Array, beam: float) -> tuple[_Rays, Mask]:
    """The stretches between crossings, and which of them share their ray with others."""
    order = (ray + y / (4 * beam)).argsort()
    ray, y = ray[order], y[order]
    same_ray = ray[1:] == ray[:-1]
    gaps = _Rays(ray[1:], y[:-1], y[1:])[same_ray & (np.diff(y) > _SAME * beam)]
    several = np.bincount(gaps.ray)[gaps.ray] > 1
    # A lone crossing has a hole opposite it, so the two sides are taken to be alike there.
    first = np.flatnonzero(np.append(True, ~same_ray))
    lone = first[~np.isin(ray[first], gaps.ray, kind="table")] if len(gaps.ray) else first
    half = np.abs(y[lone])
    parts = zip((gaps.ray, gaps.low, gaps.high), (ray[lone], -half, half), strict=True)
    return _Rays(*map(np.concatenate, parts)), np.append(several, np.zeros(len(lone), bool))


def _open_below(points: Array, faces: Indices, gaps: _Rays, x: Array, z: Array) -> Mask:
    """Which gaps have no bottom under a good part of them."""
    stations = np.linspace(x.min(), x.max(), 2 * _STATIONS + 1)[1::2]
    buttocks = np.linspace(points[1].min(), points[1].max(), _BUTTOCKS)
    station, ends = cut_faces(points, faces, 0, stations)
    segment, buttock, height = cut_segments(ends, buttocks)
    floor = extremes(station[segment] * _BUTTOCKS + buttock, height, _STATIONS * _BUTTOCKS)[0]
    # The lowest of a cell's corners, since a gap wrongly opened would empty the hull.
    floor = floor.reshape(_STATIONS, _BUTTOCKS)
    floor = np.vstack([floor[:1], np.minimum(floor[1:], floor[:-1]), floor[-1:]])
    floor = np.minimum(floor[:, 1:], floor[:, :-1])
    cell = np.searchsorted(stations, x.ravel()[gaps.ray])
    level, clear = z[gaps.ray // x.shape[1]], np.zeros(len(cell))
    for share in np.linspace(0.1, 0.9, 7):
        y = gaps.low + share * (gaps.high - gaps.low)
        across = ((y - buttocks[0]) / (buttocks[1] - buttocks[0])).astype(np.intp)
        clear += floor[cell, np.minimum(across, _BUTTOCKS - 2)] > level
    return (clear >= 2) & (gaps.high - gaps.low > 2 * (buttocks[1] - buttocks[0]))


def _partitions(sea: _Rays, weight: Array, volume: float, beam: float) -> tuple[float, ...]:
    """Upright planes that between them pass through every tunnel that matters."""
    planes: list[float] = []
    while (size := weight[sea.ray] * (sea.high - sea.low)).sum() > _NEGLIGIBLE * volume:
        if len(planes) == MAX_LANES - 1:
            raise ShipGenError(f"it has more than the limit of {MAX_LANES} bodies abreast")
        trials = np.linspace(-beam, beam, 4 * _BUTTOCKS + 1)
        entered, left = (
            np.bincount(np.searchsorted(trials, y), size, len(trials) + 1)
            for y in (sea.low, sea.high)
        )
        served = np.cumsum(entered - left)[:-1]
        best = np.flatnonzero(served >= (1 - 1e-6) * served.max())
        planes.append(float(trials[best[len(best) // 2]]))
        sea = sea[(sea.low > planes[-1]) | (sea.high < planes[-1])]
    return tuple(sorted(planes))


def _across(values: Array, known: Mask, position: Array) -> tuple[Array, Array]:
    """Values interpolated between known ones along the last axis, and the distance spanned."""
    index = np.arange(known.shape[-1])
    before = np.maximum.accumulate(np.where(known, index, -1), axis=-1)
    after = np.minimum.accumulate(np.where(known, index, len(index))[:, ::-1], axis=-1)[:, ::-1]
    bounded = (before >= 0) & (after < len(index))
    before, after = np.maximum(before, 0), np.minimum(after, index[-1])
    span, rows = position[after] - position[before], np.arange(len(known))[:, None]
    share = (position - position[before]) / np.maximum(span, 1e-300)
    start = values[:, rows, before]
    return start + share * (values[:, rows, after] - start), np.where(bounded, span, np.inf)


def _bridge(sides: Array, known: Mask, beyond: Mask, stations: Array, z: Array) -> Mask:
    """Fill cracks, and holes with plating all round, in (2, rows, points) sides, in place."""
    if (known | beyond).all():
        return known
    along, length = _across(sides, known, stations)
    upright, height = _across(sides.transpose(0, 2, 1), (known & ~beyond).T, z)
    length, height = length / np.ptp(stations), height.T / np.ptp(z)
    holes = (
        ~known & ~beyond & (np.isfinite(length + height) | (np.minimum(length, height) < _CRACK))
    )
    nearer = length * np.ptp(stations) < 4 * height * np.ptp(z)
    sides[:, holes] = np.where(nearer, along, upright.transpose(0, 2, 1))[:, holes]
    return known | holes


def _lane(solid: _Rays, bounds: Array, x: Array, stations: Array, z: Array) -> Array:
    """(2, rows, points): the sides of what lies between two planes. They meet where nothing does."""
    solid = solid[(solid.low < bounds[1]) & (solid.high > bounds[0])]
    low, high = (
        extremes(solid.ray, solid.low, x.size)[0],
        extremes(solid.ray, solid.high, x.size)[1],
    )
    known = (high > low).reshape(x.shape)
    sides = np.where(known, np.clip([low, high], *bounds).reshape(2, *x.shape), 0)
    breadth = sides[1] - sides[0]
    centre = (sides.mean(axis=0) * breadth).sum() / max(breadth.sum(), 1e-300)
    for end in (0, -1):
        beyond = x == x[:, end, None]
        sides, known = (np.where(beyond, v[..., end, None], v) for v in (sides, known))
    known = _bridge(sides, known, x != stations, stations, z)
    return np.where(known, sides, centre)


def slice_mesh(points: Array, faces: Indices, cuts: tuple[float, ...], half: bool) -> Slices:
    """Slices of (3, v) points and (f, 3) faces in the usual axes. A `half` is mirrored."""
    edges, size = _edges(points, faces, cuts), np.ptp(points, axis=1)
    inset, beam = _INSET * size, 2 * np.abs(points[1]).max()
    z = (edges[:-1, None] + inset[2] + (np.diff(edges)[:, None] - 2 * inset[2]) * LEVELS).ravel()
    row, ends = cut_faces(points, faces, 2, z)
    aft, fore = extremes(np.tile(row, 2), ends[:, 0].ravel(), len(z))
    cut = fore - aft > 4 * inset[0]
    if cut.sum() < len(z) / 4:
        raise ShipGenError("it has no sides, so it encloses no volume")
    aft, fore = (np.interp(z, z[cut], end[cut])[:, None] for end in (aft, fore))
    # Stations crowd towards the ends, where waterlines turn fastest.
    spacing = 0.6 * clustered(_STATIONS) + 0.4 * np.linspace(0, 1, _STATIONS + 1)
    stations = points[0].min() + size[0] * spacing
    x = np.clip(stations, aft + inset[0], fore - inset[0])

    ray, y = _crossings(row, ends, stations, x)
    if half:
        ray, y = np.tile(ray, 2), np.append(y, -y)
    gaps, several = _gaps(ray, y, beam)
    sea = several.copy()
    weight = (np.gradient(z)[:, None] * np.gradient(x, axis=1)).ravel()
    room = weight[gaps.ray] * (gaps.high - gaps.low)
    if several.any():
        whole = np.hstack([points, points * [[1], [-1], [1]]]) if half else points
        both = np.vstack([faces, faces + points.shape[1]]) if half else faces
        sea[several] = _open_below(whole, both, gaps[several], x, z)
    partitions = _partitions(gaps[sea], weight, room[~sea].sum(), beam)
    planes, solid = np.array([-np.inf, *partitions, np.inf]), gaps[~sea]
    sides = np.array(
        [_lane(solid, planes[k : k + 2], x, stations, z) for k in range(len(planes) - 1)]
    )

    # A last point closes each waterline across a square bow.
    x = np.hstack([x, x[:, -1:]])
    stem = np.broadcast_to(sides[..., -1:].mean(axis=1, keepdims=True), sides[..., -1:].shape)
    sides = np.concatenate([sides, stem], axis=-1)
    y = 0.5 * (sides[:, 1] - sides[:, 0]).sum(axis=0)
    across = ends[:, 0].min(axis=0) < x[row, 0] + 2 * inset[0]
    plating = np.abs(ends[1, 1] - ends[0, 1])[across].sum() * (1 + half)
    return Slices(edges, z, x, y, sides, partitions, bool(plating >= y[:, 0].sum()))
