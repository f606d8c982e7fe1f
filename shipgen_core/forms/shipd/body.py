"""A Ship-D vector as a hull."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ...errors import ShipGenError
from ...geometry.approximate import approximate
from ...geometry.arrays import Array
from ...geometry.body import CAGE_POLES, DEFAULT_QUADS, TOLERANCE, Body
from ...geometry.hull import Hull
from ...geometry.net_surface import NetSurface
from ...geometry.quads import QuadMesh, close, sample
from ...geometry.slices import Slices
from ...geometry.spline import clamped, subdivided
from ...geometry.surface import Surface
from .form import Form
from .loft import HullLoft
from .parameters import COLUMN
from .slicing import slice_hulls
from .variables import overhangs
from .waterline import waterlines

_MARGIN = 0.8  # of a tolerance, since errors are only sampled
_SLENDER = 0.006  # of the beam or depth: closer still, to keep a slender hull's volume
_MOST_POLES = 12_000
_CAGE_TOLERANCE = 1e-3  # of the length


@dataclass(frozen=True, eq=False)
class ShipDBody(Body):
    vector: Array  # (45,), sound

    @property
    def length(self) -> float:
        return float(self.vector[0] + np.sum(overhangs(Form(self.vector[None]))))

    @property
    def nominal_length(self) -> float:
        return float(self.vector[0])

    @property
    def depth(self) -> float:
        return float(self.vector[0] * self.vector[COLUMN["Dd"]])

    @property
    def draft(self) -> float:
        return float(self.depth * self.vector[COLUMN["WL"]])

    def slices(self, *drafts: float) -> Slices:
        return next(slice_hulls(self.vector[None], np.array(drafts) / self.depth))

    @classmethod
    def slice_each(cls, bodies: Sequence[Self], drafts: ArrayLike) -> Iterator[Slices]:
        cuts = np.atleast_2d(np.transpose(drafts) / np.array([body.depth for body in bodies])).T
        return slice_hulls(np.array([body.vector for body in bodies]), cuts)

    def half_breadths(self, x: Array, z: Array) -> Array:
        heights, row = np.unique(z, return_inverse=True)
        form = Form(self.vector[None]).repeated(len(heights))
        inside = (heights >= 0) & (heights <= form.depth * (1 + 1e-12))
        lines = waterlines(form, np.clip(heights, 0, form.depth))[row]
        return np.where(inside[row], lines.half_breadth(self.vector[0] - x), 0)

    def quad_mesh(self, quads: int = DEFAULT_QUADS) -> QuadMesh:
        return close(sample(HullLoft(self.vector[None]), quads, self.draft))

    def cage(self) -> QuadMesh:
        loft = HullLoft(self.vector[None])
        net, _ = approximate(loft, subdivided, _CAGE_TOLERANCE * loft.length, CAGE_POLES)
        return close(net, cage=True)

    def surface(self, tolerance: float = TOLERANCE) -> NetSurface:
        loft = HullLoft(self.vector[None])
        girth = max(self.vector[[COLUMN["Bd"], COLUMN["Dd"]]].min(), 0.01)
        aim = min(_MARGIN * tolerance, _SLENDER * girth) * loft.length
        net, deviation = approximate(loft, clamped, aim, _MOST_POLES)
        if not deviation <= max(tolerance, TOLERANCE) * loft.length:
            raise ShipGenError(
                f"the hull is too contorted for NURBS: the best surface is {deviation:.3g} m from "
                f"it, over the limit of {TOLERANCE:.2%} of its length; repair its unfair features"
            )
        return NetSurface(net, deviation=deviation)

    def shell(self, thickness: float) -> tuple[Surface, Surface]:
        tolerance = float(np.clip(0.1 * thickness / self.vector[0], 5e-5, TOLERANCE))
        return self.surface(tolerance).shell(thickness)


def shipd_hull(vector: Array) -> Hull:
    """From (45,) sound parameters."""
    body = ShipDBody(vector)
    return Hull(body, body.draft, vector)
