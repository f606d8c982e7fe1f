"""The surface, one waterline at a time: an entrance and a run joined by a parallel body.

Both ends are one construction, a taper with perhaps a bulb, in a coordinate s that runs
inboard from the taper's outer end (the stem or the stern) to its shoulder.
"""

from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from typing import Self

import numpy as np

from ...geometry.arrays import Array, Mask, clustered, quietly
from .form import Bulb, Form
from .section import root

TINY = 1e-300


@dataclass(frozen=True)
class _Rows:
    """Arrays of one shape, indexed together."""

    def __getitem__(self, index: object) -> Self:
        return type(self)(*(getattr(self, field.name)[index] for field in fields(self)))


@dataclass(frozen=True)
class Taper(_Rows):
    """A quarter ellipse, or a cubic that meets the parallel body with zero slope."""

    length: Array
    outer_y: Array
    inner_y: Array
    opening: Array  # the cubic's slope at its outer end, times the length
    elliptic: Mask

    def _rise(self) -> Callable[[Array], Array]:
        """The half-breadth beyond that of the outer end, by the share of the length."""
        gain = self.inner_y - self.outer_y
        square, cube = 3 * gain - 2 * self.opening, self.opening - 2 * gain

        def cubic(t: Array) -> Array:
            return t * (self.opening + t * (square + t * cube))

        if not self.elliptic.any():
            return cubic
        return lambda t: np.where(self.elliptic, gain * np.sqrt(t * (2 - t)), cubic(t))

    def half_breadth(self, s: Array) -> Array:
        return self._rise()(np.clip(s / self.length, 0, 1)) + self.outer_y

    def slope(self, s: Array) -> Array:
        t, gain = s / self.length, self.inner_y - self.outer_y
        cubic = 6 * gain * t + self.opening * (1 - 3 * t)
        return np.where(self.elliptic, gain / root(t * (2 - t)), cubic) * (1 - t) / self.length

    def reach(self, y: Array) -> Array:
        """The least s at which the half-breadth is y, by bisection."""
        rise, wanted = self._rise(), y - self.outer_y
        t = np.zeros_like(y)
        for halvings in range(1, 37):
            trial = t + 0.5**halvings
            np.copyto(t, trial, where=rise(trial) < wanted)
        return t * self.length


@dataclass(frozen=True)
class Bulge(_Rows):
    """A bulb's waterline: a nose from `tip` to `centre`, a straight, and a fillet to the taper.

    The fillet is the cubic with the given values and slopes at `start` and `stop`. A hidden
    bulb has no breadth, but keeps its positions so that they vary smoothly with height.
    """

    breadth: Array
    tip: Array
    centre: Array
    start: Array
    stop: Array
    start_y: Array
    start_slope: Array
    stop_y: Array
    stop_slope: Array

    def half_breadth(self, s: Array) -> Array:
        along = np.clip((s - self.tip) / np.maximum(self.centre - self.tip, TINY), 0, 1)
        span = np.maximum(self.stop - self.start, TINY)
        t = np.clip((s - self.start) / span, 0, 1)
        gain = self.stop_y - self.start_y
        outer, inner = self.start_slope * span - gain, self.stop_slope * span - gain
        fillet = self.start_y + t * (gain + (1 - t) * (outer - t * (outer + inner)))
        y = np.where(s <= self.start, self.breadth * np.sqrt(along * (2 - along)), fillet)
        return np.where(s < self.stop, y, 0)


def _join(bulb: Bulb, centre: Array, taper: Taper, z: Array) -> Bulge:
    """Fair a bulb, whose centre is at s = `centre`, into its taper at heights z, (n,)."""
    rows = np.flatnonzero(bulb.present & (z < bulb.top))
    values = np.zeros((len(fields(Bulge)), len(z)))
    if len(rows):
        scale, taper, centre = bulb.scale(z)[rows], taper[rows], centre[rows]
        breadth = np.clip(bulb.half_breadth[rows] * scale, 0, taper.inner_y)
        nose = np.maximum(bulb.nose[rows] * scale, 1e-9 * taper.length)  # or a flat one is lost
        meet = taper.reach(breadth)
        tip = np.minimum(centre - nose, meet)
        breadth = np.where(tip < meet, breadth, 0)
        half = np.minimum(meet - tip, taper.length - meet) * np.clip(bulb.fillet[rows] / 2, 0, 1)
        start, stop = meet - half, meet + half
        out = np.clip((centre - start) / nose, 0, 1)
        start_y = breadth * root(1 - out * out)
        start_slope = np.where(start_y > 0, breadth**2 * out / (nose * start_y), 0)
        stop_slope = np.where(half > 0, taper.slope(stop), 0)
        stop_y = taper.half_breadth(stop)
        values[:, rows] = (
            breadth,
            tip,
            centre,
            start,
            stop,
            start_y,
            start_slope,
            stop_y,
            stop_slope,
        )
    return Bulge(*values)


