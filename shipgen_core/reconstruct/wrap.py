"""Wrap a NURBS surface round a scan: match each point to the surface, refit, and repeat."""

from dataclasses import dataclass, replace

import numpy as np

from ..errors import ShipGenError
from ..geometry.arrays import Array, Mask, cross, norm
from ..geometry.net import Net, rising
from ..geometry.net_surface import NetSurface
from ..geometry.spline import clamped, fitting
from ..geometry.surface import Surface
from ..jobs import Job, Progress
from .axes import Axes
from .scan import Scan, nearest, rough_side

MAPPED = 50_000  # the most points in a deviation map
_SPANS = {0: (6, 12), 1000: (9, 21), 8000: (13, 33)}  # up and along, from so many points on
_STIFFNESS = np.geomspace(0.3, 0.004, 14)  # against bending, in each round
_SMOOTHING = 50.0  # the least stiffness, for each unit of noise over the length
_SAG = 1.5e-3  # of the length: how far a pole may lie below the one before, or the lowest point
_KEEL_LAID, _LEVEL = 7, 5e-4  # the round that fixes the keel line, and how near to it is on it
_DAMPING = 0.02
_NUDGE, _CHUNK = 1e-5, 8000


@dataclass(frozen=True)
class Wrap:
    """A fitted surface, with the keel line at z = 0, and the points that it was fitted to."""

    surface: Surface
    points: Array  # (n, 3)
    deviations: Array  # (n,) m, positive outside the surface
    rms: float
    axes: Axes
    keel: float  # m above the file's origin
    warnings: tuple[str, ...]


@dataclass(frozen=True)
class _Match:
    """Each point's place (up, along) on the side or its rim, and its signed gap along a normal."""

    up: Array
    along: Array
    normal: Array
    gap: Array


def _at(poles: Array, up: Array, along: Array) -> Array:
    rows, columns = clamped(poles.shape[1] - 3, up), clamped(poles.shape[2] - 3, along)
    return np.einsum("anr,nr->an", columns @ poles.transpose(0, 2, 1), rows)


def _match_side(poles: Array, points: Array) -> _Match:
    ups, alongs = (np.linspace(0, 1, 3 * count) for count in poles.shape[1:])
    nodes = clamped(poles.shape[1] - 3, ups) @ poles @ clamped(poles.shape[2] - 3, alongs).T
    row, column = np.divmod(nearest(points, nodes.reshape(3, -1)), len(alongs))
    up, along = ups[row], alongs[column]
    for step in range(3):
        here = _at(poles, up, along)
        a = (_at(poles, up + _NUDGE, along) - here) / _NUDGE
        b = (_at(poles, up, along + _NUDGE) - here) / _NUDGE
        gap = points - here
        if step < 2:
            aa, ab, bb, ga, gb = (
                (p * q).sum(axis=0) for p, q in ((a, a), (a, b), (b, b), (gap, a), (gap, b))
            )
            area = 1.01 * aa * bb - ab * ab + 1e-300
            up = np.clip(up + np.clip((bb * ga - ab * gb) / area, -ups[1], ups[1]), 0, 1)
            along = np.clip(
                along + np.clip((aa * gb - ab * ga) / area, -alongs[1], alongs[1]), 0, 1
            )
    normal = cross(a, b)
    normal /= norm(normal) + 1e-300
    # A point beyond the rim draws the rim straight towards it.
    beyond = (up % 1 == 0) | (along % 1 == 0)
    outward = np.where((gap * normal).sum(axis=0) < 0, -gap, gap) / (norm(gap) + 1e-300)
    normal = np.where(beyond, outward, normal)
    return _Match(up, along, normal, (gap * normal).sum(axis=0))


def _match(poles: Array, points: Array) -> _Match:
    """To the side, or to the flat transom or deck if that is nearer."""
    side, run = _match_side(poles, points), np.linspace(0, 1, 200)
    up, along = np.append(run, 1 + 0 * run), np.append(0 * run, run)
    rim = _at(poles, up, along)
    tangent = np.reshape(np.gradient(rim.reshape(3, 2, -1), axis=2), (3, -1))
    normal = np.array([-tangent[2], 0 * up, tangent[0]]) / (
        np.hypot(tangent[0], tangent[2]) + 1e-300
    )
    node = nearest(points[::2], rim[::2])
    gap = ((points - rim[:, node]) * normal[:, node]).sum(axis=0)
    over = (points[1] < rim[1, node]) & (node > 0) & (node < len(up) - 1)
    on_cap = over & (np.abs(gap) < np.abs(side.gap))
    for face in (node < len(run), node >= len(run)):  # one that the scan missed holds no points
        if (on_cap & face & (points[1] < 0.6 * rim[1, node])).sum() < 0.15 * (on_cap & face).sum():
            on_cap &= ~face
    cap = _Match(up[node], along[node], normal[:, node], gap)
    return _Match(
        *(
            np.where(on_cap, c, s)
            for c, s in zip(vars(cap).values(), vars(side).values(), strict=True)
        )
    )


