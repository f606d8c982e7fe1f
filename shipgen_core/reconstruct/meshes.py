"""A hull from its faces: squared, closed, and set on its keel line."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from ..errors import NeedsFit, ShipGenError, TooLarge, UnsettledBow, UnsettledUp
from ..geometry.datum import Sections
from ..geometry.envelope import Envelope
from ..geometry.hull import Hull, Source
from ..geometry.mesh import Mesh
from ..geometry.plating import Plating
from ..geometry.quads import split
from ..geometry.search import pierce
from ..geometry.topology import patches, welded
from ..notes import Note
from .ends import heading, upside_down
from .frames import Frame, find_frame
from .reading import UNITS, Reading, direction_name, is_flat, settled_units
from .watertight import envelope_of

MAX_FACES = 10_000_000
_ONE_SIDED = 0.02  # of the profile: more than this is made good from the other side


def _checked(vertices: ArrayLike, faces: ArrayLike) -> Mesh:
    """Welded triangles, with only the vertices that they use."""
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
    mesh = Mesh(points, corners.astype(np.intp, copy=False)).compacted()
    if not np.abs([mesh.points.min(), mesh.points.max()]).max() < 1e15:
        raise ShipGenError("some of its coordinates are NaN or infinite")
    mesh = welded(mesh).compacted()
    if not mesh.areas.any() or is_flat(mesh.points):
        raise ShipGenError("it is a flat sheet, which encloses no volume")
    return mesh


def _without_planes(mesh: Mesh) -> Mesh:
    """Less a flat sheet that reaches past the hull both ways, such as a drawn water plane."""
    size = np.ptp(mesh.points, axis=1)
    for axis in range(3):
        others = np.arange(3) != axis
        for level in np.unique(mesh.points[axis, mesh.points[others].argmax(axis=1)]):
            on_plane = np.abs(mesh.points[axis] - level) < 1e-6 * mesh.size
            beyond = np.ptp(mesh.points[others].compress(~on_plane, axis=1), axis=1)
            if (beyond > 0.995 * size[others]).any():
                continue
            parts = patches(mesh)
            flat = np.abs(parts.mesh.corners()[:, axis] - level).max(axis=0) < 1e-6 * mesh.size
            hull = parts.mesh.only(~flat).compacted()
            sheet = (parts.totals(~flat) == 0)[parts.patch]
            if sheet.any() and (np.ptp(hull.points[others], axis=1) < 0.995 * size[others]).all():
                return _without_planes(parts.mesh.only(~sheet).compacted())
    return mesh


def _both_sides(mesh: Mesh, frame: Frame) -> Mesh:
    """With the mirror image of a half, or of plating that has a hole opposite it."""
    if frame.half:
        return welded(mesh + mesh.mirrored())
    if frame.one_sided > _ONE_SIDED:
        hits = pierce(mesh, mesh.centres, np.array([0.0, 1.0, 0.0]))
        alone = np.bincount(hits.line, minlength=len(mesh.faces)) == 1
        return welded(mesh + mesh.only(alone & (np.abs(mesh.normals[1]) > 0.05)).mirrored())
    return mesh


def _notes(frame: Frame, envelope: Envelope) -> Iterator[str]:
    turn = np.degrees(np.arccos(np.abs(frame.axes).max(axis=1).min().clip(max=1)))
    if not frame.symmetric:
        yield "the hull is not symmetric or lies askew, and was measured as it stands"
    elif turn > 0.1:
        yield f"it lay {turn:.2g}° askew, and was squared"
    if frame.one_sided > _ONE_SIDED:
        yield "plating that one side lacks was mirrored from the other"
    if envelope.mended > 0.01:
        yield f"cracks and holes in {envelope.mended:.0%} of its plating were closed"


def hull_from_mesh(
    vertices: ArrayLike,
    faces: ArrayLike,
    reading: Reading,
    declared: str | None = None,
    usual_up: str = "z",
) -> Hull:
    """`declared` is the unit that the mesh's file names, if it names one."""
    mesh = _without_planes(_checked(vertices, faces))
    frame = find_frame(mesh, reading, usual_up)
    length, breadth = np.ptp(frame.axes[:2] @ mesh.points, axis=1)
    units = settled_units(reading, declared, length, breadth * (1 + frame.half))
    metres = UNITS[units] * reading.scale
    mesh = mesh.moved(frame.axes, np.array([0, -frame.centre, 0]), metres)
    envelope = envelope_of(_both_sides(mesh, frame))

    sections = Sections(envelope.mesh)
    keel = sections.keel()
    deck = sections.deck(above=keel)
    bottom = sections.canoe_bottom(keel, deck)
    up = direction_name(frame.axes[2])
    if not reading.up and upside_down(envelope, keel, bottom):
        raise UnsettledUp(f"it seems upside down with {up} up", f"set --up to {up} or -{up[1]}")
    way = 1 if reading.bow else heading(envelope, keel, bottom, deck)
    if way is None:
        axis = direction_name(frame.axes[0])[1]
        raise UnsettledBow(
            "its shape does not show which end is the bow", f"set --bow to +{axis} or -{axis}"
        )

    signs = np.array([way, way, 1.0])
    placement = np.eye(4)
    placement[:3, :3] = (signs[:, None] * frame.axes).T / metres
    placement[:3, 3] = frame.axes.T @ [0, frame.centre, keel / metres]
    height = round(keel, 4 - int(np.floor(np.log10(deck - keel)))) / metres
    source = Source(
        units=units,
        scale=reading.scale,
        up=up,
        bow=direction_name(way * frame.axes[0]),
        keel=float(height * frame.axes[2].sum().round()) + 0.0,
        half=frame.half,
    )
    return Hull(
        Plating(envelope.moved(np.diag(signs), np.array([0, 0, -keel])), deck - keel),
        source=source,
        placement=placement,
        units_assumed=not (reading.units or declared),
        notes=tuple(map(Note, _notes(frame, envelope))),
    )
