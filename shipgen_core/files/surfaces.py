"""Reading hulls that are not parameters: meshes, CAD files, offsets and point clouds."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..errors import ShipGenError, naming
from ..geometry.hull import Hull
from ..reconstruct.meshes import hull_from_mesh
from ..reconstruct.reading import Reading
from ..reconstruct.scan import Scan, scan
from .meshes import SURFACE_FORMATS, MeshFile, read_mesh
from .offsets import read_offsets
from .points import POINT_FORMATS, read_points
from .tables import HullTable, read_table
from .text import kind_of

_SAMPLED = 200_000  # points that stand for a surface in a fit


def _settled(reading: Reading, file: MeshFile) -> Reading:
    unsaid = file.stamped and not (reading.up or reading.bow)
    return replace(reading, up="z", bow="x") if unsaid else reading


def shape_from(vertices: ArrayLike, faces: ArrayLike, **reading: Any) -> Hull:
    """A hull from (v, 3) vertices and triangles or quads, with the keywords of `read_shape`."""
    return hull_from_mesh(vertices, faces, Reading(**reading))


def read_shape(path: Path | str, **reading: Any) -> Hull:
    """A hull from a mesh, a CAD file or offsets. The keywords are the fields of `Reading`."""
    path, how = Path(path), Reading(**reading)
    with naming(path):
        if kind_of(path) in SURFACE_FORMATS:
            file = read_mesh(path)
        else:
            file, how = MeshFile(*read_offsets(path)), replace(how, up=how.up or "z")
        return hull_from_mesh(
            file.mesh.vertices, file.mesh.faces, _settled(how, file), file.units, file.usual_up
        )


def read_any(path: Path, **reading: Any) -> HullTable | Hull:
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
        raise ShipGenError(f"{fault}; and as offsets, {error.cause}") from error


def read_scan(path: Path, reading: Reading) -> Scan:
    """A point cloud, or points spread over a surface."""
    with naming(path):
        if kind_of(path) in SURFACE_FORMATS:
            file = read_mesh(path)
            mesh, units, reading = file.mesh, file.units, _settled(reading, file)
            finite = len(mesh.faces) and np.isfinite(mesh.vertices).all()
            points = mesh.sample(_SAMPLED, np.random.default_rng(0)) if finite else mesh.vertices
        elif kind_of(path) in POINT_FORMATS:
            points, units = read_points(path)
        else:
            raise ShipGenError(
                f"its name must end in .{', .'.join((*POINT_FORMATS, *SURFACE_FORMATS))}"
            )
        return scan(points, reading, units)
