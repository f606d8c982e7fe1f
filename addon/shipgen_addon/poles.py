"""Dragging a surface's poles, and the curvature combs that show what that does."""

import numpy as np

from shipgen_core.geometry.arrays import Array, cross, divided, norm
from shipgen_core.geometry.net_surface import NetSurface
from shipgen_core.geometry.spline import clamped

Pole = tuple[int, int]  # its row from the keel, and its column from the stern
REACH = ("pole", "row", "column")
DIRECTIONS = {"freely": [0, 1, 2], "along x": [0], "along y": [1], "along z": [2]}
_TEETH = 6  # of a comb, in each span
_END_ON = 0.05  # sine of the angle within which an axis points at the viewer, and cannot be dragged
_COMB_HEIGHT = 0.2  # of the depth, for all but the sharpest tenth of a curve


def chosen(pole: Pole, reach: str) -> tuple[slice, slice]:
    """The part of (rows, columns, 3) poles that moves with this one."""
    row, column = (slice(index, index + 1) for index in pole)
    return slice(None) if reach == "column" else row, slice(None) if reach == "row" else column


def dragged(point: Array, ray: Array, direction: str) -> Array:
    """The least step in one of DIRECTIONS that takes a point nearest to a ray, (2, 3) points."""
    sight = (ray[1] - ray[0]) / np.linalg.norm(ray[1] - ray[0])
    across = np.eye(3) - np.outer(sight, sight)
    axes = np.eye(3)[:, DIRECTIONS[direction]]
    if np.linalg.norm(across @ axes) < _END_ON:
        return np.zeros(3)
    return axes @ np.linalg.lstsq(across @ axes, across @ (ray[0] - point), rcond=1e-9)[0]


def shifted(poles: Array, pole: Pole, reach: str, step: Array) -> Array:
    """(rows, columns, 3) poles after a step. Those on the centre plane stay on it."""
    found = poles.copy()
    found[chosen(pole, reach)] += step
    found[..., 1] = np.where(poles[..., 1] == 0, 0, np.maximum(found[..., 1], 0))
    return found


def _weights_at_pole(count: int, index: int) -> Array:
    """Of a curve's poles, at the Greville abscissa of one of them."""
    spans = count - 3
    knots = np.clip(index + np.arange(-2, 1), 0, spans) / spans
    return clamped(spans, knots.mean(keepdims=True))[0]


def _comb(poles: Array) -> tuple[Array, Array]:
    """(3, n) points on a curve of (3, k) poles, and its curvature vectors, 1/m."""
    spans = poles.shape[1] - 3
    step = 1e-3 / spans
    at = np.linspace(step, 1 - step, _TEETH * spans + 1)
    before, points, after = (poles @ clamped(spans, at + shift).T for shift in (-step, 0, step))
    tangent = (after - before) / 2
    bend = after - 2 * points + before
    return points, divided(cross(cross(tangent, bend), tangent), norm(tangent) ** 4)


def combs(surface: NetSurface, pole: Pole) -> list[Array]:
    """For the surface's curves along a pole's row and up its column: (n, 2, 3) teeth.

    A tooth stands on the convex side, and its length is in proportion to the curvature.
    """
    points, seams = surface.net.points, surface.net.seams
    row, column = pole
    patches = [points[:, foot : head + 1] for foot, head in zip(seams, seams[1:], strict=False)]
    number = min(int(np.searchsorted(seams, row, side="right")), len(patches)) - 1
    lengthwise = _weights_at_pole(patches[number].shape[1], row - seams[number]) @ patches[number]
    upright = [patch @ _weights_at_pole(points.shape[2], column) for patch in patches]
    found = []
    for curves in ([lengthwise], upright):
        feet, curvature = map(np.hstack, zip(*map(_comb, curves), strict=True))
        usual = max(float(np.percentile(norm(curvature), 90)), 0.1 / surface.length)
        teeth = curvature / np.maximum(norm(curvature) / 2, usual)  # capped at twice the usual
        found.append(
            np.array([feet, feet - _COMB_HEIGHT * surface.depth * teeth]).transpose(2, 0, 1)
        )
    return found
