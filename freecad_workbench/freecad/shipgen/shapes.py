"""FreeCAD's shapes, meshes and points, in mm, to and from arrays in m."""

from typing import Any

import FreeCAD
import numpy as np
import Part

from shipgen_core.errors import ShipGenError
from shipgen_core.geometry.arrays import Array, Indices
from shipgen_core.geometry.surface import Patch, Surface

MM = 1000.0
_CHORD = 1e-4  # of the size: how far a tessellation may sag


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


def shell(surface: Surface) -> Any:
    faces = Part.makeCompound([_face(patch) for patch in surface.patches])
    faces.sewShape(1e-8 * MM * surface.length)
    if len(faces.Shells) != 1 or not faces.Shells[0].isClosed():
        raise ShipGenError("the hull's patches do not close into one shell")
    return faces.Shells[0]


def solid(surface: Surface) -> Any:
    return Part.Solid(shell(surface))


def wires(lines: list[Array]) -> Any:
    return Part.makeCompound(
        [Part.makePolygon(vectors(line)) for line in lines if np.ptp(line, axis=0).any()]
    )


def placed(matrix: Array) -> Any:
    """A Placement from a rigid (4, 4) transform in m."""
    turned = matrix.copy()
    turned[:3, 3] *= MM
    return FreeCAD.Placement(FreeCAD.Matrix(*turned.ravel().tolist()))


def frame(obj: Any) -> Any:
    """The object's place and heading, but upright."""
    axes = [obj.Placement.Rotation.multVec(FreeCAD.Vector(*axis)) for axis in np.eye(2, 3).tolist()]
    x, y, _ = max(axes, key=lambda axis: round(np.hypot(axis.x, axis.y)))
    return FreeCAD.Placement(
        obj.Placement.Base, FreeCAD.Rotation(np.degrees(np.arctan2(y, x)), 0, 0)
    )


def geometry(obj: Any) -> tuple[Array, Indices]:
    """Vertices in the object's `frame`, and triangles, of which points have none."""
    if obj.isDerivedFrom("Points::Feature"):
        points, faces = obj.Points.Points, []
    elif obj.isDerivedFrom("Mesh::Feature"):
        points, faces = obj.Mesh.Topology
    elif (shape := Part.getShape(obj)).isNull() or not shape.Faces:
        raise ShipGenError(f"{obj.Label} has no faces or points")
    else:
        points, faces = shape.copy().tessellate(_CHORD * shape.BoundBox.DiagonalLength)
    back = np.reshape(frame(obj).inverse().toMatrix().A, (4, 4))
    return array(points) @ back[:3, :3].T + back[:3, 3] / MM, np.array(
        faces, dtype=np.intp
    ).reshape(-1, 3)
