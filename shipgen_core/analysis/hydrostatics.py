"""Upright hydrostatics. Functions take the immersed part of a hull, or a batch of them."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..geometry.arrays import Array, norm
from ..geometry.slices import STERN_POINTS, Slices, panels

NARROW_END = 1e-3  # of the beam: finer ends do not count towards the waterline's length
_STATIONS = np.linspace(0.2, 0.8, 13)  # of the waterline, where the greatest section is sought
Figure = Any  # a float, or (n,) for a batch


@dataclass(frozen=True)
class Hydrostatics:
    """SI units. `lcb` and `lcf` are forward of x = 0, and heights above the keel."""

    draft: Figure
    lwl: Figure
    bwl: Figure
    waterplane_area: Figure
    wetted_area: Figure
    lcf: Figure
    ixx: Figure  # second moment of the waterplane about its centre line, m⁴
    iyy: Figure  # and about the transverse axis through the LCF
    volume: Figure
    lcb: Figure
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


def volume(slices: Slices) -> Figure:
    """m³."""
    return 2 * (_integral(slices.x, slices.y) * slices.dz).sum(axis=-1)


def draft_for(slices: Slices, displaced: float) -> float:
    """The level draft at which a whole hull displaces so many m³, which it must be able to."""
    planes = 2 * _integral(slices.x, slices.y)
    layers = np.cumsum(np.append(0, 0.5 * (planes[1:] + planes[:-1]) * np.diff(slices.z)))
    draft = aim = np.interp(displaced, layers, slices.z)
    for _ in range(3):
        draft += aim - np.interp(volume(slices.below(draft)), layers, slices.z)
    return float(min(draft, slices.edges[-1]))


def _side_area(slices: Slices) -> Array:
    if slices.sides is None:
        return 2 * slices.panel_areas.sum(axis=(-2, -1))
    vectors = panels(slices.x, slices.sides, slices.z)
    for dry in (slices.joined, slices.sides[:, 1:] <= slices.sides[:, :1]):
        dry = dry[..., 1:, :] & dry[..., :-1, :]
        vectors *= ~(dry[..., 1:] & dry[..., :-1])
    # Past a waterline's end its neighbour's panels fan out from one point, and may fold over
    # each other in plan, so each fan counts as one.
    aft = slices.x[:, 1:] <= slices.x[:, STERN_POINTS, None]
    ended = aft | (np.diff(slices.x) == 0)
    fan = ended[1:] | ended[:-1]
    area, upright = (norm(vectors) * ~fan).sum(), norm(vectors[:2])
    for end in (fan & (aft[1:] | aft[:-1]), fan & ~(aft[1:] | aft[:-1])):
        area += np.hypot((upright * end).sum(axis=-1), (vectors[2] * end).sum(axis=-1)).sum()
    return area


def _end_area(slices: Slices) -> Array:
    """Of the face that joins the waterlines' aft ends, less an upright part without plating."""
    aft, up = np.diff(slices.x[..., 0]), np.diff(slices.z)
    strips = (slices.y[..., 1:, 0] + slices.y[..., :-1, 0]) * np.hypot(aft, up)
    return (strips * (slices.plated | (np.abs(aft) > 2 * up))).sum(axis=-1)


def wetted_area(slices: Slices) -> Figure:
    """Both sides with any ledges, the flat of bottom and any plating of the transom, m²."""
    bottom = 2 * _integral(slices.x[..., 0, :], slices.y[..., 0, :])
    return _side_area(slices) + bottom + _end_area(slices)


def waterline_ends(x: Array, y: Array) -> tuple[Array, Array]:
    """x of a waterline's aft and fore ends, a bulb that breaks the surface included."""
    narrow = NARROW_END * y.max(axis=-1, keepdims=True)

    def first(x: Array, y: Array) -> Array:
        wide = (y >= narrow).argmax(axis=-1)[..., None]
        pair = np.maximum(wide - [1, 0], 0)
        x, y = np.take_along_axis(x, pair, -1), np.take_along_axis(y, pair, -1)
        share = (y[..., 1:] - narrow) / np.maximum(np.diff(y), 1e-300) * (wide > 0)
        return (x[..., 1:] - share * np.diff(x))[..., 0]

    return first(x, y), first(x[..., ::-1], y[..., ::-1])


def _athwartships(slices: Slices, area: Array) -> tuple[Array, Array]:
    """The waterplane's breadth overall, and its second moment about its own centre line."""
    x, sides = slices.x[..., -1, :], slices.lanes[..., -1, :]
    a, b, dx = sides[..., :-1], sides[..., 1:], np.diff(x)
    first, second = (
        (dx * (sums[:, 1] - sums[:, 0]).sum(axis=0)).sum(axis=-1)
        for sums in ((a * a + a * b + b * b) / 6, (a + b) * (a * a + b * b) / 12)
    )
    solid = sides[:, 1] > sides[:, 0]
    port, starboard = (
        np.where(solid, side, -np.inf).max(axis=(0, -1)) for side in (sides[:, 1], -sides[:, 0])
    )
    return port + starboard, second - first**2 / area


def hydrostatics(slices: Slices) -> Hydrostatics:
    """All the measures, afloat at the top of the slices."""
    draft, x, y = slices.edges[..., -1], slices.x[..., -1, :], slices.y[..., -1, :]
    layers = 2 * _integral(slices.x, slices.y) * slices.dz
    displaced = layers.sum(axis=-1)
    kb = (layers * slices.z).sum(axis=-1) / displaced
    lcb = 2 * (_moment(slices.x, slices.y, 1) * slices.dz).sum(axis=-1) / displaced
    area = 2 * _integral(x, y)
    lcf = 2 * _moment(x, y, 1) / area
    iyy = 2 * _moment(x - lcf[..., None], y, 2)
    (aft, fore), (bwl, ixx) = waterline_ends(x, y), _athwartships(slices, area)
    lwl, midships = fore - aft, 0.5 * (aft + fore)
    section = slices.section_areas(aft[..., None] + lwl[..., None] * _STATIONS).max(axis=-1)
    figures = {
        "draft": draft,
        "lwl": lwl,
        "bwl": bwl,
        "waterplane_area": area,
        "wetted_area": wetted_area(slices),
        "lcf": lcf,
        "ixx": ixx,
        "iyy": iyy,
        "volume": displaced,
        "lcb": lcb,
        "kb": kb,
        "km": kb + ixx / displaced,
        "kml": kb + iyy / displaced,
        "midships": midships,
        "lcb_percent": 100 * (lcb - midships) / lwl,
        "midship_area": section,
        "block_coefficient": displaced / (lwl * bwl * draft),
        "prismatic_coefficient": displaced / (lwl * np.maximum(section, 1e-9 * displaced / lwl)),
        "midship_coefficient": section / (bwl * draft),
        "waterplane_coefficient": area / (lwl * bwl),
    }
    return Hydrostatics(**{k: v if np.ndim(v) else float(v) for k, v in figures.items()})
