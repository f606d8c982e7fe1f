"""Shapes from the point-cloud GAN, as plain quad meshes."""

from typing import Any

import bpy
from bpy.types import Context
from shipgen_addon import settings

from shipgen_core.jobs import Job

from .. import datum, lazy, objects
from ..fields import blender_property, declared, path_property
from .base import JobOperator


def _model(context: Context, given: str) -> str:
    return bpy.path.abspath(given or context.scene.shipgen.model)


_MODEL = path_property("Model", {"SKIP_SAVE", "HIDDEN"})


class _Shaper(JobOperator):
    def show(self, context: Context, result: Any) -> str:
        added = []
        for surface, place in zip(result, objects.berths(context, result), strict=True):
            polygons = lazy.surfaces.polygons(surface.quad_mesh())
            added.append(objects.add_mesh(context, "Shape", polygons, place))
            added[-1].shipgen.is_hull = True
        objects.select(context, added[:1])
        return f"added {len(added)} {'shapes' if added[1:] else 'shape'}"


class SHIPGEN_OT_sample(_Shaper):
    """Draw shapes from the model that learned from meshes, and lay them out side by side"""

    bl_idname, bl_label = "shipgen.sample", "Sample Shapes"
    __annotations__ = declared(settings.CLOUD, options={"SKIP_SAVE"}) | {"model": _MODEL}

    def job(self, context: Context) -> Job[Any]:
        values = self.settled(context, settings.CLOUD)
        return lazy.clouds.sample(values, _model(context, self.model))


class SHIPGEN_OT_morph(_Shaper):
    """Add a shape between or beyond the two selected meshes; F9 slides it from one to the other"""

    bl_idname, bl_label, needs = "shipgen.morph", "Morph Two", "object"
    __annotations__ = {"share": blender_property(settings.MORPH), "model": _MODEL}

    def job(self, context: Context) -> Job[Any]:
        first = context.view_layer.objects.active
        ends = [
            (*datum.faces(context, obj), datum.DATUM in obj)
            for obj in sorted(context.selected_objects, key=lambda obj: obj != first)
        ]
        return lazy.clouds.morph(ends, self.share, _model(context, self.model))


CLASSES = (SHIPGEN_OT_sample, SHIPGEN_OT_morph)
