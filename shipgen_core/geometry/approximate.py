"""Fit a sparse net of poles to a loft, adding rows and columns only where they are needed.

Each round is a least-squares fit with parameter correction. The spans are then spaced again, to
spread its error evenly. Grids of points are (3, rows, columns), in m.

Hoschek (1988), Intrinsic parametrization for approximation.
De Boor (1978), A Practical Guide to Splines, on placing knots.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from .arrays import Array, Indices, cross, divided, dot, norm, quietly, unit
from .loft import Loft, Rows, Spacing, spacings, stacked
from .net import HAIR, Net, rising
from .spline import SAMPLES, Basis, chained, fitting, places

_FIRST_SPANS = 3.2, 5.0  # for each unit of effort, along and up
_ROUNDS = 20
_RELAXATION = (1.7, 1.7, 1.0)  # of each step of parameter correction
_TANGENTIAL = 0.1  # of an offset along the surface counts, since the surface curves away
_AIM = 0.8  # of the tolerance
_STALLED = 0.8  # of the last round's error


@dataclass(frozen=True)
class _Knots:
    """So many spans, which share the effort of a spacing evenly."""

    spacing: Spacing
    spans: int

    @property
    def samples(self) -> Array:
        return self.spacing.at(places(self.spans))

    def refined(self, errors: Array) -> "_Knots":
        """Crowded where the samples' errors, as shares of the tolerance, are over 1."""
        if not errors.max() > 1:
            return self
        worst = np.maximum(errors[:-1], errors[1:]).reshape(self.spans, SAMPLES).max(axis=1)
        factors = np.clip(worst / _AIM, 0.7, 6) ** 0.4
        padded = np.pad(factors, 1, mode="edge")
        factors = np.maximum(factors, np.sqrt(np.maximum(padded[:-2], padded[2:])))
        return _Knots(self.spacing.scaled(factors), max(self.spans + 1, round(factors.sum())))


class _LeastSquares:
    """Between grids of samples and of poles, for the knots along the hull and up each patch."""

    def __init__(self, basis: Basis, along: _Knots, ups: list[_Knots]) -> None:
        self.to_columns, self.from_columns = fitting(basis, along.spans)
        self.to_rows = chained([fitting(basis, up.spans)[0] for up in ups])
        self.from_rows = chained([fitting(basis, up.spans)[1] for up in ups])

    def poles(self, samples: Array) -> Array:
        return self.to_rows @ samples @ self.to_columns.T

    def samples(self, poles: Array) -> Array:
        return self.from_rows @ poles @ self.from_columns.T


def _seam_samples(ups: list[_Knots]) -> Indices:
    return SAMPLES * np.cumsum([0, *(up.spans for up in ups)])


def _normals(grid: Array) -> Array:
    return unit(cross(np.gradient(grid, axis=1), np.gradient(grid, axis=2)))


def _sample_errors(fitted: Array, exact: Array) -> Array:
    """From each exact point to the fitted surface, or on the rim to the fitted rim."""
    offset = fitted - exact
    up, along = np.gradient(exact, axis=1), np.gradient(exact, axis=2)
    distance = np.abs(dot(offset, unit(cross(up, along))))
    for rim, tangent in ((np.s_[..., [0, -1], :], along), (np.s_[..., [0, -1]], up)):
        distance[rim] = norm(cross(offset[rim], unit(tangent[rim])))
    return np.maximum(distance, _TANGENTIAL * norm(offset))


def _midpoint_errors(loft: Loft, net: Net, basis: Basis, along: _Knots, ups: list[_Knots]) -> Array:
    """In the middle of each cell of samples, where a fit has not been told to go."""

    def midpoints(knots: _Knots) -> Array:
        return basis(knots.spans, places(knots.spans)[1:] - 0.5 / (SAMPLES * knots.spans))

    fitted = chained(list(map(midpoints, ups)), shared_rows=0) @ net.points @ midpoints(along).T
    x, y = np.pad(fitted[:2], ((0, 0), (0, 0), (1, 1)), "edge")  # `points` wants a row's ends too
    exact = loft.rows(fitted[2, :, 0]).points(x, y)
    return np.abs((exact[1] - y)[:, 1:-1] * _normals(fitted)[1])


def _polyline_distances(points: Array, lines: Array, row: Indices) -> Array:
    """How far (3, n, k) points are from the segments of (3, rows, k) polylines about `row`."""
    ends = np.clip(row + np.arange(-3, 3)[:, None], 0, lines.shape[1] - 1)
    run = np.diff(lines[:, ends], axis=1)
    offset = points[:, None] - lines[:, ends[:-1]]
    share = np.clip(divided(dot(offset, run), dot(run, run)), 0, 1)
    return norm(offset - share * run).min(axis=0)


