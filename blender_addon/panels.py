"""The ShipGen tab of the sidebar."""

import textwrap
from collections.abc import Iterable
from math import inf
from typing import Any

import numpy as np
from bpy.types import Context, Panel, UILayout, UIList
from shipgen_addon import messages, settings, shaping
from shipgen_addon.units import IMPERIAL

from shipgen_core.report.summary import figure

from . import conditions, geometry, live, objects
from .operators.base import JobOperator
from .properties import ORDERS, OVERLAYS

_COLUMNS = {"drag": "force", "power": "power", "displacement": "mass", "gm": "length"}
_HEAVY = 100  # t, from which an imperial mass is typed in long tons
_WIDE = 420  # pixels of sidebar in which a candidate fits on one line


def _wrapped(layout: UILayout, context: Context, words: str, icon: str = "ERROR") -> None:
    column = layout.column(align=True)
    column.scale_y = 0.8
    width = int(context.region.width / context.preferences.system.ui_scale / 6.6) - 9
    for number, line in enumerate(textwrap.wrap(messages.sentence(words), max(width, 12))):
        column.label(text=line, icon="BLANK1" if number else icon)


def _fields(layout: UILayout, source: Any, group: Iterable[Any]) -> None:
    column = layout.column(align=True)
    column.use_property_split, column.use_property_decorate = True, False
    for setting in group:
        column.prop(source, setting.name)


class _Tab:
    bl_space_type, bl_region_type, bl_category = "VIEW_3D", "UI", "ShipGen"
    layout: UILayout


class SHIPGEN_PT_generate(_Tab, Panel):
    bl_label = "Generate"

    def draw(self, context: Context) -> None:
        _fields(self.layout, context.scene.shipgen, (settings.PRESET, *settings.BRIEF["Brief"]))
        row = self.layout.row()
        row.scale_y = 1.4
        if JobOperator.running:
            row.prop(
                context.window_manager,
                "shipgen_progress",
                text="Esc cancels",
                slider=True,
            )
        else:
            row.operator("shipgen.generate", icon="PLAY")


def _subpanel(parent: str, label: str, draw: Any, **extra: Any) -> type:
    name = f"{parent}_{label.lower().replace(' ', '_')}"
    members = {
        "bl_label": label,
        "bl_parent_id": parent,
        "bl_options": {"DEFAULT_CLOSED"},
        "draw": draw,
    }
    return type(name, (_Tab, Panel), members | extra)


def _brief_panel(label: str) -> type:
    def draw(self: Panel, context: Context) -> None:
        _fields(self.layout, context.scene.shipgen, settings.BRIEF[label])

    return _subpanel("SHIPGEN_PT_generate", label, draw)


def _draw_learned(self: Panel, context: Context) -> None:
    _fields(self.layout, context.scene.shipgen, settings.CLOUD)
    self.layout.prop(context.scene.shipgen, "model")
    row = self.layout.row(align=True)
    row.operator("shipgen.sample")
    row.operator("shipgen.morph")


def _columns(layout: UILayout, context: Context) -> tuple[UILayout, UILayout]:
    """For a candidate's name and for its figures: side by side, or in a narrow sidebar stacked."""
    wide = context.region.width >= _WIDE * context.preferences.system.ui_scale
    both = layout.split(factor=0.3, align=True) if wide else layout.column(align=True)
    return both.row(align=True), both.row(align=True)


def _units_of_columns(context: Context) -> dict[str, tuple[str, float]]:
    """The symbol and size that suit the first hull that has figures."""
    known = (live.last(obj) for obj in context.scene.objects if obj.shipgen.is_hull)
    figures: dict[str, float] = next(
        (found.figures for found in known if found and not isinstance(found, str)), {}
    )
    units = geometry.units(context)
    return {name: units.unit(kind, figures.get(name, 0)) for name, kind in _COLUMNS.items()}


