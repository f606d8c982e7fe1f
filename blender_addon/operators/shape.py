"""Measuring any object, and putting a hull's parameters right."""

from collections.abc import Iterator
from contextlib import contextmanager

from bpy import props
from bpy.types import Context, Object
from mathutils import Matrix, Vector
from shipgen_addon import messages, settings

from shipgen_core.errors import ShipGenError

from .. import conditions, datum, geometry, lazy, live, objects
from ..fields import declared
from .base import Action

_CONDITION = (*settings.CONDITION, *settings.LOAD)


@contextmanager
def _all_or_nothing(obj: Object) -> Iterator[None]:
    """A fault leaves the object's place, datum and condition as they were."""
    keys = (datum.DATUM, conditions.CONDITION, conditions.BOW, objects.VERSION)
    plain = {datum.DATUM: list, conditions.CONDITION: dict}
    before = {key: plain.get(key, lambda value: value)(obj[key]) for key in keys if key in obj}
    basis = obj.matrix_basis.copy()
    try:
        yield
    except messages.FAULTS:
        for key in keys:
            obj.pop(key, None)
        for key, value in before.items():
            obj[key] = value
        if obj.matrix_basis != basis:
            obj.matrix_basis = basis
        raise


def _stand_upright(context: Context, obj: Object) -> bool:
    """Turn a hull that lies on its side, as Blender's importers leave one whose file has z up."""
    vertices, triangles = datum.faces(context, obj)
    if not len(triangles):
        return False
    up = Vector(datum.axes(context, obj)[0][:3, :3] @ lazy.results.way_up(vertices, triangles))
    if up.normalized().z > 0.5:
        return False
    own = obj.matrix_world.col[2].xyz.normalized()
    up = own if abs(own.dot(up.normalized())) > 0.99 else up
    pivot = Matrix.Translation(obj.matrix_world.translation)
    turn = up.rotation_difference((0, 0, 1)).to_matrix().to_4x4()
    obj.matrix_world = pivot @ turn @ pivot.inverted() @ obj.matrix_world
    for key in (datum.DATUM, conditions.CONDITION):  # any were read with it on its side
        obj.pop(key, None)
    context.view_layer.update()
    return True


class SHIPGEN_OT_evaluate(Action):
    """Measure the active object as a hull, with its modifiers and instances, and keep doing so"""

    bl_idname, bl_label, needs = "shipgen.evaluate", "Evaluate as a Hull", "object"
    __annotations__ = declared((*_CONDITION, settings.BOW), options={"SKIP_SAVE", "HIDDEN"})

    def act(self, context: Context) -> str:
        obj = context.view_layer.objects.active
        given = [s for s in _CONDITION if self.properties.is_property_set(s.name)]
        values = objects.values_of(context, self, given)
        objects.upgrade(context, obj)
        with _all_or_nothing(obj):
            new = not obj.shipgen.is_hull and objects.PARAMETERS not in obj
            turned = new and _stand_upright(context, obj)
            if self.bow != settings.AUTO:
                conditions.point_bow(context, obj, self.bow)
            conditions.adopt(context, obj)
            if objects.PARAMETERS not in obj and conditions.tilted(context, obj):
                conditions.seat(context, obj, self.bow)
            for name in values:
                conditions.change(context, obj, name, getattr(settings.condition_of(values), name))
            found = live.measure(context, obj).in_units(geometry.units(context))
        obj.shipgen.is_hull = True
        figures = [
            f"{row.label} {row.text}" for row in found.rows if row.label in ("Drag", "Volume")
        ]
        return "; ".join(["it lay on its side, and was turned upright"] * turned + figures)


class SHIPGEN_OT_use_default(Action):
    """A pinned value is one that you gave. Click to let it follow the hull again"""

    bl_idname, bl_label, needs = "shipgen.use_default", "Use the Default", "object"
    bl_options = {"INTERNAL", "UNDO"}
    in_edit_mode = True
    __annotations__ = {
        "value": props.EnumProperty(
            name="Value", items=[(s.name, s.label, "") for s in _CONDITION if s.kind != "choice"]
        )
    }

    def act(self, context: Context) -> None:
        conditions.change(context, context.view_layer.objects.active, self.value, None)


class SHIPGEN_OT_repair(Action):
    """Move the parameters as little as will mend the rules that they break"""

    bl_idname, bl_label, needs = "shipgen.repair", "Repair Hull", "parameters"

    def act(self, context: Context) -> None:
        obj = context.view_layer.objects.active
        if objects.edited(context, obj):
            raise ShipGenError(messages.EDITED)
        objects.reshape(context, obj, lazy.hulls.repaired(objects.parameters_of(context, obj)))


class SHIPGEN_OT_rebuild(Action):
    """Return to the hull that the parameters describe, as a copy or in place of the edited one"""

    bl_idname, bl_label, needs = "shipgen.rebuild", "Rebuild from Parameters", "parameters"
    __annotations__ = {
        "copy": props.BoolProperty(name="As a Copy", default=True, options={"SKIP_SAVE"})
    }

    def act(self, context: Context) -> None:
        obj = context.view_layer.objects.active
        conditions.adopt(context, obj)
        hull = lazy.hulls.as_hull(objects.parameters_of(context, obj)).parameters
        if self.copy or obj.type != "MESH":
            copy = objects.add_hull(context, obj.name, hull, objects.berths(context, [hull])[0])
            conditions.copy(context, obj, copy)
            objects.select(context, [copy])
        else:
            objects.discard_edits(context, obj)


CLASSES = (
    SHIPGEN_OT_evaluate,
    SHIPGEN_OT_use_default,
    SHIPGEN_OT_repair,
    SHIPGEN_OT_rebuild,
)
