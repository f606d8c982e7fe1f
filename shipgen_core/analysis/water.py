"""Water, and its friction on a flat plate."""

from dataclasses import dataclass

import numpy as np

from ..geometry.arrays import Array

GRAVITY = 9.81  # m/s²
KNOT = 1852 / 3600  # m/s
TURBULENT_REYNOLDS = 1e5  # the ITTC line is held constant below this, short of its pole at 100
HULL_ROUGHNESS = 150e-6  # m; the ITTC's standard for a new ship


@dataclass(frozen=True)
class Water:
    density: float  # kg/m³
    viscosity: float  # kinematic, m²/s


WATERS = {"sea": Water(1026.02, 1.1892e-6), "fresh": Water(999.10, 1.1386e-6)}  # ITTC, at 15 °C


def friction_coefficient(reynolds: Array) -> Array:
    """The ITTC-57 line."""
    return 0.075 / (np.log10(np.maximum(reynolds, TURBULENT_REYNOLDS)) - 2) ** 2


def roughness_coefficient(reynolds: Array, length: Array) -> Array:
    """Townsin's allowance, as the ITTC uses it. It vanishes at a towing tank's scale."""
    excess = np.cbrt(HULL_ROUGHNESS / length) - 10 / np.cbrt(reynolds)
    return np.maximum(0.044 * excess + 0.000125, 0)
