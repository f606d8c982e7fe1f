"""A hull of any origin, as drawings need it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..hull.checks import as_sound_hull
from ..hull.parameters import COLUMN, Array
from ..surface.forms import Hullform, mesh
from ..surface.mesh import Mesh
from ..surface.nurbs import Nurbs
from ..surface.slices import Slices
from ..surface.slicing import slice_hulls
from ..surface.sphere import Morph
from ..survey.axes import OUR_AXES
from ..survey.shape import Shape, survey
from .lines import Sheet, lines_plan

_FINEST = 2000  # vertices nearer than the length over this are merged, in a large mesh
_LARGE = 150_000  # faces


@dataclass(frozen=True)
class Subject:
    mesh: Mesh  # of both sides
    closed: bool  # and wound outwards
    depth: float
    draft: float | None  # its design draft
    slices: Callable[..., Slices]  # cut at any drafts

    def lines_plan(self, draft: float | None = None, enlarged: bool = True) -> Sheet:
        return lines_plan(
            self.mesh.vertices.T, self.mesh.faces, self.depth, draft or self.draft, enlarged
        )


def _welded(shape: Shape) -> Mesh:
    points, faces = shape.points, shape.faces
    cell = np.ptp(points[0]) / (_FINEST if len(faces) > _LARGE else 2**19)
    i, j, k = np.rint((points - points.min(axis=1, keepdims=True)) / cell).astype(np.int64)
    _, first, vertex = np.unique((i << 42) + (j << 21) + k, return_index=True, return_inverse=True)
    vertices, faces = points.T[first], vertex[faces]
    faces = faces[(faces != np.roll(faces, 1, axis=1)).all(axis=1)]
    if shape.axes.half:
        faces = np.vstack([faces, faces[:, ::-1] + len(vertices)])
        vertices = np.vstack([vertices, vertices * [1, -1, 1]])
    return Mesh(vertices, faces)


def subject(hull: Hullform | Shape, quads: int = 6000) -> Subject:
    if isinstance(hull, Nurbs | Morph):
        surface = mesh(hull, quads)
        hull = survey(surface.vertices, surface.faces, OUR_AXES)
    if isinstance(hull, Shape):
        return Subject(_welded(hull), False, hull.depth, None, hull.slices)
    table: Array = as_sound_hull(hull)
    depth = float(table[0, 0] * table[0, COLUMN["Dd"]])

    def slices(*drafts: float) -> Slices:
        return next(slice_hulls(table, np.array(drafts) / depth))

    return Subject(mesh(table, quads), True, depth, float(depth * table[0, COLUMN["WL"]]), slices)
