"""From a hull or a cloud to editable surfaces."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from shipgen_core.design.fitting import Fit, fit_scan
from shipgen_core.errors import ShipGenError
from shipgen_core.forms.hulls import HullLike, mesh
from shipgen_core.geometry.arrays import Array, Indices
from shipgen_core.geometry.hull import Hull
from shipgen_core.geometry.mesh import Mesh
from shipgen_core.geometry.quads import QuadMesh
from shipgen_core.geometry.surface import Surface
from shipgen_core.jobs import Job, Progress
from shipgen_core.reconstruct.likeness import Gaps, gaps_from_cloud, gaps_from_faces
from shipgen_core.reconstruct.reading import OUR_AXES, Reading
from shipgen_core.reconstruct.scan import Scan, scan

from .drawing import transformed
from .messages import sentence
from .units import METRIC, Units

_SAMPLED = 4400  # points that stand for a mesh in a fit,
_AT_EACH_END, _END = 800, 0.06  # and more within this share of its length from the stem or stern
_POOL = 30_000  # from which those are drawn
_CHECKED_QUADS = 4000
# How far a surface, or the nearest parametric hull, may stray: of the lesser of beam and depth.
_LIMITS = {False: 0.04, True: 0.2}
_LOWER_HULL = 0.7  # of the depth
_OF_FACES, _OF_CLOUD = 0.999, 0.95  # the share that must keep within that; a scan has holes


@dataclass(frozen=True)
class Polygons:
    """A mesh as hosts take it: the corners of all the faces in one run, and each face's count."""

    vertices: Array
    corners: Indices
    counts: Indices
    creases: Indices  # (e, 2)
    pinned: Indices  # sharp vertices


def polygons(mesh: QuadMesh, half: bool = False) -> Polygons:
    """With `half`, only the port side, for a mirror to complete."""
    port = mesh.vertices[:, 1] >= 0 if half else np.ones(len(mesh.vertices), dtype=bool)
    kept, index = port[mesh.faces], np.cumsum(port, dtype=np.intp) - 1
    kept &= (mesh.vertices[mesh.faces, 1] > 0).any(axis=1, keepdims=True) | (not half)
    creases = index[mesh.creases[port[mesh.creases].all(axis=1)]]
    counts = kept.sum(axis=1)
    pinned = index[mesh.corners[port[mesh.corners]]]
    return Polygons(
        mesh.vertices[port], index[mesh.faces[kept]], counts[counts > 0], creases, pinned
    )


def points_on(vertices: Array, triangles: Indices, count: int, seed: int = 0) -> Array:
    return Mesh(vertices, triangles).sample(count, np.random.default_rng(seed))


@dataclass(frozen=True)
class Conversion:
    """Another form of a hull or a cloud, which has been checked against it."""

    form: HullLike  # a surface, or parameters
    placement: Array  # (4, 4), from its axes to the coordinates in which the source was given
    fit: Fit | None = None  # None if the form is exact
    gaps: Gaps | None = None

    def verdict(self, units: Units = METRIC) -> str:
        if self.fit is None or self.gaps is None:
            return ""
        gaps = np.concatenate([self.gaps.lost, self.gaps.added])
        rms, most = (units.text("length", gap, 2) for gap in (np.mean(gaps**2) ** 0.5, gaps.max()))
        words = f"measured both ways, it lies {rms} RMS from its source, and {most} at most"
        return ". ".join([words, *map(sentence, self.fit.warnings)])


def _refuse_another_shape(
    gaps: Gaps, copy: Mesh, parameters: bool, share: float, units: Units
) -> None:
    """`share` of each shape must lie within the limit. Parameters give no sheer, so for them only
    the lower hull counts.
    """
    if parameters:
        gaps = gaps.below(copy.points[2].min() + _LOWER_HULL * np.ptp(copy.points[2]))
    allowed = _LIMITS[parameters] * np.ptp(copy.points[1:], axis=1).min()
    for distances, fault in (
        (gaps.lost, "miss part of the original by"),
        (gaps.added, "stand off the original by"),
    ):
        if len(distances) and np.quantile(distances, share) > allowed:
            raise ShipGenError(
                f"the result would {fault} "
                f"{units.text('length', distances.max(), 2)}, and so be another shape; "
                "convert the bare hull, and keep any skeg, keel or rudder as a part of its own"
            )


def _to_fit(faces: Mesh) -> Array:
    """Points that are denser at the ends, where a stem or a bulb has little area."""
    points = faces.sample(_POOL, np.random.default_rng(0))
    along = (points[:, 0] - points[:, 0].min()) / np.ptp(points[:, 0])
    ends = (points[_SAMPLED:][near[_SAMPLED:]] for near in (along < _END, along > 1 - _END))
    return np.vstack([points[:_SAMPLED], *(end[:_AT_EACH_END] for end in ends)])


def _fitted(cloud: Scan, parameters: bool) -> Job[Conversion]:
    yield Progress("Reading the points", 0, 1)
    fit = yield from fit_scan(cloud, parameters)
    if not parameters:
        return Conversion(fit.surface, fit.placement, fit)
    if fit.parameters is None:
        raise ShipGenError(fit.warnings[-1])
    return Conversion(fit.parameters, fit.parameter_placement, fit)


def convert_hull(hull: Hull, parameters: bool = False, units: Units = METRIC) -> Job[Conversion]:
    """To a surface or to parameters: exactly if it has them, and otherwise by a fit."""
    if hull.parameters is not None:
        return Conversion(hull.parameters, hull.placement)
    if isinstance(hull.body, Surface) and not parameters:
        return Conversion(hull.body, hull.placement)
    yield Progress("Reading the faces", 0, 1)
    source = hull.body.envelope()
    points = _to_fit(source.mesh)
    yield Progress("Reading the faces", 0, 1)
    made = yield from _fitted(scan(points, OUR_AXES), parameters)
    yield Progress("Checking", 0, 1)
    copy = mesh(made.form, _CHECKED_QUADS)
    copy = Mesh(transformed(made.placement, copy.vertices), copy.faces)
    gaps = yield from gaps_from_faces(source, copy)
    _refuse_another_shape(gaps, copy, parameters, _OF_FACES, units)
    return replace(made, placement=hull.placement @ made.placement, gaps=gaps)


def convert_cloud(
    points: ArrayLike, bow: str | None, parameters: bool = False, units: Units = METRIC
) -> Job[Conversion]:
    """The same for (n, 3) points in m, with z up. Without a `bow`, their shape shows it."""
    yield Progress("Reading the points", 0, 1)
    made = yield from _fitted(scan(points, Reading(up="z", bow=bow)), parameters)
    assert made.fit is not None
    yield Progress("Checking", 0, 1)
    copy = mesh(made.form, _CHECKED_QUADS)
    source = transformed(np.linalg.inv(made.placement) @ made.fit.placement, made.fit.points)
    gaps = yield from gaps_from_cloud(source, copy)
    _refuse_another_shape(gaps, copy, parameters, _OF_CLOUD, units)
    return replace(made, gaps=gaps)
