"""Fit a sparse net of poles to a loft, adding rows and columns only where they are needed."""

from itertools import pairwise

import numpy as np

from .arrays import Array, Indices, cross, norm, quietly
from .loft import Loft, Spacing, spacings, stacked
from .net import HAIR, Net, rising
from .spline import SAMPLES, Basis, chained, fitting, places

_FIRST_SPANS = 3.2, 5.0  # for each unit of effort, along and up
_ROUNDS, _SLIDES = 20, 3
_SLIP = 0.1  # of a gap along the surface counts, since the surface curves away
_AIM = 0.8  # of the tolerance


def _distance(fitted: Array, exact: Array) -> Array:
    """From each exact point to the fitted surface, or on the rim to the fitted rim."""
    gap, up, along = fitted - exact, np.gradient(exact, axis=1), np.gradient(exact, axis=2)
    normal = cross(up, along)
    distance = np.abs((gap * normal).sum(axis=0)) / (norm(normal) + 1e-300)
    for rim, way in ((np.s_[..., [0, -1], :], along), (np.s_[..., [0, -1]], up)):
        distance[rim] = norm(cross(gap[rim], way[rim])) / (norm(way[rim]) + 1e-300)
    return np.maximum(distance, _SLIP * norm(gap))


def _off_line(points: Array, lines: Array, row: Indices) -> Array:
    """How far (3, n, k) points are from the segments of (3, rows, k) polylines about `row`."""
    ends = np.clip(row + np.arange(-3, 3)[:, None], 0, lines.shape[1] - 1)
    start, run = lines[:, ends[:-1]], np.diff(lines[:, ends], axis=1)
    gap = points[:, None] - start
    share = np.clip((gap * run).sum(axis=0) / (norm(run) ** 2 + 1e-300), 0, 1)
    return norm(gap - share * run).min(axis=0)


def _between(loft: Loft, net: Net, basis: Basis, columns: int, spans: list[int]) -> Array:
    """The errors in the middle of each cell of samples, where a fit has not been told to go."""
    up, along = (
        chained([basis(n, places(n)[1:] - 0.5 / (SAMPLES * n)) for n in counts], shared_rows=0)
        for counts in (spans, [columns])
    )
    x, y, z = fitted = up @ net.points @ along.T
    exact = loft.rows(z[:, 0]).points(*(np.pad(v, ((0, 0), (1, 1)), "edge") for v in (x, y)))
    normal = cross(np.gradient(fitted, axis=1), np.gradient(fitted, axis=2))
    return np.abs((exact[1, :, 1:-1] - y) * normal[1]) / (norm(normal) + 1e-300)


