"""Settings on the scene and on each hull, which the .blend file keeps."""

from collections.abc import Iterable
from math import nan
from typing import Any

import bpy
import numpy as np
from bpy import props
from bpy.types import Context, PropertyGroup
from shipgen_addon import messages, settings
from shipgen_addon.settings import Setting

from shipgen_core.forms.spaces import DEFAULT_FORM

from . import geometry, lazy, live, objects

FIGURES = (
    "volume",
    "displacement",
    "wetted_area",
    "lwl",
    "bwl",
    "lcb",
    "km",
    "gm",
    "drag",
    "power",
)
ORDERS = {
    "name": "Name",
    "drag": "Drag",
    "power": "Power",
    "displacement": "Displacement",
    "gm": "GM",
}
OVERLAYS = {
    "waterline": "Waterline",
    "centres": "B and G",
    "areas": "Sectional areas",
    "box": "MaxBox",
    "figures": "Figures",
    "curve": "Drag curve",
}


def blender_property(s: Setting, **extra: Any) -> Any:
    named = {"name": s.label, "description": s.help, "options": set()} | extra
    if s.kind == "choice":
        items = [(choice, settings.title(choice), "") for choice in s.choices]
        return props.EnumProperty(items=items, default=s.default, **named)
    if s.kind == "switch":
        return props.BoolProperty(default=bool(s.default), **named)
    if s.kind == "whole":
        return props.IntProperty(default=s.default, min=int(s.low), max=int(s.high), **named)
    # Lengths are in the scene's units, so the core checks their upper limits.
    limits = {"min": s.low} if s.kind in ("length", "volume") else {"min": s.low, "max": s.high}
    if "get" in extra:
        limits = {"step": 1 if s.high - s.low < 10 else 10} | (
            {"soft_min": s.low, "soft_max": s.high} if s.kind == "number" else {}
        )
    units = {"unit": s.kind.upper()} if s.kind in ("length", "volume") else {}
    subtype = "FACTOR" if s.kind == "share" else "NONE"
    return props.FloatProperty(
        default=s.default, precision=3, subtype=subtype, **limits, **units, **named
    )


def declared(group: Iterable[Setting], **extra: Any) -> dict[str, Any]:
    return {setting.name: blender_property(setting, **extra) for setting in group}


def _parameter(setting: Setting) -> Any:
    def scale() -> float:
        return geometry.unit(bpy.context) if setting.kind == "length" else 1

    def get(self: Any) -> float:
        stored = self.id_data.get(objects.PARAMETERS)
        value = stored[DEFAULT_FORM.names.index(setting.name)] / scale() if stored else 0.0
        return bool(value) if setting.kind == "switch" else value

    def set(self: Any, value: float) -> None:
        obj = self.id_data
        if objects.PARAMETERS in obj and not objects.edited(obj):
            hull = lazy.hulls.changed(
                objects.parameters_of(obj), setting.name, float(f"{value * scale():.7g}")
            )
            objects.reshape(bpy.context, obj, hull)

    return blender_property(setting, get=get, set=set)


def _figure(name: str) -> Any:
    def get(self: Any) -> float:
        found = live.now(bpy.context, self.id_data) if self.is_hull else ""
        return nan if isinstance(found, str) else found.figures[name]

    return props.FloatProperty(
        name=name, description="In SI units or tonnes; NaN if there is none", get=get
    )


def _blend(self: Any, context: Context) -> None:
    obj = self.id_data
    if objects.PARENTS in obj and not objects.edited(obj):
        try:
            hull = lazy.hulls.blend(*np.reshape(obj[objects.PARENTS], (2, -1)), self.blend)
            objects.reshape(context, obj, hull)
        except messages.FAULTS as fault:
            context.workspace.status_text_set(messages.sentence(fault))


class HullSettings(PropertyGroup):
    __annotations__ = {
        "is_hull": props.BoolProperty(
            name="Measure",
            description="List this object, and keep its figures up to date",
            options=set(),
        ),
        "kept": props.BoolProperty(
            name="Keep", description="Keep this hull when the others are discarded", options=set()
        ),
        "blend": props.FloatProperty(
            name="Blend",
            description="From one parent to the other",
            min=0,
            max=1,
            default=0.5,
            subtype="FACTOR",
            update=_blend,
            options=set(),
        ),
        **declared(settings.CONDITION),
        **{s.name: _parameter(s) for group in settings.SHAPE.values() for s in group},
        **{name: _figure(name) for name in FIGURES},
    }


def _use_preset(self: Any, context: Context) -> None:
    if self.preset != settings.CUSTOM:
        objects.assign(context, self, settings.GENERATE, settings.preset_values(self.preset))


def _active(self: Any) -> int:
    active = bpy.context.view_layer.objects.active
    return self.id_data.objects.find(active.name) if active else -1


def _activate(self: Any, index: int) -> None:
    obj = self.id_data.objects[index]
    if bpy.context.mode == "OBJECT" and obj.name in bpy.context.view_layer.objects:
        objects.select(bpy.context, [obj])


class SceneSettings(PropertyGroup):
    __annotations__ = {
        "preset": blender_property(settings.PRESET, update=_use_preset),
        **declared(settings.GENERATE),
        **declared(settings.CLOUD),
        "model": props.StringProperty(
            name="Model", description=settings.MODEL_HELP, subtype="FILE_PATH"
        ),
        "quads": props.IntProperty(
            name="Quads",
            description="The most quads in a new mesh",
            default=3000,
            min=500,
            max=200_000,
            options=set(),
        ),
        "order": props.EnumProperty(
            name="Sort by",
            items=[(*item, "") for item in ORDERS.items()],
            default="drag",
            options=set(),
        ),
        "active": props.IntProperty(name="Hull", get=_active, set=_activate),
        **{
            f"show_{name}": props.BoolProperty(name=label, default=name != "box", options=set())
            for name, label in OVERLAYS.items()
        },
    }


CLASSES = (HullSettings, SceneSettings)


def attach() -> None:
    bpy.types.Object.shipgen = props.PointerProperty(type=HullSettings)
    bpy.types.Scene.shipgen = props.PointerProperty(type=SceneSettings)


def detach() -> None:
    del bpy.types.Object.shipgen, bpy.types.Scene.shipgen
