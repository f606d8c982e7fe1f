"""Slices of control nets, straight from their splines. The nets' rows need not be level.

Each side is sampled along its columns, the curves that run from the keel to the deck. A waterline
joins the points where they cross its level, and ends where the keel or the deck's edge does.
"""

from functools import cache, cached_property

import numpy as np

from .arrays import Array, Indices, Mask, clustered, divided, norm
from .cuts import spans
from .net import Net, rising
from .slices import ROWS, Slices
from .spline import chained, clamped

_INSET = 1e-8  # of a band's height: keeps its end rows on its own side of a ledge
_CHUNK = 48  # hulls at a time, whose arrays fit in the processor's cache
_KEEL_PLACES = np.linspace(0, 1, 129)

_SKETCH_GIRTH, _SKETCH_COLUMNS, _SKETCH_ROWS = 24, 32, 4  # segments, segments, and rows in a band
_SKETCH_EDGES = np.array([0, 0.1, 0.45, 1])  # from the lowest point to the draft

_FINE_GIRTH, _FINE_COLUMNS, _FINE_SPAN = 120, 160, 4  # least segments: up, along, and in a span
_FLAT_SHARES = np.linspace(0.02, 0.98, 9)  # of the area in plan: a band ends above each
_EVEN_BANDS = 8

_HIDDEN = 0.002  # of the side's area: the most that waterlines may miss


class _NetSlices(Slices):
    """Its waterlines may be in pieces, and have several points at each end."""

    @cached_property
    def panel_areas(self) -> Array:
        vectors = self.panels.copy()
        # Panels fan out from the end of the shorter waterline, and may overlap in plan.
        for end in (self.x[..., 1:] == self.x[..., :1], self.x[..., :-1] == self.x[..., -1:]):
            plan = vectors[2] * (end[..., 1:, :] | end[..., :-1, :])
            overlap = 1 - divided(np.abs(plan.sum(axis=-1)), np.abs(plan).sum(axis=-1))
            vectors[2] -= overlap[..., None] * plan
        # Between two pieces there is no plating, and on average it starts half way to the next row.
        plated = (self.y[..., 1:] > 0) | (self.y[..., :-1] > 0) | (np.diff(self.x) == 0)
        vectors[:2] *= 0.5 * plated[..., 1:, :] + 0.5 * plated[..., :-1, :]
        return norm(vectors)


@cache
def _girth_basis(seams: tuple[int, ...], segments: int) -> Array:
    """(points, rows): takes a column's poles to points on it, with one on every seam."""
    patches = np.diff(seams) - 2
    counts = np.maximum(np.rint(segments * patches / patches.sum()), 1).astype(int)
    pairs = zip(patches.tolist(), counts, strict=True)
    return chained([clamped(patch, np.linspace(0, 1, count + 1)) for patch, count in pairs])


def _places(segments: int) -> Array:
    """From 0 to 1, and closer at the ends, where waterlines turn fastest."""
    return 0.5 * (clustered(segments) + np.linspace(0, 1, segments + 1))


def _columns(poles: Array, seams: tuple[int, ...], places: Array, segments: int) -> Array:
    """(3, n, columns, points) on (n, 3, rows, columns) nets, at (n, columns) places along them."""
    along = clamped(poles.shape[-1] - 3, places.ravel()).reshape(*places.shape, -1)
    return along @ poles.transpose(1, 0, 3, 2) @ _girth_basis(seams, segments).T


