"""Our recipe for drawing fair hulls, from kayaks to tankers.

A hull is built from traits: numbers from 0 to 1 for things that a designer would choose, such
as the rake of the stem or the fullness of the entrance. Any traits give something like a ship.
"""

import numpy as np

from ...geometry.arrays import Array, quietly
from .curves import bend, through
from .form import Form
from .parameters import NAMES, SHIPD_LENGTH, clear_unused

TRAITS = 44
BEAM, DEPTH, KEEL = 0, 1, 2  # the traits that set a hull's family
HOLLOW_KEELS = 0.07  # their share


class _Traits:
    """Hands out the columns of (n, TRAITS) traits, one for each choice."""

    def __init__(self, traits: Array) -> None:
        self._columns = iter(traits.T)

    def pick(self, *quantiles: float) -> Array:
        """A quantity with the given evenly spaced quantiles, from its least to its greatest."""
        return np.interp(next(self._columns), np.linspace(0, 1, len(quantiles)), quantiles)

    def chance(self, probability: float) -> Array:
        return (next(self._columns) < probability).astype(float)


def _table(p: dict[str, Array]) -> Array:
    return np.array(list(p.values())).T


def _midship(p: dict[str, Array], t: _Traits) -> None:
    p["Bd"] = t.pick(0.04, 0.09, 0.115, 0.135, 0.15, 0.165, 0.185, 0.22, 0.27, 0.33, 0.45)
    depth = p["Bd"] * t.pick(0.22, 0.35, 0.41, 0.45, 0.49, 0.53, 0.57, 0.62, 0.68, 0.78, 0.95, 2.6)
    p["Dd"] = np.clip(depth, 0.03, 0.3)
    hollow = t.chance(HOLLOW_KEELS) == 1
    p["WL"] = t.pick(0.22, 0.38, 0.47, 0.55, 0.63, 0.76)
    p["Bc"] = p["Bd"] * t.pick(0.45, 0.78, 0.87, 0.92, 0.96, 0.985, 1.0, 1.0, 1.18)
    steepest = np.degrees(np.arctan(1.3 * p["Dd"] / p["Bc"]))
    rise = np.maximum(t.pick(-0.3, 0.05, 0.22, 0.5, 1), 0)
    p["Beta"] = np.minimum(steepest, 55) * np.where(hollow, 0.12 + 0.5 * rise, rise)
    p["Rc"] = np.minimum(2 * p["Dd"] / p["Bc"], 1.1) * t.pick(0.01, 0.15, 0.35, 0.55, 0.75, 1)
    radius = t.pick(0.005, 0.15, 0.5, 0.8, 1)
    garboard = np.minimum(0.6, 0.55 * p["Bc"] / p["Dd"]) * (0.25 + 0.75 * radius)
    p["Rk"] = np.where(hollow, -garboard, radius)


def _bow(p: dict[str, Array], t: _Traits) -> None:
    p["Lb"] = t.pick(0.14, 0.3, 0.4, 0.46, 0.52, 0.68)
    rake = np.minimum(p["Dd"] * t.pick(-0.1, 0.15, 0.45, 0.75, 1.3), 0.4 * p["Lb"])
    p["Abow"], p["Bbow"] = bend(-2 * rake / p["Lb"], t.pick(-0.8, 0, 1))
    p["BK_z"] = t.pick(0.01, 0.1, 0.25, 0.45, 0.8)
    u = p["BK_z"]
    foot = 0.5 * np.maximum(p["Abow"] * (u * u - 1) + p["Bbow"] * (u - 1), 0)
    # A forefoot of this length meets the stem without a knuckle.
    flush = -u * (2 * p["Abow"] * u + p["Bbow"])
    p["Kappa_bow"] = foot + np.abs(flush) + u * p["Dd"] / p["Lb"] * t.pick(0, 0.3, 0.9, 2.5)
    p["Adel_bow"], p["Bdel_bow"] = bend(t.pick(-0.8, -0.35, -0.12, 0, 0.2), t.pick(-1, 0, 1))


