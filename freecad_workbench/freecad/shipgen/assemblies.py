"""Where an object is and what it holds, through any Parts, Groups and Links."""

from collections import deque
from collections.abc import Iterator
from typing import Any

import FreeCAD
import MeshPart
import numpy as np

from shipgen_core.errors import ShipGenError
from shipgen_core.geometry.arrays import Array, Indices

from .properties import is_stamped
from .shapes import MM, array, moved, transform

_CHORD = 1e-4  # of the size: how far a tessellation may sag
_TURN = 0.5  # radians between the facets of one
_CONTENT = {"Points::Feature": "Points", "Mesh::Feature": "Mesh", "Part::Feature": "Shape"}
_BOOLEANS = ("Part::Boolean", "Part::MultiFuse", "Part::MultiCommon", "Part::Compound")
_UPRIGHT = 1e-3  # radians of tilt, or share of scale, that leave a hull's heights as they were
_OBJECT_AND_MATRIX = 2  # what getSubObject is to return
_tessellations: deque[tuple[Any, tuple[Array, Indices]]] = deque(maxlen=4)


def container_placement(obj: Any) -> Any:
    """From the coordinates in which the object's Placement is given, to the world's."""
    container = obj.getParentGeoFeatureGroup()
    return world_placement(container) if container else FreeCAD.Placement()


def world_placement(obj: Any) -> Any:
    return container_placement(obj) * getattr(obj, "Placement", FreeCAD.Placement())


def frame(obj: Any) -> Any:
    """The object's place and heading in the world, but upright."""
    place = world_placement(obj)
    axes = [place.Rotation.multVec(FreeCAD.Vector(*axis)) for axis in np.eye(2, 3).tolist()]
    x, y, _ = max(axes, key=lambda axis: round(np.hypot(axis.x, axis.y)))
    return FreeCAD.Placement(place.Base, FreeCAD.Rotation(np.degrees(np.arctan2(y, x)), 0, 0))


def _content(obj: Any) -> Any:
    name = next((name for kind, name in _CONTENT.items() if obj.isDerivedFrom(kind)), "")
    return getattr(obj, name, None)


def is_analysis(obj: Any) -> bool:
    return is_stamped(obj) and "Source" in obj.PropertiesList


def _members(group: Any) -> list[str]:
    """The paths of those that are shown; if none is, of those that no other is made from."""
    members = {path: group.getSubObject(path, retType=1) for path in group.getSubObjects()}
    # An Analysis has a shape, but that is its waterline.
    members = {path: obj for path, obj in members.items() if not is_analysis(obj)}
    if shown := [path for path, obj in members.items() if obj.Visibility]:
        return shown
    makers = [obj for obj in members.values() if _content(obj) is not None]
    return [path for path, obj in members.items() if not set(obj.InList) & set(makers)]


def _parts(obj: Any, matrix: Any) -> Iterator[tuple[Any, Any]]:
    """The matrix has the object's own Placement in it already."""
    obj, matrix = obj.getLinkedObject(True, matrix, False)
    if _content(obj) is not None:
        yield obj, matrix
        return
    for path in _members(obj):
        yield from _parts(*obj.getSubObject(path, _OBJECT_AND_MATRIX, matrix, False)[:2])


def parts(obj: Any) -> list[tuple[Any, Any]]:
    """Each object that has a shape, a mesh or points, and the matrix from its axes to the world."""
    outer = container_placement(obj).toMatrix()
    return list(_parts(*obj.getSubObject("", _OBJECT_AND_MATRIX, outer)[:2]))


def _ours(found: list[tuple[Any, Any]]) -> Iterator[tuple[Any, Any]]:
    for obj, matrix in found:
        if is_stamped(obj):
            yield obj, matrix
        elif any(map(obj.isDerivedFrom, _BOOLEANS)):
            for operand in [obj.Base] if obj.isDerivedFrom("Part::Cut") else obj.OutList:
                inner = operand.getSubObject("", _OBJECT_AND_MATRIX, matrix)
                yield from _ours(list(_parts(*inner[:2])))


def origin(obj: Any) -> tuple[Any, Array] | None:
    """The first hull of ours that the object is, holds, links to or is a boolean of, if that is
    upright and unscaled; and the (4, 4) transform in m from its axes to the object's `frame`.
    """
    for hull, matrix in _ours(parts(obj)):
        placement = transform(frame(obj).inverse().toMatrix() * matrix)
        if np.allclose(placement[2, :3], [0, 0, 1], atol=_UPRIGHT):
            return hull, placement
    return None


def _arrays(points: Any, faces: Any) -> tuple[Array, Indices]:
    return array(points), np.array(faces, dtype=np.intp).reshape(-1, 3)


def _tessellated(shape: Any) -> tuple[Array, Indices]:
    """In the shape's own axes."""
    for known, found in _tessellations:
        if shape.isPartner(known):
            return found
    bare = shape.copy()  # without the facets of the 3D view, which would be reused
    bare.Placement = FreeCAD.Placement()
    chord = _CHORD * bare.BoundBox.DiagonalLength
    mesh = MeshPart.meshFromShape(Shape=bare, LinearDeflection=chord, AngularDeflection=_TURN)
    _tessellations.append((shape, _arrays(*mesh.Topology)))
    return _tessellations[-1][1]


def _own_geometry(obj: Any) -> tuple[Array, Indices]:
    content = _content(obj)
    if is_stamped(obj) and hasattr(getattr(obj, "Proxy", None), "mesh"):
        mesh = obj.Proxy.mesh(obj)
        return mesh.vertices, mesh.faces
    if obj.isDerivedFrom("Part::Feature"):
        return _arrays([], []) if content.isNull() or not content.Faces else _tessellated(content)
    bare = content.copy()
    bare.Placement = FreeCAD.Placement()
    return _arrays(*bare.Topology) if hasattr(bare, "Topology") else _arrays(bare.Points, [])


def geometry(obj: Any) -> tuple[Array, Indices]:
    """Vertices in m in the object's `frame`, and triangles, of which points have none."""
    back = frame(obj).inverse().toMatrix()
    found = [(*_own_geometry(part), back * matrix) for part, matrix in parts(obj)]
    found = [each for each in found if len(each[1])] or [each for each in found if len(each[0])]
    if not found:
        raise ShipGenError(f"{obj.Label} has no faces or points")
    vertices: list[Array] = []
    triangles = []
    for points, faces, matrix in found:
        outwards = faces if matrix.determinant() > 0 else faces[:, ::-1]
        triangles.append(outwards + sum(map(len, vertices)))
        vertices.append(moved(points, matrix))
    return np.vstack(vertices), np.vstack(triangles)


def far_side(objects: list[Any]) -> float | None:
    """The greatest y in the world of any of these objects, m."""
    boxes = [
        _content(obj).BoundBox.transformed(container_placement(obj).toMatrix()) for obj in objects
    ]
    return max((box.YMax / MM for box in boxes if box.isValid()), default=None)
