"""Figures that follow their hulls. They are never stored, so none can outlive its geometry."""

import zlib
from dataclasses import dataclass
from time import monotonic
from typing import Any

import bpy
from bpy.app.handlers import persistent
from bpy.types import Context, Depsgraph, Object
from shipgen_addon import messages, shaping
from shipgen_addon.runner import SLICE

from shipgen_core.errors import ShipGenError
from shipgen_core.forms.spaces import DEFAULT_FORM

from . import conditions, datum, geometry, lazy, objects

HIDDEN = "Hidden"
_PAUSE = 0.005  # s between slices, for the interface


@dataclass
class _Entry:
    found: Any  # figures, or the message that says why there are none
    source: object  # what they were worked out from
    unit: float | None  # the scene's; None once the object has changed


_known: dict[int, _Entry] = {}  # by object
_driving: set[int] = set()  # objects whose figures a driver has read
_busy: set[int] = set()  # and those being measured, which may set off handlers


def _shape(context: Context, obj: Object) -> tuple[Any, ...]:
    """An object's parameters if they are the whole truth, and otherwise its faces."""
    hull = objects.exact(context, obj)
    if hull is not None or (objects.PARAMETERS in obj and not objects.edited(context, obj)):
        sound, faults = shaping.faults(objects.parameters_of(context, obj))
        if not sound:
            raise ShipGenError(f"its parameters give no hull: {faults[0]}")
    return datum.faces(context, obj) if hull is None else (hull,)


def _hull(shape: tuple[Any, ...]) -> Any:
    if shape[1:]:
        return lazy.results.faces_hull(*shape, True)
    return DEFAULT_FORM.hulls(shape[0][None])[0]


def measure(context: Context, obj: Object, curves: bool = False) -> Any:
    """In the object's frame. A fault is raised."""
    context.view_layer.update()
    conditions.adopt(context, obj)
    hull = _hull(_shape(context, obj))
    return lazy.results.measure(hull, conditions.with_design_draft(context, obj), 0.0, curves)


def _measured(context: Context, obj: Object, last: _Entry | None) -> _Entry:
    """Anew, unless the object has only been moved."""
    source = None
    try:
        conditions.adopt(context, obj)
        shape, condition = _shape(context, obj), conditions.with_design_draft(context, obj)
        source = condition, *(zlib.crc32(array.tobytes()) for array in shape)
        same = last is not None and last.source == source
        found = last.found if last and same else lazy.results.measure(_hull(shape), condition, 0.0)
    except messages.FAULTS as fault:
        found = messages.sentence(fault)
    return _Entry(found, source, geometry.unit(context) if obj.visible_get() else None)


def _current(context: Context, obj: Object) -> bool:
    entry = _known.get(obj.as_pointer())
    return entry is not None and entry.unit == geometry.unit(context) and obj.visible_get()


def last(obj: Object) -> Any:
    """An object's figures or message when it was last measured, or None."""
    entry = _known.get(obj.original.as_pointer())
    return entry and entry.found


def _refresh(context: Context, obj: Object) -> None:
    key = obj.as_pointer()
    if _current(context, obj) or key in _busy:
        return
    before = last(obj)
    _busy.add(key)
    try:
        _known[key] = _measured(context, obj, _known.get(key))
    finally:
        _busy.remove(key)
    after = last(obj)
    if key in _driving and after is not before and not (isinstance(after, str) and after == before):
        obj.update_tag()


def update(context: Context, obj: Object) -> bool:
    """Bring the scene up to date, which reports any changes. False if a driver is asking."""
    if obj.is_evaluated:
        return False
    try:
        context.view_layer.update()
    except RuntimeError:  # Blender refuses while it evaluates the scene
        return False
    return True


def now(context: Context, obj: Object) -> Any:
    """An object's figures, or the message that says why it has none.

    A driver runs in the midst of Blender's evaluation, where nothing can be measured. It gets the
    last figures or None, and is run again when there are new ones.
    """
    if update(context, obj):
        _refresh(context, obj)
        return last(obj)
    _driving.add(obj.original.as_pointer())
    return None if isinstance(found := last(obj), str) else found


def known(context: Context, obj: Object) -> Any:
    """The same if they are up to date, and otherwise None until they have been worked out."""
    if not obj.visible_get():
        return HIDDEN
    if _current(context, obj):
        return last(obj)
    if not bpy.app.timers.is_registered(_catch_up):
        bpy.app.timers.register(_catch_up)
    return None


def redraw(context: Context, only: str | None = None) -> None:
    """Every 3D viewport, or `only` one kind of its regions."""
    areas = [area for window in context.window_manager.windows for area in window.screen.areas]
    for region in (r for area in areas if area.type == "VIEW_3D" for r in area.regions):
        if only in (None, region.type):
            region.tag_redraw()


def _catch_up() -> float | None:
    """Measure hulls for a moment, the active one first."""
    context, stop = bpy.context, monotonic() + SLICE
    context.view_layer.update()
    shown = (obj for obj in objects.hulls_in(context) if obj.visible_get())
    stale = [obj for obj in shown if not _current(context, obj)]
    stale.sort(key=lambda obj: obj == context.view_layer.objects.active)
    redraw(context, None if context.view_layer.objects.active in stale else "UI")
    while stale and monotonic() < stop:
        _refresh(context, stale.pop())
    return _PAUSE if stale else None


def _outdate(obj: Object) -> None:
    """With any parent that stands for it."""
    if entry := _known.get(obj.as_pointer()):
        entry.unit = None
    if obj.parent:
        _outdate(obj.parent)


@persistent
def _changed(_: Any, depsgraph: Depsgraph) -> None:
    if depsgraph.mode == "RENDER" or _busy:
        return
    context = bpy.context
    for change in depsgraph.updates:
        if isinstance(change.id, Object):
            obj = change.id.original
            objects.upgrade(context, obj)
            if change.is_updated_geometry:
                datum.follow(obj)
            if change.is_updated_geometry or change.is_updated_transform:
                _outdate(obj)
        elif isinstance(change.id, bpy.types.Collection):  # parts may have come or gone
            for obj in objects.hulls_in(context):
                if obj.type == "EMPTY":
                    _outdate(obj)
    for obj in objects.hulls_in(context) if _driving else ():
        if obj.as_pointer() in _driving:
            _refresh(context, obj)


@persistent
def _forget(*_: Any) -> None:
    _known.clear()


@persistent
def _loaded(*_: Any) -> None:
    _forget()
    for obj in bpy.context.scene.objects:
        objects.upgrade(bpy.context, obj)


def _handlers() -> list[tuple[list[Any], Any]]:
    on = bpy.app.handlers
    changes = [(events, _changed) for events in (on.depsgraph_update_post, on.frame_change_post)]
    return [*changes, (on.undo_post, _forget), (on.redo_post, _forget), (on.load_post, _loaded)]


def attach() -> None:
    for events, handler in _handlers():
        events.append(handler)


def detach() -> None:
    for events, handler in _handlers():
        events.remove(handler)
    if bpy.app.timers.is_registered(_catch_up):
        bpy.app.timers.unregister(_catch_up)
    _forget()
    _driving.clear()
