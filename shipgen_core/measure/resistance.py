"""Calm-water resistance of the bare hull: waves, flat-plate friction and the transom."""

from dataclasses import dataclass

import numpy as np

from ..hull.parameters import Array
from ..surface.slices import Slices
from .hydrostatics import Hydrostatics
from .michell import wave_drag_area

GRAVITY = 9.81  # m/s²
KNOT = 1852 / 3600  # m/s
TURBULENT_REYNOLDS = 1e5  # the ITTC line is held constant below this, short of its pole at 100
BASE_SUCTION = 0.2  # pressure coefficient behind a wetted transom, from Holtrop and Mennen


@dataclass(frozen=True)
class Water:
    density: float  # kg/m³
    viscosity: float  # kinematic, m²/s


WATERS = {"sea": Water(1026.02, 1.1892e-6), "fresh": Water(999.10, 1.1386e-6)}  # ITTC, at 15 °C


@dataclass(frozen=True)
class Resistance:
    """At one speed in m/s: forces in N, and effective power in W."""

    speed: float
    froude: float  # on the waterline's length
    wave: float
    friction: float
    transom: float
    total: float
    power: float


def friction_coefficient(reynolds: Array) -> Array:
    """The ITTC-57 line."""
    return 0.075 / (np.log10(np.maximum(reynolds, TURBULENT_REYNOLDS)) - 2) ** 2


def _transom_drag(slices: Slices, draft: float, pressure: Array, water: Water) -> Array:
    """Suction on the transom, which ends where air reaches it: at the still-water pressure."""
    rows = slices.rows_below(draft)
    still = water.density * GRAVITY * (draft - slices.z[:rows])
    strips = 2 * slices.y[:rows, 0] * slices.dz[:rows]
    return np.minimum(BASE_SUCTION * pressure[:, None], still) @ strips


def resistance(
    slices: Slices, afloat: Hydrostatics, speeds: Array, water: Water
) -> tuple[Resistance, ...]:
    """At each of the positive speeds, m/s, at the draft of `afloat`."""
    pressure, k0 = 0.5 * water.density * speeds**2, GRAVITY / speeds**2
    wave = pressure * wave_drag_area(slices, np.array([afloat.draft]), k0[None], open_stern=True)[0]
    reynolds = speeds * afloat.lwl / water.viscosity
    friction = pressure * afloat.wetted_area * friction_coefficient(reynolds)
    transom = _transom_drag(slices, afloat.draft, pressure, water)
    total, froude = wave + friction + transom, speeds / np.sqrt(GRAVITY * afloat.lwl)
    rows = np.column_stack([speeds, froude, wave, friction, transom, total, total * speeds])
    return tuple(Resistance(*row) for row in rows.tolist())
