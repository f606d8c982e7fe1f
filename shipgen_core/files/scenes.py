"""The formats that trimesh reads for us: glTF, 3MF, Collada, 3DXML, XAML and ASCII STL."""

import io
import json
import re
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import numpy as np

from ..errors import ShipGenError
from ..geometry.mesh import Mesh
from .meshfile import MeshFile, in_unit, joined, placed
from .text import check_archive

SCENE_FORMATS = ("gltf", "glb", "3mf", "dae", "zae", "3dxml", "xaml")
_UNREAD = ("draco", "meshopt", "instancing")  # extensions of glTF that hold geometry
_GREATEST = {5120: 127, 5121: 255, 5122: 32767, 5123: 65535}  # of each of glTF's integer types


def _dequantised(text: bytes) -> bytes:
    """A glTF header whose nodes scale normalised integers, since trimesh does not."""
    header = json.loads(text)
    for extension in header.get("extensionsRequired", []):
        if any(name in extension for name in _UNREAD):
            raise ShipGenError(f"it is compressed by {extension}", "export it without that")
    nodes = header.get("nodes", [])
    for node in [node for node in nodes if "mesh" in node]:
        for primitive in header["meshes"][node.pop("mesh")]["primitives"]:
            positions = header["accessors"][primitive["attributes"]["POSITION"]]
            if "sparse" in positions or primitive.get("mode") == 6:
                raise ShipGenError("it has sparse vertices or triangle fans", "export it as STL")
            scale = 1 / _GREATEST[positions["componentType"]] if positions.get("normalized") else 1
            node.setdefault("children", []).append(len(nodes))
            nodes.append({"mesh": len(header["meshes"]), "scale": [scale] * 3})
            header["meshes"].append({"primitives": [primitive]})
    return json.dumps(header).encode()


def _dequantised_glb(data: bytes) -> bytes:
    end = 20 + int.from_bytes(data[12:16], "little")
    header = _dequantised(data[20:end])
    header += b" " * (-len(header) % 4)
    chunks = len(header).to_bytes(4, "little") + b"JSON" + header + data[end:]
    return data[:8] + (12 + len(chunks)).to_bytes(4, "little") + chunks


def _part(geometry: Any) -> Mesh:
    faces = getattr(geometry, "faces", np.zeros((0, 3), int))
    return Mesh(np.asarray(geometry.vertices), np.asarray(faces).reshape(-1, 3))


def read_scene(data: bytes, kind: str, path: Path) -> MeshFile:
    import trimesh  # slow to import, and absent inside Blender and FreeCAD

    if kind in ("3mf", "zae", "3dxml"):
        check_archive(data)
    if kind == "zae":
        archive = ZipFile(io.BytesIO(data))
        data = archive.read(next(n for n in archive.namelist() if n.lower().endswith(".dae")))
        kind = "dae"
    if kind in ("gltf", "glb"):
        data = _dequantised(data) if kind == "gltf" else _dequantised_glb(data)
    resolver = trimesh.resolvers.FilePathResolver(str(path)) if kind == "gltf" else None
    with np.errstate(all="ignore"):
        scene = trimesh.load_scene(
            io.BytesIO(data), kind, resolver, process=False, skip_materials=True
        )
    nodes = [(scene.geometry[n], at) for at, n in map(scene.graph.get, scene.graph.nodes_geometry)]
    nodes = [
        (part, at)
        for part, at in nodes
        if part.vertices.shape[1:] == (3,) and not hasattr(part, "entities")  # not a curve
    ]
    mesh = joined(placed(_part(part), at) for part, at in nodes)
    if kind in ("gltf", "glb"):
        return MeshFile(mesh, "m", "y")
    if kind == "3mf":
        unit = next((part.units for part, _ in nodes if part.units), "millimeter")
        return in_unit(mesh, trimesh.units.unit_conversion(unit, "meters"))
    if kind == "dae":
        metres = re.search(rb"<unit[^>]*meter=[\"']([^\"']+)", data)
        up = re.search(rb"<up_axis>\s*([XYZ])", data)
        return in_unit(
            mesh, float(metres[1]) if metres else 1, up[1].decode().lower() if up else "y"
        )
    return MeshFile(mesh, "mm" if kind == "3dxml" else None)