def _bending(rows: int, columns: int) -> Array:
    """The quadratic form of a net's second differences, for poles in order of column, then row."""

    def form(count: int, order: int) -> Array:
        # Measured against the spacing of a straight line's poles, which crowd at the ends.
        line = fitting(clamped, count - 3)[0] @ np.linspace(0, count - 3, 4 * (count - 3) + 1)
        slopes = np.diff(np.eye(count), axis=0) / np.sqrt(np.diff(line))[:, None]
        steps = slopes if order == 1 else np.diff(slopes / np.sqrt(np.diff(line))[:, None], axis=0)
        return steps.T @ steps

    along, up = np.kron(form(columns, 2), np.eye(rows)), np.kron(np.eye(columns), form(rows, 2))
    return along + 0.3 * up + 0.3 * np.kron(form(columns, 1), form(rows, 1))


def _solve_banded(matrix: Array, pull: Array, size: int) -> Array:
    """For a positive definite matrix that couples only neighbouring blocks of this size.

    It overwrites both arguments.
    """
    if len(pull) <= size:
        return np.linalg.solve(matrix, pull).astype(float)
    coupling, rest = matrix[:size, size : 2 * size], matrix[size:, size:]
    solved = np.linalg.solve(matrix[:size, :size], np.column_stack([coupling, pull[:size]]))
    passed = coupling.T @ solved
    rest[:size, :size] -= passed[:, :-1]
    pull[size : 2 * size] -= passed[:, -1]
    later = _solve_banded(rest, pull[size:], size)
    return np.concatenate([solved[:, -1] - solved[:, :-1] @ later[:size], later])


def _refit(
    poles: Array, match: _Match, weights: Array, bending: Array, floor: Array, laid: bool
) -> Array:
    """One damped Gauss-Newton step. A point touches four columns, so the sums go in blocks."""
    _, rows, columns = poles.shape
    now = poles.T.reshape(-1, 3)
    matrix, pull = np.zeros((now.size, now.size)), -(bending @ now).ravel()
    first, second = np.nonzero(bending)
    for axis in range(3):
        matrix[3 * first + axis, 3 * second + axis] = bending[first, second]
    matrix[np.diag_indices(now.size)] += _DAMPING
    up, along = clamped(rows - 3, match.up), clamped(columns - 3, match.along)
    spans = np.minimum((match.along * (columns - 3)).astype(int), columns - 4)
    for span in range(columns - 3):
        own, block = spans == span, slice(3 * rows * span, 3 * rows * (span + 4))
        across = up[own][:, :, None] * (match.normal[:, own] * weights[own]).T[:, None]
        slopes = (along[own, span : span + 4, None, None] * across[:, None]).reshape(-1, 12 * rows)
        matrix[block, block] += slopes.T @ slopes
        pull[block] += (match.gap * weights)[own] @ slopes
    pinned = np.zeros(poles.shape, dtype=bool)
    pinned[1, 0] = pinned[1, :, -1] = True  # the keel and the stem stay on the centre plane
    sinking = pull.reshape(poles.T.shape).T < 0
    pinned[1, :, 0] |= (poles[1, :, 0] <= 0) & sinking[1, :, 0]
    pinned[2] = (poles[2] <= floor) & sinking[2]
    pinned[2, 0] |= laid & (poles[2, 0] == floor[0])
    fixed = np.flatnonzero(pinned.T)
    matrix[fixed, fixed] += 1e9
    x, y, z = poles + _solve_banded(matrix, pull, 9 * rows).reshape(poles.T.shape).T
    return np.array(
        [rising(x, 0.0), np.maximum(y, 0) * ~pinned[1], np.maximum(rising(z.T, -_SAG).T, floor)]
    )


def _folded(points: Array, centre: float) -> Array:
    return np.array([points[0], np.abs(points[1] - centre), points[2]])


def _drift(match: _Match, weights: Array, port: Mask) -> float:
    """Towards the true centre plane, which leaves both sides equally far out."""
    squareness = [match.normal[1] * weights * side for side in (port, ~port)]
    gaps = [(side * weights) @ match.gap / (side @ side + 1) for side in squareness]
    return float(gaps[0] - gaps[1]) / 2


