"""From a scan to a surface, and to the nearest parameters."""

from dataclasses import dataclass

import numpy as np

from ..hull.form import Form
from ..hull.parameters import Array
from ..surface.forms import mesh
from ..surface.nurbs import Nurbs
from ..surface.slices import norm
from ..survey.axes import Reading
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
    warnings: tuple[str, ...]


def _distance(hull: Array, points: Array, aft: float) -> float:
    """The root mean square, to the hull's tangent plane at the nearest of many points on it."""
    on_hull, normals = (v.T for v in mesh(hull).scatter(30_000, np.random.default_rng(0)))
    on_hull[0] += aft + overhangs(Form(hull[None]))[1]
    near = nearest(points, on_hull)
    gaps = points - on_hull[:, near]
    square = np.abs((gaps * normals[:, near]).sum(axis=0))
    return float(np.sqrt(np.mean(np.maximum(square, norm(gaps) - 0.008 * hull[0]) ** 2)))


def fit_scan(scan: Scan, parameters: bool = True) -> Fit:
    wrapped, axes, hull, rms = wrap(scan), scan.axes, None, None
    if parameters:
        faces = mesh(wrapped.surface)
        shape = survey(faces.vertices, faces.faces, Reading(units="m", up="z", bow="x"))
        slices, depth = shape.slices(), np.median(wrapped.surface.net.points[2, -1])
        if (hull := nearest_hull(slices, float(depth))) is not None:
            rms = _distance(
                hull, wrapped.points[:: 1 + len(wrapped.points) // _COMPARED].T, slices.x.min()
            )
    keel = (
        round(wrapped.keel, 4 - int(np.log10(wrapped.surface.net.length)))
        / axes.metres
        * (-1 if axes.up[0] == "-" else 1)
    )
    source = Source(axes.units, axes.scale, axes.up, axes.bow, keel, axes.half)
    notes = wrapped.warnings + ("no sound set of parameters comes near this shape",) * (
        parameters and hull is None
    )
    return Fit(
        wrapped.surface, wrapped.points, wrapped.deviations, wrapped.rms, hull, rms, source, notes
    )
