"""Writing a hull as a mesh, a solid, a drawing, a table of offsets or a point cloud."""

from pathlib import Path

import numpy as np

from ..errors import ShipGenError
from ..hull.parameters import Array
from ..report.subject import subject
from ..surface import forms
from ..surface.quads import QuadMesh
from ..survey.shape import Shape
from . import cad
from .atomic import new_path
from .drawings import write_dxf, write_pdf
from .meshes import STAMP
from .nets import nurbs_text
from .offsets import offsets_table

MESH_FORMATS = ("stl", "obj", "ply")
CLOUD_FORMATS = ("ply", "xyz")
DRAWING_FORMATS = ("svg", "pdf", "dxf", "csv")
FORMATS = (*MESH_FORMATS, *cad.CAD_FORMATS, "nurbs", *DRAWING_FORMATS, "xyz")


def _rows(pattern: str, values: np.ndarray) -> str:
    return pattern * len(values) % tuple(values.ravel().tolist())


def _obj(mesh: QuadMesh) -> str:
    """OBJ has no creases of its own, so they are OpenSubdiv's tags, which count from 0."""
    tags = _rows("t crease 2/1/0 %d %d 10\n", mesh.creases) + _rows(
        "t corner 1/1/0 %d 10\n", mesh.corners
    )
    return (
        f"# {STAMP}\n"
        + _rows("v %.9g %.9g %.9g\n", mesh.vertices)
        + _rows("f %d %d %d %d\n", mesh.faces + 1)
        + tags
    )


def _ply(mesh: QuadMesh) -> bytes:
    header = (
        f"ply\nformat binary_little_endian 1.0\ncomment {STAMP}\n"
        f"element vertex {len(mesh.vertices)}\n"
        "property float x\nproperty float y\nproperty float z\n"
        f"element face {len(mesh.faces)}\nproperty list uchar int vertex_indices\nend_header\n"
    )
    faces = np.zeros(len(mesh.faces), dtype=[("count", "u1"), ("corners", "<i4", 4)])
    faces["count"], faces["corners"] = 4, mesh.faces
    return header.encode() + mesh.vertices.astype("<f4").tobytes() + faces.tobytes()


def write_cloud(path: Path, kind: str, points: Array, colours: np.ndarray | None = None) -> None:
    if kind == "xyz":
        np.savetxt(path, points, fmt="%.9g")
    else:
        import trimesh  # slow to import, and absent inside Blender and FreeCAD

        trimesh.PointCloud(points, colours).export(path, file_type=kind)


def _write_mesh(path: Path, kind: str, mesh: QuadMesh) -> None:
    if kind == "stl":
        import trimesh

        triangles = mesh.triangles()
        solid = trimesh.Trimesh(triangles.vertices, triangles.faces, process=False)
        path.write_bytes(STAMP.encode().ljust(80) + trimesh.exchange.stl.export_stl(solid)[80:])
    else:
        path.write_bytes(_obj(mesh).encode() if kind == "obj" else _ply(mesh))


def _write_drawing(
    path: Path, kind: str, hull: forms.Hullform | Shape, draft: float | None
) -> None:
    drawn = subject(hull, quads=30_000)
    if draft is not None and not 0 < draft <= drawn.depth:
        raise ShipGenError(
            f"the draft must be above the keel and at most the depth, {drawn.depth:.4g} m"
        )
    if kind == "csv":
        path.write_bytes(offsets_table(drawn).encode())
    elif kind == "svg":
        path.write_bytes(drawn.lines_plan(draft).svg().encode())
    else:
        (write_pdf if kind == "pdf" else write_dxf)(
            path, drawn.lines_plan(draft, enlarged=kind == "pdf")
        )


def export(
    path: Path | str,
    hull: forms.Hullform | Shape,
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
    with new_path(path, overwrite) as out:
        if kind in DRAWING_FORMATS:
            _write_drawing(out, kind, hull, draft)
        elif isinstance(hull, Shape):
            raise ShipGenError(
                "an imported hull can be drawn; `shipgen fit` makes a mesh and a solid of it"
            )
        elif kind == "nurbs":
            out.write_bytes(nurbs_text(forms.nurbs(hull)).encode())
        elif kind in cad.CAD_FORMATS:
            surfaces = [forms.nurbs(hull)] if thickness is None else forms.shell(hull, thickness)
            cad.write_solid(out, cad.solid(*surfaces), kind)
        elif points is not None or kind == "xyz":
            write_cloud(out, kind, forms.point_cloud(hull, *[points] * (points is not None)))  # type: ignore[arg-type]
        else:
            mesh = (
                forms.cage(hull)
                if cage
                else forms.quad_mesh(hull, forms.DEFAULT_QUADS if quads is None else quads)
            )
            _write_mesh(out, kind, mesh)
