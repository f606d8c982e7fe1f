"""Measuring any object, and putting a hull's parameters right."""

from bpy import props
from bpy.types import Context
from shipgen_addon import messages, settings

from shipgen_core.errors import ShipGenError
from shipgen_core.forms.shipd.checks import as_sound_hull

from .. import lazy, live, objects
from ..properties import declared
from .base import Action


class SHIPGEN_OT_evaluate(Action):
    """Measure the active object as a hull, with its modifiers and transform, and keep doing so"""

    bl_idname, bl_label, needs = "shipgen.evaluate", "Evaluate as a Hull", "object"
    __annotations__ = declared(settings.CONDITION, options={"SKIP_SAVE"})

    def act(self, context: Context) -> str:
        obj = context.view_layer.objects.active
        unset = [s for s in settings.CONDITION if not self.properties.is_property_set(s.name)]
        objects.assign(context, self, unset, objects.values_of(context, obj.shipgen, unset))
        values = objects.values_of(context, self, settings.CONDITION)
        found = live.measure(context, obj, values=values)
        objects.assign(context, obj.shipgen, settings.CONDITION, values)
        obj.shipgen.is_hull = True
        return "; ".join(
            f"{row.label} {row.text}" for row in found.rows if row.label in ("Drag", "Volume")
        )


class SHIPGEN_OT_repair(Action):
    """Move the parameters as little as will mend the rules that they break"""

    bl_idname, bl_label, needs = "shipgen.repair", "Repair Hull", "parameters"

    def act(self, context: Context) -> None:
        obj = context.view_layer.objects.active
        if objects.edited(obj):
            raise ShipGenError(messages.EDITED)
        objects.reshape(context, obj, lazy.hulls.repaired(objects.parameters_of(obj)))


class SHIPGEN_OT_rebuild(Action):
    """Return to the hull that the parameters describe, as a copy or in place of the edited one"""

    bl_idname, bl_label, needs = "shipgen.rebuild", "Rebuild from Parameters", "parameters"
    __annotations__ = {
        "copy": props.BoolProperty(name="As a Copy", default=True, options={"SKIP_SAVE"})
    }

    def act(self, context: Context) -> None:
        obj = context.view_layer.objects.active
        hull = as_sound_hull(objects.parameters_of(obj))[0]
        if self.copy or obj.type != "MESH":
            copy = objects.add_hull(context, obj.name, hull, objects.berths(context, [hull])[0])
            objects.copy_condition(obj, copy)
            objects.select(context, [copy])
        else:
            obj.shape_key_clear()
            obj.vertex_groups.clear()
            objects.reshape(context, obj, hull)


CLASSES = (SHIPGEN_OT_evaluate, SHIPGEN_OT_repair, SHIPGEN_OT_rebuild)
