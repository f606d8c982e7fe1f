"""What a hull's geometry offers, whether it is held as equations, as a surface or as faces."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import ArrayLike

from ..errors import NeedsFit, ShipGenError
from .arrays import Array
from .envelope import Envelope
from .mesh import Mesh
from .quads import QuadMesh
from .skin import skin
from .slices import Slices

if TYPE_CHECKING:
    from .surface import Surface

DEFAULT_QUADS = 9800
TOLERANCE = 5e-4  # of the length, for NURBS
CAGE_POLES = 330


def _unfitted(form: str) -> NeedsFit:
    return NeedsFit(f"an imported hull has no {form}", "`shipgen fit` makes one")


class Body(ABC):
    """In m, with x forward, y to port, and z up from the keel line."""

    @property
    @abstractmethod
    def length(self) -> float:
        """Overall."""

    @property
    def nominal_length(self) -> float:
        """By which its objectives are made free of scale."""
        return self.length

    @property
    @abstractmethod
    def depth(self) -> float:
        """From the keel line to the lowest point of the deck's edge."""

    @property
    def draft(self) -> float | None:
        """The design draft, if it has one."""
        return None

    def fault(self) -> str | None:
        """Why it is no sound surface, if it is not. Most bodies are sound by construction."""
        return None

    def deck_above(self, draft: float) -> float:
        """The depth, or if that deck is awash, the height of the next."""
        return self.depth

    @property
    def outside(self) -> Envelope | None:
        """Its own faces, if that is how it is held."""
        return None

    def envelope(self, slices: Slices | None = None) -> Envelope:
        """Those, or else the skin of its slices, which may be at hand."""
        if self.outside:
            return self.outside
        slices = slices or self.slices()
        return slices.envelope or skin(slices)

    @abstractmethod
    def slices(self, *drafts: float) -> Slices:
        """Its waterlines, with one at each of the drafts."""

    @classmethod
    def slice_each(cls, bodies: Sequence[Self], drafts: ArrayLike) -> Iterator[Slices]:
        """The same for a batch, each at its own drafts, (n,) or (n, k)."""
        return (
            body.slices(*np.ravel(own))
            for body, own in zip(bodies, np.asarray(drafts), strict=True)
        )

    def half_breadths(self, x: Array, z: Array) -> Array:
        """At (n,) points; zero outside it."""
        slices = self.slices()
        stations, station = np.unique(x, return_inverse=True)
        y = slices.at_stations(stations)
        position = np.interp(z, slices.z, np.arange(len(slices.z)))
        row = np.minimum(position.astype(int), len(slices.z) - 2)
        lower, upper = y[row, station], y[row + 1, station]
        inside = (z >= slices.edges[0]) & (z <= slices.edges[-1])
        return inside * (lower + (position - row) * (upper - lower))

    def mesh(self, quads: int = DEFAULT_QUADS) -> Mesh:
        """Closed, and facing outwards."""
        return self.quad_mesh(quads).triangles()

    def quad_mesh(self, quads: int = DEFAULT_QUADS) -> QuadMesh:
        raise _unfitted("quad mesh")

    def cage(self) -> QuadMesh:
        raise _unfitted("subdivision cage")

    def surface(self, tolerance: float = TOLERANCE) -> "Surface":
        raise _unfitted("NURBS surface")

    def shell(self, thickness: float) -> tuple["Surface", "Surface"]:
        """The outside of a shell so many m thick, and the cavity to cut from it."""
        raise ShipGenError("a shell needs a parametric hull or a NURBS surface, such as a fit")
