"""A transverse section: keel arc, straight bottom, bilge arc and straight side."""

import numpy as np

from ...geometry.arrays import Array


def root(value: Array) -> Array:
    """Square root that reads a negative argument as zero."""
    return np.sqrt(np.maximum(value, 0))


class Section:
    """The midship section or the transom of n hulls. Attributes are (n,), in m.

    Going up, the keel arc ends at `keel`, the bottom at `bilge`, and the bilge arc at `side`.
    The bottom and the side, extended, meet at `chine`.
    """

    def __init__(
        self,
        base: Array | float,
        keel_radius: Array,
        deadrise: Array,
        chine_y: Array,
        bilge_radius: Array,
        deck_y: Array,
        depth: Array,
    ) -> None:
        self.base, self.keel_radius = base, keel_radius
        self.chine_y, self.bilge_radius = chine_y, bilge_radius
        self.rise = np.tan(deadrise * (np.pi / 180))
        cos = 1 / np.sqrt(1 + self.rise * self.rise)
        sin = self.rise * cos
        self.keel_centre_y = np.maximum(-keel_radius, 0)
        self.keel_centre_z = base + np.maximum(keel_radius, 0)
        self.keel_y = self.keel_centre_y + keel_radius * sin
        self.keel_z = self.keel_centre_z - keel_radius * cos
        self.chine_z = self.keel_z + (chine_y - self.keel_y) * self.rise

        out, up = deck_y - chine_y, depth - self.chine_z
        side_length = np.copysign(np.sqrt(out * out + up * up), up)
        side_cos, side_sin = out / side_length, up / side_length
        self.flare = out / up
        tangent = bilge_radius * (side_sin - sin) / (side_cos + cos)
        self.bilge_y = chine_y - tangent * cos
        self.bilge_z = self.chine_z - tangent * sin
        self.side_z = self.chine_z + tangent * side_sin
        self.bilge_centre_y = self.bilge_y - bilge_radius * sin
        self.bilge_centre_z = self.bilge_z + bilge_radius * cos

    @property
    def joints(self) -> list[Array]:
        """The heights at which one piece of the section gives way to the next."""
        return [self.keel_z, self.bilge_z, self.side_z]

    def half_breadth(self, z: Array) -> Array:
        """At heights z, (..., n), above the base."""
        keel = root(self.keel_radius**2 - (z - self.keel_centre_z) ** 2)
        keel = self.keel_centre_y + np.copysign(keel, self.keel_radius)
        bottom = self.keel_y + (z - self.keel_z) / self.rise
        bilge = self.bilge_centre_y + root(self.bilge_radius**2 - (z - self.bilge_centre_z) ** 2)
        y = np.where(z < self.side_z, bilge, self.chine_y + (z - self.chine_z) * self.flare)
        return np.where(z < self.keel_z, keel, np.where(z < self.bilge_z, bottom, y))
