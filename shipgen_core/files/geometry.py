"""Writing a hull as a mesh, a solid, a drawing, a table of offsets or a point cloud."""

from pathlib import Path

import numpy as np

from ..atomic import new_path
from ..errors import ShipGenError
from ..forms import hulls as forms
from ..forms.hulls import HullLike, as_hull
from ..geometry.arrays import Array, Indices, norm
from ..geometry.body import DEFAULT_QUADS
from ..geometry.hull import Hull
from ..geometry.mesh import Mesh, formatted, obj_text
from ..geometry.quads import QuadMesh
from ..report.lines import lines_plan
from . import cad
from .drawings import write_dxf, write_pdf
from .meshes import STAMP
from .nets import nurbs_text
from .offsets import offsets_table

MESH_FORMATS = ("stl", "obj", "ply")
CLOUD_FORMATS = ("ply", "xyz")
DRAWING_FORMATS = ("svg", "pdf", "dxf", "csv")
FORMATS = (*MESH_FORMATS, *cad.CAD_FORMATS, "nurbs", *DRAWING_FORMATS, "xyz")


def _obj(mesh: QuadMesh) -> str:
    """OBJ has no creases of its own, so they are OpenSubdiv's tags, which count from 0."""
    creases = formatted("t crease 2/1/0 %d %d 10\n", mesh.creases)
    corners = formatted("t corner 1/1/0 %d 10\n", mesh.corners)
    return f"# {STAMP}\n" + obj_text(mesh.vertices, mesh.faces) + creases + corners


def _ply(vertices: Array, quads: Indices | None = None) -> bytes:
    header = (
        f"ply\nformat binary_little_endian 1.0\ncomment {STAMP}\n"
        f"element vertex {len(vertices)}\n"
        "property float x\nproperty float y\nproperty float z\n"
    )
    body = vertices.astype("<f4").tobytes()
    if quads is not None:
        header += f"element face {len(quads)}\nproperty list uchar int vertex_indices\n"
        faces = np.zeros(len(quads), dtype=[("count", "u1"), ("corners", "<i4", 4)])
        faces["count"], faces["corners"] = 4, quads
        body += faces.tobytes()
    return f"{header}end_header\n".encode() + body


def write_cloud(path: Path, kind: str, points: Array) -> None:
    if kind == "xyz":
        np.savetxt(path, points, fmt="%.9g")
    else:
        path.write_bytes(_ply(points))


def write_triangles(path: Path, mesh: Mesh) -> None:
    """As binary STL, without trimesh, which takes longer to import than 100 meshes to write."""
    records = np.zeros(
        len(mesh.faces), [("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("", "u2")]
    )
    areas = mesh.area_vectors
    records["normal"] = areas / (norm(areas.T)[:, None] + 1e-300)
    records["corners"] = mesh.vertices.take(mesh.faces, axis=0)
    path.write_bytes(
        STAMP.encode().ljust(80) + len(records).to_bytes(4, "little") + records.tobytes()
    )


def _write_mesh(path: Path, kind: str, mesh: QuadMesh) -> None:
    if kind == "stl":
        write_triangles(path, mesh.triangles())
    else:
        path.write_bytes(_obj(mesh).encode() if kind == "obj" else _ply(mesh.vertices, mesh.faces))


def _write_drawing(path: Path, kind: str, hull: Hull, draft: float | None) -> None:
    if draft is not None and not 0 < draft <= hull.depth:
        raise ShipGenError(
            f"the draft must be above the keel and at most the depth, {hull.depth:.4g} m"
        )
    if kind == "csv":
        path.write_bytes(offsets_table(hull).encode())
    elif kind == "svg":
        path.write_bytes(lines_plan(hull, draft).svg().encode())
    else:
        (write_pdf if kind == "pdf" else write_dxf)(
            path, lines_plan(hull, draft, enlarged=kind == "pdf")
        )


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
) -> None:
    """Write one hull, in metres, in the format of the name."""
    path = Path(path)
    kind = path.suffix.lower().removeprefix(".")
    for what, asked, formats in (
        ("the file", True, FORMATS),
        ("a point cloud", points is not None, CLOUD_FORMATS),
        ("a mesh", quads is not None, MESH_FORMATS),
        ("a cage", cage, ("obj",)),
        ("a shell", thickness is not None, tuple(cad.CAD_FORMATS)),
        ("a lines plan", draft is not None, DRAWING_FORMATS[:3]),
    ):
        if asked and kind not in formats:
            raise ShipGenError(f"{path}: the name of {what} must end in .{', .'.join(formats)}")
    hull = as_hull(hull)
    with new_path(path, overwrite) as out:
        if kind in DRAWING_FORMATS:
            _write_drawing(out, kind, hull, draft)
        elif kind == "nurbs":
            out.write_bytes(nurbs_text(forms.nurbs(hull)).encode())
        elif kind in cad.CAD_FORMATS:
            surfaces = [forms.nurbs(hull)] if thickness is None else hull.body.shell(thickness)
            cad.write_solid(out, cad.solid(*surfaces), kind)
        elif points is not None or kind == "xyz":
            write_cloud(out, kind, forms.point_cloud(hull, *[points] * (points is not None)))  # type: ignore[arg-type]
        else:
            mesh = (
                forms.cage(hull)
                if cage
                else forms.quad_mesh(hull, DEFAULT_QUADS if quads is None else quads)
            )
            _write_mesh(out, kind, mesh)
