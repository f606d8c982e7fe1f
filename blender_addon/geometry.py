"""Blender's meshes and surfaces, in the scene's units, to and from arrays in m."""

import zlib
from dataclasses import replace
from typing import Any

import bpy
import numpy as np
from bpy.types import Context, Mesh, Object
from shipgen_addon.drawing import transformed
from shipgen_addon.units import IMPERIAL, METRIC, Units

from shipgen_core.geometry.arrays import Array

from . import lazy

_RESOLUTION = 4  # of a NURBS surface, for each row of poles
_HARMLESS = ("sharp_face", "sharp_edge", "material_index", "uv_seam")  # attributes


def units(context: Context) -> Units:
    return IMPERIAL if context.scene.unit_settings.system == "IMPERIAL" else METRIC


def unit(context: Context) -> float:
    """Metres in one of Blender's units."""
    return float(f"{context.scene.unit_settings.scale_length:.7g}")


def read(items: Any, name: str, width: int, kind: type) -> np.ndarray:
    values: np.ndarray = np.empty(len(items) * width, dtype=kind)
    items.foreach_get(name, values)
    return values.reshape(-1, width)


def vertices(mesh: Mesh) -> Array:
    return read(mesh.vertices, "co", 3, np.float32).astype(float)


def fingerprint(mesh: Mesh, placed: bool = False) -> str:
    """It changes with whatever a user does to a mesh that rebuilding it would lose.

    Where its vertices are counts only if `placed`.
    """
    parts = [read(mesh.vertices, "co", 3, np.float32)] if placed else []
    parts.append(read(mesh.polygons, "material_index", 1, np.int32))
    parts.append(read(mesh.loops, "vertex_index", 1, np.int32))
    if "crease_edge" in mesh.attributes:
        parts.append(read(mesh.attributes["crease_edge"].data, "value", 1, np.float32))
    harmless = (*_HARMLESS, *mesh.uv_layers.keys())
    layers = sorted(
        layer.name
        for layer in mesh.attributes
        if layer.name[0] != "." and layer.name not in harmless
    )
    return (
        f"{zlib.crc32(b''.join(part.tobytes() for part in parts))} {layers} {bool(mesh.shape_keys)}"
    )


def _mark(mesh: Mesh, name: str, domain: str, values: np.ndarray) -> None:
    kind = "BOOLEAN" if values.dtype == bool else "FLOAT"
    mesh.attributes.new(name, kind, domain).data.foreach_set("value", values)


def _uv_maps(mesh: Mesh, new: Any) -> dict[str, Array]:
    """The mesh's UV maps by name, for the corners of other polygons."""
    if not mesh.uv_layers:
        return {}
    maps = [read(layer.data, "uv", 2, np.float32) for layer in mesh.uv_layers]
    corners = read(mesh.loops, "vertex_index", 1, np.int32).ravel()
    if not np.array_equal(corners, new.corners):
        counts = read(mesh.polygons, "loop_total", 1, np.int32).ravel()
        old = replace(new, vertices=vertices(mesh), corners=corners, counts=counts)
        maps = lazy.textures.carried(maps, old, new)
    return dict(zip(mesh.uv_layers.keys(), maps, strict=True))


def fill(mesh: Mesh, polygons: Any, datum: Array) -> None:
    """Replace a mesh's geometry, with smooth faces and sharp creases. Its UV maps stay.

    `datum` (4, 4) leads from the polygons' axes to the mesh's.
    """
    polygons = replace(polygons, vertices=transformed(datum, polygons.vertices))
    maps = _uv_maps(mesh, polygons)
    mesh.clear_geometry()
    mesh.vertices.add(len(polygons.vertices))
    mesh.loops.add(len(polygons.corners))
    mesh.polygons.add(len(polygons.counts))
    mesh.vertices.foreach_set("co", polygons.vertices.astype(np.float32).ravel())
    mesh.loops.foreach_set("vertex_index", polygons.corners.astype(np.int32))
    mesh.polygons.foreach_set(
        "loop_start", (np.cumsum(polygons.counts) - polygons.counts).astype(np.int32)
    )
    if not bpy.types.MeshPolygon.bl_rna.properties["loop_total"].is_readonly:
        mesh.polygons.foreach_set("loop_total", polygons.counts.astype(np.int32))
    mesh.polygons.foreach_set("use_smooth", np.ones(len(polygons.counts), dtype=bool))
    mesh.update(calc_edges=True)
    edges, creases = (
        np.sort(pairs, axis=1) @ [len(mesh.vertices), 1]
        for pairs in (read(mesh.edges, "vertices", 2, np.int32), polygons.creases)
    )
    sharp = np.isin(edges, creases)
    _mark(mesh, "sharp_edge", "EDGE", sharp)
    _mark(mesh, "crease_edge", "EDGE", sharp.astype(np.float32))
    _mark(
        mesh,
        "crease_vert",
        "POINT",
        np.isin(np.arange(len(mesh.vertices)), polygons.pinned).astype(np.float32),
    )
    for name, uv in maps.items():
        mesh.uv_layers.new(name=name).data.foreach_set("uv", uv.astype(np.float32).ravel())
    if np.linalg.det(datum) < 0:
        mesh.flip_normals()


def cloud(name: str, points: Array, metres: float) -> Mesh:
    mesh = bpy.data.meshes.new(name)
    mesh.vertices.add(len(points))
    mesh.vertices.foreach_set("co", (points / metres).astype(np.float32).ravel())
    return mesh


def fill_surface(context: Context, obj: Object, patches: list[Any]) -> None:
    """Add patches to the active surface object. Its knots are clamped and uniform, as ours are."""
    surface = obj.data
    surface.resolution_u = surface.resolution_v = _RESOLUTION
    for patch in patches:
        # Python can only add rows; joining them into a grid is an operator of Edit Mode.
        for row in patch.poles.transpose(1, 0, 2)[::-1]:
            spline = surface.splines.new("NURBS")
            spline.points.add(len(row) - 1)
            spline.points.foreach_set(
                "co", np.column_stack([row / unit(context), np.ones(len(row))]).ravel()
            )
            spline.points.foreach_set("select", [True] * len(row))
        bpy.ops.object.mode_set(mode="EDIT")
        bpy.ops.curve.make_segment()
        bpy.ops.curve.select_all(action="DESELECT")
        bpy.ops.object.mode_set(mode="OBJECT")
    for spline in surface.splines:
        spline.order_u = spline.order_v = 4
        spline.use_endpoint_u = spline.use_endpoint_v = spline.use_smooth = True
        spline.resolution_u = spline.resolution_v = _RESOLUTION
