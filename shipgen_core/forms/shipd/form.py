"""From parameters to the curves that define a hull: sections, profile, shoulders and bulbs.

Here x runs aft from the foremost point of the stem, z up from the keel, and y is the
half-breadth. Attributes are (n,) for n hulls, and heights z are (..., n). Degenerate hulls
divide by zero in branches that are then discarded, so entry points are wrapped in `quietly`.
"""

from copy import copy
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...geometry.arrays import Array, Indices, Mask, quietly
from .parameters import NAMES
from .section import Section, root


@dataclass
class Quadratic:
    """a·z² + b·z + c."""

    a: Array
    b: Array
    c: Array

    def __call__(self, z: Array | float) -> Array:
        value = self.a * z  # in place from here, since this is the checks' busiest line
        value += self.b
        value *= z
        value += self.c
        return value

    def __sub__(self, other: "Quadratic") -> "Quadratic":
        return Quadratic(self.a - other.a, self.b - other.b, self.c - other.c)

    @property
    def vertex(self) -> Array:
        """Where the slope is zero; not finite for a straight line."""
        return -0.5 * self.b / self.a

    def turn(self, low: Array | float, high: Array) -> Array:
        """The vertex if it lies from low to high, and otherwise one of those two."""
        return np.fmin(np.fmax(self.vertex, low), high)


@dataclass
class Bulb:
    """A half-ellipsoid nose on a cylinder that runs back into the hull."""

    present: Mask
    top: Array
    widest_z: Array
    hull_y: Array  # the midship half-breadth at that height
    fullness: Array
    centre_x: Array
    nose: Array
    fillet: Array

    @property
    def half_breadth(self) -> Array:
        return self.fullness * self.hull_y

    def scale(self, z: Array) -> Array:
        """The bulb's waterline at z relative to its widest one; 0 where there is none."""
        radius = np.where(z < self.widest_z, self.widest_z, self.top - self.widest_z)
        inside = self.present & (z < self.top)
        return np.where(inside, root(1 - ((z - self.widest_z) / radius) ** 2), 0)


