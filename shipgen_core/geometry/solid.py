"""A hull's closed surface, for the methods that need to know whether half of it will do."""

from dataclasses import dataclass

import numpy as np

from .body import DEFAULT_QUADS
from .hull import Hull
from .mesh import Mesh
from .search import pierce

_SYMMETRIC = 0.002  # of the beam, on average
_RAYS = 500


@dataclass(frozen=True)
class Solid:
    surface: Mesh  # facing outwards
    symmetric: bool  # about y = 0


def is_symmetric(mesh: Mesh) -> bool:
    """Whether rays athwartships meet it as far to port as to starboard."""
    low, size = mesh.points.min(axis=1), np.ptp(mesh.points, axis=1)
    origins = (low + size * np.random.default_rng(0).random((_RAYS, 3))) * [1, 0, 1]
    hits = pierce(mesh, origins.T, np.array([0.0, 1.0, 0.0]))
    offset = np.abs(np.bincount(hits.line, hits.distance)).sum()
    return bool(offset <= _SYMMETRIC * size[1] * len(hits.line))


def solid(hull: Hull, quads: int = DEFAULT_QUADS) -> Solid:
    mesh = hull.body.mesh(quads)
    return Solid(mesh, is_symmetric(mesh))
