"""A sound outer surface for an imported shape, whatever the faults of its faces."""

from dataclasses import dataclass

import numpy as np

from .body import DEFAULT_QUADS
from .hull import Hull
from .mesh import Mesh
from .slices import Slices

_SYMMETRIC = 0.002  # of the beam, on average


@dataclass(frozen=True)
class Solid:
    surface: Mesh  # facing outwards
    symmetric: bool  # about y = 0


def is_symmetric(slices: Slices) -> bool:
    sides = slices.lanes
    return bool(np.abs(sides + sides[::-1, ::-1]).mean() < _SYMMETRIC * np.ptp(sides))


def solid(hull: Hull, quads: int = DEFAULT_QUADS) -> Solid:
    return Solid(hull.body.mesh(quads), is_symmetric(hull.body.slices()))
