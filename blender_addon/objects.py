"""Hulls as Blender objects: plain meshes, with their parameters as custom properties."""

import zlib
from collections.abc import Iterable, Mapping
from typing import Any

import bpy
import numpy as np
from bpy.types import ID, Context, Object
from mathutils import Matrix, Vector
from shipgen_addon import anchors, messages, shaping
from shipgen_addon.drawing import transformed
from shipgen_addon.settings import Setting

from shipgen_core.errors import ShipGenError
from shipgen_core.forms.spaces import DEFAULT_FORM
from shipgen_core.geometry.arrays import Array

from . import datum, geometry, lazy

FORMAT = 2  # 1 had no datum, and kept its condition in the property group
VERSION = "shipgen_format"
# Blender's own float properties are single precision, so the parameters are kept beside them.
PARAMETERS, PARENTS, CANDIDATE = "shipgen_parameters", "shipgen_parents", "shipgen_candidate"
# On a mesh: what it was built from, and how it was then, with its vertices in the hull's axes.
BUILT, FINGERPRINT, VERTICES = "shipgen_built", "shipgen_fingerprint", "shipgen_vertices"
_POWERS = {"length": 1, "volume": 3}


def size_of(context: Context, kind: str) -> float:
    """In SI units, of one of the scene's units for a kind of setting."""
    return geometry.unit(context) ** _POWERS.get(kind, 0)


def as_typed(value: float) -> float:
    """Without the noise of single precision."""
    return float(f"{value:.7g}")


def values_of(context: Context, source: Any, settings: Iterable[Setting]) -> dict[str, Any]:
    """Settings from Blender's properties, in SI units, and as they were typed."""
    values = {}
    for s in settings:
        value = getattr(source, s.name)
        values[s.name] = (
            as_typed(value * size_of(context, s.kind)) if type(value) is float else value
        )
    return values


def assign(
    context: Context, target: Any, settings: Iterable[Setting], values: Mapping[str, Any]
) -> None:
    for s in (s for s in settings if s.name in values):
        value = values[s.name]
        setattr(target, s.name, value / size_of(context, s.kind) if s.kind in _POWERS else value)


def hulls_in(context: Context) -> list[Object]:
    return [obj for obj in context.scene.objects if obj.shipgen.is_hull]


def check_format(obj: Object) -> None:
    if obj.get(VERSION, FORMAT) > FORMAT:
        raise ShipGenError(f"{obj.name} was made by a later ShipGen; update the extension")


def upgrade(context: Context, obj: Object) -> None:
    """Give an object of format 1 its datum. Its condition follows when it is first measured."""
    if obj.get(VERSION) != 1:
        return
    mesh = obj.data if obj.type == "MESH" and BUILT in obj.data else None
    metres = mesh[BUILT][-1] if mesh else geometry.unit(context)
    datum.lay(obj, np.diag([*[1 / metres] * 3, 1]))
    if mesh and mesh.get(FINGERPRINT) == geometry.fingerprint(mesh, placed=True):
        _remember(mesh, metres * geometry.vertices(mesh))
    obj[VERSION] = FORMAT


def _scaled(hull: Array, factor: float) -> Array:
    length = shaping.value(hull, "length")
    return DEFAULT_FORM.scaled(hull[None], factor * length)[0]


def _scale(context: Context, obj: Object) -> float:
    return float(datum.axes(context, obj)[1][0, 0])


def parameters_of(context: Context, obj: Object | None) -> Array:
    """At the length that the object has in the scene."""
    if obj is None or PARAMETERS not in obj:
        raise ShipGenError(messages.NO_PARAMETERS)
    check_format(obj)
    return _scaled(np.array(obj[PARAMETERS], dtype=float), _scale(context, obj))


def _remember(mesh: Any, vertices: Array) -> None:
    mesh[FINGERPRINT] = geometry.fingerprint(mesh)
    mesh.pop(VERTICES, None)  # Blender overruns an array that is assigned a longer buffer
    mesh[VERTICES] = vertices.astype(np.float32).ravel()


def edited(context: Context, obj: Object) -> bool:
    """Whether rebuilding the mesh from its parameters would lose anything."""
    mesh = obj.data
    if obj.type != "MESH" or mesh.is_editmode or len(obj.vertex_groups) or VERTICES not in mesh:
        return True
    if mesh[FINGERPRINT] != geometry.fingerprint(mesh):
        return True
    matrix, built = datum.of(context, obj), np.array(mesh[VERTICES]).reshape(-1, 3)
    if len(built) != len(mesh.vertices) or anchors.scale_of(matrix[:3, :3]) is None:
        return True
    return not anchors.coincide(transformed(matrix, built), geometry.vertices(mesh)).all()


