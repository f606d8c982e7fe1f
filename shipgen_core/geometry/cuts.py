"""Cut triangles with planes, and the resulting segments with lines."""

from collections.abc import Iterator

import numpy as np

from .arrays import CHUNK, Array, Indices, Mask, chunks

_TURNS = np.array([[0], [1], [2]])


def spans(start: Indices, stop: Indices) -> tuple[Indices, Indices]:
    """Every whole number from each start up to its stop, after the index of its span."""
    count = np.maximum(stop - start, 0).astype(np.intp, copy=False)
    owner = np.repeat(np.arange(len(start)), count)
    return owner, np.arange(len(owner)) + (start - np.cumsum(count) + count)[owner]


def spans_in_chunks(start: Indices, stop: Indices) -> Iterator[tuple[Indices, Indices]]:
    """The same, about CHUNK numbers at a time."""
    ends = np.cumsum(np.maximum(stop - start, 0))
    breaks = np.searchsorted(ends, np.arange(CHUNK, ends[-1] if len(ends) else 0, CHUNK))
    for first, last in zip([0, *breaks], [*breaks, len(ends)], strict=True):
        owner, number = spans(start[first:last], stop[first:last])
        yield owner + first, number


def from_lone_corner(over: Mask) -> tuple[Indices, Mask]:
    """For (3, n) corners, over a plane or not: their cyclic order from the one that is alone on
    its side, and whether that is the upper side. Both cut edges leave that corner.
    """
    lone = (over[0] == over[2]) + 2 * (over[0] == over[1])
    return (lone + _TURNS) % 3, over[0] ^ over[1] ^ over[2]


def cut_faces(points: Array, faces: Indices, axis: int, levels: Array) -> tuple[Indices, Array]:
    """Where planes at rising `levels` of an axis cut a mesh of (3, v) points and (f, 3) faces.

    Returns each segment's level, and its (2 ends, 2 other axes, segments) coordinates. Round a
    body that faces outwards, they run anticlockwise as seen from high on that axis.
    """
    along = points[axis]
    others = [row for number, row in enumerate(points) if number != axis]
    passed = np.searchsorted(levels, along, side="right").astype(np.int16)
    found_levels, found = [], []
    for some in chunks(len(faces)):
        corners = faces[some].T
        counts = passed[corners]
        face, level = spans(counts.min(axis=0), counts.max(axis=0))
        order, upper = from_lone_corner(counts.take(face, axis=1) > level)
        lone, after, before = corners[order, face]
        origin = np.array([row[lone] for row in others])
        base = along[lone]
        ends = []
        for far in (np.where(upper, after, before), np.where(upper, before, after)):
            share = (levels[level] - base) / (along[far] - base)
            ends.append(origin + share * (np.array([row[far] for row in others]) - origin))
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


def sense(ends: Array) -> Array:
    """For anticlockwise segments: 1 where the body lies at a lesser second coordinate, else -1."""
    return np.sign(ends[0, 0] - ends[1, 0])


def extremes(bins: Indices, values: Array, count: int) -> tuple[Array, Array]:
    """The least and greatest value in each of so many bins; +inf and -inf in an empty one."""
    low, high = np.full(count, np.inf), np.full(count, -np.inf)
    np.minimum.at(low, bins, values)
    np.maximum.at(high, bins, values)
    return low, high
