"""A hull, a mesh or a cloud in another form. The original is kept, and hidden."""

from typing import Any

import bpy
import numpy as np
from bpy import props
from bpy.types import Context, Object
from mathutils import Matrix

import shipgen_core
from shipgen_core.errors import ShipGenError
from shipgen_core.jobs import Job, Progress

from .. import geometry, lazy, objects
from .base import JobOperator

FORMS = {
    "CLOUD": ("Point Cloud", "Points spread evenly over the surface"),
    "MESH": ("Quad Mesh", "A closed mesh of quads, with its creases marked"),
    "CAGE": ("Subdivision Cage", "A few hundred quads, with Mirror and Subdivision modifiers"),
    "NURBS": ("NURBS Surfaces", "Native NURBS patches"),
    "HULL": ("Parametric Hull", "The nearest hull that the 45 parameters can make"),
}


def surface_job(context: Context, obj: Object, parameters: bool = False) -> Job[tuple[Any, Any]]:
    """An object's exact parameters and None, or a surface fitted to it and that fit."""
    hull, points = objects.exact(context, obj), None
    if hull is None:
        points, triangles = geometry.arrays(context, obj)
        points = lazy.surfaces.points_on(points, triangles) if len(triangles) else points
    ours = objects.heads_forward(context, obj)

    def job() -> Job[tuple[Any, Any]]:
        if hull is not None:
            return hull, None
        fit = yield from lazy.surfaces.fit(points, ours, parameters)
        if parameters and fit.parameters is None:
            raise ShipGenError(fit.warnings[-1])
        return fit.parameters if parameters else fit.surface, fit

    return job()


class SHIPGEN_OT_convert(JobOperator):
    """Add the active hull, mesh or cloud in another form, and hide the original"""

    bl_idname, bl_label, needs = "shipgen.convert", "Convert", "object"
    __annotations__ = {
        "to": props.EnumProperty(
            name="To", items=[(key, *words) for key, words in FORMS.items()], default="MESH"
        ),
        "points": props.IntProperty(
            name="Points", description="In a cloud", default=2500, min=200, max=2_000_000
        ),
    }

    def job(self, context: Context) -> Job[Any]:
        obj, quads, to = context.view_layer.objects.active, context.scene.shipgen.quads, self.to
        self._source = obj.name
        if to == "CLOUD":
            cloud = lazy.surfaces.points_on(*geometry.arrays(context, obj), self.points)
        else:
            surface = surface_job(context, obj, parameters=to == "HULL")

        def job() -> Job[Any]:
            if to == "CLOUD":
                return cloud, None
            hull, fit = yield from surface
            yield Progress("Converting", 1, 1)
            makers = {"CAGE": shipgen_core.cage, "NURBS": shipgen_core.nurbs, "HULL": np.array}
            return makers[to](hull) if to in makers else shipgen_core.quad_mesh(hull, quads), fit

        return job()

    def _add(self, context: Context, name: str, form: Any, place: Matrix) -> Object:
        if self.to == "HULL":
            return objects.add_hull(context, name, form, place)
        if self.to == "CLOUD":
            return objects.add(
                context, name, geometry.cloud(name, form, geometry.unit(context)), place
            )
        data = (
            bpy.data.curves.new(name, "SURFACE")
            if self.to == "NURBS"
            else bpy.data.meshes.new(name)
        )
        obj = objects.add(context, name, data, place)
        objects.select(context, [obj])
        if self.to == "NURBS":
            geometry.fill_surface(context, obj, form.patches)
        else:
            geometry.fill(
                data, lazy.surfaces.polygons(form, half=self.to == "CAGE"), geometry.unit(context)
            )
        if self.to == "CAGE":
            mirror = obj.modifiers.new("Mirror", "MIRROR")
            mirror.use_axis, mirror.use_clip = (False, True, False), True
            mirror.merge_threshold = 1e-6 * np.ptp(form.vertices) / geometry.unit(context)
            smooth = obj.modifiers.new("Subdivision", "SUBSURF")
            smooth.levels = smooth.render_levels = 2
        return obj

    def show(self, context: Context, result: Any) -> str | None:
        (form, fit), source = result, context.scene.objects.get(self._source)
        if source is None:
            raise ShipGenError(f"{self._source} was removed or renamed meanwhile")
        back = (
            np.eye(4)
            if fit is None
            else fit.parameter_placement
            if self.to == "HULL"
            else fit.placement
        )
        place = (
            geometry.frame(context, source)
            @ Matrix(back.tolist())
            @ Matrix.Scale(geometry.unit(context), 4)
        )
        obj = self._add(context, f"{source.name} {FORMS[self.to][0]}", form, place)
        objects.copy_condition(source, obj)
        if self.to == "CLOUD" and not objects.heads_forward(context, source):
            del obj["shipgen_format"]
        if self.to != "HULL" and (draft := objects.design_draft(context, source)):
            objects.keep_draft(context, obj, draft)
        obj.shipgen.is_hull = self.to != "CLOUD"
        objects.select(context, [obj])
        source.hide_set(True)
        return fit and lazy.surfaces.verdict(fit, self.to == "HULL")


CLASSES = (SHIPGEN_OT_convert,)
