"""Large-angle intact stability, free to sink and trim. Heel is to starboard, in degrees."""

from dataclasses import dataclass, replace

import numpy as np

from ..geometry.arrays import Array
from ..geometry.envelope import Envelope
from ..geometry.hull import Hull
from .condition import DEFAULT_KG, Condition
from .criteria import DEGREES, Criterion, Curve, criteria, limiting_kg
from .loading import Attitudes, Loading, settle

HEELS = np.arange(0.0, 91.0, 5.0)
_ALIKE = 2e-3  # of the beam: levers to port and to starboard this close make one curve


@dataclass(frozen=True)
class Floating:
    """How the hull lies with its load. Drafts are on the centre plane, in m."""

    draft: float  # at the middle of the level waterline
    draft_aft: float  # and at its ends
    draft_forward: float
    trim: float  # degrees, by the bow
    heel: float | None  # None if it capsizes or floods


@dataclass(frozen=True)
class Stability:
    floating: Floating
    heel: tuple[float, ...]
    gz: tuple[float, ...]  # m
    criteria: tuple[Criterion, ...]
    flooding: float  # the heel at which water gets in
    limiting_kg: float | None  # m


def _smooth(values: Array) -> Array:
    """From HEELS to DEGREES, by cubic Hermite interpolation."""
    slopes = np.gradient(values, edge_order=2)
    position = DEGREES / HEELS[1]
    cell = np.minimum(position.astype(int), len(values) - 2)
    t, gain = position - cell, np.diff(values)[cell]
    left, right = slopes[cell] - gain, slopes[cell + 1] - gain
    return values[cell] + t * (gain + (1 - t) * (left - t * (left + right)))


def _first_rise(values: Array, at: Array) -> float | None:
    """Where values first rise through zero."""
    rising = np.flatnonzero((values[:-1] <= 0) & (values[1:] > 0))
    return (
        float(np.interp(0, values[rising[0] :][:2], at[rising[0] :][:2])) if len(rising) else None
    )


class _Inclining:
    """One hull with one load."""

    def __init__(self, envelope: Envelope, draft: float, kg: float, condition: Condition) -> None:
        self.envelope = envelope
        level = envelope.upright(np.array([draft]))
        self.flotation = np.append(level.flotation[:, 0], draft)
        self.buoyancy = level.buoyancy[:, 0]
        self.level_gm = float(self.buoyancy[2] + level.inertia[1, 0] / level.volume[0] - kg)
        lcg = self.buoyancy[0] if condition.lcg is None else condition.lcg
        tcg = self.buoyancy[1] if condition.tcg is None else condition.tcg
        self.loading = Loading(float(level.volume[0]), np.array([lcg, tcg, kg]))
        self.gunwale = envelope.gunwale[:, : 0 if condition.decked else None]

    def at(self, degrees: Array) -> Attitudes:
        return settle(self.envelope, self.loading, np.radians(degrees), self.flotation)

    def _submergence(self, held: Attitudes) -> Array:
        """Of the gunwale's lowest point, m."""
        return held.level - (held.up @ self.gunwale).min(axis=1, initial=np.inf)

    def gunwale_angle(self, held: Attitudes) -> float | None:
        """The heel at which an open top floods, for attitudes at HEELS to either side."""
        depths = self._submergence(held)
        if depths[0] >= 0:
            return 0.0
        if (rough := _first_rise(np.maximum(depths, -1e9), HEELS)) is None:
            return None
        near = HEELS[1] * (rough // HEELS[1] + np.linspace(0, 1, 6))
        side = np.sign(held.heel[1])
        return _first_rise(self._submergence(self.at(side * near)), near) or rough

    def resting_heel(self, curve: Curve, side: int) -> float | None:
        """Where the lever first rises through zero."""
        slack = 1e-6 * self.envelope.mesh.size
        if curve.gm > 0 and curve.gz[0] > -slack:
            return 0.0
        heel = _first_rise(np.append(min(curve.gz[0], -slack), curve.gz[1:]), DEGREES)
        if heel is None or heel > curve.flooding:
            return None
        for _ in range(2):
            held = self.at(np.array([side * heel]))
            if held.gm[0] > 0:
                heel -= np.clip(np.degrees(side * held.gz[0] / held.gm[0]), -1, 1)
        return float(side * heel)

    def floating(self, heel: float | None, upright: Attitudes, ends: Array) -> Floating:
        held = self.at(np.array([heel])) if heel else upright
        forward, _, up = held.up[0]
        aft, fore = ((held.level[0] - forward * ends) / up).tolist()
        return Floating(0.5 * (aft + fore), aft, fore, float(np.degrees(held.trim[0])), heel)


def stability(
    envelope: Envelope, draft: float, kg: float, gm: float | None, ends: Array, condition: Condition
) -> Stability:
    """For the displacement of a level `draft`, whose waterline has `ends` at these x.

    `gm` is that at level trim, if it is known more closely than from the envelope. The curve is
    on the side to which the hull lists.
    """
    test = _Inclining(envelope, draft, kg, condition)
    beam = np.ptp(envelope.mesh.points[1])
    side = -1 if test.loading.gravity[1] - test.buoyancy[1] > 1e-4 * beam else 1
    held = test.at(side * np.append(HEELS, [-20, -50]))
    gm = float(held.gm[0] + (0 if gm is None else gm - test.level_gm))

    def curve_of(held: Attitudes, side: int) -> Curve:
        flooding = test.gunwale_angle(_part(held))
        flooding = condition.flooding if flooding is None else min(flooding, condition.flooding)
        return Curve(_smooth(side * held.gz[: len(HEELS)]), gm, flooding)

    curves = [curve_of(held, side)]
    levers = side * held.gz
    # A lopsided hull, or a gunwale that is lower on one side, may be weaker the other way.
    weaker = (-levers[-2:] < levers[[4, 10]] - _ALIKE * beam).any()
    if weaker or test.gunwale.size:
        curves.append(curve_of(test.at(-side * HEELS), -side))

    heel = test.resting_heel(curves[0], side)
    flooding = min(curve.flooding for curve in curves)
    shown = (90 if curves[0].flooding == condition.flooding else curves[0].flooding) >= HEELS
    return Stability(
        floating=test.floating(heel, held, ends),
        heel=tuple(HEELS[shown].tolist()),
        gz=tuple(levers[: len(HEELS)][shown].tolist()),
        criteria=criteria(curves, judged=condition.kg is not None),
        flooding=flooding,
        limiting_kg=limiting_kg(curves, kg),
    )


def _part(held: Attitudes) -> Attitudes:
    return replace(held, **{name: values[: len(HEELS)] for name, values in vars(held).items()})


def intact_criteria(hull: Hull, draft: float, kg: float | None = None) -> tuple[Criterion, ...]:
    """The verdicts alone, upright at level trim. Without a KG, they are for the usual one."""
    kg = DEFAULT_KG * hull.depth if kg is None else kg
    envelope = hull.body.envelope(hull.body.slices(draft))
    found = stability(envelope, draft, kg, None, np.zeros(2), Condition(kg=kg))
    return found.criteria