def _crossings(columns: Array, levels: Array) -> Array:
    """(2, n, rows, columns): x and y where the columns cross (n, rows) rising levels.

    A column that misses a level gives its nearer end. One that crosses several times, as on a
    wavy flat of bottom, gives the signed sum, which keeps its breadth inside the hull.
    """
    _, count, width, points = columns.shape
    # Stack the hulls one above another, so that one search serves them all.
    shift = 2 * np.ptp(np.append(columns[2], levels)) * np.arange(count)[:, None]
    z = (columns[2] + shift[..., None]).ravel()
    marks = (levels + shift).ravel()
    passed = np.searchsorted(marks, z).reshape(count, width, points)
    steps = np.diff(passed, append=passed[..., -1:]).ravel()
    crossing = np.flatnonzero(steps)
    lowest = passed.ravel()[crossing] + np.minimum(steps[crossing], 0)
    segment, row = spans(lowest, lowest + np.abs(steps[crossing]))
    start, stop = crossing[segment], crossing[segment] + 1
    rise = z[stop] - z[start]
    sign, share = np.sign(rise), (marks[row] - z[start]) / rise
    cell = row * width + (crossing // points % width)[segment]

    rows = np.arange(levels.size).reshape(count, -1, 1)
    found = (rows < passed[:, None, :, 0]) * columns[:2, :, None, :, 0]
    found += (rows >= passed[:, None, :, -1]) * columns[:2, :, None, :, -1]
    for total, values in zip(found, columns[:2].reshape(2, -1), strict=True):
        first = values[start]
        signed = sign * (first + share * (values[stop] - first))
        total += np.bincount(cell, signed, total.size).reshape(total.shape)
    return found


def _nearest_wet(wet: Mask) -> tuple[Indices, Mask]:
    """For each dry place, the nearest wet one along the last axis; and if both sides have one."""
    width = wet.shape[-1]
    index = np.arange(width)
    before = np.maximum.accumulate(np.where(wet, index, -2 * width), axis=-1)
    after = np.minimum.accumulate(np.where(wet, index, 3 * width)[..., ::-1], axis=-1)[..., ::-1]
    nearest = np.where(index - before < after - index, before, after)[~wet]
    return np.clip(nearest, 0, width - 1), ((before >= 0) & (after < width))[~wet]


def _waterlines(columns: Array, levels: Array) -> Array:
    """(2, n, rows, columns) x and y. Columns that miss a level gather at its waterline's ends."""
    x, y = _crossings(columns, levels)
    limits = np.array([columns[2].min(axis=-1), columns[2].max(axis=-1)])
    wet = (levels[..., None] >= limits[0, :, None]) & (levels[..., None] <= limits[1, :, None])
    hull, row, column = np.nonzero(~wet)
    last, in_gap = _nearest_wet(wet)
    beyond = last + np.sign(column - last)

    # The waterline ends between those two columns, on the keel (rim 0) or the deck's edge (1).
    level = levels[hull, row]
    rim = (level > limits[1, hull, beyond]).astype(np.intp)
    inner, outer = limits[rim, hull, last], limits[rim, hull, beyond]
    share = np.clip(divided(level - inner, outer - inner), 0, 1)
    end = columns[:2, hull, last, -rim] * (1 - share) + columns[:2, hull, beyond, -rim] * share

    # Between two pieces of a waterline, it turns square in to the centre plane, and follows that.
    steps = np.abs(column - last) * in_gap
    x[~wet] = np.where(steps > 2, x[~wet], end[0])
    # Its aft end turns in too, gradually as that draws clear of the transom.
    end[1] *= np.where(column == 0, np.clip(2 - last + share, 0, 1), 1)
    y[~wet] = np.where(steps > 1, 0, end[1])
    return np.array([rising(x, 0.0), np.maximum(y, 0)])


def _slices(columns: Array, edges: Array, band_rows: int) -> Slices:
    """A batch, between (n, bands + 1) edges."""
    shares = np.clip(clustered(band_rows - 1), _INSET, 1 - _INSET)
    z = (edges[:, :-1, None] + np.diff(edges)[..., None] * shares).reshape(len(edges), -1)
    chunks = (slice(first, first + _CHUNK) for first in range(0, len(z), _CHUNK))
    x, y = np.hstack([_waterlines(columns[:, chunk], z[chunk]) for chunk in chunks])
    # A last point closes a waterline that ends on a flat bottom or deck.
    x = np.concatenate([x, x[..., -1:]], axis=-1)
    y = np.concatenate([y, np.zeros_like(y[..., -1:])], axis=-1)
    return _NetSlices(edges, z, x, y)


def _immersed_places(poles: Array, drafts: Array) -> Array:
    """(n, 2): the first and last places along each net at which its keel is under water."""
    keel = poles[:, 2, 0] @ clamped(poles.shape[-1] - 3, _KEEL_PLACES).T
    ends = []
    for depths in (drafts[:, None] - keel, drafts[:, None] - keel[:, ::-1]):
        first = (depths > 0).argmax(axis=1)
        dry, wet = np.take_along_axis(depths, np.maximum(first[:, None] - [1, 0], 0), axis=1).T
        ends.append((first - divided(wet, wet - dry)) * _KEEL_PLACES[1])
    return np.column_stack([ends[0], 1 - ends[1]])


def sketch_nets(poles: Array, seams: tuple[int, ...], drafts: Array) -> Slices:
    """One coarse batch of hulls below their (n,) drafts, for searching among them.

    `poles`, (n, 3, rows, columns) in m, are the points of nets with the same seams, all finite.
    Columns and bands follow each hull's own waterline and seams, so measures vary continuously.
    """
    aft, fore = _immersed_places(poles, drafts).T[..., None]
    columns = _columns(poles, seams, aft + (fore - aft) * _places(_SKETCH_COLUMNS), _SKETCH_GIRTH)
    bottom = columns[2].min(axis=(1, 2))[:, None]
    height = drafts[:, None] - bottom
    creases = (poles[:, 2, list(seams[1:-1])].min(axis=-1) - bottom) / height
    shares = np.hstack([np.tile(_SKETCH_EDGES, (len(poles), 1)), np.clip(creases, 0.01, 0.99)])
    return _slices(columns, bottom + height * np.sort(shares), _SKETCH_ROWS)


def fine_columns(net: Net, draft: float) -> Array:
    """(3, columns, points) on a net's surface, close enough to measure it by at any draft.

    The part that is under water at this draft has its full share of columns, however short it is.
    """
    _, rows, columns = net.points.shape
    along = max(_FINE_COLUMNS, _FINE_SPAN * columns)
    ((aft, fore),) = _immersed_places(net.points[None], np.array([draft]))
    even = _places(along)
    places = np.concatenate([even[even < aft], aft + (fore - aft) * even, even[even > fore]])
    up = max(_FINE_GIRTH, _FINE_SPAN * rows)
    return _columns(net.points[None], net.seams, places[None], up)[:, 0]


def waterlines_at(columns: Array, levels: Array) -> Array:
    """(2, rows, columns) x and y, where `fine_columns` cross (rows,) rising levels."""
    return _waterlines(columns[:, None], levels[None])[:, 0]


def is_stack(columns: Array) -> bool:
    """Whether waterlines that reach out from the centre plane hold the shape of `fine_columns`.

    They miss the walls of a tunnel or a drooping lip, where a section falls on its way to the deck.
    """
    dy, dz = np.diff(columns[1:])
    girth = np.hypot(dy, dz)
    narrowest_above = np.minimum.accumulate(columns[1, :, :0:-1], axis=1)[:, ::-1]
    bottom = columns[1, :, 1:] <= narrowest_above  # whose area in plan they do hold
    hidden = 2 * (girth - bottom * np.abs(dy)) * (dz < 0)
    widths = np.abs(np.gradient(columns[0, :, 1:], axis=0))
    return bool((hidden * widths).sum() <= _HIDDEN * (girth * widths).sum())


def _flat_heights(columns: Array) -> Array:
    """Heights that part the surface's area in plan evenly, and so crowd where it lies flat."""
    x, y, z = columns
    plan = np.abs(np.diff(y, axis=1) * np.gradient(x[:, 1:], axis=0)).ravel()
    heights = z[:, 1:].ravel()
    order = heights.argsort()
    totals = np.cumsum(plan[order])
    return heights[order[np.searchsorted(totals, totals[-1] * _FLAT_SHARES)]]


def slice_columns(columns: Array, cuts: Array) -> Slices:
    """One whole hull from its `fine_columns`, with the edge of a band at each of the cuts."""
    bottom, top = columns[2].min(), columns[2].max()
    even = np.linspace(bottom, top, _EVEN_BANDS + 1)
    edges = [bottom, top]
    for heights, room in ((cuts, 1e-10), (_flat_heights(columns), 5e-4), (even, 0.04)):
        for height in np.clip(heights, bottom, top):
            if np.abs(np.subtract(edges, height)).min() > room * (top - bottom):
                edges.append(height)
    batch = _slices(columns[:, None], np.sort(edges)[None], ROWS)
    return _NetSlices(batch.edges[0], batch.z[0], batch.x[0], batch.y[0])
