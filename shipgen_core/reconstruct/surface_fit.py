"""A surface fitted to a scan, by either fitter, and the test of whether it fits."""

from dataclasses import dataclass, replace

import numpy as np

from ..errors import UnsettledUp
from ..geometry.arrays import Array
from ..geometry.surface import Surface
from ..notes import Note
from .axes import Axes
from .scan import Scan

_FAR, _OUTLYING = 0.005, 6  # an outlier is beyond this share of the length, and so many medians
_MOST_OUTLIERS, _NOTED_OUTLIERS = 0.15, 0.005  # of the points
_MOST_RMS = 0.0035  # of the length


@dataclass(frozen=True)
class SurfaceFit:
    """A fitted surface, with the keel line at z = 0, and the points that it was fitted to."""

    surface: Surface
    points: Array  # (n, 3)
    deviations: Array  # (n,) m, positive outside the surface
    rms: float  # without outliers
    axes: Axes
    keel: float  # m above the file's origin
    warnings: tuple[Note, ...]


def mapped_points(scan: Scan, origin: Array, most: int) -> Array:
    """(n, 3): so many of a scan's points at most, from a (3,) origin, for a map of deviations."""
    return scan.points.T[:: 1 + (scan.points.shape[1] - 1) // most] - origin


def accepted(
    surface: Surface, points: Array, deviations: Array, axes: Axes, origin: Array
) -> SurfaceFit:
    """The fit with its statistics, unless it is bad. `origin` is the surface's, in `axes`."""
    distances = np.abs(deviations)
    far = distances > _FAR * surface.length
    outliers = far & (distances > _OUTLYING * np.median(distances))
    rms = float(np.sqrt(np.mean(distances[~outliers] ** 2)))
    if outliers.mean() > _MOST_OUTLIERS or rms > _MOST_RMS * surface.length:
        raise UnsettledUp(
            f"no hull fits these points: {far.mean():.0%} lie far from the best, so there is "
            "superstructure or clutter to remove, or the hull is not upright",
            "check --up",
        )
    notes = list(axes.doubts)
    if outliers.mean() > _NOTED_OUTLIERS:
        notes.append(Note(f"{outliers.mean():.1%} of the points lie far from the surface"))
    return SurfaceFit(
        replace(surface, deviation=float(distances[~outliers].max())),
        points,
        deviations,
        rms,
        replace(axes, centre=axes.centre + origin[1]),
        origin[2],
        tuple(notes),
    )
