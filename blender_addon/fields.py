"""Blender's properties for our settings; and those of a hull, which read and change the hull."""

from collections.abc import Callable, Iterable
from math import isnan, nan
from typing import Any

import bpy
from bpy import props
from bpy.types import Context, Object
from shipgen_addon import messages, settings, shaping
from shipgen_addon.settings import Setting

from shipgen_core.forms.sliders import Slider

from . import conditions, live, objects

_FILE = {"PATH_SUPPORTS_BLEND_RELATIVE"} if bpy.app.version >= (4, 5) else set()


def path_property(name: str, options: set[str], description: str = "") -> Any:
    """A file's name, which may start with // for the folder of the .blend file."""
    return props.StringProperty(
        name=name, description=description, subtype="FILE_PATH", options=options | _FILE
    )


def _unit(kind: str) -> dict[str, str]:
    return {"unit": kind.upper()} if kind in ("length", "volume") else {}


def blender_property(s: Setting, **extra: Any) -> Any:
    named = {"name": s.label, "description": s.help, "options": set()} | extra
    if s.kind == "choice":
        items = [(choice, settings.title(choice), "") for choice in s.choices]
        return props.EnumProperty(items=items, default=s.default, **named)
    if s.kind == "switch":
        return props.BoolProperty(default=bool(s.default), **named)
    if s.kind == "whole":
        return props.IntProperty(default=s.default, min=int(s.low), max=int(s.high), **named)
    # Lengths are in the scene's units, so the core checks their limits.
    limits = {"min": s.low, "max": s.high} if not _unit(s.kind) else {} if s.low else {"min": 0}
    subtype = "FACTOR" if s.kind == "share" else "NONE"
    return props.FloatProperty(
        default=s.default, precision=3, subtype=subtype, **limits, **_unit(s.kind), **named
    )


def declared(group: Iterable[Setting], **extra: Any) -> dict[str, Any]:
    return {setting.name: blender_property(setting, **extra) for setting in group}


def changing(change: Callable[[Context, Object, Any], None]) -> Callable[[Any, Any], None]:
    """A property's setter. It cannot report, so a fault goes to the status bar or the console."""

    def set(self: Any, value: Any) -> None:
        context = bpy.context
        if not live.update(context, self.id_data):  # a driver cannot rebuild a hull
            return
        words = None
        try:
            change(context, self.id_data, value)
        except messages.FAULTS as fault:
            words = messages.sentence(fault)
        if not bpy.app.background:
            context.workspace.status_text_set(words)
        elif words:
            print(f"ShipGen: {words}")

    return set


def _in_the_sidebar() -> bool:
    return bool(bpy.context.region) and bpy.context.region.type == "UI"


def _read(obj: Object, reading: Callable[[Context, Object], Any]) -> Any:
    """What a function reads of the object as it now is, or None if it cannot."""
    if not _in_the_sidebar():
        live.update(bpy.context, obj)
    try:
        return reading(bpy.context, obj)
    except messages.FAULTS:
        return None


def _measured(obj: Object) -> Any:
    """Its figures or None. The sidebar does not wait for new ones."""
    if not obj.shipgen.is_hull:
        return None
    found = live.last(obj) if _in_the_sidebar() else live.now(bpy.context, obj)
    return None if isinstance(found, str) else found


def _given(obj: Object, name: str) -> Any:
    return getattr(_read(obj, conditions.of), name, None)


def figure(name: str) -> Any:
    def get(self: Any) -> float:
        obj = self.id_data
        found = live.now(bpy.context, obj) if self.is_hull else ""
        value = nan if found is None or isinstance(found, str) else found.figures[name]
        return 0.0 if isnan(value) and (found is None or obj.is_evaluated) else value

    description = "In SI units, tonnes or degrees; NaN if there is none, or in a driver 0"
    return props.FloatProperty(name=name, description=description, get=get)


def in_use(s: Setting, per_unit: float = 1.0) -> Any:
    """A number of the hull's condition. It shows the value in use, given or not."""

    def get(self: Any) -> float:
        found, given = _measured(self.id_data), _given(self.id_data, s.name)
        usual = found.in_use if found else _read(self.id_data, conditions.with_design_draft)
        value = getattr(usual, s.name, None) if given is None else given
        return (value or 0.0) / per_unit / objects.size_of(bpy.context, s.kind)

    def change(context: Context, obj: Object, value: float) -> None:
        value = objects.as_typed(value * per_unit * objects.size_of(context, s.kind))
        conditions.change(
            context, obj, s.name, getattr(settings.condition_of({s.name: value}), s.name)
        )

    return blender_property(s, get=get, set=changing(change), step=1)


def choice(s: Setting, get: Callable[[Object], str], change: Callable[..., None]) -> Any:
    return blender_property(
        s,
        get=lambda self: s.choices.index(get(self.id_data)),
        set=changing(lambda context, obj, index: change(context, obj, s.choices[index])),
    )


def water() -> Any:
    return choice(
        settings.WATER,
        lambda obj: _given(obj, "water") or settings.WATER.default,
        lambda context, obj, value: conditions.change(context, obj, "water", value),
    )


def bow() -> Any:
    return choice(
        settings.BOW,
        lambda obj: _read(obj, conditions.bow_of) or settings.AUTO,
        conditions.point_bow,
    )


def _slide(context: Context, obj: Object, name: str, value: float) -> None:
    if objects.PARAMETERS not in obj:
        return
    conditions.adopt(context, obj)
    if objects.edited(context, obj):
        return
    hull, hold = objects.parameters_of(context, obj), obj.shipgen.hold_displacement
    if (draft := conditions.of(context, obj).draft) and (hold or name == "design_draft"):
        hull = shaping.moved(hull, "design_draft", draft)
        conditions.change(context, obj, "draft", None)
    objects.reshape(context, obj, shaping.moved(hull, name, value, hold))


def slider(s: Slider) -> Any:
    def get(self: Any) -> float:
        hull = _read(self.id_data, objects.parameters_of)
        value = 0.0 if hull is None else shaping.value(hull, s.name)
        return bool(value) if s.kind == "switch" else value / objects.size_of(bpy.context, s.kind)

    def change(context: Context, obj: Object, value: float) -> None:
        _slide(context, obj, s.name, objects.as_typed(value * objects.size_of(context, s.kind)))

    label = f"{s.label}, °" if s.kind == "angle" else s.label
    named = {"name": label, "description": s.help, "options": set()}
    if s.kind == "switch":
        return props.BoolProperty(get=get, set=changing(change), **named)
    limits = dict(zip(("soft_min", "soft_max"), s.usual or (), strict=False))
    step = 10 if s.kind == "angle" else 1
    return props.FloatProperty(
        get=get, set=changing(change), precision=3, step=step, **limits, **_unit(s.kind), **named
    )
