"""Large-angle intact stability, free to sink and trim. Heel is to starboard, in degrees."""

from dataclasses import dataclass

import numpy as np

from ..geometry.arrays import Array
from ..geometry.envelope import Envelope
from ..geometry.hull import Hull
from .condition import DEFAULT_KG, Condition
from .criteria import DEGREES, Criterion, Curve, criteria, limiting_kg
from .loading import Attitudes, Loading, settle

HEELS = np.arange(0.0, 91.0, 5.0)
_KNEE = 4e-4  # of the beam: a lever this far from what the slopes on either side foretell
_COMPARED = [4, 10]  # of HEELS, at which the other side is tried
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


def _hermite(heels: Array, levers: Array, slopes: Array) -> Array:
    """The levers at DEGREES, from those at rising heels and their slopes, both by the radian."""
    at = np.radians(DEGREES)
    cell = np.clip(np.searchsorted(heels, at) - 1, 0, len(heels) - 2)
    step, gain = np.diff(heels)[cell], np.diff(levers)[cell]
    t = (at - heels[cell]) / step
    left, right = step * slopes[cell] - gain, step * slopes[cell + 1] - gain
    return levers[cell] + t * (gain + (1 - t) * (left - t * (left + right)))


def _first_rise(values: Array, at: Array) -> float | None:
    """Where values first rise through zero."""
    rising = np.flatnonzero((values[:-1] <= 0) & (values[1:] > 0))
    if not len(rising):
        return None
    pair = slice(rising[0], rising[0] + 2)
    return float(np.interp(0, values[pair], at[pair]))


class _Inclining:
    """One hull with one load."""

    def __init__(self, envelope: Envelope, draft: float, kg: float, condition: Condition) -> None:
        self.envelope = envelope
        self.beam = np.ptp(envelope.mesh.points[1])
        level = envelope.upright(np.array([draft]))
        self.flotation = np.append(level.flotation[:, 0], draft)
        lcb, tcb, kb = level.buoyancy[:, 0]
        self.level_gm = float(kb + level.inertia[1, 0] / level.volume[0] - kg)
        lcg = lcb if condition.lcg is None else condition.lcg
        tcg = tcb if condition.tcg is None else condition.tcg
        self.loading = Loading(float(level.volume[0]), np.array([lcg, tcg, kg]))
        self.side = -1 if tcg - tcb > 1e-4 * self.beam else 1  # to which it lists
        self.gunwale = np.zeros((3, 0)) if condition.decked else envelope.gunwale
        self.openings = condition.flooding

    def at(self, degrees: Array) -> Attitudes:
        return settle(self.envelope, self.loading, np.radians(degrees), self.flotation)

    def _submergence(self, held: Attitudes) -> Array:
        """Of the gunwale's lowest point, m."""
        return held.level - (held.up @ self.gunwale).min(axis=1, initial=np.inf)

    def curve(self, held: Attitudes, gm: float) -> Curve:
        """From attitudes at HEELS to one side, and at each degree where it bends sharply."""
        side = np.sign(held.heel[1])
        gain = 0.5 * (held.gm[1:] + held.gm[:-1]) * np.radians(HEELS[1])
        knee = np.abs(side * np.diff(held.gz) - gain) > _KNEE * self.beam
        knee |= np.diff(self._submergence(held) > 0)
        if knee.any():
            held += self.at(side * np.ravel(HEELS[:-1][knee, None] + np.arange(1, HEELS[1])))
        depths = self._submergence(held)
        flooding = 0.0 if depths[0] >= 0 else _first_rise(depths, np.degrees(side * held.heel))
        flooding = self.openings if flooding is None else min(flooding, self.openings)
        return Curve(_hermite(side * held.heel, side * held.gz, held.gm), gm, flooding)

    def resting_heel(self, curve: Curve) -> float | None:
        """Where the lever first rises through zero."""
        side = self.side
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
    both = test.at(test.side * np.append(HEELS, -HEELS[_COMPARED]))
    held, opposite = both[: len(HEELS)], both[len(HEELS) :]
    levers = test.side * held.gz
    gm = float(held.gm[0] + (0 if gm is None else gm - test.level_gm))
    curves = [test.curve(held, gm)]
    # A lopsided hull, or a gunwale that is lower on one side, may be weaker the other way.
    weaker = -test.side * opposite.gz < levers[_COMPARED] - _ALIKE * test.beam
    if weaker.any() or test.gunwale.size:
        curves.append(test.curve(test.at(-test.side * HEELS), gm))

    swamped = curves[0].flooding < condition.flooding
    count = int(np.searchsorted(HEELS, curves[0].flooding, "right")) if swamped else len(HEELS)
    return Stability(
        floating=test.floating(test.resting_heel(curves[0]), held, ends),
        heel=tuple(HEELS[:count].tolist()),
        gz=tuple(levers[:count].tolist()),
        criteria=criteria(curves, judged=condition.kg is not None),
        flooding=min(curve.flooding for curve in curves),
        limiting_kg=limiting_kg(curves, kg),
    )


def intact_criteria(hull: Hull, draft: float, kg: float | None = None) -> tuple[Criterion, ...]:
    """The verdicts alone, upright at level trim. Without a KG, they are for the usual one."""
    kg = DEFAULT_KG * hull.depth if kg is None else kg
    envelope = hull.body.envelope(hull.body.slices(draft))
    found = stability(envelope, draft, kg, None, np.zeros(2), Condition(kg=kg))
    return found.criteria
