"""A hull given by its faces, set upright on its keel line."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from ..errors import ShipGenError
from ..hull.parameters import Array, Indices
from ..surface.mesh import Mesh
from ..surface.quads import split
from ..surface.slices import Slices
from .axes import Axes, Reading, find_axes
from .cuts import cut_faces, extremes
from .envelope import slice_mesh

MAX_FACES = 10_000_000
_SAMPLES = 4000
_STATIONS = np.linspace(0.1, 0.9, 33)  # of the length, where the deck is sought
_AMIDSHIPS = slice(6, -6)  # and the keel


@dataclass(frozen=True)
class Source:
    """How a file was read, for the report."""

    units: str
    scale: float
    up: str
    bow: str
    keel: float  # the keel line's height in the file's own coordinates
    half: bool

    def __str__(self) -> str:
        words = [f"read in {self.units}", f"{self.up} up", f"bow towards {self.bow}"]
        words.append(f"keel line at {self.up[1]} = {self.keel:.6g}")
        words += [f"scaled by {self.scale:g}"] * (self.scale != 1) + ["half mirrored"] * self.half
        return ", ".join(words)


@dataclass(frozen=True)
class Shape:
    """An imported hull, in m and the usual axes."""

    points: Array = field(repr=False)  # (3, v)
    faces: Indices = field(repr=False)  # (f, 3)
    axes: Axes
    keel: float  # the keel line's height above the file's origin
    depth: float  # from the keel line to the lowest point of the deck's edge amidships

    @property
    def source(self) -> Source:
        axes = self.axes
        keel = axes.height(round(self.keel, 4 - int(np.floor(np.log10(self.depth)))))
        return Source(axes.units, axes.scale, axes.up, axes.bow, keel, axes.half)

    def slices(self, *drafts: float) -> Slices:
        return slice_mesh(self.points, self.faces, drafts, self.axes.half)

    def draft_at(self, waterline: float) -> float:
        """The draft at a height in the file's own coordinates."""
        return waterline / self.axes.height(1) - self.keel


def _checked(vertices: ArrayLike, faces: ArrayLike) -> Mesh:
    """Triangles with only the vertices that they use."""
    points, corners = np.asarray(vertices, dtype=float), np.asarray(faces)
    if not corners.size:
        raise ShipGenError("it holds no faces; `shipgen fit` makes a hull from a point cloud")
    if points.shape[1:] != (3,) or corners.shape[1:] not in ((3,), (4,)):
        raise ShipGenError("a mesh needs (v, 3) vertices, and (f, 3) or (f, 4) faces")
    if corners.dtype.kind not in "iu" or corners.min() < 0 or corners.max() >= len(points):
        raise ShipGenError("its faces name vertices that it does not have")
    if len(corners) > MAX_FACES:
        raise ShipGenError(f"it has more than the limit of {MAX_FACES:,} faces")
    if corners.shape[1] == 4:
        corners = split(corners)
    used = np.zeros(len(points), dtype=bool)
    used[corners] = True
    if not used.all():
        points, corners = points[used], (np.cumsum(used) - 1)[corners]
    if not np.abs(points).max() < 1e15:
        raise ShipGenError("some of its coordinates are NaN or infinite")
    return Mesh(points, corners.astype(np.intp, copy=False))


def _landmarks(mesh: Mesh) -> Array:
    """(n, 3) points spread over a mesh, with the vertices near its ends and at its extremes."""
    columns, chosen = mesh.vertices.T.copy(), []
    for column in columns:
        chosen += [column.argmin(), column.argmax()]
    along = columns[np.ptp(columns, axis=1).argmax()]
    ends = np.flatnonzero(np.abs(2 * along - along.min() - along.max()) > 0.96 * np.ptp(along))
    chosen += ends[:: 1 + len(ends) // _SAMPLES].tolist()
    return np.vstack([mesh.vertices[chosen], mesh.sample(_SAMPLES, np.random.default_rng(0))])


def _keel_and_deck(points: Array, faces: Indices) -> tuple[float, float]:
    """Their heights. A dome or a rudder may hang below a level keel, and a house stand on deck."""
    stations = points[0].min() + np.ptp(points[0]) * _STATIONS
    station, ends = cut_faces(points, faces, 0, stations)
    station, (y, z) = np.tile(station, 2), np.hstack([*ends])
    if not np.isin(station, range(len(stations))[_AMIDSHIPS]).any():
        raise ShipGenError("it has no surface amidships, so it is not one hull")
    bottom = extremes(station, z, len(stations))[0][_AMIDSHIPS]
    side = np.abs(y) >= 0.75 * extremes(station, np.abs(y), len(stations))[1][station]
    top = extremes(station[side], z[side], len(stations))[1]
    top = top[np.isfinite(top)] - points[2].min()
    deck = points[2].min() + top[top > 0.8 * np.median(top)].min()  # not the top of a bulb
    level = np.mean(bottom < bottom.min() + 0.005 * (deck - bottom.min())) > 0.4
    level &= bottom.min() - points[2].min() > 0.02 * (deck - bottom.min())
    return float(bottom.min() if level else points[2].min()), float(deck)


def survey(
    vertices: ArrayLike,
    faces: ArrayLike,
    reading: Reading,
    declared: str | None = None,
    usual_up: str = "z",
) -> Shape:
    """Work out how a mesh lies. `declared` is the unit that its file names, if it names one."""
    mesh = _checked(vertices, faces)
    axes = find_axes(_landmarks(mesh), reading, declared, usual_up)
    points = axes.place(mesh.vertices)
    keel, deck = _keel_and_deck(points, mesh.faces)
    points[2] -= keel
    return Shape(points, mesh.faces, axes, keel, deck - keel)
