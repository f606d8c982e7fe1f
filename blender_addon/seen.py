"""An object as it is seen, or would be if it were shown: with its modifiers and its instances."""

from collections.abc import Iterator
from contextlib import contextmanager

import bpy
import numpy as np
from bpy.types import Context, Depsgraph, Mesh, Object
from shipgen_addon.drawing import transformed

from shipgen_core.errors import ShipGenError, TooLarge
from shipgen_core.geometry.arrays import Array, Indices

from . import geometry

Faces = tuple[Array, Indices]  # vertices and triangles
_SOLID = ("MESH", "SURFACE")
_MOST_PARTS = 1000


def world(obj: Object) -> Array:
    """(4, 4). Blender leaves the matrix of a hidden object as it last was."""
    if obj.is_evaluated or obj.visible_get():
        return np.array(obj.matrix_world)
    own = np.array(obj.matrix_basis)
    return world(obj.parent) @ np.array(obj.matrix_parent_inverse) @ own if obj.parent else own


def _triangles(mesh: Mesh) -> Faces:
    mesh.calc_loop_triangles()
    triangles = geometry.read(mesh.loop_triangles, "vertices", 3, np.int32)
    return geometry.vertices(mesh), triangles.astype(np.intp)


def _own(evaluated: Object) -> Faces:
    try:
        if (mesh := evaluated.to_mesh()) is None:
            raise ShipGenError(f"{evaluated.name} has no faces")
        return _triangles(mesh)
    finally:
        evaluated.to_mesh_clear()


def _parts(obj: Object, depsgraph: Depsgraph) -> Iterator[tuple[Array, Faces]]:
    """Each with its matrix in the world. An empty stands for its children too."""
    evaluated = obj.evaluated_get(depsgraph)
    if obj.type in _SOLID and obj.instance_type == "NONE":
        yield np.array(evaluated.matrix_world), _own(evaluated)
    if obj.instance_type != "NONE" or any(each.type == "NODES" for each in obj.modifiers):
        for each in depsgraph.object_instances:
            if each.is_instance and each.parent.original == obj and each.object.type == "MESH":
                yield np.array(each.matrix_world), _triangles(each.object.data)
    if obj.type == "EMPTY":
        for child in obj.children:
            if child.visible_get(view_layer=depsgraph.view_layer):
                yield from _parts(child, depsgraph)


@contextmanager
def _evaluated(context: Context, obj: Object) -> Iterator[tuple[Object, Depsgraph]]:
    """Blender evaluates no hidden object, so a copy of one is shown in a scene of its own."""
    if obj.visible_get():
        yield obj, context.evaluated_depsgraph_get()
        return
    scene = bpy.data.scenes.new("ShipGen")
    copies = {each: each.copy() for each in (obj, *obj.children_recursive)}
    try:
        for copy in copies.values():
            copy.parent = copies.get(copy.parent, copy.parent)
            copy.hide_viewport = False
            scene.collection.objects.link(copy)
        for original, copy in copies.items():  # which a new parent resets
            copy.matrix_parent_inverse = original.matrix_parent_inverse
        scene.view_layers[0].update()
        yield copies[obj], scene.view_layers[0].depsgraph
    finally:
        bpy.data.batch_remove([scene, *copies.values()])


def faces(context: Context, obj: Object) -> Faces:
    """In the object's own coordinates. A cloud has no triangles."""
    with _evaluated(context, obj) as (shown, depsgraph):
        evaluated = shown.evaluated_get(depsgraph)
        if obj.type == "POINTCLOUD":
            points = geometry.read(evaluated.data.points, "co", 3, np.float32)
            return points.astype(float), np.zeros((0, 3), dtype=np.intp)
        own = np.array(evaluated.matrix_world)
        vertices, triangles, count = list[Array](), [], 0
        for matrix, (points, corners) in _parts(shown, depsgraph):
            if len(vertices) == _MOST_PARTS:
                raise TooLarge(f"{obj.name} has more than the limit of {_MOST_PARTS:,} parts")
            same = np.array_equal(matrix, own)
            vertices.append(points if same else transformed(np.linalg.pinv(own) @ matrix, points))
            triangles.append(corners + count)
            count += len(points)
    if not vertices:
        raise ShipGenError(f"{obj.name} is not a mesh, a surface or a cloud of points")
    return np.vstack(vertices), np.vstack(triangles)
