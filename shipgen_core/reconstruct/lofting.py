"""A closed mesh through a hull's offsets, faired with monotone cubics (Fritsch and Butland)."""

import numpy as np

from ..errors import ShipGenError
from ..geometry.arrays import Array
from ..geometry.mesh import Mesh
from ..geometry.quads import quads_of, split

Section = list[Array]  # a strake's (n, 2) points y, z from each knuckle to the next, keel first

_ALONG, _UP = 240, 80  # intervals to which a table is faired
_RUN = 0.1  # what a step outwards counts for, beside a step up, in matching neighbouring sections
_SYMMETRY = 0.02  # of the breadth


def _faired(at: Array, values: Array, intervals: int) -> tuple[Array, Array]:
    """More rows, on monotone cubics through those given."""
    from scipy.interpolate import PchipInterpolator

    index = np.linspace(0, len(at) - 1, max(intervals // len(at), 1) * (len(at) - 1) + 1)
    fine = np.interp(index, np.arange(len(at)), at)
    return fine, PchipInterpolator(at, values)(fine)


def _closed(x: Array, y: Array, z: Array) -> Mesh:
    """From a (stations, points) grid on the port side, with flat bottom, ends and deck."""
    x, y, z = np.broadcast_arrays(x, y, z)
    grain = 2.0 ** np.floor(np.log2(1e-9 * np.ptp(x)))
    port = np.stack([np.pad(x, 1, "edge"), np.pad(y.clip(min=0), 1), np.pad(z, 1, "edge")], -1)
    faces = split(quads_of([np.arange(port[..., 0].size).reshape(port.shape[:2]).T]))
    port = np.round(port.reshape(-1, 3) / grain) * grain
    faces = faces[port[faces, 1].any(axis=1)]
    both = np.vstack([port, port * [1, -1, 1]]) + 0.0
    vertices, merged = np.unique(both, axis=0, return_inverse=True)
    faces = merged.ravel()[np.vstack([faces, faces[:, ::-1] + len(port)])]
    return Mesh(vertices, faces[(faces != np.roll(faces, 1, axis=1)).all(axis=1)])


def loft_waterlines(x: Array, z: Array, y: Array) -> Mesh:
    """From (x, z) half-breadths at rising x and z, with NaN outside the hull."""
    x, y = _faired(x, np.nan_to_num(y), _ALONG)
    z, y = _faired(z, y.T, _UP)
    return _closed(x[:, None], y.T, z)


def _girth(points: Array, weights: tuple[float, float]) -> Array:
    return np.append(0, np.hypot(*(np.diff(points, axis=0) * weights).T).cumsum())


def _resampled(strake: Array, shares: Array) -> Array:
    """(shares, 2) points on a fair curve through a strake's own."""
    girth, distinct = np.unique(_girth(strake, (1, 1)), return_index=True)
    curve = _faired(girth, strake[distinct], 8 * _UP)[1] if len(girth) > 2 else strake
    way = _girth(curve, (_RUN, 1))
    return np.column_stack([np.interp(shares * way[-1], way, column) for column in curve.T])


def loft_sections(x: Array, sections: list[Section]) -> Mesh:
    """From sections at rising x, with as many strakes each. The knuckles stay sharp."""
    count = max(_UP // len(sections[0]), 2)
    shares = np.linspace(0, 1, count + 1) ** 1.5  # closer at the foot, where a section is flattest
    points = [np.vstack([_resampled(strake, shares) for strake in one]) for one in sections]
    x, fine = _faired(x, np.array(points), _ALONG)
    return _closed(x[:, None], fine[..., 0], fine[..., 1])


def _centre_plane(sections: list[Array]) -> float:
    """The y of the centre plane, from sections of (y, z) points on one side or on both."""
    least, most = np.array([(one[:, 0].min(), one[:, 0].max()) for one in sections]).T
    slack = _SYMMETRY * (most.max() - least.min())
    middle = 0.5 * (least.min() + most.max())
    boxed = not least.any() and np.ptp(most) <= slack  # a half, drawn closed on the centre plane
    if (np.abs(0.5 * (least + most) - middle) < slack).all() and not boxed:
        tops = [one[one[:, 1] == one[:, 1].max(), 0] for one in sections]
        if np.median([abs(0.5 * (top.min() + top.max()) - middle) for top in tops]) < slack:
            return float(middle)
    # One side may be measured from another plane: then the keel and an end lie in its own.
    keel = float(np.median([one[one[:, 1].argmin(), 0] for one in sections]))
    ended = any(most[end] - slack < keel < least[end] + slack for end in (0, -1))
    outermost = min(keel - least.min(), most.max() - keel) < slack
    shaped = np.median(most - least) > 10 * slack
    return keel if ended and outermost and shaped and abs(keel) > 5 * slack else 0.0


def loft_points(points: Array) -> Mesh:
    """From (n, 3) offsets that are listed as points, station by station."""
    if not np.isfinite(points).all():
        raise ShipGenError("some of its coordinates are NaN or infinite")
    x, counts = np.unique(points[:, 0], return_counts=True)
    if not 3 <= len(x) <= len(points) / 2.5:
        raise ShipGenError(
            "its points do not lie on three stations or more",
            "`shipgen fit` makes a hull from a cloud",
        )
    listed = np.split(points[points[:, 0].argsort(kind="stable"), 1:], counts.cumsum()[:-1])
    centre = _centre_plane(listed)
    outlines = []
    for section in listed:
        z, level = np.unique(section[:, 1], return_inverse=True)
        y = np.zeros(len(z))
        np.maximum.at(y, level, np.abs(section[:, 0] - centre))
        outlines.append(np.column_stack([y, z]))
    z = np.unique(points[:, 2])
    sizes = {len(outline) for outline in outlines}
    if len(z) < 2:
        raise ShipGenError("its points are all at one height")
    if len(z) == max(sizes):  # they lie on waterlines
        y = np.array([np.interp(z, one[:, 1], one[:, 0], np.nan, np.nan) for one in outlines])
        return loft_waterlines(x, z, y)
    if len(sizes) == 1 and max(sizes) > 1:  # each point is on a line that runs the hull's length
        return loft_sections(x, [[one[n : n + 2] for n in range(len(one) - 1)] for one in outlines])
    return loft_sections(x, [[_straightened(outline)] for outline in outlines])


def _straightened(outline: Array) -> Array:
    """With more points between those given, so that fairing does not round a chine."""
    index = np.linspace(0, len(outline) - 1, 8 * len(outline) - 7)
    return np.column_stack([np.interp(index, np.arange(len(outline)), c) for c in outline.T])
