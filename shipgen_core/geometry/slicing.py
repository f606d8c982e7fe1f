"""Slice any mesh by what the sea can reach, so that its faults do not matter.

Rays run athwartships through a grid of stations and waterlines. Between its first and last
crossing a ray is inside the hull, except in a gap that is open to the sea below, as between
twin hulls. That ignores facing, overlaps, inner skins, and open decks and transoms.
"""

from dataclasses import dataclass

import numpy as np

from ..errors import ShipGenError
from .arrays import Array, Indices, Mask, clustered
from .cuts import cut_faces, cut_segments, extremes
from .slices import LEVELS, STERN_POINTS, Slices

MAX_LANES = 8
_BANDS, _STATIONS, _BUTTOCKS = 16, 152, 128
# Each waterline also has rays of its own, which follow the turn of a blunt stern.
_STERN, _STERN_REACH = np.linspace(0, 1, STERN_POINTS + 1) ** 2, 0.02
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
    """The ray and y of each crossing. The rays at a row's ends stand in for all beyond them."""
    segment, point, y = cut_segments(ends, stations)
    ray = row[segment] * x.shape[1] + point
    inner = x.ravel()[ray] == stations[point]
    rays, found = [ray[inner]], [y[inner]]
    for first, last, shares in ((0, STERN_POINTS, _STERN), (-1, 0, np.zeros(1))):
        own = ends.copy()
        own[:, 0] = (ends[:, 0] - x[row, first]) / np.abs(x[:, last] - x[:, first])[row]
        own = own[
            ...,
            (
                near := np.flatnonzero(
                    (own[:, 0].min(axis=0) <= shares[-1]) & (own[:, 0].max(axis=0) > 0)
                )
            ),
        ]
        segment, point, y = cut_segments(own, shares)
        rays.append(row[near[segment]] * x.shape[1] + (first + point) % x.shape[1])
        found.append(y)
    return np.concatenate(rays), np.concatenate(found)


def _gaps(ray: Indices, y: Array, beam: float) -> tuple[_Rays, Mask, int]:
    """The stretches between crossings, which of them share a ray, and how many are not guessed."""
    order = (ray + y / (4 * beam)).argsort()
    ray, y = ray[order], y[order]
    same_ray = ray[1:] == ray[:-1]
    gaps = _Rays(ray[1:], y[:-1], y[1:])[same_ray & (np.diff(y) > _SAME * beam)]
    several = np.bincount(gaps.ray)[gaps.ray] > 1
    # A lone crossing has a hole opposite it, so the two sides are taken to be alike there.
    first = np.flatnonzero(np.append(True, ~same_ray))
    lone = first[~np.isin(ray[first], gaps.ray, kind="table")] if len(gaps.ray) else first
    half = np.abs(y[lone])
    both = _Rays(
        np.append(gaps.ray, ray[lone]), np.append(gaps.low, -half), np.append(gaps.high, half)
    )
    return (
        both,
        np.append(several, np.zeros(len(lone), bool)),
        len(gaps.ray),
    )


