"""Large-angle intact stability, free to sink and trim. Heel is to starboard, in degrees."""

from dataclasses import dataclass

import numpy as np

from ..geometry.arrays import Array, clustered
from ..geometry.slices import Slices

HEELS = np.arange(0.0, 91.0, 5.0)
_SECTIONS = 60
_FINE = np.linspace(0, 90, 361)


@dataclass(frozen=True)
class Criterion:
    """One of the general criteria of the IMO's 2008 intact stability code, part A 2.2."""

    name: str
    unit: str
    value: float
    least: float
    met: bool


@dataclass(frozen=True)
class Floating:
    """How the hull lies with its load. Drafts are on the centre plane, in m."""

    draft: float  # at the middle of the level waterline
    draft_aft: float  # and at its ends
    draft_forward: float
    trim: float  # degrees, by the bow
    heel: float | None  # None if it capsizes


@dataclass(frozen=True)
class Stability:
    floating: Floating
    heel: tuple[float, ...]
    gz: tuple[float, ...]  # m
    criteria: tuple[Criterion, ...]


class _Rings:
    """A hull as the edges of its transverse sections, which any plane cuts exactly."""

    def __init__(self, slices: Slices) -> None:
        shares = 0.5 * clustered(_SECTIONS) + 0.5 * np.linspace(0, 1, _SECTIONS + 1)
        bounds = slices.x.min() + np.ptp(slices.x) * shares
        stations = 0.5 * (bounds[1:] + bounds[:-1])
        rings = [  # clockwise, looking aft
            np.vstack([slices.at_stations(stations, low), slices.at_stations(stations, high)[::-1]])
            for low, high in slices.lanes
        ]
        y = np.array(rings)
        z = np.broadcast_to(np.append(slices.z, slices.z[::-1])[:, None], y.shape)
        start = np.array([y, z])
        stop = np.roll(start, -1, axis=2)
        self.size = float(np.ptp(slices.x))
        solid = np.abs(y - y[:, ::-1]) > 0
        kept = (solid | np.roll(solid, -1, axis=1)) & (
            np.abs(stop - start).sum(axis=0) > 1e-7 * self.size
        )
        self.start, self.stop = start[:, kept], stop[:, kept]
        self.x, self.dx = (np.broadcast_to(v, y.shape)[kept] for v in (stations, np.diff(bounds)))
        self.heel(0.0)

    def heel(self, degrees: float) -> None:
        cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
        self.turn = np.array([[cos, -sin], [sin, cos]])  # to level (to port) and upright axes
        (self.y0, self.z0), (self.y1, self.z1) = self.turn @ self.start, self.turn @ self.stop
        self.plan = (self.y1 - self.y0) * self.dx

    def immerse(self, height: float, slope: float) -> tuple[float, Array, Array]:
        """Under the plane `height + slope·x`: volume, its centre, and the waterplane's moments."""
        surface = height + slope * self.x
        d0, d1 = surface - self.z0, surface - self.z1
        a, b = np.maximum(d0, 0), np.maximum(d1, 0)
        wet = (a + b) / (np.abs(d0) + np.abs(d1) + 1e-300)
        plan = -self.plan * wet
        pieces = 0.5 * plan * (a + b)
        run = (self.y1 - self.y0) * wet
        first = np.where(d0 > 0, self.y0, self.y1 - run)
        across = pieces @ first + (plan * run) @ (a + 2 * b) / 6
        up = pieces @ surface - plan @ (a * a + a * b + b * b) / 6
        volume, lever = max(pieces.sum(), 1e-300), plan * self.x
        centre = np.array([pieces @ self.x, across, up]) / volume
        return volume, centre, np.array([plan.sum(), lever.sum(), lever @ self.x])

    def settle(self, volume: float, gravity: Array, plane: Array) -> tuple[float, Array]:
        """The righting lever, and the (height, slope) of the water, found from `plane`."""
        g = np.array([gravity[0], *self.turn @ gravity[1:]])
        height, slope = plane
        span = np.ptp(self.z0)
        for trial in range(60):
            found, centre, (area, first, second) = self.immerse(height, slope)
            short = volume - found
            if area < 1e-6 * volume / span:  # clear of the water, or under it
                height += np.sign(short) * span / 8
                continue
            pivot = first / area
            moment = found * (g[0] - centre[0] + slope * (g[2] - centre[2])) - short * (
                pivot - g[0]
            )
            stiffness = second - first * pivot
            stiffness = max(stiffness - found * (g[2] - centre[2]), 0.2 * stiffness, 1e-300)
            reach = 0.25 * span / (1 + trial / 4)
            tilt = np.clip(moment / stiffness, -reach / self.size, reach / self.size)
            sink = np.clip(short / area, -reach, reach)
            height, slope = height + sink - tilt * pivot, slope + tilt
            if abs(short) < 3e-5 * volume and abs(tilt) * self.size < 3e-4 * span:
                break
        return float(g[1] - centre[1]), np.array([height, slope])