@dataclass(frozen=True)
class End(_Rows):
    """The entrance or the run, with its bulb. `origin` is the x at which s = 0."""

    origin: Array
    taper: Taper
    bulge: Bulge

    def half_breadth(self, s: Array) -> Array:
        plain = np.where(s >= 0, self.taper.half_breadth(s), 0)
        return np.maximum(plain, self.bulge.half_breadth(s))

    def outline(self, segments: int) -> tuple[Array, Array]:
        """(s, y) from the outer end to the shoulder, through each joint. Fields are (n, 1)."""
        bulge = self.bulge
        s = bulge.stop + (self.taper.length - bulge.stop) * clustered(segments)
        y = self.taper.half_breadth(s)
        if not bulge.stop.any() and not bulge.tip.any():
            return s, y
        outer, neck = np.minimum(bulge.tip, 0), np.minimum(bulge.centre, bulge.start)
        nose = outer + (neck - outer) * clustered(segments // 2)
        fillet = np.linspace(0, 1, max(segments // 10, 2), endpoint=False)
        bulb_s = np.hstack([nose, bulge.start + (bulge.stop - bulge.start) * fillet])
        return np.hstack([bulb_s, s]), np.hstack([self.half_breadth(bulb_s), y])


@dataclass(frozen=True)
class Waterlines(_Rows):
    """n waterlines."""

    entrance: End
    run: End

    @quietly
    def half_breadth(self, x: Array) -> Array:
        """The exact offsets at x, (..., n); zero beyond a waterline's ends."""
        fore = self.entrance.half_breadth(x - self.entrance.origin)
        aft = self.run.half_breadth(self.run.origin - x)
        return np.where(x < self.entrance.origin + self.entrance.taper.length, fore, aft)

    @quietly
    def outline(self, segments: int) -> tuple[Array, Array]:
        """(x, y), each (n, points), from bow to transom, with `segments` along each taper."""
        rows = self[:, None]
        fore_s, fore_y = rows.entrance.outline(segments)
        aft_s, aft_y = rows.run.outline(segments)
        x = np.hstack([rows.entrance.origin + fore_s, rows.run.origin - aft_s[:, ::-1]])
        return x, np.hstack([fore_y, aft_y[:, ::-1]])


@quietly
def entrance(form: Form, z: Array) -> Taper:
    """The plain bow taper at heights z, (..., n)."""
    length = np.maximum(form.fore_shoulder(z) - form.bow(z), 1e-12 * form.length)
    opening = np.tan(form.entrance_angle(z)) * length
    zero = np.zeros_like(z)
    return Taper(length, zero, form.midship.half_breadth(z), opening, zero.astype(bool))


@quietly
def waterlines(form: Form, z: Array) -> Waterlines:
    """The waterline of each of n sound hulls at its own height z, (n,)."""
    bow, stern, fore = form.bow(z), form.stern(z), entrance(form, z)
    transom = form.transom_half_breadth(z)
    aft = replace(
        fore,
        length=np.maximum(stern - form.aft_shoulder(z), 1e-12 * form.length),
        outer_y=transom,
        opening=2 * (fore.inner_y - transom),  # which makes the cubic a parabola
        elliptic=np.where(z >= form.transom_z, form.elliptic_above, form.elliptic_below),
    )
    return Waterlines(
        End(bow, fore, _join(form.bow_bulb, form.bow_bulb.centre_x - bow, fore, z)),
        End(stern, aft, _join(form.stern_bulb, stern - form.stern_bulb.centre_x, aft, z)),
    )
