"""Rhino's .3dm files: every visible mesh, surface, solid and SubD, with blocks in their places.

Surfaces are meshed here from their NURBS. A stored render mesh is coarse, and may be absent.
"""

from collections.abc import Iterator
from typing import Any
from uuid import UUID

import numpy as np

from ..errors import ShipGenError, TooLarge
from ..geometry.arrays import Array, Mask
from ..geometry.mesh import Mesh
from ..reconstruct.meshes import MAX_FACES
from .meshfile import MeshFile, in_unit, joined, placed
from .polygons import triangulated

_SAG = 4e-5  # of an object's size: how far a chord may leave its surface
_HALVINGS = 7  # of a span, at most
_PROBES = 7  # curves on a surface, along which its sag is measured
_FEWEST_CELLS = 16  # across a curved face
_SUBD_FACES = 30_000  # at least, after subdivision
_DEEPEST = 32  # blocks within blocks


def _xyz(points: Any) -> Array:
    return np.array([(point.X, point.Y, point.Z) for point in points]).reshape(-1, 3)


def _on(surface: Any, places: Array) -> Array:
    """(..., 3) points at (..., 2) parameters."""
    points = _xyz(surface.PointAt(u, v) for u, v in places.reshape(-1, 2).tolist())
    return points.reshape(*places.shape[:-1], 3)


def _refined(knots: Array, points_at: Any, sag: float) -> Array:
    """More parameters, until chords stay near the curves that `points_at` gives as (n, k, 3)."""
    knots = np.unique(knots)
    knots = np.union1d(knots, np.convolve(knots, [0.6, 0.4], "valid"))  # an S is level halfway
    for _ in range(_HALVINGS):
        middles = 0.5 * (knots[1:] + knots[:-1])
        ends = points_at(knots)
        gaps = np.linalg.norm(points_at(middles) - 0.5 * (ends[1:] + ends[:-1]), axis=-1)
        if not (coarse := gaps.max(axis=1) > sag).any():
            break
        knots = np.union1d(knots, middles[coarse])
    return knots


def _grid_lines(surface: Any, direction: int, sag: float) -> Array:
    other = surface.Domain(1 - direction)
    probes = np.linspace(other.T0, other.T1, _PROBES)

    def points_at(knots: Array) -> Array:
        places = np.stack(np.meshgrid(knots, probes, indexing="ij"), axis=-1)
        return _on(surface, places[..., :: 1 - 2 * direction])

    return _refined(np.array(surface.GetSpanVector(direction)), points_at, sag)


def _merged(lines: Array, even: Array) -> Array:
    """With those of some evenly spaced lines that fall in the gaps."""
    gaps = np.abs(even[:, None] - lines).min(axis=1)
    return np.union1d(lines, even[gaps > 0.4 * (even[1] - even[0])])


def _cells(places: Array, lines: list[Array]) -> Array:
    """Parameters, as fractional numbers of the grid's lines."""
    return np.column_stack(
        [np.interp(p, n, range(len(n))) for p, n in zip(places.T, lines, strict=True)]
    )


def _boundary(surface: Any, trim: Any, lines: list[Array], sag: float) -> Array:
    """(n, 2) parameters along a trimming curve, a cell of the grid apart at most."""

    def places_at(knots: Array) -> Array:
        return _xyz(map(trim.PointAt, knots.tolist()))[:, :2]

    knots = _refined(
        np.array(trim.SpanVector()), lambda t: _on(surface, places_at(t))[:, None], sag
    )
    for _ in range(2 * _HALVINGS):
        steps = np.abs(np.diff(_cells(places_at(knots), lines), axis=0)).max(axis=1)
        if steps.max() <= 0.7:
            break
        knots = np.union1d(knots, 0.5 * (knots[1:] + knots[:-1])[steps > 0.7])
    return places_at(knots)[:-1]


def _within(loops: list[Array], points: Array) -> Mask:
    """By the even-odd rule."""
    inside = np.zeros(len(points), bool)
    order = points[:, 1].argsort()
    u, v = points[order].T
    for loop in loops:
        for (u0, v0), (u1, v1) in zip(loop.tolist(), np.roll(loop, -1, 0).tolist(), strict=True):
            band = slice(*v.searchsorted(sorted((v0, v1))))
            if v0 != v1:
                inside[order[band]] ^= u[band] < u0 + (v[band] - v0) * (u1 - u0) / (v1 - v0)
    return inside


def _area(loop: Array) -> float:
    u, v = loop.T
    return 0.5 * abs(float(u @ np.roll(v, 1) - v @ np.roll(u, 1)))