def stretched(context: Context, obj: Object) -> bool:
    """Whether the object's scale distorts the hull."""
    return anchors.scale_of(datum.axes(context, obj)[1]) is None


def exact(context: Context, obj: Object) -> Array | None:
    """The parameters, if what is seen of the object is just the hull that they describe."""
    if PARAMETERS not in obj or obj.modifiers or obj.instance_type != "NONE":
        return None
    if edited(context, obj) or stretched(context, obj):
        return None
    stored = list(obj[PARAMETERS])
    built = list(obj.data.get(BUILT, ()))[: len(stored)] == stored
    return parameters_of(context, obj) if built else None


def reshape(context: Context, obj: Object, hull: Array, quads: Any = None) -> None:
    """Store the parameters, and rebuild the mesh if they have a surface. Any edits are lost."""
    scale, matrix = _scale(context, obj), datum.of(context, obj)
    obj[PARAMETERS] = _scaled(hull, 1 / scale).tolist()
    if quads or shaping.faults(hull)[0]:
        quads = quads or DEFAULT_FORM.hulls(hull[None])[0].body.quad_mesh(
            context.scene.shipgen.quads
        )
        if obj.data.users > 1:  # its linked duplicates keep their own shape
            obj.data = obj.data.copy()
        geometry.fill(obj.data, lazy.surfaces.polygons(quads), matrix / [scale, scale, scale, 1])
        obj.data[BUILT] = list(obj[PARAMETERS])
        _remember(obj.data, quads.vertices / scale)
        datum.lay(obj, matrix)
    obj.update_tag(refresh={"DATA"})


def discard_edits(context: Context, obj: Object) -> None:
    rigid, stretch = anchors.squared(datum.of(context, obj))
    factors = stretch.diagonal()
    datum.lay(obj, rigid * [*np.sign(factors) * np.median(np.abs(factors)), 1])
    obj.shape_key_clear()
    obj.vertex_groups.clear()
    reshape(context, obj, parameters_of(context, obj))


def add(context: Context, name: str, data: ID, place: Matrix) -> Object:
    """A new object of ours, whose own axes are the hull's."""
    obj = bpy.data.objects.new(name, data)
    obj.matrix_world, obj[VERSION] = place, FORMAT
    context.collection.objects.link(obj)
    datum.lay(obj, datum.in_units(context))
    return obj


def add_hull(context: Context, name: str, hull: Array, place: Matrix, quads: Any = None) -> Object:
    obj = add(context, name, bpy.data.meshes.new(name), place)
    reshape(context, obj, hull, quads)
    obj.shipgen.is_hull = True
    return obj


def add_mesh(context: Context, name: str, polygons: Any, place: Matrix) -> Object:
    mesh = bpy.data.meshes.new(name)
    geometry.fill(mesh, polygons, datum.in_units(context))
    return add(context, name, mesh, place)


def add_surface(context: Context, name: str, surface: Any, place: Matrix) -> Object:
    obj = add(context, name, bpy.data.curves.new(name, "SURFACE"), place)
    select(context, [obj])
    geometry.fill_surface(context, obj, surface.patches)
    datum.lay(obj, datum.in_units(context))
    return obj


def _identity(obj: Object) -> str:
    return f"{zlib.crc32(np.array(obj[PARAMETERS]).tobytes())} {obj.name}"


def nominate(obj: Object) -> None:
    """Make a hull a candidate, which it stays until it is renamed or reshaped."""
    obj[CANDIDATE] = _identity(obj)


def is_candidate(obj: Object) -> bool:
    return PARAMETERS in obj and obj.get(CANDIDATE) == _identity(obj)


def berths(context: Context, hulls: list[Any]) -> list[Matrix]:
    """Places side by side at the 3D cursor, beyond any hulls that are there."""
    metres, cursor = geometry.unit(context), context.scene.cursor.location
    context.view_layer.update()
    sides = [
        (obj.matrix_world @ Vector(corner)).y
        for obj in hulls_in(context)
        for corner in obj.bound_box
    ]
    offsets = lazy.hulls.abreast(hulls, (max(sides) - cursor.y) * metres if sides else None)
    return [Matrix.Translation(cursor + Vector((0, y / metres, 0))) for y in offsets]


def remove(objects: Iterable[Object]) -> None:
    objects = list(objects)
    bpy.data.batch_remove(
        [*objects, *{obj.data for obj in objects if obj.data and obj.data.users == 1}]
    )


def select(context: Context, objects: list[Object]) -> None:
    """Only these, with the first active."""
    for obj in context.selected_objects:
        obj.select_set(False)
    for obj in objects:
        obj.select_set(True)
    context.view_layer.objects.active = objects[0]
