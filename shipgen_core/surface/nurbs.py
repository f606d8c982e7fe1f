"""A closed hull as cubic NURBS patches with clamped, uniform knots and unit weights."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..hull.parameters import Array
from .loft import stacked
from .net import Net
from .spline import Basis, chained, clamped, fitting, places

_ACROSS = np.linspace(1, -1, 4)[:, None]  # the poles of a straight line to the mirror image


@dataclass(frozen=True)
class Patch:
    """`poles` (u, v, 3) in m. The cross product of the u and v directions points outwards."""

    name: str
    poles: Array

    def knots(self, direction: int) -> tuple[list[float], list[int]]:
        """The distinct knots along u (0) or v (1), and their multiplicities."""
        spans = self.poles.shape[direction] - 3
        return np.linspace(0, 1, spans + 1).tolist(), [4, *[1] * (spans - 1), 4]

    def points(self, u: Array, v: Array) -> Array:
        """(u, v, 3) points of the surface, at parameters from 0 to 1."""
        rows, columns = (
            clamped(n - 3, at) for n, at in zip(self.poles.shape, (u, v), strict=False)
        )
        return (rows @ self.poles.transpose(2, 0, 1) @ columns.T).transpose(1, 2, 0)


@dataclass(frozen=True)
class Nurbs:
    """The poles of the port side, and their surface's greatest distance from its source, m."""

    net: Net
    deviation: float

    @property
    def length(self) -> float:
        return self.net.length

    @property
    def patches(self) -> list[Patch]:
        """Both sides, and the bottom, transom and deck. Neighbours share their edge's poles."""
        poles, found = self.net.points.transpose(1, 2, 0), []
        rims = {"bottom": poles[0, ::-1], "deck": poles[-1]}
        for number, (foot, head) in enumerate(pairwise(self.net.seams), 1):
            side = poles[foot : head + 1]
            found.append(Patch(f"port {number}", side))
            found.append(Patch(f"starboard {number}", side[:, ::-1] * [1, -1, 1]))
            rims[f"transom {number}"] = side[:, 0]
        for name, rim in rims.items():
            if rim[:, 1].any():
                cap = np.repeat(rim[None], len(_ACROSS), axis=0)
                cap[..., 1] *= _ACROSS
                found.append(Patch(name, cap))
        return found

    def resampled(self, cells: int, basis: Basis | None = None) -> Net:
        """About so many cells of points on the side, or of poles in another basis."""
        spans, columns = np.diff(self.net.seams) - 2, self.net.points.shape[2] - 3
        density = np.sqrt(cells / (spans.sum() * columns))

        def convert(old: int) -> Array:
            new = max(int(old * density), 2)
            if basis is None:
                return clamped(old, np.linspace(0, 1, new + 1))
            return fitting(basis, new)[0] @ clamped(old, places(new))

        blocks = [convert(old) for old in spans.tolist()]
        points = chained(blocks) @ self.net.points @ convert(columns).T
        return Net(points, stacked([block[:, 0] for block in blocks])[1]).untangled()
