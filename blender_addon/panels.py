"""The ShipGen tab of the sidebar."""

import textwrap
from math import inf
from typing import Any

from bpy.types import Context, Panel, UILayout, UIList
from shipgen_addon import messages, settings

from . import lazy, live, objects
from .operators.base import JobOperator
from .properties import OVERLAYS

_WIDE = 420  # pixels of sidebar in which a candidate fits on one line


def _wrapped(layout: UILayout, context: Context, words: str, icon: str = "ERROR") -> None:
    column = layout.column(align=True)
    column.scale_y = 0.8
    width = int(context.region.width / context.preferences.system.ui_scale / 6.6) - 9
    for number, line in enumerate(textwrap.wrap(messages.sentence(words), max(width, 12))):
        column.label(text=line, icon="BLANK1" if number else icon)


def _fields(layout: UILayout, source: Any, group: tuple[settings.Setting, ...]) -> None:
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
        found, column = live.known(context, obj), layout.column(align=True)
        texts = (
            ["…"]
            if found is None
            else [found]
            if isinstance(found, str)
            else list(found.brief.values())
        )
        row, star = column.row(align=True), "SOLO_ON" if obj.shipgen.kept else "SOLO_OFF"
        row.prop(obj.shipgen, "kept", text="", emboss=False, icon=star)
        row.prop(obj, "name", text="", emboss=False)
        row.label(text=texts[0])
        if context.region.width < _WIDE * context.preferences.system.ui_scale:
            row = column.row(align=True)
        for text in texts[1:] or [""]:
            row.label(text=text)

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
        layout.template_list(
            "SHIPGEN_UL_hulls", "", scene, "objects", scene.shipgen, "active", rows=3
        )
        grid = layout.grid_flow(columns=2, row_major=True, align=True)
        for name in ("more_like_this", "blend", "discard", "discard_unkept"):
            grid.operator(f"shipgen.{name}")
        if obj and objects.PARENTS in obj and not objects.edited(obj):
            layout.prop(obj.shipgen, "blend")


class SHIPGEN_PT_results(_Tab, Panel):
    bl_label = "Results"

    def draw(self, context: Context) -> None:
        layout, obj = self.layout, context.object
        if not (obj and obj.shipgen.is_hull):
            layout.operator("shipgen.evaluate")
            return
        _fields(layout, obj.shipgen, settings.CONDITION)
        found, column = live.known(context, obj), layout.column(align=True)
        if found is None:
            column.label(text="Measuring…")
        elif isinstance(found, str):
            _wrapped(column, context, found)
        else:
            for row in found.rows:
                split = column.split(factor=0.36)
                split.label(text=row.label)
                split.label(text=row.text)
                for warning in row.warnings:
                    _wrapped(column, context, warning)


def _draw_overlays(self: Panel, context: Context) -> None:
    grid = self.layout.grid_flow(columns=2, align=True)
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
        elif objects.edited(obj):
            _wrapped(layout, context, messages.EDITED, "LOCKED")
            row = layout.row(align=True)
            row.operator("shipgen.rebuild", text="Reshape a Copy").copy = True
            row.operator("shipgen.rebuild", text="Discard Edits").copy = False
        elif (problems := lazy.hulls.problems(obj[objects.PARAMETERS]))[1]:
            for problem in problems[1]:
                _wrapped(layout, context, problem, "INFO" if problems[0] else "ERROR")
            layout.operator("shipgen.repair", text="Make Fair" if problems[0] else "Repair")


def _shape_panel(label: str) -> type:
    def draw(self: Panel, context: Context) -> None:
        self.layout.enabled = not objects.edited(context.object)
        _fields(self.layout, context.object.shipgen, settings.SHAPE[label])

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
    SHIPGEN_PT_results,
    _subpanel("SHIPGEN_PT_results", "Overlays", _draw_overlays),
    SHIPGEN_PT_shape,
    *map(_shape_panel, settings.SHAPE),
    SHIPGEN_PT_convert,
    SHIPGEN_PT_files,
)
