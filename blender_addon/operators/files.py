"""Loading and saving parameters, and writing documents about the active hull."""

from pathlib import Path
from typing import Any

import bpy
from bpy import props
from bpy.types import Context, Event
from bpy_extras.io_utils import ExportHelper, ImportHelper
from mathutils import Matrix
from shipgen_addon import messages

from shipgen_core.errors import ShipGenError
from shipgen_core.files.nets import read_design
from shipgen_core.jobs import Job, finish

from .. import conditions, geometry, lazy, live, objects
from ..fields import path_property
from .base import Action, JobOperator
from .convert import converting


def _file(pattern: str) -> dict[str, Any]:
    return {
        "filepath": path_property("File Path", {"HIDDEN"}),
        "filter_glob": props.StringProperty(default=pattern, options={"HIDDEN"}),
    }


class SHIPGEN_OT_load(ImportHelper, Action):
    """Add the hulls of a Ship-D parameter file, or the surface and condition of a .nurbs file"""

    bl_idname, bl_label = "shipgen.load", "Load"
    __annotations__ = _file("*.csv;*.npy;*.txt;*.nurbs")

    def act(self, context: Context) -> str:
        path = Path(bpy.path.abspath(self.filepath))
        if path.suffix.lower() == ".nurbs":
            surface, condition = read_design(path)
            place = Matrix.Translation(context.scene.cursor.location)
            obj = objects.add_surface(context, path.stem, surface, place)
            conditions.store(context, obj, condition)
            obj.shipgen.is_hull = True
            return f"added {obj.name}"
        hulls, note = lazy.documents.load(path)
        places = objects.berths(context, list(hulls.values()))
        added = [
            objects.add_hull(context, f"{path.stem} {row}", hull, place)
            for (row, hull), place in zip(hulls.items(), places, strict=True)
        ]
        for obj in added:
            objects.nominate(obj)
        objects.select(context, added[:1])
        return note or f"added {len(added)} hulls"


class _Writer(ExportHelper, Action):
    """The file browser warns of an existing file; a script must ask to overwrite one."""

    bl_options = {"REGISTER"}
    in_edit_mode = True
    _browsed = False
    __annotations__ = {"overwrite": props.BoolProperty(options={"HIDDEN", "SKIP_SAVE"})}

    def invoke(self, context: Context, event: Event) -> set[str]:
        self.overwrite = self._browsed = True
        return ExportHelper.invoke(self, context, event)

    def write(self, context: Context, path: Path) -> str | None:
        raise NotImplementedError

    def act(self, context: Context) -> str:
        path = Path(bpy.path.abspath(self.filepath))
        return "; ".join(filter(None, [f"wrote {path.name}", self.write(context, path)]))


class SHIPGEN_OT_save(_Writer):
    """Save the parameters of the selected hulls, or of all if none is selected"""

    bl_idname, bl_label, filename_ext = "shipgen.save", "Save CSV", ".csv"
    __annotations__ = _file("*.csv")

    def write(self, context: Context, path: Path) -> str | None:
        made = [obj for obj in objects.hulls_in(context) if objects.PARAMETERS in obj]
        made = [obj for obj in made if obj.select_get()] or made
        if not made:
            raise ShipGenError(messages.NO_PARAMETERS)
        lazy.documents.save(
            path, [objects.parameters_of(context, obj) for obj in made], self.overwrite
        )
        changed = [obj.name for obj in made if objects.exact(context, obj) is None]
        return (
            f"parameters do not hold the edits, modifiers or stretch of {', '.join(changed)}"
            if changed
            else None
        )


def _document(kind: str, label: str, suffix: str, description: str) -> type:
    def write(self: _Writer, context: Context, path: Path) -> None:
        obj = context.view_layer.objects.active
        measured = live.measure(context, obj, curves=kind == "report")
        lazy.documents.write(kind, path, obj.name, measured.hull, measured, self.overwrite)

    members = {
        "bl_idname": f"shipgen.write_{kind}",
        "bl_label": label,
        "__doc__": description,
        "needs": "object",
    }
    members |= {"filename_ext": suffix, "__annotations__": _file(f"*{suffix}"), "write": write}  # type: ignore[dict-item]
    return type(f"SHIPGEN_OT_write_{kind}", (_Writer,), members)


class SHIPGEN_OT_write_nurbs(_Writer, JobOperator):
    """Write the active hull with its edits and its condition, for FreeCAD or `shipgen export`"""

    bl_idname, bl_label, needs = "shipgen.write_nurbs", "NURBS for CAD", "object"
    filename_ext = ".nurbs"
    __annotations__ = _file("*.nurbs")

    def job(self, context: Context) -> Job[Any]:
        return converting(context, context.view_layer.objects.active)

    def show(self, context: Context, result: Any) -> str:
        made, condition = result
        path = Path(bpy.path.abspath(self.filepath)).with_suffix(".nurbs")
        lazy.documents.write_surface(path, made.form, condition, self.overwrite)
        return "; ".join(
            filter(None, [f"wrote {path.name}", made.verdict(geometry.units(context))])
        )

    def act(self, context: Context) -> str:
        return self.show(context, finish(self.job(context)))

    def execute(self, context: Context) -> set[str]:
        """The file browser calls this, as a script does."""
        return self.start(context) if self._browsed else super().execute(context)

    def cancel(self, context: Context) -> None:
        if JobOperator.running:  # and not when the file browser is closed
            super().cancel(context)


CLASSES = (
    SHIPGEN_OT_load,
    SHIPGEN_OT_save,
    _document("report", "Report", ".html", "Write all the figures and drawings of the active hull"),
    _document("lines", "Lines Plan", ".svg", "Write the active hull's lines plan"),
    _document("offsets", "Offsets", ".csv", "Write the active hull's table of offsets"),
    SHIPGEN_OT_write_nurbs,
)
