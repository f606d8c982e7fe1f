"""The faces in a mesh or CAD file, and what the file says of its own units and axes."""

import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from ..errors import ShipGenError
from ..geometry.mesh import Mesh
from . import cad
from .meshfile import MeshFile, in_unit
from .nets import read_nurbs
from .polygons import read_gdf, read_obj, read_off, read_ply
from .rhino import read_3dm
from .scenes import SCENE_FORMATS, read_scene
from .text import kind_of, read_bytes

_READERS = {"obj": read_obj, "ply": read_ply, "off": read_off, "gdf": read_gdf, "3dm": read_3dm}
SURFACE_FORMATS = ("stl", *_READERS, *SCENE_FORMATS, *cad.CAD_FORMATS, "nurbs")
STL_RECORD = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "u2")])
_WORDS = {"m": "metres", "cm": "centimetres", "mm": "millimetres", "in": "inches", "ft": "feet"}
# What heads the meshes that we write, by their unit.
STAMPS = {unit: f"ShipGen hull: {word}, z up, bow towards +x" for unit, word in _WORDS.items()}


def _read_stl(data: bytes, path: Path) -> MeshFile:
    count = int.from_bytes(data[80:84], "little")
    if 84 + STL_RECORD.itemsize * count <= len(data):
        corners = np.frombuffer(data, STL_RECORD, count, 84)["corners"].astype(float)
        return MeshFile(Mesh(corners.reshape(-1, 3), np.arange(3 * count).reshape(-1, 3)))
    if b"endsolid" not in data[-1024:].lower():
        raise EOFError("its end is missing")
    return read_scene(data, "stl", path)


def _read_cad(data: bytes, kind: str) -> MeshFile:
    with tempfile.TemporaryDirectory() as folder:
        (plain := Path(folder, "shape")).write_bytes(data)
        shape, unit, scale = cad.read_shape(plain, kind)
        cad.tessellate(shape, plain)
        mesh = _read_stl(plain.read_bytes(), plain).mesh
    return in_unit(Mesh(mesh.vertices / (unit * scale), mesh.faces), unit / cad.MM)


def _parse(data: bytes, kind: str, path: Path) -> MeshFile:
    try:
        with np.errstate(invalid="ignore", over="ignore"):  # NaN is refused later, by name
            if kind in _READERS:
                return _READERS[kind](data)
            return _read_stl(data, path) if kind == "stl" else read_scene(data, kind, path)
    except (ShipGenError, MemoryError, ImportError):
        raise
    except Exception as error:  # parsers raise whatever they meet
        raise ShipGenError(f"it is truncated, or is not {kind.upper()} ({error!s:.100})") from error


def read_mesh(path: Path) -> MeshFile:
    if (kind := kind_of(path)) == "nurbs":
        return MeshFile(read_nurbs(path).mesh(30_000), "m", up="z", bow="x")
    data = read_bytes(path)
    if kind in cad.CAD_FORMATS:
        return _read_cad(data, kind)
    file = _parse(data, kind, path)
    for unit, stamp in STAMPS.items():
        if stamp.encode() in data[:200]:
            return replace(file, units=unit, up="z", bow="x")
    return file
