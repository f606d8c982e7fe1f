"""Bodies stretched to fill the box from -1 to 1, with their proportions kept beside them."""

from dataclasses import dataclass

import numpy as np

from ...errors import ShipGenError
from ...geometry.arrays import Array
from ...geometry.mesh import Mesh
from ...geometry.solid import Solid
from ...geometry.sphere import SphereSurface
from ...jobs import Job
from .registration import register_sphere

POINTS = 2500  # in a cloud
_MISFIT = 0.08  # of the volume
_MATCHED = 16_000  # points to which the sphere is registered


@dataclass(frozen=True)
class Box:
    """In m."""

    low: Array
    size: Array

    @classmethod
    def around(cls, points: Array) -> "Box":
        return cls(points.min(axis=0), np.ptp(points, axis=0))

    @classmethod
    def of(cls, length: float, proportions: Array) -> "Box":
        """From x = 0 and z = 0, astride the centre plane."""
        size = length * np.exp([0, *proportions])
        return cls(size * [0, -0.5, 0], size)

    @property
    def proportions(self) -> Array:
        """(2,): ln of breadth and height over length."""
        return np.log(self.size[1:] / self.size[0])

    def enter(self, points: Array) -> Array:
        return 2 * (points - self.low) / self.size - 1

    def leave(self, points: Array) -> Array:
        return self.low + 0.5 * (points + 1) * self.size


@dataclass(frozen=True)
class Example:
    """One body as the networks see it, inside its box."""

    cloud: Array  # (POINTS, 3)
    vertices: Array  # (v, 3) of the morphed sphere
    box: Box


def example(body: Solid) -> Job[Example]:
    surface = body.surface
    rng = np.random.default_rng(0)
    box = Box.around(surface.vertices[np.unique(surface.faces)])
    points, normals = Mesh(box.enter(surface.vertices), surface.faces).scatter(_MATCHED, rng)
    vertices = yield from register_sphere(points, normals, body.symmetric)
    share = SphereSurface(box.leave(vertices)).mesh().volume / surface.volume
    if abs(share - 1) > _MISFIT:
        raise ShipGenError(
            f"a sphere does not morph onto it, and encloses {share:.0%} of its volume; "
            "it must be one piece, with no hole through it"
        )
    return Example(box.enter(surface.sample(POINTS, rng)), vertices, box)
