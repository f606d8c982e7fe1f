"""A hull's own axes: x forward, and z up from its baseline, in m.

The datum is the (4, 4) map from those to the object's coordinates. It is tied to the vertices, so
no change of origin, transform or unit moves the water or the weight on the hull.
"""

from collections.abc import Sequence
from typing import Any

import bmesh
import numpy as np
from bpy.types import Context, Object
from shipgen_addon import anchors
from shipgen_addon.drawing import transformed

from shipgen_core.geometry.arrays import Array

from . import geometry, seen

DATUM = "shipgen_datum"


def in_units(context: Context) -> Array:
    """The datum of a new hull: its object's axes, in the scene's units."""
    return np.diag([*[1 / geometry.unit(context)] * 3, 1])


def _vertices(obj: Object) -> Sequence[Any]:
    if obj.type == "SURFACE":
        return [point for spline in obj.data.splines for point in spline.points]
    if obj.type == "MESH" and obj.data.is_editmode and not obj.is_evaluated:
        vertices = bmesh.from_edit_mesh(obj.data).verts
        vertices.ensure_lookup_table()
        return vertices
    return obj.data.vertices if obj.type == "MESH" else []


def _places(vertices: Sequence[Any], indices: Any) -> Array:
    return np.array([vertices[index].co[:3] for index in indices.tolist()]).reshape(-1, 3)


def lay(obj: Object, matrix: Array) -> None:
    """Tie a datum to the vertices as they are now."""
    vertices = _vertices(obj)
    indices = anchors.choose(len(vertices))
    tied = np.column_stack([indices, _places(vertices, indices)])
    obj[DATUM] = [*matrix.ravel().tolist(), *tied.ravel().tolist()]


def _anchors(obj: Object) -> tuple[Array, Array]:
    """(n, 3) places of those that are left: when they were tied, and now."""
    tied, vertices = np.array(obj[DATUM])[16:].reshape(-1, 4), _vertices(obj)
    tied = tied[tied[:, 0] < len(vertices)]
    return tied[:, 1:], _places(vertices, tied[:, 0].astype(int))


def _followed(obj: Object) -> Array:
    return anchors.movement(*_anchors(obj)) @ np.reshape(obj[DATUM][:16], (4, 4))


def follow(obj: Object) -> None:
    """Tie it afresh after each change, so that changes are told apart one at a time."""
    shares_an_edit = obj.mode != "EDIT" and getattr(obj.data, "is_editmode", False)
    if DATUM in obj and not shares_an_edit and not anchors.flattened(*_anchors(obj)):
        lay(obj, _followed(obj))


def upright(context: Context, obj: Object, turned: bool = True) -> Array:
    """The datum that has the scene's up, and the object's own heading if it is `turned`."""
    world = seen.world(obj)
    axes = anchors.squared(world)[0]
    x, y, _ = max(axes[:3, :2].T, key=lambda axis: round(np.hypot(*axis[:2])))
    angle = np.arctan2(y, x) * turned
    cos, sin = np.cos(angle), np.sin(angle)
    axes[:3, :3] = [[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]]
    return np.linalg.inv(world) @ axes @ in_units(context)


def of(context: Context, obj: Object) -> Array:
    return _followed(obj) if DATUM in obj else upright(context, obj)


def axes(context: Context, obj: Object, datum: Array | None = None) -> tuple[Array, Array]:
    """The frame, (4, 4) from true m in the hull's axes to the world; and the (3, 3) stretch that
    the object's scale and the scene's unit give the hull.
    """
    datum = of(context, obj) if datum is None else datum
    rigid, stretch = anchors.squared(seen.world(obj) @ datum)
    stretch *= geometry.unit(context)
    if (scale := anchors.scale_of(stretch)) is not None:
        stretch = scale * np.diag(np.sign(stretch.diagonal()))
    return rigid @ in_units(context), stretch


def faces(context: Context, obj: Object, datum: Array | None = None) -> seen.Faces:
    """As they are seen, in the frame."""
    datum = of(context, obj) if datum is None else datum
    vertices, triangles = seen.faces(context, obj)
    inverse: Any = np.linalg.inv(datum)
    return transformed(inverse, vertices) @ axes(context, obj, datum)[1].T, triangles
