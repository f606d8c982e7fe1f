"""Loading and saving parameters, and writing documents about the active hull."""

from pathlib import Path
from typing import Any

import bpy
from bpy import props
from bpy.types import Context, Event
from bpy_extras.io_utils import ExportHelper, ImportHelper
from shipgen_addon import messages

import shipgen_core
from shipgen_core.errors import ShipGenError
from shipgen_core.jobs import finish

from .. import lazy, live, objects
from .base import Action
from .convert import surface_job


def _filter(pattern: str) -> dict[str, Any]:
    return {"filter_glob": props.StringProperty(default=pattern, options={"HIDDEN"})}


class SHIPGEN_OT_load(ImportHelper, Action):
    """Add the hulls of a Ship-D parameter file"""

    bl_idname, bl_label = "shipgen.load", "Load CSV"
    __annotations__ = _filter("*.csv;*.npy;*.txt")

    def act(self, context: Context) -> str:
        path = Path(bpy.path.abspath(self.filepath))
        hulls, note = lazy.documents.load(path)
        places = objects.berths(context, list(hulls.values()))
        added = [
            objects.add_hull(context, f"{path.stem} {row}", hull, place)
            for (row, hull), place in zip(hulls.items(), places, strict=True)
        ]
        objects.select(context, added[:1])
        return note or f"added {len(added)} hulls"


class _Writer(ExportHelper, Action):
    """The file browser warns of an existing file; a script must ask to overwrite one."""

    bl_options = {"REGISTER"}
    __annotations__ = {"overwrite": props.BoolProperty(options={"HIDDEN", "SKIP_SAVE"})}

    def invoke(self, context: Context, event: Event) -> set[str]:
        self.overwrite = True
        return ExportHelper.invoke(self, context, event)

    def write(self, context: Context, path: Path) -> str | None:
        raise NotImplementedError

    def act(self, context: Context) -> str:
        path = Path(bpy.path.abspath(self.filepath))
        return "; ".join(filter(None, [f"wrote {path.name}", self.write(context, path)]))


class SHIPGEN_OT_save(_Writer):
    """Save the parameters of the selected hulls, or of all if none is selected"""

    bl_idname, bl_label, filename_ext = "shipgen.save", "Save CSV", ".csv"
    __annotations__ = _filter("*.csv")

    def write(self, context: Context, path: Path) -> str | None:
        made = [obj for obj in objects.hulls_in(context) if objects.PARAMETERS in obj]
        made = [obj for obj in made if obj.select_get()] or made
        if not made:
            raise ShipGenError(messages.NO_PARAMETERS)
        lazy.documents.save(path, [objects.parameters_of(obj) for obj in made], self.overwrite)
        changed = [obj.name for obj in made if objects.exact(context, obj) is None]
        return (
            f"parameters do not hold the edits, modifiers or scale of {', '.join(changed)}"
            if changed
            else None
        )


def _document(kind: str, label: str, suffix: str, description: str) -> type:
    def write(self: _Writer, context: Context, path: Path) -> None:
        obj = context.view_layer.objects.active
        measured = live.measure(context, obj, curves=kind == "report")
        lazy.documents.write(
            kind, path, obj.name, live.hull_of(context, obj), measured, self.overwrite
        )

    members = {
        "bl_idname": f"shipgen.write_{kind}",
        "bl_label": label,
        "__doc__": description,
        "needs": "object",
    }
    members |= {"filename_ext": suffix, "__annotations__": _filter(f"*{suffix}"), "write": write}  # type: ignore[dict-item]
    return type(f"SHIPGEN_OT_write_{kind}", (_Writer,), members)


class SHIPGEN_OT_write_nurbs(_Writer):
    """Write the active hull with its edits as NURBS, for FreeCAD or `shipgen export`"""

    bl_idname, bl_label, filename_ext, needs = (
        "shipgen.write_nurbs",
        "NURBS for CAD",
        ".nurbs",
        "object",
    )
    __annotations__ = _filter("*.nurbs")

    def write(self, context: Context, path: Path) -> str | None:
        hull, fit = finish(surface_job(context, context.view_layer.objects.active))
        shipgen_core.export(path.with_suffix(".nurbs"), hull, overwrite=self.overwrite)
        return fit and lazy.surfaces.verdict(fit, False)


CLASSES = (
    SHIPGEN_OT_load,
    SHIPGEN_OT_save,
    _document("report", "Report", ".html", "Write all the figures and drawings of the active hull"),
    _document("lines", "Lines Plan", ".svg", "Write the active hull's lines plan"),
    _document("offsets", "Offsets", ".csv", "Write the active hull's table of offsets"),
    SHIPGEN_OT_write_nurbs,
)