class Form:
    """The defining curves of (n, 45) hulls, at their own LOA or at the given length, in m."""

    @quietly
    def __init__(self, hulls: Array, length: float | None = None) -> None:
        p = self.parameters = dict(zip(NAMES, _columns(hulls), strict=True))
        size = self.length = p["LOA"] if length is None else np.full(len(hulls), length)
        depth = self.depth = p["Dd"] * size
        self.draft = p["WL"] * depth
        self.bow_taper, self.stern_taper = p["Lb"] * size, p["Ls"] * size
        self.transom_z = p["SK_z"] * depth
        half = 0.5 * size
        deck_y, chine_y, transom_y = p["Bd"] * half, p["Bc"] * half, p["Bc_trans"] * half
        self.midship = Section(
            0.0, p["Rk"] * depth, p["Beta"], chine_y, p["Rc"] * chine_y, deck_y, depth
        )
        self.transom = Section(
            self.transom_z,
            p["Rk_trans"] * (depth - self.transom_z),
            p["Beta_trans"],
            transom_y,
            p["Rc_trans"] * transom_y,
            p["Bs"] * deck_y,
            depth,
        )
        self._shape_bow()
        self._shape_stern()

    def repeated(self, counts: Indices | int) -> "Form":
        """Each hull so many times over, to go with as many heights; without `parameters`."""
        curves = copy(self)
        del curves.parameters
        return _repeat(curves, counts, len(self.length))

    def _curve(self, a: str, b: str, scale: Array | float) -> Quadratic:
        """scale·(a·u² + b·u) with u = z / depth."""
        p, per_height = self.parameters, scale / self.depth
        return Quadratic(p[a] * per_height / self.depth, p[b] * per_height, np.zeros(1))

    def _shape_bow(self) -> None:
        p, depth = self.parameters, self.depth
        self.forefoot_z = p["BK_z"] * depth
        self.keel_start = p["Kappa_bow"] * self.bow_taper
        stem = self.stem = self._curve("Abow", "Bbow", 0.5 * self.bow_taper)
        # The factor 10·Dd is a slip in Ship-D, but part of what its published vectors mean.
        vertex = stem.vertex
        counted = (vertex >= 10 * p["Dd"] * self.forefoot_z) & (vertex <= depth)
        stem.c = -np.minimum(
            np.minimum(stem(self.forefoot_z), stem(depth)), stem(np.where(counted, vertex, depth))
        )
        self.forefoot_x = stem(self.forefoot_z)

        fore = self.fore_shoulder = self._curve("Adel_bow", "Bdel_bow", 0.5 * self.bow_taper)
        fore.c = self.bow_taper - np.maximum(np.maximum(fore(depth), fore(fore.turn(0, depth))), 0)
        self.entrance_angle = self._curve("Adrft", "Bdrft", np.pi / 3)  # half-angle, radians
        self.entrance_angle.c = p["Cdrft"] * (np.pi / 180)

        reach, widest = p["Lbb"] * self.length, p["Hbb"] * self.draft
        self.bow_bulb = Bulb(
            present=p["bit_BB"] == 1,
            top=self.draft,
            widest_z=widest,
            hull_y=self.midship.half_breadth(widest),
            fullness=p["Bbb"],
            centre_x=self.bow(self.draft) - reach * p["Lbbm"],
            nose=reach * (1 - p["Lbbm"]),
            fillet=p["Rbb"],
        )

    def _shape_stern(self) -> None:
        p, depth, rake = self.parameters, self.depth, self.parameters["Atrans"]
        self.elliptic_below = p["bit_EP_S"] == 1  # the run, about the transom's foot
        self.elliptic_above = p["bit_EP_T"] == 1
        taper_start = self.length - self.stern_taper
        self.keel_end = taper_start + self.stern_taper * p["Kappa_stern"]
        self.sternpost = taper_start + self.stern_taper * p["Kappa_SB"]
        aftmost_z = np.where(rake >= 0, depth, self.transom_z)
        self.transom_plane = Quadratic(np.zeros(1), rake, self.length - rake * aftmost_z)
        self.transom_x = self.transom_plane(self.transom_z)

        aft = self.aft_shoulder = self._curve("Adel_stern", "Bdel_stern", 0.5 * self.stern_taper)
        aft.c = taper_start - np.minimum(np.minimum(aft(depth), aft(aft.turn(0, depth))), 0)

        reach, top = p["Lsb"] * self.length, p["HSBOA"] * self.draft
        widest = p["Hsb"] * top
        self.stern_bulb = Bulb(
            present=p["bit_SB"] == 1,
            top=top,
            widest_z=widest,
            hull_y=self.midship.half_breadth(widest),
            fullness=p["Bsb"],
            centre_x=self.sternpost + reach * p["Lsbm"],
            nose=reach * (1 - p["Lsbm"]),
            fillet=p["Rsb"],
        )

    def bow(self, z: Array) -> Array:
        """x of the forefoot and stem, bulb apart."""
        forefoot = self.keel_start - _rise(self.forefoot_x - self.keel_start, z, self.forefoot_z)
        return np.where(z < self.forefoot_z, forefoot, self.stem(z))

    def counter(self, z: Array) -> Array:
        """x of the stern's profile and the transom, as they are without a stern bulb."""
        below = self.keel_end + _rise(self.transom_x - self.keel_end, z, self.transom_z)
        return np.where(z < self.transom_z, below, self.transom_plane(z))

    def stern(self, z: Array) -> Array:
        """x where the run ends: at the sternpost beside a stern bulb, at the counter above."""
        beside_bulb = self.stern_bulb.present & (z <= self.stern_bulb.top)
        return np.where(beside_bulb, self.sternpost, self.counter(z))

    @quietly
    def flush_sternpost(self) -> Array:
        """The Kappa_SB at which the sternpost meets the counter without a ledge."""
        return 1 - (self.length - self.counter(self.stern_bulb.top)) / self.stern_taper

    def transom_half_breadth(self, z: Array) -> Array:
        return np.where(z > self.transom_z, self.transom.half_breadth(z), 0)

    def joints(self) -> Array:
        """(14, n) heights from keel to deck, in order, between which the surface is smooth."""
        heights = [0 * self.depth, self.depth, self.forefoot_z, self.transom_z]
        heights += self.midship.joints + self.transom.joints
        for bulb in (self.bow_bulb, self.stern_bulb):
            heights += [bulb.top * bulb.present, bulb.widest_z * bulb.present]
        return np.sort(np.clip(heights, 0, self.depth), axis=0)


def _columns(hulls: Array) -> Array:
    """The transpose, copied in blocks that stay in the cache."""
    columns = np.empty(hulls.shape[::-1])
    for start in range(0, len(hulls), 512):
        columns[:, start : start + 512] = hulls[start : start + 512].T
    return columns


def _repeat(part: Any, counts: Indices | int, hulls: int) -> Any:
    if isinstance(part, np.ndarray):
        return part.repeat(counts) if len(part) == hulls else part
    if isinstance(part, Form | Section | Quadratic | Bulb):
        part = copy(part)
        vars(part).update({k: _repeat(v, counts, hulls) for k, v in vars(part).items()})
    return part


def _rise(run: Array, z: Array, height: Array) -> Array:
    return np.abs(run) * root(z / height)