class _Floor:
    """The height of a mesh's lowest surface, over cells between stations and buttocks."""

    def __init__(self, points: Array, faces: Indices) -> None:
        self.stations = np.linspace(points[0].min(), points[0].max(), 2 * _STATIONS + 1)[1::2]
        self.buttocks = np.linspace(points[1].min(), points[1].max(), _BUTTOCKS)
        station, ends = cut_faces(points, faces, 0, self.stations)
        segment, buttock, height = cut_segments(ends, self.buttocks)
        floor = extremes(station[segment] * _BUTTOCKS + buttock, height, _STATIONS * _BUTTOCKS)[0]
        # The lowest of a cell's corners, since a gap wrongly opened would empty the hull.
        floor = floor.reshape(_STATIONS, _BUTTOCKS)
        floor = np.vstack([floor[:1], np.minimum(floor[1:], floor[:-1]), floor[-1:]])
        self.heights = np.minimum(floor[:, 1:], floor[:, :-1])

    def open_below(self, gaps: _Rays, x: Array, z: Array) -> Mask:
        """Which gaps have no bottom under a good part of them."""
        cell, step = np.searchsorted(self.stations, x.ravel()[gaps.ray]), np.diff(self.buttocks[:2])
        level, clear = z[gaps.ray // x.shape[1]], np.zeros(len(cell))
        for share in np.linspace(0.1, 0.9, 7):
            across = (gaps.low + share * (gaps.high - gaps.low) - self.buttocks[0]) / step
            clear += self.heights[cell, np.clip(across.astype(np.intp), 0, _BUTTOCKS - 2)] > level
        return (clear >= 2) & (gaps.high - gaps.low > 2 * step)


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
    index, rows = np.arange(known.shape[-1]), np.arange(len(known))[:, None]
    before = np.maximum.accumulate(np.where(known, index, -1), axis=-1)
    after = np.minimum.accumulate(np.where(known, index, len(index))[:, ::-1], axis=-1)[:, ::-1]
    bounded = (before >= 0) & (after < len(index))
    before, after = np.maximum(before, 0), np.minimum(after, index[-1])
    span, start = position[rows, after] - position[rows, before], values[:, rows, before]
    share = (position - position[rows, before]) / np.maximum(span, 1e-300)
    return start + share * (values[:, rows, after] - start), np.where(bounded, span, np.inf)


def _bridge(sides: Array, known: Mask, x: Array, on_station: Mask, z: Array) -> Mask:
    """Fill cracks, and holes with plating all round, in (2, rows, points) sides, in place."""
    if known.all():
        return known
    along, length = _across(sides, known, x)
    upright, height = _across(sides.transpose(0, 2, 1), (known & on_station).T, z + 0 * x.T)
    height = np.where(on_station, height.T, np.inf)
    narrow = np.minimum(length / np.ptp(x), height / np.ptp(z)) < _CRACK
    holes = ~known & (np.isfinite(length + height) | narrow)
    sides[:, holes] = np.where(length < 4 * height, along, upright.transpose(0, 2, 1))[:, holes]
    return known | holes


def _lane(solid: _Rays, bounds: Array, x: Array, stations: Array, z: Array) -> Array:
    """(2, rows, points): the sides of what lies between two planes, which meet elsewhere."""
    solid = solid[(solid.low < bounds[1]) & (solid.high > bounds[0])]
    low = extremes(solid.ray, solid.low, x.size)[0]
    high = extremes(solid.ray, solid.high, x.size)[1]
    known = (high > low).reshape(x.shape)
    sides = np.where(known, np.clip([low, high], *bounds).reshape(2, *x.shape), 0)
    breadth = (sides[1] - sides[0]).sum(axis=1)
    centre = (sides[1] ** 2 - sides[0] ** 2).sum(axis=1) / np.maximum(2 * breadth, 1e-300)
    centre = np.interp(z, z[breadth > 0], centre[breadth > 0]) if breadth.any() else centre
    for end in (STERN_POINTS, -1):
        beyond = x == x[:, end, None]
        sides, known = (np.where(beyond, v[..., end, None], v) for v in (sides, known))
    known = _bridge(sides, known, x, x == stations, z)
    return np.where(known, sides, centre[:, None])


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
    aft, fore = (
        np.interp(z, z[cut], end[cut])[:, None] for end in (aft + inset[0], fore - inset[0])
    )
    # Stations crowd towards the ends, where waterlines turn fastest.
    spacing = 0.5 * clustered(_STATIONS) + 0.5 * np.linspace(0, 1, _STATIONS + 1)
    stations = points[0].min() + size[0] * np.pad(spacing, (STERN_POINTS, 0))
    stern = aft + np.minimum(_STERN_REACH * size[0], (fore - aft) / 3) * _STERN
    x = np.hstack([stern[:, :-1], np.clip(stations[STERN_POINTS:], stern[:, -1:], fore)])

    ray, y = _crossings(row, ends, stations, x)
    if half:
        ray, y = np.tile(ray, 2), np.append(y, -y)
    gaps, several, seen = _gaps(ray, y, beam)
    sea = several.copy()
    weight = (np.gradient(z)[:, None] * np.gradient(x, axis=1)).ravel()
    room = weight[gaps.ray] * (gaps.high - gaps.low)
    partitions: tuple[float, ...] = ()
    if several.any():
        whole = np.hstack([points, points * [[1], [-1], [1]]]) if half else points
        floor = _Floor(whole, np.vstack([faces, faces + points.shape[1]]) if half else faces)
        sea[several] = floor.open_below(gaps[several], x, z)
        partitions = _partitions(gaps[sea], weight, room[~sea].sum(), beam)
        if partitions:  # then a ray that only grazes two hulls may cross nothing but sea
            sea[~several] = floor.open_below(gaps[~several], x, z)
    planes, solid = np.array([-np.inf, *partitions, np.inf]), gaps[~sea]
    sides = np.array(
        [_lane(solid, planes[k : k + 2], x, stations, z) for k in range(len(planes) - 1)]
    )

    # A last point closes each waterline across a square bow.
    x = np.hstack([x, x[:, -1:]])
    stem = np.broadcast_to(sides[..., -1:].mean(axis=1, keepdims=True), sides[..., -1:].shape)
    sides = np.concatenate([sides, stem], axis=-1)
    y = 0.5 * (sides[:, 1] - sides[:, 0]).sum(axis=0)
    counted = (x[:, :-1] == stations).ravel()
    found = room[:seen] @ (counted[gaps.ray] & ~sea)[:seen]
    mended = float(max(1 - found / max(2 * (weight * counted) @ y[:, :-1].ravel(), 1e-300), 0))
    across = ends[:, 0].min(axis=0) < x[row, 0] + 2 * inset[0]
    plating = np.abs(ends[1, 1] - ends[0, 1])[across].sum() * (1 + half)
    return Slices(edges, z, x, y, sides, partitions, mended, bool(plating >= y[:, 0].sum()))
