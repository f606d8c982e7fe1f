"""Upright hydrostatics at a draft."""

from dataclasses import dataclass

import numpy as np

from ..hull.parameters import Array
from ..surface.slices import Slices

NARROW_END = 1e-3  # of the beam: finer ends do not count towards the waterline's length


@dataclass(frozen=True)
class Hydrostatics:
    """SI units. `lcb` and `lcf` are forward of the aft end of LOA, and heights above the keel."""

    draft: float
    lwl: float
    bwl: float
    waterplane_area: float
    wetted_area: float
    lcf: float
    ixx: float  # second moment of the waterplane about the centre line, m⁴
    iyy: float  # and about the transverse axis through the LCF
    volume: float
    lcb: float
    kb: float
    km: float


def _integral(x: Array, values: Array) -> Array:
    """Trapezoid rule along the last axis."""
    return 0.5 * np.einsum(
        "...i,...i->...", x[..., 1:] - x[..., :-1], values[..., 1:] + values[..., :-1]
    )


def _moment(x: Array, y: Array, power: int) -> Array:
    """∫ y·x^power dx under polylines; Simpson's rule is exact up to the second moment."""
    x0, x1, y0, y1 = x[..., :-1], x[..., 1:], y[..., :-1], y[..., 1:]
    middle = 2 * (y0 + y1) * (0.5 * (x0 + x1)) ** power
    return ((x1 - x0) * (y0 * x0**power + middle + y1 * x1**power)).sum(axis=-1) / 6


def volume(slices: Slices, draft: float) -> float:
    """Displaced volume, m³."""
    rows = slices.rows_below(draft)
    return 2 * float(_integral(slices.x[:rows], slices.y[:rows]) @ slices.dz[:rows])


def wetted_area(slices: Slices, draft: float) -> float:
    """Both sides with any ledges, the flat of bottom and the immersed transom, m²."""
    rows = slices.rows_below(draft)
    x, y = slices.x[:rows], slices.y[:rows]
    along_transom = np.hypot(np.diff(x[:, 0]), np.diff(slices.z[:rows]))
    transom = 0.5 * (y[1:, 0] + y[:-1, 0]) @ along_transom
    return 2 * float(slices.panel_areas[: rows - 1].sum() + _integral(x[0], y[0]) + transom)


def waterline_length(slices: Slices, draft: float) -> float:
    """From end to end of the waterline, a bulb that breaks the surface included, m."""
    x, y = slices.waterline(draft)
    narrow = NARROW_END * y.max()
    wide = np.flatnonzero(y >= narrow)
    aft, fore = [max(wide[0] - 1, 0), wide[0]], [min(wide[-1] + 1, len(y) - 1), wide[-1]]
    return float(np.interp(narrow, y[fore], x[fore]) - np.interp(narrow, y[aft], x[aft]))


def hydrostatics(slices: Slices, draft: float) -> Hydrostatics:
    """All the measures at a draft at which the slices were cut."""
    rows = slices.rows_below(draft)
    below_x, below_y, dz = slices.x[:rows], slices.y[:rows], slices.dz[:rows]
    layers = 2 * _integral(below_x, below_y) * dz
    displaced = float(layers.sum())
    kb = float(layers @ slices.z[:rows]) / displaced
    x, y = slices.waterline(draft)
    area = 2 * float(_integral(x, y))
    lcf = 2 * float(_moment(x, y, 1)) / area
    ixx = float(np.diff(x) @ ((y[1:] + y[:-1]) * (y[1:] ** 2 + y[:-1] ** 2))) / 6
    return Hydrostatics(
        draft=float(draft),
        lwl=waterline_length(slices, draft),
        bwl=2 * float(y.max()),
        waterplane_area=area,
        wetted_area=wetted_area(slices, draft),
        lcf=lcf,
        ixx=ixx,
        iyy=2 * float(_moment(x - lcf, y, 2)),
        volume=displaced,
        lcb=2 * float(_moment(below_x, below_y, 1) @ dz) / displaced,
        kb=kb,
        km=kb + ixx / displaced,
    )