def _smooth(gz: Array) -> Array:
    """The curve at _FINE, by cubic interpolation."""
    slopes, position = np.gradient(gz, edge_order=2), _FINE / HEELS[1]
    cell = np.minimum(position.astype(int), len(gz) - 2)
    t, gain = position - cell, np.diff(gz)[cell]
    left, right = slopes[cell] - gain, slopes[cell + 1] - gain
    return gz[cell] + t * (gain + (1 - t) * (left - t * (left + right)))


def _criteria(gz: Array, gm: float, flooding: float) -> tuple[Criterion, ...]:
    areas = np.append(0, np.cumsum(0.5 * (gz[1:] + gz[:-1]) * np.radians(_FINE[1])))
    limit = min(flooding, 40)
    to_30, to_limit = np.interp([30, limit], _FINE, areas)
    rules = (
        ("area to 30°", "m rad", to_30, 0.055),
        (f"area to {limit:g}°", "m rad", to_limit, 0.090),
        (f"area from 30° to {limit:g}°", "m rad", (to_limit - to_30) * (limit > 30), 0.030),
        ("GZ at 30° or more", "m", gz[_FINE >= 30].max(), 0.20),
        ("heel of greatest GZ", "°", _FINE[gz.argmax()], 25),
        ("initial GM", "m", gm, 0.15),
    )
    return tuple(
        Criterion(n, unit, float(v), least, bool(v >= least)) for n, unit, v, least in rules
    )


def _resting_heel(gz: Array, gm: float, size: float) -> float | None:
    """Where the lever first rises through zero."""
    if gm > 0 and gz[0] > -1e-6 * size:
        return 0.0
    rising = np.flatnonzero((gz[1:-1] <= 0) & (gz[2:] > 0)) + 1
    cell = 0 if gz[0] < 0 < gz[1] else rising[0] if len(rising) else None
    return None if cell is None else float(np.interp(0, gz[cell:][:2], _FINE[cell:][:2]))


def stability(
    slices: Slices, draft: float, ends: Array, shift: Array, gm: float, flooding: float
) -> Stability:
    """For the displacement of a level `draft`, whose waterline has `ends` at these x.

    The centre of gravity is `shift` from the point on the keel line below the level centre of
    buoyancy, and gives that upright `gm`. The curve is on the side to which the hull lists.
    """
    sections, level = _Rings(slices), np.array([draft, 0.0])
    volume, centre, _ = sections.immerse(*level)
    gravity = np.array([centre[0], 0, 0]) + shift
    side = -1 if gravity[1] - centre[1] > 1e-4 * sections.size else 1

    def lever(heel: float, plane: Array, gravity: Array = gravity) -> tuple[float, Array]:
        sections.heel(side * heel)
        gz, plane = sections.settle(volume, gravity, plane)
        return side * gz, plane

    levers, planes = [], [level]
    for heel in HEELS:
        gz, plane = lever(heel, 2 * planes[-1] - planes[-2] if len(planes) > 2 else planes[-1])
        levers.append(gz)
        planes.append(plane)
    if shift[0]:  # trim changes the waterplane, and with it the metacentre
        untrimmed = lever(1.0, level, gravity - [shift[0], 0, 0])[0]
        gm += (lever(1.0, planes[1])[0] - untrimmed) / np.sin(np.radians(1))
    curve = _smooth(np.array(levers))
    heel = _resting_heel(curve, gm, sections.size)
    height, slope = lever(heel, planes[1 + round(heel / HEELS[1])])[1] if heel else planes[1]
    aft, forward = ((height + slope * ends) / np.cos(np.radians(heel or 0))).tolist()
    trim = float(np.degrees(np.arctan(slope)))
    floating = Floating(0.5 * (aft + forward), aft, forward, trim, heel and side * heel)
    return Stability(floating, tuple(HEELS.tolist()), tuple(levers), _criteria(curve, gm, flooding))
