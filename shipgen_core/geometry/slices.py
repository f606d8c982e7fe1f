"""A hull as a stack of waterlines: a view from which its drag and its room are measured.

The stack is cut into bands at each crease, ledge and draft of interest. A band holds a few
waterlines from just above its foot to just below its head, so the surface is smooth within
it and integrals over height converge fast.

From here outwards, x runs forward, y to port, and z up from the keel line.
"""

from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Any, ClassVar, Self

import numpy as np

from .arrays import Array, clustered, interpolate, norm
from .envelope import Envelope

ROWS = 7
LEVELS = clustered(ROWS - 1)  # a band's waterlines, as fractions of its height


def lagrange(nodes: Array, at: np.ndarray) -> np.ndarray:
    """(nodes, points): the weights that interpolate values at `nodes` to the points `at`."""
    powers = np.ones((len(nodes), len(at)), dtype=at.dtype)
    for degree in range(1, len(nodes)):
        np.multiply(powers[degree - 1], at, out=powers[degree])
    return np.linalg.inv(np.vander(nodes, increasing=True)).T.astype(at.dtype) @ powers


@cache
def _weights(rows: int) -> Array:
    nodes, weights = np.polynomial.legendre.leggauss(rows)
    return 0.5 * lagrange(clustered(rows - 1), 0.5 + 0.5 * nodes) @ weights


def panels(x: Array, y: Array, z: Array) -> Array:
    """(3, ..., rows - 1, points - 1) outward vector areas of the quads between waterlines, m².

    Unlike the sum of its two triangles, a quad's vector area does not grow when it shears.
    """
    rise = 0.5 * np.diff(z)[..., None]
    up_x, up_y = (v[..., 1:, 1:] - v[..., :-1, :-1] for v in (x, y))
    down_x, down_y = (v[..., :-1, 1:] - v[..., 1:, :-1] for v in (x, y))
    plan = 0.5 * (down_y * up_x - down_x * up_y)
    return np.array(np.broadcast_arrays(-rise * (up_y + down_y), rise * (up_x + down_x), plan))


@dataclass(frozen=True)
class Slices:
    """A symmetric hull, in m, or with a leading axis a batch of them.

    A waterline's first point is the transom's edge.
    """

    edges: Array  # (bands + 1,) heights, from the lowest point up
    z: Array  # (rows,)
    x: Array  # (rows, points), stern to bow
    y: Array
    envelope: Envelope | None = field(default=None, kw_only=True)  # that they were cut from
    _BREADTHS: ClassVar[tuple[str, ...]] = ("y",)

    @property
    def band_rows(self) -> int:
        return self.z.shape[-1] // (self.edges.shape[-1] - 1)

    @cached_property
    def dz(self) -> Array:
        """(rows,) weights that integrate over height."""
        return (np.diff(self.edges)[..., None] * _weights(self.band_rows)).reshape(self.z.shape)

    @cached_property
    def panels(self) -> Array:
        return panels(self.x, self.y, self.z)

    @cached_property
    def panel_areas(self) -> Array:
        return norm(self.panels)

    def below(self, height: float) -> "Slices":
        """The part of one hull under a height. Within a band, it is interpolated."""
        slack, rows = 1e-9 * np.ptp(self.edges), self.band_rows
        band = int(np.clip(np.searchsorted(self.edges, height - slack), 1, len(self.edges) - 1))
        edges, whole = self.edges[: band + 1].copy(), (band - 1) * rows
        if height > edges[-1] - slack:
            if band == len(self.edges) - 1:
                return self
            z, blend = self.z[: band * rows], np.eye(rows)
        else:
            edges[-1], old = height, self.z[whole : whole + rows]
            new = edges[-2] + (height - edges[-2]) * clustered(rows - 1)
            z = np.append(self.z[:whole], new)
            blend = np.array([np.interp(new, old, row) for row in np.eye(rows)]).T

        def lower(values: Array) -> Array:
            top = blend @ values[..., whole : whole + rows, :]
            return np.concatenate([values[..., :whole, :], top], axis=-2)

        lowered: dict[str, Any] = {name: lower(getattr(self, name)) for name in self._BREADTHS}
        return replace(self, edges=edges, z=z, x=lower(self.x), **lowered)

    def scaled(self, factors: Array) -> Self:
        """Stretched by (3,) factors along the axes."""
        x, y, z = factors
        wider: dict[str, Any] = {name: y * getattr(self, name) for name in self._BREADTHS}
        return replace(self, edges=z * self.edges, z=z * self.z, x=x * self.x, **wider)

    def closed(self) -> "Slices":
        """The half-breadths, with each waterline led across its transom to the centre plane."""
        x = np.concatenate([self.x[..., :1], self.x], axis=-1)
        y = np.concatenate([0 * self.y[..., :1], self.y], axis=-1)
        return Slices(self.edges, self.z, x, y)

    def at_stations(self, stations: Array, values: Array | None = None) -> Array:
        """(rows, k): the half-breadths, or other values, at (k,) stations; 0 beyond the ends."""
        at = stations[..., None, :]
        inside = (at >= self.x[..., :1]) & (at <= self.x[..., -1:])
        return inside * interpolate(at, self.x, self.y if values is None else values)

    def section_areas(self, stations: Array) -> Array:
        return 2 * np.einsum("...r,...rk->...k", self.dz, self.at_stations(stations))

    def hulls(self) -> list[tuple["Slices", float]]:
        """Each separate hull that reaches the top, with the y of its centre of volume."""
        return [(self, 0.0)]

    def canoe_bottom(self) -> float:
        """The height of the hull's own bottom, where a fin keel reaches below it."""
        return 0.0

    def core(self) -> "Slices":
        """The symmetric part that is unbroken from the centre plane outwards."""
        return self
