"""Hulls as Blender objects: plain meshes, with their parameters as custom properties."""

from collections.abc import Iterable, Mapping
from typing import Any

import bpy
import numpy as np
from bpy.types import ID, Context, Object
from mathutils import Matrix, Vector
from shipgen_addon import messages
from shipgen_addon.settings import CONDITION, Setting

import shipgen_core
from shipgen_core.errors import ShipGenError
from shipgen_core.geometry.arrays import Array

from . import geometry, lazy

FORMAT = 1
# Blender's own float properties are single precision, so the parameters are kept beside them.
PARAMETERS, PARENTS, BUILT = "shipgen_parameters", "shipgen_parents", "shipgen_built"
_POWERS = {"length": 1, "volume": 3}


def values_of(context: Context, source: Any, settings: Iterable[Setting]) -> dict[str, Any]:
    """Settings from Blender's properties, in SI units, and as they were typed."""
    values = {s.name: getattr(source, s.name) for s in settings}
    for s in settings:
        if isinstance(values[s.name], float):
            values[s.name] = float(
                f"{values[s.name] * geometry.unit(context) ** _POWERS.get(s.kind, 0):.7g}"
            )
    return values


def assign(
    context: Context, target: Any, settings: Iterable[Setting], values: Mapping[str, Any]
) -> None:
    for s in (s for s in settings if s.name in values):
        power = _POWERS.get(s.kind)
        setattr(
            target,
            s.name,
            values[s.name] / geometry.unit(context) ** power if power else values[s.name],
        )


def hulls_in(context: Context) -> list[Object]:
    return [obj for obj in context.scene.objects if obj.shipgen.is_hull]


def parameters_of(obj: Object | None) -> Array:
    if obj is None or PARAMETERS not in obj:
        raise ShipGenError(messages.NO_PARAMETERS)
    if obj.get("shipgen_format", FORMAT) > FORMAT:
        raise ShipGenError(f"{obj.name} was made by a later ShipGen; update the extension")
    return np.array(obj[PARAMETERS], dtype=float)


def _signature(context: Context, hull: Array) -> list[float]:
    return [*hull.tolist(), geometry.unit(context)]


def edited(obj: Object) -> bool:
    """Whether rebuilding the mesh from its parameters would lose anything."""
    if obj.type != "MESH" or obj.mode == "EDIT" or len(obj.vertex_groups):
        return True
    return obj.data.get("shipgen_fingerprint") != geometry.fingerprint(obj.data)


def exact(context: Context, obj: Object) -> Array | None:
    """The parameters, if what is seen of the object is just the hull that they describe."""
    if PARAMETERS not in obj or obj.modifiers or edited(obj):
        return None
    hull, size = parameters_of(obj), geometry.to_frame(context, obj) / geometry.unit(context)
    built = list(obj.data.get(BUILT, ())) == _signature(context, hull)
    return hull if built and np.allclose(size, np.eye(3), atol=1e-6) else None


def heads_forward(context: Context, obj: Object) -> bool:
    """Whether the bow is known to point along +x of the object's frame, as it does in ours."""
    return "shipgen_format" in obj and bool(geometry.to_frame(context, obj)[0, 0] > 0)


def copy_condition(source: Object, target: Object) -> None:
    for setting in CONDITION:
        setattr(target.shipgen, setting.name, getattr(source.shipgen, setting.name))


def design_draft(context: Context, obj: Object) -> float | None:
    """In m, as the object is scaled."""
    return obj.get("shipgen_draft") and obj["shipgen_draft"] * float(
        np.linalg.norm(geometry.to_frame(context, obj)[:, 2])
    )


def keep_draft(context: Context, obj: Object, metres: float) -> None:
    obj["shipgen_draft"] = metres / geometry.unit(context)


def reshape(context: Context, obj: Object, hull: Array, quads: Any = None) -> None:
    """Store the parameters, and rebuild the mesh if they have a surface. Any edits are lost."""
    obj[PARAMETERS], obj["shipgen_format"] = hull.tolist(), FORMAT
    if quads or lazy.hulls.problems(hull)[0]:
        quads = quads or shipgen_core.quad_mesh(hull, context.scene.shipgen.quads)
        if obj.data.users > 1:  # its linked duplicates keep their own shape
            obj.data = obj.data.copy()
        geometry.fill(obj.data, lazy.surfaces.polygons(quads), geometry.unit(context))
        obj.data["shipgen_fingerprint"], obj.data[BUILT] = (
            geometry.fingerprint(obj.data),
            _signature(context, hull),
        )
        keep_draft(context, obj, lazy.hulls.as_hull(hull).design_draft)
    obj.update_tag(refresh={"DATA"})


def add(context: Context, name: str, data: ID, place: Matrix) -> Object:
    """A new object of ours, whose bow points along its own +x."""
    obj = bpy.data.objects.new(name, data)
    obj.matrix_world, obj["shipgen_format"] = place, FORMAT
    context.collection.objects.link(obj)
    return obj


def add_hull(context: Context, name: str, hull: Array, place: Matrix, quads: Any = None) -> Object:
    obj = add(context, name, bpy.data.meshes.new(name), place)
    reshape(context, obj, hull, quads)
    obj.shipgen.is_hull = True
    return obj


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
