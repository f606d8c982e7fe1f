"""A hull given by its faces, set upright on its keel line."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..errors import NeedsFit, ShipGenError, TooLarge
from ..geometry.arrays import Array, Indices
from ..geometry.body import Body
from ..geometry.datum import keel_and_deck
from ..geometry.hull import Hull, Source
from ..geometry.mesh import Mesh
from ..geometry.quads import split
from ..geometry.skin import skin
from ..geometry.slices import Slices
from ..geometry.slicing import slice_mesh
from ..notes import Note
from .axes import find_axes
from .reading import Reading

MAX_FACES = 10_000_000
_SAMPLES = 4000


@dataclass(frozen=True, eq=False)
class Plating(Body):
    points: Array  # (3, v)
    faces: Indices  # (f, 3)
    half: bool
    deck: float

    @property
    def length(self) -> float:
        return float(np.ptp(self.points[0]))

    @property
    def depth(self) -> float:
        return self.deck

    def slices(self, *drafts: float) -> Slices:
        return slice_mesh(self.points, self.faces, drafts, self.half)

    def mesh(self, quads: int = 0) -> Mesh:
        slices, own = self.slices(), Mesh(self.points.T, self.faces)
        outer = skin(slices)
        if not outer.volume > 0:
            raise ShipGenError("it encloses no volume")
        closed = np.abs(own.area_vectors.sum(axis=0)).max() < 1e-6 * own.area
        if closed and abs(abs(own.volume) / outer.volume - 1) < 0.01:
            return Mesh(own.vertices, own.faces[:, :: 1 if own.volume > 0 else -1])
        return outer


def _checked(vertices: ArrayLike, faces: ArrayLike) -> Mesh:
    """Triangles with only the vertices that they use."""
    points, corners = np.asarray(vertices, dtype=float), np.asarray(faces)
    if not corners.size:
        raise NeedsFit("it holds no faces", "`shipgen fit` makes a hull from a point cloud")
    if points.shape[1:] != (3,) or corners.shape[1:] not in ((3,), (4,)):
        raise ShipGenError("a mesh needs (v, 3) vertices, and (f, 3) or (f, 4) faces")
    if corners.dtype.kind not in "iu" or corners.min() < 0 or corners.max() >= len(points):
        raise ShipGenError("its faces name vertices that it does not have")
    if len(corners) > MAX_FACES:
        raise TooLarge(f"it has more than the limit of {MAX_FACES:,} faces")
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


def hull_from_mesh(
    vertices: ArrayLike,
    faces: ArrayLike,
    reading: Reading,
    declared: str | None = None,
    usual_up: str = "z",
) -> Hull:
    """Work out how a mesh lies. `declared` is the unit that its file names, if it names one."""
    mesh = _checked(vertices, faces)
    axes = find_axes(_landmarks(mesh), reading, declared, usual_up)
    points = axes.place(mesh.vertices)
    keel, deck = keel_and_deck(points, mesh.faces)
    points[2] -= keel
    height = axes.height(round(keel, 4 - int(np.floor(np.log10(deck - keel)))))
    return Hull(
        Plating(points, mesh.faces, axes.half, deck - keel),
        source=Source(axes.units, axes.scale, axes.up, axes.bow, height, axes.half),
        placement=axes.back(keel),
        notes=tuple(map(Note, axes.doubts)),
    )
