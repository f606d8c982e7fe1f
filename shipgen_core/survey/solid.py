"""A sound outer surface for an imported shape, whatever the faults of its faces."""

from dataclasses import dataclass

import numpy as np

from ..errors import ShipGenError
from ..surface.mesh import Mesh
from ..surface.skin import skin
from ..surface.slices import Slices
from .shape import Shape

_SAME_VOLUME = 0.01
_SYMMETRIC = 0.002  # of the beam, on average


@dataclass(frozen=True)
class Solid:
    surface: Mesh  # facing outwards
    symmetric: bool  # about y = 0


def is_symmetric(slices: Slices) -> bool:
    sides = slices.lanes
    return bool(np.abs(sides + sides[::-1, ::-1]).mean() < _SYMMETRIC * np.ptp(sides))


def solid(shape: Shape) -> Solid:
    """Its own faces if they close round the right volume, and otherwise the skin of its slices."""
    slices, own = shape.slices(), Mesh(shape.points.T, shape.faces)
    outer = skin(slices)
    if not outer.volume > 0:
        raise ShipGenError("it encloses no volume")
    closed = np.abs(own.area_vectors.sum(axis=0)).max() < 1e-6 * own.area
    if closed and abs(abs(own.volume) / outer.volume - 1) < _SAME_VOLUME:
        outer = Mesh(own.vertices, own.faces[:, :: 1 if own.volume > 0 else -1])
    return Solid(outer, is_symmetric(slices))
