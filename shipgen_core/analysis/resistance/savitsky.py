"""Savitsky's (1964) method for a prismatic planing hull."""

from dataclasses import dataclass

import numpy as np

from ...geometry.arrays import Array, Mask, quietly
from ..water import GRAVITY, Water, friction_coefficient

RANGE = "a speed coefficient of 0.6 to 13, a trim of 2° to 15° and a wetted length of 4 beams"
_ROUGHNESS = 0.0004


@dataclass(frozen=True)
class Prism:
    """In m, N and degrees."""

    weight: float
    beam: float  # at the chine
    deadrise: float
    lcg: float  # from the transom
    vcg: float
    shaft_angle: float = 0.0
    shaft_lever: float = 0.0  # of the thrust, about the centre of gravity


@dataclass(frozen=True)
class Planing:
    """At each speed."""

    trim: Array  # degrees
    wetted_length: Array  # mean, in beams
    resistance: Array  # N
    valid: Mask  # within RANGE


@quietly
def savitsky(hull: Prism, speeds: Array, water: Water) -> Planing:
    """Balance lift and pitching moment, at speeds in m/s."""
    beam, rise = hull.beam, np.radians(hull.deadrise)
    cv = speeds / np.sqrt(GRAVITY * beam)
    needed = hull.weight / (0.5 * water.density * (speeds * beam) ** 2)
    flat = needed  # the lift coefficient that a flat plate would need
    for _ in range(20):
        flat = needed + 0.0065 * hull.deadrise * flat**0.6

    def run(length: Array) -> tuple[Array, Array, Array]:
        """Trim, friction and the bow-down moment, with this wetted length."""
        lift = flat / (0.0120 * length**0.5 + 0.0055 * length**2.5 / cv**2)
        trim = np.radians(np.minimum(lift ** (1 / 1.1), 45))
        dynamic = 0.0120 * length**0.5 * lift
        slowing = (dynamic - 0.0065 * hull.deadrise * dynamic**0.6) / (length * np.cos(trim))
        flow = speeds * np.sqrt(np.maximum(1 - slowing, 0))
        cf = friction_coefficient(flow * length * beam / water.viscosity) + _ROUGHNESS
        friction = 0.5 * water.density * (flow * beam) ** 2 * length * cf / np.cos(rise)
        centre = length * beam * (0.75 - 1 / (5.21 * (cv / length) ** 2 + 2.39))
        normal = (1 - np.sin(trim) * np.sin(trim + np.radians(hull.shaft_angle))) / np.cos(trim)
        moment = hull.weight * (normal * (hull.lcg - centre) - hull.shaft_lever * np.sin(trim))
        lever = hull.vcg - 0.25 * beam * np.tan(rise) - hull.shaft_lever
        return trim, friction, moment + friction * lever

    length, step = np.zeros_like(speeds), 4 * hull.lcg / beam
    for _ in range(20):
        step *= 0.5
        length += step * (run(length + step)[2] > 0)
    trim, friction, _ = run(length)
    degrees = np.degrees(trim)
    valid = (cv >= 0.6) & (cv <= 13) & (degrees >= 2) & (degrees <= 15) & (length <= 4)
    return Planing(degrees, length, hull.weight * np.tan(trim) + friction / np.cos(trim), valid)
