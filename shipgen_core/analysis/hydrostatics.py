"""Upright hydrostatics. Functions take the immersed part of a hull, or a batch of them."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..geometry.arrays import Array, clustered, divided, sums_by
from ..geometry.cuts import cut_segments, sense
from ..geometry.envelope import Envelope, Immersed
from ..geometry.slices import Slices

NARROW_END = 1e-3  # of the beam: finer ends do not count towards the waterline's length
_STATIONS = np.linspace(0.2, 0.8, 13)  # of the waterline, where the greatest section is sought
_ANYWHERE = np.linspace(0.02, 0.98, 25)  # and on a body that need not be a ship
Figure = Any  # a float, or (n,) for a batch


@dataclass(frozen=True)
class Hydrostatics:
    """SI units. `lcb` and `lcf` are forward of x = 0, and heights above the keel."""

    draft: Figure
    canoe_draft: Figure  # without a fin keel; the coefficients are on this
    lwl: Figure
    bwl: Figure
    waterplane_area: Figure
    wetted_area: Figure
    lcf: Figure
    ixx: Figure  # second moment of the waterplane about its centre line, m⁴
    iyy: Figure  # and about the transverse axis through the LCF
    volume: Figure
    lcb: Figure
    tcb: Figure  # to port
    kb: Figure
    km: Figure
    kml: Figure
    midships: Figure  # x of the waterline's middle
    lcb_percent: Figure  # of the waterline's length, forward of its middle
    midship_area: Figure  # of the greatest section
    block_coefficient: Figure
    prismatic_coefficient: Figure
    midship_coefficient: Figure
    waterplane_coefficient: Figure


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


def waterline_ends(x: Array, y: Array) -> tuple[Array, Array]:
    """x of a waterline's aft and fore ends, a bulb that breaks the surface included."""
    narrow = NARROW_END * y.max(axis=-1, keepdims=True)

    def first(x: Array, y: Array) -> Array:
        wide = (y >= narrow).argmax(axis=-1)[..., None]
        pair = np.maximum(wide - [1, 0], 0)
        x, y = np.take_along_axis(x, pair, -1), np.take_along_axis(y, pair, -1)
        share = divided(y[..., 1:] - narrow, np.diff(y))
        return (x[..., 1:] - share * np.diff(x))[..., 0]

    return first(x, y), first(x[..., ::-1], y[..., ::-1])


def volume(slices: Slices) -> Figure:
    """m³."""
    if slices.envelope:
        return slices.envelope.upright(slices.edges[-1:]).volume[0]
    return 2 * (_integral(slices.x, slices.y) * slices.dz).sum(axis=-1)


def draft_for(slices: Slices, displaced: float) -> float:
    """The level draft at which a whole hull displaces so many m³, which it must be able to."""
    planes = 2 * _integral(slices.x, slices.y)
    layers = np.cumsum(np.append(0, 0.5 * (planes[1:] + planes[:-1]) * np.diff(slices.z)))
    aim = displaced
    for _ in range(8):
        draft = float(np.interp(aim, layers, slices.z))
        found = volume(slices.below(draft))
        if abs(found - displaced) < 1e-7 * displaced or not found > 0:
            break
        aim *= displaced / found
    return draft


def wetted_area(slices: Slices) -> Figure:
    """Both sides with any ledges, the flat of bottom and the transom, m²."""
    if slices.envelope:
        return slices.envelope.upright(slices.edges[-1:]).wetted_area[0]
    bottom = 2 * _integral(slices.x[..., 0, :], slices.y[..., 0, :])
    slant = np.hypot(np.diff(slices.x[..., 0]), np.diff(slices.z))
    transom = ((slices.y[..., 1:, 0] + slices.y[..., :-1, 0]) * slant).sum(axis=-1)
    return 2 * slices.panel_areas.sum(axis=(-2, -1)) + bottom + transom


def _completed(ends: tuple[Array, Array], canoe_bottom: float, **given: Figure) -> Hydrostatics:
    """The metacentres and the coefficients, from the integrals and the waterline's ends."""
    aft, fore = ends
    lwl = fore - aft
    midships = 0.5 * (aft + fore)
    displaced, section, bwl = given["volume"], given["midship_area"], given["bwl"]
    draft = given["draft"]
    canoe_draft = np.where(draft > 1.05 * canoe_bottom, draft - canoe_bottom, draft)
    figures = given | {
        "canoe_draft": canoe_draft,
        "lwl": lwl,
        "km": given["kb"] + given["ixx"] / displaced,
        "kml": given["kb"] + given["iyy"] / displaced,
        "midships": midships,
        "lcb_percent": 100 * (given["lcb"] - midships) / lwl,
        "block_coefficient": displaced / (lwl * bwl * canoe_draft),
        "prismatic_coefficient": displaced / (lwl * np.maximum(section, 1e-9 * displaced / lwl)),
        "midship_coefficient": section / (bwl * canoe_draft),
        "waterplane_coefficient": given["waterplane_area"] / (lwl * bwl),
    }
    return Hydrostatics(**{k: v if np.ndim(v) else float(v) for k, v in figures.items()})


