"""Mesh and point-cloud files, in metres."""

from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from ..errors import ShipGenError
from ..surface.mesh import mesh, point_cloud
from .atomic import new_file

MESH_FORMATS = ("stl", "obj", "ply")
CLOUD_FORMATS = ("ply", "xyz")


def export(
    path: Path | str, hull: ArrayLike, points: int | None = None, overwrite: bool = False
) -> None:
    """Write one sound hull as a closed mesh, or as so many points, in the format of the name."""
    import trimesh  # slow to import, and absent inside Blender and FreeCAD

    path = Path(path)
    kind = path.suffix.lower().removeprefix(".")
    is_cloud = points is not None or kind == "xyz"
    formats = CLOUD_FORMATS if is_cloud else MESH_FORMATS
    if kind not in formats:
        what = "a point cloud" if is_cloud else "a mesh"
        raise ShipGenError(f"{path}: the name of {what} must end in .{', .'.join(formats)}")
    with new_file(path, overwrite) as stream:
        if not is_cloud:
            surface = mesh(hull)
            trimesh.Trimesh(surface.vertices, surface.faces, process=False).export(stream, kind)
            return
        cloud = point_cloud(hull) if points is None else point_cloud(hull, points)
        if kind == "xyz":
            np.savetxt(stream, cloud, fmt="%.9g")
        else:
            trimesh.PointCloud(cloud).export(stream, file_type=kind)