class SHIPGEN_UL_hulls(UIList):
    def draw_item(
        self,
        context: Context,
        layout: UILayout,
        scene: Any,
        obj: Any,
        icon: int,
        owner: Any,
        name: str,
    ) -> None:
        found, star = live.known(context, obj), "SOLO_ON" if obj.shipgen.kept else "SOLO_OFF"
        first, figures = _columns(layout, context)
        first.prop(obj.shipgen, "kept", text="", emboss=False, icon=star)
        first.prop(obj, "name", text="", emboss=False)
        if found is None or isinstance(found, str):
            figures.label(text=found or "…")
        else:
            for name, (_, size) in _units_of_columns(context).items():
                figures.label(text=figure(found.figures[name] / size, 3))

    def filter_items(self, context: Context, scene: Any, _: str) -> tuple[list[int], list[int]]:
        order, every = context.scene.shipgen.order, list(scene.objects)

        def key(place: int) -> Any:
            if order == "name":
                return every[place].name
            found = live.known(context, every[place]) if every[place].shipgen.is_hull else None
            return inf if found is None or isinstance(found, str) else found.figures[order]

        ranks = {place: rank for rank, place in enumerate(sorted(range(len(every)), key=key))}
        shown = [self.bitflag_filter_item * obj.shipgen.is_hull for obj in every]
        return shown, [ranks[place] for place in range(len(every))]


class SHIPGEN_PT_candidates(_Tab, Panel):
    bl_label = "Candidates"

    def draw(self, context: Context) -> None:
        layout, scene, obj = self.layout, context.scene, context.object
        layout.prop(scene.shipgen, "order")
        column = layout.column(align=True)
        first, figures = _columns(column.box(), context)
        first.label(text=ORDERS["name"], icon="BLANK1")
        for name, (symbol, _) in _units_of_columns(context).items():
            heading = figures.column(align=True)
            heading.scale_y = 0.7
            heading.label(text=ORDERS[name])
            heading.label(text=symbol)
        column.template_list(
            "SHIPGEN_UL_hulls", "", scene, "objects", scene.shipgen, "active", rows=3
        )
        grid = layout.grid_flow(columns=2, row_major=True, align=True)
        for name in ("more_like_this", "blend", "discard", "discard_unkept"):
            grid.operator(f"shipgen.{name}")
        if obj and objects.PARENTS in obj and not objects.edited(context, obj):
            layout.prop(obj.shipgen, "blend")


def _rows(context: Context) -> list[Any]:
    """The active hull's last figures, which stay in place while new ones are worked out."""
    found = live.last(context.object)
    if found is None or isinstance(found, str) or not context.object.visible_get():
        return []
    return found.in_units(geometry.units(context)).rows


def _mass_field(context: Context) -> str:
    if geometry.units(context) is not IMPERIAL:
        return "mass"
    return "mass_LT" if context.object.shipgen.mass > _HEAVY else "mass_lb"


class SHIPGEN_PT_condition(_Tab, Panel):
    bl_label = "Condition"

    @classmethod
    def poll(cls, context: Context) -> bool:
        return bool(context.object and context.object.shipgen.is_hull)

    def draw(self, context: Context) -> None:
        obj, column = context.object, self.layout.column(align=True)
        column.use_property_split, column.use_property_decorate = True, False
        given = obj.get(conditions.CONDITION, {})
        for name in ("draft", "mass", "kg", "lcg", "tcg", "speed"):
            row = column.row(align=True)
            row.prop(obj.shipgen, _mass_field(context) if name == "mass" else name)
            button = row.row(align=True)
            button.enabled = name in given
            icon = "PINNED" if name in given else "UNPINNED"
            button.operator("shipgen.use_default", text="", icon=icon).value = name
        column.prop(obj.shipgen, "water")
        if objects.PARAMETERS not in obj:
            column.prop(obj.shipgen, "bow")


class SHIPGEN_PT_results(_Tab, Panel):
    bl_label = "Results"

    def draw(self, context: Context) -> None:
        layout, obj = self.layout, context.object
        if not (obj and obj.shipgen.is_hull):
            if obj:
                _fields(layout, obj.shipgen, [settings.BOW])
            layout.operator("shipgen.evaluate")
            return
        found, column = live.known(context, obj), layout.column(align=True)
        if isinstance(found, str):
            _wrapped(column, context, found)
            return
        column.scale_y = 0.9
        for row in _rows(context):
            split = column.split(factor=0.4)
            split.label(text=row.label + " *" * bool(row.warnings))
            split.label(text=row.text if found else "…")
        if found and objects.PARAMETERS not in obj and conditions.tilted(context, obj):
            _wrapped(layout, context, "it is tilted, and its water has tilted with it", "INFO")
            layout.operator("shipgen.evaluate", text="Float It as It Lies")