def _integrated(slices: Slices) -> Hydrostatics:
    """By quadrature over the waterlines."""
    x, y = slices.x[..., -1, :], slices.y[..., -1, :]
    layers = 2 * _integral(slices.x, slices.y) * slices.dz
    displaced = layers.sum(axis=-1)
    area = 2 * _integral(x, y)
    lcf = 2 * _moment(x, y, 1) / area
    a, b = y[..., :-1], y[..., 1:]
    aft, fore = waterline_ends(x, y)
    stations = aft[..., None] + (fore - aft)[..., None] * _STATIONS
    return _completed(
        (aft, fore),
        0.0,
        draft=slices.edges[..., -1],
        bwl=2 * y.max(axis=-1),
        waterplane_area=area,
        wetted_area=wetted_area(slices),
        lcf=lcf,
        ixx=(np.diff(x) * (a + b) * (a * a + b * b)).sum(axis=-1) / 6,
        iyy=2 * _moment(x - lcf[..., None], y, 2),
        volume=displaced,
        lcb=2 * (_moment(slices.x, slices.y, 1) * slices.dz).sum(axis=-1) / displaced,
        tcb=0 * displaced,
        kb=(layers * slices.z).sum(axis=-1) / displaced,
        midship_area=slices.section_areas(stations).max(axis=-1),
    )


def _half_breadths(waterline: Array) -> tuple[Array, Array]:
    """At stations from end to end of (2, 2, n) anticlockwise segments: x, and half the breadth."""
    x = waterline[:, 0].min() + np.ptp(waterline[:, 0]) * clustered(200).clip(1e-7, 1 - 1e-7)
    segment, station, y = cut_segments(waterline, x)
    return x, sums_by(station, 0.5 * sense(waterline)[segment] * y, len(x))


def clipped(envelope: Envelope, drafts: Array, canoe_bottom: float = 0.0) -> list[Hydrostatics]:
    """Exactly, at those of the drafts that cut the hull."""
    wet: Immersed = envelope.upright(drafts)
    afloat = np.flatnonzero((wet.volume > 0) & (wet.waterplane_area > 0))
    if not len(afloat):
        return []
    x = wet.waterlines[:, 0]
    sections = envelope.section_areas(x.min() + np.ptp(x) * _ANYWHERE, drafts).max(axis=1)
    waterlines = [wet.waterlines[..., wet.plane == k] for k in afloat]
    aft, fore = waterline_ends(*np.swapaxes(list(map(_half_breadths, waterlines)), 0, 1))
    return [
        _completed(
            (aft[row], fore[row]),
            canoe_bottom,
            draft=drafts[k],
            bwl=np.ptp(waterlines[row][:, 1]),
            waterplane_area=wet.waterplane_area[k],
            wetted_area=wet.wetted_area[k],
            lcf=wet.flotation[0, k],
            ixx=wet.inertia[1, k],
            iyy=wet.inertia[0, k],
            volume=wet.volume[k],
            lcb=wet.buoyancy[0, k],
            tcb=wet.buoyancy[1, k],
            kb=wet.buoyancy[2, k],
            midship_area=sections[k],
        )
        for row, k in enumerate(afloat)
    ]


def hydrostatics(slices: Slices) -> Hydrostatics:
    """All the measures, afloat at the top of the slices."""
    if slices.envelope:
        return clipped(slices.envelope, slices.edges[-1:], slices.canoe_bottom())[0]
    return _integrated(slices)


def hydrostatic_table(slices: Slices, drafts: Array, canoe_bottom: float) -> list[Hydrostatics]:
    """Of one whole hull, at those of the drafts at which it has a waterplane."""
    if slices.envelope:
        return clipped(slices.envelope, drafts, canoe_bottom)
    parts = map(slices.below, drafts[drafts > slices.edges[0]])
    return [_integrated(wet) for wet in parts if wet.y[-1].max() > 0 and wet.y[:-1].any()]
