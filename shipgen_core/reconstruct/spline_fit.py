"""Fit a B-spline surface to a scan by tangent-distance minimisation.

Each round finds the points' foot points (parameter correction), reweights their distances against
outliers, and moves the poles by one damped Gauss-Newton step under a thin-plate fairing term.
Inside this module, lengths are fractions of the hull's length, and poles are (3, rows, columns).

Hoschek (1988), Intrinsic parametrization for approximation.
Wang, Pottmann and Liu (2006), Fitting B-spline curves to point clouds by curvature-based squared
distance minimization.
"""

import numpy as np

from ..geometry.arrays import Array, Mask
from ..geometry.net import Net, rising
from ..geometry.net_surface import NetSurface
from ..geometry.spline import clamped, fitting, places
from ..jobs import Job, Progress
from .initial_side import initial_side
from .least_squares import cauchy_weights, solve_block_tridiagonal
from .projection import FootPoints, foot_points, surface_points
from .scan import Scan
from .surface_fit import SurfaceFit, accepted, mapped_points

_STAGE = "Fitting a surface"
_SPANS = {0: (6, 12), 1000: (9, 21), 8000: (13, 33)}  # up and along, from so many points on
_STIFFNESS = np.geomspace(0.3, 0.004, 14)  # the root of the fairing term's weight, in each round
_SMOOTHING, _SMOOTHEST = 50.0, 0.1  # the least stiffness for each unit of noise, and its limit
_ACROSS = 0.3  # the weight of bending up the side, and of twist, beside that of bending along it
# Tangent distances do not resist sliding along the surface, so damping takes over from stiffness.
_DAMPING = np.geomspace(0.02, 0.2, len(_STIFFNESS))
_PENALTY = 1e9  # on moving a pole that is held at a bound
_SAG = 1.5e-3  # how far a pole may lie below the one before, or below the lowest point
_KEEL_ROUND, _LEVEL = 7, 5e-4  # the round that fixes the keel line, and how near to it is on it
_DOME_REACH = 0.04  # fore and aft of the points below the keel line
_MAPPED, _CHUNK = 50_000, 8000  # points in a map of deviations: in all, and between reports


def thin_plate_energy(rows: int, columns: int) -> Array:
    """The quadratic form of a net's second differences, for poles in order of column, then row."""

    def forms(count: int) -> tuple[Array, Array]:
        """Of a curve's first and second derivatives. A straight line's poles crowd at its ends."""
        spans = count - 3
        steps = np.diff(fitting(clamped, spans)[0] @ (spans * places(spans)))[:, None]
        slopes = np.diff(np.eye(count), axis=0) / steps
        bends = np.diff(slopes, axis=0)
        return slopes.T @ (steps * slopes), bends.T @ bends

    slope_up, bend_up = forms(rows)
    slope_along, bend_along = forms(columns)
    across = np.kron(np.eye(columns), bend_up) + np.kron(slope_along, slope_up)
    return np.kron(bend_along, np.eye(rows)) + _ACROSS * across


def _normal_equations(
    poles: Array, feet: FootPoints, weights: Array, fairing: Array
) -> tuple[Array, Array]:
    """For the poles' moves, in order of column, row and axis. A point touches four columns."""
    _, rows, columns = poles.shape
    matrix = np.zeros((poles.size, poles.size))
    right = -(fairing @ poles.T.reshape(-1, 3)).ravel()
    first, second = np.nonzero(fairing)
    for axis in range(3):
        matrix[3 * first + axis, 3 * second + axis] = fairing[first, second]
    up = clamped(rows - 3, feet.up)
    along = clamped(columns - 3, feet.along)
    spans = np.minimum((feet.along * (columns - 3)).astype(int), columns - 4)
    for span in range(columns - 3):
        own = spans == span
        block = slice(3 * rows * span, 3 * rows * (span + 4))
        column = up[own][:, :, None] * (feet.normal[:, own] * weights[own]).T[:, None]
        jacobian = along[own, span : span + 4, None, None] * column[:, None]
        jacobian = jacobian.reshape(-1, 12 * rows)
        matrix[block, block] += jacobian.T @ jacobian
        right[block] += (feet.distance * weights)[own] @ jacobian
    return matrix, right


def _active_set(poles: Array, descent: Array, floor: Array, keel_fixed: bool) -> Mask:
    """The coordinates that are fixed, or are at a bound and would pass it by going downhill."""
    held = np.zeros(poles.shape, dtype=bool)
    held[1, 0] = held[1, :, -1] = True  # the keel and the stem stay on the centre plane
    held[1, :, 0] |= (poles[1, :, 0] <= 0) & (descent[1, :, 0] < 0)
    held[2] = (poles[2] <= floor) & (descent[2] < 0)
    held[2, 0] |= keel_fixed & (poles[2, 0] == floor[0])
    return held