def _entrance(p: dict[str, Array], t: _Traits, form: Form) -> None:
    """Entrance angles as shares of the bluntest that does not swell."""
    z = np.array([[0], [0.5], [1]]) * form.depth
    bluntest = 3 * form.midship.half_breadth(z) / (form.fore_shoulder(z) - form.bow(z))
    fullness = t.pick(0.05, 0.3, 0.45, 0.6, 0.9)
    shares = [fullness * t.pick(0, 1), fullness, np.minimum(fullness + t.pick(-0.05, 0.2, 0.5), 1)]
    bluntest[0] += 0.1 * bluntest[1]
    keel, middle, deck = np.degrees(np.arctan(shares * bluntest))
    p["Cdrft"] = keel
    p["Adrft"], p["Bdrft"] = through(keel / 60, middle / 60, deck / 60)


def _stern(p: dict[str, Array], t: _Traits) -> None:
    p["Ls"] = (1 - p["Lb"]) * t.pick(0.22, 0.5, 0.7, 0.85, 0.95, 1)
    p["bit_EP_S"] = p["bit_EP_T"] = t.chance(0.25)
    p["Atrans"] = t.pick(-0.5, 0, 0.1, 0.3, 0.7) * np.minimum(0.12 / p["Dd"], 1)
    p["SK_z"] = np.minimum(p["WL"] * t.pick(0.05, 0.55, 0.8, 0.97, 1.1, 1.4), 0.88)
    p["Kappa_stern"] = t.pick(0.02, 0.12, 0.25, 0.42, 0.65, 1)
    p["Adel_stern"], p["Bdel_stern"] = bend(t.pick(-0.05, 0.05, 0.3, 0.9), t.pick(-1, 0, 1))
    p["Bs"] = t.pick(0.02, 0.35, 0.6, 0.75, 0.87, 0.98)
    p["Bc_trans"] = p["Bs"] * p["Bd"] * t.pick(0.5, 0.8, 0.92, 1)
    steepest = np.degrees(np.arctan(1.2 * p["Dd"] * (1 - p["SK_z"]) / p["Bc_trans"]))
    p["Beta_trans"] = np.minimum(steepest, 55) * t.pick(0.15, 0.45, 0.75, 1)
    room = 2 * p["Dd"] * (1 - p["SK_z"]) / p["Bc_trans"]
    p["Rc_trans"] = np.minimum(room, 0.8) * t.pick(0.02, 0.4, 0.7, 1)
    p["Rk_trans"] = t.pick(0.005, 0.5)


def _bulbs(p: dict[str, Array], t: _Traits, form: Form) -> None:
    p["bit_BB"] = t.chance(0.45) * (p["Bd"] < 0.26)
    p["Lbb"] = np.minimum(form.draft / form.length * t.pick(0.3, 0.7, 1.3), 0.058)
    p["Hbb"] = t.pick(0.35, 0.55, 0.72)
    roundness = t.pick(0.5, 0.8, 1.15) * 0.5 * form.draft
    p["Bbb"] = np.minimum(roundness / form.midship.half_breadth(p["Hbb"] * form.draft), 0.42)
    p["Bbb"] *= t.pick(0.55, 1)
    p["Lbbm"], p["Rbb"] = t.pick(-0.9, -0.3, 0.2), t.pick(0.12, 0.33)

    p["bit_SB"] = t.chance(0.25) * (p["Bd"] < 0.26)
    p["HSBOA"] = np.minimum(p["SK_z"] / p["WL"], 1) * t.pick(0.35, 0.85)
    top = p["HSBOA"] * form.draft
    p["Kappa_SB"] = Form(_table(p)).flush_sternpost()
    p["Lsb"], p["Hsb"] = np.minimum(top / form.length * t.pick(0.2, 0.9), 0.05), t.pick(0.4, 0.65)
    p["Bsb"] = np.minimum(t.pick(0.15, 0.45) * top / form.midship.half_breadth(p["Hsb"] * top), 0.3)
    p["Lsbm"], p["Rsb"] = t.pick(-0.8, 0.3), t.pick(0.12, 0.33)


@quietly
def build(traits: Array) -> Array:
    """(n, 45) hulls from (n, TRAITS) traits. Not all are fair."""
    p = {name: np.zeros(len(traits)) for name in NAMES}
    p["LOA"] += SHIPD_LENGTH
    choices = _Traits(traits)
    _midship(p, choices)
    _bow(p, choices)
    _stern(p, choices)
    form = Form(_table(p))
    _entrance(p, choices, form)
    _bulbs(p, choices, form)
    return clear_unused(_table(p))
