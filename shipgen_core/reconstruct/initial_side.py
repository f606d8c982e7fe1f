"""A first guess at a hull's side: the envelope of its points, in layers from keel to deck."""

from itertools import pairwise

import numpy as np

from ..errors import ShipGenError
from ..geometry.arrays import Array, clustered, norm
from ..geometry.cuts import extremes

_SECTIONS, _BINS = 16, 16  # of the envelopes along the hull, and along a layer
_LAYERS = np.linspace(0, 1, 13) ** 1.3  # bounds, from the keel to the deck
_FEWEST = 8  # points in a layer
_PROFILE = np.linspace(0, 1, 65)  # places along the keel and the deck
_AMIDSHIPS = slice(16, 49)
_STERN = 0.015  # of a layer's length: its points here give the transom's breadth


def _envelope(position: Array, values: Array, bins: int, at: Array) -> Array:
    """The greatest value near each of `at`, for positions from 0 to 1, bridging any gaps."""
    top = extremes(np.clip((position * bins).astype(int), 0, bins - 1), values, bins)[1]
    known = np.flatnonzero(np.isfinite(top))
    return np.interp(at, (known + 0.5) / bins, top[known])


def _keel_and_sheer(along: Array, y: Array, z: Array) -> tuple[Array, Array]:
    """Their heights at `_PROFILE`. This keel dips for a dome, but never rises."""
    breadth = np.minimum(*(_envelope(along, y, bins, along) for bins in (_SECTIONS, 3 * _SECTIONS)))
    side = y > 0.6 * breadth
    sheer = _envelope(along[side], z[side], _SECTIONS, _PROFILE)
    bottom = -_envelope(along, -z, 2 * _SECTIONS, _PROFILE)
    return np.minimum(bottom, np.percentile(bottom[_AMIDSHIPS], 25)), sheer


def _outline(along: Array, y: Array, stations: Array) -> tuple[Array, Array]:
    """A layer's places and half-breadths at shares of its own length, from transom to stem."""
    share = (along - along.min()) / np.ptp(along)
    breadth = _envelope(share, y, _BINS, stations) * np.minimum((1 - stations) * _BINS, 1) ** 0.7
    transom = y[share < _STERN].max()
    run = transom + (breadth - transom) * 2 * _BINS * stations
    return along.min() + np.ptp(along) * stations, np.where(stations < 0.5 / _BINS, run, breadth)


def _respaced(grid: Array, rows: int) -> Array:
    """A (3, layers, columns) grid with so many rows, spaced nearly evenly round the girth."""
    chords = np.mean(norm(np.diff(grid[1:], axis=1)), axis=1)
    girth = np.append(0, np.cumsum(chords**0.75 + 1e-9))
    even = np.linspace(0, girth[-1], rows)
    return np.array([np.interp(even, girth, layer) for layer in np.eye(len(girth))]).T @ grid


def initial_side(points: Array, rows: int, columns: int) -> Array:
    """(3, rows, columns) points, from keel to deck, near (3, n) points of the port side."""
    x, y, z = points
    along = (x - x.min()) / np.ptp(x)
    profile = _keel_and_sheer(along, y, z)
    low, high = (np.interp(along, _PROFILE, line) for line in profile)
    height = np.clip((z - low) / np.maximum(high - low, 1e-9 * np.ptp(z)), 0, 1)

    stations = 0.75 * clustered(columns - 1) + 0.25 * np.linspace(0, 1, columns)
    layers = []
    for foot, head in pairwise(_LAYERS):
        own = (height >= foot) & (height <= head)
        if own.sum() >= _FEWEST and np.ptp(x[own]):
            middle = np.full(columns, 0.5 * (foot + head))
            layers.append([*_outline(along[own], y[own], stations), middle])
    if len(layers) < 3:
        raise ShipGenError("its points do not cover a hull's side")

    # The lowest layer is repeated on the keel, and the highest at the deck.
    places, breadths, heights = np.array([layers[0], *layers, layers[-1]]).transpose(1, 0, 2)
    breadths[0] = heights[0] = 0
    heights[-1] = 1
    low, high = (np.interp(places, _PROFILE, line) for line in profile)
    grid = np.array([x.min() + np.ptp(x) * places, breadths, low + heights * (high - low)])
    return _respaced(grid, rows)