def _pole_heights(basis: Basis, ups: list[_Knots], length: float) -> tuple[Array, tuple[int, ...]]:
    """Of the net's rows, which are level and strictly rising; and the seams among them."""
    patches = [fitting(basis, up.spans)[0] @ up.samples for up in ups]
    return stacked([rising(z, min(0.1 * HAIR * length, np.ptp(z) / (4 * len(z)))) for z in patches])


def _initial_stations(rows: Rows, along: _Knots, solver: _LeastSquares, length: float) -> Array:
    """The samples' x, which the spline can follow exactly, so that only breadths are left to fit.

    But not on a blunt end, where a small change of station is a large one of breadth.
    """
    x, y, _ = rows(along.samples)
    smooth = solver.samples(rising(solver.poles(x), 0.0))
    share = (smooth - smooth[:, :1]) / (smooth[:, -1:] - smooth[:, :1])
    smooth = x[:, :1] + share * (x[:, -1:] - x[:, :1])
    slope = np.gradient(y, axis=1) / (np.gradient(x, axis=1) + 1e-12 * length)
    return rising(x + (smooth - x) / (1 + slope**4), 0.0)


def _corrected_stations(exact: Array, fitted: Array, relaxation: float) -> Array:
    """Parameter correction: each sample's x, moved along its waterline to where the fit passes."""
    tangent = exact[..., 2:] - exact[..., :-2]
    step = divided(dot((fitted - exact)[..., 1:-1], tangent), dot(tangent, tangent))
    x = exact[0].copy()
    x[:, 1:-1] += np.clip(relaxation * step, -1, 1) * tangent[0]
    return rising(x, 0.0)


def _fit(
    loft: Loft, profile: Array, basis: Basis, along: _Knots, ups: list[_Knots]
) -> tuple[Net, Array, Array]:
    """The net; its errors at the samples; and those that more rows would not remove."""
    solver = _LeastSquares(basis, along, ups)
    heights, seams = _pole_heights(basis, ups, loft.length)
    z = solver.from_rows @ heights
    z[_seam_samples(ups)] = loft.seams
    rows = loft.rows(z)

    def net_through(samples: Array) -> Net:
        x, y = solver.poles(samples[:2])
        return Net(np.array([x, y, np.broadcast_to(heights[:, None], x.shape)]), seams).untangled()

    exact = rows.points(_initial_stations(rows, along, solver, loft.length))
    for relaxation in _RELAXATION:
        fitted = solver.samples(net_through(exact).points)
        exact = rows.points(_corrected_stations(exact, fitted, relaxation), fitted[1])
    net = net_through(exact)
    fitted = solver.samples(net.points)

    errors = _sample_errors(fitted, exact)
    errors[1:, 1:] = np.maximum(errors[1:, 1:], _midpoint_errors(loft, net, basis, along, ups))
    # A tight corner of the transom can hide between the samples, so try the whole of each end.
    row = np.clip(np.searchsorted(z, profile[2, :, 0]), 1, len(z) - 1)
    at_ends = _polyline_distances(profile, fitted[..., [0, -1]], row)
    np.maximum.at(errors, (row[:, None], np.array([0, -1])), at_ends)
    waterlines_alone = exact @ solver.to_columns.T @ solver.from_columns.T
    return net, errors, _sample_errors(waterlines_alone, exact)


@quietly
def approximate(loft: Loft, basis: Basis, tolerance: float, most: int) -> tuple[Net, float]:
    """A net of at most so many poles, and its greatest distance from the loft, in m.

    That is within the tolerance if such a net was found.
    """
    lengthwise, upright = spacings(loft)
    along = _Knots(lengthwise, max(round(_FIRST_SPANS[0] * lengthwise.total), 4))
    ups = [_Knots(up, max(round(_FIRST_SPANS[1] * up.total), 1)) for up in upright]
    profile = loft.rows(loft.levels())(np.array([0.0, 1.0]))
    found: list[tuple[Net, float]] = []
    for _ in range(_ROUNDS):
        net, errors, waterline_errors = _fit(loft, profile, basis, along, ups)
        if found and net.points[0].size > most:
            break
        found.append((net, float(errors.max())))
        if errors.max() <= tolerance:
            break
        # More columns cure what the waterlines miss when each is fitted alone, and more rows the
        # rest. A crease that runs askew stalls either, and needs both.
        needs_columns = waterline_errors > 0.5 * errors
        stalled = len(found) > 1 and found[-1][1] > _STALLED * found[-2][1]
        along = along.refined((errors * (needs_columns | stalled)).max(axis=0) / tolerance)
        row_errors = (errors * (~needs_columns | stalled)).max(axis=1) / tolerance
        patches = zip(ups, pairwise(_seam_samples(ups)), strict=True)
        ups = [up.refined(row_errors[first : last + 1]) for up, (first, last) in patches]
    return min(found, key=lambda result: result[1])
