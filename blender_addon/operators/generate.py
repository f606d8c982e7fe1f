"""Making candidates, and choosing among them."""

from typing import Any

import bpy
import numpy as np
from bpy import props
from bpy.types import Context, Event, Object
from shipgen_addon import settings

import shipgen_core
from shipgen_core.errors import ShipGenError
from shipgen_core.jobs import Job, Progress

from .. import conditions, geometry, lazy, objects, overlay
from ..fields import blender_property, declared
from .base import Action, JobOperator

_BY_NAME = {setting.name: setting for setting in settings.GENERATE}


def _meshed(job: Job[Any], quads: int) -> Job[tuple[Any, list[Any]]]:
    batch, meshes = (yield from job), []
    for candidate in batch.candidates:
        yield Progress("Meshing", 1, 1)
        meshes.append(shipgen_core.quad_mesh(candidate.parameters, quads))
    return batch, meshes


class _Designer(JobOperator):
    def design(self, context: Context) -> Job[Any]:
        raise NotImplementedError

    def job(self, context: Context) -> Job[Any]:
        return _meshed(self.design(context), context.scene.shipgen.quads)

    def preview(self, context: Context, glimpse: Any) -> None:
        overlay.ghost = None
        if glimpse is not None:
            mesh, place = (
                shipgen_core.quad_mesh(glimpse, 1200),
                np.array(objects.berths(context, [glimpse])[0]),
            )
            edges = np.stack([mesh.faces, np.roll(mesh.faces, 1, axis=1)], axis=-1)
            overlay.ghost = mesh.vertices[edges] / geometry.unit(context) + place[:3, 3]

    def show(self, context: Context, result: Any) -> str:
        (batch, meshes), added = result, []
        places = objects.berths(context, [candidate.parameters for candidate in batch.candidates])
        for candidate, mesh, place in zip(batch.candidates, meshes, places, strict=True):
            added.append(objects.add_hull(context, "Hull", candidate.parameters, place, mesh))
            conditions.store(context, added[-1], settings.condition_of(candidate.condition))
            objects.nominate(added[-1])
        objects.select(context, added[:1])
        return batch.shortfall or f"added {len(added)} hulls, with the best one selected"


class SHIPGEN_OT_generate(_Designer):
    """Design hulls to the brief, and lay them out side by side"""

    bl_idname, bl_label = "shipgen.generate", "Generate Hulls"
    __annotations__ = declared((settings.PRESET, *settings.GENERATE), options={"SKIP_SAVE"})

    def design(self, context: Context) -> Job[Any]:
        usual = None if self.preset == settings.CUSTOM else settings.preset_values(self.preset)
        return lazy.hulls.generate(self.settled(context, settings.GENERATE, usual))

    def draw(self, _: Context) -> None:
        self.layout.use_property_split = True
        for setting in settings.BRIEF["Brief"]:
            self.layout.prop(self, setting.name)


class SHIPGEN_OT_more_like_this(_Designer):
    """Add variations on the active hull, with its size and displacement"""

    bl_idname, bl_label, needs = "shipgen.more_like_this", "More Like This", "parameters"
    __annotations__ = {
        "count": props.IntProperty(name="Hulls", default=4, min=1, max=500),
        "seed": blender_property(_BY_NAME["seed"]),
    }

    def design(self, context: Context) -> Job[Any]:
        obj = context.view_layer.objects.active
        conditions.adopt(context, obj)
        condition = {name: value or 0 for name, value in vars(conditions.of(context, obj)).items()}
        return lazy.hulls.more_like(
            objects.parameters_of(context, obj), condition, self.count, self.seed
        )

    def invoke(self, context: Context, event: Event) -> set[str]:
        if not self.properties.is_property_set("seed", ghost=False):
            self.seed += 1  # so that another click gives other hulls
        return super().invoke(context, event)


class SHIPGEN_OT_blend(Action):
    """Add a hull between the two that are selected, with a slider from one to the other"""

    bl_idname, bl_label, needs = "shipgen.blend", "Blend Two", "parameters"
    __annotations__ = {
        "share": props.FloatProperty(name="Blend", min=0, max=1, default=0.5, subtype="FACTOR")
    }

    def act(self, context: Context) -> None:
        first = context.view_layer.objects.active
        others = [
            obj for obj in context.selected_objects if objects.PARAMETERS in obj and obj != first
        ]
        if len(others) != 1:
            raise ShipGenError("select two hulls to blend")
        parents = [objects.parameters_of(context, obj) for obj in (first, *others)]
        hull = lazy.hulls.blend(*parents, self.share)
        obj = objects.add_hull(context, "Blend", hull, objects.berths(context, [hull])[0])
        conditions.copy(context, first, obj)
        objects.nominate(obj)
        obj.shipgen.blend, obj[objects.PARENTS] = self.share, np.ravel(parents).tolist()
        objects.select(context, [obj])


class SHIPGEN_OT_discard(Action):
    """Delete the selected hulls"""

    bl_idname, bl_label = "shipgen.discard", "Discard"

    def act(self, context: Context) -> None:
        objects.remove(obj for obj in context.selected_objects if obj.shipgen.is_hull)


def _untouched(context: Context, obj: Object) -> bool:
    if not objects.is_candidate(obj) or obj.shipgen.kept or not obj.visible_get():
        return False
    loaded = {s.name for s in settings.LOAD} & set(obj.get(conditions.CONDITION, ()))
    dressed = obj.type != "MESH" or obj.data.uv_layers or obj.material_slots
    if loaded or dressed or obj.parent or obj.animation_data:
        return False
    hull = objects.exact(context, obj)
    return hull is not None and np.allclose(hull, obj[objects.PARAMETERS])


class SHIPGEN_OT_discard_unkept(Action):
    """Delete the candidates that have no star, and that are still as they were generated"""

    bl_idname, bl_label = "shipgen.discard_unkept", "Discard Rest"

    def act(self, context: Context) -> str:
        spare = [obj for obj in objects.hulls_in(context) if _untouched(context, obj)]
        users = bpy.data.user_map(subset=spare, value_types={"OBJECT"}) if spare else {}
        spare = [obj for obj in spare if not users[obj]]
        objects.remove(spare)
        return f"discarded {len(spare)}, and kept {len(objects.hulls_in(context))}"


CLASSES = (
    SHIPGEN_OT_generate,
    SHIPGEN_OT_more_like_this,
    SHIPGEN_OT_blend,
    SHIPGEN_OT_discard,
    SHIPGEN_OT_discard_unkept,
)