def _draw_notes(self: Panel, context: Context) -> None:
    for row in _rows(context):
        for warning in row.warnings:
            _wrapped(self.layout, context, f"{row.label}: {warning}")


def _has_notes(_: type, context: Context) -> bool:
    return SHIPGEN_PT_condition.poll(context) and any(row.warnings for row in _rows(context))


def _draw_overlays(self: Panel, context: Context) -> None:
    grid = self.layout.grid_flow(align=True)
    for name in OVERLAYS:
        grid.prop(context.scene.shipgen, f"show_{name}")


class SHIPGEN_PT_shape(_Tab, Panel):
    bl_label, bl_options = "Shape", {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        return bool(context.object) and objects.PARAMETERS in context.object

    def draw(self, context: Context) -> None:
        layout, obj = self.layout, context.object
        if obj.mode == "EDIT":
            _wrapped(layout, context, "the parameters are locked in Edit Mode", "LOCKED")
        elif objects.edited(context, obj):
            _wrapped(layout, context, messages.EDITED, "LOCKED")
            row = layout.row(align=True)
            row.operator("shipgen.rebuild", text="Reshape a Copy").copy = True
            row.operator("shipgen.rebuild", text="Discard Edits").copy = False
        else:
            layout.prop(obj.shipgen, "hold_displacement")
            if objects.stretched(context, obj):
                _wrapped(layout, context, "the object's scale stretches these sizes", "INFO")


def _draw_faults(self: Panel, context: Context) -> None:
    """Below the sliders, so that none moves while it is dragged."""
    sound, faults = shaping.faults(np.array(context.object[objects.PARAMETERS]))
    for fault in faults:
        _wrapped(self.layout, context, fault, "INFO" if sound else "ERROR")
    if faults:
        self.layout.operator("shipgen.repair", text="Make Fair" if sound else "Repair")
    else:
        self.layout.label(text="Its parameters are fair", icon="CHECKMARK")


def _shape_panel(label: str) -> type:
    def draw(self: Panel, context: Context) -> None:
        self.layout.enabled = not objects.edited(context, context.object)
        column = self.layout.column(align=True)
        for slider in shaping.GROUPS[label]:
            column.prop(context.object.shipgen, slider.name)

    return _subpanel("SHIPGEN_PT_shape", label, draw)


class SHIPGEN_PT_convert(_Tab, Panel):
    bl_label, bl_options = "Convert", {"DEFAULT_CLOSED"}

    def draw(self, context: Context) -> None:
        self.layout.prop(context.scene.shipgen, "quads")
        self.layout.column(align=True).operator_enum("shipgen.convert", "to")


class SHIPGEN_PT_files(_Tab, Panel):
    bl_label, bl_options = "Files", {"DEFAULT_CLOSED"}

    def draw(self, _: Context) -> None:
        grid = self.layout.grid_flow(columns=2, row_major=True, align=True)
        for name in ("load", "save", "write_report", "write_lines", "write_offsets", "write_nurbs"):
            grid.operator(f"shipgen.{name}")


CLASSES = (
    SHIPGEN_PT_generate,
    *map(_brief_panel, ("Objectives", "Advanced")),
    _subpanel("SHIPGEN_PT_generate", "Learned Shapes", _draw_learned),
    SHIPGEN_UL_hulls,
    SHIPGEN_PT_candidates,
    SHIPGEN_PT_condition,
    SHIPGEN_PT_results,
    _subpanel(
        "SHIPGEN_PT_results", "Notes", _draw_notes, bl_options=set(), poll=classmethod(_has_notes)
    ),
    _subpanel("SHIPGEN_PT_results", "Overlays", _draw_overlays),
    SHIPGEN_PT_shape,
    *map(_shape_panel, shaping.GROUPS),
    _subpanel("SHIPGEN_PT_shape", "Fairness", _draw_faults, bl_options=set()),
    SHIPGEN_PT_convert,
    SHIPGEN_PT_files,
)
