"""Resistance as it is reported: the total, the other methods beside it, and their ranges."""

from dataclasses import dataclass

import numpy as np

from ...geometry.arrays import Array
from ...geometry.slices import Slices
from ...notes import ResistanceNote
from ..hydrostatics import Hydrostatics
from ..water import GRAVITY, Water
from . import holtrop, savitsky
from .drag import Drag, drag

PARTS = ("wave", "friction", "form", "transom", "roughness")
LIFTING = 0.5  # Froude number from which a hull trims and rises
_PLANING_TRANSOM = 0.2  # of the greatest section: the least for a hull to plane


class SpeedNote(ResistanceNote):
    """It holds at only some of the speeds."""

    speeds: tuple[float, ...]  # m/s


@dataclass(frozen=True)
class Resistance:
    """At one speed in m/s: forces in N, and effective power in W."""

    speed: float
    froude: float  # on the waterline's length
    wave: float
    friction: float
    form: float
    transom: float
    roughness: float
    total: float
    power: float
    holtrop: float | None  # the total by that method, where it gives one
    savitsky: float | None


def _prism(wet: Slices, afloat: Hydrostatics, kg: float, water: Water) -> savitsky.Prism:
    """The afterbody as a prism. Its deadrise is to 0.8 of the half-breadth, short of the bilge."""
    stern = afloat.midships - 0.5 * afloat.lwl
    y = np.maximum.accumulate(wet.at_stations(np.array([stern + 0.25 * afloat.lwl]))[:, 0])
    low, high = np.interp(np.array([0.1, 0.8]) * y[-1], y, wet.z)
    deadrise = float(np.degrees(np.arctan2(high - low, 0.7 * y[-1])))
    weight = water.density * GRAVITY * afloat.volume
    return savitsky.Prism(weight, 2 * float(y[-1]), deadrise, afloat.lcb - stern, kg)


def _form_notes(wet: Slices, forces: Drag) -> list[ResistanceNote]:
    if len(wet.hulls()) > 1:
        words = "Holtrop and Savitsky do not apply to a multihull; its waves are Michell's"
    elif np.isnan(forces.holtrop_total).all():
        words = "Holtrop's formulas break down for this form, and the total is rough too"
    elif outside := forces.particulars.outside():
        words = f"outside Holtrop's range, where the total is less sure: {'; '.join(outside)}"
    else:
        return []
    return [ResistanceNote(words)]


def _speed_note(words: str, speeds: Array) -> SpeedNote:
    note = SpeedNote(words)
    note.speeds = tuple(speeds.tolist())
    return note


def powering(
    wet: Slices,
    afloat: Hydrostatics,
    kg: float,
    speeds: Array,
    water: Water,
    form_factor: float | None,
) -> tuple[tuple[Resistance, ...], list[ResistanceNote]]:
    """At each of the positive speeds, m/s; and notes on whatever is out of range."""
    forces = drag(wet, afloat, speeds, water, form_factor)
    froude = speeds / np.sqrt(GRAVITY * afloat.lwl)
    fast = froude > LIFTING
    laminar = speeds * afloat.lwl < 1e6 * water.viscosity
    limits = {
        f"above Fn {LIFTING} a hull trims and lifts, which the total leaves out": fast,
        f"Holtrop's method ends at Fn {holtrop.FASTEST}": froude > holtrop.FASTEST,
        "below a Reynolds number of a million, laminar flow may lower the friction": laminar,
    }
    planing = np.full(len(speeds), np.nan)
    if fast.any() and len(wet.hulls()) == 1:
        if forces.particulars.transom_area[0] < _PLANING_TRANSOM * afloat.midship_area:
            limits["Savitsky's method does not apply without a broad, immersed transom"] = fast
        else:
            result = savitsky.savitsky(_prism(wet, afloat, kg, water), speeds[fast], water)
            planing[fast] = result.resistance
            outside = fast.copy()
            outside[fast] = ~result.valid
            numbers = ", ".join(f"{fn:.2f}" for fn in np.unique(froude[outside])[:8])
            limits[f"at Fn {numbers}, outside Savitsky's range: {savitsky.RANGE}"] = outside
    notes = _form_notes(wet, forces)
    notes += [_speed_note(words, speeds[past]) for words, past in limits.items() if past.any()]
    holtrop_total = np.where(froude > holtrop.FASTEST, np.nan, forces.holtrop_total)
    parts = [getattr(forces, part) for part in PARTS]
    rows = np.column_stack(
        [speeds, froude, *parts, forces.total, forces.total * speeds, holtrop_total, planing]
    )
    figures = np.where(np.isfinite(rows), rows, None).tolist()  # type: ignore[call-overload]
    return tuple(Resistance(*row) for row in figures), notes
