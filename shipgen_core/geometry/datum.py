"""The keel line, the canoe body and the deck of a hull that is given by its faces."""

import numpy as np

from ..errors import ShipGenError
from .arrays import Array, divided
from .cuts import cut_faces, cut_segments, extremes
from .mesh import Mesh

_STATIONS = np.linspace(0.1, 0.9, 33)  # of the length
_AMIDSHIPS = slice(8, 25)  # the middle 40%
_LEVEL = (0.2, 0.6)  # degrees of slope up to which a keel is level, and from which it has drag
_BUTTOCKS = 128
_OUTBOARD = 0.8  # of the deck's half-breadth, from where its edge is sought
_CAMBER = 0.02  # of the beam
_LEAST_DECK = 0.1  # of the plan: anything smaller is a ledge, a well or the top of a bulb
_FIN = 0.2  # of the draft: the least that a keel reaches below the canoe body
_THICKEST_FIN = 0.2  # of the beam, with its bulb


class Sections:
    """Transverse sections of a closed mesh that faces outwards. Heights are the mesh's own."""

    def __init__(self, mesh: Mesh) -> None:
        self._points = x, y, z = mesh.points
        self._stations = x.min() + np.ptp(x) * _STATIONS
        self._station, self._ends = cut_faces(mesh.points, mesh.faces, 0, self._stations)
        self._beam = float(np.ptp(y))
        lowest = self._ends[:, 1].min(axis=0)
        self._bottom = extremes(self._station, lowest, len(_STATIONS))[0]
        if not np.isfinite(self._bottom).any():
            raise ShipGenError("it has no surface amidships, so it is not one hull")

    def keel(self) -> float:
        """The lowest point, less a dome, rudder or propeller that hangs below the keel's line.

        A straight keel that is nearly level is taken amidships. Neither rule makes it jump.
        """
        x, _, z = self._points
        stations, bottom = self._stations[_AMIDSHIPS], self._bottom[_AMIDSHIPS]
        lowest = z.argmin()
        if not np.isfinite(bottom).all():
            return float(z[lowest])
        middle = len(bottom) // 2
        end = 0 if x[lowest] < stations[middle] else -1
        slope = (bottom[end] - bottom[middle]) / (stations[end] - stations[middle])
        hanging = bottom[end] + slope * (x[lowest] - stations[end]) - z[lowest]
        between = z[(x >= stations[0]) & (x <= stations[-1])].min(initial=bottom.min())
        keel = min(between, z[lowest] + 3 * max(hanging, 0))

        crook = np.abs(bottom - np.linspace(bottom[0], bottom[-1], len(bottom))).max()
        straight = crook < 0.1 * abs(bottom[-1] - bottom[0])
        level = np.interp(np.degrees(abs(slope)), _LEVEL, [1, 0])
        return float(keel + straight * level * (bottom[middle] - keel))

    def _tops(self) -> tuple[Array, Array]:
        """(stations, buttocks): the height of the top where it lies flat, else NaN; and y."""
        y = self._points[1]
        buttocks = y.min() + self._beam * (np.arange(_BUTTOCKS) + 0.5) / _BUTTOCKS
        segment, buttock, height = cut_segments(self._ends, buttocks)
        cell = self._station[segment] * _BUTTOCKS + buttock
        run, rise = np.abs(self._ends[1] - self._ends[0])[:, segment]
        top = extremes(cell, height, len(_STATIONS) * _BUTTOCKS)[1]
        flat = np.zeros(len(top), dtype=bool)
        flat[cell[(rise < run) & (height == top[cell])]] = True
        return np.where(flat, top, np.nan).reshape(-1, _BUTTOCKS), buttocks

    def deck(self, above: float = -np.inf) -> float:
        """The lowest point of the deck's edge, of the decks above a height."""
        tops, buttocks = self._tops()
        found = tops > above
        kept = found.any(axis=1)
        if not kept.any():
            return float(self._points[2].max())
        tops, found = tops[kept], found[kept]
        port = np.where(found, buttocks, -np.inf).max(axis=1, keepdims=True)
        starboard = np.where(found, buttocks, np.inf).min(axis=1, keepdims=True)
        outboard = np.abs(2 * buttocks - port - starboard) >= _OUTBOARD * (port - starboard) - 1e-12
        # The median passes over a bulwark's top and a rubbing strake.
        heights = np.sort(np.where(found & outboard, tops, np.inf), axis=1)
        median = heights[np.arange(len(tops)), ((found & outboard).sum(axis=1) - 1) // 2]
        near = heights > median[:, None] - _CAMBER * self._beam
        edges = np.where(near, heights, np.inf).min(axis=1)

        order = edges.argsort()
        plan = np.cumsum(found.sum(axis=1)[order])
        usual = edges[order][np.searchsorted(plan, _LEAST_DECK * plan[-1])]
        return float(edges[edges >= usual - 0.15 * (usual - self._points[2].min())].min())

    def canoe_bottom(self, keel: float, water: float) -> float:
        levels = np.linspace(keel, water, 100)
        segment, level, y = cut_segments(self._ends[:, ::-1], levels)
        leaving = np.sign(self._ends[1, 1] - self._ends[0, 1])[segment]
        cell = level * len(_STATIONS) + self._station[segment]
        breadths = np.bincount(cell, leaving * y, len(levels) * len(_STATIONS))
        return canoe_bottom(keel, levels, breadths.reshape(len(levels), -1).max(axis=1))


def canoe_bottom(keel: float, levels: Array, breadths: Array) -> float:
    """The height of the hull's own bottom above a fin or a long keel, or else the keel line's.

    From its greatest breadths at levels that rise to the water.
    """
    widest = breadths.argmax()
    narrowing = divided(np.minimum.accumulate(breadths[widest::-1])[::-1], breadths[widest])
    least = keel + _FIN * (levels[-1] - keel)
    # A fin is thin for some way up, where a V or a round bottom soon widens.
    if np.interp(least, levels[: widest + 1], narrowing) > _THICKEST_FIN:
        return keel
    # A parabola through three breadths of the body finds the bottom of round and V sections.
    low, middle, high = np.interp([0.2, 0.4, 0.6], narrowing, levels[: widest + 1])
    bottom = min(3 * low - 3 * middle + high, low)
    lower, upper = np.interp(keel + (bottom - keel) * np.array([0.3, 0.75]), levels, breadths)
    return float(bottom) if bottom > least and lower > 0.55 * upper else keel  # not a sharp V
