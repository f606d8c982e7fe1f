"""The keel line and the deck of a hull's faces."""

import numpy as np

from ..errors import ShipGenError
from .arrays import Array, Indices
from .cuts import cut_faces, extremes

_STATIONS = np.linspace(0.1, 0.9, 33)  # of the length, where the deck is sought
_AMIDSHIPS = slice(6, -6)  # and the keel


def keel_and_deck(points: Array, faces: Indices) -> tuple[float, float]:
    """Their heights. A dome or a rudder may hang below a level keel, and a house stand on deck."""
    stations = points[0].min() + np.ptp(points[0]) * _STATIONS
    station, ends = cut_faces(points, faces, 0, stations)
    station, (y, z) = np.tile(station, 2), np.hstack([*ends])
    if not np.isin(station, range(len(stations))[_AMIDSHIPS]).any():
        raise ShipGenError("it has no surface amidships, so it is not one hull")
    bottom = extremes(station, z, len(stations))[0][_AMIDSHIPS]
    side = np.abs(y) >= 0.75 * extremes(station, np.abs(y), len(stations))[1][station]
    top = extremes(station[side], z[side], len(stations))[1]
    top = top[np.isfinite(top)] - points[2].min()
    deck = points[2].min() + top[top > 0.8 * np.median(top)].min()  # not the top of a bulb
    level = np.mean(bottom < bottom.min() + 0.005 * (deck - bottom.min())) > 0.4
    level &= bottom.min() - points[2].min() > 0.02 * (deck - bottom.min())
    return float(bottom.min() if level else points[2].min()), float(deck)
