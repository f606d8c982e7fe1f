"""The general criteria of the IMO's 2008 intact stability code, part A 2.2."""

from dataclasses import dataclass

import numpy as np

from ..geometry.arrays import Array

LEAST_LENGTH = 24.0  # m: the code is for ships of this length and more
DEGREES = np.linspace(0, 90, 361)  # of heel, at which a curve is given here
_RULES = (
    ("area to 30°", "m rad", 0.055),
    ("area to {limit:.3g}°", "m rad", 0.090),
    ("area from 30° to {beyond:.3g}°", "m rad", 0.030),
    ("GZ at 30° or more", "m", 0.20),
    ("heel of greatest GZ", "°", 25),
    ("initial GM", "m", 0.15),
)
_LEAST = np.array([least for _, _, least in _RULES])


@dataclass(frozen=True)
class Criterion:
    name: str
    unit: str
    value: float
    least: float
    met: bool | None  # None if the KG was only assumed


@dataclass(frozen=True)
class Curve:
    """Righting levers to one side, in m."""

    gz: Array  # at DEGREES
    gm: float
    flooding: float  # degrees, where it ends

    def values(self, rises: Array) -> Array:
        """(n, 6): what each criterion measures, with the centre of gravity so many m higher."""
        gz = self.gz - rises[:, None] * np.sin(np.radians(DEGREES))
        strips = 0.5 * (gz[:, 1:] + gz[:, :-1]) * np.radians(DEGREES[1])
        to_30, to_40 = (
            strips @ np.clip((min(limit, self.flooding) - DEGREES[:-1]) / DEGREES[1], 0, 1)
            for limit in (30, 40)
        )
        dry = gz[:, self.flooding >= DEGREES]
        beyond = dry[:, DEGREES[: dry.shape[1]] >= 30]
        greatest = beyond.max(axis=1) if beyond.size else 0 * rises
        peak = DEGREES[dry.argmax(axis=1)]
        return np.column_stack([to_30, to_40, to_40 - to_30, greatest, peak, self.gm - rises])


def _worst(curves: list[Curve], rises: Array) -> Array:
    return np.min([curve.values(rises) for curve in curves], axis=0)


def criteria(curves: list[Curve], judged: bool) -> tuple[Criterion, ...]:
    """Each on whichever side is the worse."""
    limit = min(40, *(curve.flooding for curve in curves))
    values = _worst(curves, np.zeros(1))[0].tolist()
    return tuple(
        Criterion(
            name.format(limit=limit, beyond=max(limit, 30)),
            unit,
            v,
            least,
            v >= least if judged else None,
        )
        for (name, unit, least), v in zip(_RULES, values, strict=True)
    )


def limiting_kg(curves: list[Curve], kg: float) -> float | None:
    """The highest KG at which every criterion is met, if any above the keel line is."""
    low = 0.0
    high = kg + min(curve.gm for curve in curves)
    found = None
    for _ in range(3):
        trials = np.linspace(low, high, 33)
        passing = np.flatnonzero((_worst(curves, trials - kg) >= _LEAST).all(axis=1))
        if high <= 0 or not len(passing):
            break
        found = low = float(trials[passing[-1]])
        high = low + trials[1] - trials[0]
    return found
