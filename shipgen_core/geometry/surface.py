"""A closed body as cubic NURBS patches, with clamped, uniform knots and unit weights."""

from abc import abstractmethod
from dataclasses import KW_ONLY, dataclass
from functools import cached_property

import numpy as np

from .arrays import Array
from .body import Body
from .datum import Sections
from .envelope import Envelope
from .slices import Slices
from .slicing import slice_mesh
from .spline import clamped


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


@dataclass(frozen=True, eq=False)
class Surface(Body):
    """Creased control nets. Its layouts differ only in how the nets are joined."""

    _: KW_ONLY
    deviation: float = 0.0  # the greatest distance from what it was made to follow, m
    draft: float | None = None

    @property
    @abstractmethod
    def patches(self) -> list[Patch]:
        """Neighbours share their edge's poles."""

    @cached_property
    def depth(self) -> float:
        return Sections(self.mesh()).deck()

    def slices(self, *drafts: float) -> Slices:
        return slice_mesh(Envelope.of(self.mesh()), drafts, self.depth)

    def surface(self, tolerance: float = 0.0) -> "Surface":
        return self
