"""Figures that follow their hulls. They are never stored, so none can outlive its geometry."""

from time import monotonic
from typing import Any

import bpy
from bpy.app.handlers import persistent
from bpy.types import Context, Depsgraph, Object
from shipgen_addon import messages
from shipgen_addon.runner import SLICE
from shipgen_addon.settings import CONDITION

from shipgen_core.errors import ShipGenError

from . import geometry, lazy, objects

_known: dict[int, tuple[Any, Any]] = {}  # by object: its settings, and its figures or a message
_PAUSE = 0.005  # s between slices, for the interface


def hull_of(context: Context, obj: Object) -> Any:
    """An object's parameters if they are the whole truth, and otherwise its faces."""
    if objects.PARAMETERS in obj and not objects.edited(obj):
        sound, faults = lazy.hulls.problems(objects.parameters_of(obj))
        if not sound:
            raise ShipGenError(f"its parameters give no hull: {faults[0]}")
    if (hull := objects.exact(context, obj)) is not None:
        return lazy.hulls.as_hull(hull)
    ours = objects.heads_forward(context, obj)
    return lazy.results.faces_hull(*geometry.arrays(context, obj), ours)


def measure(context: Context, obj: Object, curves: bool = False, values: Any = None) -> Any:
    values = values or objects.values_of(context, obj.shipgen, CONDITION)
    hull, water = hull_of(context, obj), objects.design_draft(context, obj)
    values["draft"] = values["draft"] or (water and hull.draft_at(water))
    return lazy.results.measure(hull, values, curves=curves)


def _settings(context: Context, obj: Object) -> tuple[Any, ...]:
    return geometry.unit(context), *(getattr(obj.shipgen, setting.name) for setting in CONDITION)


def _peek(context: Context, obj: Object) -> Any:
    settings, found = _known.get(obj.as_pointer(), (None, None))
    return found if settings == _settings(context, obj) else None


def now(context: Context, obj: Object) -> Any:
    """An object's figures, or the message that says why it has none."""
    context.evaluated_depsgraph_get()  # which reports any changes
    if _peek(context, obj) is None:
        try:
            found = measure(context, obj)
        except messages.FAULTS as fault:
            found = messages.sentence(fault)
        _known[obj.as_pointer()] = _settings(context, obj), found
    return _peek(context, obj)


def known(context: Context, obj: Object) -> Any:
    """The same if they are up to date, and otherwise None until they have been worked out."""
    if (found := _peek(context, obj)) is None and not bpy.app.timers.is_registered(_catch_up):
        bpy.app.timers.register(_catch_up)
    return found


def redraw(context: Context, only: str | None = None) -> None:
    """Every 3D viewport, or `only` one kind of its regions."""
    areas = [area for window in context.window_manager.windows for area in window.screen.areas]
    for region in (r for area in areas if area.type == "VIEW_3D" for r in area.regions):
        if only in (None, region.type):
            region.tag_redraw()


def _catch_up() -> float | None:
    """Measure hulls for a moment, the active one first."""
    context, stop = bpy.context, monotonic() + SLICE
    stale = [obj for obj in objects.hulls_in(context) if _peek(context, obj) is None]
    stale.sort(key=lambda obj: obj == context.view_layer.objects.active)
    redraw(context, None if context.view_layer.objects.active in stale else "UI")
    while stale and monotonic() < stop:
        now(context, stale.pop())
    return _PAUSE if stale else None


@persistent
def _changed(_: Any, depsgraph: Depsgraph) -> None:
    for update in depsgraph.updates:
        if isinstance(update.id, Object) and (
            update.is_updated_geometry or update.is_updated_transform
        ):
            _known.pop(update.id.original.as_pointer(), None)


@persistent
def _forget(*_: Any) -> None:
    _known.clear()


def _handlers() -> list[tuple[list[Any], Any]]:
    on = bpy.app.handlers
    changes = [(events, _changed) for events in (on.depsgraph_update_post, on.frame_change_post)]
    return changes + [(events, _forget) for events in (on.undo_post, on.redo_post, on.load_post)]


def attach() -> None:
    for events, handler in _handlers():
        events.append(handler)


def detach() -> None:
    for events, handler in _handlers():
        events.remove(handler)
    if bpy.app.timers.is_registered(_catch_up):
        bpy.app.timers.unregister(_catch_up)
    _forget()
