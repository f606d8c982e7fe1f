"""Features that no builder would accept. Breadths are judged against the greatest half-breadth.

Without a swelling entrance or an over-wide transom or bulb, every waterline rises to the
parallel body and falls from it, so the sectional-area curve has a single hump.
"""

import numpy as np

from ...geometry.arrays import Array, clustered, quietly
from .form import Bulb, Form, Quadratic
from .rule import Rule
from .waterline import entrance

SWELL = 0.03  # of the greatest half-breadth, as are the next three
OVERHANG = 0.005
LEDGE = 0.005
TUMBLEHOME = 0.2
STEM_RETURN = 0.01  # of the length, as are the rest
SHOULDER_RETURN = 0.04
BULB_REACH = 0.06
BULB_STEP = 0.004
SHELF_TURN = np.radians(40)

RULES = (
    Rule(
        "the entrance swells wider than the midship section: its angle is too blunt for its length",
        "Cdrft Adrft Bdrft Lb",
    ),
    Rule("the run changes shape at the transom's foot, leaving a ledge", "bit_EP_S bit_EP_T"),
    Rule("the transom is wider than the midship section", "Bs Bc_trans Beta_trans Rk_trans SK_z"),
    Rule("the bow bulb is wider than the hull behind it", "Bbb Hbb"),
    Rule("the stern bulb is wider than the hull ahead of it", "Bsb Hsb"),
    Rule("the sides fall in by over a fifth of the breadth towards the deck", "Bd Bc"),
    Rule("the stem doubles back on itself", "Abow Bbow BK_z"),
    Rule("the fore shoulder doubles back, which dents the bow", "Adel_bow Bdel_bow"),
    Rule("the aft shoulder doubles back, which dents the run", "Adel_stern Bdel_stern"),
    Rule("the bow bulb juts out too far ahead of the stem", "Lbb"),
    Rule("the stern bulb juts out too far abaft its sternpost", "Lsb"),
    Rule(
        "the sternpost misses the counter, leaving a ledge at the stern bulb's top",
        "Kappa_SB HSBOA Kappa_stern",
    ),
    Rule(
        "the transom's bottom is too flat for the run beneath it, and juts out as a shelf",
        "Beta_trans Bc_trans Kappa_stern SK_z",
    ),
)


def _doubling(curve: Quadratic, low: Array | float, high: Array) -> Array:
    """The shorter leg of a curve that turns between two heights."""
    turn = curve(curve.turn(low, high))
    return np.minimum(np.abs(curve(low) - turn), np.abs(curve(high) - turn))


def _shelf(form: Form, breadth: Array) -> Array:
    """How far the section in the middle of the run turns outwards at the transom's foot.

    There a parabolic run has a quarter of the transom's breadth. A narrow transom makes no
    shelf, and one that starts at the keel only continues the bottom.
    """
    foot, nudge = form.transom_z, 1e-3 * form.depth
    y = form.midship.half_breadth(foot)
    flare = (form.midship.half_breadth(foot + nudge) - y) / nudge
    sweep = 0.5 * (form.transom_x - form.keel_end) / foot
    below = 0.75 * flare + 0.5 * y * sweep / (form.transom_x - form.aft_shoulder(foot))
    turn = np.arctan(below + 0.25 / form.transom.rise) - np.arctan(below)
    wide = 0.25 * form.transom.chine_y / breadth - SWELL
    return np.where(foot > 0.02 * form.depth, np.fmin(turn - SHELF_TURN, wide), -1.0)


@quietly
def excess(form: Form) -> list[Array]:
    """One value, (n,), for each of RULES; positive where it is broken."""
    p, length, depth = form.parameters, form.length, form.depth
    joints = form.joints()
    even = clustered(24)[:, None] * depth
    z = np.vstack([joints, 0.5 * (joints[1:] + joints[:-1]), even])
    bow = entrance(form, z)
    midship, breadth = bow.inner_y, bow.inner_y.max(axis=0)
    crest = np.where(bow.opening > 3 * midship, bow.opening / (3 * bow.opening - 6 * midship), 1)

    def beyond(y: Array) -> Array:
        return (y - midship).max(axis=0) / breadth

    def if_present(bulb: Bulb, value: Array) -> Array:
        return np.where(bulb.present, value, -1.0)

    changes = (p["bit_EP_S"] != p["bit_EP_T"]) & (form.transom_z > 0) & (form.transom_z < depth)
    ledge = 0.25 * form.midship.half_breadth(form.transom_z) * changes
    step = (form.sternpost - form.counter(form.stern_bulb.top)) / length
    return [
        beyond(bow.half_breadth(crest * bow.length)) - SWELL,
        ledge / breadth - LEDGE,
        beyond(form.transom_half_breadth(z)) - OVERHANG,
        *(beyond(b.half_breadth * b.scale(z)) - OVERHANG for b in (form.bow_bulb, form.stern_bulb)),
        1 - form.midship.half_breadth(depth) / breadth - TUMBLEHOME,
        _doubling(form.stem, form.forefoot_z, depth) / length - STEM_RETURN,
        _doubling(form.fore_shoulder, 0.0, depth) / length - SHOULDER_RETURN,
        _doubling(form.aft_shoulder, 0.0, depth) / length - SHOULDER_RETURN,
        if_present(form.bow_bulb, p["Lbb"] - BULB_REACH),
        if_present(form.stern_bulb, p["Lsb"] - BULB_REACH),
        if_present(form.stern_bulb, np.abs(step) - BULB_STEP),
        _shelf(form, breadth),
    ]
