"""A Hull's shape as properties: its parameters, and over them the designer's sliders.

The parameters define it. A slider that the user sets is applied to them at the next recompute,
since the property view sets a value at every keystroke.
"""

from typing import Any

import numpy as np
from shipgen_addon import shaping

from shipgen_core.errors import ShipGenError
from shipgen_core.forms.sliders import Slider
from shipgen_core.forms.spaces import DEFAULT_FORM as FORM
from shipgen_core.geometry.arrays import Array

from . import properties, waiting
from .properties import HIDDEN, derived, driven, number, set_number

_KINDS = {"length": "Distance", "angle": "Angle", "number": "Float", "switch": "Bool"}
_REACHED = 1e-6  # how near a slider must come to its expression's value


def _property_name(group: str, slider: Slider) -> str:
    words = f"{group} {slider.label}" if slider.name in FORM.names else slider.name
    return "".join(filter(str.isalnum, words.title()))


SLIDERS = {
    _property_name(group, slider): slider
    for group, members in shaping.GROUPS.items()
    for slider in members
}


def _kind(parameter: str) -> str:
    kinds = {"Bool": FORM.switches, "Length": FORM.lengths, "Angle": FORM.angles}
    return next((kind for kind, names in kinds.items() if parameter in names), "Float")


def add(obj: Any) -> None:
    for name, parameter in zip(FORM.names, FORM.parameters, strict=True):
        properties.add(obj, _kind(name), name, "Ship-D parameters", parameter.meaning)
        obj.setGroupOfProperty(name, "Ship-D parameters")
    headings = [f"Shape {place}: {group}" for place, group in enumerate(shaping.GROUPS, 1)]
    for heading, (group, members) in zip(headings, shaping.GROUPS.items(), strict=True):
        for slider in members:
            name = _property_name(group, slider)
            properties.add(obj, _KINDS[slider.kind], name, heading, slider.help)
    properties.add(obj, "Bool", "HoldDisplacement", headings[0], shaping.HOLD_HELP)
    properties.add(obj, "StringList", "Moved", "Base", "Sliders yet to be applied", HIDDEN)


def parameters(obj: Any) -> Array:
    return np.array([number(obj, name) for name in FORM.names])


def _set(obj: Any, name: str, value: float) -> None:
    if obj.getTypeIdOfProperty(name) == "App::PropertyBool":
        setattr(obj, name, bool(value))
    else:
        set_number(obj, name, value)


def assign(obj: Any, hull: Array) -> None:
    """Set the parameters, and show their sliders' values."""
    asked = {*obj.Moved, *driven(obj)}
    with derived(obj):
        for name, value in zip(FORM.names, hull.tolist(), strict=True):
            if value != number(obj, name):
                _set(obj, name, value)
        for name in SLIDERS.keys() - asked:
            _set(obj, name, shaping.value(hull, SLIDERS[name].name))


def note_change(obj: Any, name: str) -> None:
    if name in SLIDERS:
        obj.Moved = [*(other for other in obj.Moved if other != name), name]
        with derived(obj):  # so that Undo restores them, even if the recompute comes later
            for parameter in FORM.names:
                setattr(obj, parameter, getattr(obj, parameter))
    elif name in FORM.names:
        assign(obj, FORM.changed(parameters(obj), name, number(obj, name)))


def _is_reached(obj: Any, hull: Array, name: str) -> bool:
    wanted, value = number(obj, name), shaping.value(hull, SLIDERS[name].name)
    return bool(np.isclose(wanted, value, rtol=_REACHED, atol=1e-9))


def apply(obj: Any) -> list[str]:
    """Move the parameters by the sliders that were set. Returns those that stopped short."""
    hull = parameters(obj)
    bound = [name for name in SLIDERS if name in driven(obj)]
    asked = [name for name in obj.Moved if name in SLIDERS and name not in bound]
    short = []
    for name in asked + bound:
        if not _is_reached(obj, hull, name):
            move = SLIDERS[name].name, number(obj, name), obj.HoldDisplacement
            hull = waiting.compute(shaping.moved, hull, *move)
            short += [] if _is_reached(obj, hull, name) else [name]
    if missed := [name for name in bound if not _is_reached(obj, hull, name)]:
        raise ShipGenError(f"no valid hull near this one has the {missed[0]} of its expression")
    obj.Moved = []
    assign(obj, hull)
    return short
