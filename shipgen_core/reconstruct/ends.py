"""What a closed hull's shape says of its bow, and of whether it is upside down."""

import numpy as np

from ..geometry.arrays import Array, divided
from ..geometry.cuts import cut_faces, cut_segments, extremes
from ..geometry.envelope import Envelope

_LEVELS = np.array([0.12, 0.25, 0.45, 0.65, 0.8, 0.95])  # of the depth
_LOW, _HIGH, _AFLOAT = slice(0, 2), slice(3, None), slice(0, 4)
_TIP = np.array([0.002, 0.008])  # of the length, from a waterline's end
_END = np.array([0.02, 0.04, 0.07, 0.1, 0.15])
_ALIKE = 0.02
_DEEPEST_FIN = 0.6  # of the length


def _breadths(level: np.ndarray, waterlines: Array, starts: Array, distances: Array) -> Array:
    """(levels, distances): from outside to outside, so far forward of each waterline's start."""
    shifted = np.stack([waterlines[:, 0] - starts[level], waterlines[:, 1]], axis=1)
    segment, station, y = cut_segments(shifted, distances)
    cell = level[segment] * len(distances) + station
    low, high = extremes(cell, y, len(starts) * len(distances))
    return (high - low).clip(0).reshape(len(starts), -1)


def _contrast(pair: Array) -> float:
    """From -1 to 1: how much more the aft end has of something than the fore end."""
    return float(divided(pair[0] - pair[1], pair.max()))


def heading(envelope: Envelope, keel: float, bottom: float, deck: float) -> int | None:
    """1 or -1 if the bow is at that end of x, or None if the ends differ but do not say which.

    Only the canoe body counts, from its bottom to its deck.
    Slight evidence settles it only for +x, the usual way.
    """
    mesh = envelope.mesh
    level, waterlines = cut_faces(mesh.points, mesh.faces, 2, bottom + (deck - bottom) * _LEVELS)
    length, beam = np.ptp(waterlines.swapaxes(0, 1).reshape(2, -1), axis=1)
    ends = []
    for way in (1, -1):
        facing = waterlines * [[way], [1]]
        starts = extremes(level, facing[:, 0].min(axis=0), len(_LEVELS))[0]
        own = _breadths(level, facing, starts, length * np.append(_TIP, _END)) / beam
        overhang = np.where(np.isfinite(starts), starts - starts.min(), 0) / length
        # The breadth at the very end, which is nothing if that is pointed or round.
        square = (2 * own[:, 0] - own[:, 1]).clip(0, own[:, 0])
        ends.append(np.array([square, own[:, 2:].mean(axis=1), overhang]))
    square, fullness, overhang = np.array(ends).swapaxes(0, 1)  # each (2 ends, levels)

    transom = square.max(axis=1)
    if transom.max() > 0.12 and abs(_contrast(transom)) > (0.5 if transom.max() < 0.5 else 0.25):
        return 1 if transom[0] > transom[1] else -1
    differences = [np.abs(np.diff(each[:, _AFLOAT], axis=0)).max() for each in (fullness, overhang)]
    if differences[0] < _ALIKE and differences[1] < 0.25 * _ALIKE:
        # Then only a rudder can tell them apart.
        x = mesh.points[0]
        hanging = x[mesh.points[2] < bottom - 0.1 * (bottom - keel)] if bottom > keel else x
        return 1 if hanging.min() - x.min() < x.max() - hanging.max() + 0.1 * length else None
    aloft = _contrast(fullness[:, _HIGH].mean(axis=1))
    below = _contrast(fullness[:, _LOW].mean(axis=1))
    forefoot = overhang[:, :3].min(axis=1)
    bulb = (overhang[:, 2:5].max(axis=1) - forefoot > 0.008) & (forefoot < 0.02)
    signs = {
        # A narrow transom.
        int(np.sign(_contrast(transom))) * bool(transom.max() > max(0.04, 3 * transom.min())),
        # A bulb, which reaches past the stem above it and nearly to the hull's end.
        int(bulb[1] and aloft > -0.3) - int(bulb[0] and aloft < 0.3),
        # A stern that is fuller than the bow above the water, and not so below.
        int(np.sign(aloft)) * (abs(aloft) > 0.12 and below / aloft < 0.5),
    } - {0}
    if signs:
        return 1 if signs == {1} else -1 if signs == {-1} and forefoot[0] < forefoot[1] else None
    if transom.min() > 0.12 and abs(aloft) < 0.05:  # a barge, whose bow has the longer rake
        return 1 if _contrast(overhang.mean(axis=1)) < 0 else None
    return 1 if aloft > 0.02 and below < aloft + 0.15 else None


def upside_down(envelope: Envelope, keel: float, bottom: float) -> bool:
    """Whether it is open below, a mast hangs under its `bottom`, or its slopes mostly face up,
    as a bilge and flare never do.
    """
    mesh = envelope.mesh
    if bottom - keel > _DEEPEST_FIN * np.ptp(mesh.points[0]):
        return True
    plan = mesh.normals[2] * mesh.areas
    if plan @ (envelope.plating == 0) < 0.5 * plan[plan < 0].sum():
        return True
    sloping = (np.abs(mesh.normals[2]) > 0.35) & (np.abs(mesh.normals[2]) < 0.985)
    areas = mesh.areas * envelope.plating * sloping
    up, down = areas[plan > 0].sum(), areas[plan < 0].sum()
    return bool(up > 2.5 * down and up > 0.03 * mesh.areas.sum())
