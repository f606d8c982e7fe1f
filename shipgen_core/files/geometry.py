"""Writing a hull as a mesh, a solid, a drawing, a table of offsets or a point cloud."""

from pathlib import Path

import numpy as np

from ..atomic import new_path
from ..errors import NeedsFit, ShipGenError
from ..forms import hulls as forms
from ..forms.hulls import HullLike, as_hull
from ..geometry.arrays import Array, Indices, norm
from ..geometry.body import DEFAULT_QUADS
from ..geometry.hull import Hull
from ..geometry.mesh import Mesh, formatted, obj_text
from ..geometry.quads import QuadMesh
from ..reconstruct.reading import UNITS, Reading
from ..report.lines import lines_plan
from . import cad
from .drawings import write_dxf, write_pdf
from .meshes import STAMPS, STL_RECORD
from .nets import nurbs_text
from .offsets import offsets_table

MESH_FORMATS = ("stl", "obj", "ply")
CLOUD_FORMATS = ("ply", "xyz")
DRAWING_FORMATS = ("svg", "pdf", "dxf", "csv")
FORMATS = (*MESH_FORMATS, *cad.CAD_FORMATS, "nurbs", *DRAWING_FORMATS, "xyz")
UNIT_FORMATS = (*MESH_FORMATS, *cad.CAD_FORMATS, "dxf", "csv", "xyz")  # may be in any unit


def _obj(mesh: QuadMesh | Mesh, units: str) -> str:
    text = f"# {STAMPS[units]}\n" + obj_text(mesh.vertices / UNITS[units], mesh.faces)
    if isinstance(mesh, QuadMesh):  # OBJ has no creases, so these are OpenSubdiv's tags, from 0
        text += formatted("t crease 2/1/0 %d %d 10\n", mesh.creases)
        text += formatted("t corner 1/1/0 %d 10\n", mesh.corners)
    return text


def _ply(vertices: Array, units: str, faces: Indices | None = None) -> bytes:
    header = (
        f"ply\nformat binary_little_endian 1.0\ncomment {STAMPS[units]}\n"
        f"element vertex {len(vertices)}\n"
        "property float x\nproperty float y\nproperty float z\n"
    )
    body = (vertices / UNITS[units]).astype("<f4").tobytes()
    if faces is not None:
        header += f"element face {len(faces)}\nproperty list uchar int vertex_indices\n"
        records = np.zeros(len(faces), [("count", "u1"), ("corners", "<i4", faces.shape[1])])
        records["count"] = faces.shape[1]
        records["corners"] = faces
        body += records.tobytes()
    return f"{header}end_header\n".encode() + body


def write_cloud(path: Path, kind: str, points: Array, units: str = "m") -> None:
    if kind == "xyz":
        header = f"x y z ({units})" * (units != "m")
        np.savetxt(path, points / UNITS[units], fmt="%.9g", header=header)
    else:
        path.write_bytes(_ply(points, units))


def write_triangles(path: Path, mesh: Mesh, units: str = "m") -> None:
    """As binary STL, without trimesh, which takes longer to import than 100 meshes to write."""
    records = np.zeros(len(mesh.faces), STL_RECORD)
    areas = mesh.area_vectors
    records["normal"] = areas / (norm(areas.T)[:, None] + 1e-300)
    records["corners"] = (mesh.vertices / UNITS[units]).take(mesh.faces, axis=0)
    header = STAMPS[units].encode().ljust(80) + len(records).to_bytes(4, "little")
    path.write_bytes(header + records.tobytes())


def _faces(hull: Hull, quads: int | None) -> QuadMesh | Mesh:
    """Quads, or an imported hull's triangles unless a number of quads was asked for."""
    try:
        return forms.quad_mesh(hull, DEFAULT_QUADS if quads is None else quads)
    except NeedsFit:
        if quads is not None:
            raise
        return forms.mesh(hull)


def _write_mesh(path: Path, kind: str, mesh: QuadMesh | Mesh, units: str) -> None:
    if kind == "stl":
        write_triangles(path, mesh.triangles() if isinstance(mesh, QuadMesh) else mesh, units)
    elif kind == "obj":
        path.write_bytes(_obj(mesh, units).encode())
    else:
        path.write_bytes(_ply(mesh.vertices, units, mesh.faces))


def _write_drawing(path: Path, kind: str, hull: Hull, draft: float | None, units: str) -> None:
    if draft is not None and not 0 < draft <= hull.depth:
        raise ShipGenError(
            f"the draft must be above the keel and at most the depth, {hull.depth:.4g} m"
        )
    if kind == "csv":
        path.write_bytes(offsets_table(hull, units).encode())
    elif kind == "svg":
        path.write_bytes(lines_plan(hull, draft).svg().encode())
    elif kind == "pdf":
        write_pdf(path, lines_plan(hull, draft, enlarged=True))
    else:
        write_dxf(path, lines_plan(hull, draft, enlarged=False), units)


def export(
    path: Path | str,
    hull: HullLike,
    points: int | None = None,
    overwrite: bool = False,
    *,
    quads: int | None = None,
    cage: bool = False,
    thickness: float | None = None,
    draft: float | None = None,
    units: str | None = None,
) -> None:
    """Write one hull in the format of the name. Without `units`, CAD is in mm and the rest in m."""
    Reading(units=units)  # checks them
    path = Path(path)
    kind = path.suffix.lower().removeprefix(".")
    for what, asked, formats in (
        ("the file", True, FORMATS),
        ("a point cloud", points is not None, CLOUD_FORMATS),
        ("a mesh", quads is not None, MESH_FORMATS),
        ("a cage", cage, ("obj",)),
        ("a shell", thickness is not None, tuple(cad.CAD_FORMATS)),
        ("a lines plan", draft is not None, DRAWING_FORMATS[:3]),
        (f"a file in {units}", units not in (None, "m"), UNIT_FORMATS),
    ):
        if asked and kind not in formats:
            raise ShipGenError(f"{path}: the name of {what} must end in .{', .'.join(formats)}")
    hull = as_hull(hull)
    units = units or ("mm" if kind in cad.CAD_FORMATS else "m")
    with new_path(path, overwrite) as out:
        if kind in DRAWING_FORMATS:
            _write_drawing(out, kind, hull, draft, units)
        elif kind == "nurbs":
            out.write_bytes(nurbs_text(forms.nurbs(hull)).encode())
        elif kind in cad.CAD_FORMATS:
            surfaces = [forms.nurbs(hull)] if thickness is None else hull.body.shell(thickness)
            cad.write_solid(out, cad.solid(*surfaces), kind, units)
        elif points is not None or kind == "xyz":
            cloud = forms.point_cloud(hull) if points is None else forms.point_cloud(hull, points)
            write_cloud(out, kind, cloud, units)
        else:
            _write_mesh(out, kind, forms.cage(hull) if cage else _faces(hull, quads), units)
