"""From a scan to a surface, and to the nearest parameters."""

from dataclasses import dataclass

import numpy as np

from ..hull.form import Form
from ..hull.parameters import Array
from ..jobs import Job
from ..surface.forms import mesh
from ..surface.nurbs import Nurbs
from ..surface.slices import norm
from ..survey.axes import OUR_AXES
from ..survey.scan import Scan, nearest
from ..survey.shape import Source, survey
from ..survey.wrap import wrap
from .nearest import nearest_hull
from .variables import overhangs

_COMPARED = 3000  # points against which the parameters are checked


@dataclass(frozen=True)
class Fit:
    """In m, in the usual axes, with the keel line at z = 0 and the cloud's own origin of x."""

    surface: Nurbs
    points: Array  # (n, 3) of the cloud
    deviations: Array  # (n,) from the surface, positive outside it
    rms: float
    parameters: Array | None  # (45,); None if no sound hull is near
    parameter_rms: float | None  # of the points from that hull, with the aft ends together
    source: Source
    placement: Array  # (4, 4), from these axes back to the cloud's own
    warnings: tuple[str, ...]
    stern: float = 0.0  # the x at which the parametric hull has its own x = 0

    @property
    def parameter_placement(self) -> Array:
        """As `placement`, for the parametric hull."""
        shift = np.eye(4)
        shift[0, 3] = self.stern
        return self.placement @ shift


def _distance(hull: Array, points: Array, stern: float) -> float:
    """The root mean square, to the hull's tangent plane at the nearest of many points on it."""
    on_hull, normals = (v.T for v in mesh(hull).scatter(30_000, np.random.default_rng(0)))
    on_hull[0] += stern
    near = nearest(points, on_hull)
    gaps = points - on_hull[:, near]
    square = np.abs((gaps * normals[:, near]).sum(axis=0))
    return float(np.sqrt(np.mean(np.maximum(square, norm(gaps) - 0.008 * hull[0]) ** 2)))


def fit_scan(scan: Scan, parameters: bool = True) -> Job[Fit]:
    wrapped = yield from wrap(scan)
    surface, axes, notes, hull, rms = wrapped.surface, wrapped.axes, wrapped.warnings, None, None
    stern = 0.0
    if parameters:
        faces = mesh(surface)
        slices = survey(faces.vertices, faces.faces, OUR_AXES).slices()
        hull = yield from nearest_hull(slices, float(np.median(surface.net.points[2, -1])))
        if hull is None:
            notes += ("no sound set of parameters comes near this shape",)
        else:
            some = wrapped.points[:: 1 + len(wrapped.points) // _COMPARED]
            stern = float(slices.x.min() + overhangs(Form(hull[None]))[1][0])
            rms = _distance(hull, some.T, stern)
    keel = round(wrapped.keel, 4 - int(np.log10(surface.net.length)))
    source = Source(axes.units, axes.scale, axes.up, axes.bow, axes.height(keel), axes.half)
    return Fit(
        surface,
        wrapped.points,
        wrapped.deviations,
        wrapped.rms,
        hull,
        rms,
        source,
        axes.back(wrapped.keel),
        notes,
        stern,
    )
