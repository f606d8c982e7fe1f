"""Holtrop and Mennen's regression for displacement ships, as of 1982 and as revised in 1984.

The letters are the papers'. Particulars are floats or (n, 1) arrays, and speeds (s,), in m/s.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ...geometry.arrays import Array, quietly
from ..hydrostatics import Figure
from ..water import GRAVITY, Water, friction_coefficient

RANGES = {"prismatic coefficient": (0.55, 0.85), "L/B": (3.9, 14.9), "B/T": (2.1, 4.0)}
FASTEST = 0.85  # Froude number
Edition = Literal[1982, 1984]


@dataclass(frozen=True)
class Particulars:
    """SI units, on the waterline."""

    length: Figure
    beam: Figure
    draft: Figure
    volume: Figure
    wetted_area: Figure
    lcb: Figure  # per cent of the length, forward of its middle
    midship_coefficient: Figure
    waterplane_coefficient: Figure
    bulb_area: Figure = 0.0  # of the section at the stem
    bulb_height: Figure = 0.0  # of that section's centre
    transom_area: Figure = 0.0
    stern: float = 0.0  # -10 for V-shaped sections, 10 for U-shaped
    appendage_area: float = 0.0
    appendage_factor: float = 1.5
    trim: float = 0.0  # draft aft less draft forward

    @property
    def block(self) -> Figure:
        return self.volume / (self.length * self.beam * self.draft)

    @property
    def prismatic(self) -> Figure:
        return self.block / self.midship_coefficient

    @property
    def run(self) -> Figure:
        cp = self.prismatic
        return self.length * (1 - cp + 0.06 * cp * self.lcb / (4 * cp - 1))

    def outside(self) -> list[str]:
        """How one hull differs from the ships behind the regression."""
        values = np.ravel([self.prismatic, self.length / self.beam, self.beam / self.draft])
        return [
            f"{name} {value:.3g} is not within {low} to {high}"
            for value, (name, (low, high)) in zip(values, RANGES.items(), strict=True)
            if not low <= value <= high
        ]


@dataclass(frozen=True)
class Holtrop:
    """Forces in N; NaN where the formulas break down."""

    viscous: Array
    appendages: Array
    wave: Array
    bulb: Array
    transom: Array
    correlation: Array

    @property
    def total(self) -> Array:
        return np.sum(np.broadcast_arrays(*vars(self).values()), axis=0)


@quietly
def form_factor(p: Particulars, edition: Edition = 1984) -> Figure:
    """1 + k."""
    cp, depth = p.prismatic, p.draft / p.length
    if edition == 1984:
        shape = (
            (p.beam / p.length) ** 1.06806 * depth**0.46106 * np.power(p.length / p.run, 0.121563)
        )
        fullness = (p.length**3 / p.volume) ** 0.36486 * np.power(1 - cp, -0.604247)
        return 0.93 + 0.487118 * (1 + 0.011 * p.stern) * shape * fullness
    shallow = 48.20 * np.maximum(depth - 0.02, 0) ** 2.078 + 0.479948
    c12 = np.where(depth > 0.05, depth**0.2228446, shallow)
    fullness = np.power(0.95 - cp, -0.521448) * np.power(1 - cp + 0.0225 * p.lcb, 0.6906)
    return (1 + 0.003 * p.stern) * (0.93 + c12 * np.power(p.beam / p.run, 0.92497) * fullness)


def _wave(p: Particulars, froude: Array, edition: Edition) -> Array:
    """Wave drag over weight, before the bulb's and the transom's reductions."""
    cp, slender, fine = p.prismatic, p.length / p.beam, p.length**3 / p.volume
    bow = np.power(1 - p.waterplane_coefficient, 0.30484) * np.power(
        1 - cp - 0.0225 * p.lcb, 0.6367
    )
    bow *= slender**0.80856 * np.power(p.run / p.beam, 0.34574) * (100 / fine) ** 0.16302
    entrance = 1 + 89 * np.exp(-bow)
    c7 = np.where(slender > 4, 1 / slender, 0.5 - 0.0625 * slender)
    c7 = np.where(slender > 1 / 0.11, 0.229577 * slender**-0.33333, c7)
    c1 = 2223105 * c7**3.78613 * (p.draft / p.beam) ** 1.07961 * (90 - entrance) ** -1.37565
    c15 = np.where(fine < 512, -1.69385, np.minimum(-1.69385 + (np.cbrt(fine) - 8) / 2.36, 0))
    c16 = np.where(cp < 0.8, cp * (8.07981 - cp * (13.8673 - 6.984388 * cp)), 1.73014 - 0.7067 * cp)
    m1 = 0.0140407 * p.length / p.draft - 1.75254 / np.cbrt(fine) - 4.79323 / slender - c16
    spacing = 1.446 * cp - 0.03 * np.minimum(slender, 12)

    def curve(c: Array, m: Array, fn: Array) -> Array:
        old, new = cp**2 * np.exp(-0.1 / fn**2), 0.4 * np.exp(-0.034 * fn**-3.29)
        humps = c15 * (old if edition == 1982 else new) * np.cos(spacing / fn**2)
        return c * np.exp(m * fn**-0.9 + humps)

    if edition == 1982:
        return curve(c1, m1, froude)
    c17 = 6919.3 * p.midship_coefficient**-1.3346 * fine**-2.00977 * np.power(slender - 2, 1.40692)
    m3 = -7.2035 * slender**-0.326869 * (p.draft / p.beam) ** 0.605375
    slow, fast = curve(c1, m1, np.minimum(froude, 0.40)), curve(c17, m3, np.maximum(froude, 0.55))
    between = slow + (froude - 0.40) / 0.15 * (fast - slow)
    return np.where(froude <= 0.40, slow, np.where(froude >= 0.55, fast, between))


@quietly
def holtrop(p: Particulars, speeds: Array, water: Water, edition: Edition = 1984) -> Holtrop:
    pressure, weight = 0.5 * water.density * speeds**2, water.density * GRAVITY
    friction = pressure * friction_coefficient(speeds * p.length / water.viscosity)
    forward, size = p.draft - 0.5 * p.trim, np.sqrt(p.bulb_area)
    height = np.minimum(p.bulb_height, 0.6 * forward) if edition == 1984 else p.bulb_height
    c2 = np.exp(
        -1.89 * np.sqrt(0.56 * size**3 / (p.beam * p.draft * (0.31 * size + forward - height)))
    )
    c5 = 1 - 0.8 * p.transom_area / (p.beam * p.draft * p.midship_coefficient)
    wave = _wave(p, speeds / np.sqrt(GRAVITY * p.length), edition)
    emergence = 0.56 * size / (forward - 1.5 * height)
    immersion = speeds / np.sqrt(
        GRAVITY * np.maximum(forward - height - 0.25 * size, 0) + 0.15 * speeds**2
    )
    bulb = 0.11 * np.exp(-3 / emergence**2) * (immersion * size) ** 3 / (1 + immersion**2)
    dry = speeds / np.sqrt(2 * GRAVITY * p.transom_area / (p.beam * (1 + p.waterplane_coefficient)))
    shallow = np.maximum(0.04 - forward / p.length, 0)
    allowance = 0.006 * (p.length + 100) ** -0.16 - 0.00205
    allowance = allowance + 0.003 * np.sqrt(p.length / 7.5) * p.block**4 * c2 * shallow
    return Holtrop(
        viscous=friction * p.wetted_area * form_factor(p, edition),
        appendages=friction * p.appendage_area * p.appendage_factor,
        wave=weight * p.volume * c2 * c5 * wave,
        bulb=weight * bulb,
        transom=pressure * p.transom_area * np.maximum(0.2 * (1 - 0.2 * dry), 0),
        correlation=pressure * (p.wetted_area + p.appendage_area) * allowance,
    )
