"""The foot points of a cloud on one patch of a hull's port side, or on its transom or deck.

Gauss-Newton steps from the nearest node of a grid, as in point inversion (Piegl and Tiller, The
NURBS Book). Poles are (3, rows, columns), and points (3, n).
"""

from dataclasses import dataclass

import numpy as np

from ..geometry.arrays import Array, Mask, cross, divided, dot, unit
from ..geometry.spline import clamped
from .scan import nearest

_STEPS = 2
_NUDGE = 1e-5  # of a parameter, for finite differences
_DAMPING = 1.01  # keeps the step finite where the two tangents are parallel
_RIM = np.linspace(0, 1, 200)
_INNER, _LEAST_INNER = 0.6, 0.15  # of a flat's breadth, and of its points that must lie within that


@dataclass(frozen=True)
class FootPoints:
    """Each point's parameters on the side or its rim, and its signed distance along a normal."""

    up: Array  # (n,) from 0 to 1
    along: Array
    normal: Array  # (3, n), outwards
    distance: Array

    def where(self, chosen: Mask, others: "FootPoints") -> "FootPoints":
        pairs = zip(vars(self).values(), vars(others).values(), strict=True)
        return FootPoints(*(np.where(chosen, own, other) for own, other in pairs))


def surface_points(poles: Array, up: Array, along: Array) -> Array:
    """(3, n), at (n,) pairs of parameters."""
    rows = clamped(poles.shape[1] - 3, up)
    columns = clamped(poles.shape[2] - 3, along)
    return np.einsum("anr,nr->an", columns @ poles.transpose(0, 2, 1), rows)


def _frame(poles: Array, up: Array, along: Array) -> tuple[Array, Array, Array]:
    """The surface's points, and its derivatives up and along."""
    here = surface_points(poles, up, along)
    upward = (surface_points(poles, up + _NUDGE, along) - here) / _NUDGE
    forward = (surface_points(poles, up, along + _NUDGE) - here) / _NUDGE
    return here, upward, forward


def _in_tangents(offset: Array, a: Array, b: Array) -> tuple[Array, Array]:
    """The multiples of two tangents whose sum comes nearest to an offset."""
    aa, ab, bb = dot(a, a), dot(a, b), dot(b, b)
    on_a, on_b = dot(offset, a), dot(offset, b)
    determinant = _DAMPING * aa * bb - ab * ab
    return divided(bb * on_a - ab * on_b, determinant), divided(aa * on_b - ab * on_a, determinant)


def _on_side(poles: Array, points: Array) -> FootPoints:
    ups, alongs = (np.linspace(0, 1, 3 * count) for count in poles.shape[1:])
    nodes = clamped(poles.shape[1] - 3, ups) @ poles @ clamped(poles.shape[2] - 3, alongs).T
    row, column = np.divmod(nearest(points, nodes.reshape(3, -1)), len(alongs))
    up, along = ups[row], alongs[column]
    for _ in range(_STEPS):  # each of at most one cell of the grid
        here, upward, forward = _frame(poles, up, along)
        rise, run = _in_tangents(points - here, upward, forward)
        up = np.clip(up + np.clip(rise, -ups[1], ups[1]), 0, 1)
        along = np.clip(along + np.clip(run, -alongs[1], alongs[1]), 0, 1)
    here, upward, forward = _frame(poles, up, along)
    offset = points - here
    normal = unit(cross(upward, forward))
    # Beyond the rim, the distance is to the rim itself, and not to its tangent plane.
    beyond = (up % 1 == 0) | (along % 1 == 0)
    outward = unit(np.where(dot(offset, normal) < 0, -offset, offset))
    normal = np.where(beyond, outward, normal)
    return FootPoints(up, along, normal, dot(offset, normal))


def foot_points(poles: Array, points: Array) -> FootPoints:
    """On the side, or on the flat transom or deck if that is nearer."""
    side = _on_side(poles, points)
    up = np.append(_RIM, np.ones_like(_RIM))  # up the transom's edge, then along the deck's
    along = np.append(np.zeros_like(_RIM), _RIM)
    rim = surface_points(poles, up, along)
    tangent = np.reshape(np.gradient(rim.reshape(3, 2, -1), axis=2), (3, -1))
    normal = unit(np.array([-tangent[2], np.zeros_like(up), tangent[0]]))
    node = nearest(points[::2], rim[::2])
    distance = dot(points - rim[:, node], normal[:, node])
    within = (points[1] < rim[1, node]) & (node > 0) & (node < len(up) - 1)
    on_flat = within & (np.abs(distance) < np.abs(side.distance))
    # A flat that the scan missed has points only round its edge, and those belong to the side.
    inner = points[1] < _INNER * rim[1, node]
    for flat in (node < len(_RIM), node >= len(_RIM)):
        if (on_flat & flat & inner).sum() < _LEAST_INNER * (on_flat & flat).sum():
            on_flat &= ~flat
    return FootPoints(up[node], along[node], normal[:, node], distance).where(on_flat, side)
