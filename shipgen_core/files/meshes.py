"""The faces in a mesh or CAD file, and what the file says of its own units and axes."""

import io
import re
import tempfile
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import ShipGenError
from ..forms import hulls as forms
from ..geometry.mesh import Mesh
from ..reconstruct.reading import UNITS
from . import cad
from .nets import read_nurbs
from .text import MAX_BYTES, kind_of, read_bytes

SURFACE_FORMATS = ("stl", "obj", "ply", "gltf", "glb", "3mf", "nurbs", *cad.CAD_FORMATS)
STAMP = "ShipGen hull: metres, z up, bow towards +x"  # heads the meshes that we write
_3MF_UNITS = {"millimeter": "mm", "centimeter": "cm", "meter": "m", "inch": "in", "foot": "ft"}


@dataclass(frozen=True)
class MeshFile:
    mesh: Mesh  # in the file's own coordinates; a cloud has no faces
    units: str | None = None
    usual_up: str = "z"
    stamped: bool = False


def _whole_obj(data: bytes) -> bool:
    """False if it stops within a line, short of a face or of the last vertices."""
    last = data[data.rfind(b"\n") + 1 :].split()
    if not last or last[0] not in (b"v", b"vn", b"vt", b"f"):
        return True
    named = map(int, re.findall(rb" -?(\d+)(?=[/\s]|$)", data[-200_000:]))
    enough = b"f -" in data[-200:] or max(named, default=0) >= 0.98 * data.count(b"\nv ")
    return last[0] == b"f" and len(last) > 3 and enough


def _whole_ply(elements: dict[str, Any]) -> bool:
    for element in elements.values():
        rows = element.get("data", ())
        if len(next(iter(rows.values())) if isinstance(rows, dict) else rows) < element["length"]:
            return False
    return True


def _load(data: bytes, kind: str, path: Path) -> Any:
    """A trimesh scene. Some formats parse without complaint when their end is missing."""
    import trimesh  # slow to import, and absent inside Blender and FreeCAD

    if kind == "stl":
        size = 84 + 50 * int.from_bytes(data[80:84], "little")
        if size > len(data) and b"endsolid" not in data[-1024:].lower():
            raise EOFError("its end is missing")
        data = data[:size]
    elif kind == "obj" and not _whole_obj(data):
        raise EOFError("its end is missing")
    elif (
        kind == "3mf"
        and sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MAX_BYTES
    ):
        raise ShipGenError(f"it unpacks to more than the limit of {MAX_BYTES / 1e9:g} GB")
    resolver = trimesh.resolvers.FilePathResolver(str(path)) if kind == "gltf" else None
    with np.errstate(all="ignore"):
        scene = trimesh.load_scene(
            io.BytesIO(data), kind, resolver, process=False, skip_materials=True
        )
    if not all(_whole_ply(part.metadata.get("_ply_raw", {})) for part in scene.geometry.values()):
        raise EOFError("its end is missing")
    return scene


def _parse(data: bytes, kind: str, path: Path) -> MeshFile:
    try:
        scene = _load(data, kind, path)
    except (ShipGenError, MemoryError):
        raise
    except Exception as error:  # trimesh's parsers raise whatever they meet
        raise ShipGenError(f"it is truncated, or is not {kind.upper()} ({error!s:.100})") from error
    vertices, faces, count, units = [np.zeros((0, 3))], [np.zeros((0, 3), int)], 0, None
    for placement, name in map(scene.graph.get, scene.graph.nodes_geometry):
        part = scene.geometry[name]
        if part.vertices.shape[1:] == (3,) and not hasattr(part, "entities"):  # not a curve
            points, moved = np.asarray(part.vertices), (placement != np.eye(4)).any()
            vertices.append(points @ placement[:3, :3].T + placement[:3, 3] if moved else points)
            faces.append(np.asarray(getattr(part, "faces", faces[0])).reshape(-1, 3) + count)
            count, units = count + len(points), part.units
    mesh = Mesh(np.vstack(vertices), np.vstack(faces))
    if kind in ("gltf", "glb"):
        return MeshFile(mesh, "m", "y")
    if kind == "3mf":
        return MeshFile(mesh, _3MF_UNITS.get(str(units or "millimeter").removesuffix("s")))
    stamped = STAMP.encode() in data[:200]
    return MeshFile(mesh, "m" if stamped else None, stamped=stamped)


def read_mesh(path: Path) -> MeshFile:
    if (kind := kind_of(path)) == "nurbs":
        return MeshFile(forms.mesh(read_nurbs(path), 30_000), "m", stamped=True)
    data = read_bytes(path)
    if kind not in cad.CAD_FORMATS:
        return _parse(data, kind, path)
    with tempfile.TemporaryDirectory() as folder:
        (plain := Path(folder, "shape")).write_bytes(data)
        shape, units = cad.read_shape(plain, kind)
        cad.tessellate(shape, plain)
        mesh = _parse(plain.read_bytes(), "stl", path).mesh
    return MeshFile(Mesh(mesh.vertices * (UNITS["mm"] / UNITS[units]), mesh.faces), units)
