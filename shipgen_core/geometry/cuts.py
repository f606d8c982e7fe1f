"""Cut triangles with planes, and the resulting segments with lines. Facing is never used."""

import numpy as np

from .arrays import Array, Indices

_CHUNK = 200_000  # faces or segments at a time, to bound the memory


def spans(start: Indices, stop: Indices) -> tuple[Indices, Indices]:
    """Every whole number from each start up to its stop, after the index of its span."""
    count = np.maximum(stop - start, 0)
    owner = np.repeat(np.arange(len(start)), count)
    return owner, np.arange(len(owner)) + (start - np.cumsum(count) + count)[owner]


def cut_faces(points: Array, faces: Indices, axis: int, levels: Array) -> tuple[Indices, Array]:
    """Where planes at rising `levels` of an axis cut a mesh of (3, v) points and (f, 3) faces.

    Returns each segment's level, and its (2 ends, 2 other axes, segments) coordinates.
    """
    along, others = points[axis], np.delete(points, axis, axis=0)
    passed = np.searchsorted(levels, along)
    found_levels, found = [], []
    for first in range(0, len(faces), _CHUNK):
        corners = faces[first : first + _CHUNK].T
        counts = passed[corners]
        face, level = spans(counts.min(axis=0), counts.max(axis=0))
        a, b, c = corners.take(face, axis=1)
        over_a, over_b, over_c = (passed[corner] > level for corner in (a, b, c))
        # Both cut edges leave the corner that is alone on its side of the plane.
        a_alone, c_alone = over_b == over_c, over_a == over_b
        lone = np.where(a_alone, a, np.where(c_alone, c, b))
        origin, base, ends = others.take(lone, axis=1), along[lone], []
        for far in (np.where(a_alone, b, a), np.where(c_alone, b, c)):
            share = (levels[level] - base) / (along[far] - base)
            ends.append(origin + share * (others.take(far, axis=1) - origin))
        found_levels.append(level)
        found.append(np.array(ends))
    return np.concatenate(found_levels), np.concatenate(found, axis=-1)


def cut_segments(ends: Array, lines: Array) -> tuple[Indices, Indices, Array]:
    """Where (2, 2, n) segments cross rising `lines` of their first coordinate.

    Returns the segment and the line of each crossing, and its second coordinate.
    """
    (u0, v0), (u1, v1) = ends
    passed = np.searchsorted(lines, ends[:, 0])
    segment, line = spans(passed.min(axis=0), passed.max(axis=0))
    u0, v0 = u0[segment], v0[segment]
    return segment, line, v0 + (lines[line] - u0) / (u1[segment] - u0) * (v1[segment] - v0)


def extremes(bins: Indices, values: Array, count: int) -> tuple[Array, Array]:
    """The least and greatest value in each of so many bins; +inf and -inf in an empty one."""
    low, high = np.full(count, np.inf), np.full(count, -np.inf)
    np.minimum.at(low, bins, values)
    np.maximum.at(high, bins, values)
    return low, high
