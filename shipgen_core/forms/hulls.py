"""Whatever may stand for a hull becomes one here, and gives its editable forms."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..geometry.arrays import Array
from ..geometry.body import DEFAULT_QUADS, TOLERANCE, Body
from ..geometry.hull import Hull
from ..geometry.mesh import Mesh
from ..geometry.quads import QuadMesh
from ..geometry.surface import Surface
from ..options import Option
from .shipd.body import shipd_hull
from .shipd.checks import as_sound_hull, as_sound_hulls

HullLike = Hull | Body | ArrayLike  # the last is Ship-D's parameters
QUADS = Option("the most quads in a mesh", range=(500, 2_000_000), whole=True)
POINTS = Option("the number of points", range=(1, 10_000_000), whole=True)
_TOLERANCE = Option("", range=(5e-5, 0.01))


def as_hull(given: HullLike) -> Hull:
    if isinstance(given, Hull):
        return given
    if isinstance(given, Body):
        return Hull(given, given.draft)
    return shipd_hull(as_sound_hull(given)[0])


def each_hull(given: HullLike | Sequence[HullLike]) -> list[Hull]:
    """From one hull, several of any origin, or a table of parameters."""
    members: Sequence[Any] = given if isinstance(given, list | tuple) else [given]
    if any(isinstance(member, Hull | Body) for member in members):
        return list(map(as_hull, members))
    return list(map(shipd_hull, as_sound_hulls(given)))  # type: ignore[arg-type]


def quad_mesh(hull: HullLike, quads: int = DEFAULT_QUADS) -> QuadMesh:
    """A closed mesh of at most so many quads, with its vertices on the hull.

    A morphed sphere keeps the quads that it has.
    """
    QUADS.check("quads", quads)
    return as_hull(hull).body.quad_mesh(quads)


def mesh(hull: HullLike, quads: int = DEFAULT_QUADS) -> Mesh:
    """The quad mesh as triangles, or an imported hull's outer faces."""
    QUADS.check("quads", quads)
    return as_hull(hull).body.mesh(quads)


def cage(hull: HullLike) -> QuadMesh:
    """A few hundred quads whose Catmull-Clark surface, with their creases, lies on the hull."""
    return as_hull(hull).body.cage()


def nurbs(hull: HullLike, tolerance: float = TOLERANCE) -> Surface:
    """Patches within a tolerance, as a share of the length, of the exact surface.

    They keep the hull's design draft.
    """
    _TOLERANCE.check("tolerance", tolerance)
    given = as_hull(hull)
    return replace(given.body.surface(tolerance), draft=given.draft)


def point_cloud(hull: HullLike, count: int = 2500, seed: int = 0) -> Array:
    """(count, 3) points spread uniformly over a hull, deck included."""
    POINTS.check("the number of points", count)
    return mesh(hull).sample(count, np.random.default_rng(seed))


def offsets(hull: HullLike, x: ArrayLike, z: ArrayLike) -> Array:
    """Half-breadths at x and z, which broadcast, in m; zero outside the hull."""
    along, up = np.broadcast_arrays(np.asarray(x, dtype=float), np.asarray(z, dtype=float))
    return as_hull(hull).body.half_breadths(along.ravel(), up.ravel()).reshape(up.shape)
