"""What the 49 constraints miss: a sound hull is a closed, untangled body at every height."""

import numpy as np

from ...geometry.arrays import Array, quietly
from .form import Form, Quadratic
from .rule import Rule
from .section import Section

_SQUARE = 89.99  # degrees; at 90 the bow is infinitely wide
RULES = (
    Rule(
        "the entrance is inside out: at some height the stem lies abaft the fore shoulder",
        "Abow Bbow BK_z Kappa_bow Adel_bow Bdel_bow",
    ),
    Rule(
        "the run is inside out: at some height the stern lies ahead of the aft shoulder",
        "Kappa_stern Kappa_SB Atrans SK_z Adel_stern Bdel_stern",
    ),
    Rule("the midship section crosses the centre plane", "Bd Bc Beta Rc Rk"),
    Rule("the transom crosses the centre plane", "Bs Bc_trans Beta_trans Rc_trans Rk_trans"),
    Rule("the breadth and depth must be from 0.001 to 2 times the length", "Bd Bc Dd"),
    Rule("the design draft must be above the keel", "WL"),
    Rule("the bow taper has no length, or the stern taper a negative one", "Lb Ls"),
    Rule(
        "a deadrise angle is outside 0° to 89°, or the entrance half-angle reaches 90°",
        "Beta Beta_trans Adrft Bdrft Cdrft",
    ),
    Rule("the transom's foot is below the keel", "SK_z"),
    Rule(
        "the keel or a bulb reaches more than the hull's length beyond its end",
        "Kappa_bow Kappa_stern Kappa_SB Lbb Lbbm Lsb Lsbm",
    ),
    Rule("the bow bulb has a negative size, or is widest outside itself", "Lbb Hbb Bbb Lbbm"),
    Rule(
        "the stern bulb has a negative size, or is widest outside itself", "Lsb HSBOA Hsb Bsb Lsbm"
    ),
)


def _peak(curve: Quadratic, drop: Array | float, low: Array | float, high: Array) -> Array:
    """The greatest value of curve(z) - drop·√z from low to high; -1 if that range is empty.

    Its slope is concave, so Newton's method from the top walks down to the only inner maximum.
    """
    z = high
    for _ in range(10 if np.ndim(drop) else 1):
        pull = 0.5 * drop / np.sqrt(z)
        slope, bend = 2 * curve.a * z + curve.b - pull, 2 * curve.a + 0.5 * pull / z
        z = np.fmin(np.fmax(z - slope / bend, low), high)
    values = [curve(at) - drop * np.sqrt(at) for at in (low, z, high)]
    return np.where(high > low, np.max(values, axis=0), -1.0)


def _entrance(form: Form) -> Array:
    zero, foot = np.zeros(1), form.forefoot_z
    keel = Quadratic(zero, zero, form.keel_start) - form.fore_shoulder
    drop = np.abs(form.forefoot_x - form.keel_start) / np.sqrt(foot)
    stem = form.stem - form.fore_shoulder
    return np.maximum(_peak(keel, drop, 0.0, foot), _peak(stem, 0.0, foot, form.depth))


def _run(form: Form) -> Array:
    zero, aft, foot = np.zeros(1), form.aft_shoulder, form.transom_z
    bulb_top = form.stern_bulb.top * form.stern_bulb.present
    drop = np.abs(form.transom_x - form.keel_end) / np.sqrt(foot)
    pieces = [
        _peak(aft - Quadratic(zero, zero, form.sternpost), 0.0, 0.0, bulb_top),
        _peak(aft - Quadratic(zero, zero, form.keel_end), drop, bulb_top, foot),
        _peak(aft - form.transom_plane, 0.0, foot, form.depth),
    ]
    return np.max(pieces, axis=0)


def _crossing(section: Section, depth: Array) -> Array:
    """No piece of a section is narrowest in its middle, so its joints settle this."""
    z = np.clip([*section.joints, depth], section.base, depth)
    return -section.half_breadth(z).min(axis=0)


def _outside(values: list[Array], low: float, high: float) -> Array:
    return np.maximum(low - np.min(values, axis=0), np.max(values, axis=0) - high)


@quietly
def excess(form: Form) -> list[Array]:
    """One value, (n,), for each of RULES; positive where it is broken."""
    p, bow, stern = form.parameters, form.bow_bulb, form.stern_bulb
    breadth = 2 * form.midship.half_breadth(form.joints()).max(axis=0)
    angle = form.entrance_angle
    heights = 0.0, angle.turn(0.0, form.depth), form.depth
    bluntest = np.degrees(np.max([angle(z) for z in heights], axis=0))
    ends = [
        form.keel_start,
        form.keel_end,
        form.bow(form.depth),
        (bow.centre_x - bow.nose) * bow.present,
        (stern.centre_x + stern.nose) * stern.present,
        form.sternpost * stern.present,
    ]
    return [
        _entrance(form),
        _run(form),
        _crossing(form.midship, form.depth),
        _crossing(form.transom, form.depth),
        _outside([breadth / form.length, p["Dd"]], 0.001, 2),
        1e-7 - p["WL"],
        np.maximum(0.001 - p["Lb"], -p["Ls"]),
        np.maximum(_outside([p["Beta"], p["Beta_trans"]], 0, 89), bluntest - _SQUARE),
        -p["SK_z"],
        _outside([end / form.length for end in ends], -1, 2),
        *(
            np.where(bulb.present, -np.min(sizes, axis=0), -1.0)
            for bulb in (bow, stern)
            for sizes in [[bulb.nose, bulb.half_breadth, bulb.widest_z, bulb.top - bulb.widest_z]]
        ),
    ]
