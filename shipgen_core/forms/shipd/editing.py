"""Changing a design vector by hand: the panels' groups, bulbs, repair and blending."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from ...errors import ShipGenError
from ...geometry.arrays import Array
from .checks import Grade, passes
from .parameters import BITS, BULBS, COLUMN, as_hulls
from .repair import repair

GROUPS = {
    "Size": {
        "LOA": "Length",
        "Bd": "Beam / L",
        "Dd": "Depth / L",
        "WL": "Draft / D",
        "Lb": "Bow taper",
        "Ls": "Stern taper",
    },
    "Midship section": {
        "Bc": "Chine breadth",
        "Beta": "Deadrise",
        "Rc": "Bilge radius",
        "Rk": "Keel radius",
    },
    "Stem": {
        "Bbow": "Rake",
        "Abow": "Curvature",
        "BK_z": "Forefoot height",
        "Kappa_bow": "Forefoot length",
    },
    "Entrance": {
        "Cdrft": "Angle at keel",
        "Bdrft": "Angle change",
        "Adrft": "Angle curvature",
        "Bdel_bow": "Shoulder rake",
        "Adel_bow": "Shoulder curvature",
    },
    "Run": {
        "Kappa_stern": "Keel end",
        "Bdel_stern": "Shoulder rake",
        "Adel_stern": "Shoulder curvature",
        "bit_EP_S": "Elliptic below",
        "bit_EP_T": "Elliptic above",
    },
    "Transom": {
        "Bs": "Deck breadth",
        "SK_z": "Foot height",
        "Atrans": "Rake",
        "Bc_trans": "Chine breadth",
        "Beta_trans": "Deadrise",
        "Rc_trans": "Bilge radius",
        "Rk_trans": "Keel radius",
    },
    "Bow bulb": {
        "bit_BB": "Present",
        "Lbb": "Length",
        "Hbb": "Widest height",
        "Bbb": "Breadth",
        "Lbbm": "Centre",
        "Rbb": "Fillet",
    },
    "Stern bulb": {
        "bit_SB": "Present",
        "Kappa_SB": "Sternpost",
        "Lsb": "Length",
        "HSBOA": "Height",
        "Hsb": "Widest height",
        "Bsb": "Breadth",
        "Lsbm": "Centre",
        "Rsb": "Fillet",
    },
}
# A bulb that is switched on with no size gets this one.
_USUAL_BULBS = {
    "bit_BB": {"Lbb": 0.03, "Hbb": 0.55, "Bbb": 0.2, "Lbbm": -0.3, "Rbb": 0.25},
    "bit_SB": {
        "Kappa_SB": 0.7,
        "Lsb": 0.015,
        "HSBOA": 0.4,
        "Hsb": 0.5,
        "Bsb": 0.15,
        "Lsbm": -0.3,
        "Rsb": 0.25,
    },
}


def breadth(hull: Array) -> float:
    return float(hull[0] * max(hull[COLUMN["Bd"]], 0.8 * hull[COLUMN["Bc"]]))


def changed(hull: ArrayLike, name: str, value: float) -> Array:
    hull = np.array(hull, dtype=float)
    hull[COLUMN[name]] = value
    if name in _USUAL_BULBS and value and not hull[BULBS[COLUMN[name]]].any():
        hull[[COLUMN[size] for size in _USUAL_BULBS[name]]] = list(_USUAL_BULBS[name].values())
    return hull


def repaired(hull: ArrayLike, held: Sequence[str] = ()) -> Array:
    table = as_hulls(hull)
    grade: Grade = "fair" if passes(table, "sound")[0] else "sound"
    for _ in range(3):
        table = repair(table, grade, [COLUMN[name] for name in held if name in COLUMN])
        if passes(table, grade)[0]:
            return table[0]
    raise ShipGenError(f"no {grade} hull was found near this one; undo the last change")


def blend(first: ArrayLike, second: ArrayLike, share: float) -> Array:
    """A bulb that only one has grows from nothing."""
    pair = np.vstack([as_hulls(first), as_hulls(second)])
    if share in (0, 1):
        return pair[int(share)]
    switches = pair[round(share), BITS]
    for (bit, columns), fading in zip(BULBS.items(), (("Lbb", "Bbb"), ("Lsb", "Bsb")), strict=True):
        if pair[0, bit] != pair[1, bit]:
            has = int(pair[1, bit])
            pair[1 - has, columns] = pair[has, columns]
            pair[1 - has, [COLUMN[name] for name in fading]] = 0
            switches[BITS.index(bit)] = bit == COLUMN["bit_BB"] or switches[BITS.index(bit)]
    hull = pair[0] + share * (pair[1] - pair[0])
    hull[BITS] = switches
    return hull if passes(hull[None], "sound")[0] else repaired(hull)
