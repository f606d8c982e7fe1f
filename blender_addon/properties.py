"""Settings on the scene and on each hull, which the .blend file keeps."""

from dataclasses import replace
from typing import Any

import bpy
import numpy as np
from bpy import props
from bpy.types import Context, Object, PropertyGroup
from shipgen_addon import settings, shaping
from shipgen_addon.units import IMPERIAL

from shipgen_core.forms.sliders import Slider

from . import fields, lazy, objects
from .fields import blender_property, declared

FIGURES = (
    *("volume", "displacement", "wetted_area", "lwl", "bwl", "lcb", "km", "gm"),
    *("drag", "power", "trim", "heel"),
)
ORDERS = {"name": "Name", "drag": "Drag", "power": "Power", "displacement": "Mass", "gm": "GM"}
OVERLAYS = {
    "water": "Water plane",
    "waterline": "Waterline",
    "centres": "B and G",
    "areas": "Sectional areas",
    "box": "Cargo box",
    "figures": "Figures",
    "curve": "Drag curve",
    "stations": "Stations",
    "waterlines": "Waterlines",
    "buttocks": "Buttocks",
    "isophotes": "Fairness lines",
}
_AT_FIRST_OFF = ("box", "stations", "waterlines", "buttocks", "isophotes")
_NUMBERS = {s.name: s for s in (*settings.CONDITION, *settings.LOAD) if s.kind != "choice"}
# The parameters themselves, for scripts; and the panel's sliders, of which many are parameters.
_SLIDERS = [
    *(
        Slider(s.name, s.label, "length" if s.kind == "length" else "number", s.help)
        for group in settings.SHAPE.values()
        for s in group
    ),
    *(slider for group in shaping.GROUPS.values() for slider in group),
]


def _blend(context: Context, obj: Object, share: float) -> None:
    if objects.PARENTS in obj and not objects.edited(context, obj):
        candidate = objects.is_candidate(obj)
        hull = lazy.hulls.blend(*np.reshape(obj[objects.PARENTS], (2, -1)), share)
        objects.reshape(context, obj, hull)
        if candidate:
            objects.nominate(obj)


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
            update=lambda self, _: fields.changing(_blend)(self, self.blend),
            options=set(),
        ),
        "hold_displacement": props.BoolProperty(
            name="Hold Displacement", description=shaping.HOLD_HELP, options=set()
        ),
        **{name: fields.in_use(setting) for name, setting in _NUMBERS.items()},
        "mass": fields.in_use(replace(_NUMBERS["mass"], label="Mass, t")),
        **{
            f"mass_{symbol}": fields.in_use(
                replace(_NUMBERS["mass"], label=f"Mass, {symbol}"), size
            )
            for symbol, size in IMPERIAL.sizes["mass"].items()
        },
        "water": fields.water(),
        "bow": fields.bow(),
        **{slider.name: fields.slider(slider) for slider in _SLIDERS},
        **{name: fields.figure(name) for name in FIGURES},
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
        "model": fields.path_property("Model", set(), settings.MODEL_HELP),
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
            f"show_{name}": props.BoolProperty(
                name=label, default=name not in _AT_FIRST_OFF, options=set()
            )
            for name, label in OVERLAYS.items()
        },
    }


CLASSES = (HullSettings, SceneSettings)


def attach() -> None:
    bpy.types.Object.shipgen = props.PointerProperty(type=HullSettings)
    bpy.types.Scene.shipgen = props.PointerProperty(type=SceneSettings)


def detach() -> None:
    del bpy.types.Object.shipgen, bpy.types.Scene.shipgen
