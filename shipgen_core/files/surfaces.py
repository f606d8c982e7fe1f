"""Reading hulls that are not parameters: meshes, CAD files, offsets and point clouds."""

import io
import re
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..errors import ShipGenError
from ..surface.mesh import Mesh
from ..survey.axes import UNITS, Reading
from ..survey.scan import Scan, scan
from ..survey.shape import Shape, survey
from . import cad
from .offsets import read_offsets
from .points import POINT_FORMATS, read_points
from .tables import HullTable, read_table
from .text import MAX_BYTES, kind_of, naming, read_bytes

MESH_FORMATS = ("stl", "obj", "ply", "gltf", "glb", "3mf")
SURFACE_FORMATS = (*MESH_FORMATS, *cad.CAD_FORMATS)
_SAMPLED = 200_000  # points that stand for a surface in a fit
_3MF_UNITS = {"millimeter": "mm", "centimeter": "cm", "meter": "m", "inch": "in", "foot": "ft"}


def _check_whole(data: bytes, kind: str) -> None:
    """Some formats parse without complaint when their end is missing."""
    if kind == "stl":
        binary = len(data) >= 84 + 50 * int.from_bytes(data[80:84], "little")
        whole = binary or b"endsolid" in data[-1024:].lower()
    elif kind == "obj":
        last = data[data.rfind(b"\nf ") :][:4096].split(b"\n")[1:2] or [b""]
        named = max((int(n) for n in re.findall(rb" (\d+)", data[-200_000:])), default=0)
        whole = (
            data.rstrip(b" \t\0")[-1:] in b"\r\n"
            or not data.rstrip().endswith(last[0].rstrip())
            or (len(last[0].split()) > 3 and named >= 0.98 * data.count(b"\nv "))
        )
    elif kind == "3mf":
        import zipfile

        whole = zipfile.is_zipfile(io.BytesIO(data))
        if (
            whole
            and sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
            > MAX_BYTES
        ):
            raise ShipGenError(f"it unpacks to more than the limit of {MAX_BYTES / 1e9:g} GB")
    else:
        whole = True
    if not whole:
        raise ShipGenError(f"it is truncated, or is not {kind.upper()}")


def _parse_mesh(data: bytes, kind: str, path: Path) -> tuple[Mesh, str | None]:
    import trimesh  # slow to import, and absent inside Blender and FreeCAD

    _check_whole(data, kind)
    if kind == "stl" and (size := 84 + 50 * int.from_bytes(data[80:84], "little")) <= len(data):
        data = data[:size]
    resolver = trimesh.resolvers.FilePathResolver(str(path)) if kind == "gltf" else None
    try:
        with np.errstate(all="ignore"):
            scene = trimesh.load_scene(
                io.BytesIO(data), kind, resolver, process=False, skip_materials=True
            )
    except Exception as error:  # its parsers raise whatever they meet
        raise ShipGenError(f"it is truncated, or is not {kind.upper()} ({error!r:.100})") from error
    vertices, faces, count, units = [np.zeros((0, 3))], [np.zeros((0, 3), int)], 0, None
    for node in scene.graph.nodes_geometry:
        placement, name = scene.graph[node]
        part: Any = scene.geometry[name]
        declared = part.metadata.get("_ply_raw", {})
        if any(
            len(
                next(iter(e["data"].values()))
                if isinstance(e.get("data"), dict)
                else e.get("data", ())
            )
            < e["length"]
            for e in declared.values()
        ):
            raise ShipGenError("it is truncated")
        if isinstance(part, trimesh.Trimesh | trimesh.PointCloud):
            points = np.asarray(part.vertices)
            vertices.append(
                points
                if (placement == np.eye(4)).all()
                else trimesh.transform_points(points, placement)
            )
            faces.append(np.asarray(getattr(part, "faces", faces[0])).reshape(-1, 3) + count)
            count, units = count + len(points), part.units
    if kind == "3mf":
        units = _3MF_UNITS.get(str(units or "millimeter").removesuffix("s"))
    return Mesh(np.vstack(vertices), np.vstack(faces)), "m" if kind in (
        "gltf",
        "glb",
    ) else units if units in UNITS else None


def read_mesh(path: Path) -> tuple[Mesh, str | None]:
    """A file's faces, perhaps none, in its own coordinates, and the unit that it declares."""
    kind, data = kind_of(path), read_bytes(path)
    if kind not in cad.CAD_FORMATS:
        return _parse_mesh(data, kind, path)
    with tempfile.TemporaryDirectory() as folder:
        (plain := Path(folder, "shape")).write_bytes(data)
        shape, units = cad.read_shape(plain, kind)
        cad.tessellate(shape, plain)
        mesh = _parse_mesh(plain.read_bytes(), "stl", path)[0]
    return Mesh(mesh.vertices * (UNITS["mm"] / UNITS[units]), mesh.faces), units


def shape_from(vertices: ArrayLike, faces: ArrayLike, **reading: Any) -> Shape:
    """A hull from (v, 3) vertices and triangles or quads. The keywords are those of `read_shape`."""
    return survey(vertices, faces, Reading(**reading))


def read_shape(path: Path | str, **reading: Any) -> Shape:
    """A hull from a mesh, a CAD file or offsets. The keywords are `units`, `up`, `bow` and `scale`."""
    path, how = Path(path), Reading(**reading)
    with naming(path):
        if kind_of(path) in SURFACE_FORMATS:
            mesh, units = read_mesh(path)
        else:
            (mesh, units), how = read_offsets(path), replace(how, up=how.up or "z")
        return survey(
            mesh.vertices, mesh.faces, how, units, "y" if kind_of(path) in ("gltf", "glb") else "z"
        )


def read_any(path: Path, **reading: Any) -> HullTable | Shape:
    """Parameters if the file holds them, and otherwise a shape."""
    if kind_of(path) in SURFACE_FORMATS:
        return read_shape(path, **reading)
    try:
        table = read_table(path)
        # Offsets on 44 or 45 waterlines have as many columns, but no bits.
        if len(table.errors) < len(table.hulls) or kind_of(path) == "npy":
            return table
        fault = None
    except ShipGenError as error:
        if kind_of(path) == "npy" or "the header has" in str(error) or "limit" in str(error):
            raise
        fault = error
    try:
        return read_shape(path, **reading)
    except ShipGenError as error:
        if fault is None:
            return table
        raise ShipGenError(f"{fault}; and as offsets, {error.__cause__}") from error


def read_scan(path: Path, reading: Reading) -> Scan:
    """A point cloud, or points spread over a surface."""
    with naming(path):
        if kind_of(path) in SURFACE_FORMATS:
            mesh, units = read_mesh(path)
            finite = len(mesh.faces) and np.isfinite(mesh.vertices).all()
            points = mesh.sample(_SAMPLED, np.random.default_rng(0)) if finite else mesh.vertices
        elif kind_of(path) in POINT_FORMATS:
            points, units = read_points(path)
        else:
            raise ShipGenError(
                f"its name must end in .{', .'.join((*POINT_FORMATS, *SURFACE_FORMATS))}"
            )
        return scan(points, reading, units)