def _face_mesh(face: Any, sag: float) -> Mesh:
    """The Delaunay triangles, in the plane of the parameters, of its edges and a grid within."""
    from mapbox_earcut import triangulate_float64
    from scipy.spatial import Delaunay, KDTree

    surface = face.UnderlyingSurface()
    lines = [_grid_lines(surface, direction, sag) for direction in (0, 1)]

    def outlines() -> list[Array]:
        loops = [
            np.vstack([_boundary(surface, t, lines, sag) for t in n.Trims]) for n in face.Loops
        ]
        return sorted(loops, key=_area, reverse=True)  # the outer one first

    if not (planar := surface.IsPlanar(sag)):  # a twisted or a narrow face needs cells too
        outer = outlines()[0]
        across = np.linspace(outer.min(axis=0), outer.max(axis=0), _FEWEST_CELLS + 1).T
        lines = [_merged(own, even) for own, even in zip(lines, across, strict=True)]
    loops = outlines()
    places = np.vstack(loops)
    if planar:
        ends = np.cumsum([len(loop) for loop in loops], dtype=np.uint32)
        faces = triangulate_float64(places, ends).reshape(-1, 3).astype(int)
    else:
        grid = np.stack(np.meshgrid(*(n[1:-1] for n in lines)), axis=-1).reshape(-1, 2)
        clear = KDTree(_cells(places, lines)).query(_cells(grid, lines))[0] > 0.6
        places = np.vstack([places, grid[clear & _within(loops, grid)]])
        faces = Delaunay(_cells(places, lines)).simplices
        faces = faces[_within(loops, places[faces].mean(axis=1))]
    covered = Mesh(np.pad(places, ((0, 0), (0, 1))), faces).area
    whole, *holes = map(_area, loops)
    if abs(covered - whole + sum(holes)) > 0.01 * whole:
        raise ShipGenError("one of its trimmed surfaces cannot be meshed", "export it as STEP")
    return Mesh(_on(surface, places), faces[:, ::-1] if face.OrientationIsReversed else faces)


def _own_mesh(mesh: Any) -> Mesh:
    corners = np.array(mesh.Faces.ToIntArray(False), int).reshape(-1, 4)
    real = np.ones(corners.shape, bool)
    real[:, 3] = corners[:, 3] != corners[:, 2]  # a triangle repeats its last corner
    return triangulated(_xyz(mesh.Vertices.ToPoint3dArray()), real.sum(axis=1), corners[real])


def _is_visible(model: Any, attributes: Any) -> bool:
    layer = model.Layers.FindIndex(attributes.LayerIndex)
    for _ in range(_DEEPEST):
        if layer is None:
            break
        if not layer.IsVisible:
            return False
        layer = model.Layers.FindId(layer.ParentLayerId) if layer.ParentLayerId.int else None
    return bool(attributes.Visible)


def _meshes(model: Any, item: Any, blocks: dict[UUID, Mesh], depth: int = 0) -> Iterator[Mesh]:
    """Of one object. `blocks` keeps those of the blocks that have been met."""
    import rhino3dm

    if item is None or item.Geometry is None or depth > _DEEPEST:
        raise ShipGenError("one of its objects is damaged", "export the hull as STEP")
    if not _is_visible(model, item.Attributes):
        return
    shape = item.Geometry
    if isinstance(shape, rhino3dm.InstanceReferenceGeometry):
        if (name := shape.ParentIdefId) not in blocks:
            definition = model.InstanceDefinitions.FindId(name)
            if definition is None or not definition.GetObjectIds():
                raise ShipGenError("one of its blocks is in another file", "embed or explode it")
            members = map(model.Objects.FindId, definition.GetObjectIds())
            blocks[name] = _gathered(
                m for n in members for m in _meshes(model, n, blocks, depth + 1)
            )
        yield placed(blocks[name], np.reshape(shape.Xform.ToFloatArray(True), (4, 4)))
    elif isinstance(shape, rhino3dm.Mesh):
        yield _own_mesh(shape)
    elif isinstance(shape, rhino3dm.SubD):
        while 0 < len(shape.Faces) < _SUBD_FACES and shape.Subdivide(1):
            pass
        yield _own_mesh(rhino3dm.Mesh.CreateFromSubDControlNet(shape))
    elif isinstance(shape, rhino3dm.Brep | rhino3dm.Surface):
        brep = shape if isinstance(shape, rhino3dm.Brep) else shape.ToBrep()
        if brep is None:
            raise ShipGenError("one of its surfaces is damaged", "export the hull as STEP")
        box = brep.GetBoundingBox(False)
        size = float(np.linalg.norm(np.ptp(_xyz([box.Min, box.Max]), axis=0)))
        yield from (_face_mesh(brep.Faces[n], _SAG * size) for n in range(len(brep.Faces)))


def _gathered(meshes: Iterator[Mesh]) -> Mesh:
    parts, count = [], 0
    for mesh in meshes:
        parts.append(mesh)
        if (count := count + len(mesh.faces)) > MAX_FACES:
            raise TooLarge(f"it has more than the limit of {MAX_FACES:,} faces")
    return joined(parts)


def read_3dm(data: bytes) -> MeshFile:
    import rhino3dm

    # The mark that ends the file is its length.
    lengths = (int.from_bytes(data[-size:], "little") for size in (4, 8))
    if len(data) not in lengths or (model := rhino3dm.File3dm.FromByteArray(data)) is None:
        raise EOFError("its end is missing")
    blocks: dict[UUID, Mesh] = {}
    items = [item for item in model.Objects if not item.Attributes.IsInstanceDefinitionObject]
    mesh = _gathered(mesh for item in items for mesh in _meshes(model, item, blocks))
    if not len(mesh.faces):
        raise ShipGenError("it has no visible surface or mesh", "show the hull's layer, and save")
    units, systems = model.Settings.ModelUnitSystem, rhino3dm.UnitSystem
    if units in (systems.None_, systems.CustomUnits, systems.Unset):
        return MeshFile(mesh)
    return in_unit(mesh, rhino3dm.RhinoMath.UnitScale(units, systems.Meters))
