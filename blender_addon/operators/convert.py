"""A hull, a mesh or a cloud in another form. The original is kept, and hidden."""

from typing import Any

import numpy as np
from bpy import props
from bpy.types import Context, Object
from mathutils import Matrix
from shipgen_addon.settings import AUTO

import shipgen_core
from shipgen_core.errors import ShipGenError
from shipgen_core.jobs import Job, Progress
from shipgen_core.reconstruct.reading import direction, direction_name

from .. import conditions, datum, geometry, lazy, live, objects
from .base import JobOperator

FORMS = {
    "CLOUD": ("Point Cloud", "Points spread evenly over the surface"),
    "MESH": ("Quad Mesh", "A closed mesh of quads, with its creases marked"),
    "CAGE": ("Subdivision Cage", "A few hundred quads, with Mirror and Subdivision modifiers"),
    "NURBS": ("NURBS Surfaces", "Native NURBS patches"),
    "HULL": ("Parametric Hull", "The nearest hull that the 45 parameters can make"),
}
_SMOOTHING = 2  # levels of subdivision on a cage


def converting(context: Context, obj: Object, parameters: bool = False) -> Job[tuple[Any, Any]]:
    """A checked conversion of an object, placed in its frame, and the condition for the result."""
    units, bow = geometry.units(context), conditions.bow_of(context, obj)
    vertices, triangles = datum.faces(context, obj)
    if len(triangles):
        measured = live.measure(context, obj)
        fitting = lazy.surfaces.convert_hull(measured.hull, parameters, units)
    else:
        if datum.DATUM in obj:
            conditions.adopt(context, obj)
        given, frame = conditions.of(context, obj), datum.axes(context, obj)[0]
        own_bow = None if bow == AUTO else direction_name(direction(bow) @ frame[:3, :3])
        fitting = lazy.surfaces.convert_cloud(vertices, own_bow, parameters, units)

    def job() -> Job[tuple[Any, Any]]:
        made = yield from fitting
        if len(triangles):
            return made, measured.carried(made.placement)
        return made, given.measured_from(*made.placement[[0, 2], 3].tolist())

    return job()


def _formed(conversion: Job[tuple[Any, Any]], to: str, quads: int) -> Job[tuple[Any, Any, Any]]:
    made, condition = yield from conversion
    yield Progress("Converting", 1, 1)
    makers = {"CAGE": shipgen_core.cage, "NURBS": shipgen_core.nurbs, "HULL": np.array}
    form = makers[to](made.form) if to in makers else shipgen_core.quad_mesh(made.form, quads)
    return form, made, condition


def _scattered(points: Any) -> Job[tuple[Any, None, None]]:
    yield Progress("Converting", 1, 1)
    return points, None, None


def _add_cage(context: Context, name: str, cage: Any, place: Matrix) -> Object:
    obj = objects.add_mesh(context, name, lazy.surfaces.polygons(cage, half=True), place)
    mirror = obj.modifiers.new("Mirror", "MIRROR")
    mirror.use_axis, mirror.use_clip = (False, True, False), True
    mirror.merge_threshold = 1e-6 * np.ptp(cage.vertices) / geometry.unit(context)
    smooth = obj.modifiers.new("Subdivision", "SUBSURF")
    smooth.levels = smooth.render_levels = _SMOOTHING
    return obj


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
        obj = context.view_layer.objects.active
        self._source = obj.name
        if self.to == "CLOUD":
            return _scattered(lazy.surfaces.points_on(*datum.faces(context, obj), self.points))
        conversion = converting(context, obj, parameters=self.to == "HULL")
        return _formed(conversion, self.to, context.scene.shipgen.quads)

    def _add(self, context: Context, name: str, form: Any, place: Matrix) -> Object:
        if self.to == "CLOUD":
            mesh = geometry.cloud(name, form, geometry.unit(context))
            return objects.add(context, name, mesh, place)
        if self.to == "MESH":
            return objects.add_mesh(context, name, lazy.surfaces.polygons(form), place)
        adders = {"HULL": objects.add_hull, "NURBS": objects.add_surface, "CAGE": _add_cage}
        return adders[self.to](context, name, form, place)  # type: ignore[operator]

    def show(self, context: Context, result: Any) -> str | None:
        (form, made, condition), source = result, context.scene.objects.get(self._source)
        if source is None:
            raise ShipGenError(f"{self._source} was removed or renamed meanwhile")
        if not made and datum.DATUM in source:
            conditions.adopt(context, source)
            condition = conditions.with_design_draft(context, source)
        placement = made.placement if made else np.eye(4)
        place = datum.axes(context, source)[0] @ placement @ np.linalg.inv(datum.in_units(context))
        obj = self._add(context, f"{source.name} {FORMS[self.to][0]}", form, Matrix(place.tolist()))
        if condition:
            conditions.store(context, obj, condition)
        else:  # a cloud whose bow and keel line are yet to be found
            del obj[datum.DATUM]
            obj[conditions.BOW] = conditions.bow_of(context, source)
        obj.shipgen.is_hull = self.to != "CLOUD"
        objects.select(context, [obj])
        source.pop(objects.CANDIDATE, None)
        source.hide_set(True)
        return made and made.verdict(geometry.units(context))


CLASSES = (SHIPGEN_OT_convert,)
