"""A hull's condition and its bow. They are stored in its own axes, and so go wherever it does."""

from dataclasses import asdict, replace
from typing import Any

import numpy as np
from bpy.types import Context, Object
from shipgen_addon import shaping
from shipgen_addon.settings import AUTO, WATER

from shipgen_core.analysis.design_condition import DesignCondition
from shipgen_core.geometry.arrays import Array
from shipgen_core.reconstruct.reading import direction_name

from . import datum, geometry, lazy, objects

CONDITION = "shipgen_condition"
BOW = "shipgen_bow"  # in the scene's directions, until the object has a datum
_LEVEL = 1e-4  # radians


def of(context: Context, obj: Object) -> DesignCondition:
    """As it was given, at the size that the object has in the scene."""
    stored = DesignCondition(**obj.get(CONDITION, {}))
    return stored.scaled(*datum.axes(context, obj)[1].diagonal().tolist())


def with_design_draft(context: Context, obj: Object) -> DesignCondition:
    """The same, at the draft of its parameters if it has those and no other."""
    condition = of(context, obj)
    if condition.draft is not None or objects.PARAMETERS not in obj:
        return condition
    draft = shaping.value(np.array(obj[objects.PARAMETERS]), "design_draft")
    return replace(condition, draft=draft * float(datum.axes(context, obj)[1][2, 2]))


def store(context: Context, obj: Object, condition: DesignCondition) -> None:
    own = condition.scaled(*(1 / datum.axes(context, obj)[1].diagonal()).tolist())
    obj[CONDITION] = {name: value for name, value in asdict(own).items() if value is not None}
    obj.update_tag(refresh={"OBJECT"})


def bow_of(context: Context, obj: Object) -> str:
    """The scene's direction that is nearest to the bow's."""
    if datum.DATUM not in obj:
        return obj.get(BOW, AUTO)
    return direction_name(datum.axes(context, obj)[0][:2, 0])


def tilted(context: Context, obj: Object) -> bool:
    """Whether the hull's own up is not the scene's."""
    x, y, z = datum.axes(context, obj)[0][:3, 2]
    return bool(np.hypot(x, y) > _LEVEL * z)


def as_it_lies(context: Context, obj: Object, bow: str) -> tuple[Array, str | None]:
    """A datum in which to read an object that has none, and its bow there if that is given."""
    return datum.upright(context, obj, turned=bow == AUTO), None if bow == AUTO else bow


def seat(context: Context, obj: Object, bow: str) -> Any:
    """Lay a datum on the keel line at the stern, with the scene's up. Returns the hull.

    Its condition stays as it was on the hull, unless that has been tilted.
    """
    lying, known_bow = as_it_lies(context, obj, bow)
    hull = lazy.results.faces_hull(*datum.faces(context, obj, lying), False, known_bow)
    stern = np.eye(4)
    stern[0, 3] = hull.body.outside.mesh.points[0].min()
    condition, before = of(context, obj), datum.axes(context, obj)[0]
    level = datum.DATUM in obj and not tilted(context, obj)
    datum.lay(obj, lying @ hull.placement @ stern)
    if level:
        shift = np.linalg.inv(before) @ datum.axes(context, obj)[0]
        condition = condition.measured_from(*shift[[0, 2], 3].tolist())
        condition = condition if shift[0, 0] > 0.9 else replace(condition, lcg=None, tcg=None)
    store(context, obj, condition)
    obj[objects.VERSION] = objects.FORMAT
    obj.pop(BOW, None)
    return hull


def _of_format_1(context: Context, obj: Object) -> DesignCondition:
    """There, heights were above the keel line, in the scene's units, and zero was the default."""
    old, metres = obj.shipgen, geometry.unit(context)
    draft, kg = (objects.as_typed(metres * old.get(name, 0)) or None for name in ("draft", "kg"))
    speed = objects.as_typed(old.get("speed", 0)) or None
    condition = DesignCondition(draft, kg=kg, speed=speed, water=WATER.choices[old.get("water", 0)])
    if (draft or kg) and datum.DATUM in obj and objects.exact(context, obj) is None:
        vertices, triangles = datum.faces(context, obj)
        if len(triangles):
            keel = lazy.results.faces_hull(vertices, triangles, True).placement[2, 3]
            condition = condition.measured_from(0, -float(keel))
    if not draft and "shipgen_draft" in obj and objects.PARAMETERS not in obj:
        height = obj["shipgen_draft"] / np.linalg.norm(datum.of(context, obj)[:3, 2])
        condition = replace(condition, draft=float(height * datum.axes(context, obj)[1][2, 2]))
    return condition


def _of_a_member(context: Context, obj: Object) -> DesignCondition | None:
    """That of a hull that the object instances or holds, less its load."""
    members = obj.instance_collection.all_objects if obj.instance_collection else []
    held = obj.children if obj.type == "EMPTY" or obj.instance_type != "NONE" else []
    for member in (*members, *held):
        if CONDITION in member:
            return replace(with_design_draft(context, member), mass=None, lcg=None, tcg=None)
        if condition := _of_a_member(context, member):
            return condition
    return None


def adopt(context: Context, obj: Object) -> None:
    """Give an object a datum and a condition, if it lacks them."""
    objects.check_format(obj)
    objects.upgrade(context, obj)
    if CONDITION in obj:
        return
    condition = _of_a_member(context, obj) or _of_format_1(context, obj)
    if datum.DATUM not in obj:
        depth = seat(context, obj, bow_of(context, obj)).depth
        condition = replace(condition, draft=condition.draft or 0.5 * depth)
    store(context, obj, condition)


def copy(context: Context, source: Object, target: Object) -> None:
    adopt(context, source)
    store(context, target, of(context, source))


def change(context: Context, obj: Object, name: str, value: float | str | None) -> None:
    adopt(context, obj)
    store(context, obj, of(context, obj).given(name, value))


def point_bow(context: Context, obj: Object, bow: str) -> None:
    """A parametric hull's bow is where its parameters put it."""
    if datum.DATUM not in obj:
        obj[BOW] = bow
        obj.update_tag(refresh={"OBJECT"})
    elif objects.PARAMETERS not in obj and bow != bow_of(context, obj):
        adopt(context, obj)
        seat(context, obj, bow)
