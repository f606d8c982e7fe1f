"""A hull's condition as properties. They show the values in use, and `Given` names the user's."""

from dataclasses import asdict, replace
from typing import Any

from shipgen_addon import settings

from shipgen_core.analysis.design_condition import DesignCondition

from . import properties
from .properties import derived, driven, number, set_number

# The name and type of each number's property.
_NUMBERS = {
    "draft": ("Draft", "Distance"),
    "mass": ("Mass", "Mass"),
    "kg": ("KG", "Distance"),
    "lcg": ("LCG", "Distance"),
    "tcg": ("TCG", "Distance"),
    "speed": ("Speed", "Speed"),
}
_RIVALS = {"Draft": "Mass", "Mass": "Draft"}
_GROUP = "Condition"


def add(obj: Any) -> None:
    helps = {setting.name: setting.help for setting in (*settings.CONDITION, *settings.LOAD)}
    with derived(obj):
        for key, (name, kind) in _NUMBERS.items():
            properties.add(obj, kind, name, _GROUP, helps[key])
        properties.add(obj, "Float", "Knots", _GROUP, f"Speed. {helps['speed']}")
        properties.add(
            obj, "StringList", "Given", _GROUP, "The values that you set; the rest follow the hull"
        )
        if "Water" not in obj.PropertiesList:
            properties.add(obj, "Enumeration", "Water", _GROUP, helps["water"])
            obj.Water = list(settings.WATER.choices)
        if "Speed" not in driven(obj):
            obj.setEditorMode("Speed", ["Hidden"])  # no unit schema has knots


def migrate(obj: Any) -> None:
    """From format 1, in which a value that was not given was 0."""
    add(obj)
    obj.Given = [name for name in ("Draft", "KG", "Speed") if number(obj, name)]


def has_one(obj: Any) -> bool:
    return properties.is_stamped(obj) and "Given" in obj.PropertiesList


def read(obj: Any) -> DesignCondition:
    given = {*obj.Given, *("Speed" if name == "Knots" else name for name in driven(obj))}
    values = {key: number(obj, name) for key, (name, _) in _NUMBERS.items() if name in given}
    if "Draft" in driven(obj) and "Mass" not in driven(obj):
        values.pop("mass", None)
    return DesignCondition(**{key: value or None for key, value in values.items()}, water=obj.Water)


def show(obj: Any, in_use: DesignCondition) -> None:
    with derived(obj):
        for key, (name, _) in _NUMBERS.items():
            if name not in driven(obj):
                set_number(obj, name, getattr(in_use, key) or 0.0)
        if "Knots" not in driven(obj):
            obj.Knots = in_use.speed or 0.0


def write(obj: Any, condition: DesignCondition) -> None:
    show(obj, condition)
    given = asdict(replace(condition, draft=None) if condition.mass else condition)
    obj.Given = [name for key, (name, _) in _NUMBERS.items() if given[key] is not None]
    obj.Water = condition.water


def hold_mass(obj: Any) -> None:
    """If a draft was typed, float by the mass that it gave instead."""
    if "Draft" in obj.Given and "Draft" not in driven(obj) and number(obj, "Mass"):
        note_change(obj, "Mass")


def note_change(obj: Any, name: str) -> None:
    """The user has set a property. Zero hands it back to the hull."""
    if name == "Knots":
        set_number(obj, "Speed", max(obj.Knots, 0))
    elif name in dict(_NUMBERS.values()):
        if number(obj, name):
            obj.Given = sorted({*obj.Given, name} - {_RIVALS.get(name)})
        else:
            obj.Given = sorted(set(obj.Given) - {name})