def _keel(poles: Array, noise: float) -> float:
    """The height of the keel line amidships, which noise does not lower."""
    x, _, z = _at(poles, np.zeros(101), np.linspace(0, 1, 101))
    amidships = np.abs(x - 0.5 * (poles[0].min() + poles[0].max())) < 0.25
    z = z[amidships | ~amidships.any()]
    return float(np.median(z[z <= np.percentile(z, 10) + 3 * noise]))


def _floor(poles: Array, points: Array, keel: float, noise: float) -> Array:
    """The least z of each pole. Drafts count from the keel line, so only a dome dips below it."""
    deep = points[0, points[2] < keel - 5 * noise - 2 * _LEVEL]
    near = np.abs(poles[0, ..., None] - deep[:: 1 + len(deep) // 200]) < 0.04
    return np.where(near.sum(axis=-1) > 2, points[2].min() - _SAG, keel)


def judged(gaps: Array, length: float, scan: Scan) -> tuple[float, float, tuple[str, ...]]:
    """The RMS and the greatest of the gaps, less strays, and warnings; unless the fit is bad."""
    far = np.abs(gaps) > 0.005 * length
    astray = far & (np.abs(gaps) > 6 * np.median(np.abs(gaps)))
    rms = float(np.sqrt(np.mean(gaps[~astray] ** 2)))
    if astray.mean() > 0.15 or rms > 0.0035 * length:
        raise ShipGenError(
            f"no hull fits these points: {far.mean():.0%} lie far from the best; "
            "remove superstructure and clutter, or check --up"
        )
    notes = list(scan.axes.doubts)
    if astray.mean() > 0.005:
        notes.append(f"{astray.mean():.1%} of the points lie far from the surface")
    return rms, float(np.abs(gaps[~astray]).max()), tuple(notes)


def wrap(scan: Scan) -> Job[Wrap]:
    """One symmetric, closed surface with a flat transom and a deck that is straight across."""
    length = float(np.ptp(scan.even[0]))
    points, centre = scan.even / length, 0.0
    spans = _SPANS[max(least for least in _SPANS if least <= points.shape[1])]
    to_rows, to_columns = (fitting(clamped, count)[0] for count in spans)
    rough = rough_side(_folded(points, 0), to_rows.shape[1], to_columns.shape[1])
    poles = to_rows @ rough @ to_columns.T
    poles[1] = np.maximum(poles[1], 0)
    bending = _bending(*poles.shape[1:]) * points.shape[1] / (8 * poles[0].size)
    floor = np.full(poles.shape[1:], points[2].min() - _SAG)
    floor[0] += _SAG
    for done, stiffness in enumerate(_STIFFNESS):
        yield Progress("Fitting a surface", done, len(_STIFFNESS))
        match = _match(poles, _folded(points, centre))
        noise = 1.5 * np.median(np.abs(match.gap))
        weights = 1 / np.sqrt(1 + (match.gap / max(6 * noise, 1e-3)) ** 2)
        centre += 0 if scan.axes.half else _drift(match, weights, points[1] > centre)
        yield Progress("Fitting a surface", done + 0.5, len(_STIFFNESS))
        stiffness = max(stiffness, min(_SMOOTHING * noise, 0.1))
        poles = _refit(poles, match, weights, stiffness**2 * bending, floor, done > _KEEL_LAID)
        if done == _KEEL_LAID:
            keel = _keel(poles, noise)
            floor = _floor(poles, points, keel, noise)
            poles[2, 0] = np.where(
                np.abs(poles[2, 0] - floor[0]) < 3 * noise + _LEVEL, floor[0], poles[2, 0]
            )
            poles[2] = np.maximum(poles[2], floor)

    net = Net(length * poles, (0, poles.shape[1] - 1)).untangled()
    origin = np.array([0, centre * length, keel * length])
    net = Net(net.points - (origin * [0, 0, 1])[:, None, None], net.seams)
    shown, parts = scan.points.T[:: 1 + (scan.points.shape[1] - 1) // MAPPED] - origin, []
    for start in range(0, len(shown), _CHUNK):
        yield Progress("Fitting a surface", 1, 1)
        parts.append(_match(net.points, _folded(shown[start : start + _CHUNK].T, 0)).gap)
    gaps = np.concatenate(parts)
    rms, deviation, notes = judged(gaps, length, scan)
    surface = NetSurface(net, deviation=deviation)
    return Wrap(
        surface,
        shown,
        gaps,
        rms,
        replace(scan.axes, centre=scan.axes.centre + origin[1]),
        origin[2],
        notes,
    )
