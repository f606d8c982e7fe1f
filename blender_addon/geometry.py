"""Blender's meshes and surfaces, in the scene's units, to and from arrays in m."""

import zlib
from typing import Any

import bpy
import numpy as np
from bpy.types import Context, Mesh, Object
from mathutils import Matrix

from shipgen_core.errors import ShipGenError
from shipgen_core.geometry.arrays import Array, Indices

_RESOLUTION = 4  # of a NURBS surface, for each row of poles


def unit(context: Context) -> float:
    """Metres in one of Blender's units."""
    return float(f"{context.scene.unit_settings.scale_length:.7g}")


def _read(items: Any, name: str, width: int, kind: type) -> np.ndarray:
    values: np.ndarray = np.empty(len(items) * width, dtype=kind)
    items.foreach_get(name, values)
    return values.reshape(-1, width)


def fingerprint(mesh: Mesh) -> str:
    """It changes with whatever a user does to a mesh that rebuilding it would lose."""
    parts = [
        _read(mesh.vertices, "co", 3, np.float32),
        _read(mesh.polygons, "material_index", 1, np.int32),
    ]
    parts.append(_read(mesh.loops, "vertex_index", 1, np.int32))
    if "crease_edge" in mesh.attributes:
        parts.append(_read(mesh.attributes["crease_edge"].data, "value", 1, np.float32))
    layers = sorted(
        layer.name
        for layer in mesh.attributes
        if layer.name[0] != "." and layer.name not in ("sharp_face", "sharp_edge", "material_index")
    )
    return (
        f"{zlib.crc32(b''.join(part.tobytes() for part in parts))} {layers} {bool(mesh.shape_keys)}"
    )


def _mark(mesh: Mesh, name: str, domain: str, values: np.ndarray) -> None:
    kind = "BOOLEAN" if values.dtype == bool else "FLOAT"
    mesh.attributes.new(name, kind, domain).data.foreach_set("value", values)


def fill(mesh: Mesh, polygons: Any, metres: float) -> None:
    """Replace a mesh's geometry, with smooth faces and sharp creases."""
    mesh.clear_geometry()
    mesh.vertices.add(len(polygons.vertices))
    mesh.loops.add(len(polygons.corners))
    mesh.polygons.add(len(polygons.counts))
    mesh.vertices.foreach_set("co", (polygons.vertices / metres).astype(np.float32).ravel())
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
        for pairs in (_read(mesh.edges, "vertices", 2, np.int32), polygons.creases)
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


def frame(context: Context, obj: Object) -> Matrix:
    """From metres, upright and square to the object's own heading, to the world."""
    x, y, _ = max(
        obj.matrix_world.to_3x3().normalized().col[:2], key=lambda axis: round(axis.xy.length)
    )
    heading = Matrix.Rotation(np.arctan2(y, x), 4, "Z")
    return (
        Matrix.Translation(obj.matrix_world.translation)
        @ heading
        @ Matrix.Scale(1 / unit(context), 4)
    )


def to_frame(context: Context, obj: Object) -> Array:
    """(3, 3): from the object's own coordinates to those of its `frame`."""
    return np.array((frame(context, obj).inverted() @ obj.matrix_world).to_3x3())


def arrays(context: Context, obj: Object) -> tuple[Array, Indices]:
    """Vertices in the object's `frame`, and triangles, as seen with its modifiers."""
    seen, turn = obj.evaluated_get(context.evaluated_depsgraph_get()), to_frame(context, obj)
    if obj.type == "POINTCLOUD":
        return _read(seen.data.points, "co", 3, np.float32) @ turn.T, np.zeros(
            (0, 3), dtype=np.intp
        )
    if obj.type not in ("MESH", "SURFACE") or (mesh := seen.to_mesh()) is None:
        raise ShipGenError(f"{obj.name} is not a mesh, a surface or a cloud of points")
    try:
        mesh.calc_loop_triangles()
        vertices = _read(mesh.vertices, "co", 3, np.float32) @ turn.T
        return vertices, _read(mesh.loop_triangles, "vertices", 3, np.int32).astype(np.intp)
    finally:
        seen.to_mesh_clear()
