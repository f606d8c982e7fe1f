"""Reading hulls that are not parameters: meshes, CAD files, offsets and point clouds."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..analysis.water import KNOT
from ..errors import ShipGenError, Unsettled, UnsettledUnits, naming
from ..geometry.hull import Hull
from ..geometry.net import Net
from ..geometry.net_surface import NetSurface
from ..reconstruct.meshes import hull_from_mesh
from ..reconstruct.reading import UNITS, Reading
from ..reconstruct.scan import Scan, scan
from .layout import NotOffsets
from .meshes import SURFACE_FORMATS, read_mesh
from .meshfile import MeshFile
from .nets import read_design
from .offsets import read_offsets
from .points import POINT_FORMATS, read_points
from .tables import HullTable, NotParameters, read_table
from .text import kind_of

READ_FORMATS = (*SURFACE_FORMATS, *POINT_FORMATS)
SAMPLED = 200_000  # points that stand for a surface in a fit

UnitChoice = Callable[[float], str]  # the unit of a file that states none, from its size


def _checked_kind(path: Path) -> str:
    """A name without an ending is taken for a table."""
    if (kind := kind_of(path)) and kind not in READ_FORMATS:
        raise ShipGenError(
            f"ShipGen does not read .{kind} files", f"it reads .{', .'.join(READ_FORMATS)}"
        )
    return kind


def _settled(reading: Reading, file: MeshFile) -> Reading:
    """With the axes that the file settles, unless the user's contradict them."""
    if not file.up or (reading.up or "z").lstrip("+") != "z" or "z" in (reading.bow or ""):
        return reading
    return replace(reading, up=file.up, bow=reading.bow or file.bow)


def _exact_surface(path: Path, reading: Reading) -> Hull:
    if (reading.up or "z").lstrip("+") != "z" or (reading.bow or "x").lstrip("+") != "x":
        raise ShipGenError("--up and --bow are for meshes; a .nurbs surface has its own axes")
    surface, stored = read_design(path)
    scale = reading.scale * UNITS[reading.units or "m"]
    net = Net(scale * surface.net.points, surface.net.seams)
    own = stored.scaled(scale, scale, scale)
    condition = {
        "mass": own.mass * scale**3 if own.mass else None,
        "kg": own.kg,
        "lcg": own.lcg,
        "tcg": own.tcg,
        "speeds": [own.speed * KNOT] if own.speed else None,
        "water": own.water,
    }
    body = NetSurface(net, deviation=scale * surface.deviation, draft=own.draft)
    return Hull(body, own.draft, condition=condition)


def _read(path: Path, reading: Reading, unstated: UnitChoice | None = None) -> Hull:
    with naming(path):
        if (kind := _checked_kind(path)) == "nurbs":
            return _exact_surface(path, reading)
        try:
            file = read_mesh(path) if kind in SURFACE_FORMATS else read_offsets(path, reading)
        except UnsettledUnits:
            if not unstated or reading.units:
                raise
            return _read(path, replace(reading, units=unstated(np.inf)))
        vertices, faces = file.mesh.vertices, file.mesh.faces
        if unstated and len(faces) and not (file.units or reading.units):
            reading = replace(reading, units=unstated(float(np.ptp(vertices, axis=0).max())))
        hull = hull_from_mesh(vertices, faces, _settled(reading, file), file.units, file.usual_up)
        return replace(hull, notes=(*hull.notes, *file.notes)) if file.notes else hull


def shape_from(vertices: ArrayLike, faces: ArrayLike, **reading: Any) -> Hull:
    """A hull from (v, 3) vertices and triangles or quads, with the keywords of `read_shape`."""
    return hull_from_mesh(vertices, faces, Reading(**reading))


def read_shape(path: Path | str, **reading: Any) -> Hull:
    """A hull from a mesh, a CAD file or offsets. The keywords are the fields of `Reading`."""
    return _read(Path(path), Reading(**reading))


def read_any(path: Path, reading: Reading, unstated: UnitChoice | None = None) -> HullTable | Hull:
    """Parameters if the file holds them, and otherwise a shape."""
    with naming(path):
        if (kind := _checked_kind(path)) in SURFACE_FORMATS:
            return _read(path, reading, unstated)
        try:
            table = read_table(path)
        except NotParameters as fault:
            try:
                return _read(path, reading, unstated)
            except NotOffsets as error:
                raise ShipGenError(f"{fault.cause}; and as offsets, {error.cause}") from error
        if len(table.errors) < len(table.hulls) or kind == "npy":
            return table
        try:  # offsets on 44 or 45 waterlines have as many columns, but no sound row
            return _read(path, reading, unstated)
        except Unsettled:
            raise
        except ShipGenError:
            return table


def read_scan(path: Path, reading: Reading) -> Scan:
    """A point cloud, or points spread over a surface."""
    with naming(path):
        if _checked_kind(path) in SURFACE_FORMATS:
            file = read_mesh(path)
            mesh, units, reading = file.mesh, file.units, _settled(reading, file)
            finite = len(mesh.faces) and np.isfinite(mesh.vertices).all()
            points = mesh.sample(SAMPLED, np.random.default_rng(0)) if finite else mesh.vertices
        else:
            points, units = read_points(path)
        return scan(points, reading, units)
