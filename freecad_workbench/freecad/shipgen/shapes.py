"""FreeCAD's shapes, meshes and points, in mm, to and from arrays in m."""

from typing import Any

import FreeCAD
import numpy as np
import Part
from shipgen_addon.drawing import transformed

from shipgen_core.errors import ShipGenError
from shipgen_core.geometry.arrays import Array
from shipgen_core.geometry.surface import Patch, Surface

MM = 1000.0


def vectors(points: Array) -> list[Any]:
    return [FreeCAD.Vector(*point) for point in (MM * np.reshape(points, (-1, 3))).tolist()]


def array(points: Any) -> Array:
    return np.array([tuple(point) for point in points], dtype=float).reshape(-1, 3) / MM


def _face(patch: Patch) -> Any:
    surface, (knots, counts) = (
        Part.BSplineSurface(),
        zip(patch.knots(0), patch.knots(1), strict=True),
    )
    surface.buildFromPolesMultsKnots(
        [vectors(row) for row in patch.poles], *counts, *knots, False, False, 3, 3
    )
    return surface.toShape()


def _sewn(faces: list[Any], length: float) -> Any:
    joined = Part.makeCompound(faces)
    joined.sewShape(1e-8 * MM * length)
    if len(joined.Shells) != 1 or not joined.Shells[0].isClosed():
        raise ShipGenError("the hull's patches do not close into one shell")
    return joined.Shells[0]


def shell(surface: Surface) -> Any:
    return _sewn([_face(patch) for patch in surface.patches], surface.length)


def solid(surface: Surface) -> Any:
    return Part.Solid(shell(surface))


def hollow(outside: Surface, cavity: Surface) -> Any:
    """The solid between the two, open at the deck.

    The cavity is known to cross nothing but the deck, so only that is intersected with it. A
    boolean cut would take ten times as long to find that out.
    """
    plating = {patch.name: _face(patch) for patch in outside.patches}
    lining = {patch.name: _face(patch) for patch in cavity.patches if patch.name != "deck"}
    _, (deck, *pieces) = plating.pop("deck").generalFuse(list(lining.values()))
    rim = max(deck, key=lambda face: len(face.Wires))
    below = [
        min(cut or [whole], key=lambda face: min(corner.Z for corner in face.Vertexes))
        for cut, whole in zip(pieces, lining.values(), strict=True)
    ]
    inwards = [face.reversed() for face in below]
    made = Part.Solid(_sewn([*plating.values(), rim, *inwards], outside.length))
    if not made.isValid():
        raise ShipGenError("a shell this thin falls apart; make it thicker")
    return made


def wires(lines: list[Array]) -> Any:
    return Part.makeCompound(
        [Part.makePolygon(vectors(line)) for line in lines if np.ptp(line, axis=0).any()]
    )


def placed(matrix: Array) -> Any:
    """A Placement from a rigid (4, 4) transform in m."""
    turned = matrix.copy()
    turned[:3, 3] *= MM
    return FreeCAD.Placement(FreeCAD.Matrix(*turned.ravel().tolist()))


def transform(matrix: Any) -> Array:
    """(4, 4) in m, from one of FreeCAD's matrices."""
    rows = np.reshape(matrix.A, (4, 4))
    rows[:3, 3] /= MM
    return rows


def moved(points: Array, matrix: Any) -> Array:
    """(..., 3) points in m, through one of FreeCAD's matrices."""
    return transformed(transform(matrix), points)
