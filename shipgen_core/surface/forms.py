"""The editable forms of a parametric hull, or of a surface that was fitted to points."""

import numpy as np
from numpy.typing import ArrayLike

from ..errors import ShipGenError
from ..hull.checks import as_sound_hull
from ..hull.parameters import COLUMN, Array
from ..options import Option
from .approximate import approximate
from .cavity import CavityLoft
from .loft import HullLoft
from .mesh import Mesh
from .nurbs import Nurbs
from .quads import QuadMesh, close, sample
from .sphere import Morph
from .spline import clamped, subdivided

Hullform = ArrayLike | Nurbs | Morph
DEFAULT_QUADS = 9800
QUADS = Option("the most quads in a mesh", range=(500, 2_000_000), whole=True)
POINTS = Option("the number of points", range=(1, 10_000_000), whole=True)
TOLERANCE = 5e-4  # of the length, for NURBS
_TOLERANCE = Option("", range=(5e-5, 0.01))
_THINNEST = 5e-4  # of the length, for a shell
_MARGIN = 0.8  # of that, since errors are only sampled
_SLENDER = 0.006  # of the beam or depth: closer still, to keep a slender hull's volume
_MOST_POLES = 12_000
_CAGE_TOLERANCE, _CAGE_POLES = 1e-3, 330


def quad_mesh(hull: Hullform, quads: int = DEFAULT_QUADS) -> QuadMesh:
    """A closed mesh of at most so many quads, with its vertices on the hull.

    A morphed sphere keeps the quads that it has.
    """
    QUADS.check("quads", quads)
    if isinstance(hull, Morph):
        return hull.quad_mesh()
    if isinstance(hull, Nurbs):
        return close(hull.resampled(int(0.5 * quads - 3 * quads**0.5)))
    table = as_sound_hull(hull)
    draft = table[0, [0, COLUMN["Dd"], COLUMN["WL"]]].prod()
    return close(sample(HullLoft(table), quads, draft))


def cage(hull: Hullform) -> QuadMesh:
    """A few hundred quads whose Catmull-Clark surface, with their creases, lies on the hull."""
    if isinstance(hull, Morph):
        return hull.quad_mesh()
    if isinstance(hull, Nurbs):
        return close(hull.resampled(_CAGE_POLES - 50, subdivided), cage=True)
    loft = HullLoft(as_sound_hull(hull))
    return close(
        approximate(loft, subdivided, _CAGE_TOLERANCE * loft.length, _CAGE_POLES)[0], cage=True
    )


def nurbs(hull: Hullform, tolerance: float = TOLERANCE) -> Nurbs | Morph:
    """Patches within a tolerance, as a share of the length, of the exact surface."""
    _TOLERANCE.check("tolerance", tolerance)
    if isinstance(hull, Nurbs | Morph):
        return hull
    loft = HullLoft(table := as_sound_hull(hull))
    girth = np.clip(table[0, [COLUMN["Bd"], COLUMN["Dd"]]].min(), 0.01, None)
    aim = min(_MARGIN * tolerance, _SLENDER * girth) * loft.length
    net, deviation = approximate(loft, clamped, aim, _MOST_POLES)
    if not deviation <= max(tolerance, TOLERANCE) * loft.length:
        raise ShipGenError(
            f"the hull is too contorted for NURBS: the best surface is {deviation:.3g} m from it, "
            f"over the limit of {TOLERANCE:.2%} of its length; `check` names its unfair features"
        )
    return Nurbs(net, deviation)


def shell(hull: Hullform, thickness: float) -> list[Nurbs | Morph]:
    """The outside of a shell so many m thick, and the cavity to cut from it."""
    if isinstance(hull, Nurbs | Morph):
        raise ShipGenError("a shell needs a parametric hull, such as a fit's parameters")
    table = as_sound_hull(hull)
    length = float(table[0, 0])
    Option("", unit="m", range=(_THINNEST * length, length)).check("thickness", thickness)
    # Dense points serve as poles: such a surface cannot overshoot, and so cannot pierce the shell.
    cavity = sample(CavityLoft(table, thickness), 12_000)
    return [
        nurbs(table, float(np.clip(0.1 * thickness / length, 5e-5, TOLERANCE))),
        Nurbs(cavity, 0.0),
    ]


def mesh(hull: Hullform, quads: int = DEFAULT_QUADS) -> Mesh:
    """The quad mesh, as triangles."""
    return hull.triangles() if isinstance(hull, Morph) else quad_mesh(hull, quads).triangles()


def point_cloud(hull: Hullform, count: int = 2500, seed: int = 0) -> Array:
    """(count, 3) points spread uniformly over a hull, deck included."""
    POINTS.check("the number of points", count)
    return mesh(hull).sample(count, np.random.default_rng(seed))