def _step(
    poles: Array, feet: FootPoints, weights: Array, fairing: Array, floor: Array, done: int
) -> Array:
    """The poles after this round's damped Gauss-Newton step, projected onto their bounds."""
    matrix, right = _normal_equations(poles, feet, weights, fairing)
    held = _active_set(poles, right.reshape(poles.T.shape).T, floor, done > _KEEL_ROUND)
    matrix[np.diag_indices(poles.size)] += _DAMPING[done] + _PENALTY * held.T.ravel()
    moves = solve_block_tridiagonal(matrix, right, 9 * poles.shape[1])
    x, y, z = poles + moves.reshape(poles.T.shape).T
    y = np.maximum(y, 0) * ~held[1]
    z = np.maximum(rising(z.T, -_SAG).T, floor)
    return np.array([rising(x, 0.0), y, z])


def _to_port(points: Array, centre: float = 0.0) -> Array:
    """(3, n) points, with those to starboard of the plane y = `centre` mirrored in it."""
    return np.array([points[0], np.abs(points[1] - centre), points[2]])


def _centre_shift(feet: FootPoints, weights: Array, port: Mask) -> float:
    """Towards the true centre plane, which leaves both sides equally far out."""

    def outward_shift(side: Mask) -> float:
        jacobian = feet.normal[1] * weights * side
        return float((jacobian * weights) @ feet.distance / (jacobian @ jacobian + 1))

    return (outward_shift(port) - outward_shift(~port)) / 2


def _keel_line(poles: Array, noise: float) -> float:
    """The height of the keel amidships, which noise does not lower."""
    x, _, z = surface_points(poles, np.zeros(101), np.linspace(0, 1, 101))
    amidships = np.abs(x - 0.5 * (poles[0].min() + poles[0].max())) < 0.25
    z = z[amidships | ~amidships.any()]
    return float(np.median(z[z <= np.percentile(z, 10) + 3 * noise]))


def _floor(poles: Array, points: Array, keel: float, noise: float) -> Array:
    """The least z of each pole. Drafts count from the keel line, so only a dome dips below it."""
    deep = points[0, points[2] < keel - 5 * noise - 2 * _LEVEL]
    near = np.abs(poles[0, ..., None] - deep[:: 1 + len(deep) // 200]) < _DOME_REACH
    return np.where(near.sum(axis=-1) > 2, points[2].min() - _SAG, keel)


def _initial_poles(points: Array) -> Array:
    spans = _SPANS[max(least for least in _SPANS if least <= points.shape[1])]
    to_rows, to_columns = (fitting(clamped, count)[0] for count in spans)
    side = initial_side(_to_port(points), to_rows.shape[1], to_columns.shape[1])
    poles = to_rows @ side @ to_columns.T
    poles[1] = np.maximum(poles[1], 0)
    return poles


def _fit_poles(points: Array, half: bool) -> Job[tuple[Array, Array]]:
    """The poles for (3, n) points, and the (3,) origin: on the centre plane and the keel line.

    The net starts stiff, so that it cannot fold, and relaxes as far as the noise allows.
    """
    poles = _initial_poles(points)
    energy = thin_plate_energy(*poles.shape[1:]) * points.shape[1] / (8 * poles[0].size)
    floor = np.full(poles.shape[1:], points[2].min() - _SAG)
    floor[0] += _SAG
    centre = keel = 0.0
    for done, stiffness in enumerate(_STIFFNESS):
        yield Progress(_STAGE, done, len(_STIFFNESS))
        feet = foot_points(poles, _to_port(points, centre))
        noise = 1.5 * np.median(np.abs(feet.distance))  # a robust standard deviation
        weights = cauchy_weights(feet.distance, max(6 * noise, 1e-3))
        if not half:
            centre += _centre_shift(feet, weights, points[1] > centre)
        yield Progress(_STAGE, done + 0.5, len(_STIFFNESS))
        stiffness = max(stiffness, min(_SMOOTHING * noise, _SMOOTHEST))
        poles = _step(poles, feet, weights, stiffness**2 * energy, floor, done)
        if done == _KEEL_ROUND:
            keel = _keel_line(poles, noise)
            floor = _floor(poles, points, keel, noise)
            on_floor = np.abs(poles[2, 0] - floor[0]) < 3 * noise + _LEVEL
            poles[2, 0, on_floor] = floor[0, on_floor]
            poles[2] = np.maximum(poles[2], floor)
    poles[2] -= keel
    return poles, np.array([0, centre, keel])


def fit_spline(scan: Scan) -> Job[SurfaceFit]:
    """One symmetric, closed surface with a flat transom and a deck that is straight across."""
    length = float(np.ptp(scan.even[0]))
    poles, origin = yield from _fit_poles(scan.even / length, scan.axes.half)
    net = Net(length * poles, (0, poles.shape[1] - 1)).untangled()
    points = mapped_points(scan, length * origin, _MAPPED)
    deviations = []
    for first in range(0, len(points), _CHUNK):
        yield Progress(_STAGE, 1, 1)
        chunk = _to_port(points[first : first + _CHUNK].T)
        deviations.append(foot_points(net.points, chunk).distance)
    return accepted(NetSurface(net), points, np.concatenate(deviations), scan.axes, length * origin)
