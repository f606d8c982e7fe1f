"""Results in place: lines on the active hull, its figures beside it, and its drag curve."""

from typing import Any

import blf
import bpy
import gpu
import numpy as np
from bpy_extras.view3d_utils import location_3d_to_region_2d
from gpu_extras.batch import batch_for_shader
from mathutils import Vector
from shipgen_addon.drawing import transformed

from . import datum, geometry, live, seen

_COLOURS = {"waterline": (0.2, 0.7, 1, 1), "areas": (0.4, 1, 0.5, 1), "box": (1, 0.85, 0.3, 1)}
_WHITE, _AMBER, _GREY = (1, 1, 1, 1), (1, 0.7, 0.25, 1), (1, 1, 1, 0.4)
_CONTOURS = {
    "stations": (0.05, 0.05, 0.05, 1),
    "waterlines": (0.05, 0.2, 0.7, 1),
    "buttocks": (0.7, 0.1, 0.05, 1),
    "isophotes": (0.45, 0, 0.6, 1),
}
_WATER = (0.1, 0.45, 0.8, 0.3)
_PROUD = 2e-3  # of the viewing distance: lines on the hull are drawn this much nearer
_GHOST = (0.6, 0.8, 1, 0.25)
_BESIDE = ("Drag", "Power", "Mass", "Trim", "Heel", "GM")  # the figures beside the hull
_handles: list[Any] = []
ghost: Any = None  # segments of the best hull so far, while hulls are being designed


def _shown() -> tuple[Any, Any] | None:
    """The active hull's figures or message, if they are current, and its frame."""
    context, obj = bpy.context, bpy.context.view_layer.objects.active
    if (
        obj
        and obj.shipgen.is_hull
        and obj.visible_get()
        and context.space_data.overlay.show_overlays
        and (found := live.known(context, obj))
    ):
        return found, seen.world(obj) if isinstance(found, str) else datum.axes(context, obj)[0]
    return None


def _segments(points: Any, colour: tuple[float, ...]) -> None:
    shader, points = (
        gpu.shader.from_builtin("POLYLINE_UNIFORM_COLOR"),
        np.asarray(points, dtype=np.float32),
    )
    points = points.reshape(-1, points.shape[-1])
    batch = batch_for_shader(
        shader, "LINES", {"pos": np.pad(points, ((0, 0), (0, 3 - points.shape[1])))}
    )
    gpu.state.blend_set("ALPHA")
    shader.bind()
    shader.uniform_float("viewportSize", gpu.state.viewport_get()[2:])
    shader.uniform_float("lineWidth", 2 * bpy.context.preferences.system.pixel_size)
    shader.uniform_float("color", colour)
    batch.draw(shader)
    gpu.state.blend_set("NONE")


def _text(place: Any, words: str, colour: tuple[float, ...] = _WHITE) -> None:
    blf.size(0, 12 * bpy.context.preferences.system.ui_scale)
    blf.color(0, *colour)
    blf.enable(0, blf.SHADOW)
    blf.shadow(0, 3, 0, 0, 0, 1)
    blf.position(0, place[0], place[1], 0)
    blf.draw(0, words)
    blf.disable(0, blf.SHADOW)


def _sheet(corners: Any, colour: tuple[float, ...]) -> None:
    shader = gpu.shader.from_builtin("UNIFORM_COLOR")
    points = np.asarray(corners, dtype=np.float32)[[0, 1, 2, 0, 2, 3]]
    gpu.state.blend_set("ALPHA")
    shader.bind()
    shader.uniform_float("color", colour)
    batch_for_shader(shader, "TRIS", {"pos": points}).draw(shader)
    gpu.state.blend_set("NONE")


def _draw_on_the_hull(found: Any, frame: Any) -> None:
    """What the hull itself may hide."""
    options, view = bpy.context.scene.shipgen, bpy.context.region_data
    nearer = np.array(view.view_rotation @ Vector((0, 0, _PROUD * view.view_distance)))
    gpu.state.depth_test_set("LESS_EQUAL")
    gpu.state.depth_mask_set(False)
    for name, colour in _CONTOURS.items():
        if getattr(options, f"show_{name}"):
            _segments(transformed(frame, found.contours[name]) + nearer, colour)
    if options.show_water:
        _sheet(transformed(frame, found.water_plane), _WATER)
    gpu.state.depth_test_set("NONE")


def _draw_lines() -> None:
    if ghost is not None:
        _segments(ghost, _GHOST)
    if (shown := _shown()) and not isinstance(shown[0], str):
        found, frame = shown
        _draw_on_the_hull(found, frame)
        for name, segments in found.lines.items():
            if getattr(bpy.context.scene.shipgen, f"show_{name}"):
                _segments(transformed(frame, segments), _COLOURS[name])


def _draw_curve(found: Any, scale: float) -> None:
    points, corner, size = (
        found.drag_curve,
        scale * np.array([80, 50]),
        scale * np.array([190, 110]),
    )
    spots = corner + size * points / points.max(axis=0)
    _segments(corner + size * np.array([[0, 1], [0, 0], [0, 0], [1, 0]]), _GREY)
    _segments([spots[0], [spots[0, 0], corner[1]]], _GREY)
    _segments(np.stack([spots[1:-1], spots[2:]], axis=1), _WHITE)
    _text(spots[0] + [-55 * scale, 6 * scale], found.brief["drag"])
    _text([spots[0, 0] - 15 * scale, corner[1] - 16 * scale], f"{points[0, 0]:.3g} kn")


def _draw_words() -> None:
    if not (shown := _shown()):
        return
    context, (found, frame) = bpy.context, shown
    options, scale = context.scene.shipgen, context.preferences.system.ui_scale

    def on_screen(point: Any) -> Vector | None:
        place = Vector(transformed(frame, point))
        return location_3d_to_region_2d(context.region, context.region_data, place)

    if isinstance(found, str):
        if spot := on_screen((0, 0, 0)):
            _text(spot, found, _AMBER)
        return
    for name in "BG" * options.show_centres:
        if spot := on_screen(found.marks[name]):
            _segments(
                np.array(spot) + 5 * scale * np.array([[-1, 0], [1, 0], [0, -1], [0, 1]]), _WHITE
            )
            _text(np.array(spot) + [(8 if name == "G" else -18) * scale, -4 * scale], name)
    worded = found.in_units(geometry.units(context))
    if options.show_figures and (spot := on_screen(found.marks["label"])):
        rows = [row for row in worded.rows if row.label in _BESIDE]
        for line, row in enumerate(rows[::-1]):
            colour = _AMBER if row.warnings else _WHITE
            _text((spot.x, spot.y + 16 * scale * line), f"{row.label} {row.text}", colour)
    if options.show_curve:
        _draw_curve(worded, scale)


def attach() -> None:
    for draw, stage in ((_draw_lines, "POST_VIEW"), (_draw_words, "POST_PIXEL")):
        _handles.append(bpy.types.SpaceView3D.draw_handler_add(draw, (), "WINDOW", stage))


def detach() -> None:
    while _handles:
        bpy.types.SpaceView3D.draw_handler_remove(_handles.pop(), "WINDOW")