def _fit(
    loft: Loft,
    profile: Array,
    basis: Basis,
    along: Spacing,
    columns: int,
    ups: list[Spacing],
    spans: list[int],
) -> tuple[Net, Array, Array]:
    """The net; its errors at the samples; and those that more rows would not remove."""
    to_columns, from_columns = fitting(basis, columns)
    to_rows, from_rows = (
        chained(list(m)) for m in zip(*(fitting(basis, n) for n in spans), strict=True)
    )
    poles = [fitting(basis, n)[0] @ up.at(places(n)) for up, n in zip(ups, spans, strict=True)]
    gaps = [min(0.1 * HAIR * loft.length, np.ptp(z) / (4 * len(z))) for z in poles]
    heights, seams = stacked([rising(z, gap) for z, gap in zip(poles, gaps, strict=True)])
    z = from_rows @ heights
    z[SAMPLES * np.cumsum([0, *spans])] = loft.seams
    rows = loft.rows(z)
    x, y, _ = rows(along.at(places(columns)))
    # Start from stations that the spline can follow exactly, so that only breadths are left to
    # fit; but not on a blunt end, where a small change of station is a large one of breadth.
    smooth = from_rows @ rising(to_rows @ x @ to_columns.T, 0.0) @ from_columns.T
    share = (smooth - smooth[:, :1]) / (smooth[:, -1:] - smooth[:, :1])
    slope = np.gradient(y, axis=1) / (np.gradient(x, axis=1) + 1e-12 * loft.length)
    x = rising(x + (x[:, :1] + share * (x[:, -1:] - x[:, :1]) - x) / (1 + slope**4), 0.0)
    near = None
    for slide in range(_SLIDES + 1):
        exact = rows.points(x, near)
        x, y = to_rows @ exact[:2] @ to_columns.T
        net = Net(np.array([x, y, heights[:, None] + 0 * x]), seams).untangled()
        fitted, x = from_rows @ net.points @ from_columns.T, exact[0].copy()
        # Slide each sample along its waterline to where the fit passes nearest.
        tangent = exact[..., 2:] - exact[..., :-2]
        move = ((fitted - exact)[..., 1:-1] * tangent).sum(axis=0) / (norm(tangent) ** 2 + 1e-300)
        x[:, 1:-1] += np.clip((1.7 if slide < _SLIDES - 1 else 1) * move, -1, 1) * tangent[0]
        x, near = rising(x, 0.0), fitted[1]
    errors = _distance(fitted, exact)
    errors[1:, 1:] = np.maximum(errors[1:, 1:], _between(loft, net, basis, columns, spans))
    # A tight corner of the transom can hide between the samples, so try the whole of each end.
    row = np.clip(np.searchsorted(z, profile[2, :, 0]), 1, len(z) - 1)
    np.maximum.at(
        errors, (row[:, None], np.array([0, -1])), _off_line(profile, fitted[..., [0, -1]], row)
    )
    return net, errors, _distance(exact @ to_columns.T @ from_columns.T, exact)


def _refined(spacing: Spacing, spans: int, excess: Array) -> tuple[Spacing, int]:
    """Crowd the spans where the samples' errors, as shares of the tolerance, are too great."""
    worst = np.maximum(excess[:-1], excess[1:]).reshape(spans, SAMPLES).max(axis=1)
    factors = np.clip(worst / _AIM, 0.7, 6) ** 0.4
    padded = np.pad(factors, 1, mode="edge")
    factors = np.maximum(factors, np.sqrt(np.maximum(padded[:-2], padded[2:])))
    return spacing.scaled(factors), max(spans + 1, round(factors.sum()))


@quietly
def approximate(loft: Loft, basis: Basis, tolerance: float, most: int) -> tuple[Net, float]:
    """A net of at most so many poles, and its greatest distance from the loft, in m.

    That is within the tolerance if such a net was found.
    """
    along, ups = spacings(loft)
    columns = max(round(_FIRST_SPANS[0] * along.total), 4)
    spans = [max(round(_FIRST_SPANS[1] * up.total), 1) for up in ups]
    profile = loft.rows(loft.levels())(np.array([0.0, 1.0]))
    found: list[tuple[Net, float]] = []
    for _ in range(_ROUNDS):
        net, errors, lengthwise = _fit(loft, profile, basis, along, columns, ups, spans)
        if found and net.points[0].size > most:
            break
        found.append((net, float(errors.max())))
        if errors.max() <= tolerance:
            break
        # Blame the columns for what the waterlines miss when each is fitted alone. A crease
        # that runs askew yields to neither rows nor columns alone.
        blamed = lengthwise > 0.5 * errors
        stalled = len(found) > 1 and found[-1][1] > 0.8 * found[-2][1]
        across = (errors * (blamed | stalled)).max(axis=0) / tolerance
        upright = (errors * (~blamed | stalled)).max(axis=1) / tolerance
        if across.max() > 1:
            along, columns = _refined(along, columns, across)
        for patch, (first, last) in enumerate(pairwise(SAMPLES * np.cumsum([0, *spans]))):
            if (excess := upright[first : last + 1]).max() > 1:
                ups[patch], spans[patch] = _refined(ups[patch], spans[patch], excess)
    return min(found, key=lambda result: result[1])
