"""From a scan to a surface, and to the nearest parameters."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..errors import ShipGenError
from ..forms.hulls import as_hull, mesh
from ..forms.spaces import DEFAULT_FORM
from ..geometry.arrays import Array, norm
from ..geometry.hull import Source
from ..geometry.net_surface import NetSurface
from ..geometry.surface import Surface
from ..jobs import Job
from ..learn.gan.model import cloud_model
from ..learn.gan.sphere_fit import fit_sphere
from ..notes import Note
from ..options import Option
from ..reconstruct.scan import Scan, nearest
from ..reconstruct.spline_fit import fit_spline
from ..reconstruct.surface_fit import SurfaceFit
from .nearest import nearest_hull

CONSTRUCTOR = Option(
    "wrap one hull in NURBS, or morph a sphere (default: the closer)",
    choices=("auto", "wrap", "sphere"),
)
_CLOSE = 6e-4  # a mean gap over the length
_CLOSER = 0.7  # the share that a sphere must get it to
_COMPARED = 3000  # points against which the parameters are checked


@dataclass(frozen=True)
class Fit:
    """In m, in the usual axes, with the keel line at z = 0 and the cloud's own origin of x."""

    surface: Surface
    points: Array  # (n, 3) of the cloud
    deviations: Array  # (n,) from the surface, positive outside it
    rms: float
    parameters: Array | None  # None if no sound hull is near
    parameter_rms: float | None  # of the points from that hull, with the aft ends together
    source: Source
    placement: Array  # (4, 4), from these axes back to the cloud's own
    warnings: tuple[Note, ...]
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
    beyond = norm(gaps) - 0.008 * as_hull(hull).body.nominal_length  # the points' own spacing
    return float(np.sqrt(np.mean(np.maximum(square, beyond) ** 2)))


def _misfit(wrapped: SurfaceFit) -> float:
    return float(np.abs(wrapped.deviations).mean() / wrapped.surface.length)


def _surface(scan: Scan, constructor: str, model: Path | str | None) -> Job[SurfaceFit]:
    """Wrapping is the closer for a single hull, so a sphere is tried only if that fits badly."""
    fits: list[SurfaceFit] = []
    faults = []
    for name in ("wrap", "sphere"):
        if constructor not in ("auto", name) or (fits and _misfit(fits[0]) < _CLOSE):
            continue
        try:
            job = fit_spline(scan) if name == "wrap" else fit_sphere(cloud_model(model), scan)
            fits.append((yield from job))
        except ShipGenError as fault:
            faults.append(fault)
    if not fits:
        raise faults[0]
    return fits[-1] if _misfit(fits[-1]) < _CLOSER * _misfit(fits[0]) else fits[0]


def _parameters(surface: Surface) -> Job[tuple[Array, float] | None]:
    slices = surface.slices()
    if isinstance(surface, NetSurface):
        deck = float(np.median(surface.net.points[2, -1]))
        return (yield from nearest_hull(DEFAULT_FORM, slices, deck))
    if len(slices.below(0.5 * surface.depth).hulls()) == 1:
        return (yield from nearest_hull(DEFAULT_FORM, slices, surface.depth))
    return None


def fit_scan(
    scan: Scan, parameters: bool = True, constructor: str = "auto", model: Path | str | None = None
) -> Job[Fit]:
    wrapped = yield from _surface(scan, constructor, model)
    surface = wrapped.surface
    axes = wrapped.axes
    notes = wrapped.warnings
    hull = rms = None
    stern = 0.0
    if parameters and (found := (yield from _parameters(surface))):
        hull, stern = found
        some = wrapped.points[:: 1 + len(wrapped.points) // _COMPARED]
        rms = _distance(hull, some.T, stern)
    elif parameters:
        notes += (Note("no sound set of parameters comes near this shape"),)
    keel = round(wrapped.keel, 4 - int(np.log10(surface.length)))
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
